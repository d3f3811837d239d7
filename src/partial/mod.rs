//! Partial matching, in which any node may stay unmatched. Bare matrices and point sets share it.
//!
//! Seeds grow into *trials* by Frank-Wolfe steps on the pair score. A [`PartialJudge`] finishes a trial
//! into a *finding*, and findings compete by their evidence: the log of their odds against chance.

mod affinities;
mod allowed;
mod batches;
mod by_pairs;
mod finding;
mod neighbourhood;
mod offers;
mod pair_score;
mod profile;
mod search;
mod seeds;
mod settings;
mod survey;
mod trial;
mod tuning;

use std::borrow::Cow;

pub use affinities::{SideAffinities, squared_distance};
pub use allowed::{AllowedPairs, PairCosts};
pub use batches::{Batch, SeedPlan};
pub use by_pairs::ByPairs;
pub use finding::{Finding, Pair, PartialJudge, log_choose, map_of, pairs_of};
pub use neighbourhood::Neighbourhoods;
pub use offers::{Offer, cheapest_offers};
pub use pair_score::PairScore;
pub use search::Search;
pub use settings::PartialSettings;
pub use survey::SideSurvey;
pub use trial::{Trial, spread_nodes, spread_sample};

use crate::base::{Matrix, Result, Run};
use crate::solve::Reduction;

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
) -> Result<(Trial, f64)> {
    let shape = (matrices[0].rows(), matrices[1].rows());
    let costs = linear.map_or(PairCosts::Free, |linear| PairCosts::Dense(Cow::Borrowed(linear)));
    let fixed = pairs_of(&nodes.fixed);
    let allowed = AllowedPairs::new(shape, &costs, &fixed);
    let sides = matrices.map(SideAffinities::stored);
    let score = PairScore::new(sides, &allowed, run)?;
    let survey = SideSurvey::new(sides, 1.0, settings, run)?;
    let judge = ByPairs { score, survey: &survey, handicap: &|_| 0.0 };

    let whole = Batch::wholes(|matched, run| match matched < shape.0.min(shape.1) {
        true => Ok(vec![survey.trial(&score, whole(&survey, run)?)]),
        false => Ok(Vec::new()),
    });
    let mut search = Search::new(&judge, &survey, score, settings);
    if !search.resume(&settings.start, run)? {
        search.plan(SeedPlan::new(&survey, score, settings).batches(&judge), vec![whole]);
    }
    let best = judge.lowest(&search.run(run)?, nodes, run)?.trial;
    let energy = score.energy(&best.pairs, best.gauge, &run.unstoppable())?;
    Ok((best, energy))
}

/// The map that a few anchors lead to, between matrices in the same units. It finds a part inside
/// a whole where far nodes say nothing of each other, as under a narrow kernel.
pub fn local_start(a: &Matrix, b: &Matrix, seed: u64, run: &Run) -> Result<Option<Vec<u32>>> {
    let settings = PartialSettings {
        seed,
        anchors: Some(tuning::LOCAL_ANCHORS),
        ..PartialSettings::default()
    };
    let sides = [a, b].map(SideAffinities::stored);
    let allowed = AllowedPairs::new((sides[0].size(), sides[1].size()), &PairCosts::Free, &[]);
    let score = PairScore::new(sides, &allowed, run)?;
    let survey = SideSurvey::new(sides, 1.0, &settings, run)?;
    let judge = ByPairs { score, survey: &survey, handicap: &|_| 0.0 };
    let mut search = Search::new(&judge, &survey, score, &settings);
    search.plan(SeedPlan::new(&survey, score, &settings).batches(&judge), Vec::new());
    Ok(search.run(run)?.into_iter().next().map(|best| map_of(&best.trial.pairs, a.rows())))
}
