//! Refining and weighing a partial matching by the pair score alone.

use super::hypothesis::{Estimator, Hypothesis};
use super::inliers::Inliers;
use super::survey::SideSurvey;
use super::tuning::{
    CALIBRATING_PAIRS, DEVIATIONS, ENUMERATED_PAIRS, MOST_FITS, SETTLING_GAIN, TAIL,
};
use crate::base::{AnyMatrix, Matching, Matrix, Result, Run, or_if_stopped};
use crate::geometry::spread_sample;
use crate::problem::partial::{Calibration, Pair, PairScore, REWARD, pairs_of};
use crate::problem::{General, Reduction};
use crate::solve::{beyond_chance, enumerate, is_enumerable, log_choose};

/// The estimator for any affinities.
pub struct PairEstimator<'a> {
    /// The energy.
    pub score: PairScore<'a>,
    /// What is known.
    pub survey: &'a SideSurvey<'a>,
    /// The evidence that a matching loses by its kind: infinite if the options rule it out.
    pub penalty: &'a (dyn Fn(&[Pair]) -> f64 + Sync),
}

impl Estimator for PairEstimator<'_> {
    type Fitted = ();

    fn admits_seed(&self, pairs: &[Pair]) -> bool {
        (self.penalty)(pairs).is_finite()
    }

    fn refine(&self, mut inliers: Inliers, run: &Run) -> Result<Option<Hypothesis<()>>> {
        let mut best = None;
        or_if_stopped(self.settle(&mut inliers, &mut best, run), Some(()))?;
        self.keep_if_better(&inliers, &mut best);
        Ok(best)
    }

    fn is_penalised(&self, found: &Hypothesis<()>) -> bool {
        (self.penalty)(&found.inliers.pairs) > 0.0
    }
}

impl PairEstimator<'_> {
    /// The matching of least energy at the calibration of the best hypothesis. It is the optimum if
    /// the problem is tiny.
    pub fn lowest(
        &self,
        hypotheses: &[Hypothesis<()>],
        nodes: &Reduction,
        run: &Run,
    ) -> Result<Hypothesis<()>> {
        let fixed = Inliers {
            pairs: self.score.allowed.repair([]),
            calibration: self.survey.first_calibration(),
        };
        let mut best = hypotheses.first().map_or(fixed, |best| best.inliers.clone());
        let (calibration, penalty) = (best.calibration, (self.penalty)(&best.pairs));
        let outcome = (|| {
            let mut least = self.score.energy(&best.pairs, calibration, run)?;
            let found = hypotheses.first().map(|found| found.inliers.pairs.clone());
            for pairs in
                found.into_iter().chain(self.optimum(calibration, nodes, run)?).chain([Vec::new()])
            {
                let mut inliers = Inliers { pairs, calibration };
                let energy = inliers.descend(&self.score, 0.0, run)?;
                let own = (self.penalty)(&inliers.pairs);
                if energy < least && own.is_finite() && (own == 0.0 || penalty > 0.0) {
                    (best, least) = (inliers, energy);
                }
            }
            Ok(())
        })();
        or_if_stopped(outcome, Some(())).map(|()| self.weigh(best))
    }

    fn optimum(
        &self,
        calibration: Calibration,
        nodes: &Reduction,
        run: &Run,
    ) -> Result<Option<Vec<Pair>>> {
        let (score, (rows, cols)) = (&self.score, nodes.shape());
        if !(1..=ENUMERATED_PAIRS).contains(&(rows * cols))
            || !is_enumerable(rows, cols, Matching::Partial)
        {
            return Ok(None);
        }
        let pair = |variable: usize| {
            let (i, j) = nodes.ordered(variable / cols, variable % cols);
            [nodes.sources[i], nodes.targets[j]]
        };
        let together = |x, y| score.beside(pair(x), &[pair(y)], calibration);
        let hessian = AnyMatrix::Dense(Matrix::from_fn(rows * cols, rows * cols, together)?);
        let fixed = score.allowed.repair([]);
        let own = |pair| score.alone(pair, calibration) + score.beside(pair, &fixed, calibration);
        let linear = Matrix::from_fn(rows, cols, |i, j| own(pair(i * cols + j)))?;
        let energy = General::new(hessian, linear, Matching::Partial, run)?;
        Ok(Some(pairs_of(&nodes.restore(&enumerate(&energy, run)?.map))))
    }

    fn settle(
        &self,
        inliers: &mut Inliers,
        best: &mut Option<Hypothesis<()>>,
        run: &Run,
    ) -> Result<()> {
        let (score, survey) = (&self.score, self.survey);
        let mut last = f64::NEG_INFINITY;
        for _ in 0..MOST_FITS {
            let before = inliers.pairs.clone();
            let fitted = || DEVIATIONS * survey.noise(score, &before, inliers.calibration.scale);
            inliers.calibration.tolerance = survey.tolerance.unwrap_or_else(fitted);
            inliers.descend(score, SETTLING_GAIN, run)?;
            if survey.scale.is_none() {
                inliers.refit_scale(score);
            }
            // Chance pairs widen the tolerance, which lets in more of them, until all are matched.
            let evidence = self.keep_if_better(inliers, best);
            let is_crowded = 2 * inliers.pairs.len() > score.shape().0.min(score.shape().1);
            if inliers.pairs == before || (is_crowded && evidence < last.min(0.0)) {
                break;
            }
            last = evidence;
        }
        Ok(())
    }

    /// Gives the evidence of `inliers`.
    fn keep_if_better(&self, inliers: &Inliers, best: &mut Option<Hypothesis<()>>) -> f64 {
        let pairs = self.score.allowed.repair(inliers.pairs.iter().copied());
        let hypothesis = self.weigh(Inliers { pairs, ..*inliers });
        let evidence = hypothesis.evidence;
        let better = best.as_ref().is_none_or(|best| hypothesis.evidence > best.evidence);
        if better && !inliers.pairs.is_empty() && hypothesis.evidence > f64::NEG_INFINITY {
            *best = Some(hypothesis);
        }
        evidence
    }

    /// Each node is pinned down by a few affinities, each of which agrees as well as it does only
    /// with some chance. Against that stands the number of matchings of this size.
    pub fn weigh(&self, inliers: Inliers) -> Hypothesis<()> {
        let (Inliers { pairs, calibration }, score, profile) =
            (&inliers, &self.score, &self.survey.profile);
        let ((n, m), k, choices) = (score.shape(), pairs.len(), score.allowed.choices());
        let noise = self.survey.noise(score, pairs, calibration.scale);
        let surprise = -profile.chance(2.0 * noise).ln();
        let surprises = self.surprises(&inliers, noise, surprise);

        let pinned_by = |earlier: usize| profile.dimension.min(earlier as f64);
        let agreement: f64 = surprises.iter().enumerate().map(|(t, s)| pinned_by(t) * s).sum();
        // A huge cost says no more than a large one.
        let cost = |&pair: &Pair| (score.allowed.cost(pair) / k as f64).clamp(-10.0, 10.0);
        let costs: f64 = pairs.iter().map(cost).sum();
        // A fitted scale uses up one agreement.
        let is_rescaled =
            (calibration.scale / self.survey.same_units - 1.0).abs() * profile.level > 2.0 * noise;
        let fitted = if is_rescaled { surprise } else { 0.0 };
        let evidence =
            agreement - log_matchings((n, m), k, choices) - costs - fitted - (self.penalty)(pairs);

        let prior = (k * m) as f64 / ((n - k + 1) as f64 * (m - k + 1) as f64 * choices);
        let of_pair = |surprise: &f64| prior.ln() + pinned_by(k.saturating_sub(1)) * surprise;
        let confidence = surprises.iter().map(of_pair).map(beyond_chance).collect();
        Hypothesis { inliers, confidence, evidence, starts: 1, fitted: () }
    }

    /// For each pair, the `surprise` of an agreement within the `noise`, less for a poor fit.
    fn surprises(
        &self,
        Inliers { pairs, calibration }: &Inliers,
        noise: f64,
        surprise: f64,
    ) -> Vec<f64> {
        let sample = spread_sample(pairs, CALIBRATING_PAIRS);
        let of_pair = |&pair: &Pair| {
            let others = sample.iter().filter(|&&other| other != pair).count().max(1);
            let mean_cost = self.score.beside(pair, &sample, *calibration) / (2 * others) as f64;
            let misfit = (mean_cost + REWARD).sqrt() * calibration.tolerance / noise;
            (surprise - TAIL * misfit.max(1.0).ln()).max(0.0)
        };
        pairs.iter().map(of_pair).collect()
    }
}

/// The log of the number of matchings with `size` pairs, if a source has so many `choices`, and of
/// the number of sizes.
fn log_matchings((n, m): (usize, usize), size: usize, choices: f64) -> f64 {
    let targets: f64 = (0..size).map(|taken| (choices * (m - taken) as f64 / m as f64).ln()).sum();
    log_choose(n, size) + targets + (n.min(m) as f64 + 1.0).ln()
}
