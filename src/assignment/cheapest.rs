//! The exact answer to a dense assignment problem.

use std::borrow::Cow;

use super::auction::Auction;
use super::exact::make_exact;
use super::scaled_costs::{ReducedCosts, ScaledCosts};
use super::shortest_paths::Assignment;
use crate::base::{Matching, Matrix, Result, Run, inverse_map, matched_pairs};

/// An answer is solved for again in finer units if it costs less than this share of the unit.
const TOO_COARSE: f64 = 1e-6;

/// The cheapest way to give every row its own column or, if there are fewer columns, every column
/// its own row. +infinity forbids a pair; there must be no NaN or −infinity.
pub fn cheapest_map(costs: &Matrix, run: &Run) -> Result<Vec<u32>> {
    if costs.rows() > costs.cols() {
        return Ok(inverse_map(&cheapest_map(&costs.transposed_in(run)?, run)?, costs.rows()));
    }
    Ok(solve(costs, run)?.map)
}

/// As [`cheapest_map`] for no more rows than columns, with the prices that prove the answer.
pub fn solve(costs: &Matrix, run: &Run) -> Result<Assignment> {
    let square = costs.rows() == costs.cols();
    let matching = if square { Matching::Bijective } else { Matching::Injective };
    let reduced = ReducedCosts::new(Cow::Borrowed(costs), matching, run)?;
    let mut unit = reduced.typical(run)?.unwrap_or(1.0);
    loop {
        let scaled = ScaledCosts::new(reduced.clone(), unit, 1.0, run)?;
        let mut auction = Auction::default();
        auction.solve(scaled.single(), Auction::FINEST, run)?;
        let mut assignment = make_exact(scaled.single(), &auction, &scaled, run)?;
        // Prices of the size of a penalty round away the costs that decide among the other pairs.
        let total: f64 = matched_pairs(&assignment.map).map(|(i, j)| reduced.at(i, j)).sum();
        if total <= 0.0 || total >= TOO_COARSE * unit {
            scaled.unscale_prices(&mut assignment.prices);
            return Ok(assignment);
        }
        unit = total;
    }
}
