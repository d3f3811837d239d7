//! The early steps of Frank-Wolfe, on the low-rank energy.

use crate::assignment::{ListedCosts, ScaledCosts};
use crate::base::{Matching, Result, Run, matched_pairs};
use crate::problem::{CELL, Factors, Gradient, LowRank, Overlap};
use crate::solve::linear_step::{Vertices, quick_precision};
use crate::solve::tuning::{COARSEST_CELLS, FIRST_PRECISION, STEP_LANES, UNSTORED_FROM};

pub(super) struct LowRankSteps<'a> {
    pub gradient: &'a mut Gradient,
    pub vertices: &'a mut Vertices,
    pub linear: Option<&'a ScaledCosts<'a>>,
    /// A step that gains less than this is the last.
    pub least_gain: f64,
    /// Whether the prices are so good that a step need only look at a few pairs of each row.
    pub lists: bool,
    /// The pairs that the last step looked at, unless it looked at all.
    pub listed: Option<ListedCosts>,
}

impl LowRankSteps<'_> {
    /// A permutation, after steps from `overlap` on ever smaller cells of nodes. Each level hands its
    /// prices to the next.
    pub fn through_cells(
        &mut self,
        energy: &LowRank,
        overlap: &Overlap,
        run: &Run,
    ) -> Result<Vec<u32>> {
        if energy.size() < CELL * COARSEST_CELLS {
            energy.gradient(overlap, None, run)?.0.write(self.gradient, run)?;
            let costs = &self.gradient.values;
            return self.vertices.find(Matching::Bijective, costs, None, FIRST_PRECISION, run);
        }
        let coarse = energy.coarsened(run)?;
        let mut cells = self.through_cells(&coarse.energy, overlap, run)?;
        self.descend(&coarse.energy, &mut cells, run)?;
        let (gradient, _) = energy.gradient(&coarse.energy.overlap(&cells, run)?, None, run)?;
        let outlays = self.vertices.auction.outlays();
        self.vertices.begin_at(&coarse.toward_nodes(&gradient)?.prices_for(&outlays, run)?);
        self.lists = energy.size() >= UNSTORED_FROM;
        Ok(self.step(&gradient, &coarse.spread(&cells), run)?.0)
    }

    /// Descends for as long as a step gains more than the sketch can resolve.
    pub fn descend(&mut self, energy: &LowRank, map: &mut Vec<u32>, run: &Run) -> Result<()> {
        let linear = self.linear;
        let at = |map: &[u32]| {
            let (gradient, cost) = energy.gradient(&energy.overlap(map, run)?, linear, run)?;
            let pairs = linear.iter().flat_map(|l| matched_pairs(map).map(|(i, j)| l.at(i, j)));
            Result::Ok((gradient, cost + pairs.sum::<f64>()))
        };
        let (mut gradient, mut cost) = at(map)?;
        loop {
            let (next, slope) = self.step(&gradient, map, run)?;
            if slope >= 0.0 {
                return Ok(());
            }
            if -slope < self.least_gain {
                *map = next;
                return Ok(());
            }
            let (next_gradient, next_cost) = at(&next)?;
            if next_cost >= cost {
                return Ok(());
            }
            (*map, gradient, cost) = (next, next_gradient, next_cost);
        }
    }

    /// A better permutation than `map` for `gradient`, and the slope toward it.
    fn step(&mut self, gradient: &Factors, map: &[u32], run: &Run) -> Result<(Vec<u32>, f64)> {
        let precision = quick_precision(map.len());
        self.listed = None;
        if self.lists {
            let held = gradient.on(map);
            self.vertices.auction.adopt(map, |i, _| held[i]);
            self.listed =
                gradient.cheapest(map, self.vertices.auction.prices(), STEP_LANES, run)?;
        }
        if let Some(costs) = &self.listed {
            return self.vertices.step(costs, map, precision, run);
        }
        gradient.write(self.gradient, run)?;
        self.vertices.step(&self.gradient.values, map, precision, run)
    }
}
