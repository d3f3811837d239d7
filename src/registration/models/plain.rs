//! The plain models, which one matrix describes: rigid, similarity, affine and homography.

use std::f64::consts::TAU;

use nalgebra::{DMatrix, Matrix3, Matrix4, Vector4};

use super::rules::Rules;
use super::tuning::EXPECTED_BEND;
use crate::geometry::Point;
use crate::options::Model;
use crate::problem::partial::Pair;

/// The width of the range that is believed of a shift, an angle and the log of a scale.
const RANGES: [f64; 3] = [4.4, TAU, 2.0];
/// Where a point goes that lies beyond a homography's horizon.
const BEYOND: Point = Point::new(1e6, 1e6, 1e6);

/// A plain model, fitted to weighted pairs.
pub struct PlainFit {
    model: Model,
    /// On places with a 1 appended.
    matrix: Matrix4<f64>,
    /// The total weight, mean and mean squared radius of the matched sources.
    weight: f64,
    centre: Point,
    spread: f64,
    /// The inverse of their covariance.
    precision: Matrix3<f64>,
    /// How many times it enlarges.
    pub scale: f64,
}

impl PlainFit {
    /// The fit of `model`, or for a smooth one of its similarity. `noise` is a variance.
    pub fn new(rules: &Rules, model: Model, pairs: &[Pair], weights: &[f64], noise: f64) -> Self {
        let mut similarity = rules.similarity(pairs, |at| weights[at]);
        if model == Model::Rigid {
            similarity.scale = rules.same_units;
        }
        let point = |side: usize, pair: &Pair| rules.clouds[side].places[pair[side] as usize];
        let matched =
            || pairs.iter().zip(weights).map(|(pair, &w)| ([point(0, pair), point(1, pair)], w));
        let weight: f64 = weights.iter().sum();
        let centre = matched().map(|([from, _], w)| w * from).sum::<Point>() / weight;
        let outer =
            |([from, _], w): ([Point; 2], f64)| w * (from - centre) * (from - centre).transpose();
        let covariance = matched().map(outer).sum::<Matrix3<f64>>() / weight;

        // What the pairs leave open, as across a line of them, is taken from the similarity.
        let stiffness = noise / EXPECTED_BEND[0].powi(2);
        let floor = Matrix3::identity() * (stiffness / weight);
        let mut fit = Self {
            model,
            matrix: padded(&similarity.matrix()),
            weight,
            centre,
            spread: (covariance + floor).trace(),
            precision: (covariance + floor).try_inverse().unwrap_or_default(),
            scale: similarity.scale,
        };
        if matches!(model, Model::Affine | Model::Homography) {
            let axes = (0..6).map(|at| centre + Point::ith(at / 2, [1.0, -1.0][at % 2]));
            let leaning: Vec<_> = axes.map(|x| ([x, fit.apply(&x)], stiffness / 2.0)).collect();
            for _ in 0..if model == Model::Affine { 1 } else { 2 } {
                fit.matrix = fit.projective(matched().chain(leaning.iter().copied()), noise);
            }
        }
        fit
    }

    /// The matrix that best solves `to · depth = rows · from`, each pair's equation divided by its
    /// depth under the present matrix. An affine model has depth 1.
    fn projective(
        &self,
        pairs: impl Iterator<Item = ([Point; 2], f64)>,
        noise: f64,
    ) -> Matrix4<f64> {
        let middle = self.apply(&self.centre);
        let (mut plain, mut by_axis, mut by_square) =
            (Matrix4::zeros(), [Matrix4::zeros(); 3], Matrix4::zeros());
        for ([from, to], weight) in pairs {
            let depth = (self.matrix.row(3) * from.push(1.0)).x.max(0.1);
            let (from, to) = ((from - self.centre).push(1.0), to - middle);
            let moment = weight / (depth * depth) * from * from.transpose();
            plain += moment;
            by_square += to.norm_squared() * moment;
            by_axis.iter_mut().zip(&to).for_each(|(sum, to)| *sum += *to * moment);
        }
        let Some(inverse) = plain.try_inverse() else { return self.matrix };
        let mut depth_row = Vector4::w();
        if self.model == Model::Homography {
            let misfit =
                by_square - by_axis.iter().map(|sum| sum * inverse * sum).sum::<Matrix4<f64>>();
            let ridge = Matrix3::identity() * (noise / EXPECTED_BEND[0].powi(2));
            let tilt = (misfit.fixed_view::<3, 3>(0, 0) + ridge).try_inverse().unwrap_or_default();
            depth_row = (-tilt * misfit.fixed_view::<3, 1>(0, 3)).push(1.0);
        }
        let [x, y, z] = by_axis.map(|sum| inverse * sum * depth_row);
        let centred = Matrix4::from_columns(&[x, y, z, depth_row]).transpose();
        Matrix4::new_translation(&middle) * centred * Matrix4::new_translation(&-self.centre)
    }

    /// Where a source point goes.
    #[inline]
    pub fn apply(&self, place: &Point) -> Point {
        let image = self.matrix * place.push(1.0);
        if image.w > 1e-3 { image.xyz() / image.w } else { BEYOND }
    }

    /// The variance of that image, in units of the noise's.
    #[inline]
    pub fn leverage(&self, place: &Point) -> f64 {
        let offset = place - self.centre;
        let remoteness = match self.model {
            Model::Affine | Model::Homography => offset.dot(&(self.precision * offset)),
            _ => offset.norm_squared() / self.spread,
        };
        let perspective =
            if self.model == Model::Homography { remoteness.powi(2) / 8.0 } else { 0.0 };
        (1.0 + remoteness + perspective) / self.weight
    }

    /// The log of how many such motions could be told apart, in a flat of `rank` dimensions, at
    /// this variance of the `noise`. `slack` is a variance that the model absorbs in another way.
    pub fn complexity(&self, rank: usize, noise: f64, slack: f64) -> f64 {
        let (rank, precision) = (rank as f64, (TAU * (noise / self.weight + slack)).recip());
        let bins = |range: f64, lever: f64| 0.5 * (range * range * lever * precision).ln_1p();
        let (arm, angles) = (self.scale.powi(2) * self.spread, rank * (rank - 1.0) / 2.0);
        let stretch = TAU.sqrt() * EXPECTED_BEND[0];
        let mut complexity = rank * bins(RANGES[0], 1.0) + angles * bins(RANGES[1], arm);
        // Equal units are likely, but not certain.
        complexity += if self.model == Model::Rigid { 1.0 } else { bins(RANGES[2], arm) };
        if matches!(self.model, Model::Affine | Model::Homography) {
            complexity += (rank * rank - angles - 1.0) * bins(stretch, arm / rank);
        }
        if self.model == Model::Homography {
            complexity += rank * bins(stretch, arm * self.spread / (2.0 * rank));
        }
        complexity
    }

    /// As a matrix on homogeneous columns of `dimension` coordinates.
    pub fn matrix(&self, dimension: usize) -> DMatrix<f64> {
        narrowed(&self.matrix, dimension)
    }
}

/// A homogeneous matrix of three dimensions, as one of the first `dimension`.
pub fn narrowed(matrix: &Matrix4<f64>, dimension: usize) -> DMatrix<f64> {
    let index = |at: usize| if at < dimension { at } else { 3 };
    DMatrix::from_fn(dimension + 1, dimension + 1, |r, c| matrix[(index(r), index(c))])
}

/// A homogeneous matrix of up to three dimensions, as one of three.
fn padded(matrix: &DMatrix<f64>) -> Matrix4<f64> {
    let (mut padded, dimension) = (Matrix4::identity(), matrix.nrows() - 1);
    for (r, c) in (0..dimension).flat_map(|r| (0..=dimension).map(move |c| (r, c))) {
        padded[(r, if c < dimension { c } else { 3 })] = matrix[(r, c)];
    }
    padded
}
