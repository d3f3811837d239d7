use std::borrow::Cow;

use super::auction::DEAREST;
use super::costs::FORBIDDEN;
use super::exact::ExactCosts;
use super::feasibility::require_feasible;
use crate::base::{Matching, Matrix, Result, Run, quantile};

/// Linear costs without the offsets of rows and columns that no matching feels. All that is derived
/// from them is halved, so that differences cannot overflow.
#[derive(Clone)]
pub(super) struct ReducedCosts<'a> {
    pub costs: Cow<'a, Matrix>,
    pub matching: Matching,
    pub row_offsets: Vec<f64>,
    pub col_offsets: Vec<f64>,
    /// A reduced cost above this counts as +infinity.
    pub ceiling: f64,
}

impl<'a> ReducedCosts<'a> {
    /// Takes out the least of each row and column, as far as `matching` allows. Fails if the
    /// forbidden pairs leave no such matching.
    pub fn new(costs: Cow<'a, Matrix>, matching: Matching, run: &Run) -> Result<Self> {
        if costs.values().contains(&f64::INFINITY) {
            require_feasible(&costs, matching, run)?;
        }
        let (row_offsets, col_offsets) = (vec![0.0; costs.rows()], vec![0.0; costs.cols()]);
        let mut reduced =
            Self { costs, matching, row_offsets, col_offsets, ceiling: f64::INFINITY };
        if matching != Matching::Partial {
            reduced.lower_rows(run)?;
        }
        if matching == Matching::Bijective {
            reduced.lower_columns(run)?;
        }
        Ok(reduced)
    }

    /// Makes the least of each row 0.
    pub fn lower_rows(&mut self, run: &Run) -> Result<()> {
        for (i, offset) in self.row_offsets.iter_mut().enumerate() {
            run.check()?;
            let row = self.costs.row(i).iter().zip(&self.col_offsets);
            *offset = row.map(|(cost, col)| 0.5 * cost - col).fold(f64::INFINITY, f64::min);
        }
        Ok(())
    }

    fn lower_columns(&mut self, run: &Run) -> Result<()> {
        self.col_offsets.fill(f64::INFINITY);
        for (i, offset) in self.row_offsets.iter().enumerate() {
            run.check()?;
            for (least, cost) in self.col_offsets.iter_mut().zip(self.costs.row(i)) {
                *least = least.min(0.5 * cost - offset);
            }
        }
        Ok(())
    }

    #[inline]
    pub fn at(&self, i: usize, j: usize) -> f64 {
        let cost = 0.5 * self.costs[(i, j)] - self.row_offsets[i] - self.col_offsets[j];
        if cost > self.ceiling { f64::INFINITY } else { cost }
    }

    /// The least cost and the greatest finite one, with 0 between them.
    pub fn extremes(&self, run: &Run) -> Result<(f64, f64)> {
        (0..self.costs.rows()).try_fold((0.0, 0.0), |extremes: (f64, f64), i| {
            run.check_at(i)?;
            let row = (0..self.costs.cols()).map(|j| self.at(i, j)).filter(|cost| cost.is_finite());
            Ok(row.fold(extremes, |(least, most), cost| (least.min(cost), most.max(cost))))
        })
    }

    /// The size of the differences that matter, if there are any.
    pub fn typical(&self, run: &Run) -> Result<Option<f64>> {
        if self.matching == Matching::Partial
            && let (least @ ..0.0, _) = self.extremes(run)?
        {
            return Ok(Some(-least));
        }
        let (rows, cols) = (self.costs.rows(), self.costs.cols());
        let (mut medians, mut leasts, mut positive) = (Vec::new(), Vec::new(), Vec::new());
        for i in (0..rows).step_by(rows.div_ceil(64).max(1)) {
            positive.clear();
            positive.extend((0..cols).map(|j| self.at(i, j)).filter(|c| *c > 0.0 && c.is_finite()));
            leasts.extend(quantile(&mut positive, 0.0));
            medians.extend(quantile(&mut positive, 0.5));
        }
        // Where most pairs carry a penalty, the medians do too.
        let both = quantile(&mut medians, 0.5).zip(quantile(&mut leasts, 0.25));
        Ok(both.map(|(median, least)| median.min(1e5 * least).max(f64::MIN_POSITIVE)))
    }
}

/// Reduced costs in the units of an auction, in double and in single precision.
pub struct ScaledCosts<'a> {
    reduced: ReducedCosts<'a>,
    unit: f64,
    scale: f64,
    forbids: bool,
    single: Matrix<f32>,
}

impl<'a> ScaledCosts<'a> {
    /// Turns a reduced cost of `unit` into one of `scale`.
    pub(super) fn new(reduced: ReducedCosts<'a>, unit: f64, scale: f64, run: &Run) -> Result<Self> {
        let shape = (reduced.costs.rows(), reduced.costs.cols());
        let mut scaled = Self { reduced, unit, scale, forbids: false, single: Matrix::default() };
        let round = |i, j| match scaled.at(i, j) {
            f64::INFINITY => FORBIDDEN,
            cost => (cost as f32).min(DEAREST),
        };
        scaled.single = Matrix::from_fn_in(shape, run, round)?;
        scaled.forbids = scaled.single.values().contains(&FORBIDDEN);
        Ok(scaled)
    }

    /// The scaled cost of a pair; +infinity if it is forbidden.
    #[inline]
    pub fn at(&self, i: usize, j: usize) -> f64 {
        let cost = self.reduced.at(i, j);
        if cost < f64::INFINITY { (cost / self.unit).min(1e290) * self.scale } else { cost }
    }

    /// The scaled costs in single precision: never above the true ones but for rounding.
    pub fn single(&self) -> &Matrix<f32> {
        &self.single
    }

    /// Whether any pair is forbidden.
    pub fn forbids(&self) -> bool {
        self.forbids
    }

    pub(super) fn unscale_prices(&self, prices: &mut [f64]) {
        for (price, offset) in prices.iter_mut().zip(&self.reduced.col_offsets) {
            *price = 2.0 * (*price / self.scale * self.unit - offset);
        }
    }
}

impl ExactCosts for ScaledCosts<'_> {
    fn rounding(&self) -> f64 {
        f64::from(f32::MIN_POSITIVE)
    }

    fn column(&self, j: usize, rows: &[u32], costs: &mut Vec<f64>) {
        costs.extend(rows.iter().map(|&i| self.at(i as usize, j)));
    }
}
