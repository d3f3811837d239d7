use nalgebra::DMatrix;
use pcgm::internal::Point;
use pcgm::{Mesh, Metric, Mirror, Options, Protocol, Scale, creature, match_collection};

use crate::lumps::*;

#[test]
fn a_growth_series_comes_out_in_order_with_its_mirror_images_named() {
    let found = match_collection(&series(7), &on_threads(1)).unwrap();
    assert_eq!(found.mirrored, [false, true, false, false, true, false, false]);
    assert!(found.doubtful.is_empty());
    for i in 0..7 {
        let row = found.dissimilarity.row(i);
        assert_eq!(row[i], 0.0);
        assert!(row[i..].is_sorted() && row[..=i].iter().rev().is_sorted(), "{row:?}");
        assert!((0..7).all(|j| row[j] == found.dissimilarity[(j, i)]));
    }
    let along: Vec<_> = (0..7).map(|i| found.embedding[(i, 0)]).collect();
    assert!(along.is_sorted() || along.iter().rev().is_sorted());
    assert_same(&found, &match_collection(&series(7), &on_threads(2)).unwrap());
}

#[test]
fn points_and_motions_follow_the_true_correspondence() {
    let meshes = series(5);
    let found = match_collection(&meshes, &Options::default()).unwrap();
    let [template, samples] = [found.template_shape as usize, found.correspondences.cols()];
    for (i, mesh) in meshes.iter().enumerate() {
        let pairs =
            (0..samples).map(|s| [template, i].map(|shape| found.correspondences[(shape, s)]));
        assert!(mean_gap(pairs) < 0.12);
        assert!(mean_gap(found.sample_pairs(i, 4 - i).unwrap().into_iter()) < 0.15);
        let size = 1.0 + i as f64;
        for s in 0..samples {
            let at = |matrix: &pcgm::Matrix, shape| {
                Point::from_column_slice(&matrix.row(shape)[3 * s..][..3])
            };
            let vertex = Point::from(mesh.vertices[found.correspondences[(i, s)] as usize]);
            assert!((at(&found.points, i) - vertex).norm() < 0.3 * size);
            assert!(
                (at(&found.aligned_points, i) - at(&found.aligned_points, template)).norm() < 0.1
            );
        }
        let motion = found.motion(i, 0).unwrap();
        for (&[x, y, z], &truth) in mesh.vertices.iter().zip(&meshes[0].vertices) {
            let image = Point::from(motion.map(|[a, b, c, d]| a * x + b * y + c * z + d));
            assert!((image - Point::from(truth)).norm() < 0.45);
        }
    }
}

#[test]
fn the_embedding_is_the_classical_scaling_of_the_matrix() {
    let stretched = |i: usize| {
        let mut mesh = lump(0.1 * (i % 6) as f64);
        mesh.vertices.iter_mut().for_each(|vertex| vertex[1] *= 1.0 - 0.03 * (i / 6) as f64);
        mesh
    };
    let options = Options { samples: Some(20), starts: Some(2), ..Options::default() };
    let found = match_collection(&(0..27).map(stretched).collect::<Vec<_>>(), &options).unwrap();
    let squares = DMatrix::from_fn(27, 27, |i, j| found.dissimilarity[(i, j)].powi(2));
    let centring = DMatrix::<f64>::identity(27, 27).add_scalar(-1.0 / 27.0);
    let mut eigen = (&centring * squares * &centring * -0.5).symmetric_eigen();
    for axis in 0..2 {
        let top = eigen.eigenvalues.imax();
        let expected = eigen.eigenvectors.column(top) * eigen.eigenvalues[top].sqrt();
        let sign = expected[expected.iamax()].signum();
        assert!((0..27).all(|i| (found.embedding[(i, axis)] - sign * expected[i]).abs() < 1e-9));
        eigen.eigenvalues[top] = 0.0;
    }
}

#[test]
fn size_and_mirror_images_count_when_asked_to() {
    let meshes =
        [1.0, 1.1, -1.0].map(|factor| moved(&lump(0.3), factor, (10.0 + 10.0 * factor) as u64));
    let from_first = |options: Options| {
        let found = match_collection(&meshes, &options).unwrap();
        (found.dissimilarity[(0, 1)], found.dissimilarity[(0, 2)], found.mirrored[2])
    };
    let (larger, mirror_image, is_mirrored) = from_first(Options::default());
    assert!(larger < 1e-3 && mirror_image < 1e-3 && is_mirrored);
    // Enlarging by a tenth moves a surface of radius about 1.1 by about 0.11.
    let (larger, ..) = from_first(Options { scale: Some(Scale::Keep), ..Options::default() });
    assert!((0.09..0.13).contains(&larger), "{larger}");
    let (_, mirror_image, is_mirrored) =
        from_first(Options { mirror: Some(Mirror::Forbid), ..Options::default() });
    assert!(mirror_image > 5e-3 && !is_mirrored, "{mirror_image}");
}

#[test]
fn units_do_not_matter() {
    let [unit, extreme] = [[1.0, 1.0], [1e-150, 1e150]].map(|[first, second]| {
        let meshes = [moved(&lump(0.0), first, 1), moved(&lump(0.4), second, 2)];
        match_collection(&meshes, &Options::default()).unwrap().dissimilarity[(0, 1)]
    });
    assert!((unit / extreme - 1.0).abs() < 0.02, "{unit} {extreme}");
}

#[test]
fn symmetric_shapes_are_not_mirrored_by_chance() {
    let meshes = [1400, 2400, 3700, 5400]
        .map(|vertices| moved(&creature(vertices).unwrap().source, 1.0, vertices as u64));
    assert_eq!(match_collection(&meshes, &Options::default()).unwrap().mirrored, [false; 4]);
}

#[test]
fn point_clouds_join_meshes() {
    let mut meshes = series(3);
    meshes[0] = Mesh { faces: Vec::new(), ..meshes[0].clone() };
    let found = match_collection(&meshes, &Options::default()).unwrap();
    assert!(mean_gap(found.sample_pairs(0, 2).unwrap().into_iter()) < 0.2);
}

#[test]
fn geodesic_distances_see_through_a_pose() {
    let pair = creature(2400).unwrap();
    let meshes = [pair.source, pair.target, lump(0.0)];
    let options = Options {
        metric: Some(Metric::Geodesic),
        mirror: Some(Mirror::Forbid),
        ..Options::default()
    };
    let found = match_collection(&meshes, &options).unwrap();
    assert!(2.0 * found.dissimilarity[(0, 1)] < found.dissimilarity[(0, 2)]);
    let at = |vertex: u32| Point::from(meshes[1].vertices[vertex as usize]);
    let pairs = found.sample_pairs(0, 1).unwrap();
    let gaps = pairs.iter().map(|&[from, to]| (at(pair.truth[from as usize]) - at(to)).norm());
    assert!(gaps.sum::<f64>() < 0.12 * pairs.len() as f64);
}

#[test]
fn the_protocol_of_the_paper_ranks_a_series() {
    let options = Options {
        protocol: Protocol::Paper,
        starts: Some(50),
        start_size: Some(60),
        samples: Some(150),
        ..Options::default()
    };
    let meshes = [lump(0.0), moved(&lump(0.1), 2.0, 1), moved(&lump(2.0), 1.0, 2)];
    let found = match_collection(&meshes, &options).unwrap();
    assert!(found.dissimilarity[(0, 1)] < found.dissimilarity[(0, 2)]);
}
