//! Finishing and weighing a partial matching by the pair score alone.

use super::setting::DEVIATIONS;
use super::{Finding, Judge, Pair, Setting, log_choose, pairs_of};
use super::{Trial, spread_sample};
use crate::base::{AnyMatrix, Matching, Matrix, Result, Run};
use crate::descent::{Reduction, enumerate, is_enumerable};
use crate::energy::{Gauge, General, PairScore, REWARD};
use crate::multistart::or_if_stopped;

/// How often the tolerance is fitted and the map descended, at most.
const MOST_FITS: usize = 8;
/// Wider tolerances that are tried at the end, for noise with long tails.
const WIDENINGS: [f64; 2] = [1.5, 2.0];
/// The power by which a node's evidence falls as its misfit grows beyond the noise.
const TAIL: f64 = 2.5;
/// The findings that are compared by their energy at the end.
const RIVALS: usize = 4;
/// The most pairs of a problem that is enumerated.
const MOST_PAIRS: usize = 256;

/// The judge for any affinities.
pub struct ByPairs<'a> {
    /// The energy.
    pub score: PairScore<'a>,
    /// What is known.
    pub setting: &'a Setting<'a>,
    /// See [`Judge::admits`].
    pub admits: &'a (dyn Fn(&[Pair]) -> bool + Sync),
}

impl Judge for ByPairs<'_> {
    fn admits(&self, pairs: &[Pair]) -> bool {
        (self.admits)(pairs)
    }

    fn finish(&self, mut trial: Trial, run: &Run) -> Result<Option<Finding>> {
        let mut best = None;
        or_if_stopped(self.settle(&mut trial, &mut best, run), Some(()))?;
        self.keep_if_better(&trial, &mut best);
        Ok(best)
    }
}

impl ByPairs<'_> {
    /// The matching of least energy at the gauge of the best finding. It is the optimum if the
    /// problem is tiny.
    pub fn lowest(&self, findings: &[Finding], nodes: &Reduction, run: &Run) -> Result<Finding> {
        let fixed =
            Trial { pairs: self.score.allowed.repair([]), gauge: self.setting.first_gauge() };
        let mut best = findings.first().map_or(fixed, |best| best.trial.clone());
        let gauge = best.gauge;
        let outcome = (|| {
            let mut least = self.score.energy(&best.pairs, gauge, run)?;
            let rivals = findings.iter().take(RIVALS).map(|rival| rival.trial.pairs.clone());
            for pairs in rivals.chain(self.optimum(gauge, nodes, run)?).chain([Vec::new()]) {
                let mut trial = Trial { pairs, gauge };
                let energy = trial.descend(&self.score, run)?;
                if energy < least && self.admits(&trial.pairs) {
                    (best, least) = (trial, energy);
                }
            }
            Ok(())
        })();
        or_if_stopped(outcome, Some(())).map(|()| self.weigh(best))
    }

    fn optimum(&self, gauge: Gauge, nodes: &Reduction, run: &Run) -> Result<Option<Vec<Pair>>> {
        let (score, (rows, cols)) = (&self.score, nodes.shape());
        if !(1..=MOST_PAIRS).contains(&(rows * cols))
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

    fn settle(&self, trial: &mut Trial, best: &mut Option<Finding>, run: &Run) -> Result<()> {
        let (score, setting) = (&self.score, self.setting);
        let refit_scale = |trial: &mut Trial| {
            if setting.scale.is_none() {
                trial.refit_scale(score);
            }
        };
        let rows: Vec<u32> = (0..score.source.size() as u32).collect();
        let mut size = 0;
        while trial.pairs.len() * 3 > size * 4 && 2 * trial.pairs.len() < rows.len() {
            size = trial.pairs.len();
            trial.grow(score, &rows, run)?;
            refit_scale(trial);
        }
        let fitted =
            |trial: &Trial| DEVIATIONS * setting.noise(score, &trial.pairs, trial.gauge.scale);
        for _ in 0..MOST_FITS {
            let before = trial.pairs.clone();
            trial.gauge.tolerance = setting.tolerance.unwrap_or_else(|| fitted(trial));
            trial.descend(score, run)?;
            refit_scale(trial);
            self.keep_if_better(trial, best);
            if trial.pairs == before {
                break;
            }
        }
        for widening in WIDENINGS.iter().filter(|_| setting.tolerance.is_none()) {
            trial.gauge.tolerance = widening * fitted(trial);
            trial.descend(score, run)?;
            self.keep_if_better(trial, best);
        }
        Ok(())
    }

    fn keep_if_better(&self, trial: &Trial, best: &mut Option<Finding>) {
        let pairs = self.score.allowed.repair(trial.pairs.iter().copied());
        let finding = self.weigh(Trial { pairs, ..*trial });
        let better = best.as_ref().is_none_or(|best| finding.evidence > best.evidence);
        if better && !trial.pairs.is_empty() && self.admits(&trial.pairs) {
            *best = Some(finding);
        }
    }

    /// Each node is pinned down by a few affinities, each of which agrees as well as it does only
    /// with some chance. Against that stands the number of matchings of this size.
    fn weigh(&self, trial: Trial) -> Finding {
        let (Trial { pairs, gauge }, score, profile) = (&trial, &self.score, &self.setting.profile);
        let ((n, m), k) = (score.shape(), pairs.len());
        let noise = self.setting.noise(score, pairs, gauge.scale);
        let surprise = -profile.chance(2.0 * noise).ln();
        let sample = spread_sample(pairs, 64);
        let node_surprise = |&pair: &Pair| {
            let others = sample.iter().filter(|&&other| other != pair).count().max(1);
            let misfit = score.beside(pair, &sample, *gauge) / (2 * others) as f64 + REWARD;
            (surprise - TAIL * (misfit.sqrt() * gauge.tolerance / noise).max(1.0).ln()).max(0.0)
        };
        let surprises: Vec<f64> = pairs.iter().map(node_surprise).collect();
        let choices = score.allowed.choices();
        let mut evidence = -log_choose(n, k);
        for (t, (surprise, &pair)) in surprises.iter().zip(pairs).enumerate() {
            evidence += profile.dimension.min(t as f64) * surprise;
            evidence -=
                (choices * (m - t) as f64 / m as f64).ln() + score.allowed.cost(pair) / k as f64;
        }
        // A fitted scale uses up one agreement.
        let change = (gauge.scale / self.setting.same_units - 1.0).abs();
        if change * profile.level > 2.0 * noise {
            evidence -= surprise;
        }
        let prior = (k * m) as f64 / ((n - k + 1) as f64 * (m - k + 1) as f64 * choices);
        let pinned = profile.dimension.min(k as f64 - 1.0);
        let probability = |surprise: &f64| 1.0 / (1.0 + (-pinned * surprise).exp() / prior);
        Finding { confidence: surprises.iter().map(probability).collect(), evidence, trial }
    }
}
