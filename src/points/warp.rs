//! A smooth map of the source's space, fitted to the matched points: a similarity, plus a quadratic
//! polynomial, wide bumps and narrow bumps. It is a Bayesian linear regression, so it says how sure each
//! prediction is, and learns from the matches how much noise there is and how much each part bends.

use nalgebra::{Cholesky, DMatrix, DVector};

use super::cloud::{Cloud, Place};
use super::similarity::Similarity;
use crate::base::{Result, Run};
use crate::energy::squared_distance;
use crate::partial::Pair;

/// With fewer pairs, a warp fits anything.
pub const FEWEST_PAIRS: usize = 6;
/// The wide and the narrow bumps.
const BUMPS: [usize; 2] = [8, 28];
/// A bump's width, in gaps between the centres of its kind.
const WIDTH: f64 = 1.1;
/// How much each part is expected to move a point, in units of the cloud: the affine part, the
/// quadratic part that perspective brings, the wide bumps and the narrow ones.
const EXPECTED_BEND: [f64; 4] = [0.25, 0.08, 0.12, 0.02];
/// The degrees of freedom of the noise's Student distribution. Its long tails keep a wrong match
/// from pulling.
pub const TAILS: f64 = 5.0;
/// The least noise, in units of the cloud.
const LEAST_NOISE: f64 = 2e-4;
/// Farther from the origin, a coordinate counts as it does here, which keeps sums precise.
const FARTHEST: f64 = 1e2;

/// The value of every basis function at every source point.
pub struct Basis {
    /// A column for each point.
    features: DMatrix<f64>,
    /// The part that each function belongs to. The shift counts as affine.
    parts: Vec<usize>,
}

impl Basis {
    /// The bytes that a point takes in the basis and in a fit.
    pub const BYTES: f64 = 32.0 * (10 + BUMPS[0] + BUMPS[1]) as f64;

    /// Spreads the bumps over `source`.
    pub fn new(source: &Cloud, run: &Run) -> Result<Self> {
        let (dimension, places) = (source.coordinates.cols(), &source.places);
        let centres = source.spread_out(BUMPS[1], run)?;
        let (mut terms, mut parts) = (Vec::new(), Vec::new());
        for second in 0..=dimension {
            for first in 0..=second {
                terms.push(Term::Product([first, second]));
                parts.push(usize::from(first > 0));
            }
        }
        for (kind, count) in BUMPS.into_iter().enumerate() {
            let centres = &centres[..count.min(centres.len())];
            let width = WIDTH * centres.last().map_or(1.0, |centre| centre.1.max(0.05));
            terms.extend(centres.iter().map(|centre| Term::Bump(places[centre.0 as usize], width)));
            parts.resize(terms.len(), 2 + kind);
        }
        Ok(Self {
            features: DMatrix::from_fn(terms.len(), places.len(), |f, i| terms[f].at(places[i])),
            parts,
        })
    }
}

enum Term {
    /// The product of two of 1, x, y and z.
    Product([usize; 2]),
    /// A Gaussian with this centre and width.
    Bump(Place, f64),
}

impl Term {
    fn at(&self, place @ [x, y, z]: Place) -> f64 {
        match *self {
            Self::Product(factors) => {
                factors.iter().map(|&c| [1.0, x, y, z][c].clamp(-FARTHEST, FARTHEST)).product()
            }
            // The floor keeps products of bumps from being subnormal, and slow.
            Self::Bump(centre, width) => {
                (-0.5 * squared_distance(place, centre) / (width * width)).max(-60.0).exp()
            }
        }
    }
}

/// Where a source point is expected, judged by all matches but its own.
#[derive(Clone, Copy)]
pub struct Prediction {
    /// In the target's units.
    pub place: Place,
    /// Along each axis, noise included.
    pub variance: f64,
}

/// What one fit gives.
pub struct Fit {
    /// For every source point.
    pub predictions: Vec<Prediction>,
    /// For each pair, the squared distance that the fit leaves.
    pub residuals: Vec<f64>,
    /// The variance of the noise that it assumed.
    pub noise: f64,
    /// The log of how unlikely it is that the warp takes just this form.
    pub complexity: f64,
}

/// What is learnt from one fit to the next.
pub struct Warp<'a> {
    basis: &'a Basis,
    clouds: [&'a Cloud; 2],
    /// Variances, in the target's units.
    noise: f64,
    bends: [f64; 4],
    /// The last predictions, by which a pair's weight is judged.
    previous: Vec<Prediction>,
}

impl<'a> Warp<'a> {
    /// A warp that expects this standard deviation of the noise.
    pub fn new(basis: &'a Basis, clouds: [&'a Cloud; 2], noise: f64) -> Self {
        let (noise, bends) = (noise.max(LEAST_NOISE).powi(2), EXPECTED_BEND.map(|b| b * b));
        Self { basis, clouds, noise, bends, previous: Vec::new() }
    }

    /// The standard deviation of the noise.
    pub fn noise(&self) -> f64 {
        self.noise.sqrt()
    }

    /// Forgets every bend, and expects less noise.
    pub fn stiffen(&mut self) {
        self.bends = [1e-3 * self.noise; 4];
        self.noise = (0.5 * self.noise).max(LEAST_NOISE.powi(2));
    }

    /// Fits `pairs`, and learns for the next fit. `doubt` is the number of observations that the
    /// expected bend counts as: while the matches cover only a patch, they cannot rule a bend out.
    /// `None` if the pairs are too few, or rounding leaves no fit.
    pub fn fit(&mut self, pairs: &[Pair], doubt: f64, run: &Run) -> Result<Option<Fit>> {
        run.check()?;
        if pairs.len() < FEWEST_PAIRS {
            return Ok(None);
        }
        let ([source, target], Basis { features, parts }) = (self.clouds, self.basis);
        let dimension = source.coordinates.cols();
        let weights: Vec<f64> = pairs.iter().map(|&pair| self.weight(pair)).collect();
        let sides = [&source.coordinates, &target.coordinates];
        let similarity = Similarity::new(sides, pairs, |at| weights[at]);
        let mut places: Vec<Place> = source.places.iter().map(|x| similarity.apply(x)).collect();

        // In these units the coefficients and the noise have the same variance.
        let reach =
            DVector::from_fn(parts.len(), |f, _| (self.bends[parts[f]] / self.noise).sqrt());
        let design = DMatrix::from_fn(parts.len(), pairs.len(), |f, at| {
            reach[f] * weights[at].sqrt() * features[(f, pairs[at][0] as usize)]
        });
        let wanted = DMatrix::from_fn(pairs.len(), dimension, |at, c| {
            let [i, j] = pairs[at];
            weights[at].sqrt() * (target.places[j as usize][c] - places[i as usize][c])
        });
        let mut whitening = DMatrix::identity(parts.len(), parts.len());
        let Some(factor) = Cholesky::new(&design * design.transpose() + &whitening) else {
            return Ok(None);
        };
        let coefficients = factor.solve(&(design * wanted));
        factor.l_dirty().solve_lower_triangular_mut(&mut whitening);
        run.check()?;
        let uncertain = (&whitening * DMatrix::from_diagonal(&reach)) * features;
        for c in 0..dimension {
            let shifts = features.tr_mul(&coefficients.column(c).component_mul(&reach));
            places.iter_mut().zip(&shifts).for_each(|(place, shift)| place[c] += shift);
        }

        let predict = |(place, column): (Place, f64)| Prediction { place, variance: 1.0 + column };
        let spreads = uncertain.column_iter().map(|column| column.norm_squared());
        let mut predictions: Vec<_> = places.into_iter().zip(spreads).map(predict).collect();
        let (mut residuals, mut misfit, mut used) = (Vec::new(), 0.0, 0.0);
        for (&[i, j], weight) in pairs.iter().zip(&weights) {
            let (own, goal) = (&mut predictions[i as usize], target.places[j as usize]);
            let residual = squared_distance(own.place, goal);
            let leverage = (weight * (own.variance - 1.0)).min(1.0 - 1e-9);
            own.place =
                std::array::from_fn(|c| goal[c] + (own.place[c] - goal[c]) / (1.0 - leverage));
            own.variance = 1.0 + (own.variance - 1.0) / (1.0 - leverage);
            residuals.push(residual);
            (misfit, used) = (misfit + weight * residual, used + leverage);
        }
        predictions.iter_mut().for_each(|prediction| prediction.variance *= self.noise);
        let complexity = 0.5 * coefficients.norm_squared() / self.noise
            + 0.5 * target.rank as f64 * factor.ln_determinant();
        let fit = Fit { predictions, residuals, noise: self.noise, complexity };

        // MacKay's updates: a variance is a sum of squares over the number of values that it rests on.
        let dimension = target.rank as f64;
        for (part, bend) in self.bends.iter_mut().enumerate() {
            let (mut squares, mut count) = (doubt * EXPECTED_BEND[part].powi(2), doubt);
            for f in (0..parts.len()).filter(|&f| parts[f] == part) {
                squares += reach[f].powi(2) * coefficients.row(f).norm_squared();
                count += dimension * (1.0 - whitening.column(f).norm_squared());
            }
            *bend = (squares / count).max(1e-3 * self.noise).min(1.0);
        }
        let free = dimension * (pairs.len() as f64 - used - 1.0).max(0.0);
        self.noise = ((misfit + 2.0 * self.noise) / (free + 2.0)).max(LEAST_NOISE.powi(2));
        self.previous.clone_from(&fit.predictions);
        Ok(Some(fit))
    }

    fn weight(&self, [i, j]: Pair) -> f64 {
        self.previous.get(i as usize).map_or(1.0, |Prediction { place, variance }| {
            let misfit = squared_distance(*place, self.clouds[1].places[j as usize]) / variance;
            (TAILS + self.clouds[1].rank as f64) / (TAILS + misfit)
        })
    }
}
