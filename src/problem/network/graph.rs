//! A graph as lists of neighbours, numbered by falling degree.

use std::ops::Range;

use rand::RngExt;

use crate::base::random::{Random, mix};
use crate::base::{Lists, MatrixRef, Result, Run, gather, inverse_map};

/// The weights of the edges out and in between two nodes, in units of the typical edge.
pub type Weights = [f32; 2];

/// How alike two links are: 1 if they are equal, and near 0 if they share no direction or differ
/// much in weight.
#[inline]
pub fn agreement([a, b]: Weights, [c, d]: Weights) -> f32 {
    (2.0 * (a * c + b * d) / (a * a + b * b + c * c + d * d)).max(0.01)
}

/// Two nodes are linked if there is an edge between them in either direction.
pub struct Graph {
    ends: Lists<u32>,
    /// Empty if every link is an undirected edge of the typical weight.
    weights: Vec<Weights>,
    /// The weight of each node's edge to itself.
    pub loops: Vec<f32>,
    /// What the nodes are sorted by: about the logarithm of the degree.
    keys: Vec<f32>,
    /// The caller's number of each node, and the other way round.
    pub names: Vec<u32>,
    pub places: Vec<u32>,
}

impl Graph {
    /// The typical edge of `matrix` weighs `unit`. Nodes that tie are ordered at random, so that
    /// the caller's order says nothing.
    pub fn new(matrix: MatrixRef, unit: f64, random: &mut Random, run: &Run) -> Result<Self> {
        let n = matrix.shape().0;
        let scaled = |value: f64| (value / unit).abs().clamp(1e-9, 1e9).copysign(value) as f32;
        let edges = |i: usize| {
            let edges = matrix.stored_row(i).filter(move |&(k, value)| k != i && value != 0.0);
            edges.map(move |(k, value)| (i as u32, k as u32, scaled(value)))
        };
        // In a symmetric matrix, the hashes of the edges there and back cancel.
        let hash = |i: u32, k: u32, weight: f32| {
            mix(mix(u64::from(i) << 32 | u64::from(k)) ^ u64::from(weight.to_bits()))
        };
        let mut imbalance = 0_u64;
        let undirected = |i: usize, links: &mut Vec<_>| {
            edges(i).for_each(|(i, k, weight)| {
                imbalance =
                    imbalance.wrapping_add(hash(i, k, weight)).wrapping_sub(hash(k, i, weight));
                links.push((k, [weight; 2]));
            });
        };
        let mut given = Lists::from_fn(n, undirected, run)?;
        if imbalance != 0 {
            drop(given);
            let halves = |(i, k, weight)| [(i, (k, [weight, 0.0])), (k, (i, [0.0, weight]))];
            let join = |link: &mut (u32, Weights), (_, half): (u32, Weights)| {
                link.1 = [link.1[0] + half[0], link.1[1] + half[1]];
            };
            given = Lists::group(n, || (0..n).flat_map(edges).flat_map(halves), run)?;
            given = given.merged_by(|link| link.0, join, run)?;
        }

        let sizes: Vec<f32> = (0..n).map(|i| (1.0 + given[i].len() as f32).ln()).collect();
        let ranked = |i: usize| {
            let around: f64 = given[i].iter().map(|link| f64::from(sizes[link.0 as usize])).sum();
            let key = sizes[i] + 0.01 * around as f32 / given[i].len().max(1) as f32;
            (key, random.random::<u32>(), i as u32)
        };
        let mut order = gather((0..n).map(ranked), run)?;
        order.sort_unstable_by(|x, y| y.0.total_cmp(&x.0).then(x.1.cmp(&y.1)));
        let (keys, names): (Vec<f32>, Vec<u32>) =
            order.into_iter().map(|(key, _, i)| (key, i)).unzip();
        let places = inverse_map(&names, n);

        let renumbered = |i: usize, links: &mut Vec<_>| {
            links.extend(
                given[names[i] as usize].iter().map(|&(k, link)| (places[k as usize], link)),
            );
            links.sort_unstable_by_key(|link| link.0);
        };
        let links = Lists::from_fn(n, renumbered, run)?;
        drop(given);
        let (ends, mut weights) = links.unzip(run)?;
        if weights.iter().all(|&link| link == [1.0; 2]) {
            weights = Vec::new();
        }
        let own = |&i: &u32| {
            Some(matrix.at(i as usize, i as usize)).filter(|&x| x != 0.0).map_or(0.0, scaled)
        };
        Ok(Self { ends, weights, loops: names.iter().map(own).collect(), keys, names, places })
    }

    pub fn nodes(&self) -> usize {
        self.ends.count()
    }

    pub fn links(&self) -> usize {
        self.ends.total() / 2
    }

    pub fn is_plain(&self) -> bool {
        self.weights.is_empty()
    }

    /// The numbers of the links of node `i`.
    #[inline]
    pub fn span(&self, i: usize) -> Range<usize> {
        self.ends.span(i)
    }

    #[inline]
    pub fn degree(&self, i: usize) -> usize {
        self.span(i).len()
    }

    /// The neighbours of `i`, in order.
    #[inline]
    pub fn ends(&self, i: usize) -> &[u32] {
        &self.ends[i]
    }

    #[inline]
    pub fn weights(&self, link: usize) -> Weights {
        self.weights.get(link).copied().unwrap_or([1.0; 2])
    }

    /// The neighbours of `i`, each with its link's weights.
    #[inline]
    pub fn of(&self, i: usize) -> impl Iterator<Item = (usize, Weights)> + '_ {
        self.ends(i).iter().zip(self.span(i)).map(|(&k, link)| (k as usize, self.weights(link)))
    }

    /// The link from `i` to `k`, if there is one.
    #[inline]
    pub fn between(&self, i: usize, k: u32) -> Option<Weights> {
        self.ends(i).binary_search(&k).ok().map(|at| self.weights(self.span(i).start + at))
    }

    /// The place among these nodes of those that are like node `i` of `other`, if that had `degree`
    /// links.
    pub fn peer(&self, other: &Self, i: usize, degree: usize) -> u32 {
        let shift = ((1 + degree) as f32 / (1 + other.degree(i)) as f32).ln();
        self.keys.partition_point(|&key| key > other.keys[i] + shift) as u32
    }

    /// The nodes around `centre` with their numbers of hops, the nearest first, for as long as
    /// `goes_on(count, hops)`. `is_seen` is all false before and after.
    pub fn breadth_first(
        &self,
        centre: u32,
        is_seen: &mut [bool],
        goes_on: impl Fn(usize, u32) -> bool,
    ) -> Vec<(u32, u32)> {
        let (mut reached, mut done) = (vec![(centre, 0)], 0);
        is_seen[centre as usize] = true;
        while let Some(&(i, far)) = reached.get(done) {
            for &k in self.ends(i as usize) {
                if !goes_on(reached.len(), far + 1) {
                    break;
                }
                if !std::mem::replace(&mut is_seen[k as usize], true) {
                    reached.push((k, far + 1));
                }
            }
            done += 1;
        }
        reached.iter().for_each(|&(k, _)| is_seen[k as usize] = false);
        reached
    }
}
