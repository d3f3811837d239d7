//! Overlaps that lay the principal axes of one side on those of the other.

use rand::RngExt;

use super::factors::{Factors, eigenpairs, scaled_rows, times};
use super::side::Side;
use super::space::Space;
use super::tuning::{AXES, OWN_AXES};
use crate::base::random::Random;
use crate::base::vector::{add_scaled, dot};
use crate::base::{Matrix, Result, Run};
use crate::geometry::centroid;

pub struct Axes {
    means: [Vec<f32>; 2],
    /// A row for each axis: how the features change along it, by one deviation.
    directions: [Matrix<f32>; 2],
    /// Each side's U, if all of it moves.
    pub spreads: [Matrix<f32>; 2],
    /// The products of the two sides' third moments along each three axes. On those that
    /// differ, each side's norm is 1.
    skews: Vec<([usize; 3], f32)>,
    /// The length that the overlap of a perfect match has, less that of the barycentre.
    reach: f32,
}

impl Axes {
    pub fn new(sides: &[Side; 2], factors: &[Factors; 2], run: &Run) -> Result<Self> {
        let smallest = sides.iter().map(|side| side.order.len()).min().unwrap_or(0);
        let places = [coordinates(&sides[0], run)?, coordinates(&sides[1], run)?];
        let ranks = [0, 1].map(|at| places[at].as_ref().unwrap_or(&factors[at].features).cols());
        let count = ranks.into_iter().fold(AXES.min(smallest.isqrt()), usize::min);
        let [ours, theirs] = [0, 1].map(|at| {
            Moments::new(&sides[at], &factors[at].features, places[at].as_ref(), count, run)
        });
        let (ours, theirs) = (ours?, theirs?);
        let skews = ours.skews.iter().zip(&theirs.skews).map(|(x, y)| x * y);
        Ok(Self {
            skews: triples(count).zip(skews).collect(),
            reach: (ours.reach * theirs.reach).sqrt(),
            means: [ours.mean, theirs.mean],
            directions: [ours.directions, theirs.directions],
            spreads: [ours.spread, theirs.spread],
        })
    }

    pub fn count(&self) -> usize {
        self.directions[0].rows()
    }

    /// The overlap in which each axis points along or against its partner, as `signs` say. With no
    /// signs it is that of the barycentre.
    pub fn overlap(&self, signs: &[f32]) -> Result<Matrix<f32>> {
        let ([x, y], [ours, theirs]) = (&self.means, &self.directions);
        let mut overlap = Matrix::from_fn(x.len(), y.len(), |r, s| x[r] * y[s])?;
        for (axis, sign) in signs.iter().enumerate() {
            for (r, entry) in ours.row(axis).iter().enumerate() {
                add_scaled(overlap.row_mut(r), sign * entry, theirs.row(axis));
            }
        }
        Ok(overlap)
    }

    pub fn random_signs(&self, random: &mut Random) -> Vec<f32> {
        (0..self.count()).map(|_| if random.random() { 1.0 } else { -1.0 }).collect()
    }

    /// Turns axes over while that makes the third moments agree better, and returns their cosine on
    /// axes that differ. The others agree for any two round clouds.
    pub fn orient(&self, signs: &mut [f32]) -> f32 {
        let rounding = 1e-5 * self.skews.iter().map(|skew| skew.1.abs()).sum::<f32>();
        loop {
            let (mut gains, mut cosine) = (vec![0.0; signs.len()], 0.0);
            for &([a, b, c], product) in &self.skews {
                let term = signs[a] * signs[b] * signs[c] * product;
                cosine += if a > b && b > c { term } else { 0.0 };
                // An axis that occurs twice leaves the term as it is.
                let odd: &[usize] = if a == b {
                    &[c]
                } else if b == c {
                    &[a]
                } else {
                    &[a, b, c]
                };
                odd.iter().for_each(|&axis| gains[axis] -= term);
            }
            match gains.into_iter().enumerate().max_by(|x, y| x.1.total_cmp(&y.1)) {
                Some((axis, gain)) if gain > rounding => signs[axis] = -signs[axis],
                _ => return cosine,
            }
        }
    }

    /// How far two overlaps are apart: 0 for one coupling, and about 1.4 for unrelated good ones.
    pub fn separation(&self, first: &Matrix<f32>, second: &Matrix<f32>) -> f32 {
        let squares = first.values().iter().zip(second.values()).map(|(x, y)| (x - y) * (x - y));
        squares.sum::<f32>().sqrt() / self.reach.max(f32::MIN_POSITIVE)
    }
}

fn triples(count: usize) -> impl Iterator<Item = [usize; 3]> {
    // Nested iterators compile to branches on unset bytes, which valgrind reports.
    let mut all = Vec::new();
    for a in 0..count {
        for b in 0..=a {
            all.extend((0..=b).map(|c| [a, b, c]));
        }
    }
    all.into_iter()
}

struct Moments {
    mean: Vec<f32>,
    directions: Matrix<f32>,
    spread: Matrix<f32>,
    skews: Vec<f32>,
    reach: f32,
}

impl Moments {
    /// Along `count` principal axes of `places`, or else of the `features` themselves.
    fn new(
        side: &Side,
        features: &Matrix<f32>,
        places: Option<&Matrix<f32>>,
        count: usize,
        run: &Run,
    ) -> Result<Self> {
        let (mean, rank) = (centroid(features, &side.weights, &side.order), features.cols());
        let centred =
            Matrix::from_fn_in((features.rows(), rank), run, |i, r| features[(i, r)] - mean[r])?;
        let weights = Vec::from_iter(side.weights.iter().map(|&weight| weight as f32));
        let weighted = |rows: &Matrix<f32>| Ok(scaled_rows(rows.try_clone()?, &weights));
        let covariance = times(&centred, &weighted(&centred)?, run)?;
        let own = places.map(|places| times(places, &weighted(places)?, run)).transpose()?;
        let (variances, axes) = eigenpairs(own.as_ref().unwrap_or(&covariance))?;
        let places = places.unwrap_or(&centred);
        let scores = times(&axes.leading(places.cols(), count)?, &places.transposed_in(run)?, run)?;
        let least = 1e-6 * variances[0].abs() + 1e-30;
        let scales =
            Vec::from_iter(variances[..count].iter().map(|x| x.max(least).sqrt().recip() as f32));
        let directions =
            scaled_rows(times(&weighted(&scores.transposed_in(run)?)?, &centred, run)?, &scales);
        let spread = Matrix::from_fn(rank, rank, |r, s| covariance[(r, s)] + mean[r] * mean[s])?;
        let reach = dot(covariance.values(), covariance.values()).sqrt();
        Ok(Self { mean, directions, spread, skews: skews(&scores, &weights, run)?, reach })
    }
}

/// The third moments of the rows of `scores`, for each of their [`triples`].
fn skews(scores: &Matrix<f32>, weights: &[f32], run: &Run) -> Result<Vec<f32>> {
    let (mut skews, mut product) = (Vec::new(), Vec::new());
    for [a, b, c] in triples(scores.rows()) {
        if c == 0 {
            run.check()?;
            let factors = weights.iter().zip(scores.row(a)).zip(scores.row(b));
            product = factors.map(|((weight, x), y)| weight * x * y).collect();
        }
        skews.push(dot(&product, scores.row(c)));
    }
    let mixed = triples(scores.rows()).zip(&skews).filter(|([a, b, c], _)| a > b && b > c);
    let least = 1e-4 * dot(&skews, &skews) + 1e-30;
    let norm = mixed.map(|(_, skew)| skew * skew).sum::<f32>().max(least).sqrt();
    Ok(skews.into_iter().map(|skew| skew / norm).collect())
}

/// The centred coordinates of points, if they have [`OWN_AXES`]. The axes of a nearly round cloud
/// hang on every point, and the factors have seen only the landmarks.
fn coordinates(side: &Side, run: &Run) -> Result<Option<Matrix<f32>>> {
    let Space::Points { coordinates, squared } = side.space else { return Ok(None) };
    if !OWN_AXES.contains(&side.space.dimension()) || side.mean == 0.0 {
        return Ok(None);
    }
    let (centre, unit) =
        (side.centre(coordinates), if squared { side.mean.sqrt() } else { side.mean });
    let entry =
        |i, axis| (((coordinates.at(i, axis) - centre[axis]) / unit) as f32).clamp(-1e6, 1e6);
    Matrix::from_fn_in(coordinates.shape(), run, entry).map(Some)
}
