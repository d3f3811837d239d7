//! Landmarks from templates, and points across a match.

use nalgebra::Vector3;
use pcgm::{Error, Mesh, Metric, Options, creature, match_shapes, transfer_landmarks};

use crate::lumps::*;

/// Points inside some faces, at the same places on all meshes that are numbered alike.
fn marks(mesh: &Mesh) -> Vec<[f64; 3]> {
    let corner = |face: &[u32; 3], k: usize| Vector3::from(mesh.vertices[face[k] as usize]);
    let inside = |face| 0.5 * corner(face, 0) + 0.3 * corner(face, 1) + 0.2 * corner(face, 2);
    mesh.faces.iter().skip(40).step_by(83).map(|face| inside(face).into()).collect()
}

fn gaps(found: &[[f64; 3]], truth: &[[f64; 3]]) -> Vec<f64> {
    found.iter().zip(truth).map(|(&a, &b)| (Vector3::from(a) - Vector3::from(b)).norm()).collect()
}

fn worst_gap(found: &[[f64; 3]], truth: &[[f64; 3]]) -> f64 {
    gaps(found, truth).into_iter().max_by(f64::total_cmp).unwrap()
}

fn mean_error(found: &[[f64; 3]], truth: &[[f64; 3]]) -> f64 {
    gaps(found, truth).iter().sum::<f64>() / truth.len() as f64
}

/// `mesh` stretched and bowed, so that no rigid motion fits it.
fn warped(mesh: &Mesh) -> Mesh {
    let warp = |&[x, y, z]: &[f64; 3]| [1.08 * x, 0.95 * y + 0.04 * x * x, z + 0.05 * y];
    Mesh { vertices: mesh.vertices.iter().map(warp).collect(), faces: mesh.faces.clone() }
}

#[test]
fn a_copy_gets_the_very_landmarks_in_any_pose_unit_and_handedness() {
    let template = lump(0.4);
    for factor in [1.0, 1000.0, -0.01] {
        let target = moved(&template, factor, 3);
        let templates = [(&template, &marks(&template)[..])];
        let found = transfer_landmarks(&templates, &target, &Options::default()).unwrap();
        assert!(worst_gap(&found.points, &marks(&target)) < 1e-3 * factor.abs());
        assert!(found.spread.iter().all(|&spread| spread < 1e-3 * factor.abs()));
        assert_eq!((found.mirrored, found.bent), (vec![factor < 0.0], vec![false]));
    }
}

#[test]
fn the_fit_follows_a_change_of_shape_on_meshes_and_clouds() {
    let (template, mesh) = (lump(0.4), moved(&warped(&lump(0.4)), 1.0, 4));
    let cloud = Mesh { faces: Vec::new(), ..mesh.clone() };
    // On a cloud, a landmark can be no nearer to the truth than the nearest point is.
    let to_nearest = |&mark: &[f64; 3]| {
        gaps(&cloud.vertices, &vec![mark; cloud.vertices.len()]).into_iter().fold(1.0, f64::min)
    };
    let spacing = marks(&mesh).iter().map(to_nearest).sum::<f64>() / marks(&mesh).len() as f64;
    for (target, least) in [(&mesh, 0.0), (&cloud, spacing)] {
        let templates = [(&template, &marks(&template)[..])];
        let found = transfer_landmarks(&templates, target, &Options::default()).unwrap();
        let error = mean_error(&found.points, &marks(&mesh));
        assert!(error < least + 0.03, "{error}");
    }
}

#[test]
fn a_misplaced_landmark_is_outvoted_and_shows_in_the_spread() {
    let meshes = [0.3, 0.35, 0.45, 0.5].map(|growth| moved(&lump(growth), 2.0, 7));
    let mut sets = meshes.each_ref().map(marks);
    sets[1][4] = sets[1][15];
    sets[0][6] = [f64::NAN; 3];
    sets.iter_mut().for_each(|set| set.push([f64::NAN; 3]));
    let templates: Vec<_> = meshes.iter().zip(sets.iter().map(Vec::as_slice)).collect();
    let target = lump(0.4);
    let found = transfer_landmarks(&templates, &target, &on_threads(1)).unwrap();
    assert!(worst_gap(&found.points, &marks(&target)) < 0.03);
    let (last, spreads) = found.spread.split_last().unwrap();
    assert!(last.is_nan() && found.points[spreads.len()][0].is_nan());
    assert!(spreads.iter().enumerate().all(|(at, &spread)| (spread > 0.1) == (at == 4)));
    let again = transfer_landmarks(&templates, &target, &on_threads(2)).unwrap();
    assert_eq!(again.points[..spreads.len()], found.points[..spreads.len()]);
}

#[test]
fn a_change_of_pose_is_noticed() {
    let pair = creature(2400).unwrap();
    let chosen = || (0..pair.truth.len()).step_by(61);
    let points: Vec<_> = chosen().map(|vertex| pair.source.vertices[vertex]).collect();
    let truth: Vec<_> = chosen().map(|at| pair.target.vertices[pair.truth[at] as usize]).collect();
    let with = |metric| {
        let options = Options { metric, ..Options::default() };
        transfer_landmarks(&[(&pair.source, &points)], &pair.target, &options).unwrap()
    };
    let [chosen, bending, rigid] =
        [None, Some(Metric::Geodesic), Some(Metric::Euclidean)].map(with);
    assert!(chosen == bending && chosen.bent == [true] && rigid.bent == [false]);
    assert!(mean_error(&chosen.points, &truth) < 0.08);
}

#[test]
fn landmarks_off_their_mesh_are_refused_with_the_likely_cause() {
    let mesh = moved(&lump(0.4), 1.0, 9);
    let changed = |change: fn([f64; 3]) -> [f64; 3]| marks(&mesh).into_iter().map(change).collect();
    let mut one_astray = marks(&mesh);
    one_astray[2] = [50.0; 3];
    let cases: [(Vec<_>, &str); 5] = [
        (changed(|[x, y, z]| [-x, -y, z]), "x and y negated"),
        (changed(|point| point.map(|x| 1000.0 * x)), "divided by 1000.0"),
        (changed(|point| point.map(|x| x / 25.4)), "multiplied by 25.4"),
        (one_astray, "landmarks[2] of template 2 of 2"),
        (marks(&mesh)[1..].to_vec(), "template 2 of 2 has 21 landmarks"),
    ];
    for (points, words) in cases {
        let templates = [(&mesh, &marks(&mesh)[..]), (&mesh, &points[..])];
        let error = transfer_landmarks(&templates, &mesh, &Options::default()).unwrap_err();
        assert!(matches!(error, Error::Invalid(_)) && error.to_string().contains(words), "{error}");
    }
    assert!(transfer_landmarks(&[], &mesh, &Options::default()).is_err());
    let late = Options { time_limit: Some(0.0), ..Options::default() };
    let stopped = transfer_landmarks(&[(&mesh, &marks(&mesh))], &mesh, &late);
    assert!(matches!(stopped, Err(Error::Stopped(_))));
}

#[test]
fn a_match_of_nearly_rigid_shapes_carries_points_and_folds_no_triangle() {
    let (source, target) = (lump(0.4), warped(&lump(0.4)));
    let found = match_shapes(&source, &target, &Options::default()).unwrap();
    let mut points = marks(&source);
    points.push([f64::NAN; 3]);
    let carried = found.transfer(&points).unwrap();
    assert!(mean_error(&carried, &marks(&target)) < 0.03 && carried[points.len() - 1][0].is_nan());
    assert!(worst_gap(&found.transfer(&source.vertices).unwrap(), &found.images) < 1e-9);
    let normal = |positions: &[[f64; 3]], face: [u32; 3]| {
        let [a, b, c] = face.map(|corner| Vector3::from(positions[corner as usize]));
        (b - a).cross(&(c - a))
    };
    let keeps_its_side =
        |&face| normal(&found.images, face).dot(&normal(&target.vertices, face)) > 0.0;
    assert!(source.faces.iter().all(keeps_its_side));
}
