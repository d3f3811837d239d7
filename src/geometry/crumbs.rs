//! Small pieces that are no part of the shape. Farthest points would crowd on them.

use super::mesh::area_normal;
use super::pieces::Pieces;
use super::weld::SortedFace;
use super::{Point, PointTree, RepairReport};
use crate::base::{Result, Run, gather, memory};

/// The share of the area that the smallest pieces may have together, and be left out wherever
/// they lie.
const SPECKS: f64 = 0.01;
/// A piece with less of the area than this may be a crumb, if the larger ones hold the `BODY`.
const CRUMB: f64 = 0.03;
const BODY: f64 = 0.75;
/// A crumb floats farther than this from the body, at area 1.
const AFLOAT: f64 = 0.05;

/// The faces of all pieces but specks and floating crumbs.
pub(super) fn drop_crumbs(
    positions: &[Point],
    mut faces: Vec<SortedFace>,
    report: &mut RepairReport,
    run: &Run,
) -> Result<Vec<SortedFace>> {
    let edges = faces.iter().flat_map(|&SortedFace { corners: [a, b, c], .. }| [[a, b], [a, c]]);
    let labels = Pieces::new(positions.len(), edges, run)?.labels(run)?;
    let piece = |face: &SortedFace| labels[face.corners[0] as usize] as usize;
    let mut areas: Vec<Option<f64>> = memory::filled(positions.len(), None)?;
    for (step, face) in faces.iter().enumerate() {
        run.check_at(step)?;
        let area = area_normal(positions, face.corners).norm();
        report.degenerate_faces += usize::from(area == 0.0);
        *areas[piece(face)].get_or_insert(0.0) += area;
    }
    let pieces = areas.iter().flatten().count();
    forget_specks(&mut areas, run)?;
    forget_floating(positions, &labels, &mut areas, run)?;
    report.ignored_pieces = pieces - areas.iter().flatten().count();
    faces.retain(|face| areas[piece(face)].is_some());
    Ok(faces)
}

fn forget_specks(areas: &mut [Option<f64>], run: &Run) -> Result<()> {
    let mut sizes = gather(areas.iter().flatten().copied(), run)?;
    sizes.sort_unstable_by(f64::total_cmp);
    let mut allowance = SPECKS * sizes.iter().sum::<f64>();
    let first_kept = sizes.into_iter().find(|size| {
        allowance -= size;
        allowance < 0.0
    });
    let least = first_kept.unwrap_or(f64::INFINITY);
    areas.iter_mut().for_each(|area| *area = area.filter(|&area| area >= least));
    Ok(())
}

/// Clears the area of each small piece that no chain of narrow gaps joins to a large one. A
/// vertex's label is the place of its piece in `areas`.
pub(super) fn forget_floating(
    positions: &[Point],
    labels: &[u32],
    areas: &mut [Option<f64>],
    run: &Run,
) -> Result<()> {
    let total: f64 = areas.iter().flatten().sum();
    let is_large = |area: &f64| *area >= CRUMB * total;
    if areas.iter().flatten().all(is_large)
        || areas.iter().flatten().copied().filter(is_large).sum::<f64>() < BODY * total
    {
        return Ok(());
    }
    let piece = |vertex: &usize| labels[*vertex] as usize;
    let mut held = gather(areas.iter().map(|area| area.as_ref().is_some_and(is_large)), run)?;
    let mut waiting = gather((0..labels.len()).filter(|v| areas[piece(v)].is_some()), run)?;
    loop {
        let newly_held = waiting.iter().filter(|vertex| held[piece(vertex)]);
        let shore = gather(newly_held.map(|&vertex| positions[vertex]), run)?;
        waiting.retain(|vertex| !held[piece(vertex)]);
        if shore.is_empty() || waiting.is_empty() {
            break;
        }
        let tree = PointTree::new(&shore, run)?;
        for vertex in &waiting {
            run.check()?;
            let is_near = || tree.nearest(&positions[*vertex]).1 < AFLOAT * AFLOAT * total;
            held[piece(vertex)] = held[piece(vertex)] || is_near();
        }
    }
    waiting.iter().for_each(|vertex| areas[piece(vertex)] = None);
    Ok(())
}
