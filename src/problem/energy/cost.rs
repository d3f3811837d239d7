//! What a search needs of an energy.

use super::gradient::Gradient;
use super::low_rank::LowRank;
use super::split::Split;
use crate::assignment::ScaledCosts;
use crate::base::{Matching, Matrix, Result, Run, UNMATCHED, matched_pairs};

/// A quadratic energy on maps from n source nodes to m targets. Unless the matching is one-sided,
/// n ≤ m. Maps may share targets, whatever the matching.
pub trait Energy: Sync {
    /// n and m.
    fn shape(&self) -> (usize, usize);

    /// Which maps are allowed. Never [`Matching::Auto`].
    fn matching(&self) -> Matching;

    /// The linear part of the cost.
    fn linear(&self) -> Option<&ScaledCosts<'_>>;

    /// The quadratic part of the cost.
    fn pair_cost(&self, map: &[u32], run: &Run) -> Result<f64>;

    /// How [`Self::pair_cost`] changes if node `i` alone moves to `j`.
    fn pair_change(&self, map: &[u32], i: usize, j: u32) -> f64;

    /// The size of the terms of [`Self::pair_change`], which sets how much of it is rounding.
    fn change_scale(&self) -> f64;

    /// Sets `gradient` to that at `map`. If the matching is not partial, unmatched nodes count as
    /// unknown, and the result is what each pair would cost beside the matched ones.
    fn gradient(&self, map: &[u32], gradient: &mut Gradient, run: &Run) -> Result<()>;

    /// Sets `gradient` to that at the point where every pair has the weight 1 / m.
    fn barycentre_gradient(&self, gradient: &mut Gradient, run: &Run) -> Result<()>;

    /// Turns the gradient at `old` into that at `new`.
    fn update(&self, old: &[u32], new: &[u32], gradient: &mut Gradient, run: &Run) -> Result<()>;

    /// As [`Self::update`], but only roughly, if that is much quicker. Says whether it did.
    fn update_roughly(&self, _: &[u32], _: &[u32], _: &mut Gradient, _: &Run) -> Result<bool> {
        Ok(false)
    }

    /// Appends the entries `rows` of column `j` of the gradient at `map`, in double precision.
    fn exact_gradient(&self, map: &[u32], j: usize, rows: &[u32], entries: &mut Vec<f64>);

    /// The most by which rounding changes an entry of the gradient's quadratic part.
    fn gradient_rounding(&self) -> f64;

    /// Adds to each `changes[j]` the curvature of moving node `i` alone from `from` to `j`.
    fn add_move_curvatures(&self, i: usize, from: usize, changes: &mut [f32]);

    /// A cheaper stand-in for the early steps, and a cheaper way to the gradient in the last ones,
    /// if the energy is nearly of low rank.
    fn low_rank(&self) -> Option<(&LowRank, Split<'_>)> {
        None
    }

    /// A factor and two matrices, if the quadratic part is a constant plus that factor times the
    /// squared differences of their matched entries.
    fn as_distortion(&self) -> Result<Option<(f64, [Matrix; 2])>> {
        Ok(None)
    }

    /// The cost of `map`.
    fn cost(&self, map: &[u32], run: &Run) -> Result<f64> {
        let linear = matched_pairs(map).map(|(i, j)| self.linear_cost(i, j as u32));
        Ok(self.pair_cost(map, run)? + linear.sum::<f64>())
    }

    /// The linear cost of sending `i` to `j`.
    fn linear_cost(&self, i: usize, j: u32) -> f64 {
        self.linear().filter(|_| j != UNMATCHED).map_or(0.0, |linear| linear.at(i, j as usize))
    }

    /// How the cost changes if node `i` alone moves to `j`, plus what rounding could hide. So a
    /// sum of these is negative only if the cost truly falls.
    fn change(&self, map: &[u32], i: usize, j: u32) -> f64 {
        const ROUNDING: f64 = 4e-15;
        let (old, new) = (self.linear_cost(i, map[i]), self.linear_cost(i, j));
        let margin = ROUNDING * (self.change_scale() + old.abs() + new.abs());
        self.pair_change(map, i, j) + (new - old) + margin
    }
}
