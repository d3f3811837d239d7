use super::{Spectrum, Surface};
use crate::base::{Matrix, Result, Run, multiply};
use crate::options::Kernel;

/// The Gaussian's τ, which makes it about as wide as c31.
const TAU: f64 = 3.0;
/// The time at which the heat kernel of a plane is that Gaussian.
const HEAT_TIME: f64 = 1.0 / (4.0 * TAU * TAU);
/// By then the eigenfunctions after these have decayed to about 10⁻⁶.
const HEAT_FUNCTIONS: usize = 42;

impl Kernel {
    /// The affinity at distance `r`. For the heat kernel it is that of a plane.
    pub fn at(self, r: f64) -> f64 {
        let rest = (1.0 - r).max(0.0);
        match self {
            Self::Distance => r,
            Self::Squared => r * r,
            Self::Multiquadric => (1.0 + r * r).powf(0.1),
            Self::Gaussian | Self::Heat => (-(TAU * r).powi(2)).exp(),
            Self::C30 => rest * rest,
            Self::C31 => rest.powi(4) * (4.0 * r + 1.0),
        }
    }

    /// The affinities of the nodes `samples` of `surface`, with a `distance` for each two of them, once the
    /// surface is enlarged by `scale`.
    pub(crate) fn matrix(
        self,
        surface: &Surface,
        samples: &[u32],
        distance: impl Fn(usize, usize) -> f64,
        scale: f64,
        run: &Run,
    ) -> Result<Matrix> {
        let count = samples.len();
        if self == Self::Heat {
            let Spectrum { values, functions } = Spectrum::new(surface, HEAT_FUNCTIONS, run)?;
            let time = HEAT_TIME / (scale * scale);
            let root =
                |k: usize| (4.0 * std::f64::consts::PI * time * (-time * values[k]).exp()).sqrt();
            let entry = |i: usize, k| f64::from(functions[(samples[i] as usize, k)]) * root(k);
            let factor = Matrix::from_fn(count, values.len(), entry)?;
            return multiply(&factor, &factor.transposed()?, run);
        }
        let mut matrix = Matrix::zeros(count, count)?;
        for i in 0..count {
            run.check()?;
            for (k, entry) in matrix.row_mut(i).iter_mut().enumerate() {
                *entry = self.at(scale * distance(i, k));
            }
        }
        Ok(matrix)
    }
}
