//! The rigid motion between two raw scans.

use nalgebra::{Isometry3, Point3, Vector3};
use pcgm::{Alignment, Error, Mesh, Options, align_scans, creature};

use crate::reference::{plain, random};
use crate::scene::{gap, moved};
use crate::shapes::{Cloud, any_pose, ground, posed, walls};

pub fn scan(cloud: &Cloud) -> Mesh {
    Mesh { vertices: cloud.iter().map(|&point| point.into()).collect(), faces: Vec::new() }
}

pub fn align(source: &Cloud, target: &Cloud) -> Alignment {
    align_scans(&scan(source), &scan(target), &plain()).unwrap()
}

/// How far the found motion takes any of `points` from where `pose` does.
pub fn error(found: &Alignment, pose: &Isometry3<f64>, points: &[Point3<f64>]) -> f64 {
    let error = |x: &Point3<f64>| {
        gap(&moved(&found.transform, x.coords.as_slice()), (pose * x).coords.as_slice())
    };
    points.iter().map(error).fold(0.0, f64::max)
}

#[test]
fn scans_that_overlap_in_part_are_aligned_from_any_pose() {
    for (seed, (from, counts)) in (0..).zip([(1.0, [20_000, 20_000]), (2.8, [8000, 30_000])]) {
        let mut random = random(seed);
        let (source, target) =
            (ground(seed, 0.0, counts[0], &mut random), ground(seed, from, counts[1], &mut random));
        let pose = any_pose(&mut random);
        let found = align(&source, &posed(&target, &pose));
        assert!(error(&found, &pose, &source) < 0.02 && found.confidence > 0.9, "{found:?}");
        assert!((found.overlap - (1.0 - from / 4.0)).abs() < 0.04, "{found:?}");
        // The nearest of ρ random points in a unit of area lies at a mean squared distance of 1/πρ.
        let expected = (12.0 / (std::f64::consts::PI * counts[1] as f64)).sqrt();
        assert!((1.0..1.6).contains(&(found.rmse / expected)), "{found:?}");
    }
}

#[test]
fn strays_gaps_and_map_coordinates_do_no_harm() {
    let mut random = random(2);
    let [source, mut target] = [0.0, 1.5].map(|from| ground(2, from, 15_000, &mut random));
    target.extend((0..750).map(|_| any_pose(&mut random) * Point3::origin()));
    target.extend([Point3::new(f64::NAN, 0.0, 0.0), Point3::new(1e12, 0.0, 0.0)]);
    let pose = Isometry3::new(Vector3::new(4e5, 5e6, 100.0), Vector3::new(0.0, 0.1, 2.0));
    let found = align(&source, &posed(&target, &pose));
    assert!(error(&found, &pose, &source) < 0.02 && found.confidence > 0.9, "{found:?}");
}

#[test]
fn a_mesh_is_aligned_with_a_cloud_in_any_unit() {
    let mut mesh = creature(2000).unwrap().target;
    mesh.vertices.iter_mut().flatten().for_each(|c| *c *= 1e-4);
    let mut pose = any_pose(&mut random(3));
    pose.translation.vector *= 1e-4;
    let corners: Cloud = mesh.vertices.iter().map(|&vertex| vertex.into()).collect();
    let middle = |face: &[u32; 3]| {
        face.iter().map(|&v| corners[v as usize].coords / 3.0).sum::<Vector3<f64>>().into()
    };
    let cloud: Cloud = mesh.faces.iter().map(middle).collect();
    let found = align_scans(&mesh, &scan(&posed(&cloud, &pose)), &plain()).unwrap();
    assert!(
        error(&found, &pose, &corners) < 0.2 * found.spacing && found.confidence > 0.9,
        "{found:?}"
    );
}

#[test]
fn confidence_is_low_where_the_scans_do_not_fix_the_motion() {
    let mut random = random(4);
    let mut twice =
        |sides, axes: &[usize]| [(); 2].map(|()| walls(sides, axes, 12_000, &mut random));
    let (wall, corridor) = (twice([5.0, 3.0, 0.0], &[2]), twice([12.0, 2.0, 2.6], &[1, 2]));
    let bare_room = twice([5.0, 4.0, 2.6], &[0, 1, 2]);
    let apart = [0.0, 5.0].map(|from| ground(4, from, 12_000, &mut random));
    for (case, [source, target]) in [wall, corridor, bare_room, apart].iter().enumerate() {
        let found = align(source, &posed(target, &any_pose(&mut random)));
        assert!(found.confidence < 0.4, "{case}: {found:?}");
    }
}

#[test]
fn max_turn_settles_a_symmetric_room_at_any_thread_count() {
    let mut random = random(5);
    let [source, target] =
        [(); 2].map(|()| walls([5.0, 4.0, 2.6], &[0, 1, 2], 12_000, &mut random));
    let pose = Isometry3::new(Vector3::x(), Vector3::z() * 0.2);
    let scans = [scan(&source), scan(&posed(&target, &pose))];
    let [one, two] = [1, 2].map(|threads| {
        let options = Options { max_turn: Some(30.0), threads: Some(threads), ..plain() };
        align_scans(&scans[0], &scans[1], &options).unwrap()
    });
    assert!(one == two && error(&one, &pose, &source) < 0.02 && one.confidence > 0.9, "{one:?}");
}

#[test]
fn a_max_turn_of_a_full_circle_rules_nothing_out() {
    let land = ground(6, 0.0, 3000, &mut random(6));
    let pose = Isometry3::new(Vector3::x(), Vector3::z() * 2.0);
    let options = Options { max_turn: Some(360.0), ..plain() };
    let found = align_scans(&scan(&land), &scan(&posed(&land, &pose)), &options).unwrap();
    assert!(error(&found, &pose, &land) < 0.02, "{found:?}");
}

#[test]
fn too_few_points_are_ordinary_and_bad_input_is_named() {
    let land = ground(6, 0.0, 3000, &mut random(6));
    for few in [Vec::new(), land[..3].to_vec(), vec![land[0]; 500]] {
        let found = align(&few, &land);
        assert!(found.confidence == 0.0 && error(&found, &Isometry3::identity(), &land) < 1e-12);
    }
    let broken = Mesh { faces: vec![[0, 1, 3000]], ..scan(&land) };
    let refused = align_scans(&scan(&land), &broken, &plain());
    assert!(matches!(refused, Err(Error::Invalid(text)) if text.contains("face 0 of target")));
    let hurried =
        align_scans(&scan(&land), &scan(&land), &Options { time_limit: Some(0.0), ..plain() });
    assert!(matches!(hurried, Err(Error::Stopped(_))));
}
