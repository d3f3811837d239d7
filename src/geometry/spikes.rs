//! Vertices that a scanner's glitch has thrown off a mesh.
//!
//! Long edges alone prove nothing, as a designed model is full of them. A spike is a few vertices
//! that hang by long edges on one small spot of the surface.

use super::pieces::Pieces;
use super::weld::SortedFace;
use super::{Mesh, Point, RepairReport};
use crate::base::{Result, Run, UNMATCHED, gather, memory};

/// An edge is long if it is this many times the shortest at one of its ends.
const LONG: f64 = 6.0;
/// The most vertices that are thrown together, as a count and as a share of all.
const MOST_THROWN: (usize, f64) = (32, 0.1);
/// A spike is this many times as high as its foot is wide, for each of its vertices. The tip of a
/// cone is blunter than that, and a rod has more vertices.
const SLENDERNESS: f64 = 4.0;

/// Loose vertices that hang together.
#[derive(Clone, Copy)]
struct Clump {
    size: u32,
    /// A vertex of the surface that it hangs on, and how far from that the others lie.
    foot: u32,
    width: f64,
}

/// The faces that are not part of a spike. In `welded`, each thrown vertex gets one at its foot.
pub(super) fn drop_spikes(
    mesh: &Mesh,
    welded: &mut [u32],
    mut faces: Vec<SortedFace>,
    report: &mut RepairReport,
    run: &Run,
) -> Result<Vec<SortedFace>> {
    let loose = loose_vertices(mesh, &faces, run)?;
    if !loose.contains(&true) {
        return Ok(faces);
    }
    let is_loose = |vertex: u32| loose[vertex as usize];
    let inner = edges(&faces).filter(|&[a, b]| is_loose(a) && is_loose(b));
    let clump_of = Pieces::new(loose.len(), inner, run)?.labels(run)?;
    let mut clumps = memory::filled(loose.len(), Clump { size: 0, foot: UNMATCHED, width: 0.0 })?;
    clump_of.iter().for_each(|&clump| clumps[clump as usize].size += 1);
    for (step, [a, b]) in edges(&faces).enumerate() {
        run.check_at(step)?;
        if is_loose(a) != is_loose(b) {
            let (tip, foot) = if is_loose(a) { (a, b) } else { (b, a) };
            let clump = &mut clumps[clump_of[tip as usize] as usize];
            if clump.foot == UNMATCHED {
                clump.foot = foot;
            }
            clump.width = clump.width.max(length(mesh, [clump.foot, foot]));
        }
    }
    let foot_if_thrown = |vertex: u32| {
        let Clump { size, foot, width } = clumps[clump_of[vertex as usize] as usize];
        // A piece that hangs on one vertex has no foot to compare with.
        let highest = SLENDERNESS * f64::from(size) * width;
        (width > 0.0 && length(mesh, [vertex, foot]) > highest).then_some(foot)
    };
    let feet = gather((0..loose.len() as u32).map(foot_if_thrown), run)?;
    faces.retain(|face| face.corners.iter().all(|&corner| feet[corner as usize].is_none()));
    for first in welded {
        if let Some(&Some(foot)) = feet.get(*first as usize) {
            report.stray_vertices += 1;
            *first = foot;
        }
    }
    Ok(faces)
}

/// For each vertex, whether the edges that are not long join it to only a few others.
fn loose_vertices(mesh: &Mesh, faces: &[SortedFace], run: &Run) -> Result<Vec<bool>> {
    let count = mesh.vertices.len();
    let lengths = gather(edges(faces).map(|edge| length(mesh, edge)), run)?;
    let mut shortest = memory::filled(count, f64::INFINITY)?;
    for (step, (edge, &length)) in edges(faces).zip(&lengths).enumerate() {
        run.check_at(step)?;
        edge.iter().for_each(|&end| shortest[end as usize] = shortest[end as usize].min(length));
    }
    let short = edges(faces).zip(&lengths).filter_map(|(edge, &length)| {
        edge.iter().all(|&end| length <= LONG * shortest[end as usize]).then_some(edge)
    });
    let labels = Pieces::new(count, short, run)?.labels(run)?;
    let mut sizes: Vec<usize> = memory::zeroed(count)?;
    labels.iter().for_each(|&label| sizes[label as usize] += 1);
    let most = MOST_THROWN.0.min((MOST_THROWN.1 * count as f64) as usize);
    gather(labels.iter().map(|&label| sizes[label as usize] <= most), run)
}

fn edges(faces: &[SortedFace]) -> impl Iterator<Item = [u32; 2]> {
    faces.iter().flat_map(|&SortedFace { corners: [a, b, c], .. }| [[a, b], [b, c], [a, c]])
}

/// In the caller's units, where a square may overflow or vanish.
fn length(mesh: &Mesh, edge: [u32; 2]) -> f64 {
    let [from, to] = edge.map(|end| Point::from(mesh.vertices[end as usize]));
    let (side, squared) = (to - from, (to - from).norm_squared());
    if squared.is_normal() { squared.sqrt() } else { side.x.hypot(side.y).hypot(side.z) }
}
