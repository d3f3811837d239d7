//! The gradient of a coupling's energy, as the costs of a transport problem.

use super::marginals::Marginals;
use super::tuning::BLOCK_SIDE;
use crate::assignment::{Flow, PairCosts};
use crate::base::{Matrix, Result, Run};

/// An energy whose costs are its gradient at some point.
pub trait Linearisation: PairCosts {
    /// Makes the free `flows` that point, and returns the scaled energy there.
    fn move_to(&mut self, flows: &[Flow], run: &Run) -> Result<f64>;

    /// The mass that stands for a weight of 1.
    fn total(&self) -> f64;
}

/// What the squares of the affinities add to each row and each column of the gradient. It counts
/// only if some mass stays.
pub type Offsets = Option<[Vec<f32>; 2]>;

/// One way to compute the weighted loss, and its gradient without the [`Offsets`].
pub trait Quadratic: Sync {
    /// Whether it holds an n×m matrix.
    const IS_DENSE: bool = false;

    fn at(&self, i: usize, j: usize) -> f32;

    fn among(&self, sources: &[u32], targets: &[u32], run: &Run) -> Result<Matrix<f32>>;

    /// `flows` are in weights, and reach no reservoir.
    fn move_to(&mut self, flows: Vec<Flow>, run: &Run) -> Result<(f64, Offsets)>;
}

pub struct Gradient<'a, Q> {
    pub(super) quadratic: Q,
    pub(super) offsets: Offsets,
    linear: Option<&'a Matrix<f32>>,
    /// The numbers of nodes, which are also those of the reservoirs.
    shape: (usize, usize),
    total: f64,
}

impl<'a, Q> Gradient<'a, Q> {
    pub(super) fn new(
        quadratic: Q,
        linear: Option<&'a Matrix<f32>>,
        shape: (usize, usize),
        marginals: &Marginals,
    ) -> Self {
        Self { quadratic, offsets: None, linear, shape, total: marginals.total }
    }
}

/// The most costs that a transport step on so many `nodes` holds, unless it has them all anyway.
pub fn block_entries(nodes: f64) -> f64 {
    (BLOCK_SIDE.2 / nodes).clamp(BLOCK_SIDE.0, BLOCK_SIDE.1).powi(2)
}

/// Those of `flows` that reach no reservoir, in weights.
pub(super) fn moved(flows: &[Flow], (n, m): (usize, usize), total: f64) -> Vec<Flow> {
    let moved = flows.iter().filter(|flow| flow.pair().0 < n && flow.pair().1 < m);
    moved.map(|&flow| Flow { mass: flow.mass / total, ..flow }).collect()
}

impl<Q: Quadratic> PairCosts for Gradient<'_, Q> {
    fn at(&self, i: usize, j: usize) -> f32 {
        match (i < self.shape.0, j < self.shape.1) {
            (true, true) => {
                let offset = self.offsets.as_ref().map_or(0.0, |[rows, cols]| rows[i] + cols[j]);
                self.quadratic.at(i, j) + offset + self.linear.map_or(0.0, |costs| costs[(i, j)])
            }
            (false, false) => f32::INFINITY,
            _ => 0.0,
        }
    }

    fn among(&self, sources: &[u32], targets: &[u32], run: &Run) -> Result<Matrix<f32>> {
        let (n, m) = self.shape;
        let real =
            |nodes: &[u32], count| Vec::from_iter(nodes.iter().map(|&i| i.min(count as u32 - 1)));
        let (rows, cols) = (real(sources, n), real(targets, m));
        let mut block = self.quadratic.among(&rows, &cols, run)?;
        let reservoirs = Vec::from_iter((0..cols.len()).filter(|&at| cols[at] != targets[at]));
        for (at, &i) in rows.iter().enumerate() {
            run.check_at(at)?;
            let (i, row) = (i as usize, block.row_mut(at));
            if let Some(costs) = self.linear.map(|costs| costs.row(i)) {
                row.iter_mut().zip(&cols).for_each(|(sum, &j)| *sum += costs[j as usize]);
            }
            if let Some([ours, theirs]) = &self.offsets {
                row.iter_mut()
                    .zip(&cols)
                    .for_each(|(sum, &j)| *sum += ours[i] + theirs[j as usize]);
            }
            if sources[at] as usize == n {
                row.fill(0.0);
            }
            reservoirs.iter().for_each(|&col| row[col] = self.at(sources[at] as usize, m));
        }
        Ok(block)
    }

    fn most_entries(&self) -> f64 {
        let is_whole = Q::IS_DENSE || self.linear.is_some();
        if is_whole { f64::INFINITY } else { block_entries(self.shape.0.max(self.shape.1) as f64) }
    }
}

impl<Q: Quadratic> Linearisation for Gradient<'_, Q> {
    fn move_to(&mut self, flows: &[Flow], run: &Run) -> Result<f64> {
        let flows = moved(flows, self.shape, self.total);
        let cost = |costs: &Matrix<f32>| {
            flows.iter().map(|flow| flow.mass * f64::from(costs[flow.pair()])).sum()
        };
        let cost: f64 = self.linear.map_or(0.0, cost);
        let (loss, offsets) = self.quadratic.move_to(flows, run)?;
        self.offsets = offsets;
        Ok(loss + cost)
    }

    fn total(&self) -> f64 {
        self.total
    }
}
