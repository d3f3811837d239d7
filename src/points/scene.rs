//! Two clouds with all that is known about them, and the searches on them.

use super::settings::PointSettings;
use super::starts::{cliques, consensus_batches, consensus_of, whole};
use crate::base::{Result, Run, or_if_stopped};
use crate::options::Model;
use crate::problem::partial::{AllowedPairs, Pair, PairScore};
use crate::registration::{
    Basis, FEWEST_FOR_WARP, Found, ModelEstimator, PointCloud, Rules, SPACE, near_copies, volumes,
};
use crate::solve::partial::{
    Batch, Estimator, Hypothesis, PairEstimator, PartialSettings, Search, SideSurvey,
};

/// What every search on two clouds shares.
pub struct Scene<'a> {
    /// The source and the target.
    pub clouds: [&'a PointCloud; 2],
    pub settings: &'a PointSettings,
    /// The energy on all allowed pairs.
    pub score: PairScore<'a>,
    /// If all pairs have costs, each point's likeliest few.
    pub shortlist: Option<&'a AllowedPairs<'a>>,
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
        shortlist: Option<&'a AllowedPairs<'a>>,
        settings: &'a PointSettings,
        run: &Run,
    ) -> Result<Self> {
        let sides = clouds.map(PointCloud::affinities);
        let rules = Rules {
            clouds,
            // Distances are divided by this ratio, and must stay finite.
            same_units: (source.unit / target.unit).clamp(1e-100, 1e100),
            // Depth is added to what the other models find.
            model: settings.model.filter(|&model| model != Model::Epipolar),
            limits: settings.limits,
            fits_scale: settings.partial.fits_scale,
        };
        let tolerance = settings.partial.tolerance.map(|tolerance| tolerance / source.unit);
        let partial = PartialSettings { tolerance, ..settings.partial.clone() };
        let has_model = source.centre.len() <= SPACE && source.len().min(target.len()) >= 3;
        let survey = SideSurvey::new(sides, rules.same_units, &partial, run)?;

        let basis =
            || Ok((Basis::new(source, run)?, volumes(target, &survey.neighbourhoods[1], run)?));
        Ok(Self {
            score: PairScore::new(sides, allowed, run)?,
            basis: has_model.then(basis).transpose()?,
            shortlist,
            survey,
            clouds,
            settings,
            rules,
        })
    }

    /// The distinct hypotheses from up to `batches` of seeds, best first. There is at least one,
    /// which may have no pairs. With no batches, only near copies are found.
    pub fn search(&self, batches: usize, run: &Run) -> Result<Vec<Found>> {
        let estimator = self.estimator(self.score, run);
        if let Some(estimator) = or_if_stopped(estimator, Some(None))? {
            let hypotheses = self.search_with(&estimator, batches, run)?;
            if !hypotheses.is_empty() {
                return Ok(hypotheses);
            }
        }
        self.search_by_distances(run)
    }

    /// The hypotheses among the points that `taken` leaves, from a short search that begins at
    /// `hint`.
    pub fn search_rest(&self, taken: &[Pair], hint: &[Pair], run: &Run) -> Result<Vec<Found>> {
        let allowed = self.score.allowed.without(taken);
        let score = self.score.restricted_to(&allowed);
        let Some(estimator) = self.estimator(score, run)? else { return Ok(Vec::new()) };
        let partial = PartialSettings { anchors: None, ..self.settings.partial.clone() };
        let mut search = Search::new(&estimator, &self.survey, score, &partial);
        let holds = search.resume(&allowed.repair(hint.iter().copied()), run)?;
        let mut seeds = search.seeds(None);
        seeds.truncate(usize::from(!holds && !allowed.allows_most()));
        search.run(&seeds, run)
    }

    /// What `find` makes of the points that `taken` leaves, if they may be two photos of a scene with
    /// depth and the job goes on.
    pub fn in_depth(
        &self,
        taken: &[Pair],
        find: impl Fn(&ModelEstimator, u64) -> Result<Option<Found>>,
        run: &Run,
    ) -> Result<Option<Found>> {
        let are_photos =
            self.rules.dimension() == 2 && self.clouds.iter().all(|cloud| cloud.rank == 2);
        if !are_photos || self.rules.model.is_some() {
            return Ok(None);
        }
        let allowed = self.score.allowed.without(taken);
        let found = self.estimator(self.score.restricted_to(&allowed), run).and_then(|estimator| {
            estimator.map_or(Ok(None), |estimator| find(&estimator, self.settings.partial.seed))
        });
        or_if_stopped(found, Some(None))
    }

    /// A hypothesis that no model has shaped, as a smooth one with its nearest affine transform.
    pub fn bent(&self, hypothesis: Hypothesis<()>, run: &Run) -> Result<Found> {
        let mut found = self.rules.placed(hypothesis);
        if let Some(estimator) = self.estimator(self.score, run)? {
            found.fitted.transform =
                estimator.affine(&found.inliers.pairs, run)?.unwrap_or(found.fitted.transform);
        }
        found.fitted.model = Model::Smooth;
        Ok(found)
    }

    fn estimator<'b>(
        &'b self,
        score: PairScore<'b>,
        run: &Run,
    ) -> Result<Option<ModelEstimator<'b>>> {
        let estimator = |basis| ModelEstimator::new(score, &self.survey, &self.rules, basis, run);
        self.basis.as_ref().map(estimator).transpose()
    }

    fn search_with<E: Estimator>(
        &self,
        estimator: &E,
        batches: usize,
        run: &Run,
    ) -> Result<Vec<Hypothesis<E::Fitted>>> {
        let (partial, score, (n, m)) = (&self.settings.partial, self.score, self.score.shape());
        let proposals = |starts: Vec<Vec<Pair>>| {
            starts.into_iter().map(|pairs| self.survey.calibrated(&score, pairs)).collect()
        };
        let listed = Some(self.shortlist.unwrap_or(score.allowed)).filter(|few| !few.allows_most());
        let consensus = listed.map(|listed| consensus_of(&self.rules, listed, partial.seed));
        let mut search = Search::new(estimator, &self.survey, score, partial);
        let mut plan = Vec::new();
        if !search.resume(&partial.start, run)? {
            plan = search.seeds(self.shortlist);
            if let Some(consensus) = &consensus {
                for batch in 0..consensus_batches(consensus) {
                    let propose = move |run: &Run| cliques(consensus, batch, run).map(proposals);
                    plan.insert(plan.len().min(2 * batch + 1), Batch::local(propose));
                }
            }
            plan.truncate(batches);
            let as_wholes = Batch::wholes(|sure, run| {
                let may_help = sure < n.min(m) && score.allowed.allows_most();
                let start = || whole(self.clouds, self.survey.overall_scale, partial.seed, run);
                may_help.then(start).into_iter().collect::<Result<_>>().map(proposals)
            });
            if batches > 0 {
                plan.insert(plan.len().min(1), as_wholes);
            }
        }
        // Even a start that holds may be one of several symmetric maps, or a lattice's shift.
        let copies =
            |run: &Run| near_copies(&self.rules, &self.survey.neighbourhoods, score.allowed, run);
        plan.insert(0, Batch::wholes(move |_, run| copies(run).map(proposals)));
        search.run(&plan, run)
    }

    /// For points that no model takes, and where a model has found nothing.
    fn search_by_distances(&self, run: &Run) -> Result<Vec<Found>> {
        let penalty = |pairs: &[Pair]| self.rules.penalty(pairs);
        let estimator =
            PairEstimator { score: self.score, survey: &self.survey, penalty: &penalty };
        let is_tiny = self.clouds[0].len().min(self.clouds[1].len()) < 2 * FEWEST_FOR_WARP;
        let hypotheses = if self.basis.is_none() || is_tiny {
            let mut hypotheses = self.search_with(&estimator, usize::MAX, run)?;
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
