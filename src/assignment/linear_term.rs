//! Linear costs beside a quadratic energy whose gradients are about 1. Huge costs must not set the
//! unit, or single precision would lose the rest of the energy.

use std::borrow::Cow;

use super::cheapest::solve;
use super::feasibility::can_match;
use super::scaled_costs::{ReducedCosts, ScaledCosts};
use crate::base::{Matching, Matrix, Result, Run, matched_pairs};

/// A cost is decisive if it is this many times the steepest gradient of the quadratic part.
const DECISIVE: f64 = 1e2;
/// Typical costs are never scaled to more, or the auction would take long to price them.
const LARGEST_SCALE: f64 = 1e3;
/// The quadratic part gives way to large costs, but not below this weight: single precision still
/// resolves it there.
const LEAST_WEIGHT: f64 = 1e-2;

/// `costs` times `factor`, for maps of the kind `matching`, and the weight of at most 1 that both
/// they and the rest of the energy take. Pairs that no good map can hold become forbidden, given
/// that no entry of the quadratic part's gradient is above `steepest`.
pub fn linear_term<'a>(
    costs: Cow<'a, Matrix>,
    matching: Matching,
    factor: f64,
    steepest: f64,
    run: &Run,
) -> Result<(ScaledCosts<'a>, f64)> {
    let mut reduced = ReducedCosts::new(costs, matching, run)?;
    // Reduced costs are halved.
    let one = 0.5 / factor;
    let (least, most) = reduced.extremes(run)?;
    if most - least > one / LEAST_WEIGHT {
        let decisive = DECISIVE * steepest * one;
        reduced.ceiling = 4.0 * decisive * reduced.costs.rows() as f64;
        let is_cheap = |i, j| reduced.at(i, j) <= one;
        let shape = (reduced.costs.rows(), reduced.costs.cols());
        if least < -decisive || !can_match(shape, matching, is_cheap, run)? {
            remove_prices(&mut reduced, decisive, run)?;
        }
    }
    let Some(typical) = reduced.typical(run)? else {
        return Ok((ScaledCosts::new(reduced, 1.0, 0.0, run)?, 1.0));
    };
    let size = typical / one;
    let scale = size.min((LEAST_WEIGHT * size).clamp(1.0, LARGEST_SCALE));
    let weight = if scale < size { scale / size } else { 1.0 };
    Ok((ScaledCosts::new(reduced, typical, scale, run)?, weight))
}

/// Takes out what even the cheapest assignment has to pay, so that a good map's costs are small.
/// Where a node may stay out, it keeps `incentive` of its price, which is enough to bring it in.
fn remove_prices(reduced: &mut ReducedCosts, incentive: f64, run: &Run) -> Result<()> {
    let (costs, matching) = (&*reduced.costs, reduced.matching);
    let (n, m) = (costs.rows(), costs.cols());
    let with_ways_out = |i, j| if j < m { costs[(i, j)] } else { 0.0 };
    let cheapest = match matching {
        Matching::Partial => solve(&Matrix::from_fn_in((n, m + n), run, with_ways_out)?, run)?,
        _ => solve(costs, run)?,
    };
    let floor = cheapest.prices.iter().copied().fold(f64::INFINITY, f64::min);
    let price = |j: usize| 0.5 * cheapest.prices[j] - 0.5 * floor;
    let kept = |price: f64| match matching {
        Matching::Bijective => 0.0,
        // It must not be lost in the rounding of the price.
        _ => incentive.max(1e-12 * price),
    };
    reduced.col_offsets = (0..m).map(|j| (kept(price(j)) - price(j)).min(0.0)).collect();
    if matching == Matching::Partial {
        let outlay = |(i, j)| 0.5 * with_ways_out(i, j) + price(j);
        let offset = |pair| (outlay(pair) + kept(-outlay(pair))).min(0.0);
        reduced.row_offsets = matched_pairs(&cheapest.map).map(offset).collect();
        return Ok(());
    }
    reduced.lower_rows(run)?;
    // Rounding must not forbid the cheapest assignment itself.
    let ceiling = std::mem::replace(&mut reduced.ceiling, f64::INFINITY);
    let held = matched_pairs(&cheapest.map).map(|(i, j)| 2.0 * reduced.at(i, j));
    reduced.ceiling = held.fold(ceiling, f64::max);
    Ok(())
}
