//! Partial matching of bare matrices.

use std::sync::Arc;

use super::confidence::{dense_confidences, network_confidences};
use super::outcome::Match;
use super::search::{dense_bytes, dense_first};
use super::settings::{GraphSettings, NAMES, fits_scale};
use super::tuning::{PAIR_SCORE_NODES, TAKEN_HOLD};
use crate::base::{Matching, Matrix, Result, Run, UNMATCHED, matched_pairs};
use crate::options::Options;
use crate::problem::partial::{Calibration, Pair, map_of, pairs_of};
use crate::problem::{DenseProblem, Network, Pairwise, Problem, linear_value, typical_weight};
use crate::solve::partial::{PartialSettings, SideSurvey, match_matrices};
use crate::solve::{beyond_chance, isomorphism};

/// What [`by_pair_score`] takes beside a search for a whole map.
pub fn bytes((n, m): (usize, usize)) -> f64 {
    2.0 * Pairwise::bytes(n, m)
}

/// The partial matching of least pair score. `whole` is a good map of all nodes, if one is known.
pub fn by_pair_score(
    problem: &Problem,
    whole: Option<&[u32]>,
    options: &Options,
    run: &Run,
) -> Result<Match> {
    let (a, b) = (problem.graphs[0].to_dense()?, problem.graphs[1].to_dense()?);
    let settings = PartialSettings::new(options, fits_scale(options));
    let whole = |survey: &SideSurvey, run: &Run| match whole {
        Some(map) => Ok(pairs_of(map)),
        None => match isomorphism(problem, false, run)? {
            Some(copy) => Ok(pairs_of(&copy)),
            None => as_wholes(&a, &b, survey, options, run),
        },
    };
    let (best, energy) =
        match_matrices([&a, &b], problem.linear, &problem.nodes, &settings, &whole, run)?;
    let (map, Calibration { scale, tolerance }) =
        (map_of(&best.inliers.pairs, a.rows()), best.inliers.calibration);
    let mut sure = dense_confidences(problem, &map, run)?;
    // A few nodes of any two graphs agree well, and only the evidence counts the ways to pick them.
    if map != problem.nodes.fixed {
        let related = beyond_chance(best.evidence);
        let open =
            sure.nodes.iter_mut().zip(&problem.nodes.fixed).filter(|(_, j)| **j == UNMATCHED);
        open.for_each(|(confidence, _)| *confidence *= related);
        sure.whole *= related;
    }
    Ok(Match {
        scale: Some(scale),
        tolerance: Some(tolerance),
        ..Match::new(map, energy, run).with(sure)
    })
}

/// The pairs of a whole `map` between networks that probably belong together, by how each source
/// `fits`. If too few do to trust that, the search on the pair score has a try.
pub fn of_networks(
    problem: &Problem,
    (mut map, fits): (Vec<u32>, Vec<f64>),
    network: &Network,
    is_geometric: bool,
    options: &Options,
    run: &Run,
) -> Result<Match> {
    let (shape @ (n, m), sure) = (problem.shape(), fits.iter().filter(|&&fit| fit >= 0.5).count());
    let peak = 2.0 * DenseProblem::bytes(shape, true, true) + dense_bytes(shape) + bytes(shape);
    let is_affordable = n * m <= PAIR_SCORE_NODES.pow(2) && run.has_room(peak);
    let is_doubted = sure < TAKEN_HOLD.max(n.min(m) / 10) && is_affordable;
    if problem.hints.is_empty()
        && run.check().is_ok()
        && (is_doubted || is_geometric || problem.linear.is_some())
    {
        return by_pair_score(problem, (!is_geometric).then_some(&map), options, run);
    }
    let is_copy = n == m && problem.sum_over_edges(&map, |a, b| f64::from(a != b)).total() == 0.0;
    for i in (0..n).filter(|&i| fits[i] < 0.5 && !is_copy) {
        map[i] = UNMATCHED;
    }
    let sure = network_confidences(network, &map, &fits, run)?;
    let [ours, theirs] = problem.graphs.map(|graph| typical_weight(graph, 0.0));
    let scale = if fits_scale(options) { theirs / ours } else { 1.0 };
    let tolerance = options.tolerance.unwrap_or(0.5 * ours);
    // In the pair score, two absent edges agree.
    let misfit = |a: f64, b: f64| ((a - b / scale) / tolerance).powi(2).min(1.0);
    let energy = problem.sum_over_edges(&map, misfit).total() + linear_value(problem.linear, &map)
        - 0.5 * (matched_pairs(&map).count() as f64).powi(2);
    let (scale, tolerance) = (Some(scale), Some(tolerance));
    Ok(Match { scale, tolerance, ..Match::new(map, energy, run).with(sure) })
}

/// The start that is best if there are few outliers.
fn as_wholes(
    a: &Matrix,
    b: &Matrix,
    survey: &SideSurvey,
    options: &Options,
    run: &Run,
) -> Result<Vec<Pair>> {
    let (n, m, unit) = (a.rows(), b.rows(), survey.profile.spread);
    let a = Matrix::from_fn_in((n, n), run, |i, k| (a[(i, k)] / unit).clamp(-1e100, 1e100))?;
    let entry = |j, l| (b[(j, l)] / unit / survey.overall_scale).clamp(-1e100, 1e100);
    let b = Matrix::from_fn_in((m, m), run, entry)?;
    // This start places every node, so no pair may be quite forbidden.
    let capped = |linear: &Arc<Matrix>| linear.map(|cost| cost.min(4.0 * n as f64)).map(Arc::new);
    let (linear, fixed) = (options.linear.as_ref().map(capped).transpose()?, options.fixed.clone());
    let Options { seed, strategy, .. } = *options;
    whole_start(&a, &b, &Options { linear, fixed, seed, strategy, ..Options::default() }, run)
}

/// The pairs of a map of low distortion that places every node of the smaller side.
pub fn whole_start(a: &Matrix, b: &Matrix, options: &Options, run: &Run) -> Result<Vec<Pair>> {
    let problem = Problem::new([a.into(), b.into()], NAMES, Matching::Auto, options, run)?;
    Ok(pairs_of(&dense_first(&problem, &GraphSettings::new(options), run)?))
}
