//! The linear step of Frank-Wolfe: the best map for a gradient, under each kind of matching.

use super::tuning::QUICK_PRECISION;
use crate::assignment::{Auction, Costs, ExactCosts, make_exact};
use crate::base::vector::{best_two, zero_prices};
use crate::base::{Matching, Matrix, Result, Run, UNMATCHED, moved};
use crate::problem::{Energy, ExactGradient};

#[derive(Default)]
pub(super) struct Vertices {
    pub auction: Auction,
    /// Whether the auction's prices belong to this descent.
    warm: bool,
    /// For partial matching, the gradient with its positive entries set to 0: such a pair is as
    /// good as none.
    gains: Matrix<f32>,
    no_prices: Vec<f32>,
}

impl Vertices {
    /// Forgets all prices, and expects gradients with this many columns.
    pub fn reset(&mut self, cols: usize) {
        self.warm = false;
        zero_prices(&mut self.no_prices, cols);
    }

    /// A good map for `gradient`. With a `current` map, the search may stop as soon as it has
    /// surely beaten it.
    pub fn find(
        &mut self,
        matching: Matching,
        gradient: &Matrix<f32>,
        current: Option<&[u32]>,
        precision: f32,
        run: &Run,
    ) -> Result<Vec<u32>> {
        match (matching, current) {
            (Matching::OneSided, _) => {
                let least = |i| run.check_at(i).map(|()| self.least_of(gradient.row(i)).0);
                return (0..gradient.rows()).map(least).collect();
            }
            (Matching::Partial, _) => {
                self.gains = gradient.map(|entry| entry.min(0.0))?;
                self.auction.solve(&self.gains, precision, run)?;
                return Ok(without_losses(self.auction.map(), |i, j| self.gains[(i, j)] < 0.0));
            }
            (_, Some(current)) => return Ok(self.step(gradient, current, precision, run)?.0),
            (_, None) => self.auction.solve(gradient, precision, run)?,
        }
        self.warm = true;
        Ok(self.auction.map().to_vec())
    }

    /// An injective map that surely beats `current` on `costs` if any does, and the slope toward it.
    pub fn step(
        &mut self,
        costs: &impl Costs,
        current: &[u32],
        precision: f32,
        run: &Run,
    ) -> Result<(Vec<u32>, f64)> {
        if !std::mem::replace(&mut self.warm, true) {
            self.auction.reset(costs.shape());
        }
        self.auction.improve(costs, current, precision, run)?;
        let next = self.auction.map();
        let change = |i: usize| costs.at(i, next[i] as usize) - costs.at(i, current[i] as usize);
        Ok((next.to_vec(), moved(current, next).map(|i| f64::from(change(i))).sum()))
    }

    /// Takes `prices` as the guess for a new square problem.
    pub fn begin_at(&mut self, prices: &[f32]) {
        self.auction.begin_at(prices);
        self.warm = true;
    }

    /// Where a row is least, and its entry there.
    pub fn least_of(&self, row: &[f32]) -> (u32, f32) {
        let found = best_two(row, &self.no_prices, None);
        (found.column, found.best)
    }

    /// The best map in double precision for the gradient at `map`, on whose estimate `gradient`
    /// [`Self::find`] has just run.
    pub fn find_exact(
        &mut self,
        energy: &dyn Energy,
        map: &[u32],
        gradient: &Matrix<f32>,
        run: &Run,
    ) -> Result<Vec<u32>> {
        let exact = ExactGradient::new(energy, map);
        match energy.matching() {
            Matching::OneSided => (0..map.len())
                .map(|i| {
                    run.check()?;
                    let limit = within_rounding(self.least_of(gradient.row(i)).1, exact.rounding());
                    let near = (0..gradient.cols()).filter(|&j| gradient[(i, j)] <= limit);
                    let least =
                        near.map(|j| (exact.at(i, j), j)).min_by(|x, y| x.0.total_cmp(&y.0));
                    Ok(least.map_or(map[i], |(_, j)| j as u32))
                })
                .collect(),
            Matching::Partial => {
                let best = make_exact(&self.gains, &self.auction, &exact, run)?;
                Ok(without_losses(&best.map, |i, j| exact.at(i, j) < 0.0))
            }
            _ => Ok(make_exact(gradient, &self.auction, &exact, run)?.map),
        }
    }
}

/// The precision of a quick descent's assignments on `n` nodes.
pub(super) fn quick_precision(n: usize) -> f32 {
    (QUICK_PRECISION / n as f32).max(Auction::FINEST)
}

/// The largest estimate whose true value could be below that of the estimate `least`.
pub(super) fn within_rounding(least: f32, rounding: f64) -> f32 {
    least + 2.0 * rounding as f32 + 4e-6 * least.abs()
}

fn without_losses(map: &[u32], gains: impl Fn(usize, usize) -> bool) -> Vec<u32> {
    map.iter().enumerate().map(|(i, &j)| if gains(i, j as usize) { j } else { UNMATCHED }).collect()
}
