//! The fit itself folds nothing. But where two surfaces differ in their fine detail, setting the
//! vertices down on the target turns some triangles over. This evens those places out.

use super::tuning::UNFOLDING_ROUNDS;
use crate::base::{Result, Run, memory};
use crate::geometry::lists::gather;
use crate::geometry::locate::Location;
use crate::geometry::mesh::Point;
use crate::geometry::repair::Repaired;

/// Moves the corners of each triangle of `source` that is turned over to the middle of their
/// neighbours, and has `settle` put them on `target` again. `side` is -1 if the map should turn
/// every triangle over.
pub(super) fn unfold(
    images: &mut [Location],
    [source, target]: [&Repaired; 2],
    side: f64,
    settle: impl Fn(usize, &Point) -> Location,
    run: &Run,
) -> Result<()> {
    let mut is_folded = memory::filled(images.len(), false)?;
    for _ in 0..UNFOLDING_ROUNDS {
        is_folded.fill(false);
        for (step, face) in source.faces.iter().enumerate() {
            run.check_at(step)?;
            let [a, b, c] = face.map(|corner| images[corner as usize]);
            let outward: Point =
                [a, b, c].iter().map(|at| target.normals[at.vertex as usize]).sum();
            if side * (b.position - a.position).cross(&(c.position - a.position)).dot(&outward)
                < 0.0
            {
                face.iter().for_each(|&corner| is_folded[corner as usize] = true);
            }
        }
        let moved = |vertex: usize| {
            let around = &source.graph[vertex];
            let sum: Point = around.iter().map(|edge| images[edge.0 as usize].position).sum();
            (vertex, settle(vertex, &(sum / around.len() as f64)))
        };
        let moves = gather((0..images.len()).filter(|&vertex| is_folded[vertex]).map(moved), run)?;
        moves.into_iter().for_each(|(vertex, location)| images[vertex] = location);
    }
    Ok(())
}
