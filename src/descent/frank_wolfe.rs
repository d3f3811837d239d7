//! Algorithm 1 of the paper.

use super::interior::{self, along};
use super::state::{Descent, Effort, is_valid};
use super::tuning::{BARYCENTRE_PRECISION, FIRST_PRECISION, MOST_ROUNDINGS, QUICK_PRECISION};
use crate::assignment::Auction;
use crate::base::{Result, Run, UNMATCHED};
use crate::energy::{Energy, LowRank, moved};

pub(super) fn descend(
    descent: &mut Descent,
    energy: &dyn Energy,
    start: Option<Vec<u32>>,
    effort: Effort,
    run: &Run,
) -> Result<()> {
    let low_rank = energy.low_rank();
    let mut map = match start {
        Some(map) if is_valid(energy, &map) => {
            descent.record(&map, energy.cost(&map, run)?);
            map
        }
        start => first_map(descent, energy, start, low_rank.as_ref(), effort, run)?,
    };
    let stepped = low_rank
        .map_or(Ok(()), |low_rank| low_rank_steps(descent, energy, &low_rank, &mut map, run));
    // A stop must not wait for the cost, so until that is known the map counts as the worst.
    descent.record(&map, f64::INFINITY);
    stepped?;
    let mut cost = energy.cost(&map, run)?;
    if let Some(best) = descent.best.as_ref().filter(|best| best.cost <= cost) {
        (map, cost) = (best.map.clone(), best.cost);
    }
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
    low_rank: Option<&LowRank>,
    effort: Effort,
    run: &Run,
) -> Result<Vec<u32>> {
    if let Some(map) = low_rank.filter(|_| start.is_none()).and_then(LowRank::first_step) {
        return Ok(map);
    }
    descent.first_gradient(energy, start.as_deref(), run)?;
    // A caller's few known pairs may place the other nodes exactly, and by small differences.
    let is_rough = |map: &Vec<u32>| effort < Effort::Exact || !map.contains(&UNMATCHED);
    let precision =
        if start.as_ref().is_some_and(is_rough) { FIRST_PRECISION } else { BARYCENTRE_PRECISION };
    let gradient = &descent.gradient.values;
    let map = descent.vertices.find(energy.matching(), gradient, None, precision, run)?;
    if start.is_some() || low_rank.is_some() || effort == Effort::Quick {
        return Ok(map);
    }
    interior::descend(descent, energy, None, map, run)
}

fn quick_precision(n: usize) -> f32 {
    (QUICK_PRECISION / n as f32).max(Auction::FINEST)
}

/// Descends on the low-rank energy for as long as a step gains more than the sketch can resolve.
fn low_rank_steps(
    descent: &mut Descent,
    energy: &dyn Energy,
    low_rank: &LowRank,
    map: &mut Vec<u32>,
    run: &Run,
) -> Result<()> {
    let Descent { gradient, vertices, .. } = descent;
    let precision = quick_precision(map.len());
    let mut cost = low_rank.gradient(map, gradient, run)?;
    loop {
        let next = vertices.find(energy.matching(), &gradient.values, Some(map), precision, run)?;
        let slope = along(&gradient.values, &next) - along(&gradient.values, map);
        if slope >= 0.0 {
            return Ok(());
        }
        if -slope < f64::from(QUICK_PRECISION) * energy.change_scale() {
            *map = next;
            return Ok(());
        }
        let next_cost = low_rank.gradient(&next, gradient, run)?;
        if next_cost >= cost {
            return Ok(());
        }
        (*map, cost) = (next, next_cost);
    }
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
        let slope = along(gradient, &next) - along(gradient, map);
        let mut change = change(energy, map, &next, *cost, run)?;
        // The parabola through both ends has its minimum before the far one.
        let stops_short = change > 0.5 * slope && slope < -1e-4 * energy.change_scale();
        if stops_short && effort > Effort::Quick {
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
        if effort == Effort::Quick && -change < f64::from(QUICK_PRECISION) * energy.change_scale() {
            return Ok(None);
        }
        energy.update(map, &next, &mut descent.gradient, run)?;
        *map = next;
    }
}

/// How the cost changes from `old` to `new`. It is negative only if the cost truly falls.
fn change(energy: &dyn Energy, old: &[u32], new: &[u32], cost: f64, run: &Run) -> Result<f64> {
    if 3 * moved(old, new).count() > old.len() {
        let change = energy.cost(new, run)? - cost;
        if change.abs() > 1e-9 * (cost.abs() + energy.change_scale() * old.len() as f64) {
            return Ok(change);
        }
    }
    let (mut map, mut total) = (old.to_vec(), 0.0);
    for (count, i) in moved(old, new).enumerate() {
        run.check_at(count)?;
        total += energy.change(&map, i, new[i]);
        map[i] = new[i];
    }
    Ok(total)
}
