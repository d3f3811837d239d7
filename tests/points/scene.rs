//! Two views of some points, with a known truth.

use std::sync::Arc;

use pcgm::internal::{inverse_map, normal};
use pcgm::{Candidates, Matching, Matrix, Options, PointMatch, UNMATCHED, match_points};
use rand::RngExt;

use crate::reference::{is_valid, pairs, permutation, plain, random, uniform};

#[derive(Clone, Copy)]
pub struct Plan {
    pub inliers: usize,
    pub outliers: [usize; 2],
    pub dimension: usize,
    /// The points lie in [−1, 1].
    pub noise: f64,
    pub scale: f64,
    /// Moves a point before it is turned.
    pub warp: fn(&mut [f64]),
}

pub const PLAN: Plan =
    Plan { inliers: 40, outliers: [40, 40], dimension: 2, noise: 0.004, scale: 2.5, warp: |_| {} };

pub struct Scene {
    pub x: Matrix,
    pub y: Matrix,
    pub truth: Vec<u32>,
}

impl Plan {
    pub fn scene(self, seed: u64) -> Scene {
        let mut random = random(seed);
        let [n, m] = self.outliers.map(|outliers| self.inliers + outliers);
        let (x, mut y) =
            (uniform(n, self.dimension, &mut random), uniform(m, self.dimension, &mut random));
        let (sin, cos) = random.random_range(0.0..6.0_f64).sin_cos();
        for i in 0..m {
            let point = y.row_mut(i);
            if i < self.inliers {
                point.copy_from_slice(x.row(i));
            }
            (self.warp)(point);
            for c in 1..point.len() {
                (point[0], point[c]) =
                    (cos * point[0] - sin * point[c], sin * point[0] + cos * point[c]);
            }
            point
                .iter_mut()
                .for_each(|c| *c = self.scale * (*c + self.noise * normal(&mut random)) + 30.0);
        }
        let order = permutation(m, &mut random);
        let mut truth = inverse_map(&order, m)[..self.inliers].to_vec();
        truth.resize(n, UNMATCHED);
        Scene {
            x,
            y: Matrix::from_fn(m, self.dimension, |j, c| y[(order[j] as usize, c)]).unwrap(),
            truth,
        }
    }
}

impl Scene {
    pub fn solve(&self, options: &Options) -> PointMatch {
        let found = match_points(&self.x, &self.y, options).unwrap();
        let matching =
            if options.matching == Matching::Auto { Matching::Partial } else { options.matching };
        assert!(is_valid(&found.map, self.y.rows(), matching) && found.energy.is_finite());
        for (&j, &confidence) in found.map.iter().zip(&found.confidence) {
            assert!((0.0..=1.0).contains(&confidence) && (j != UNMATCHED || confidence == 0.0));
        }
        found
    }

    /// The lesser of recall and precision.
    pub fn quality(&self, map: &[u32]) -> f64 {
        let right = pairs(map).iter().filter(|&&(i, j)| self.truth[i] == j as u32).count();
        right as f64 / pairs(map).len().max(pairs(&self.truth).len()) as f64
    }

    #[track_caller]
    pub fn assert_solved(&self, options: &Options) -> PointMatch {
        let found = self.solve(options);
        assert!(self.quality(&found.map) >= 0.9, "the quality is {}", self.quality(&found.map));
        found
    }

    /// Five candidates for each point, among which the true one is often not the cheapest.
    pub fn with_candidates(&self) -> Options {
        let (mut random, mut candidates, mut costs) = (random(0), Vec::new(), Vec::new());
        for (i, &j) in (0..).zip(&self.truth) {
            for is_true in [false, false, j != UNMATCHED, false, false] {
                candidates.push([
                    i,
                    if is_true { j } else { random.random_range(0..self.y.rows() as u32) },
                ]);
                costs.push(300.0 + 20.0 * (normal(&mut random) - f64::from(is_true)));
            }
        }
        let costs = Matrix::from_vec(costs.len(), 1, costs).unwrap();
        Options {
            candidates: Some(candidates.into()),
            candidate_costs: Some(Arc::new(costs)),
            ..plain()
        }
    }
}

/// The corners of a regular polygon.
pub fn polygon(n: usize) -> Matrix {
    let angle = |i, c| std::f64::consts::TAU * (i as f64 / n as f64 + c as f64 / 4.0);
    Matrix::from_fn(n, 2, |i, c| angle(i, c).cos()).unwrap()
}

/// The pairs of the option `candidates`.
pub fn listed(options: &Options) -> Vec<[u32; 2]> {
    let Some(Candidates::Pairs(pairs)) = &options.candidates else { panic!("no pairs are listed") };
    pairs.clone()
}

/// The options that allow each of `count` points only the target of its own number.
pub fn one_to_one(count: usize) -> Options {
    let pairs: Vec<[u32; 2]> = (0..count as u32).map(|i| [i, i]).collect();
    Options { candidates: Some(pairs.into()), ..plain() }
}

/// Where a homogeneous matrix takes `point`.
pub fn moved(transform: &Matrix, point: &[f64]) -> Vec<f64> {
    let row = |r: usize| {
        transform.row(r).iter().zip(point.iter().chain(&[1.0])).map(|(t, x)| t * x).sum::<f64>()
    };
    (0..point.len()).map(|r| row(r) / row(point.len())).collect()
}

pub fn gap(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| (x - y).powi(2)).sum::<f64>().sqrt()
}
