use std::collections::VecDeque;

use super::costs::Costs;
use super::tuning::*;
use crate::base::vector::{BestTwo, Shortlist, best_two_listed, zero_prices};
use crate::base::{Result, Run, UNMATCHED};

/// Allowed pairs cost at most this in single precision.
pub(super) const DEAREST: f32 = 1e12;

/// Bertsekas's auction with ε-scaling, for no more rows than columns. It keeps its prices from one
/// problem to the next, which is what makes a run of similar gradients cheap.
///
/// The differences of costs that matter should be about 1 or less, and a matching must exist.
#[derive(Default)]
pub struct Auction {
    /// Padded with +infinity to whole lanes.
    prices: Vec<f32>,
    map: Vec<u32>,
    owners: Vec<u32>,
    /// How much more each row pays than it must.
    regrets: Vec<f32>,
    lists: Vec<Shortlist>,
    lists_valid: bool,
    bidders: VecDeque<u32>,
    /// What each column cost its owner in the previous problem.
    paid: Vec<f32>,
}

impl Auction {
    /// The smallest ε that single precision can resolve.
    pub const FINEST: f32 = 2e-6;

    /// The column of each row.
    pub fn map(&self) -> &[u32] {
        &self.map
    }

    pub fn prices(&self) -> &[f32] {
        &self.prices[..self.owners.len()]
    }

    /// What each row pays for its column, with the price.
    pub fn outlays(&self) -> Vec<f32> {
        self.map.iter().zip(&self.paid).map(|(&j, paid)| paid + self.prices[j as usize]).collect()
    }

    /// Forgets everything, and expects a square problem for which `prices` are a good guess.
    pub fn begin_at(&mut self, prices: &[f32]) {
        self.reset((prices.len(), prices.len()));
        self.prices[..prices.len()].copy_from_slice(prices);
    }

    /// Forgets everything, and expects a problem of this shape.
    pub fn reset(&mut self, (rows, cols): (usize, usize)) {
        zero_prices(&mut self.prices, cols);
        refill(&mut self.map, rows, UNMATCHED);
        refill(&mut self.owners, cols, UNMATCHED);
        refill(&mut self.regrets, rows, f32::INFINITY);
        self.lists.resize(if cols >= LISTED_FROM { rows } else { 0 }, Shortlist::default());
        self.lists_valid = false;
        self.paid.clear();
    }

    /// From cold, finds a map in which no row pays over `precision` more than it must, unless
    /// ties make that too slow.
    pub fn solve(&mut self, costs: &impl Costs, precision: f32, run: &Run) -> Result<()> {
        self.reset(costs.shape());
        self.refine(costs, COARSEST, precision, |_, _| false, run)
    }

    /// Looks for a map that is cheaper than `current`, starting from the prices of the last
    /// problem. It refines ε only until the gain is sure, and at most to `precision`.
    pub fn improve(
        &mut self,
        costs: &impl Costs,
        current: &[u32],
        precision: f32,
        run: &Run,
    ) -> Result<()> {
        self.adopt(current, |i, j| costs.at(i, j));
        let regret = self.survey(costs, run)?;
        let gain = |map: &[u32]| {
            let moves = current.iter().zip(map).enumerate().filter(|(_, (old, new))| old != new);
            let cost = |i, j: &u32| f64::from(costs.at(i, *j as usize));
            moves.map(|(i, (old, new))| cost(i, old) - cost(i, new)).sum::<f64>()
        };
        let is_sure = |map: &[u32], epsilon: f32| {
            let moved = current.iter().zip(map).filter(|(old, new)| old != new).count();
            gain(map) > f64::from(SURE_GAIN * epsilon) * moved as f64
        };
        let first = (regret / SCALING).min(COARSEST);
        self.refine(costs, first, precision, is_sure, run)
    }

    /// Takes `map` as the holdings, and guesses how the prices have moved with the `cost` of its pairs.
    pub fn adopt(&mut self, map: &[u32], cost: impl Fn(usize, usize) -> f32) {
        if self.map == map && !self.paid.is_empty() {
            // A gradient changes alike on both sides, so about half of the change of a pair's
            // cost falls on its column.
            for (i, &j) in map.iter().enumerate() {
                self.prices[j as usize] -= 0.5 * (cost(i, j as usize) - self.paid[i]);
            }
        }
        self.paid.clear();
        self.map.copy_from_slice(map);
        self.owners.fill(UNMATCHED);
        for (i, &j) in map.iter().enumerate() {
            self.owners[j as usize] = i as u32;
        }
        self.lower_prices_to_zero();
    }

    fn refine(
        &mut self,
        costs: &impl Costs,
        first: f32,
        precision: f32,
        is_enough: impl Fn(&[u32], f32) -> bool,
        run: &Run,
    ) -> Result<()> {
        let mut epsilon = first.max(precision);
        let mut patience = PATIENCE;
        loop {
            epsilon = self.bid(costs, epsilon, &mut patience, run)?;
            let settled = self.map.len() == self.owners.len()
                || self.offer_free_columns(costs, epsilon, run)?;
            // Large classes of ties make price wars that a finer ε only lengthens. The map is valid
            // all the same, and shortest paths finish it sooner.
            let at_war = !settled || patience > MOST_PATIENCE;
            if at_war || epsilon <= precision || is_enough(&self.map, epsilon) {
                break;
            }
            epsilon = (epsilon / SCALING).max(precision);
            self.survey(costs, run)?;
        }
        self.paid.clear();
        self.paid.extend(self.map.iter().enumerate().map(|(i, &j)| costs.at(i, j as usize)));
        Ok(())
    }

    #[inline]
    fn best_two<C: Costs>(&mut self, costs: &C, i: usize, slack: f32) -> BestTwo {
        let list = self.lists.get_mut(i).filter(|_| C::SHORTLISTS);
        if let (Some(list), true) = (&list, self.lists_valid) {
            let listed = best_two_listed(list, &self.prices);
            if listed.best <= listed.second + slack {
                return listed;
            }
        }
        costs.best_two(i, &self.prices, list)
    }

    /// Finds every row's regret, and returns their mean.
    fn survey(&mut self, costs: &impl Costs, run: &Run) -> Result<f32> {
        for i in 0..self.map.len() {
            if i % 256 == 0 {
                run.check()?;
            }
            let j = self.map[i] as usize;
            self.regrets[i] = costs.at(i, j) + self.prices[j] - self.best_two(costs, i, 0.0).best;
        }
        self.lists_valid = true;
        Ok(self.regrets.iter().sum::<f32>() / self.map.len().max(1) as f32)
    }

    /// Lets the rows whose regret is above `epsilon` bid until all have a column. Returns the ε
    /// at which that ended.
    fn bid(
        &mut self,
        costs: &impl Costs,
        mut epsilon: f32,
        patience: &mut usize,
        run: &Run,
    ) -> Result<f32> {
        self.bidders.clear();
        for (i, column) in self.map.iter_mut().enumerate() {
            if self.regrets[i] > epsilon {
                if let Some(owner) = self.owners.get_mut(*column as usize) {
                    *owner = UNMATCHED;
                }
                self.bidders.push_back(i as u32);
            }
        }
        let (rows, mut bids) = (self.map.len(), 0);
        let mut raised = false;
        while let Some(i) = self.bidders.pop_front() {
            let found = self.best_two(costs, i as usize, 0.5 * epsilon);
            let j = found.column as usize;
            let raise =
                (found.second - found.best).min(LARGEST_RAISE) + resolvable(epsilon, found.best);
            self.prices[j] = (self.prices[j] + raise).max(self.prices[j].next_up());
            self.map[i as usize] = found.column;
            match std::mem::replace(&mut self.owners[j], i) {
                UNMATCHED => {}
                outbid => self.bidders.push_back(outbid),
            }
            bids += 1;
            self.lists_valid |= bids == rows;
            if bids % 256 == 0 {
                run.check()?;
                if bids > *patience * rows {
                    (bids, raised) = (0, true);
                    epsilon = (epsilon * SCALING).min(SCALING * DEAREST);
                }
            }
        }
        *patience *= 1 + usize::from(raised);
        Ok(epsilon)
    }

    /// The reverse auction. Where columns are left over, a free one must not be dearer than a
    /// held one, so it cuts its price until a row takes it or it is as cheap as any. Returns
    /// whether that ended within its budget.
    fn offer_free_columns(&mut self, costs: &impl Costs, epsilon: f32, run: &Run) -> Result<bool> {
        let floor = self.least_held_price();
        let mut outlays = std::mem::take(&mut self.paid);
        outlays.clear();
        let outlay = |(i, &j): (usize, &u32)| costs.at(i, j as usize) + self.prices[j as usize];
        outlays.extend(self.map.iter().enumerate().map(outlay));
        let free = (0..self.owners.len()).filter(|&j| self.owners[j] == UNMATCHED);
        self.bidders.extend(free.map(|j| j as u32));
        let mut offers = PATIENCE * self.owners.len();
        while let Some(column) = self.bidders.pop_front() {
            let j = column as usize;
            if self.prices[j] <= floor || offers == 0 {
                continue;
            }
            offers -= 1;
            run.check()?;
            let (mut taker, mut best, mut second) = (0, f32::NEG_INFINITY, f32::NEG_INFINITY);
            for (i, outlay) in outlays.iter().enumerate() {
                let worth = outlay - costs.at(i, j);
                second = second.max(worth.min(best));
                if worth > best {
                    (taker, best) = (i, worth);
                }
            }
            let epsilon = resolvable(epsilon, outlays[taker].abs() + self.prices[j]);
            if best - epsilon > floor {
                self.prices[j] = floor.max(second - epsilon);
                outlays[taker] = costs.at(taker, j) + self.prices[j];
                let freed = std::mem::replace(&mut self.map[taker], column);
                self.owners[j] = taker as u32;
                self.owners[freed as usize] = UNMATCHED;
                self.bidders.push_back(freed);
            }
        }
        self.paid = outlays;
        self.lower_prices_to_zero();
        Ok(offers > 0)
    }

    fn least_held_price(&self) -> f32 {
        self.map.iter().map(|&j| self.prices[j as usize]).fold(f32::INFINITY, f32::min)
    }

    /// Shifts the prices so that the cheapest held column and all free ones cost 0.
    fn lower_prices_to_zero(&mut self) {
        let floor = self.least_held_price();
        for (price, &owner) in self.prices.iter_mut().zip(&self.owners) {
            *price = if owner == UNMATCHED { 0.0 } else { *price - floor };
        }
        self.lists_valid = false;
    }
}

/// `epsilon`, or more if it would be lost in the rounding of `outlay`. Tied rows would then trade
/// one column for ever.
fn resolvable(epsilon: f32, outlay: f32) -> f32 {
    epsilon.max(4.0 * f32::EPSILON * outlay.abs())
}

fn refill<T: Clone>(values: &mut Vec<T>, length: usize, value: T) {
    values.clear();
    values.resize(length, value);
}
