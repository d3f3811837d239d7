//! The certificate, the bound and the probability.

mod closed_forms;
mod dense_reference;
mod inputs;

use pcgm::internal::{normal, stream};
use pcgm::{ConvexityBound, Matrix, Options, convexity_bound_from_eigenvalues};

fn bound_of(values: &[f64]) -> ConvexityBound {
    convexity_bound_from_eigenvalues(values, 1, &Options::default()).unwrap()
}

fn noise(rows: usize, cols: usize, seed: u64) -> Matrix {
    let mut random = stream(seed, 0);
    Matrix::from_fn(rows, cols, |_, _| normal(&mut random)).unwrap()
}

/// `kernel` of the distances in the `power`-norm between random points of space.
fn affinities(n: usize, power: f64, seed: u64, kernel: impl Fn(f64) -> f64) -> Matrix {
    let points = noise(n, 3, seed);
    let gaps =
        |i, k| points.row(i).iter().zip(points.row(k)).map(|(x, y)| (x - y).abs().powf(power));
    Matrix::from_fn(n, n, |i, k| kernel(gaps(i, k).sum::<f64>().powf(1.0 / power))).unwrap()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(found == expected || (found - expected).abs() <= tolerance, "{found} ≠ {expected}");
}
