use crate::base::{Result, Run, invalid, memory};

/// The eigenvalues of a Hessian, kept as all products of two lists, as a Kronecker product has
/// them. Those at the level of rounding are 0.
#[derive(Clone, Debug)]
pub struct Eigenvalues {
    outer: KroneckerFactor,
    inner: KroneckerFactor,
}

/// A list of values, scaled so that the largest magnitude is 1.
#[derive(Clone, Debug)]
pub(super) struct KroneckerFactor {
    /// The values that are not 0.
    values: Vec<f64>,
    zeros: u64,
    unit: f64,
}

impl KroneckerFactor {
    /// `values` are in units of `unit`, and came from numbers as large as `magnitude`.
    pub fn new(mut values: Vec<f64>, magnitude: f64, unit: f64) -> Self {
        let count = values.len();
        let rounding = 8.0 * (count as f64).sqrt() * f64::EPSILON * magnitude;
        values.retain(|value| value.abs() > rounding);
        let largest = largest_magnitude(&values);
        values.iter_mut().for_each(|value| *value /= largest);
        Self { zeros: (count - values.len()) as u64, values, unit: unit * largest }
    }

    /// The list of one value.
    pub fn single(value: f64) -> Self {
        Self::new(vec![value], 0.0, 1.0)
    }

    fn signs(&self) -> [u64; 2] {
        let positive = self.values.iter().filter(|&&value| value > 0.0).count();
        [positive as u64, (self.values.len() - positive) as u64]
    }

    fn range(&self) -> [f64; 2] {
        self.values.iter().fold([0.0; 2], |[low, high], &value| [low.min(value), high.max(value)])
    }
}

pub(super) fn largest_magnitude(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, value| most.max(value.abs()))
}

impl Eigenvalues {
    /// From a plain list.
    pub fn from_list(values: &[f64], run: &Run) -> Result<Self> {
        if let Some(at) = values.iter().position(|value| !value.is_finite()) {
            return Err(
                invalid!("eigenvalues{entry} is {}, but must be finite", values[at]; entry = [at]),
            );
        }
        run.require_memory("the convexity bound", size_of_val(values) as f64)?;
        let mut copy = memory::with_capacity(values.len())?;
        copy.extend_from_slice(values);
        Ok(Self::products(
            KroneckerFactor::single(1.0),
            KroneckerFactor::new(copy, largest_magnitude(values), 1.0),
        ))
    }

    pub(super) fn products(outer: KroneckerFactor, inner: KroneckerFactor) -> Self {
        Self { outer, inner }
    }

    /// How many are positive, negative and zero.
    pub fn signs(&self) -> [u64; 3] {
        let ([a, b], [c, d]) = (self.outer.signs(), self.inner.signs());
        let all = (a + b + self.outer.zeros) * (c + d + self.inner.zeros);
        [a * c + b * d, a * d + b * c, all - (a + b) * (c + d)]
    }

    /// Turns a multiplier of the scaled values into one of the true values.
    pub(super) fn unscale_multiplier(&self, t: f64) -> f64 {
        t / self.outer.unit / self.inner.unit
    }

    /// The greatest scaled value, or 0 if none is positive.
    pub(super) fn greatest(&self) -> f64 {
        let ([a, b], [c, d]) = (self.outer.range(), self.inner.range());
        (a * c).max(b * d)
    }

    /// Visits every scaled value that is not 0.
    pub(super) fn for_each(&self, run: &Run, mut visit: impl FnMut(f64)) -> Result<()> {
        for outer in &self.outer.values {
            for piece in self.inner.values.chunks(1 << 14) {
                run.check()?;
                piece.iter().for_each(|inner| visit(outer * inner));
            }
        }
        Ok(())
    }

    /// The t between 0 and 1/(2λ_max) that minimises −½ Σ log(1 − 2tλ) − `pole` · log t, on the
    /// scaled values. The function is convex, so Newton's steps within a bracket find it.
    pub(super) fn minimiser(&self, pole: f64, run: &Run) -> Result<f64> {
        let (mut low, mut high) = (0.0, 0.5 / self.greatest());
        let mut t = high / 2.0;
        for _ in 0..200 {
            let (mut slope, mut curvature) = (-pole / t, pole / (t * t));
            self.for_each(run, |value| {
                let tilted = value / (1.0 - 2.0 * t * value);
                slope += tilted;
                curvature += 2.0 * tilted * tilted;
            })?;
            if slope * slope <= 1e-20 * curvature || high - low <= 1e-15 * high {
                break;
            }
            (low, high) = if slope < 0.0 { (t, high) } else { (low, t) };
            let newton = t - slope / curvature;
            t = if low < newton && newton < high { newton } else { (low + high) / 2.0 };
        }
        Ok(t)
    }

    /// log E[exp(t Σ λz²)] = −½ Σ log(1 − 2tλ), on the scaled values.
    pub(super) fn cumulant(&self, t: f64, run: &Run) -> Result<f64> {
        // Kahan's sum, since there may be 10⁸ terms that nearly cancel.
        let (mut sum, mut lost) = (0.0, 0.0);
        self.for_each(run, |value| {
            let term = -0.5 * (-2.0 * t * value).ln_1p() - lost;
            (sum, lost) = (sum + term, (sum + term - sum) - term);
        })?;
        Ok(sum)
    }

    pub(super) fn trace_is_negative(&self) -> bool {
        let trace = |factor: &KroneckerFactor| factor.values.iter().sum::<f64>();
        trace(&self.outer) * trace(&self.inner) < 0.0
    }
}
