//! A refined partial matching, and the evidence that it is no accident.

use super::inliers::Inliers;
use crate::base::{Result, Run};
use crate::problem::partial::Pair;
use crate::solve::SIGNIFICANT;

/// A refined partial matching.
#[derive(Clone, Debug)]
pub struct Hypothesis<F> {
    /// The pairs, in the order of their sources.
    pub inliers: Inliers,
    /// For each pair, the probability that it is right if the matching as a whole is.
    pub confidence: Vec<f64>,
    /// The log of the odds that the sides are related like this, and not by chance. It counts every
    /// matching that could have been tried, so a longer search does not flatter it. Unlike
    /// energies, these compare across tolerances.
    pub evidence: f64,
    /// How many starts led to it.
    pub starts: usize,
    /// What the estimator fitted to the pairs.
    pub fitted: F,
}

impl<F> Hypothesis<F> {
    /// Whether chance is ruled out.
    pub fn is_significant(&self) -> bool {
        self.evidence > SIGNIFICANT
    }

    /// The confidence in `pair`, if it is matched.
    pub fn confidence_in(&self, pair: Pair) -> Option<f64> {
        self.inliers.pairs.binary_search(&pair).ok().map(|at| self.confidence[at])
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
        self.covers(&other.inliers.pairs) && other.covers(&self.inliers.pairs)
    }

    /// Whether so many of the `other`'s nodes are matched in another way that only one can be true.
    pub fn is_rival_of(&self, other: &Self) -> bool {
        let mut targets: Vec<u32> = self.inliers.pairs.iter().map(|pair| pair[1]).collect();
        targets.sort_unstable();
        let is_taken = |&[i, j]: &Pair| {
            targets.binary_search(&j).is_ok()
                || self.inliers.pairs.binary_search_by_key(&i, |pair| pair[0]).is_ok()
        };
        let clashes = |pair: &&Pair| is_taken(pair) && self.confidence_in(**pair).is_none();
        4 * other.inliers.pairs.iter().filter(clashes).count() > other.inliers.pairs.len()
    }

    /// Whether this is a real rival of `best` with nearly its evidence.
    pub(super) fn ties_with(&self, best: &Self) -> bool {
        self.is_significant() && self.evidence > 0.9 * best.evidence && best.is_rival_of(self)
    }

    /// The same matching with another model.
    pub fn with_fitted<G>(self, fitted: G) -> Hypothesis<G> {
        let Self { inliers, confidence, evidence, starts, .. } = self;
        Hypothesis { inliers, confidence, evidence, starts, fitted }
    }
}

/// A view of how the two sides may be related.
pub trait Estimator: Sync {
    /// What it fits to a matching.
    type Fitted;

    /// Whether the options allow a matching that grows from `pairs`.
    fn admits_seed(&self, pairs: &[Pair]) -> bool;

    /// Extends `inliers` to all nodes, and weighs it. If the job stops, this gives what it has.
    fn refine(&self, inliers: Inliers, run: &Run) -> Result<Option<Hypothesis<Self::Fitted>>>;

    /// Whether `found` is of a kind that must prove more than others, as a mirror image must.
    fn is_penalised(&self, found: &Hypothesis<Self::Fitted>) -> bool;
}
