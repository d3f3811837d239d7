//! Refining and weighing a matching of points. It grows by guided matching: the model that is
//! fitted to the inliers says where to look for more. Then it settles, under the simplest model
//! that fits.

use nalgebra::DMatrix;

use super::epipolar::EpipolarEstimator;
use super::fitting::{Fit, Fitter};
use super::odds::Odds;
use super::rules::{FittedModel, Found, Rules};
use super::tuning::{
    AS_GOOD, CAUTION, DOUBT, EXPECTED_SHARE, FEWEST_FOR_WARP, FITTED_PAIRS, HOPELESS, MANY_PAIRS,
    MOST_ROUNDS, NEARLY_PLAIN, PATIENCE, SIMPLICITY,
};
use super::warp::Basis;
use crate::base::{Result, Run, or_if_stopped};
use crate::geometry::spread_sample;
use crate::options::{Mirror, Model};
use crate::problem::partial::{Pair, PairScore};
use crate::solve::partial::{Estimator, Hypothesis, Inliers, SideSurvey};

/// The estimator for points in up to three dimensions.
pub struct ModelEstimator<'a> {
    score: PairScore<'a>,
    survey: &'a SideSurvey<'a>,
    rules: &'a Rules<'a>,
    basis: &'a Basis,
    odds: Odds<'a>,
    /// The least size of a matching that is worth a look.
    fewest: usize,
}

impl<'a> ModelEstimator<'a> {
    /// For clouds that have places.
    pub fn new(
        score: PairScore<'a>,
        survey: &'a SideSurvey<'a>,
        rules: &'a Rules<'a>,
        (basis, volumes): &'a (Basis, Vec<f64>),
        run: &Run,
    ) -> Result<Self> {
        let odds = Odds::new(score, survey, (rules.clouds[1], volumes), run)?;
        let fewest = (odds.most_pairs() / 3).clamp(3, FEWEST_FOR_WARP);
        Ok(Self { score, survey, rules, basis, odds, fewest })
    }

    /// The affine transform that suits most of `pairs`, if they are enough for one.
    pub fn affine(&self, pairs: &[Pair], run: &Run) -> Result<Option<DMatrix<f64>>> {
        let mut fitter = Fitter::new(Model::Affine, self.rules, self.basis, 0.1);
        fitter.fit(pairs, 0.0, run)?;
        Ok(fitter.fit(pairs, 0.0, run)?.map(|fit| fit.plain.matrix(self.rules.dimension())))
    }

    /// `flat` as a scene with depth, if that has more merit or `is_wanted`.
    pub fn deepened(
        &self,
        flat: &Found,
        is_wanted: bool,
        seed: u64,
        run: &Run,
    ) -> Result<Option<Found>> {
        let deep = self.epipolar().deepened(flat, is_wanted, seed, run)?;
        let count = flat.inliers.pairs.len();
        let is_better =
            |deep: &Found| deep.is_significant() && merit(deep, count) > merit(flat, count);
        Ok(deep.and_then(|deep| self.finished(deep)).filter(|deep| is_wanted || is_better(deep)))
    }

    /// Two `groups` as one scene with depth, unless they move apart.
    pub fn joined(&self, groups: [&Found; 2], seed: u64, run: &Run) -> Result<Option<Found>> {
        let joined = self.epipolar().joined(groups, seed, run)?;
        Ok(joined.and_then(|joined| self.finished(joined)).filter(Found::is_significant))
    }

    fn epipolar(&self) -> EpipolarEstimator<'_> {
        let Self { score, survey, rules, ref odds, .. } = *self;
        EpipolarEstimator { score, survey, rules, odds }
    }

    /// With its penalty and the fixed pairs, unless the options rule it out.
    fn finished(&self, mut found: Found) -> Option<Found> {
        let penalty = self.rules.penalty(&found.inliers.pairs);
        found.evidence -= penalty;
        found.fitted.mirrored = penalty > 0.0 || self.rules.limits.mirror == Mirror::Require;
        // The fixed pairs join, whether they fit or not.
        let inliers = self.survey.calibrated(&self.score, found.inliers.pairs.clone());
        let confidence = inliers.pairs.iter().map(|&pair| found.confidence_in(pair).unwrap_or(1.0));
        let found = Hypothesis { confidence: confidence.collect(), inliers, ..found };
        Some(found).filter(|found| found.evidence.is_finite())
    }

    /// Leaves in `found` the best matching so far.
    fn extend(&self, mut inliers: Inliers, found: &mut Option<Found>, run: &Run) -> Result<()> {
        inliers.pairs.retain(|&pair| self.score.allowed.cost(pair).is_finite());
        inliers.pairs.sort_unstable();
        let noise = self.survey.noise(&self.score, &inliers.pairs, inliers.calibration.scale);
        let model = self.rules.model.unwrap_or(Model::Smooth);
        let mut fitter =
            Fitter::new(model, self.rules, self.basis, noise * inliers.calibration.scale);
        if inliers.pairs.len() < self.fewest || self.is_hopeless(&fitter, &inliers, run)? {
            return Ok(());
        }
        self.grow(&mut fitter, inliers, found, run)?;
        let Some(grown) = found.clone() else { return Ok(()) };
        // Many pairs tell a plain model at once, which spares the costly fits of a warp.
        if self.rules.model.is_none()
            && grown.inliers.pairs.len() > FITTED_PAIRS
            && let Some((mut plain, simplest)) = self.simplest(&fitter, &grown, run)?
            && simplest.fitted.noise < AS_GOOD * grown.fitted.noise
        {
            *found = Some(self.settle(&mut plain, simplest, run)?);
            return Ok(());
        }
        let settled = self.settle(&mut fitter, grown, run)?;
        *found = Some(settled.clone());
        if model == Model::Smooth {
            *found = Some(self.simplify(&fitter, settled, run)?);
        }
        Ok(())
    }

    /// Among short lists of candidates, a true seed stands out before it has grown.
    fn is_hopeless(&self, fitter: &Fitter, inliers: &Inliers, run: &Run) -> Result<bool> {
        if self.score.allowed.allows_most() || inliers.pairs.len() > 2 * FEWEST_FOR_WARP {
            return Ok(false);
        }
        let fit = fitter.for_model(Model::Affine).fit(&inliers.pairs, 0.0, run)?;
        Ok(fit.is_none_or(|fit| self.odds.evidence(&fit) < HOPELESS))
    }

    fn hypothesis(&self, inliers: Inliers, confidence: Vec<f64>, model: Model, fit: &Fit) -> Found {
        let transform = fit.plain.matrix(self.rules.dimension());
        let noise = fit.noise.sqrt();
        let fitted = FittedModel { model, transform, fundamental: None, mirrored: false, noise };
        let evidence = self.odds.evidence(fit);
        Hypothesis { inliers, confidence, evidence, starts: 1, fitted }
    }

    /// Adds the likeliest pairs, round by round, while the model is still believed to bend.
    fn grow(
        &self,
        fitter: &mut Fitter,
        mut inliers: Inliers,
        found: &mut Option<Found>,
        run: &Run,
    ) -> Result<()> {
        let expected = EXPECTED_SHARE * self.odds.most_pairs() as f64;
        let (mut most, mut before, mut stalls) = (0, 0, 0);
        let mut confidence = vec![CAUTION; inliers.pairs.len()];
        for _ in 0..MOST_ROUNDS.0 {
            let count = inliers.pairs.len();
            stalls = if count > most + most / 64 { 0 } else { stalls + 1 };
            most = most.max(count);
            if count < self.fewest {
                break;
            }
            let is_trusted = count >= MANY_PAIRS && !self.score.allowed.allows_most();
            if let Some(found) = found.as_mut().filter(|_| is_trusted && 8 * count < 9 * before) {
                (found.inliers, found.confidence) = (inliers, confidence);
                break;
            }
            before = count;
            let fitted =
                spread_sample(&inliers.pairs, if is_trusted { FITTED_PAIRS } else { count });
            let Some(fit) = fitter.fit(&fitted, DOUBT.0, run)? else { break };
            *found = Some(self.hypothesis(inliers.clone(), confidence, fitter.model, &fit));
            if stalls == PATIENCE {
                break;
            }
            let offers = self.odds.offers(&fit, expected.max(count as f64), None, run)?;
            let mut chosen = self.odds.choose(&offers, run)?;
            chosen.retain(|&(_, probability)| probability > CAUTION);
            if !is_trusted && chosen.len() > 2 * count {
                chosen.select_nth_unstable_by(2 * count, |x, y| y.1.total_cmp(&x.1));
                chosen.truncate(2 * count);
                chosen.sort_unstable_by_key(|entry| entry.0);
            }
            (inliers.pairs, confidence) = chosen.into_iter().unzip();
        }
        Ok(())
    }

    /// Alternates fits and choices, with a model that is believed to be as stiff as it looks.
    fn settle(&self, fitter: &mut Fitter, mut settled: Found, run: &Run) -> Result<Found> {
        let radius = self.survey.tolerance.map(|radius| radius * settled.inliers.calibration.scale);
        let (mut inliers, mut confidence) = (settled.inliers.clone(), settled.confidence.clone());
        for round in 0..MOST_ROUNDS.1 {
            let Some(fit) = fitter.fit(&inliers.pairs, DOUBT.1, run)? else { break };
            let (count, before) = (inliers.pairs.len(), settled.evidence);
            settled = self.hypothesis(inliers.clone(), confidence, fitter.model, &fit);
            let least_rounds = if count < MANY_PAIRS { 2 } else { 1 };
            if round >= least_rounds && settled.evidence < before + 0.5 + count as f64 / 200.0 {
                break;
            }
            let offers = self.odds.offers(&fit, count as f64, radius, run)?;
            let chosen = self.odds.choose(&offers, run)?;
            (inliers.pairs, confidence) = chosen.into_iter().unzip();
        }
        Ok(settled)
    }

    /// The plain model that suits the pairs of `bent` best, fitted to a sample of them.
    fn simplest(
        &self,
        warp: &Fitter<'a>,
        bent: &Found,
        run: &Run,
    ) -> Result<Option<(Fitter<'a>, Found)>> {
        let sample = spread_sample(&bent.inliers.pairs, FITTED_PAIRS);
        let has_perspective = self.rules.dimension() == 2;
        let most = if has_perspective { Model::Homography } else { Model::Affine };
        let mut best: Option<(Fitter, Found)> = None;
        for &model in Model::ALL.iter().filter(|&&model| model <= most) {
            let mut fitter = warp.for_model(model);
            // Among few pairs, those that only the bend holds must first lose their weight.
            for _ in 0..if sample.len() < FITTED_PAIRS / 2 { 2 } else { 0 } {
                fitter.fit(&sample, 0.0, run)?;
            }
            let Some(fit) = fitter.fit(&sample, 0.0, run)? else { continue };
            let found = self.hypothesis(bent.inliers.clone(), bent.confidence.clone(), model, &fit);
            if best
                .as_ref()
                .is_none_or(|best| merit(&found, sample.len()) > merit(&best.1, sample.len()))
            {
                best = Some((fitter, found));
            }
        }
        Ok(best)
    }

    /// The hypothesis under the simplest model that explains the pairs of `bent`. False pairs and a
    /// bend can vouch for each other, so a plain model gets to choose its own.
    fn simplify(&self, warp: &Fitter<'a>, mut bent: Found, run: &Run) -> Result<Found> {
        let Some((mut fitter, plain)) = self.simplest(warp, &bent, run)? else { return Ok(bent) };
        let nearest = plain.fitted.transform.clone();
        if self.rules.model.is_none() && plain.fitted.noise < NEARLY_PLAIN * bent.fitted.noise {
            let plain = self.settle(&mut fitter, plain, run)?;
            let count = bent.inliers.pairs.len();
            if merit(&plain, count) > merit(&bent, count) {
                return Ok(plain);
            }
        }
        bent.fitted.transform = nearest;
        Ok(bent)
    }
}

/// The evidence of a hypothesis on about `count` pairs, less what its model must gain over simpler
/// ones.
fn merit(found: &Found, count: usize) -> f64 {
    found.evidence - found.fitted.model as usize as f64 * (1.0 + SIMPLICITY * count as f64)
}

impl Estimator for ModelEstimator<'_> {
    type Fitted = FittedModel;

    fn admits_seed(&self, pairs: &[Pair]) -> bool {
        self.rules.allow_all() || self.rules.widened().penalty(pairs).is_finite()
    }

    fn refine(&self, inliers: Inliers, run: &Run) -> Result<Option<Found>> {
        let mut found = None;
        or_if_stopped(self.extend(inliers, &mut found, run), Some(()))?;
        Ok(found.and_then(|found| self.finished(found)))
    }

    fn is_penalised(&self, found: &Found) -> bool {
        // Fixed pairs join any hypothesis, so the first that is found may not suit them.
        self.score.allowed.fixed().len() > 1
            || found.fitted.mirrored && self.rules.limits.mirror == Mirror::Allow
    }
}
