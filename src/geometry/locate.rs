//! The nearest point of a surface, found by walking, so that it is on the limb where the walk began.

use super::geodesic::walk_downhill;
use super::{Point, Repaired};
use crate::base::{Lists, Result, Run, UNMATCHED};

/// A point on a [`Repaired`] shape.
#[derive(Clone, Copy, Debug)]
pub struct Location {
    /// Where it is.
    pub position: Point,
    /// A vertex next to it.
    pub vertex: u32,
    /// The face that holds it, or [`UNMATCHED`] on a point cloud.
    pub face: u32,
}

/// Finds points on a shape.
pub struct Locator<'a> {
    pub(super) shape: &'a Repaired,
    pub(super) faces_around: Lists<u32>,
}

impl<'a> Locator<'a> {
    /// Prepares to search `shape`.
    pub fn new(shape: &'a Repaired, run: &Run) -> Result<Self> {
        let corners = || shape.faces.iter().zip(0..).flat_map(|(face, at)| face.map(|v| (v, at)));
        Ok(Self { shape, faces_around: Lists::group(shape.positions.len(), corners, run)? })
    }

    /// Where `vertex` is.
    pub fn at_vertex(&self, vertex: u32) -> Location {
        self.locate(&self.shape.positions[vertex as usize], vertex)
    }

    /// Walks from the vertex `start` toward `query` for as long as that brings it nearer.
    pub fn locate(&self, query: &Point, start: u32) -> Location {
        let squared = |vertex: u32| (self.shape.positions[vertex as usize] - query).norm_squared();
        let (vertex, _) = walk_downhill(&self.shape.graph, start, squared);
        // Among thin faces the nearest vertex may be elsewhere, so the walk goes on by faces.
        self.walk_faces(query, vertex, |_| 0.0).0
    }

    /// Walks from face to face for as long as that lowers the squared distance from `query` plus
    /// the face's `surcharge`, and gives where it ends with that sum.
    pub(super) fn walk_faces(
        &self,
        query: &Point,
        vertex: u32,
        surcharge: impl Fn([u32; 3]) -> f64,
    ) -> (Location, f64) {
        let position = |vertex: u32| self.shape.positions[vertex as usize];
        let mut best = Location { position: position(vertex), vertex, face: UNMATCHED };
        let mut least = (best.position - query).norm_squared();
        let mut onward = Some(vertex);
        while let Some(vertex) = onward.take() {
            for &face in &self.faces_around[vertex as usize] {
                let corners = self.shape.faces[face as usize];
                let weights = nearest_in_triangle(query, corners.map(position));
                let weighted = || corners.into_iter().zip(weights);
                let point: Point =
                    weighted().map(|(corner, weight)| position(corner) * weight).sum();
                let cost = (point - query).norm_squared() + surcharge(corners);
                if best.face == UNMATCHED || cost < least {
                    (best, least) = (Location { position: point, vertex, face }, cost);
                    let heaviest = weighted().max_by(|a, b| a.1.total_cmp(&b.1));
                    onward = heaviest.map(|corner| corner.0).filter(|&corner| corner != vertex);
                }
            }
        }
        (best, least)
    }
}

/// The barycentric coordinates of the triangle's point that is nearest to `query`.
pub(crate) fn nearest_in_triangle(query: &Point, corners: [Point; 3]) -> [f64; 3] {
    let arms = corners.map(|corner| corner - query);
    let normal = (corners[1] - corners[0]).cross(&(corners[2] - corners[0]));
    let shares = [0, 1, 2].map(|k| normal.dot(&arms[(k + 1) % 3].cross(&arms[(k + 2) % 3])));
    let total: f64 = shares.iter().sum();
    if total > 0.0 && shares.iter().all(|&share| share >= 0.0) {
        return shares.map(|share| share / total);
    }
    let mut best = (f64::INFINITY, [1.0, 0.0, 0.0]);
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        let side = arms[to] - arms[from];
        let along = (-arms[from].dot(&side) / side.norm_squared()).clamp(0.0, 1.0);
        let squared = (arms[from] + side * along).norm_squared();
        if squared < best.0 {
            best = (squared, [0.0; 3]);
            (best.1[from], best.1[to]) = (1.0 - along, along);
        }
    }
    best.1
}
