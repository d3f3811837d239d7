//! Pair exchange on sparse graphs. A move costs only as much as its nodes have edges, and only
//! moves that would bring an edge onto an edge are tried.

use rand::RngExt;

use super::tuning::{ANNEALING_SWEEPS, WARMTH};
use crate::base::random::Random;
use crate::base::{Run, SparseMatrix, UNMATCHED, inverse_map, quantile};
use crate::problem::Network;

/// Exchanges targets between nodes, at first also for a small loss, and returns by how much the
/// cost fell. `map` is injective, and is kept if the cost would rise. Dense graphs are left alone.
pub fn anneal(network: &Network, map: &mut Vec<u32>, random: &mut Random, run: &Run) -> f64 {
    let (Some(sources), Some(targets)) = (&network.source.edges, &network.target.edges) else {
        return 0.0;
    };
    let (n, m) = network.shape();
    let owners = inverse_map(map, m);
    let mut state = Exchange { network, edges: [sources, targets], map: map.clone(), owners };
    let unit = network.weight * typical_weight(&sources[0]) * typical_weight(&targets[0]);
    let (mut gain, mut best) = (0.0, 0.0);
    for sweep in 0..ANNEALING_SWEEPS {
        let temperature =
            unit * WARMTH * (1.0 - 1.2 * sweep as f32 / ANNEALING_SWEEPS as f32).max(0.0);
        run.report("exchanging pairs", sweep as f64 / ANNEALING_SWEEPS as f64);
        for i in 0..n {
            if run.check_at(sweep * n + i).is_err() {
                return best;
            }
            let j = state.proposal(i, random);
            let change = state.change(i, j);
            if change <= 0.0 || change < -temperature * random.random::<f32>().ln() {
                state.apply(i, j);
                gain -= f64::from(change);
            }
        }
        if gain > best + 1e-3 * f64::from(unit) {
            best = gain;
            map.clone_from(&state.map);
        }
    }
    best
}

/// The median magnitude of the edges.
fn typical_weight(edges: &SparseMatrix) -> f32 {
    let mut weights: Vec<f64> = edges.entries().map(|edge| edge.2.abs()).collect();
    quantile(&mut weights, 0.5).unwrap_or(0.0) as f32
}

struct Exchange<'a> {
    network: &'a Network<'a>,
    /// Of the source and the target, out and in.
    edges: [&'a [SparseMatrix; 2]; 2],
    map: Vec<u32>,
    owners: Vec<u32>,
}

impl Exchange<'_> {
    /// A target beside that of a neighbour of `i`, or now and then any.
    fn proposal(&self, i: usize, random: &mut Random) -> usize {
        let bits: u64 = random.random();
        let (way, draws) = ((bits & 1) as usize, [bits >> 8 & 0xfff_ffff, bits >> 36]);
        let pick = |count: usize, draw: u64| ((draw * count as u64) >> 28) as usize;
        let among = |nodes: &[u32], draw| nodes.get(pick(nodes.len(), draw)).copied();
        let neighbour = among(self.edges[0][way].row(i).0, draws[0]).filter(|_| bits & 14 != 0);
        let beside =
            |k: u32| among(self.edges[1][1 - way].row(self.map[k as usize] as usize).0, draws[1]);
        neighbour.and_then(beside).map_or(pick(self.owners.len(), draws[1]), |j| j as usize)
    }

    /// How the cost changes if `i` takes `j`, whose owner takes the target of `i`.
    fn change(&self, i: usize, j: usize) -> f32 {
        let (network, from, other) = (self.network, self.map[i] as usize, self.owners[j]);
        if from == j {
            return 0.0;
        }
        let own = |i: usize, from, to| network.alone(i, to) - network.alone(i, from);
        let (overlap, alone) = (self.overlap_gained(i, other, from, j), own(i, from, j));
        if other == UNMATCHED {
            let squares = self.squares_at(j, from) - self.squares_at(from, j);
            return alone + network.weight * (network.square * squares - overlap);
        }
        let (a, b, k) = (&network.source.matrix, &network.target.matrix, other as usize);
        let turned = (a[(i, k)] - a[(k, i)]) * (b[(j, from)] - b[(from, j)]);
        let overlap = overlap + self.overlap_gained(k, i as u32, j, from) + turned;
        alone + own(k, j, from) - network.weight * overlap
    }

    /// How Σ a·b over the edges of `i`, but for those with `other`, grows if it moves.
    fn overlap_gained(&self, i: usize, other: u32, from: usize, to: usize) -> f32 {
        let b = &self.network.target.matrix;
        let along = |way: usize, gained: &dyn Fn(usize) -> f32| {
            let (nodes, weights) = self.edges[0][way].row(i);
            let edges = nodes.iter().zip(weights).filter(|(k, _)| **k != other);
            edges.map(|(&k, &a)| a as f32 * gained(self.map[k as usize] as usize)).sum::<f32>()
        };
        let outward = along(0, &|l| b[(to, l)] - b[(from, l)]);
        outward
            + if self.network.source.is_symmetric && self.network.target.is_symmetric {
                outward
            } else {
                along(1, &|l| b[(l, to)] - b[(l, from)])
            }
    }

    /// Σ b² over the edges between `j` and the targets in use, but for `other`.
    fn squares_at(&self, j: usize, other: usize) -> f32 {
        let edges =
            self.edges[1].iter().flat_map(|edges| edges.row(j).0.iter().zip(edges.row(j).1));
        let used =
            edges.filter(|(l, _)| **l as usize != other && self.owners[**l as usize] != UNMATCHED);
        used.map(|(_, &b)| (b * b) as f32).sum()
    }

    fn apply(&mut self, i: usize, j: usize) {
        let from = std::mem::replace(&mut self.map[i], j as u32);
        let other = std::mem::replace(&mut self.owners[j], i as u32);
        self.owners[from as usize] = other;
        if other != UNMATCHED {
            self.map[other as usize] = from;
        }
    }
}
