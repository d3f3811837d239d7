//! One pose for each rigid shape, grown through the collection from neighbour to neighbour.

use crate::base::{Result, Run};
use crate::collection::table::Table;
use crate::registration::Motion;

/// For each shape, its motion onto the template.
///
/// The shape nearest to those already placed comes next, as in Prim's spanning tree. So no pair of
/// unlike shapes is trusted where a chain of like ones joins them.
pub(super) fn consistent_poses(table: &Table, run: &Run) -> Result<Vec<Motion>> {
    let mut poses = vec![Motion::identity(); table.count];
    let first = table.medoid();
    // Each shape that is not placed yet, with the nearest that is.
    let mut waiting: Vec<_> =
        (0..table.count).filter(|&i| i != first).map(|i| (i, first)).collect();
    let gap = |&(i, nearest): &(usize, usize)| table.distance(i, nearest);
    while let Some(at) =
        (0..waiting.len()).min_by(|&a, &b| gap(&waiting[a]).total_cmp(&gap(&waiting[b])))
    {
        run.check()?;
        let (next, parent) = waiting.swap_remove(at);
        poses[next] = table.get(next, parent).motion.then(&poses[parent]);
        for link in waiting.iter_mut().filter(|link| table.distance(link.0, next) < gap(link)) {
            link.1 = next;
        }
    }
    Ok(poses)
}
