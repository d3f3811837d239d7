//! From a partial matching to one that places every point.

use super::tuning::COMPLETION_ANCHORS as ANCHORS;
use crate::assignment::cheapest_map;
use crate::base::{Error, Matching, Matrix, Result, Run, message};
use crate::partial::{PairScore, Trial, map_of, spread_sample};

/// The map of the kind `matching` that keeps what it can of `trial`. The other points take one step
/// of Frank-Wolfe on the distortion, in which outliers have no say.
pub fn complete(
    score: &PairScore,
    trial: &Trial,
    matching: Matching,
    run: &Run,
) -> Result<Vec<u32>> {
    let ((n, m), Trial { pairs, gauge }) = (score.shape(), trial);
    let (anchors, kept) = (spread_sample(pairs, ANCHORS), map_of(pairs, n));
    let cost = |i: u32, j: u32| {
        let misfit =
            |&[k, l]: &[u32; 2]| score.source.at(i, k) - score.target.at(j, l) / gauge.scale;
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
