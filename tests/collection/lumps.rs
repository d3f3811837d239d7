use std::f64::consts::PI;

use nalgebra::{Matrix3, Rotation3};
use pcgm::internal::{Point, normal, stream};
use pcgm::{Collection, Mesh, Options};

const RINGS: u32 = 24;
const AROUND: u32 = 40;

/// A lump with no symmetry, one of whose horns grows with `growth`. All lumps are numbered alike.
pub fn lump(growth: f64) -> Mesh {
    let horns =
        [([1.0, 0.2, 0.1], 0.3 + growth), ([-0.3, 1.0, 0.2], 0.5), ([-0.4, -0.3, 1.0], 0.35)];
    let point = |ring: u32, step: u32| {
        let (down, round) = (
            PI * (f64::from(ring) + 0.5) / f64::from(RINGS),
            2.0 * PI * f64::from(step) / f64::from(AROUND),
        );
        let way = Point::new(down.sin() * round.cos(), down.sin() * round.sin(), down.cos());
        let horn = |&(axis, height): &([f64; 3], f64)| {
            height * (6.0 * (way.dot(&Point::from(axis).normalize()) - 1.0)).exp()
        };
        (way * (1.0 + horns.iter().map(horn).sum::<f64>()))
            .component_mul(&Point::new(1.3, 1.0, 0.8))
            .into()
    };
    let grid = |rings| (0..rings).flat_map(|ring| (0..AROUND).map(move |step| (ring, step)));
    let faces = grid(RINGS - 1).flat_map(|(ring, step)| {
        let (a, b) = (ring * AROUND + step, ring * AROUND + (step + 1) % AROUND);
        [[a, a + AROUND, b], [b, a + AROUND, b + AROUND]]
    });
    Mesh {
        vertices: grid(RINGS).map(|(ring, step)| point(ring, step)).collect(),
        faces: faces.collect(),
    }
}

/// `mesh` turned and shifted at random, and scaled by `factor`, which mirrors it if negative.
pub fn moved(mesh: &Mesh, factor: f64, seed: u64) -> Mesh {
    let mut random = stream(seed, 0);
    let [axis, shift] = [(); 2].map(|()| Point::from_fn(|_, _| 2.0 * normal(&mut random)));
    let turn: Matrix3<f64> = Rotation3::new(axis).into();
    let vertices = mesh.vertices.iter().map(|&v| (factor * (turn * Point::from(v) + shift)).into());
    Mesh { vertices: vertices.collect(), faces: mesh.faces.clone() }
}

/// Lumps that grow one after another, each in its own pose and size. Every third is mirrored.
pub fn series(count: usize) -> Vec<Mesh> {
    let factor = |i: usize| (1.0 + i as f64) * if i % 3 == 1 { -1.0 } else { 1.0 };
    (0..count).map(|i| moved(&lump(0.08 * i as f64), factor(i), i as u64)).collect()
}

pub fn on_threads(threads: usize) -> Options {
    Options { threads: Some(threads), ..Options::default() }
}

/// How far apart two vertices of a lump are on average, where its radius is about 1.
pub fn mean_gap(pairs: impl ExactSizeIterator<Item = [u32; 2]>) -> f64 {
    let (plain, count) = (lump(0.0), pairs.len());
    let at = |vertex: u32| Point::from(plain.vertices[vertex as usize]);
    pairs.map(|[a, b]| (at(a) - at(b)).norm()).sum::<f64>() / count as f64
}

#[track_caller]
pub fn assert_same(first: &Collection, second: &Collection) {
    assert_eq!(first.dissimilarity, second.dissimilarity);
    assert_eq!(first.embedding, second.embedding);
    assert_eq!(first.aligned_points, second.aligned_points);
    assert_eq!((&first.mirrored, &first.doubtful), (&second.mirrored, &second.doubtful));
}
