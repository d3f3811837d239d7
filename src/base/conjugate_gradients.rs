//! Preconditioned conjugate gradients, for unknowns that are small vectors.

use nalgebra::SVector;

use super::error::Result;
use super::memory;
use super::run::Run;

/// Takes up to `steps` steps from `x` toward the solution of a positive definite system A·x = b.
/// `residual` is b − A·x, `multiply` sets its second argument to A times its first, and
/// `preconditioner` gives about the inverse of A's diagonal at an unknown.
pub fn conjugate_gradients<const N: usize>(
    x: &mut [SVector<f32, N>],
    mut residual: Vec<SVector<f32, N>>,
    mut multiply: impl FnMut(&[SVector<f32, N>], &mut [SVector<f32, N>]),
    preconditioner: impl Fn(usize) -> f32,
    steps: usize,
    run: &Run,
) -> Result<()> {
    let zeros = || memory::filled(x.len(), SVector::zeros());
    let (mut direction, mut product, mut last_size) = (zeros()?, zeros()?, f32::INFINITY);
    for _ in 0..steps {
        run.check()?;
        let scaled = || residual.iter().enumerate().map(|(at, own)| own * preconditioner(at));
        let size = dot(scaled(), &residual);
        let kept = size / std::mem::replace(&mut last_size, size);
        direction.iter_mut().zip(scaled()).for_each(|(old, new)| *old = *old * kept + new);
        multiply(&direction, &mut product);
        let length = size / dot(direction.iter().copied(), &product);
        if !length.is_normal() {
            break;
        }
        x.iter_mut().zip(&direction).for_each(|(own, step)| *own += step * length);
        residual.iter_mut().zip(&product).for_each(|(own, step)| *own -= step * length);
    }
    Ok(())
}

fn dot<const N: usize>(
    left: impl Iterator<Item = SVector<f32, N>>,
    right: &[SVector<f32, N>],
) -> f32 {
    left.zip(right).map(|(a, b)| a.component_mul(b)).sum::<SVector<f32, N>>().sum()
}
