//! A mirror image is chosen only where noise cannot explain it.

use std::f64::consts::TAU;

use nalgebra::{Matrix3, Vector3};
use pcgm::{Mesh, Options, match_collection};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::lumps::*;

/// A saddle-shaped ring that is its own mirror image, after `change` has moved each vertex.
fn ring(change: impl Fn(Vector3<f64>) -> Vector3<f64>) -> Mesh {
    let (along, around) = (44, 18);
    let grid = || (0..along).flat_map(|i| (0..around).map(move |j| (i, j)));
    let vertex = |(i, j): (u32, u32)| {
        let (u, v) =
            (TAU * f64::from(i) / f64::from(along), TAU * f64::from(j) / f64::from(around));
        let tube = 0.3 + 0.12 * u.cos();
        let (out, lift) = (1.0 + tube * v.cos(), 0.25 * (2.0 * u).cos() + 0.2 * u.cos().powi(3));
        change(Vector3::new(1.6 * out * u.cos(), out * u.sin(), tube * v.sin() + lift)).into()
    };
    let at = |i: u32, j: u32| i % along * around + j % around;
    let faces = grid().flat_map(|(i, j)| {
        [[at(i, j), at(i + 1, j), at(i + 1, j + 1)], [at(i, j), at(i + 1, j + 1), at(i, j + 1)]]
    });
    Mesh { vertices: grid().map(vertex).collect(), faces: faces.collect() }
}

/// Rings under random smooth waves of height `noise`, each twisted by `twist` to the same side.
fn rings(count: u64, noise: f64, twist: f64, seed: u64) -> Vec<Mesh> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let noisy = |number| {
        let waves = Matrix3::from_fn(|_, _| random.random_range(-1.7..1.7));
        let phases = Vector3::from_fn(|_, _| random.random_range(0.0..TAU));
        let change = |p: Vector3<f64>| {
            p + noise * (waves * p + phases).map(f64::sin) + twist * p.x * p.y * Vector3::z()
        };
        moved(&ring(change), 1.0, seed + number)
    };
    (0..count).map(noisy).collect()
}

fn mirrored(meshes: &[Mesh]) -> Vec<bool> {
    match_collection(meshes, &Options::default()).unwrap().mirrored
}

#[test]
fn noisy_copies_of_a_symmetric_shape_are_never_mirrored() {
    for (count, noise, seed) in [(2, 0.05, 11), (3, 0.02, 12), (6, 0.08, 13), (9, 0.04, 14)] {
        assert_eq!(mirrored(&rings(count, noise, 0.0, seed)), vec![false; count as usize]);
    }
    assert_eq!(mirrored(&rings(5, 0.0, 0.0, 15)), [false; 5]);
}

#[test]
fn a_bend_to_either_side_that_varies_freely_is_noise() {
    let bends = [-0.1, -0.06, -0.035, -0.01, 0.005, 0.025, 0.05, 0.08];
    let bent = |bend: f64| ring(|p| p + bend * p.x * p.x * Vector3::y());
    assert_eq!(mirrored(&bends.map(bent)), [false; 8]);
}

#[test]
fn a_slight_twist_that_all_share_tells_left_from_right() {
    let mut meshes = rings(8, 0.015, 0.1, 21);
    for shape in [2, 3, 7] {
        meshes[shape] = moved(&meshes[shape], -1.0, 5);
    }
    assert_eq!(mirrored(&meshes), [false, false, true, true, false, false, false, true]);
}
