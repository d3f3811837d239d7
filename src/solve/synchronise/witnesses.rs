//! One input against a mean of others: the likeliest labels of its nodes, and how sure they are.
//!
//! An outlier agrees with one other input by chance, but not with a mean.

use super::presence::{Expectation, Presence};
use super::tuning::{EARLY, STEPS};
use crate::assignment::{Offer, likeliest_offers};
use crate::base::{Result, Run};
use crate::problem::partial::Pair;

/// Inputs of a kind that has a mean. A [`Pair`] is here a label and a node.
pub trait Inputs: Sync {
    /// What some inputs have in common, with its spread.
    type Mean: Sync;
    /// How one input strays from that.
    type Habit: Copy + Send + Sync;

    /// The number of nodes of each input.
    fn sizes(&self) -> Vec<usize>;

    fn mean(&self, witnesses: &Witnesses<Self::Habit>, run: &Run) -> Result<Self::Mean>;

    /// Whether `input` is small enough for [`Self::beam`].
    fn has_beam(&self, witnesses: &Witnesses<Self::Habit>, input: usize) -> bool;

    /// Its likeliest labellings with `labels`, each of which has a worth in log odds. Some are `known`.
    fn beam(
        &self,
        mean: &Self::Mean,
        input: usize,
        labels: &[(u32, f64)],
        known: &[Vec<Pair>],
        run: &Run,
    ) -> Result<Vec<Vec<Pair>>>;

    /// `None` if `pairs` are too few, or ruled out.
    fn weigh(
        &self,
        mean: &Self::Mean,
        input: usize,
        pairs: &[Pair],
        run: &Run,
    ) -> Result<Option<Weighing<Self::Habit>>>;
}

/// What a mean says of some pairs.
pub struct Weighing<H> {
    /// The log of how many times likelier their nodes are with these labels than as outliers.
    pub gain: f64,
    /// The same for each plausible pair, given the others, as a negative cost.
    pub offers: Vec<Offer>,
    pub habit: H,
}

/// An input that has its labels.
pub struct Witness<H> {
    pub input: usize,
    /// In the order of the labels.
    pub pairs: Vec<Pair>,
    pub habit: Option<H>,
}

/// The inputs that a mean is made of. Each has labels in common with those before it.
pub struct Witnesses<H> {
    pub all: Vec<Witness<H>>,
    /// For each label, a bit for each of them that holds it.
    pub holders: Vec<u32>,
    pub presence: Presence,
}

/// A labelling of one input.
#[derive(Clone)]
pub struct Reading<H> {
    pub pairs: Vec<Pair>,
    /// For each of them, its probability if the whole is right, and its gain over an outlier.
    pub odds: Vec<(f64, f64)>,
    /// The log of the odds that the input is one more of the witnesses' kind, with these labels.
    pub evidence: f64,
    pub habit: H,
}

impl<H: Copy> Witnesses<H> {
    /// How many of them hold `label`.
    pub fn count(&self, label: usize) -> usize {
        self.holders[label].count_ones() as usize
    }

    /// The labels that are no rarities.
    pub fn common(&self) -> Vec<u32> {
        let most = (0..self.holders.len()).map(|label| self.count(label)).max().unwrap_or(0);
        let least = most.div_ceil(3).max(if self.all.len() > EARLY { 2 } else { 1 }).min(most);
        (0..self.holders.len() as u32).filter(|&l| self.count(l as usize) >= least).collect()
    }

    /// The best reading of an input of `size` nodes that `start` leads to. It alternates between
    /// weighing the pairs and choosing them.
    pub fn climb(
        &self,
        size: usize,
        start: &[Pair],
        weigh: impl Fn(&[Pair]) -> Result<Option<Weighing<H>>>,
        run: &Run,
    ) -> Result<Option<Reading<H>>> {
        let (mut pairs, mut best) = (start.to_vec(), None::<Reading<H>>);
        for _ in 0..STEPS {
            let Some(Weighing { gain, mut offers, habit }) = weigh(&pairs)? else { break };
            let Expectation { prior, odds, crowd } = self.presence.of(&pairs, size);
            let evidence = gain + prior;
            if best.as_ref().is_some_and(|best| evidence < best.evidence + 0.1) {
                break;
            }
            let presence = |label: u32| odds[label as usize];
            offers.iter_mut().for_each(|offer| offer.cost += crowd - presence(offer.pair[0]));
            offers.sort_unstable_by_key(|offer| offer.pair);
            let chosen = likeliest_offers(&offers, size, run)?;
            let odds = |pair: &Pair| {
                let kept = chosen.binary_search_by_key(pair, |entry| entry.0);
                let offer = offers.binary_search_by_key(pair, |offer| offer.pair);
                let gain = offer.map_or(0.0, |at| -offers[at].cost - presence(pair[0]));
                (kept.map_or(0.0, |at| chosen[at].1), gain)
            };
            let next = Vec::from_iter(chosen.iter().map(|entry| entry.0));
            let is_settled = next == pairs;
            best = Some(Reading { odds: pairs.iter().map(odds).collect(), pairs, evidence, habit });
            if is_settled {
                break;
            }
            pairs = next;
        }
        Ok(best)
    }
}
