//! The UVs of a triangle that is laid on a textured mesh, without crossing a seam.
//!
//! A chart may meet itself, as round a limb, so it is not enough to ask which chart a point is in.
//! Each corner is sought from the triangle's middle, over edges that are no seams.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::{Lists, Result, Run, UNMATCHED, memory};
use crate::geometry::{Mesh, Point, RepairReport, nearest_in_triangle, weld_vertices};

/// The u and v at the three corners of a face.
pub type FaceUv = [[f64; 2]; 3];
pub const NO_UV: FaceUv = [[f64::NAN; 2]; 3];

/// UVs that differ by less are one: it is a twentieth of a texel at 8,192 texels.
const SAME_UV: f64 = 6e-6;
/// A search may get this much farther from its goal than it began: enough for a wrinkle, and too
/// little to go round a limb.
const DETOUR: f64 = 1.25;
/// A search visits at most so many faces, which only one across a tear of the map does.
const MOST_STEPS: usize = 1000;

/// A face, and the weights of its corners.
type Spot = (u32, [f64; 3]);

pub(super) struct Atlas<'a> {
    mesh: &'a Mesh,
    uv: &'a [FaceUv],
    materials: &'a [u32],
    /// Files often repeat a vertex where there is no seam.
    welded: Vec<u32>,
    faces_around: Lists<u32>,
    /// For each face, the number of the last search that came to it.
    seen_in: Vec<u64>,
    searches: u64,
    /// Faces by the bits of a distance, which sort as it does.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
}

impl<'a> Atlas<'a> {
    pub fn memory(mesh: &Mesh) -> f64 {
        90.0 * mesh.vertices.len() as f64 + 20.0 * mesh.faces.len() as f64
    }

    pub fn new(mesh: &'a Mesh, uv: &'a [FaceUv], materials: &'a [u32], run: &Run) -> Result<Self> {
        let mut welded = weld_vertices(mesh, "the mesh", &mut RepairReport::default(), run)?;
        let alone = welded.iter_mut().zip(0..).filter(|(first, _)| **first == UNMATCHED);
        alone.for_each(|(first, vertex)| *first = vertex);
        let corners = || {
            let faces = mesh.faces.iter().zip(0..);
            faces.flat_map(|(face, at)| face.map(|corner| (welded[corner as usize], at)))
        };
        let faces_around = Lists::group(welded.len(), corners, run)?;
        let (seen_in, queue) = (memory::zeroed(mesh.faces.len())?, BinaryHeap::new());
        Ok(Self { mesh, uv, materials, welded, faces_around, seen_in, searches: 0, queue })
    }

    /// The UVs of the triangle with these `corners`, and the face under its middle.
    pub fn triangle(&mut self, corners: [Spot; 3]) -> (FaceUv, u32) {
        let places = corners.map(|corner| self.position(corner));
        let middle = self.seek(corners[0], &(places.iter().sum::<Point>() / 3.0), true);
        let uv = [0, 1, 2].map(|k| {
            let found = self.seek(middle, &places[k], false);
            // The corner's own UV has the same bits in every face that shares the corner.
            let [found, own] = [found, corners[k]].map(|spot| self.uv_at(spot));
            if are_one(found, own) { own } else { found }
        });
        (uv, middle.0)
    }

    /// The spot nearest to `goal` that can be reached from `start`, by a best-first search. One that
    /// `crosses_seams` has a goal off the surface, and makes no detour.
    fn seek(&mut self, start: Spot, goal: &Point, crosses_seams: bool) -> Spot {
        let distance = (self.position(start) - goal).norm();
        let (mut best, mut least) = (start, distance);
        self.searches += 1;
        self.seen_in[start.0 as usize] = self.searches;
        self.queue.clear();
        self.queue.push(Reverse((0, start.0)));
        for _ in 0..MOST_STEPS {
            let Some(Reverse((_, face))) = self.queue.pop() else { break };
            let corners = self.corners(face);
            let spot = (face, nearest_in_triangle(goal, corners));
            let gap = (self.position(spot) - goal).norm();
            if gap < least {
                (best, least) = (spot, gap);
            }
            if least <= 1e-9 * distance {
                break;
            }
            let reach = if crosses_seams { (1.0 + 1e-9) * least } else { DETOUR * distance };
            for side in [[0, 1], [1, 2], [2, 0]] {
                let gap = distance_to_side(goal, side.map(|k| corners[k]));
                if gap <= reach {
                    self.cross(face, side, gap, crosses_seams);
                }
            }
        }
        best
    }

    /// Queues the faces beyond the `side` of `face`, which is `gap` from the goal.
    fn cross(&mut self, face: u32, side: [usize; 2], gap: f64, crosses_seams: bool) {
        let vertex = |face: u32, k: usize| self.welded[self.mesh.faces[face as usize][k] as usize];
        let ends = side.map(|k| vertex(face, k));
        let [first, second] = ends.map(|end| &self.faces_around[end as usize]);
        for &other in if first.len() <= second.len() { first } else { second } {
            let [Some(a), Some(b)] = ends.map(|end| (0..3).find(|&k| vertex(other, k) == end))
            else {
                continue;
            };
            let (ours, theirs) = (&self.uv[face as usize], &self.uv[other as usize]);
            let is_joined = are_one(ours[side[0]], theirs[a])
                && are_one(ours[side[1]], theirs[b])
                && self.materials.get(face as usize) == self.materials.get(other as usize);
            if (crosses_seams || is_joined) && self.seen_in[other as usize] != self.searches {
                self.seen_in[other as usize] = self.searches;
                self.queue.push(Reverse((gap.to_bits(), other)));
            }
        }
    }

    fn corners(&self, face: u32) -> [Point; 3] {
        self.mesh.faces[face as usize].map(|corner| self.mesh.vertices[corner as usize].into())
    }

    fn position(&self, (face, weights): Spot) -> Point {
        self.corners(face).iter().zip(weights).map(|(corner, weight)| corner * weight).sum()
    }

    fn uv_at(&self, (face, [a, b, c]): Spot) -> [f64; 2] {
        let [p, q, r] = self.uv[face as usize];
        [0, 1].map(|axis| a * p[axis] + b * q[axis] + c * r[axis])
    }
}

fn are_one(a: [f64; 2], b: [f64; 2]) -> bool {
    (a[0] - b[0]).abs() <= SAME_UV && (a[1] - b[1]).abs() <= SAME_UV
}

fn distance_to_side(point: &Point, [from, to]: [Point; 2]) -> f64 {
    let (side, arm) = (to - from, point - from);
    let along = arm.dot(&side) / side.norm_squared().max(f64::MIN_POSITIVE);
    (arm - side * along.clamp(0.0, 1.0)).norm()
}
