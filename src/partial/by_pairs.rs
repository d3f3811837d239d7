//! Finishing and weighing a partial matching by the pair score alone.

use super::finding::{Finding, Pair, PartialJudge, log_choose, pairs_of};
use super::pair_score::{Gauge, PairScore, REWARD};
use super::survey::SideSurvey;
use super::trial::{Trial, spread_sample};
use super::tuning::{DEVIATIONS, ENUMERATED_PAIRS, GAUGE_PAIRS, MOST_FITS, TAIL};
use crate::base::{AnyMatrix, Matching, Matrix, Result, Run};
use crate::problem::General;
use crate::solve::race::or_if_stopped;
use crate::solve::{Reduction, enumerate, is_enumerable};

/// The judge for any affinities.
pub struct ByPairs<'a> {
    /// The energy.
    pub score: PairScore<'a>,
    /// What is known.
    pub survey: &'a SideSurvey<'a>,
    /// The evidence that a matching loses by its kind: infinite if the options rule it out.
    pub handicap: &'a (dyn Fn(&[Pair]) -> f64 + Sync),
}

impl PartialJudge for ByPairs<'_> {
    type Form = ();

    fn admits_seed(&self, pairs: &[Pair]) -> bool {
        (self.handicap)(pairs).is_finite()
    }

    fn finish(&self, mut trial: Trial, run: &Run) -> Result<Option<Finding<()>>> {
        let mut best = None;
        or_if_stopped(self.settle(&mut trial, &mut best, run), Some(()))?;
        self.keep_if_better(&trial, &mut best);
        Ok(best)
    }

    fn is_handicapped(&self, found: &Finding<()>) -> bool {
        (self.handicap)(&found.trial.pairs) > 0.0
    }
}

impl ByPairs<'_> {
    /// The matching of least energy at the gauge of the best finding. It is the optimum if the
    /// problem is tiny.
    pub fn lowest(
        &self,
        findings: &[Finding<()>],
        nodes: &Reduction,
        run: &Run,
    ) -> Result<Finding<()>> {
        let fixed =
            Trial { pairs: self.score.allowed.repair([]), gauge: self.survey.first_gauge() };
        let mut best = findings.first().map_or(fixed, |best| best.trial.clone());
        let (gauge, handicap) = (best.gauge, (self.handicap)(&best.pairs));
        let outcome = (|| {
            let mut least = self.score.energy(&best.pairs, gauge, run)?;
            let found = findings.first().map(|found| found.trial.pairs.clone());
            for pairs in
                found.into_iter().chain(self.optimum(gauge, nodes, run)?).chain([Vec::new()])
            {
                let mut trial = Trial { pairs, gauge };
                let energy = trial.descend(&self.score, run)?;
                let own = (self.handicap)(&trial.pairs);
                if energy < least && own.is_finite() && (own == 0.0 || handicap > 0.0) {
                    (best, least) = (trial, energy);
                }
            }
            Ok(())
        })();
        or_if_stopped(outcome, Some(())).map(|()| self.weigh(best))
    }

    fn optimum(&self, gauge: Gauge, nodes: &Reduction, run: &Run) -> Result<Option<Vec<Pair>>> {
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
        let together = |x, y| score.beside(pair(x), &[pair(y)], gauge);
        let hessian = AnyMatrix::Dense(Matrix::from_fn(rows * cols, rows * cols, together)?);
        let fixed = score.allowed.repair([]);
        let own = |pair| score.alone(pair, gauge) + score.beside(pair, &fixed, gauge);
        let linear = Matrix::from_fn(rows, cols, |i, j| own(pair(i * cols + j)))?;
        let energy = General::new(hessian, linear, Matching::Partial, run)?;
        Ok(Some(pairs_of(&nodes.restore(&enumerate(&energy, run)?.map))))
    }

    fn settle(&self, trial: &mut Trial, best: &mut Option<Finding<()>>, run: &Run) -> Result<()> {
        let (score, survey) = (&self.score, self.survey);
        for _ in 0..MOST_FITS {
            let before = trial.pairs.clone();
            let fitted = || DEVIATIONS * survey.noise(score, &before, trial.gauge.scale);
            trial.gauge.tolerance = survey.tolerance.unwrap_or_else(fitted);
            trial.descend(score, run)?;
            if survey.scale.is_none() {
                trial.refit_scale(score);
            }
            self.keep_if_better(trial, best);
            if trial.pairs == before {
                break;
            }
        }
        Ok(())
    }

    fn keep_if_better(&self, trial: &Trial, best: &mut Option<Finding<()>>) {
        let pairs = self.score.allowed.repair(trial.pairs.iter().copied());
        let finding = self.weigh(Trial { pairs, ..*trial });
        let better = best.as_ref().is_none_or(|best| finding.evidence > best.evidence);
        if better && !trial.pairs.is_empty() && finding.evidence > f64::NEG_INFINITY {
            *best = Some(finding);
        }
    }

    /// Each node is pinned down by a few affinities, each of which agrees as well as it does only
    /// with some chance. Against that stands the number of matchings of this size.
    pub fn weigh(&self, trial: Trial) -> Finding<()> {
        let (Trial { pairs, gauge }, score, profile) = (&trial, &self.score, &self.survey.profile);
        let ((n, m), k, choices) = (score.shape(), pairs.len(), score.allowed.choices());
        let noise = self.survey.noise(score, pairs, gauge.scale);
        let surprise = -profile.chance(2.0 * noise).ln();
        let surprises = self.surprises(&trial, noise, surprise);

        let pinned_by = |earlier: usize| profile.dimension.min(earlier as f64);
        let agreement: f64 = surprises.iter().enumerate().map(|(t, s)| pinned_by(t) * s).sum();
        // A huge cost says no more than a large one.
        let cost = |&pair: &Pair| (score.allowed.cost(pair) / k as f64).clamp(-10.0, 10.0);
        let costs: f64 = pairs.iter().map(cost).sum();
        // A fitted scale uses up one agreement.
        let is_rescaled =
            (gauge.scale / self.survey.same_units - 1.0).abs() * profile.level > 2.0 * noise;
        let fitted = if is_rescaled { surprise } else { 0.0 };
        let evidence =
            agreement - log_matchings((n, m), k, choices) - costs - fitted - (self.handicap)(pairs);

        let prior = (k * m) as f64 / ((n - k + 1) as f64 * (m - k + 1) as f64 * choices);
        let odds = |surprise: &f64| prior * (pinned_by(k.saturating_sub(1)) * surprise).exp();
        let confidence = surprises.iter().map(|s| 1.0 - 1.0 / (1.0 + odds(s))).collect();
        Finding { trial, confidence, evidence, starts: 1, form: () }
    }

    /// For each pair, the `surprise` of an agreement within the `noise`, less for a poor fit.
    fn surprises(&self, Trial { pairs, gauge }: &Trial, noise: f64, surprise: f64) -> Vec<f64> {
        let sample = spread_sample(pairs, GAUGE_PAIRS);
        let of_pair = |&pair: &Pair| {
            let others = sample.iter().filter(|&&other| other != pair).count().max(1);
            let mean_cost = self.score.beside(pair, &sample, *gauge) / (2 * others) as f64;
            let misfit = (mean_cost + REWARD).sqrt() * gauge.tolerance / noise;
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
