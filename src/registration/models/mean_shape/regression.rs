//! What the places of some labels say of one set: a Bayesian linear regression on the ways in which it
//! may stray from a mean shape.

use std::f64::consts::TAU;

use nalgebra::{Cholesky, DMatrix, DVector, Matrix3};

use super::shape::{MeanShape, NOISE, Spreads};
use super::tuning::{BELIEF, POSE_SPREAD, SET_TAILS};
use crate::base::{Result, Run};
use crate::geometry::Point;
use crate::registration::models::odds::student;
use crate::registration::models::tuning::LEAST_NOISE;

/// Where a label is expected.
pub struct Forecast {
    pub place: Point,
    /// Takes an offset from there to one of variance 1, and the dimensions that the shape lacks to 0.
    pub whitening: Matrix3<f64>,
    rank: usize,
}

impl Forecast {
    /// Of the `covariance`, only the first `rank` rows and columns count.
    pub fn new(
        place: Point,
        covariance: impl Fn(usize, usize) -> f64,
        rank: usize,
    ) -> Option<Self> {
        let padded =
            |r: usize, c: usize| if r.max(c) < rank { covariance(r, c) } else { f64::from(r == c) };
        let mut whitening = Matrix3::from_fn(padded).cholesky()?.l().try_inverse()?;
        (rank..3).for_each(|c| whitening[(c, c)] = 0.0);
        Some(Self { place, whitening, rank })
    }

    /// How many times a volume shrinks in whitening.
    pub fn sharpness(&self) -> f64 {
        (0..self.rank).map(|c| self.whitening[(c, c)]).product()
    }

    pub fn log_density(&self, place: &Point) -> f64 {
        let misfit = (self.whitening * (place - self.place)).norm_squared();
        (self.sharpness() * student(misfit, 1.0, self.rank)).ln()
    }
}

pub struct Regression {
    /// Of all the places that were seen, in any pose.
    pub log_density: f64,
    /// For each label, going by the others.
    pub forecasts: Vec<Forecast>,
    /// Those of the mean, revised by MacKay's update.
    pub spreads: Spreads,
}

impl Regression {
    /// From labels that were `seen`, each at a place in the mean's frame. `None` if rounding leaves no fit.
    pub fn new(mean: &MeanShape, seen: &[(u32, Point)], run: &Run) -> Result<Option<Self>> {
        let (MeanShape { design, places, noise, .. }, rank) = (mean, mean.rank);
        let (ways, count) = (design.nrows(), rank * seen.len());
        let (mut held, mut wanted) = (DMatrix::zeros(ways, count), DVector::zeros(count));
        let (mut offsets, mut log_volume) = (vec![None; places.len()], 0.0);
        for (at, (label, place)) in seen.iter().map(|x| (x.0 as usize, x.1)).enumerate() {
            let (offset, weight) = (place - places[label], noise[label].sqrt().recip());
            for c in 0..rank {
                held.column_mut(rank * at + c).axpy(weight, &design.column(rank * label + c), 0.0);
                wanted[rank * at + c] = weight * offset[c];
            }
            (offsets[label], log_volume) =
                (Some(offset), log_volume + rank as f64 * noise[label].ln());
        }
        run.check()?;
        let mut whitening = DMatrix::identity(ways, ways);
        let Some(factor) = Cholesky::new(&held * held.transpose() + &whitening) else {
            return Ok(None);
        };
        let coefficients = factor.solve(&(&held * &wanted));
        factor.l_dirty().solve_lower_triangular_mut(&mut whitening);
        let residual = (wanted - held.tr_mul(&coefficients)).norm_squared();
        let (misfit, count) = (residual + coefficients.norm_squared(), count as f64);
        // How many times the usual variance this set has.
        let wildness = (SET_TAILS + misfit) / (SET_TAILS + count);
        let peak: f64 = (0..count as usize)
            .map(|k| ((SET_TAILS + k as f64 - 0.5) / SET_TAILS / TAU).ln())
            .sum();
        let falloff = (SET_TAILS + count) * (misfit / SET_TAILS).ln_1p();
        let poses = (rank * (rank - 1) / 2) as f64 * (TAU.sqrt() / POSE_SPREAD).ln();
        let log_density = 0.5 * (peak - falloff - log_volume - factor.ln_determinant()) - poses;

        run.check()?;
        let (shifts, uncertain) = (design.tr_mul(&coefficients), &whitening * design);
        let forecast = |label: usize| {
            let columns = uncertain.columns(rank * label, rank);
            let entry = |r: usize, c: usize| {
                if r.max(c) < rank { columns.column(r).dot(&columns.column(c)) } else { 0.0 }
            };
            let (leverage, own) = (Matrix3::from_fn(entry), Matrix3::identity() * noise[label]);
            let shift =
                Point::from_fn(|c, _| if c < rank { shifts[rank * label + c] } else { 0.0 });
            let (shift, covariance) = match offsets[label] {
                None => (shift, own + leverage),
                Some(offset) => {
                    let left_out = (own - leverage).try_inverse()? * noise[label];
                    (offset - left_out * (offset - shift), left_out * noise[label])
                }
            };
            Forecast::new(places[label] + shift, |r, c| wildness * covariance[(r, c)], rank)
        };
        let Some(forecasts) = (0..places.len()).map(forecast).collect() else { return Ok(None) };

        let mut sums = mean.spreads.map(|_| (BELIEF * wildness, BELIEF));
        sums[NOISE] = (sums[NOISE].0 + residual, BELIEF + count);
        for (way, part) in mean.parts.iter().enumerate() {
            let determined = 1.0 - whitening.column(way).norm_squared();
            sums[NOISE].1 -= determined;
            if let &Some(part) = part {
                sums[part] = (sums[part].0 + coefficients[way].powi(2), sums[part].1 + determined);
            }
        }
        let revised = |part: usize| mean.spreads[part] * sums[part].0 / sums[part].1;
        let spreads = std::array::from_fn(|part| revised(part).clamp(LEAST_NOISE.powi(2), 2.0));
        Ok(Some(Self { log_density, forecasts, spreads }))
    }
}
