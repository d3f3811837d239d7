//! A model that is fitted again and again as its pairs change, and learns how noisy they are.

use super::plain::PlainFit;
use super::rules::Rules;
use super::tuning::{FEWEST_FOR_WARP, LEAST_NOISE, TAILS};
use super::warp::{Basis, Bends, Prediction};
use crate::base::{Result, Run, quantile};
use crate::geometry::{Point, squared_distance};
use crate::options::Model;
use crate::problem::partial::Pair;

/// The log of how many levels of noise, or of one part's bend, could be told apart.
const LEVELS: f64 = 2.0;

/// What one fit gives.
pub struct Fit {
    /// For every source point, judged by all matches but its own.
    pub predictions: Vec<Prediction>,
    /// The pairs that were fitted, and for each the squared distance that the fit leaves.
    pub pairs: Vec<Pair>,
    pub residuals: Vec<f64>,
    /// The variance of the noise.
    pub noise: f64,
    /// The log of how unlikely it is that the motion takes just this form.
    pub complexity: f64,
    /// The model or, if that is smooth, the similarity beneath it.
    pub plain: PlainFit,
}

/// What is learnt from one fit to the next.
#[derive(Clone)]
pub struct Fitter<'a> {
    pub model: Model,
    rules: &'a Rules<'a>,
    basis: &'a Basis,
    /// A variance, in the target's units.
    noise: f64,
    bends: Bends,
    /// The last predictions, by which a pair's weight is judged.
    previous: Vec<Prediction>,
}

impl<'a> Fitter<'a> {
    /// One that expects this standard deviation of the `noise`.
    pub fn new(model: Model, rules: &'a Rules<'a>, basis: &'a Basis, noise: f64) -> Self {
        let noise = noise.max(LEAST_NOISE).powi(2);
        Self { model, rules, basis, noise, bends: Bends::expected(), previous: Vec::new() }
    }

    /// One of another `model`, which trusts the same pairs.
    pub fn for_model(&self, model: Model) -> Self {
        Self { model, ..self.clone() }
    }

    /// Fits `pairs`, and learns for the next fit. `doubt` is the number of observations that the
    /// expected bend counts as: while the matches cover only a patch, they cannot rule a bend out.
    /// `None` if the pairs are too few, or rounding leaves no fit.
    pub fn fit(&mut self, pairs: &[Pair], doubt: f64, run: &Run) -> Result<Option<Fit>> {
        run.check()?;
        if pairs.len() < 3 {
            return Ok(None);
        }
        let [source, target] = self.rules.clouds;
        let weights: Vec<f64> = pairs.iter().map(|&pair| self.weight(pair)).collect();
        let plain = PlainFit::new(self.rules, self.model, pairs, &weights, self.noise);
        let predict = |x: &Point| Prediction { place: plain.apply(x), variance: plain.leverage(x) };
        let mut predictions: Vec<Prediction> = source.places.iter().map(predict).collect();

        let bends = self.model == Model::Smooth && pairs.len() >= FEWEST_FOR_WARP;
        let slack = if bends { self.bends.affine() } else { 0.0 };
        let mut complexity = LEVELS;
        if bends {
            let data = (pairs, &weights[..], target);
            let bent =
                self.basis.bend(&mut predictions, data, self.noise, &mut self.bends, doubt, run)?;
            let Some(of_bend) = bent else { return Ok(None) };
            complexity += of_bend + LEVELS;
        }

        let (residuals, used) = leave_each_out(&mut predictions, pairs, &weights, &target.places);
        let free = target.rank as f64 * (pairs.len() as f64 - used - f64::from(bends)).max(0.0);
        let assumed = self.noise;
        self.noise = match bends {
            true => {
                self.learnt_noise(weights.iter().zip(&residuals).map(|(w, r)| w * r).sum(), free)
            }
            false => self.robust_noise(&residuals, free),
        };
        // A warp's stiffness depends on the noise that it assumed. A plain fit does not.
        let noise = if bends { assumed } else { self.noise };
        complexity += plain.complexity(target.rank, noise, slack);
        predictions.iter_mut().for_each(|own| own.variance = (1.0 + own.variance) * noise);
        self.previous.clone_from(&predictions);
        Ok(Some(Fit { predictions, pairs: pairs.to_vec(), residuals, noise, complexity, plain }))
    }

    /// The variance that a sum of squares on `free` values, and the present belief, suggest.
    fn learnt_noise(&self, squares: f64, free: f64) -> f64 {
        let belief = (free / 2.0).clamp(0.01, 2.0);
        ((squares + belief * self.noise) / (free + belief)).max(LEAST_NOISE.powi(2))
    }

    /// The variance of the Student distribution that the squared `residuals` come from.
    fn robust_noise(&self, residuals: &[f64], free: f64) -> f64 {
        let rank = self.rules.clouds[1].rank as f64;
        let median = quantile(&mut residuals.to_vec(), 0.5).unwrap_or(0.0);
        (0..3).fold((median / rank).max(LEAST_NOISE.powi(2)), |noise, _| {
            let weighted = |squared: &f64| squared * (TAILS + rank) / (TAILS + squared / noise);
            self.learnt_noise(residuals.iter().map(weighted).sum(), free)
        })
    }

    fn weight(&self, [i, j]: Pair) -> f64 {
        let target = self.rules.clouds[1];
        self.previous.get(i as usize).map_or(1.0, |Prediction { place, variance }| {
            let misfit = squared_distance(*place, target.places[j as usize]) / variance;
            ((TAILS + target.rank as f64) / (TAILS + misfit)).max(1e-12)
        })
    }
}

/// Turns each matched source's prediction, whose variance is in units of the noise and without it,
/// into the one that the other pairs give. Returns the squared residuals, and the number of pairs
/// that the fit has used up.
fn leave_each_out(
    predictions: &mut [Prediction],
    pairs: &[Pair],
    weights: &[f64],
    targets: &[Point],
) -> (Vec<f64>, f64) {
    let (mut residuals, mut used) = (Vec::with_capacity(pairs.len()), 0.0);
    for (&[i, j], weight) in pairs.iter().zip(weights) {
        let (own, goal) = (&mut predictions[i as usize], targets[j as usize]);
        residuals.push(squared_distance(own.place, goal));
        let pull = (weight * own.variance).min(1.0 - 1e-9);
        own.place = goal + (own.place - goal) / (1.0 - pull);
        own.variance /= 1.0 - pull;
        used += pull;
    }
    (residuals, used)
}
