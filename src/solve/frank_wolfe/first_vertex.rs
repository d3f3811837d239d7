//! X₀: the start as a valid map, after the cheap steps on a low-rank energy.

use super::interior;
use super::low_rank::LowRankSteps;
use super::step::least_gain;
use crate::assignment::ListedCosts;
use crate::base::{Result, Run, UNMATCHED};
use crate::problem::{Energy, LowRank};
use crate::solve::descent::{Descent, Effort, Scored, is_valid};
use crate::solve::tuning::{BARYCENTRE_PRECISION, FIRST_PRECISION, LOW_RANK_GAIN};

/// The vertex, and the pairs that the last step toward it listed. No start is the barycentre.
pub(super) fn first_vertex(
    descent: &mut Descent,
    energy: &dyn Energy,
    start: Option<Vec<u32>>,
    effort: Effort,
    run: &Run,
) -> Result<(Scored, Option<ListedCosts>)> {
    let low_rank = energy.low_rank().map(|(low_rank, _)| low_rank);
    let by_sorting = low_rank.filter(|_| start.is_none() && energy.linear().is_none());
    let mut map = match start {
        Some(map) if is_valid(energy, &map) => {
            descent.record(&map, energy.cost(&map, run)?);
            map
        }
        start => match by_sorting {
            Some(low_rank) => low_rank.sorted_by_means(),
            None => first_map(descent, energy, start, effort, run)?,
        },
    };
    let stepped = low_rank.map_or(Ok(None), |low_rank| {
        low_rank_steps(descent, energy, low_rank, by_sorting.is_some(), &mut map, effort, run)
    });
    // A stop must not wait for the cost, so until that is known the map counts as the worst.
    descent.record(&map, f64::INFINITY);
    let listed = stepped?;
    let cost = energy.cost(&map, run)?;
    let better = descent.best.as_ref().filter(|best| best.cost <= cost);
    Ok((better.cloned().unwrap_or(Scored { map, cost }), listed))
}

fn first_map(
    descent: &mut Descent,
    energy: &dyn Energy,
    start: Option<Vec<u32>>,
    effort: Effort,
    run: &Run,
) -> Result<Vec<u32>> {
    descent.first_gradient(energy, start.as_deref(), run)?;
    // A caller's few known pairs may place the other nodes exactly, and by small differences.
    let is_rough = |map: &Vec<u32>| effort < Effort::Exact || !map.contains(&UNMATCHED);
    let precision =
        if start.as_ref().is_some_and(is_rough) { FIRST_PRECISION } else { BARYCENTRE_PRECISION };
    let gradient = &descent.gradient.values;
    let map = descent.vertices.find(energy.matching(), gradient, None, precision, run)?;
    if start.is_some() || energy.low_rank().is_some() || effort == Effort::Quick {
        return Ok(map);
    }
    interior::descend(descent, energy, None, map, run)
}

/// Descends from `map` on the low-rank energy, and returns the pairs that the last step listed.
fn low_rank_steps(
    Descent { gradient, vertices, .. }: &mut Descent,
    energy: &dyn Energy,
    low_rank: &LowRank,
    through_cells: bool,
    map: &mut Vec<u32>,
    effort: Effort,
    run: &Run,
) -> Result<Option<ListedCosts>> {
    let share = if effort == Effort::Quick { 1.0 } else { LOW_RANK_GAIN };
    let (linear, least_gain) = (energy.linear(), share * least_gain(energy));
    let mut steps =
        LowRankSteps { gradient, vertices, linear, least_gain, lists: false, listed: None };
    if through_cells {
        *map = steps.through_cells(low_rank, &low_rank.overlap(map, run)?, run)?;
    }
    steps.descend(low_rank, map, run)?;
    Ok(steps.listed)
}
