//! Sinkhorn's scaling of a positive matrix K to given sums of rows and columns.

use nalgebra::RealField;

use crate::base::vector::{add_scaled, dot};
use crate::base::{Matrix, Result, Run};

/// The rows of K, dense or sparse.
pub trait Kernel<T: RealField> {
    fn rows(&self) -> usize;

    /// The sum that row `i` must have.
    fn mass(&self, i: usize) -> T;

    /// The sum that column `j` must have.
    fn column_mass(&self, _j: usize) -> T {
        T::one()
    }

    /// Σⱼ Kᵢⱼ `scales`ⱼ.
    fn dot(&self, i: usize, scales: &[T]) -> T;

    /// Adds `factor` times row `i` to `sums`.
    fn add_row(&self, i: usize, factor: T, sums: &mut [T]);
}

impl Kernel<f32> for Matrix<f32> {
    fn rows(&self) -> usize {
        self.rows()
    }

    fn mass(&self, _: usize) -> f32 {
        1.0
    }

    fn dot(&self, i: usize, scales: &[f32]) -> f32 {
        dot(self.row(i), scales)
    }

    fn add_row(&self, i: usize, factor: f32, sums: &mut [f32]) {
        add_scaled(sums, factor, self.row(i));
    }
}

/// Improves the `scales` of the columns by some `sweeps`; those of the rows follow from them. Each
/// row and column has a further entry `slack`, which takes what it leaves unmatched.
pub fn sinkhorn<T: RealField + Copy>(
    kernel: &impl Kernel<T>,
    slack: T,
    scales: &mut [T],
    sweeps: usize,
    run: &Run,
) -> Result<()> {
    // Without slack, a column that no row wants would overflow.
    let least = nalgebra::convert(1e-12);
    for _ in 0..sweeps {
        let mut sums = vec![slack; scales.len()];
        for i in 0..kernel.rows() {
            run.check_at(i)?;
            kernel.add_row(i, kernel.mass(i) / (slack + kernel.dot(i, scales)), &mut sums);
        }
        for (j, (scale, sum)) in scales.iter_mut().zip(sums).enumerate() {
            *scale = kernel.column_mass(j) / sum.max(least);
        }
    }
    Ok(())
}
