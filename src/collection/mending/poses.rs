//! One pose for each rigid shape, grown through the collection from neighbour to neighbour.

use crate::base::{Result, Run};
use crate::collection::pair::rigid::agree;
use crate::collection::table::Table;
use crate::collection::tuning::VOTERS;
use crate::geometry::{Motion, Point};

/// For each shape, its motion onto the template.
///
/// The shape nearest to those already placed comes next, as in Prim's spanning tree. So no pair of
/// unlike shapes is trusted where a chain of like ones joins them.
pub(super) fn consistent_poses(table: &Table, run: &Run) -> Result<Vec<Motion>> {
    let mut poses = vec![Motion::identity(); table.count];
    let mut placed = vec![table.medoid()];
    let mut waiting: Vec<_> = (0..table.count)
        .filter(|&i| i != placed[0])
        .map(|i| (table.distance(i, placed[0]), i))
        .collect();
    while let Some(at) = (0..waiting.len()).min_by(|&a, &b| waiting[a].0.total_cmp(&waiting[b].0)) {
        run.check()?;
        let (least, next) = waiting.swap_remove(at);
        let vote = |&k: &usize| {
            let weight = if least > 0.0 { (least / table.distance(next, k)).powi(2) } else { 1.0 };
            (weight, table.get(next, k).motion.then(&poses[k]))
        };
        let votes: Vec<_> = table.nearest(next, placed.clone(), VOTERS).iter().map(vote).collect();
        poses[next] = consensus(&votes);
        placed.push(next);
        waiting.iter_mut().for_each(|(gap, i)| *gap = gap.min(table.distance(*i, next)));
    }
    Ok(poses)
}

/// The mean of the heaviest group of votes that agree.
fn consensus(votes: &[(f64, Motion)]) -> Motion {
    let backers = |motion: Motion| votes.iter().filter(move |vote| agree(&motion, &vote.1));
    let weight = |motion: &Motion| backers(*motion).map(|vote| vote.0).sum::<f64>();
    let motions = votes.iter().rev().map(|vote| vote.1);
    let best =
        motions.max_by(|a, b| weight(a).total_cmp(&weight(b))).unwrap_or_else(Motion::identity);
    let corners = [Point::x(), Point::y(), Point::z()].map(|axis| [axis, -axis]);
    let pairs =
        backers(best).flat_map(|vote| corners.as_flattened().iter().map(|p| [*p, vote.1.apply(p)]));
    Motion::fitted(pairs, best.ratio(), best.is_mirrored())
}
