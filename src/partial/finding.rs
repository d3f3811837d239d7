//! A finished partial matching, and the evidence that it is no accident.

use super::Trial;
use crate::base::{Result, Run, UNMATCHED, matched_pairs};

/// A source and a target.
pub type Pair = [u32; 2];

/// Evidence above which a matching is taken to be real.
const SIGNIFICANT: f64 = 12.0;

/// A finished partial matching.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The pairs, in the order of their sources.
    pub trial: Trial,
    /// For each pair, the probability that it is right if the matching as a whole is.
    pub confidence: Vec<f64>,
    /// The log of the odds that the sides are related like this, and not by chance. Unlike
    /// energies, these compare across tolerances.
    pub evidence: f64,
}

impl Finding {
    /// Whether chance is ruled out.
    pub fn is_significant(&self) -> bool {
        self.evidence > SIGNIFICANT
    }

    /// Whether `pair` is matched.
    pub fn holds(&self, pair: Pair) -> bool {
        self.trial.pairs.binary_search(&pair).is_ok()
    }

    /// The confidence in `pair`, if it is matched.
    pub fn confidence_in(&self, pair: Pair) -> Option<f64> {
        self.trial.pairs.binary_search(&pair).ok().map(|at| self.confidence[at])
    }

    /// The share of `pairs` whose source or target is matched in another way.
    pub fn clashes(&self, pairs: &[Pair]) -> f64 {
        let mut targets: Vec<u32> = self.trial.pairs.iter().map(|pair| pair[1]).collect();
        targets.sort_unstable();
        let is_taken = |&[i, j]: &Pair| {
            targets.binary_search(&j).is_ok()
                || self.trial.pairs.binary_search_by_key(&i, |pair| pair[0]).is_ok()
        };
        pairs.iter().filter(|&pair| is_taken(pair) && !self.holds(*pair)).count() as f64
            / pairs.len() as f64
    }

    /// Whether at least half of `pairs` are matched.
    pub fn covers(&self, pairs: &[Pair]) -> bool {
        2 * pairs.iter().filter(|&&pair| self.holds(pair)).count() >= pairs.len()
    }
}

/// The distinct findings of a search.
#[derive(Default)]
pub(super) struct Findings {
    /// Best first, each with the number of starts that led to it.
    ranked: Vec<(Finding, usize)>,
}

impl Findings {
    pub fn iter(&self) -> impl Iterator<Item = &Finding> {
        self.ranked.iter().map(|(finding, _)| finding)
    }

    pub fn best(&self) -> Option<&Finding> {
        self.iter().next()
    }

    /// Whether the best is real, and common enough that a better one would have shown up too.
    pub fn is_settled(&self) -> bool {
        self.ranked.first().is_some_and(|(best, starts)| best.is_significant() && *starts > 1)
    }

    /// Counts `pairs` toward a real finding that holds them already, if there is one.
    pub fn absorb(&mut self, pairs: &[Pair]) -> bool {
        let mut real = self.ranked.iter_mut().filter(|(found, _)| found.is_significant());
        real.find(|(found, _)| found.covers(pairs)).map(|(_, starts)| *starts += 1).is_some()
    }

    pub fn add(&mut self, finding: Option<Finding>) {
        let Some(finding) = finding else { return };
        let pairs = &finding.trial.pairs;
        let alike = |old: &Finding| old.covers(pairs) && finding.covers(&old.trial.pairs);
        match self.ranked.iter_mut().find(|(old, _)| alike(old)) {
            Some((old, starts)) if old.evidence >= finding.evidence => *starts += 1,
            Some(entry) => *entry = (finding, entry.1 + 1),
            None => self.ranked.push((finding, 1)),
        }
        self.ranked.sort_by(|x, y| y.0.evidence.total_cmp(&x.0.evidence));
    }
}

/// A model of how the two sides are related.
pub trait Judge: Sync {
    /// Whether the options allow a matching that holds `pairs`.
    fn admits(&self, pairs: &[Pair]) -> bool;

    /// Extends `trial` to all nodes, and weighs it. If the job stops, this gives what it has.
    fn finish(&self, trial: Trial, run: &Run) -> Result<Option<Finding>>;
}

/// The log of the binomial coefficient.
pub fn log_choose(n: usize, k: usize) -> f64 {
    (0..k.min(n)).map(|t| ((n - t) as f64 / (t + 1) as f64).ln()).sum()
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
