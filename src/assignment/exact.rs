//! From an auction's answer to the exact one, evaluating in double precision only the few pairs
//! that single precision cannot rule out.

use super::auction::Auction;
use super::costs::{Costs, FORBIDDEN};
use super::shortest_paths::{Assignment, Edge};
use crate::base::{Result, Run, memory};

/// Covers the rounding of a cost, a price and their sum, relative to their size.
const RELATIVE_ROUNDING: f64 = 2e-6;

/// Costs in double precision, of which a single-precision matrix is an estimate.
pub trait ExactCosts {
    /// The most by which an estimate lies above its cost, apart from rounding relative to its size.
    fn rounding(&self) -> f64;

    /// Appends the costs of the `rows` of column `j`.
    fn column(&self, j: usize, rows: &[u32], costs: &mut Vec<f64>);
}

/// The bytes that [`make_exact`] takes at most: on ties, it evaluates every pair.
pub fn exact_bytes(rows: usize, cols: usize) -> f64 {
    (size_of::<Edge>() * cols) as f64 * rows as f64 + 300.0 * (rows + cols) as f64
}

/// The cheapest assignment under `exact`, given an `auction` that has ended on `estimates`.
pub fn make_exact(
    estimates: &impl Costs,
    auction: &Auction,
    exact: &dyn ExactCosts,
    run: &Run,
) -> Result<Assignment> {
    let prices = auction.prices().iter().map(|&price| f64::from(price)).collect();
    let mut assignment = Assignment { map: auction.map().to_vec(), prices };
    let mut known = KnownPairs {
        estimates,
        exact,
        edges: vec![Vec::new(); estimates.shape().0],
        wanted: vec![Vec::new(); estimates.shape().1],
    };
    // The first round reaches further, so that the second seldom has anything to add.
    known.extend(&assignment, 2.0, run)?;
    loop {
        assignment.optimise(&known.edges, run)?;
        if !known.extend(&assignment, 1.0, run)? {
            return Ok(assignment);
        }
    }
}

/// The pairs whose exact costs have been evaluated.
struct KnownPairs<'a, C> {
    estimates: &'a C,
    exact: &'a dyn ExactCosts,
    edges: Vec<Vec<Edge>>,
    /// For each column, the rows that are to be evaluated next.
    wanted: Vec<Vec<u32>>,
}

impl<C: Costs> KnownPairs<'_, C> {
    /// Adds the pairs that come within `reach` roundings of what their row pays, and says whether
    /// any of them is cheaper.
    fn extend(&mut self, assignment: &Assignment, reach: f64, run: &Run) -> Result<bool> {
        let Assignment { map, prices } = assignment;
        let lowered = |price: &f64| (price - RELATIVE_ROUNDING * price.abs()) as f32;
        let low_prices: Vec<f32> = prices.iter().map(lowered).collect();
        let (mut near, mut known_to) = (Vec::new(), vec![usize::MAX; prices.len()]);
        let (mut outlays, mut waiting, mut improvable) = (Vec::new(), 0, false);
        for (i, &held) in map.iter().enumerate() {
            run.check()?;
            let edge = self.edges[i].iter().find(|edge| edge.column == held);
            let cost =
                edge.map_or(f64::from(self.estimates.at(i, held as usize)), |edge| edge.cost);
            let outlay = cost + prices[held as usize];
            outlays.push(outlay);
            let limit = outlay + reach * (self.exact.rounding() + RELATIVE_ROUNDING * outlay.abs());
            let limit = (limit as f32).next_up().min(0.5 * FORBIDDEN);
            near.clear();
            near.push(held);
            self.estimates.columns_up_to(i, &low_prices, limit, &mut near);
            self.edges[i].iter().for_each(|edge| known_to[edge.column as usize] = i);
            near.retain(|&j| std::mem::replace(&mut known_to[j as usize], i) != i);
            let mut edges = memory::with_capacity(self.edges[i].len() + near.len())?;
            edges.extend_from_slice(&self.edges[i]);
            self.edges[i] = edges;
            near.iter().for_each(|&j| self.wanted[j as usize].push(i as u32));
            waiting += near.len();
            // A column is cheapest to evaluate for many rows at once, but its list takes room.
            if waiting > 16 * prices.len() || i + 1 == map.len() {
                improvable |= self.evaluate(prices, &outlays, run)?;
                waiting = 0;
            }
        }
        Ok(improvable)
    }

    fn evaluate(&mut self, prices: &[f64], outlays: &[f64], run: &Run) -> Result<bool> {
        let (mut costs, mut improvable) = (Vec::new(), false);
        for (j, rows) in self.wanted.iter_mut().enumerate().filter(|(_, rows)| !rows.is_empty()) {
            run.check()?;
            costs.clear();
            self.exact.column(j, rows, &mut costs);
            for (i, &cost) in std::mem::take(rows).into_iter().zip(&costs) {
                improvable |= cost + prices[j] < outlays[i as usize];
                self.edges[i as usize].push(Edge { column: j as u32, cost });
            }
        }
        Ok(improvable)
    }
}
