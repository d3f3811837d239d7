//! Partial matching of bare matrices.

use std::sync::Arc;

use super::outcome::Match;
use super::settings::GraphSettings;
use super::strategy::whole_start;
use crate::base::{Matching, Matrix, Result, Run, invalid};
use crate::options::{EnergyKind, Options};
use crate::problem::partial::{Pair, map_of, pairs_of};
use crate::solve::partial::{PartialSettings, SideSurvey, match_matrices};
use crate::solve::{Reduction, isomorphism};

/// The partial matching of the finite square matrices `a` and `b`.
pub fn match_partially(a: &Matrix, b: &Matrix, options: &Options, run: &Run) -> Result<Match> {
    if options.energy != EnergyKind::Distortion {
        return Err(invalid!(
            "energy is {}, but partial matching compares differences",
            options.energy
        ));
    }
    let nodes = Reduction::new(a.rows(), b.rows(), Matching::Partial, options, run)?;
    let fitted = GraphSettings::new(options).fits_scale;
    let (settings, linear) = (PartialSettings::new(options, fitted), options.linear.as_deref());
    let whole = |survey: &SideSurvey, run: &Run| as_wholes(a, b, survey, options, run);
    let (best, energy) = match_matrices([a, b], linear, &nodes, &settings, &whole, run)?;
    Ok(Match {
        map: map_of(&best.pairs, a.rows()),
        energy,
        scale: Some(best.calibration.scale),
        tolerance: Some(best.calibration.tolerance),
        stop_reason: run.stop_reason(),
        confidence: Vec::new(),
    })
}

/// The start that is best if there are few outliers.
fn as_wholes(
    a: &Matrix,
    b: &Matrix,
    survey: &SideSurvey,
    options: &Options,
    run: &Run,
) -> Result<Vec<Pair>> {
    if let Some(copy) = isomorphism(a, b, &options.fixed, run)? {
        return Ok(pairs_of(&copy));
    }
    let (n, m, unit) = (a.rows(), b.rows(), survey.profile.spread);
    let a = Matrix::from_fn_in((n, n), run, |i, k| a[(i, k)] / unit)?;
    let entry = |j, l| (b[(j, l)] / unit / survey.overall_scale).clamp(-1e100, 1e100);
    let b = Matrix::from_fn_in((m, m), run, entry)?;
    // This start places every node, so no pair may be quite forbidden.
    let capped = |linear: &Arc<Matrix>| linear.map(|cost| cost.min(4.0 * n as f64)).map(Arc::new);
    let (linear, fixed) = (options.linear.as_ref().map(capped).transpose()?, options.fixed.clone());
    let Options { seed, strategy, .. } = *options;
    whole_start(&a, &b, &Options { linear, fixed, seed, strategy, ..Options::default() }, run)
}
