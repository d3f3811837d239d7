//! The fit itself folds nothing. But where two surfaces differ in their fine detail, setting the
//! vertices down on the target turns some triangles over. This evens those places out.

use nalgebra::Matrix3;

use super::tuning::UNFOLDING_ROUNDS;
use crate::base::{Result, Run, memory};
use crate::geometry::lists::gather;
use crate::geometry::locate::Location;
use crate::geometry::mesh::{Point, area_normal, direction};
use crate::geometry::projection::Projector;
use crate::geometry::repair::Repaired;

/// A triangle whose normal has a product above this with what it was is not folded, however sharply
/// the target bends there. So a copy keeps its exact map.
const UNTURNED: f64 = 0.99;

/// Moves the corners of each triangle of `source` that is turned over to the middle of their
/// neighbours, on `target`. `turn` takes the source's normals to about the target's.
pub(super) fn unfold(
    images: &mut [Location],
    [source, target]: [&Repaired; 2],
    turn: &Matrix3<f64>,
    projector: &Projector,
    run: &Run,
) -> Result<()> {
    let side = turn.determinant().signum();
    let folds = |face: [u32; 3], images: &[Location]| {
        let [a, b, c] = face.map(|corner| images[corner as usize]);
        let normal = side * direction((b.position - a.position).cross(&(c.position - a.position)));
        let outward: Point = [a, b, c].iter().map(|at| target.normals[at.vertex as usize]).sum();
        let before = || turn * direction(area_normal(&source.positions, face));
        normal.dot(&outward) < 0.0 && normal.dot(&before()) < UNTURNED
    };
    let mut is_folded = memory::filled(images.len(), false)?;
    for _ in 0..UNFOLDING_ROUNDS {
        is_folded.fill(false);
        for (step, face) in source.faces.iter().enumerate() {
            run.check_at(step)?;
            if folds(*face, images) {
                face.iter().for_each(|&corner| is_folded[corner as usize] = true);
            }
        }
        let moved = |vertex: usize| {
            let around = &source.graph[vertex];
            let sum: Point = around.iter().map(|edge| images[edge.0 as usize].position).sum();
            (
                vertex,
                projector.facing(&(sum / around.len() as f64), &(turn * source.normals[vertex])),
            )
        };
        let moves = gather((0..images.len()).filter(|&vertex| is_folded[vertex]).map(moved), run)?;
        moves.into_iter().for_each(|(vertex, location)| images[vertex] = location);
    }
    Ok(())
}
