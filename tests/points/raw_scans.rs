//! Scans as sensors give them: with returns that are no surface, of very unequal sizes, in any unit.

use std::f64::consts::TAU;

use nalgebra::{Isometry3, Point3, Vector3};
use pcgm::internal::{Random, normal};
use pcgm::{Options, Scale, align_scans, creature};
use rand::RngExt;

use crate::reference::{plain, random};
use crate::scans::{align, error, scan};
use crate::shapes::{Cloud, any_pose, ground, posed};

#[test]
fn a_point_that_stands_for_no_return_counts_once() {
    let mut random = random(0);
    let (pose, [source, target]) =
        (any_pose(&mut random), [0.0, 1.0].map(|from| ground(0, from, 8000, &mut random)));
    let target = posed(&target, &pose);
    for blank in [0.0, f64::from(f32::MAX)] {
        let signed = |at: usize| {
            Point3::new(if at.is_multiple_of(2) { blank } else { -blank }, blank, blank)
        };
        let padded = |cloud: &Cloud| (0..40_000).map(signed).chain(cloud.clone()).collect();
        let found = align(&padded(&source), &padded(&target));
        assert!(error(&found, &pose, &source) < 0.02 && found.confidence > 0.9, "{found:?}");
        assert!((found.overlap - 0.75).abs() < 0.04, "{found:?}");
    }
}

#[test]
fn foliage_over_low_hills_is_set_aside() {
    let mut random = random(1);
    let mut wooded = |from: f64| {
        let mut land = ground(1, from, 20_000, &mut random);
        for point in &mut land {
            let leaf = if random.random_bool(0.3) { random.random_range(0.02..0.25) } else { 0.0 };
            point.z = 0.2 * point.z + leaf;
        }
        land
    };
    let (source, target) = (wooded(0.0), wooded(1.5));
    let pose = any_pose(&mut random);
    let found = align(&source, &posed(&target, &pose));
    assert!(error(&found, &pose, &source) < 0.03 && found.confidence > 0.9, "{found:?}");
}

#[test]
fn a_small_object_is_found_in_a_large_scene_either_way_round() {
    let mut random = random(2);
    let body: Cloud = creature(8000).unwrap().target.vertices.into_iter().map(Into::into).collect();
    let size = body.iter().map(|x| (x - body[0]).norm()).fold(0.0, f64::max);
    let half = |first: usize| body[first..].iter().step_by(2).map(|x| x * (0.12 / size));
    let (object, mut scene): (Cloud, Cloud) = (half(0).collect(), half(1).collect());
    scene
        .extend(posed(&ground(2, 0.0, 60_000, &mut random), &Isometry3::translation(-2., -1., 2.)));
    let pose = any_pose(&mut random);
    let scene = posed(&scene, &pose);
    let (there, back) = (align(&object, &scene), align(&scene, &object));
    assert!(error(&there, &pose, &object) < 0.002 && there.confidence > 0.9, "{there:?}");
    let placed = posed(&object, &pose);
    assert!(error(&back, &pose.inverse(), &placed) < 0.002 && back.confidence > 0.9, "{back:?}");
    assert!(there.overlap > 0.8 && back.overlap < 0.1, "{there:?} {back:?}");
}

/// What a spinning lidar sees from `x` along the street of this `number`: flat ground, and upright
/// walls and boards.
fn sweep(number: u64, x: f64, random: &mut Random) -> Cloud {
    let mut maker = crate::reference::random(number);
    let boards: Vec<[f64; 5]> = (0..50).map(|_| maker.random()).collect();
    let eye = Vector3::new(x, 0.0, 1.7);
    let hit = |at: usize| {
        let (up, around) = (0.022 * (at / 720) as f64 - 0.42, TAU * at as f64 / 720.0);
        let ray = Vector3::new(up.cos() * around.cos(), up.cos() * around.sin(), up.sin());
        let reach = |&[u, v, heading, width, height]: &[f64; 5]| {
            let aside = 60.0 * (v - 0.5) + 6.0_f64.copysign(v - 0.5);
            let toward = Vector3::new(90.0 * (u - 0.5), aside, 0.0) - eye;
            let across = Vector3::new((TAU * heading).cos(), (TAU * heading).sin(), 0.0);
            let reach = toward.dot(&across) / ray.dot(&across);
            let on = reach * ray - toward;
            (reach > 0.0 && on.xy().norm() < 5.0 * width && on.z < 6.0 * height).then_some(reach)
        };
        let reach = boards.iter().filter_map(reach).fold(-eye.z / ray.z.min(-1e-9), f64::min);
        (reach < 50.0).then(|| Point3::from(ray * (reach + 0.02 * normal(random))))
    };
    (0..28 * 720).filter_map(hit).collect()
}

#[test]
fn the_rings_of_a_lidar_prove_nothing() {
    let mut random = random(3);
    let here = sweep(0, 0.0, &mut random);
    let found = align(&here, &sweep(0, 3.0, &mut random));
    let pose = Isometry3::translation(-3.0, 0.0, 0.0);
    assert!(error(&found, &pose, &here) < 0.2 && found.confidence > 0.9, "{found:?}");
    for street in 1..4 {
        let found = align(&here, &sweep(street, 0.0, &mut random));
        assert!(found.confidence < 0.5, "{street}: {found:?}");
    }
}

#[test]
fn any_scale_is_found_if_it_is_to_be_removed() {
    let options = Options { scale: Some(Scale::Remove), ..plain() };
    for (seed, scale, width) in [(4, 0.01, 4.0), (5, 70.0, 1.8)] {
        let mut random = random(seed);
        let [mut source, target] = [1.0, 0.0].map(|from| ground(seed, from, 15_000, &mut random));
        source.retain(|point| point.x < 1.0 + width);
        let (pose, shrunk) = (any_pose(&mut random), source.iter().map(|x| x / scale).collect());
        let mut found =
            align_scans(&scan(&shrunk), &scan(&posed(&target, &pose)), &options).unwrap();
        assert!((found.scale / scale - 1.0).abs() < 0.005 && found.confidence > 0.9, "{found:?}");
        (0..3).for_each(|r| found.transform.row_mut(r)[..3].iter_mut().for_each(|x| *x /= scale));
        assert!(error(&found, &pose, &source) < 0.02, "{found:?}");
    }
}

#[test]
fn scans_that_no_rigid_motion_relates_are_not_trusted() {
    let mut random = random(6);
    let [source, target] = [(); 2].map(|()| ground(6, 0.0, 8000, &mut random));
    for units in [Vector3::repeat(3.28), Vector3::new(1.0, 0.3, 1.0), Vector3::new(1.0, 1.0, 3.28)]
    {
        let found =
            align(&source.iter().map(|x| x.coords.component_mul(&units).into()).collect(), &target);
        assert!(found.confidence < 0.5 && found.scale == 1.0, "{units}: {found:?}");
    }
}

#[test]
fn a_scan_with_one_axis_reversed_is_named_as_a_mirror_image() {
    let mut random = random(7);
    let [source, target] = [0.0, 1.0].map(|from| ground(7, from, 8000, &mut random));
    assert!(!align(&source, &target).mirror_fits_better);
    let found = align(&source.iter().map(|x| Point3::new(x.y, x.x, x.z)).collect(), &target);
    assert!(found.mirror_fits_better && found.confidence < 0.5, "{found:?}");
}
