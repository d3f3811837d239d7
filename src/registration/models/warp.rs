//! The smooth part of a warp: a quadratic polynomial, wide bumps and narrow bumps, on top of a
//! similarity. It is a Bayesian linear regression, so it says how sure each prediction is, and
//! learns from the matches how much each part bends.

use nalgebra::{Cholesky, DMatrix, DVector};

use super::tuning::{BUMP_WIDTH, BUMPS, EXPECTED_BEND};
use crate::base::vector::rough_exp;
use crate::base::{Matrix, OuterProduct, OuterProducts, Result, Run};
use crate::geometry::Point;
use crate::problem::partial::Pair;
use crate::registration::cloud::PointCloud;

/// Farther from the origin, a coordinate counts as it does here, which keeps sums precise.
const FARTHEST: f64 = 1e2;

/// The value of every basis function at every source point.
pub struct Basis {
    /// A row for each function. Single precision is far finer than the least noise.
    pub(super) features: Matrix<f32>,
    /// The part that each function belongs to. The shift counts as affine.
    pub(super) parts: Vec<usize>,
}

impl Basis {
    /// The bytes that a point takes in the basis and in a fit.
    pub const BYTES: f64 = 32.0 * (10 + BUMPS[0] + BUMPS[1]) as f64;

    /// Spreads the bumps over `source`.
    pub fn new(source: &PointCloud, run: &Run) -> Result<Self> {
        let (dimension, places) = (source.coordinates.cols(), &source.places);
        let centres = source.spread_out(BUMPS[1], run)?;
        let (mut terms, mut parts) = (Vec::new(), Vec::new());
        for second in 0..=dimension {
            for first in 0..=second {
                terms.push(Feature::Product([first, second]));
                parts.push(usize::from(first > 0));
            }
        }
        for (kind, count) in BUMPS.into_iter().enumerate() {
            let centres = &centres[..count.min(centres.len())];
            let (&last, earlier) = centres.split_last().expect("a model has points");
            let gaps = earlier.iter().map(|&centre| source.affinities().at(last, centre));
            let width = BUMP_WIDTH * gaps.fold(FARTHEST, f64::min).max(0.05);
            terms.extend(
                centres.iter().map(|&centre| Feature::Bump(places[centre as usize], width)),
            );
            parts.resize(terms.len(), 2 + kind);
        }
        let coordinate = |c: usize, i: usize| {
            if c == 0 { 1.0 } else { places[i][c - 1].clamp(-FARTHEST, FARTHEST) as f32 }
        };
        let (coordinates, mut features) = (
            Matrix::from_fn(4, places.len(), coordinate)?,
            Matrix::zeros(terms.len(), places.len())?,
        );
        for (f, term) in terms.iter().enumerate() {
            run.check()?;
            evaluate(term, &coordinates, features.row_mut(f));
        }
        Ok(Self { features, parts })
    }

    /// Bends the `predictions` toward the targets of the weighted pairs, sets their variances in
    /// units of the `noise`, and learns the `bends`. Gives the log of how unlikely the bend is, or
    /// `None` if rounding leaves no fit.
    pub(super) fn bend(
        &self,
        predictions: &mut [Prediction],
        (pairs, weights, target): (&[Pair], &[f64], &PointCloud),
        noise: f64,
        bends: &mut Bends,
        doubt: f64,
        run: &Run,
    ) -> Result<Option<f64>> {
        let Self { features, parts } = self;
        let (dimension, rank) = (target.centre.len(), target.rank as f64);
        // In these units the coefficients and the noise have the same variance.
        let reach = DVector::from_fn(parts.len(), |f, _| (bends.0[parts[f]] / noise).sqrt());
        let roots = Vec::from_iter(weights.iter().map(|weight| weight.sqrt()));
        let mut design = DMatrix::zeros(pairs.len(), parts.len());
        for (f, column) in design.as_mut_slice().chunks_mut(pairs.len()).enumerate() {
            let (values, reach) = (features.row(f), reach[f]);
            for ((entry, pair), root) in column.iter_mut().zip(pairs).zip(&roots) {
                *entry = root * reach * f64::from(values[pair[0] as usize]);
            }
        }
        let mut wanted = DMatrix::zeros(pairs.len(), dimension);
        for (at, (&[i, j], root)) in pairs.iter().zip(&roots).enumerate() {
            let (from, to) = (predictions[i as usize].place, target.places[j as usize]);
            (0..dimension).for_each(|c| wanted[(at, c)] = root * (to[c] - from[c]));
        }
        let mut whitening = DMatrix::identity(parts.len(), parts.len());
        let Some(factor) = Cholesky::new(design.transpose() * &design + &whitening) else {
            return Ok(None);
        };
        let coefficients = factor.solve(&design.tr_mul(&wanted));
        factor.l_dirty().solve_lower_triangular_mut(&mut whitening);

        // One product gives each point's shift, and the terms of its variance.
        let mut readout = whitening.clone().insert_rows(0, dimension, 0.0);
        readout.rows_mut(0, dimension).copy_from(&coefficients.transpose());
        readout.column_iter_mut().zip(&reach).for_each(|(mut column, reach)| column *= *reach);
        let (readout, count) = (readout.cast::<f32>(), parts.len());
        let columns = Vec::from_iter(readout.as_slice().chunks(readout.nrows()));
        let term = |f: usize| OuterProduct::new(columns[f], features.row(f));
        let shape = (readout.nrows(), features.cols());
        let terms = OuterProducts::sum(shape, 1.0, count, term, run)?;
        let mut variances = vec![0.0; features.cols()];
        for row in dimension..terms.rows() {
            variances.iter_mut().zip(terms.row(row)).for_each(|(sum, term)| *sum += term * term);
        }
        for (i, (own, variance)) in predictions.iter_mut().zip(variances).enumerate() {
            (0..dimension).for_each(|c| own.place[c] += f64::from(terms[(c, i)]));
            own.variance = variance.into();
        }

        let of_feature = |f: usize| {
            let squares = reach[f].powi(2) * coefficients.row(f).norm_squared();
            (parts[f], squares, rank * (1.0 - whitening.column(f).norm_squared()))
        };
        *bends = Bends::learnt((0..parts.len()).map(of_feature), noise, doubt);
        Ok(Some(0.5 * coefficients.norm_squared() / noise + 0.5 * rank * factor.ln_determinant()))
    }
}

enum Feature {
    /// The product of two of 1, x, y and z.
    Product([usize; 2]),
    /// A Gaussian with this centre and width.
    Bump(Point, f64),
}

/// Sets `values` to those of `feature` at the points whose 1, x, y and z are the rows of `coordinates`.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn evaluate(feature: &Feature, coordinates: &Matrix<f32>, values: &mut [f32]) {
    let rows @ [_, x, y, z] = [0, 1, 2, 3].map(|c| &coordinates.row(c)[..values.len()]);
    match *feature {
        Feature::Product([first, second]) => {
            (0..values.len()).for_each(|i| values[i] = rows[first][i] * rows[second][i]);
        }
        Feature::Bump(centre, width) => {
            let centre = centre.map(|c| c.clamp(-FARTHEST, FARTHEST) as f32);
            let fall = (-0.5 / (width * width)) as f32;
            for i in 0..values.len() {
                let squared = (x[i] - centre[0]).powi(2)
                    + (y[i] - centre[1]).powi(2)
                    + (z[i] - centre[2]).powi(2);
                // The floor keeps products of bumps from being subnormal, and slow.
                values[i] = rough_exp((fall * squared).max(-20.0));
            }
        }
    }
}

/// The variance of the coefficients of each part, in the target's units.
#[derive(Clone, Copy)]
pub struct Bends([f64; 4]);

impl Bends {
    /// Before any pair is seen.
    pub fn expected() -> Self {
        Self(EXPECTED_BEND.map(|bend| bend * bend))
    }

    /// MacKay's update: a variance is a sum of squares over the number of values that it rests on.
    /// `features` has the part, the squares and the number of values of each basis function.
    fn learnt(features: impl Iterator<Item = (usize, f64, f64)>, noise: f64, doubt: f64) -> Self {
        let mut sums = EXPECTED_BEND.map(|bend| (doubt * bend.powi(2), doubt));
        for (part, squares, count) in features {
            sums[part].0 += squares;
            sums[part].1 += count;
        }
        Self(sums.map(|(squares, count)| (squares / count).max(1e-3 * noise).min(1.0)))
    }

    /// That of the affine part.
    pub fn affine(&self) -> f64 {
        self.0[0]
    }
}

/// Where a source point is expected.
#[derive(Clone, Copy)]
pub struct Prediction {
    /// In the target's units.
    pub place: Point,
    /// Along each axis, noise included.
    pub variance: f64,
}
