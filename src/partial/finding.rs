//! A finished partial matching, and the evidence that it is no accident.

use super::trial::Trial;
use super::tuning::SIGNIFICANT;
use crate::base::{Result, Run, UNMATCHED, matched_pairs};

/// A source and a target.
pub type Pair = [u32; 2];

/// A finished partial matching.
#[derive(Clone, Debug)]
pub struct Finding<F> {
    /// The pairs, in the order of their sources.
    pub trial: Trial,
    /// For each pair, the probability that it is right if the matching as a whole is.
    pub confidence: Vec<f64>,
    /// The log of the odds that the sides are related like this, and not by chance. It counts every
    /// matching that could have been tried, so a longer search does not flatter it. Unlike
    /// energies, these compare across tolerances.
    pub evidence: f64,
    /// How many starts led to it.
    pub starts: usize,
    /// What the judge fitted to the pairs.
    pub form: F,
}

impl<F> Finding<F> {
    /// Whether chance is ruled out.
    pub fn is_significant(&self) -> bool {
        self.evidence > SIGNIFICANT
    }

    /// The confidence in `pair`, if it is matched.
    pub fn confidence_in(&self, pair: Pair) -> Option<f64> {
        self.trial.pairs.binary_search(&pair).ok().map(|at| self.confidence[at])
    }

    /// The share of `pairs` that are matched.
    pub fn share_held(&self, pairs: &[Pair]) -> f64 {
        let held = pairs.iter().filter(|&&pair| self.confidence_in(pair).is_some());
        held.count() as f64 / pairs.len().max(1) as f64
    }

    /// Whether at least half of `pairs` are matched.
    pub fn covers(&self, pairs: &[Pair]) -> bool {
        self.share_held(pairs) >= 0.5
    }

    /// Whether the two are one answer.
    pub fn is_alike(&self, other: &Self) -> bool {
        self.covers(&other.trial.pairs) && other.covers(&self.trial.pairs)
    }

    /// Whether so many of the `other`'s nodes are matched in another way that only one can be true.
    pub fn is_rival_of(&self, other: &Self) -> bool {
        let mut targets: Vec<u32> = self.trial.pairs.iter().map(|pair| pair[1]).collect();
        targets.sort_unstable();
        let is_taken = |&[i, j]: &Pair| {
            targets.binary_search(&j).is_ok()
                || self.trial.pairs.binary_search_by_key(&i, |pair| pair[0]).is_ok()
        };
        let clashes = |pair: &&Pair| is_taken(pair) && self.confidence_in(**pair).is_none();
        4 * other.trial.pairs.iter().filter(clashes).count() > other.trial.pairs.len()
    }

    /// Whether this is a real rival of `best` with nearly its evidence.
    pub(super) fn ties_with(&self, best: &Self) -> bool {
        self.is_significant() && self.evidence > 0.9 * best.evidence && best.is_rival_of(self)
    }

    /// The same matching with another form.
    pub fn with_form<G>(self, form: G) -> Finding<G> {
        let Self { trial, confidence, evidence, starts, .. } = self;
        Finding { trial, confidence, evidence, starts, form }
    }
}

/// A view of how the two sides may be related.
pub trait PartialJudge: Sync {
    /// What it fits to a matching.
    type Form;

    /// Whether the options allow a matching that grows from `pairs`.
    fn admits_seed(&self, pairs: &[Pair]) -> bool;

    /// Extends `trial` to all nodes, and weighs it. If the job stops, this gives what it has.
    fn finish(&self, trial: Trial, run: &Run) -> Result<Option<Finding<Self::Form>>>;

    /// Whether `found` is of a kind that must prove more than others, as a mirror image must.
    fn is_handicapped(&self, found: &Finding<Self::Form>) -> bool;
}

/// The log of the binomial coefficient.
pub fn log_choose(n: usize, k: usize) -> f64 {
    (0..k.min(n.saturating_sub(k))).map(|t| ((n - t) as f64 / (t + 1) as f64).ln()).sum()
}

/// The matched pairs of `map`.
pub fn pairs_of(map: &[u32]) -> Vec<Pair> {
    matched_pairs(map).map(|(i, j)| [i as u32, j as u32]).collect()
}

/// The map of `n` sources that holds `pairs`.
pub fn map_of(pairs: &[Pair], n: usize) -> Vec<u32> {
    let mut map = vec![UNMATCHED; n];
    pairs.iter().for_each(|&[i, j]| map[i as usize] = j);
    map
}
