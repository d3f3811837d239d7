//! The probability that each pair of a map between two networks is right.

use super::links::Links;
use super::node_map::NodeMap;
use super::tuning::{CONFIDENCE_WEIGHTS, ODDS_OF_AN_EDGE};
use super::votes::Ballot;
use crate::base::{Result, Run, UNMATCHED, random};

/// Colour refinement tells nodes apart by what lies up to this many edges away.
const MOST_REFINEMENTS: usize = 24;

/// What speaks for one pair.
#[derive(Clone, Copy, Default)]
pub struct PairVerdict {
    /// The probability that the source belongs there, or at a target that fits as well.
    pub fits: f32,
    /// The pair's share among those targets.
    pub share: f32,
}

/// A pair's links to other matched nodes: how many it keeps, and how many each side has.
#[derive(Clone, Copy, Default)]
struct LinkCounts {
    kept: f32,
    degrees: [f32; 2],
}

impl LinkCounts {
    fn of(nodes: &NodeMap, i: usize) -> Self {
        let j = nodes.map[i];
        if j == UNMATCHED {
            return Self::default();
        }
        let matched = |ends: &[u32], map: &[u32]| {
            ends.iter().filter(|&&k| map[k as usize] != UNMATCHED).count() as f32
        };
        let (ours, theirs) = (nodes.sides.source.ends(i), nodes.sides.target.ends(j as usize));
        Self {
            kept: nodes.kept(i, j),
            degrees: [matched(ours, &nodes.map), matched(theirs, &nodes.owners)],
        }
    }

    fn share_kept(self) -> f32 {
        self.kept / (self.degrees[0] * self.degrees[1]).max(1.0).sqrt()
    }
}

/// The share of all links that is kept, beyond two a node: any two graphs have paths in common.
fn relatedness(counts: &[LinkCounts]) -> f32 {
    let beyond = |count: fn(&LinkCounts) -> f32| {
        1.0 + counts.iter().map(|own| f64::from(count(own) - 2.0).max(0.0)).sum::<f64>()
    };
    (beyond(|own| own.kept) / (beyond(|own| own.degrees[0]) * beyond(|own| own.degrees[1])).sqrt())
        as f32
}

pub fn verdicts(nodes: &NodeMap, run: &Run) -> Result<Vec<PairVerdict>> {
    let sides = nodes.sides;
    let counts = nodes.for_each_source(|_, i| LinkCounts::of(nodes, i), run)?;
    let firmness: Vec<f32> = counts.iter().map(|own| (own.kept / 2.0).max(1.0).ln()).collect();
    let firmness_around = mean_over_neighbours(&sides.source, &firmness, run)?;
    let relatedness = relatedness(&counts);
    let twins = [twins(nodes, 0, run)?, twins(nodes, 1, run)?];
    let verdict = |ballot: &mut Ballot, i: usize| match nodes.map[i] {
        UNMATCHED => PairVerdict::default(),
        j if j == sides.fixed[i] => PairVerdict { fits: 1.0, share: 1.0 },
        j => {
            let signs = [1.0, counts[i].share_kept(), firmness_around[i], relatedness];
            let log_odds: f32 =
                signs.iter().zip(CONFIDENCE_WEIGHTS).map(|(sign, weight)| sign * weight).sum();
            let rivals: f32 = nodes
                .rivals(i, ballot)
                .iter()
                .map(|(_, gain)| (ODDS_OF_AN_EDGE * gain).exp())
                .sum();
            let alike = twins[0][i].max(twins[1][j as usize]) as f32;
            PairVerdict {
                fits: 1.0 / (1.0 + (-log_odds).exp()),
                share: alike.max(1.0 + rivals).recip(),
            }
        }
    };
    nodes.for_each_source(verdict, run)
}

fn mean_over_neighbours(graph: &Links, values: &[f32], run: &Run) -> Result<Vec<f32>> {
    let sum = |i| graph.ends(i).iter().map(|&k| values[k as usize]).sum::<f32>();
    (0..graph.nodes())
        .map(|i| run.check_at(i).map(|()| sum(i) / graph.degree(i).max(1) as f32))
        .collect()
}

/// For each node of `side` 0 or 1, how many nodes of its graph colour refinement cannot tell from
/// it. Fixed pairs, descriptors and lists of candidates count as colours.
fn twins(nodes: &NodeMap, side: usize, run: &Run) -> Result<Vec<u32>> {
    let (sides, graph) = (nodes.sides, [&nodes.sides.source, &nodes.sides.target][side]);
    let hash = |seed: u64, values: &[f32]| {
        values.iter().fold(seed, |hash, x| random::mix(hash ^ u64::from(x.to_bits()) ^ 1 << 40))
    };
    let own = |i: usize| hash(hash(0, &[graph.loops[i]]), sides.descriptor(side, i));
    let mut colours: Vec<u64> = (0..graph.nodes()).map(own).collect();
    for i in 0..nodes.map.len() {
        let fixed = std::slice::from_ref(&sides.fixed[i]);
        let listed =
            if fixed[0] == UNMATCHED { sides.listed(i).unwrap_or_default() } else { fixed };
        for pair in listed.iter().map(|&j| [i, j as usize]) {
            colours[pair[side]] =
                colours[pair[side]].wrapping_add(random::mix(pair[1 - side] as u64 + 1));
        }
    }
    let mut sizes = class_sizes(&colours);
    for _ in 0..MOST_REFINEMENTS {
        let refined = |i: usize| {
            let seen =
                graph.of(i).filter(|_| sizes[i] > 1).map(|(k, link)| hash(colours[k], &link));
            run.check_at(i).map(|()| seen.fold(random::mix(colours[i] ^ 1), u64::wrapping_add))
        };
        colours = (0..graph.nodes()).map(refined).collect::<Result<_>>()?;
        let before = std::mem::replace(&mut sizes, class_sizes(&colours));
        if before == sizes {
            break;
        }
    }
    Ok(sizes)
}

fn class_sizes(colours: &[u64]) -> Vec<u32> {
    let mut sorted: Vec<(u64, usize)> = colours.iter().copied().zip(0..).collect();
    sorted.sort_unstable();
    let mut sizes = vec![0; colours.len()];
    for class in sorted.chunk_by(|x, y| x.0 == y.0) {
        class.iter().for_each(|&(_, i)| sizes[i] = class.len() as u32);
    }
    sizes
}
