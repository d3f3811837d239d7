//! The probability that Σ λz² ≥ 0 for standard normal z.
//!
//! It is the integral of exp(g(s)) / 2πi up a line that crosses the real axis at t > 0, where
//! g(s) = −½ Σ log(1 − 2sλ) − log s. Imhof's method takes the limit t → 0, where the integrand
//! oscillates and a small probability drowns. Here t is the saddlepoint of g, and the line is bent
//! into the path of steepest descent, g(s(w)) = g(t) − w²/2. The integral then becomes
//! exp(g(t)) / π · ∫ Im s(w) · w · exp(−w²/2) dw over w > 0, which has no cancellation.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use nalgebra::{Complex, ComplexField};

use super::Eigenvalues;
use crate::base::{Result, Run};

/// The trapezoid rule's step in w.
const STEP: f64 = 0.15;
/// Im s(w) grows no faster than exp(w²/4), so the integrand is below 10⁻¹⁰ by then.
const STEPS: usize = 70;
/// Up to this many eigenvalues are taken one by one, and more are put in bins.
const MOST_UNBINNED: u64 = 500;
/// A bin holds the numbers that share a sign, an exponent and this many further bits.
const BIN_BITS: u32 = 4;

/// A term −weight · log(1 − δ · rate) of g(t + δ) − g(t).
struct SpectralTerm {
    weight: f64,
    rate: f64,
}

/// There must be a positive and a negative eigenvalue.
pub(super) fn log_probability(eigenvalues: &Eigenvalues, run: &Run) -> Result<f64> {
    let t = eigenvalues.minimiser(1.0, run)?;
    let terms = terms(eigenvalues, t, run)?;
    let curvature: f64 = terms.iter().map(|term| term.weight * term.rate * term.rate).sum();
    let (mut point, mut heading) = (Complex::new(0.0, 0.0), Complex::i() / curvature.sqrt());
    let mut integral = 0.0;
    for step in 1..=STEPS {
        run.check()?;
        let w = step as f64 * STEP;
        let slope;
        (point, slope) = solve(&terms, -w * w / 2.0, point + heading * STEP, point.im);
        heading = -w / slope;
        let part = STEP * point.im * w * (-w * w / 2.0).exp();
        integral += part;
        if part < 1e-11 * integral {
            break;
        }
    }
    Ok((eigenvalues.cumulant(t, run)? + (integral / PI).ln()).min(0.0))
}

/// The terms for δ in units of t. A bin becomes two terms with its mean and variance.
fn terms(eigenvalues: &Eigenvalues, t: f64, run: &Run) -> Result<Vec<SpectralTerm>> {
    let [positive, negative, _] = eigenvalues.signs();
    let dropped_bits = if positive + negative > MOST_UNBINNED { 52 - BIN_BITS } else { 0 };
    let mut bins = BTreeMap::new();
    eigenvalues.for_each(run, |value| {
        let rate = 2.0 * t * value / (1.0 - 2.0 * t * value);
        let (first, count, sum, squares) =
            bins.entry(rate.to_bits() >> dropped_bits).or_insert((rate, 0.0, 0.0, 0.0));
        *count += 1.0;
        *sum += rate - *first;
        *squares += (rate - *first).powi(2);
    })?;
    let mut terms = vec![SpectralTerm { weight: 1.0, rate: -1.0 }];
    for (first, count, sum, squares) in bins.into_values() {
        let (mean, spread) = (first + sum / count, (squares * count - sum * sum).max(0.0).sqrt());
        let rates = [mean - spread / count, mean + spread / count];
        let rates = &rates[..if spread > 0.0 { 2 } else { 1 }];
        terms.extend(
            rates
                .iter()
                .map(|&rate| SpectralTerm { weight: 0.5 * count / rates.len() as f64, rate }),
        );
    }
    Ok(terms)
}

/// The δ above the real axis at which the terms add up to `level`, and their slope there.
fn solve(
    terms: &[SpectralTerm],
    level: f64,
    guess: Complex<f64>,
    height: f64,
) -> (Complex<f64>, Complex<f64>) {
    let evaluate = |point: Complex<f64>| {
        terms.iter().fold((Complex::from(-level), Complex::from(0.0)), |(miss, slope), term| {
            let rest = 1.0 - point * term.rate;
            (miss - rest.ln() * term.weight, slope + term.weight * term.rate / rest)
        })
    };
    let mut point = Complex::new(guess.re, guess.im.max(height / 2.0));
    let (mut miss, mut slope) = evaluate(point);
    let mut damping = 1.0;
    for _ in 0..100 {
        if miss.modulus() < 1e-10 || damping < 1e-6 {
            break;
        }
        let next = point - miss / slope * damping;
        match (next.im > 0.0).then(|| evaluate(next)) {
            Some(there) if there.0.modulus() < miss.modulus() => {
                (point, (miss, slope), damping) = (next, there, 1.0);
            }
            _ => damping /= 4.0,
        }
    }
    (point, slope)
}
