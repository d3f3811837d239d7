//! The energy between two graphs at one turn, and how softassign and annealed exchanges raise it.
//! It is in Lawler's form, with an entry for each two edges, which no two affinities can stand for.

use std::f32::consts::TAU;

use rand::RngExt;

use super::graph::NeighbourGraph;
use super::tuning::{ANGLE_RATE, COST_WEIGHT, LENGTH_RATE, OUTLINE_PULL, SHARPNESS, SOFT_STEPS};
use crate::assignment::cheapest_map;
use crate::base::random::Random;
use crate::base::vector::dot;
use crate::base::{Matrix, Result, Run};
use crate::problem::partial::AllowedPairs;
use crate::solve::{Iterate, SINKHORN_SWEEPS, sinkhorn};

/// What a forbidden pair earns.
const FORBIDDEN: f32 = -20.0;

/// What each edge of the source earns on each edge of the target.
pub struct EdgeScore<'a> {
    graphs: [&'a NeighbourGraph; 2],
    size: usize,
    turn: f32,
    earnings: Matrix<f32>,
    /// What each pair of nodes earns by its descriptors.
    own: &'a Matrix<f32>,
}

/// The `own` earnings of [`EdgeScore`], for `size` nodes a side.
pub fn own_earnings(allowed: &AllowedPairs, (n, m): (usize, usize)) -> Result<Matrix<f32>> {
    Matrix::from_fn(n.max(m), n.max(m), |i, j| match i < n && j < m {
        true => (-COST_WEIGHT * allowed.cost([i as u32, j as u32]) as f32).max(FORBIDDEN),
        false => 0.0,
    })
}

/// An angle between −π and π.
fn wrapped(angle: f32) -> f32 {
    angle - TAU * ((angle / TAU + 8.5) as i32 - 8) as f32
}

impl<'a> EdgeScore<'a> {
    pub fn new(graphs: [&'a NeighbourGraph; 2], own: &'a Matrix<f32>, turn: f32) -> Result<Self> {
        let [source, target] = graphs.map(|graph| &graph.edges);
        let earnings = Matrix::from_fn(source.len(), target.len(), |e, f| {
            let (here, there) = (source[e], target[f]);
            let misfit = LENGTH_RATE * (here.log_length - there.log_length).abs()
                + ANGLE_RATE * wrapped(there.angle - here.angle - turn).abs();
            here.weight * there.weight * (-misfit).exp()
        })?;
        Ok(Self { graphs, size: own.rows(), turn, earnings, own })
    }

    /// What the edge between sources `i` and `k` earns on that between targets `j` and `l`.
    #[inline]
    fn earning(&self, [i, k]: [usize; 2], [j, l]: [usize; 2]) -> f32 {
        let edges =
            self.graphs[0].between(i, k).and_then(|e| Some((e, self.graphs[1].between(j, l)?)));
        edges.map_or(0.0, |edges| self.earnings[edges])
    }

    /// What the edges of source `i` earn under `map`.
    pub fn support(&self, map: &[usize], i: usize) -> f32 {
        let ends = self.graphs[0].edges[self.graphs[0].from(i)].iter().map(|edge| edge.end);
        ends.map(|k| self.earning([i, k], [map[i], map[k]])).sum()
    }

    /// What the permutation `map` earns.
    pub fn total(&self, map: &[usize]) -> f32 {
        (0..self.size).map(|i| 0.5 * self.support(map, i) + self.own[(i, map[i])]).sum()
    }

    /// The turn that suits `map`.
    pub fn turn_of(&self, map: &[usize]) -> f32 {
        let ([source, target], mut sum, mut total) = (self.graphs, 0.0, 1e-9);
        for i in 0..self.size {
            for e in source.from(i) {
                let Some(f) = target.between(map[i], map[source.edges[e].end]) else { continue };
                let excess = wrapped(target.edges[f].angle - source.edges[e].angle - self.turn);
                sum += self.earnings[(e, f)] * excess;
                total += self.earnings[(e, f)];
            }
        }
        wrapped(self.turn + sum / total)
    }

    /// Sharpens a soft map step by step. At first the outlines pull too, and random `noise`.
    pub fn softassign(&self, noise: f32, random: &mut Random, run: &Run) -> Result<Vec<usize>> {
        let (size, (sin, cos)) = (self.size, self.turn.sin_cos());
        let pull = Matrix::from_fn(size, size, |i, j| {
            let ends = self.graphs[0].outline.get(i).zip(self.graphs[1].outline.get(j));
            let squared = |([x, y], [u, v]): (&[f32; 2], &[f32; 2])| {
                (cos * x - sin * y - u).powi(2) + (sin * x + cos * y - v).powi(2)
            };
            OUTLINE_PULL * ends.map_or(0.0, |ends| (-squared(ends)).exp())
                + noise * random.random::<f32>()
        })?;
        let shares = Matrix::from_fn(size, size, |_, _| (size as f32).recip())?;
        let (wanted, scales) = (shares.try_clone()?, vec![1.0; size]);
        let mut soft = SoftMap { score: self, pull, shares, wanted, scales };
        soft.anneal(SOFT_STEPS, "matching", &run.quiet())?;
        let map = cheapest_map(&soft.shares.map(|share| -f64::from(share))?, run)?;
        Ok(map.into_iter().map(|j| j as usize).collect())
    }

    /// What each pair would earn beside the `soft` map.
    fn gradient(&self, soft: &Matrix<f32>) -> Result<Matrix<f32>> {
        let [source, target] = self.graphs;
        let mut at_ends = Matrix::zeros(self.size, target.edges.len())?;
        for k in 0..self.size {
            let (shares, ends) = (soft.row(k), at_ends.row_mut(k).iter_mut().zip(&target.edges));
            ends.for_each(|(entry, edge)| *entry = shares[edge.end]);
        }
        let (mut gradient, mut sums) =
            (Matrix::zeros(self.size, self.size)?, vec![0.0; target.edges.len()]);
        for i in 0..self.size {
            sums.fill(0.0);
            for e in source.from(i) {
                add_products(&mut sums, self.earnings.row(e), at_ends.row(source.edges[e].end));
            }
            for (j, entry) in gradient.row_mut(i).iter_mut().enumerate() {
                *entry = sums[target.from(j)].iter().sum();
            }
        }
        Ok(gradient)
    }

    /// Sweeps over all exchanges of two targets, once at each of the `temperatures`.
    pub fn anneal(
        &self,
        map: &mut [usize],
        temperatures: impl Iterator<Item = f32>,
        random: &mut Random,
        run: &Run,
    ) -> Result<()> {
        let mut gains = self.own.try_clone()?;
        (0..self.size).for_each(|i| self.spread(&mut gains, [i, map[i]], 1.0));
        // Drawing a threshold for each exchange would cost more than weighing it.
        let thresholds: Vec<f32> =
            (0..16 * self.size).map(|_| random.random::<f32>().max(1e-9).ln()).collect();
        for temperature in temperatures {
            run.check()?;
            for i in 0..self.size {
                let thresholds = &thresholds[random.random_range(0..15 * self.size)..];
                for (k, threshold) in thresholds[..i].iter().enumerate() {
                    if self.gain(&gains, map, [i, k]) > temperature * threshold + 1e-4 {
                        self.exchange(&mut gains, map, [i, k]);
                    }
                }
            }
        }
        Ok(())
    }

    /// What it earns if two sources exchange their targets. `gains` has what each pair earns beside `map`.
    #[inline]
    fn gain(&self, gains: &Matrix<f32>, map: &[usize], [i, k]: [usize; 2]) -> f32 {
        let (j, l) = (map[i], map[k]);
        let apart = gains[(i, l)] + gains[(k, j)] - gains[(i, j)] - gains[(k, l)];
        let mutual = self.earning([i, k], [j, l]) + self.earning([i, k], [l, j]);
        apart + mutual
    }

    fn exchange(&self, gains: &mut Matrix<f32>, map: &mut [usize], [i, k]: [usize; 2]) {
        [i, k].into_iter().for_each(|source| self.spread(gains, [source, map[source]], -1.0));
        map.swap(i, k);
        [i, k].into_iter().for_each(|source| self.spread(gains, [source, map[source]], 1.0));
    }

    /// Adds what `pair` lets its neighbours earn to their `gains`, times `sign`.
    fn spread(&self, gains: &mut Matrix<f32>, [i, j]: [usize; 2], sign: f32) {
        let [source, target] = self.graphs;
        for e in source.from(i) {
            let gains = gains.row_mut(source.edges[e].end);
            let earnings = &self.earnings.row(e)[target.from(j)];
            for (edge, earning) in target.edges[target.from(j)].iter().zip(earnings) {
                gains[edge.end] += sign * earning;
            }
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn add_products(sums: &mut [f32], left: &[f32], right: &[f32]) {
    for ((sum, left), right) in sums.iter_mut().zip(left).zip(right) {
        *sum += left * right;
    }
}

/// The iterate of [`EdgeScore::softassign`].
struct SoftMap<'a> {
    score: &'a EdgeScore<'a>,
    pull: Matrix<f32>,
    shares: Matrix<f32>,
    /// Where the gradient points, and the scales of its columns, which go on from step to step.
    wanted: Matrix<f32>,
    scales: Vec<f32>,
}

impl Iterate for SoftMap<'_> {
    fn descend(&mut self, progress: f32, _: &Run) -> Result<()> {
        let sharpness = SHARPNESS.0 * (SHARPNESS.1 / SHARPNESS.0).powf(progress);
        self.wanted = self.score.gradient(&self.shares)?;
        let linear = self.pull.values().iter().zip(self.score.own.values());
        for (entry, (pull, own)) in self.wanted.values_mut().iter_mut().zip(linear) {
            *entry =
                (sharpness * (*entry + own + (1.0 - progress) * pull)).clamp(-25.0, 25.0).exp();
        }
        Ok(())
    }

    fn balance(&mut self, run: &Run) -> Result<f64> {
        sinkhorn(&self.wanted, 0.0, &mut self.scales, SINKHORN_SWEEPS, run)?;
        for i in 0..self.scales.len() {
            let row = self.wanted.row(i);
            let (total, scaled) = (dot(row, &self.scales), row.iter().zip(&self.scales));
            for (share, (entry, scale)) in self.shares.row_mut(i).iter_mut().zip(scaled) {
                *share = (0.3 * *share + 0.7 * entry * scale / total).max(1e-12);
            }
        }
        Ok(self.scales.len() as f64)
    }
}
