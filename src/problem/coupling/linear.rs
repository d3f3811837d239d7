use crate::base::{Matrix, Result, Run, quantile};
use crate::geometry::spread_nodes;

/// The rows on which a typical cost is judged.
const JUDGED_ROWS: usize = 16;
/// A typical cost is scaled to at most this, and any that is finite to the second.
const LARGEST: (f64, f64) = (1e4, 1e9);
/// A forbidden pair costs this many times as much as any other.
const PENALTY: f32 = 1e4;

/// The option `linear` in single precision, less what no coupling can change.
pub struct LinearTerm {
    pub costs: Matrix<f32>,
    /// In a mean over a cell a cost counts as at most this, so that a few cannot hide the others.
    pub ceiling: f32,
    /// The cost of a forbidden pair.
    pub forbidden: f32,
    /// The energy that a cost of 1 stands for.
    pub unit: f64,
}

impl LinearTerm {
    /// `share` times `given`, in the `unit` of the quadratic term unless they would dwarf that.
    pub fn new(given: &Matrix, share: f64, unit: f64, moves_all: bool, run: &Run) -> Result<Self> {
        let (n, m) = (given.rows(), given.cols());
        let finite = |least: f64| if least.is_finite() { least } else { 0.0 };
        let least_of = |costs: &[f64]| costs.iter().fold(f64::INFINITY, |least, &x| least.min(x));
        let (mut of_rows, mut of_cols) = (vec![finite(least_of(given.values())); n], vec![0.0; m]);
        if moves_all {
            of_cols.fill(f64::INFINITY);
            for (i, own) in of_rows.iter_mut().enumerate() {
                run.check_at(i)?;
                *own = finite(least_of(given.row(i)));
                let costs = of_cols.iter_mut().zip(given.row(i));
                costs.for_each(|(least, cost)| *least = least.min(cost - *own));
            }
            of_cols.iter_mut().for_each(|least| *least = finite(*least));
        }
        let reduced = |i: usize, j: usize| share * (given[(i, j)] - of_rows[i] - of_cols[j]);
        let judged =
            spread_nodes(n, JUDGED_ROWS).flat_map(|i| (0..m).map(move |j| (i as usize, j)));
        let judged = judged.map(|(i, j)| reduced(i, j)).filter(|&x| x > 0.0 && x.is_finite());
        let typical = quantile(&mut Vec::from_iter(judged), 0.5).unwrap_or(0.0);
        let unit = unit.max(typical / LARGEST.0).max(f64::MIN_POSITIVE);
        let mut most = 10f32;
        let scaled = |i, j| match given[(i, j)] {
            f64::INFINITY => f32::INFINITY,
            _ => {
                let cost = (reduced(i, j) / unit).min(LARGEST.1) as f32;
                most = most.max(cost);
                cost
            }
        };
        let mut costs = Matrix::from_fn_in((n, m), run, scaled)?;
        let forbidden = PENALTY * most;
        costs.values_mut().iter_mut().for_each(|cost| *cost = cost.min(forbidden));
        Ok(Self { costs, ceiling: 4.0 * (1.0 + typical / unit) as f32, forbidden, unit })
    }
}
