//! The fundamental matrix of two photos, from pairs of which many may be false.

use nalgebra::{Matrix3, SMatrix, SVector, Vector2};

use crate::base::{Result, Run, quantile, random};
use crate::geometry::Point;
use crate::registration::models::tuning::{EPIPOLAR_DRAWS, LEAST_LINE_NOISE, TAILS};
use crate::solve::log_choose;

/// The pairs of a linear fit.
pub const MINIMAL: usize = 8;

/// The steps of inverse iteration in a fit to more.
const STEPS: usize = 6;

/// A source's place and its target's.
pub type Ends = [Point; 2];

/// The matrix F of rank 2 with yᵀFx = 0, for the homogeneous ends x and y of any true pair.
#[derive(Clone, Copy)]
pub struct Fundamental(pub Matrix3<f64>);

/// Where in the target a source's partner must lie.
pub struct Line {
    normal: Vector2<f64>,
    offset: f64,
}

impl Line {
    pub fn distance(&self, place: &Point) -> f64 {
        (self.normal.dot(&place.xy()) + self.offset).abs()
    }

    pub fn along(&self, offset: &Point) -> f64 {
        self.normal.perp(&offset.xy())
    }
}

impl Fundamental {
    /// RANSAC in the a contrario form of Moisan and Stival (2004), which needs no threshold. Gives
    /// the matrix that chance explains least, and the distance that its inliers stay within.
    pub fn among(pool: &[Ends], seed: u64, run: &Run) -> Result<Option<(Self, f64)>> {
        let count = pool.len();
        let chances = Vec::from_iter((0..=count).map(|inliers| log_choose(count, inliers)));
        let (mut random, mut gaps) = (random::stream(seed, 0), Vec::new());
        // The log of the false alarms, with the inliers and their threshold.
        let mut weigh = |fit: &Self| {
            gaps.clear();
            gaps.extend(pool.iter().map(|ends| fit.distance(ends).max(4.0 * LEAST_LINE_NOISE)));
            gaps.sort_unstable_by_key(|gap| gap.to_bits());
            let alarms = |k: usize| chances[k] + (k - MINIMAL) as f64 * gaps[k - 1].ln();
            let all = (MINIMAL + 1..=count).rev().step_by(1 + count / 32);
            all.map(|k| (alarms(k), k, gaps[k - 1])).min_by(|x, y| x.0.total_cmp(&y.0))
        };
        let (mut best, mut least, mut needed) = (None, 0.0, EPIPOLAR_DRAWS.1);
        for draw in (0..EPIPOLAR_DRAWS.1).take_while(|_| count > MINIMAL) {
            run.check_at(draw)?;
            if draw > needed {
                break;
            }
            let drawn = rand::seq::index::sample(&mut random, count, MINIMAL);
            let drawn = Vec::from_iter(drawn.iter().map(|at| (pool[at], 1.0)));
            let mut next = null_vector(&moments(&drawn), 1).map(Self);
            // Each better fit is fitted again to its inliers, as in LO-RANSAC.
            while let Some(fit) = next
                && let Some((alarms, inliers, reach)) = weigh(&fit).filter(|x| x.0 < least - 0.1)
            {
                (best, least) = (Some((fit, reach)), alarms);
                let draws = 5.0 * (count as f64 / inliers as f64).powi(MINIMAL as i32);
                needed = (draws as usize).max(EPIPOLAR_DRAWS.0);
                let near = pool.iter().filter(|ends| fit.distance(ends) < 2.0 * reach);
                next = fit.refitted(&Vec::from_iter(near.copied()));
            }
        }
        Ok(best)
    }

    /// The matrix near this one that fits `pairs` best.
    pub fn refitted_often(&self, pairs: &[Ends]) -> Self {
        (0..3).fold(*self, |fit, _| fit.refitted(pairs).unwrap_or(fit))
    }

    /// One step of reweighted least squares on the distances: Hartley's eight-point algorithm, and
    /// then the best matrix with the epipole that this gives.
    fn refitted(&self, pairs: &[Ends]) -> Option<Self> {
        let variance = self.noise(pairs).powi(2);
        let centres = [0, 1]
            .map(|side| pairs.iter().map(|ends| ends[side]).sum::<Point>() / pairs.len() as f64);
        let centred = Vec::from_iter(pairs.iter().map(|ends @ [from, to]| {
            let steepness = (self.0 * homogeneous(from)).xy().norm_squared().max(1e-12);
            let weight = (TAILS + self.distance(ends).powi(2) / variance).recip();
            ([from - centres[0], to - centres[1]], weight / steepness)
        }));
        let mut moments = moments(&centred);
        let free = null_vector(&moments, STEPS)?;
        let axes = (free.transpose() * free).try_symmetric_eigen(1e-14, 100)?;
        let epipole = axes.eigenvectors.column(axes.eigenvalues.imin());
        let hold = 1e3 * moments.trace() * epipole * epipole.transpose();
        for at in [0, 3, 6] {
            let mut block = moments.fixed_view_mut::<3, 3>(at, at);
            block += hold;
        }
        let fit =
            null_vector(&moments, STEPS)? * (Matrix3::identity() - epipole * epipole.transpose());
        let [from, to] = centres.map(|centre| Matrix3::new_translation(&-centre.xy()));
        Some(Self((to.transpose() * fit * from).normalize()))
    }

    pub fn line(&self, source: &Point) -> Line {
        let line = self.0 * homogeneous(source);
        let length = line.xy().norm().max(f64::MIN_POSITIVE);
        Line { normal: line.xy() / length, offset: line.z / length }
    }

    /// How far the target lies from its source's line.
    pub fn distance(&self, [from, to]: &Ends) -> f64 {
        self.line(from).distance(to)
    }

    /// The scale of the Student distribution that the distances of `pairs` come from.
    pub fn noise(&self, pairs: &[Ends]) -> f64 {
        /// That distribution's median distance from 0.
        const MEDIAN: f64 = 0.727;
        let mut gaps = Vec::from_iter(pairs.iter().map(|ends| self.distance(ends)));
        (quantile(&mut gaps, 0.5).unwrap_or(0.0) / MEDIAN).max(LEAST_LINE_NOISE)
    }
}

fn homogeneous(place: &Point) -> Point {
    place.xy().push(1.0)
}

type Moments = SMatrix<f64, 9, 9>;

/// Of the equations yᵀFx = 0, in the entries of F row by row.
fn moments(weighted: &[(Ends, f64)]) -> Moments {
    let mut sum = Moments::zeros();
    for ([from, to], weight) in weighted {
        let row: SVector<f64, 9> = homogeneous(to).kronecker(&homogeneous(from));
        sum += *weight * row * row.transpose();
    }
    sum
}

/// By inverse iteration. One step is enough where the equations can all hold.
fn null_vector(moments: &Moments, steps: usize) -> Option<Matrix3<f64>> {
    let factor = (moments + Moments::identity() * (1e-15 * moments.trace())).cholesky()?;
    let start = SVector::<f64, 9>::from_fn(|at, _| (at as f64).cos());
    let least = (0..steps).try_fold(start, |x, _| factor.solve(&x).try_normalize(0.0))?;
    least.sum().is_finite().then(|| Matrix3::from_row_slice(least.as_slice()))
}
