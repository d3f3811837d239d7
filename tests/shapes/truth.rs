//! The creature, and errors against its known map.

use std::sync::LazyLock;

use nalgebra::Rotation3;
pub use pcgm::internal::Point;
use pcgm::internal::Repaired;
use pcgm::{Creature, Mesh, Options, PreparedShape, Run, ShapeMatch, creature, match_prepared};

pub static PAIR: LazyLock<Creature> = LazyLock::new(|| creature(4000).unwrap());
pub static PREPARED: LazyLock<[PreparedShape; 2]> = LazyLock::new(|| {
    [&PAIR.source, &PAIR.target].map(|mesh| PreparedShape::new(mesh, &Options::default()).unwrap())
});
pub static DEFAULT_MATCH: LazyLock<ShapeMatch> =
    LazyLock::new(|| match_creature(&Options::default()));

pub fn match_creature(options: &Options) -> ShapeMatch {
    match_prepared(&PREPARED[0], &PREPARED[1], options).unwrap()
}

pub fn position(mesh: &Mesh, vertex: u32) -> Point {
    mesh.vertices[vertex as usize].into()
}

/// The square root of the area.
pub fn size(mesh: &Mesh) -> f64 {
    Repaired::new(mesh, "mesh", &Run::serial()).unwrap().scale
}

/// The mean distance in space between `found` and `truth` on `target`, at area 1.
pub fn error_on(target: &Mesh, found: &[u32], truth: &[u32]) -> f64 {
    let gaps =
        found.iter().zip(truth).map(|(&a, &b)| (position(target, a) - position(target, b)).norm());
    gaps.sum::<f64>() / (truth.len() as f64 * size(target))
}

pub fn error(found: &[u32]) -> f64 {
    error_on(&PAIR.target, found, &PAIR.truth)
}

pub fn moved(mesh: &Mesh, place: impl Fn(Point) -> Point) -> Mesh {
    Mesh {
        vertices: mesh.vertices.iter().map(|&p| place(p.into()).into()).collect(),
        ..mesh.clone()
    }
}

/// `mesh` made asymmetric, a turned copy of that in reverse order, and the map between the two.
pub fn lopsided_copies(mesh: &Mesh) -> (Mesh, Mesh, Vec<u32>) {
    let unit = size(mesh);
    let wave = |p: Point| {
        Point::new((5.0 * p.y + 1.0).sin(), (6.0 * p.z + 2.0).sin(), (4.0 * p.x + 3.0).sin())
    };
    let source = moved(mesh, |p| p + wave(p / unit) * (0.05 * unit));
    let mut copy = moved(&source, |p| Rotation3::from_euler_angles(2.0, 0.7, -1.1) * p);
    let last = mesh.vertices.len() as u32 - 1;
    copy.vertices.reverse();
    copy.faces.iter_mut().for_each(|face| *face = face.map(|corner| last - corner));
    (source, copy, (0..=last).rev().collect())
}

/// The surface of `place` over the unit square. If it `wraps`, opposite sides are joined.
pub fn grid(
    (rows, columns): (u32, u32),
    wraps: bool,
    place: impl Fn(f64, f64) -> [f64; 3],
) -> Mesh {
    let [down, across] = [rows, columns].map(|count| count - u32::from(!wraps));
    let vertex = |k: u32| {
        place(f64::from(k / columns) / f64::from(down), f64::from(k % columns) / f64::from(across))
    };
    let cell = |k: u32| {
        let corner = |(i, j)| (k / across + i) % rows * columns + (k % across + j) % columns;
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(corner);
        [[a, b, c], [a, c, d]]
    };
    Mesh {
        vertices: (0..rows * columns).map(vertex).collect(),
        faces: (0..down * across).flat_map(cell).collect(),
    }
}
