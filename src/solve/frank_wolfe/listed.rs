//! The gradient of an energy that is nearly of low rank, for the last steps. It is the true one, but
//! on a few pairs of each row, and a bound proves that no other pair would do better.

use super::linearised::{Check, Linearised, precision};
use crate::assignment::{Costs, ListedCosts, make_exact};
use crate::base::{Result, Run};
use crate::problem::{Energy, ExactGradient, ListedGradient};
use crate::solve::descent::{Descent, Effort};
use crate::solve::tuning::{FIRST_LANES, LISTED_FROM, SLACK};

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

pub(super) struct Listed<'a> {
    energy: &'a dyn Energy,
    gradient: ListedGradient<'a>,
    slack: f32,
    proof: Option<Proof>,
    /// How often pairs were listed for this map.
    listings: usize,
}

impl<'a> Listed<'a> {
    /// The gradient at `map` on the `listed` pairs, or else on those that the low-rank energy
    /// favours. `None` if lists do not pay.
    pub fn new(
        descent: &Descent,
        energy: &'a dyn Energy,
        listed: Option<ListedCosts>,
        map: &[u32],
        run: &Run,
    ) -> Result<Option<Self>> {
        let Some((low_rank, split)) = energy.low_rank().filter(|_| map.len() >= LISTED_FROM) else {
            return Ok(None);
        };
        let favoured = || {
            let (gradient, _) =
                low_rank.gradient(&low_rank.overlap(map, run)?, energy.linear(), run)?;
            gradient.cheapest(map, descent.vertices.auction.prices(), FIRST_LANES, run)
        };
        let Some(pairs) = listed.map_or_else(favoured, |pairs| Ok(Some(pairs)))? else {
            return Ok(None);
        };
        let gradient = ListedGradient::new(split, pairs, map, run)?;
        let slack = SLACK * gradient.pairs.reach;
        Ok(Some(Self { energy, gradient, slack, proof: None, listings: 0 }))
    }

    fn is_proven(&self, map: &[u32], prices: &[f64]) -> bool {
        let (pairs, rounding) = (&self.gradient.pairs, self.energy.gradient_rounding());
        self.proof.as_ref().is_some_and(|proof| proof.covers(pairs, map, prices, rounding))
    }
}

impl Linearised for Listed<'_> {
    fn best_vertex(
        &mut self,
        descent: &mut Descent,
        map: &[u32],
        effort: Effort,
        run: &Run,
    ) -> Result<(Vec<u32>, f64)> {
        descent.vertices.step(&self.gradient.pairs, map, precision(effort, map.len()), run)
    }

    fn check(
        &mut self,
        descent: &mut Descent,
        [map, next]: [&[u32]; 2],
        effort: Effort,
        run: &Run,
    ) -> Result<Check> {
        if effort == Effort::Quick {
            return Ok(Check::Stationary);
        }
        let (auction, rounding) = (&descent.vertices.auction, self.energy.gradient_rounding());
        if !self
            .is_proven(next, &Vec::from_iter(auction.prices().iter().map(|&price| price.into())))
        {
            let limit =
                |outlay: f32| outlay + self.slack + 2.0 * margin(outlay.into(), rounding) as f32;
            let limits: Vec<f32> = auction.outlays().into_iter().map(limit).collect();
            let prices = auction.prices().to_vec();
            self.listings += 1;
            if self.listings > MOST_LISTINGS
                || !self.gradient.relist([map, next], &prices, &limits, run)?
            {
                return Ok(Check::Unsure);
            }
            // A bid must not carry its row out of what the proof covers.
            self.gradient.pairs.reach = 0.4 * self.slack;
            self.proof = Some(Proof { prices, limits });
            return Ok(Check::Again);
        }
        if effort < Effort::Exact {
            return Ok(Check::Stationary);
        }
        let best =
            make_exact(&self.gradient.pairs, auction, &ExactGradient::new(self.energy, map), run)?;
        Ok(if self.is_proven(&best.map, &best.prices) {
            Check::Exact(best.map)
        } else {
            Check::Unsure
        })
    }

    fn update(&mut self, _: &mut Descent, old: &[u32], new: &[u32], run: &Run) -> Result<()> {
        (self.proof, self.listings) = (None, 0);
        self.gradient.update(old, new, run)
    }
}
