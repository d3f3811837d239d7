//! The maps of some pairs of inputs, which labelling starts from.

use std::collections::BTreeMap;

use super::routes::{Relations, Routes};
use super::tuning::{PARTNER_STEPS, ROUTE_ODDS};
use crate::base::{Order, Result, Run, UNMATCHED, inverse_map, matched_pairs};
use crate::solve::confidence::log_odds;

/// The pairs of `count` inputs that are matched, each with the lower number first.
pub fn partners(count: usize) -> Vec<[u32; 2]> {
    let from = |i: usize| PARTNER_STEPS.map(|step| [i, (i + step) % count]);
    let ordered = |[i, j]: [usize; 2]| (i != j).then_some([i.min(j) as u32, i.max(j) as u32]);
    let mut pairs = Vec::from_iter((0..count).flat_map(from).filter_map(ordered));
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// A map from one input to another.
#[derive(Clone)]
pub struct PairMap {
    pub map: Vec<u32>,
    /// The probability of each source's pair, and that most are right.
    pub confidence: Vec<f64>,
    pub whole: f64,
}

/// The maps of the pairs, both ways.
pub struct Maps {
    pub all: BTreeMap<[usize; 2], PairMap>,
    /// Of each input, the surest first.
    pub partners: Vec<Vec<usize>>,
}

impl Maps {
    pub fn new(given: Vec<([usize; 2], PairMap)>, sizes: &[usize]) -> Self {
        let (mut all, mut partners) = (BTreeMap::new(), vec![Vec::new(); sizes.len()]);
        for ([i, j], there) in given {
            let map = inverse_map(&there.map, sizes[j]);
            let confidence = |&node: &u32| there.confidence.get(node as usize).copied();
            let confidence = map.iter().map(|node| confidence(node).unwrap_or(0.0)).collect();
            all.insert([j, i], PairMap { map, confidence, whole: there.whole });
            all.insert([i, j], there);
            partners[i].push(j);
            partners[j].push(i);
        }
        for (i, own) in partners.iter_mut().enumerate() {
            own.sort_falling(|&j| all[&[i, j]].whole);
        }
        Self { all, partners }
    }

    /// Each pair, with its log odds once its routes have had their say.
    pub fn strengths(&self, run: &Run) -> Result<Vec<([usize; 2], f64)>> {
        let pairs = Vec::from_iter(self.all.iter().filter(|(pair, _)| pair[0] < pair[1]));
        run.try_map(pairs.len(), |at| {
            let (&pair, own) = pairs[at];
            let support = Routes::new(self, pair, &self.partners).support(&own.map);
            // Of two pairs that are sure, the one with more nodes is the better start.
            let size = own.confidence.iter().sum::<f64>().ln_1p();
            Ok((pair, log_odds(own.whole) + ROUTE_ODDS * support as f64 + size))
        })
    }
}

impl Relations for Maps {
    type Relation = Vec<u32>;

    fn through(&self, [i, j]: [usize; 2], middle: usize) -> Option<Vec<u32>> {
        let (first, second) = (self.all.get(&[i, middle])?, self.all.get(&[middle, j])?);
        let onward = |&node: &u32| second.map.get(node as usize).copied().unwrap_or(UNMATCHED);
        Some(first.map.iter().map(onward).collect())
    }

    fn agree(&self, _: [usize; 2], [first, second]: [&Vec<u32>; 2]) -> bool {
        let same = matched_pairs(first).filter(|&(i, j)| second[i] as usize == j).count();
        2 * same > matched_pairs(first).count()
    }
}
