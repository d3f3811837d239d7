//! The edges between neighbouring points of a plane. Between two objects of one kind, their
//! directions and who is next to whom last better than any distance.

use std::ops::Range;

use super::tuning::{FAINTEST, GAP_POWER, RANK_POWER};
use crate::geometry::{Point, squared_distance};
use crate::registration::median;

/// An edge, seen from its start.
#[derive(Clone, Copy)]
pub struct Edge {
    pub end: usize,
    /// About 1 between nearest neighbours, and less for a long edge or one that passes by a point.
    pub weight: f32,
    /// In units of the usual gap between neighbours.
    pub log_length: f32,
    pub angle: f32,
}

/// The edges among some points, which are followed by spare nodes that have none.
pub struct NeighbourGraph {
    /// In the order of their starts.
    pub edges: Vec<Edge>,
    /// The points around their mean, at a root mean square radius of 1.
    pub outline: Vec<[f32; 2]>,
    firsts: Vec<usize>,
    /// The edge between each two nodes.
    numbers: Vec<Option<u32>>,
}

impl NeighbourGraph {
    /// For at least five `places`, padded to `size` nodes, and with y reversed if `mirrored`.
    pub fn new(places: &[Point], size: usize, mirrored: bool) -> Self {
        let (n, side, unit) = (places.len(), if mirrored { -1.0 } else { 1.0 }, usual_gap(places));
        let (mut edges, mut firsts, mut numbers) = (Vec::new(), vec![0], vec![None; size * size]);
        for i in 0..n {
            for k in (0..n).filter(|&k| k != i) {
                let weight = weight(places, i, k);
                if weight > FAINTEST {
                    let (x, y) =
                        (places[k][0] - places[i][0], side * (places[k][1] - places[i][1]));
                    let log_length = (squared(places, i, k).sqrt() / unit + 0.1).ln() as f32;
                    let (weight, angle) = (weight as f32, y.atan2(x) as f32);
                    numbers[i * size + k] = Some(edges.len() as u32);
                    edges.push(Edge { end: k, weight, log_length, angle });
                }
            }
            firsts.push(edges.len());
        }
        firsts.resize(size + 1, edges.len());
        Self { edges, outline: outline(places, side), firsts, numbers }
    }

    /// The numbers of the edges that start at `node`.
    #[inline]
    pub fn from(&self, node: usize) -> Range<usize> {
        self.firsts[node]..self.firsts[node + 1]
    }

    /// The number of the edge between two nodes.
    #[inline]
    pub fn between(&self, from: usize, to: usize) -> Option<usize> {
        self.numbers[from * (self.firsts.len() - 1) + to].map(|number| number as usize)
    }

    /// What the edges of `node` earn against a copy.
    pub fn strength(&self, node: usize) -> f32 {
        self.edges[self.from(node)].iter().map(|edge| edge.weight.powi(2)).sum()
    }
}

/// The squared distance between two points, which is never 0.
fn squared(places: &[Point], i: usize, k: usize) -> f64 {
    squared_distance(places[i], places[k]) + 1e-12
}

/// The median of the points' mean distances to their four nearest others.
fn usual_gap(places: &[Point]) -> f64 {
    median((0..places.len()).map(|i| {
        let mut gaps: Vec<f64> = (0..places.len()).map(|k| squared(places, i, k).sqrt()).collect();
        gaps.sort_unstable_by(f64::total_cmp);
        gaps[1..5].iter().sum::<f64>() / 4.0
    }))
}

/// See [`Edge::weight`].
fn weight(places: &[Point], i: usize, k: usize) -> f64 {
    let (points, length) = (0..places.len(), squared(places, i, k));
    let detours = points.clone().map(|l| squared(places, i, l) + squared(places, l, k));
    // 1 if no point lies in the circle on the edge, and ½ if one lies in its middle.
    let clearance = (detours.fold(f64::INFINITY, f64::min) / length).min(1.0);
    let nearer_to = |end| points.clone().filter(|&l| squared(places, end, l) < length).count();
    let remoteness = (nearer_to(i) + nearer_to(k) + 2) as f64 / 6.0;
    clearance.powi(GAP_POWER) * remoteness.powf(-RANK_POWER)
}

fn outline(places: &[Point], side: f64) -> Vec<[f32; 2]> {
    let count = places.len() as f64;
    let mean = places.iter().sum::<Point>() / count;
    let radius = (places.iter().map(|&x| squared_distance(x, mean)).sum::<f64>() / count).sqrt();
    let standard =
        |x: &Point| [x[0] - mean[0], side * (x[1] - mean[1])].map(|c| (c / radius) as f32);
    places.iter().map(standard).collect()
}
