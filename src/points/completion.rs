//! From a partial matching to one that places every point.

use super::tuning::COMPLETION_ANCHORS as ANCHORS;
use crate::assignment::cheapest_map;
use crate::base::{Error, Matching, Matrix, Result, Run, message};
use crate::geometry::spread_sample;
use crate::problem::partial::{Pair, PairScore, map_of};
use crate::solve::partial::Inliers;

/// The map of the kind `matching` that keeps what it can of `inliers`. The other points take one
/// step of Frank-Wolfe on the distortion, in which outliers have no say.
pub fn complete(
    score: &PairScore,
    inliers: &Inliers,
    matching: Matching,
    run: &Run,
) -> Result<Vec<u32>> {
    let ((n, m), Inliers { pairs, calibration }) = (score.shape(), inliers);
    let (anchors, kept) = (spread_sample(pairs, ANCHORS), map_of(pairs, n));
    let cost = |i: u32, j: u32| {
        let misfit =
            |&[k, l]: &Pair| score.source.at(i, k) - score.target.at(j, l) / calibration.scale;
        let misfit = anchors.iter().map(|pair| misfit(pair).powi(2)).sum::<f64>() / ANCHORS as f64;
        let bonus = if kept[i as usize] == j { 2.0 } else { 0.0 };
        misfit / (1.0 + misfit) - bonus + 1e-3 * score.allowed.cost([i, j])
    };
    if matching != Matching::OneSided {
        return cheapest_map(
            &Matrix::from_fn_in((n, m), run, |i, j| cost(i as u32, j as u32))?,
            run,
        );
    }
    let nearest = |i: u32| {
        run.check()?;
        let costs = score.allowed.targets(i).map(|(j, _)| (cost(i, j), j));
        let best = costs.min_by(|x, y| x.0.total_cmp(&y.0));
        best.map(|best| best.1)
            .ok_or_else(|| Error::Infeasible(message!("point {i} may take no target"; i)))
    };
    (0..n as u32).map(nearest).collect()
}
