//! Makes faces agree with their neighbours, and face outward.

use std::collections::VecDeque;

use super::mesh::area_normal;
use super::weld::SortedFace;
use super::{Point, RepairReport};
use crate::base::{Lists, Result, Run, gather, memory};

/// A wide open patch has an inside once its volume is this much of its area^1.5. A sphere has 0.094.
const CLEAR_VOLUME: f64 = 0.004;
/// Faces are visited in round blobs of this many, which keeps later work in the cache.
const BLOB: usize = 512;

/// The ends of each side of a sorted face. The last side runs against the corners' order.
const SIDES: [[usize; 2]; 3] = [[0, 1], [1, 2], [0, 2]];

/// The face beyond a side, and whether the two agree when exactly one of them is reversed.
type Neighbour = Option<(u32, bool)>;

/// Faces that hang together across ordinary edges.
struct Patch {
    end: usize,
    /// The area that is wound as in the file, less the area that is not.
    as_in_file: f64,
    /// Whether it faces inward, if its shape tells.
    inward: Option<bool>,
}

impl SortedFace {
    pub fn wound(&self) -> [u32; 3] {
        let [a, b, c] = self.corners;
        if self.reversed { [a, c, b] } else { [a, b, c] }
    }
}

/// The faces, wound outward and ordered so that neighbours lie close in memory.
pub(super) fn wind_outward(
    positions: &[Point],
    faces: &[SortedFace],
    report: &mut RepairReport,
    run: &Run,
) -> Result<Vec<SortedFace>> {
    let neighbours = find_neighbours(positions.len(), faces, report, run)?;
    let mut seen: Vec<bool> = memory::zeroed(faces.len())?;
    let mut order: Vec<(usize, SortedFace)> = memory::with_capacity(faces.len())?;
    let (mut front, mut postponed, mut patches) = (VecDeque::new(), Vec::new(), Vec::new());
    for seed in 0..faces.len() {
        if seen[seed] {
            continue;
        }
        let (mut rim, mut as_in_file, mut volume) = (0.0, 0.0, SignedVolume::default());
        front.push_back((seed, false));
        while let Some((at, reversed)) = front.pop_front().or_else(|| postponed.pop()) {
            if std::mem::replace(&mut seen[at], true) {
                continue;
            }
            run.check_at(order.len())?;
            if order.len().is_multiple_of(BLOB) {
                memory::reserve(&mut postponed, front.len())?;
                postponed.extend(front.drain(..));
            }
            let face = SortedFace { reversed, ..faces[at] };
            order.push((at, face));
            let corners = face.corners.map(|corner| positions[corner as usize]);
            let normal = area_normal(positions, face.wound());
            volume.add(corners.iter().sum::<Point>() / 3.0, normal);
            as_in_file +=
                normal.norm() * if face.reversed == faces[at].reversed { 1. } else { -1. };
            for (neighbour, [from, to]) in neighbours[at].into_iter().zip(SIDES) {
                let Some((other, opposite)) = neighbour else {
                    rim += (corners[from] - corners[to]).norm();
                    continue;
                };
                if !seen[other as usize] {
                    front.push_back((other as usize, reversed ^ opposite));
                }
            }
        }
        let openness = (rim / volume.area.sqrt()).clamp(1e-6, 1.0);
        let clear = volume.value().abs() > CLEAR_VOLUME * openness * volume.area.powf(1.5);
        memory::reserve(&mut patches, 1)?;
        patches.push(Patch {
            end: order.len(),
            as_in_file,
            inward: clear.then(|| volume.value() < 0.0),
        });
    }
    // A flat patch keeps the file's winding, unless the others show that the file is inside out.
    let vote =
        |patch: &Patch| patch.inward.map(|inward| patch.as_in_file * [1., -1.][inward as usize]);
    let inside_out = patches.iter().filter_map(vote).sum::<f64>() < 0.0;
    let mut patch = 0;
    let turn = |(step, (at, mut face)): (usize, (usize, SortedFace))| {
        patch += usize::from(step == patches[patch].end);
        let Patch { inward, as_in_file, .. } = patches[patch];
        face.reversed ^= inward.unwrap_or((as_in_file < 0.0) ^ inside_out);
        report.flipped_faces += usize::from(face.reversed != faces[at].reversed);
        face
    };
    gather(order.into_iter().enumerate().map(turn), run)
}

fn find_neighbours(
    vertices: usize,
    faces: &[SortedFace],
    report: &mut RepairReport,
    run: &Run,
) -> Result<Vec<[Neighbour; 3]>> {
    let sides = |(face, at): (&SortedFace, u32)| {
        [0, 1, 2].map(|side: u8| {
            let [from, to] = SIDES[side as usize].map(|end| face.corners[end]);
            (from, (to, at, side))
        })
    };
    let sides = Lists::group(vertices, || faces.iter().zip(0..).flat_map(sides), run)?;
    let sides = sides.sorted_by(|&side| side, run)?;
    let mut neighbours = gather(faces.iter().map(|_| [None; 3]), run)?;
    for vertex in 0..vertices {
        run.check_at(vertex)?;
        for edge in sides[vertex].chunk_by(|a, b| a.0 == b.0) {
            match *edge {
                [_] => report.boundary_edges += 1,
                [(_, a, side_a), (_, b, side_b)] => {
                    let opposite = (side_a == 2) == (side_b == 2);
                    neighbours[a as usize][side_a as usize] = Some((b, opposite));
                    neighbours[b as usize][side_b as usize] = Some((a, opposite));
                }
                _ => report.non_manifold_edges += 1,
            }
        }
    }
    Ok(neighbours)
}

/// The volume between a surface and its own centroid, which no motion of the surface changes.
#[derive(Default)]
pub(super) struct SignedVolume {
    area: f64,
    moment: Point,
    normal: Point,
    flux: f64,
}

impl SignedVolume {
    pub fn add(&mut self, position: Point, area_normal: Point) {
        self.area += area_normal.norm();
        self.moment += position * area_normal.norm();
        self.normal += area_normal;
        self.flux += position.dot(&area_normal);
    }

    pub fn value(&self) -> f64 {
        (self.flux - self.moment.dot(&self.normal) / self.area) / 3.0
    }
}
