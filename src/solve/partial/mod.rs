//! The search for a partial matching.
//!
//! [`seeds`] grow into sets of [`Inliers`] by Frank-Wolfe steps on the pair score. An [`Estimator`]
//! refines the best of them into hypotheses, which compete in a [`Search`] by their evidence.

mod batches;
mod by_pairs;
mod hypothesis;
mod inliers;
mod search;
mod seeds;
mod settings;
mod survey;
mod tuning;

use std::borrow::Cow;

pub use batches::Batch;
pub use by_pairs::PairEstimator;
pub use hypothesis::{Estimator, Hypothesis};
pub use inliers::Inliers;
pub use search::Search;
pub use settings::PartialSettings;
pub use survey::SideSurvey;
pub use tuning::NEIGHBOURS;

use crate::base::{Matrix, Result, Run};
use crate::problem::Reduction;
use crate::problem::partial::{AllowedPairs, Pair, PairCosts, PairScore, SideAffinities, pairs_of};

/// Matches two matrices as wholes, given what is known about them.
pub type WholeStart<'a> = &'a dyn Fn(&SideSurvey, &Run) -> Result<Vec<Pair>>;

/// The partial matching of two finite square matrices that has the least pair score, and that score.
pub fn match_matrices(
    matrices: [&Matrix; 2],
    linear: Option<&Matrix>,
    nodes: &Reduction,
    settings: &PartialSettings,
    whole: WholeStart,
    run: &Run,
) -> Result<(Hypothesis<()>, f64)> {
    let shape = (matrices[0].rows(), matrices[1].rows());
    let costs = linear.map_or(PairCosts::Free, |linear| PairCosts::Dense(Cow::Borrowed(linear)));
    let fixed = pairs_of(&nodes.fixed);
    let allowed = AllowedPairs::new(shape, &costs, &fixed);
    let sides = matrices.map(SideAffinities::stored);
    let score = PairScore::new(sides, &allowed, run)?;
    let survey = SideSurvey::new(sides, 1.0, settings, run)?;
    let estimator = PairEstimator { score, survey: &survey, penalty: &|_| 0.0 };

    let whole = Batch::wholes(|matched, run| match matched < shape.0.min(shape.1) {
        true => Ok(vec![survey.calibrated(&score, whole(&survey, run)?)]),
        false => Ok(Vec::new()),
    });
    let mut search = Search::new(&estimator, &survey, score, settings);
    let mut batches = Vec::new();
    if !search.resume(&settings.start, run)? {
        batches = search.seeds(None);
        batches.insert(batches.len().min(1), whole);
    }
    let best = estimator.lowest(&search.run(&batches, run)?, nodes, run)?;
    let energy = score.energy(&best.inliers.pairs, best.inliers.calibration, &run.unstoppable())?;
    Ok((best, energy))
}
