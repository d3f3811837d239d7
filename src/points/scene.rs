//! Two clouds with all that is known about them, and the searches on them.

use super::cloud::{PointCloud, SPACE};
use super::model::{Basis, ByModel, Found, Rules, volumes};
use super::settings::PointSettings;
use super::starts::{CandidatePool, copies, whole};
use super::tuning::FEWEST_FOR_WARP;
use crate::base::{Result, Run};
use crate::options::Model;
use crate::problem::partial::{AllowedPairs, Pair, PairScore};
use crate::solve::partial::{
    Batch, ByPairs, Estimator, Hypothesis, PartialSettings, Search, SeedPlan, SideSurvey,
};
use crate::solve::race::or_if_stopped;

/// What every search on two clouds shares.
pub struct Scene<'a> {
    /// The source and the target.
    pub clouds: [&'a PointCloud; 2],
    pub settings: &'a PointSettings,
    /// The energy on all allowed pairs.
    pub score: PairScore<'a>,
    pub survey: SideSurvey<'a>,
    pub rules: Rules<'a>,
    /// A warp's basis and the targets' volumes. `None` if the points have too many dimensions, or
    /// are too few, for a model.
    basis: Option<(Basis, Vec<f64>)>,
}

impl<'a> Scene<'a> {
    pub fn new(
        clouds @ [source, target]: [&'a PointCloud; 2],
        allowed: &'a AllowedPairs<'a>,
        settings: &'a PointSettings,
        run: &Run,
    ) -> Result<Self> {
        let sides = clouds.map(PointCloud::affinities);
        let rules = Rules::new(clouds, settings);
        let tolerance = settings.partial.tolerance.map(|tolerance| tolerance / source.unit);
        let partial = PartialSettings { tolerance, ..settings.partial.clone() };
        let has_model = source.centre.len() <= SPACE && source.len().min(target.len()) >= 3;
        let survey = SideSurvey::new(sides, rules.same_units, &partial, run)?;
        let basis =
            || Ok((Basis::new(source, run)?, volumes(target, &survey.neighbourhoods[1], run)?));
        Ok(Self {
            score: PairScore::new(sides, allowed, run)?,
            basis: has_model.then(basis).transpose()?,
            survey,
            clouds,
            settings,
            rules,
        })
    }

    /// The distinct hypotheses, best first. There is at least one, which may have no pairs.
    pub fn search(
        &self,
        shortlist: Option<&AllowedPairs>,
        most_batches: Option<usize>,
        run: &Run,
    ) -> Result<Vec<Found>> {
        let estimator = self.by_model(self.score, run);
        if let Some(estimator) = or_if_stopped(estimator, Some(None))? {
            let hypotheses = self.search_with(&estimator, shortlist, most_batches, run)?;
            if !hypotheses.is_empty() {
                return Ok(hypotheses);
            }
        }
        self.search_by_distances(shortlist, run)
    }

    /// The hypotheses among the points that `taken` leaves, from a short search that begins at `hint`.
    pub fn search_rest(&self, taken: &[Pair], hint: &[Pair], run: &Run) -> Result<Vec<Found>> {
        let allowed = self.score.allowed.without(taken);
        let score = self.score.restricted_to(&allowed);
        let Some(estimator) = self.by_model(score, run)? else { return Ok(Vec::new()) };
        let partial = PartialSettings { anchors: None, ..self.settings.partial.clone() };
        let mut search = Search::new(&estimator, &self.survey, score, &partial);
        if !search.resume(&allowed.repair(hint.iter().copied()), run)? && !allowed.allows_most() {
            let mut seeds = SeedPlan::new(&self.survey, score, &partial).batches(&estimator);
            seeds.truncate(1);
            search.plan(seeds, Vec::new());
        }
        search.run(run)
    }

    /// A hypothesis that no model has shaped, as a smooth one with its nearest affine transform.
    pub fn bent(&self, hypothesis: Hypothesis<()>, run: &Run) -> Result<Found> {
        let mut found = self.rules.placed(hypothesis);
        if let Some(estimator) = self.by_model(self.score, run)? {
            found.form.transform =
                estimator.affine(&found.inliers.pairs, run)?.unwrap_or(found.form.transform);
        }
        found.form.model = Model::Smooth;
        Ok(found)
    }

    fn by_model<'b>(&'b self, score: PairScore<'b>, run: &Run) -> Result<Option<ByModel<'b>>> {
        let estimator = |basis| ByModel::new(score, &self.survey, &self.rules, basis, run);
        self.basis.as_ref().map(estimator).transpose()
    }

    fn search_with<E: Estimator>(
        &self,
        estimator: &E,
        shortlist: Option<&AllowedPairs>,
        most_batches: Option<usize>,
        run: &Run,
    ) -> Result<Vec<Hypothesis<E::Form>>> {
        let (partial, score, (n, m)) = (&self.settings.partial, self.score, self.score.shape());
        let proposals = |starts: Vec<Vec<Pair>>| {
            starts.into_iter().map(|pairs| self.survey.calibrated(&score, pairs)).collect()
        };
        let listed = Some(shortlist.unwrap_or(score.allowed)).filter(|few| !few.allows_most());
        let pool = CandidatePool::new(&self.rules, listed, partial.seed);
        let mut search = Search::new(estimator, &self.survey, score, partial);
        let (mut local, mut wholes) = (Vec::new(), Vec::new());
        // Even a start that holds may be one of several symmetric maps, or a lattice's shift.
        if score.allowed.allows_most() {
            search.lead_with(Batch::wholes(|_, run| {
                copies(&self.rules, &self.survey, run).map(proposals)
            }));
        }
        if !search.resume(&partial.start, run)? {
            let mut seeds = SeedPlan::new(&self.survey, score, partial);
            seeds.shortlist = shortlist;
            seeds.most_batches = most_batches.unwrap_or(seeds.most_batches);
            local = seeds.batches(estimator);
            for batch in 0..pool.batches() {
                let (pool, place) = (&pool, local.len().min(2 * batch + 1));
                local.insert(place, Batch::local(move |run| pool.sets(batch, run).map(proposals)));
            }
            wholes.push(Batch::wholes(|sure, run| {
                let may_help = sure < n.min(m) && score.allowed.allows_most();
                let start = || whole(self.clouds, self.survey.overall_scale, partial.seed, run);
                may_help.then(start).into_iter().collect::<Result<_>>().map(proposals)
            }));
        }
        search.plan(local, wholes);
        search.run(run)
    }

    /// For points that no model takes, and where a model has found nothing.
    fn search_by_distances(
        &self,
        shortlist: Option<&AllowedPairs>,
        run: &Run,
    ) -> Result<Vec<Found>> {
        let handicap = |pairs: &[Pair]| self.rules.handicap(pairs, 0.0);
        let estimator = ByPairs { score: self.score, survey: &self.survey, handicap: &handicap };
        let is_tiny = self.clouds[0].len().min(self.clouds[1].len()) < 2 * FEWEST_FOR_WARP;
        let hypotheses = if self.basis.is_none() || is_tiny {
            let mut hypotheses = self.search_with(&estimator, shortlist, None, run)?;
            let best = estimator.lowest(&hypotheses, &self.settings.nodes, run)?;
            hypotheses.retain(|other| !best.covers(&other.inliers.pairs));
            hypotheses.insert(0, best);
            hypotheses
        } else {
            vec![estimator.weigh(self.survey.calibrated(&self.score, Vec::new()))]
        };
        Ok(hypotheses.into_iter().map(|hypothesis| self.rules.placed(hypothesis)).collect())
    }
}
