//! The corresponding points, their statistics, and the flags.

use nalgebra::{DMatrix, Vector3};
use pcgm::{Matrix, Mesh, Options, UNMATCHED, match_collection, match_collection_with_template};

use crate::lumps::*;

fn as_columns(row: &[f64]) -> DMatrix<f64> {
    DMatrix::from_column_slice(3, row.len() / 3, row)
}

fn dense(matrix: &Matrix) -> DMatrix<f64> {
    DMatrix::from_row_slice(matrix.rows(), matrix.cols(), matrix.values())
}

/// `mesh` with its vertices and faces in reverse order.
fn renumbered(mesh: &Mesh) -> Mesh {
    let last = mesh.vertices.len() as u32 - 1;
    let faces = mesh.faces.iter().rev().map(|face| face.map(|corner| last - corner));
    Mesh { vertices: mesh.vertices.iter().rev().copied().collect(), faces: faces.collect() }
}

#[test]
fn points_are_distinct_and_ignore_the_order_pose_and_numbering_of_the_files() {
    let meshes = [0.0, 0.1, 0.25, 0.5].map(lump);
    let disguised = [3, 2, 1, 0].map(|i| renumbered(&moved(&meshes[i], 3.0, i as u64)));
    let [plain, other] =
        [meshes, disguised].map(|all| match_collection(&all, &Options::default()).unwrap());
    assert_eq!(plain.template_shape, 3 - other.template_shape);
    for i in 0..4 {
        let points = as_columns(plain.points.row(i));
        let points: Vec<_> = points.column_iter().collect();
        assert!((0..points.len()).all(|a| (0..a).all(|b| (points[a] - points[b]).norm() > 1e-6)));
        let products = |row: &[f64]| as_columns(row).transpose() * as_columns(row);
        let change = products(plain.procrustes.row(i)) - products(other.procrustes.row(3 - i));
        assert!(change.norm() < 1e-3, "{}", change.norm());
        assert!((3.0 * plain.sizes[i] / other.sizes[3 - i] - 1.0).abs() < 1e-3);
    }
}

#[test]
fn the_coordinates_are_superimposed_and_the_components_are_their_singular_vectors() {
    let found = match_collection_with_template(&series(6), 4, &Options::default()).unwrap();
    assert!(found.template_shape == 4 && [2, 3].contains(&found.suggested_templates[0]));
    let mean = as_columns(found.mean_shape.as_flattened());
    for i in 0..6 {
        let own = as_columns(found.procrustes.row(i));
        assert!((own.norm() - 1.0).abs() < 1e-12 && own.column_sum().norm() < 1e-12);
        // No turn brings two sets nearer just when this product is symmetric.
        let product = &own * mean.transpose();
        assert!((&product - product.transpose()).norm() < 1e-9 && (own - &mean).norm() < 0.1);
    }
    let centred = DMatrix::identity(6, 6).add_scalar(-1.0 / 6.0) * dense(&found.procrustes);
    assert!((dense(&found.scores) * dense(&found.components) - &centred).norm() < 1e-9);
    let values = centred.singular_values();
    for (share, value) in found.variance_shares.iter().zip(&values) {
        assert!((share - value * value / values.norm_squared()).abs() < 1e-9);
    }
    let first: Vec<f64> = (0..6).map(|i| found.scores[(i, 0)]).collect();
    assert!(first.is_sorted() || first.iter().rev().is_sorted());
    assert!(found.variance_shares.len() == 5 && found.variance_shares[0] > 0.9);
    assert!(match_collection_with_template(&series(2), 2, &Options::default()).is_err());
}

#[test]
fn the_broken_the_repeated_and_the_one_in_another_unit_are_flagged() {
    let mut meshes: Vec<Mesh> = (0..6).map(|i| lump(0.1 * f64::from(i))).collect();
    meshes[4] = moved(&meshes[4], 10.0, 1);
    meshes.push(renumbered(&moved(&meshes[2], 1.0, 2)));
    let mut broken = lump(0.25);
    let is_left = |corner: &u32| Vector3::from(broken.vertices[*corner as usize]).y > -0.6;
    broken.faces = broken.faces.iter().copied().filter(|face| face.iter().all(is_left)).collect();
    meshes.push(broken);
    let found = match_collection(&meshes, &Options::default()).unwrap();
    let flagged = |flags: &[bool]| (0..8).filter(|&i| flags[i]).collect::<Vec<_>>();
    assert_eq!(flagged(&found.broken), [7], "{:?}", found.misfits);
    assert_eq!(flagged(&found.other_unit), [4]);
    assert!((0..8).all(|i| found.duplicate_of[i] == if i == 6 { 2 } else { UNMATCHED }));
    let is_suggested = |shape| found.suggested_templates.contains(&shape);
    assert!(!is_suggested(7) && is_suggested(2) != is_suggested(6));
}

#[test]
fn a_vertex_thrown_far_away_and_stray_points_change_little() {
    let twisted = |i: u32| {
        let mut mesh = lump(0.1 * f64::from(i));
        mesh.vertices.iter_mut().for_each(|vertex| vertex[2] += 0.4 * vertex[0] * vertex[1]);
        moved(&mesh, if i == 1 { -3.0 } else { 3.0 }, i.into())
    };
    let mut clean = [0, 1, 2, 3].map(twisted);
    clean[2].faces.clear();
    let mut glitched = clean.clone();
    glitched[1].vertices[417] = [4e3, -2e3, 9e3];
    glitched[3].vertices[100][1] += 300.0;
    let centre = clean[2].vertices.iter().map(|&v| Vector3::from(v)).sum::<Vector3<f64>>() / 960.0;
    let stray =
        |k: u32| centre + Vector3::new(1.7, 2.9, 4.3).map(|f| 15.0 * (f * f64::from(k)).sin());
    glitched[2].vertices.extend((1..48).map(|k| <[f64; 3]>::from(stray(k))));
    let [clean, found] =
        [clean, glitched].map(|all| match_collection(&all, &Options::default()).unwrap());
    assert_eq!(found.mirrored, [false, true, false, false]);
    assert!((dense(&found.dissimilarity) - dense(&clean.dissimilarity)).amax() < 0.003);
    assert!((0..4).all(|i| (found.sizes[i] / clean.sizes[i] - 1.0).abs() < 0.03));
}
