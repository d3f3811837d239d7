//! The last steps of Frank-Wolfe on an energy that is nearly of low rank. They work on the true
//! gradient, but on a few pairs of each row, and a bound proves that no other pair would do better.

use super::state::{Descent, Effort};
use super::step::{change, is_last, stops_short};
use super::tuning::{FIRST_LANES, LISTED_FROM, SLACK};
use super::vertices::quick_precision;
use crate::assignment::{Auction, Costs, ListedCosts, make_exact};
use crate::base::{Result, Run};
use crate::problem::{Energy, ExactGradient, ListedGradient};

/// How often pairs are listed for one map, before prices count as too restless for it.
const MOST_LISTINGS: usize = 4;

/// At `prices`, every pair that is not listed costs more than the limit of its row.
struct Proof {
    prices: Vec<f32>,
    limits: Vec<f32>,
}

impl Proof {
    /// Whether no row of `map` would be better off outside the lists at the new `prices`.
    fn covers(&self, pairs: &ListedCosts, map: &[u32], prices: &[f64], rounding: f64) -> bool {
        let rises = prices.iter().zip(&self.prices).map(|(new, &old)| new - f64::from(old));
        let least_rise = rises.fold(f64::INFINITY, f64::min);
        map.iter().zip(&self.limits).enumerate().all(|(i, (&j, &limit))| {
            let outlay = f64::from(pairs.at(i, j as usize)) + prices[j as usize];
            outlay + margin(outlay, rounding) <= f64::from(limit) + least_rise
        })
    }
}

/// What rounding may hide in an `outlay` and in a bound of about its size.
fn margin(outlay: f64, rounding: f64) -> f64 {
    2.0 * rounding + 4e-6 * outlay.abs()
}

/// Descends from `map`, which is the best so far, first on the `listed` pairs. Returns whether that
/// finished the descent. If not, the energy is too far from low rank or from concave, and the whole
/// gradient is needed.
pub(super) fn descend(
    descent: &mut Descent,
    energy: &dyn Energy,
    listed: Option<ListedCosts>,
    (map, cost): (&mut Vec<u32>, &mut f64),
    effort: Effort,
    run: &Run,
) -> Result<bool> {
    let Some(mut gradient) = first_lists(descent, energy, listed, map, run)? else {
        return Ok(false);
    };
    let precision =
        if effort == Effort::Quick { quick_precision(map.len()) } else { Auction::FINEST };
    let (rounding, slack) = (energy.gradient_rounding(), SLACK * gradient.pairs.reach);
    let (mut proof, mut listings): (Option<Proof>, usize) = (None, 0);
    descent.hold(map, *cost);
    loop {
        let (mut next, slope) = descent.vertices.step(&gradient.pairs, map, precision, run)?;
        let mut change = change(energy, map, &next, *cost, run)?;
        if effort > Effort::Quick && stops_short(energy, slope, change) {
            return Ok(false);
        }
        if change >= 0.0 && effort > Effort::Quick {
            let auction = &descent.vertices.auction;
            let is_proven = |map: &[u32], prices: &[f64]| {
                proof
                    .as_ref()
                    .is_some_and(|proof| proof.covers(&gradient.pairs, map, prices, rounding))
            };
            if !is_proven(
                &next,
                &Vec::from_iter(auction.prices().iter().map(|&price| price.into())),
            ) {
                let limit =
                    |outlay: f32| outlay + slack + 2.0 * margin(outlay.into(), rounding) as f32;
                let limits: Vec<f32> = auction.outlays().into_iter().map(limit).collect();
                let prices = auction.prices().to_vec();
                listings += 1;
                if listings > MOST_LISTINGS
                    || !gradient.relist([map, &next], &prices, &limits, run)?
                {
                    return Ok(false);
                }
                // A bid must not carry its row out of what the proof covers.
                gradient.pairs.reach = 0.4 * slack;
                proof = Some(Proof { prices, limits });
                continue;
            }
            if effort == Effort::Exact {
                let best =
                    make_exact(&gradient.pairs, auction, &ExactGradient::new(energy, map), run)?;
                if !is_proven(&best.map, &best.prices) {
                    return Ok(false);
                }
                next = best.map;
                change = self::change(energy, map, &next, *cost, run)?;
            }
        }
        if change >= 0.0 {
            return Ok(true);
        }
        *cost += change;
        descent.hold(&next, *cost);
        if is_last(energy, effort, change) {
            return Ok(true);
        }
        gradient.update(map, &next, run)?;
        (*map, proof, listings) = (next, None, 0);
    }
}

/// The gradient at `map` on the `listed` pairs or else on those that the low-rank energy favours.
fn first_lists<'a>(
    descent: &Descent,
    energy: &'a dyn Energy,
    listed: Option<ListedCosts>,
    map: &[u32],
    run: &Run,
) -> Result<Option<ListedGradient<'a>>> {
    let Some((low_rank, split)) = energy.low_rank().filter(|_| map.len() >= LISTED_FROM) else {
        return Ok(None);
    };
    let pairs = match listed {
        Some(pairs) => Some(pairs),
        None => {
            let (gradient, _) =
                low_rank.gradient(&low_rank.overlap(map, run)?, energy.linear(), run)?;
            gradient.cheapest(map, descent.vertices.auction.prices(), FIRST_LANES, run)?
        }
    };
    pairs.map(|pairs| ListedGradient::new(split, pairs, map, run)).transpose()
}
