//! Algorithm 1 of the paper.

use super::low_rank_steps::LowRankSteps;
use super::state::{Descent, Effort, is_valid};
use super::step::{change, is_last, least_gain, stops_short};
use super::tuning::{BARYCENTRE_PRECISION, FIRST_PRECISION, LOW_RANK_GAIN, MOST_ROUNDINGS};
use super::vertices::quick_precision;
use super::{interior, listed_steps};
use crate::assignment::{Auction, Costs, ListedCosts};
use crate::base::{Result, Run, UNMATCHED};
use crate::problem::{Energy, LowRank};

pub(super) fn descend(
    descent: &mut Descent,
    energy: &dyn Energy,
    start: Option<Vec<u32>>,
    effort: Effort,
    run: &Run,
) -> Result<()> {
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
    let mut cost = energy.cost(&map, run)?;
    if let Some(best) = descent.best.as_ref().filter(|best| best.cost <= cost) {
        (map, cost) = (best.map.clone(), best.cost);
    }
    if listed_steps::descend(descent, energy, listed, (&mut map, &mut cost), effort, run)? {
        return Ok(());
    }
    descent.gradient.fit(energy.shape())?;
    let mut record = f64::INFINITY;
    for _ in 0..MOST_ROUNDINGS {
        let unfinished = full_steps(descent, energy, &mut map, &mut cost, effort, run)?;
        let best = descent.best.as_ref().map_or(cost, |best| best.cost);
        let Some(toward) = unfinished.filter(|_| best < record) else { break };
        record = best;
        map = interior::descend(descent, energy, Some(&map), toward, run)?;
        cost = energy.cost(&map, run)?;
    }
    Ok(())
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

/// Takes full steps from `map` while they are the best. Where the line search would stop short
/// instead, this returns the map that the step points to, and leaves the gradient at `map`.
fn full_steps(
    descent: &mut Descent,
    energy: &dyn Energy,
    map: &mut Vec<u32>,
    cost: &mut f64,
    effort: Effort,
    run: &Run,
) -> Result<Option<Vec<u32>>> {
    let precision =
        if effort == Effort::Quick { quick_precision(map.len()) } else { Auction::FINEST };
    let mut leading =
        descent.record(map, *cost) || descent.best.as_ref().is_some_and(|b| b.map == *map);
    energy.gradient(map, &mut descent.gradient, run)?;
    loop {
        let Descent { gradient, vertices, .. } = descent;
        let gradient = &gradient.values;
        let mut next = vertices.find(energy.matching(), gradient, Some(map), precision, run)?;
        let slope = gradient.along(&next) - gradient.along(map);
        let mut change = change(energy, map, &next, *cost, run)?;
        if stops_short(energy, slope, change) && effort > Effort::Quick {
            if change < 0.0 {
                descent.record(&next, *cost + change);
            }
            return Ok(Some(next));
        }
        if change >= 0.0 && effort == Effort::Exact {
            next = vertices.find_exact(energy, map, gradient, run)?;
            change = self::change(energy, map, &next, *cost, run)?;
        }
        if change >= 0.0 {
            return Ok(None);
        }
        *cost += change;
        // Beside a huge linear term, a true gain can be too small to show in the cost.
        leading = leading || descent.record(&next, *cost);
        if leading {
            descent.hold(&next, *cost);
        }
        if is_last(energy, effort, change) {
            return Ok(None);
        }
        energy.update(map, &next, &mut descent.gradient, run)?;
        *map = next;
    }
}
