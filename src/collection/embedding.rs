//! Classical multidimensional scaling, and principal components.

use nalgebra::DMatrix;

use super::procrustes::centroid_size;
use crate::base::{Matrix, Order, Result, Run, multiply, random};
use crate::geometry::Point;

const DIMENSIONS: usize = 2;
const MOST_COMPONENTS: usize = 10;
/// The iteration carries this many vectors, so that it converges quickly and large negative
/// eigenvalues cannot crowd out the positive ones.
const BLOCK: usize = 24;
const MOST_STEPS: usize = 300;
/// The steps that a stopped job still takes, for a rough embedding.
const FEWEST_STEPS: usize = 6;

/// The points of the plane whose distances best follow `distances`: the leading eigenvectors of the
/// doubly centred squares.
pub(super) fn classical_scaling(distances: &Matrix, run: &Run) -> Result<Matrix> {
    let count = distances.rows();
    let unit = distances.values().iter().copied().fold(0.0, f64::max);
    if unit == 0.0 {
        return Matrix::zeros(count, DIMENSIONS);
    }
    let mut gram = distances.map(|distance| -0.5 * (distance / unit).powi(2))?;
    let means: Vec<f64> =
        (0..count).map(|i| gram.row(i).iter().sum::<f64>() / count as f64).collect();
    let mean = means.iter().sum::<f64>() / count as f64;
    for i in 0..count {
        gram.row_mut(i).iter_mut().zip(&means).for_each(|(x, other)| *x += mean - means[i] - other);
    }
    coordinates(&gram, DIMENSIONS, run)?.map(|x| x * unit)
}

/// The leading principal components of some shapes' coordinates.
pub(super) struct Components {
    /// A row of length 1 for each component, or of zeros where nothing varies.
    pub directions: Matrix,
    pub scores: Matrix,
    pub variance_shares: Vec<f64>,
    /// The products of the shapes' deviations from the mean, in units of the mean's size.
    pub gram: Matrix,
}

impl Components {
    /// `rows` has the x, y and z of each point of a shape, and `mean` is the mean of the rows.
    pub fn new(rows: &Matrix, mean: &[Point], run: &Run) -> Result<Self> {
        let (count, steady) = (rows.rows(), &run.unstoppable());
        let unit = Some(centroid_size(mean)).filter(|size| size.is_normal()).unwrap_or(1.0);
        let deviation = |i: usize, at: usize| (rows[(i, at)] - mean[at / 3][at % 3]) / unit;
        let deviations = Matrix::from_fn(count, rows.cols(), deviation)?;
        let gram = multiply(&deviations, deviations.t(), steady)?;
        let scores = coordinates(&gram, MOST_COMPONENTS.min(count.saturating_sub(1)), run)?;
        let mut directions = multiply(scores.t(), &deviations, steady)?;
        let total: f64 = (0..count).map(|i| gram[(i, i)]).sum();
        let mut variance_shares = Vec::new();
        for axis in 0..scores.cols() {
            let squares: f64 = (0..count).map(|i| scores[(i, axis)].powi(2)).sum();
            let over = |whole: f64| if squares > 0.0 { whole.recip() } else { 0.0 };
            directions.row_mut(axis).iter_mut().for_each(|entry| *entry *= over(squares));
            variance_shares.push(squares * over(total));
        }
        Ok(Self { directions, scores: scores.map(|x| x * unit)?, variance_shares, gram })
    }
}

/// The points in so many `dimensions` whose products best follow `gram`. Along each axis, the point
/// farthest out is on the positive side.
fn coordinates(gram: &Matrix, dimensions: usize, run: &Run) -> Result<Matrix> {
    let count = gram.rows();
    let mut points = Matrix::zeros(count, dimensions)?;
    if dimensions == 0 {
        return Ok(points);
    }
    for (axis, (value, vector)) in
        leading_eigenpairs(gram, dimensions, run)?.into_iter().enumerate()
    {
        let farthest =
            vector.iter().copied().fold(0.0, |a: f64, b| if b.abs() > a.abs() { b } else { a });
        let length = if value > 1e-12 { value.sqrt().copysign(farthest) } else { 0.0 };
        (0..count).for_each(|i| points[(i, axis)] = length * vector[i] + 0.0);
    }
    Ok(points)
}

/// Subspace iteration, which costs only n² a step.
fn leading_eigenpairs(gram: &Matrix, wanted: usize, run: &Run) -> Result<Vec<(f64, Vec<f64>)>> {
    let (count, width) = (gram.rows(), BLOCK.min(gram.rows()));
    let mut random = random::stream(0, 0);
    let mut image = DMatrix::from_fn(count, width, |_, _| random::normal(&mut random));
    let mut pairs = Vec::new();
    let steady = run.unstoppable();
    for step in 1..=MOST_STEPS {
        let basis = image.qr().q();
        let product =
            multiply(gram, &Matrix::from_fn(count, width, |i, k| basis[(i, k)])?, &steady)?;
        image = DMatrix::from_row_slice(count, width, product.values());
        let Some(small) = (basis.transpose() * &image).try_symmetric_eigen(1e-15, 10_000) else {
            continue;
        };
        let mut order: Vec<usize> = (0..width).collect();
        order.sort_falling(|&k| small.eigenvalues[k]);
        let mut residual = 0.0;
        pairs.clear();
        for &k in order.iter().take(wanted) {
            let (value, weights) = (small.eigenvalues[k], small.eigenvectors.column(k));
            let vector = &basis * weights;
            residual += (&image * weights - value * &vector).norm();
            pairs.push((value, vector.as_slice().to_vec()));
        }
        if residual <= 1e-11 * small.eigenvalues.amax()
            || (step >= FEWEST_STEPS && run.check().is_err())
        {
            break;
        }
    }
    Ok(pairs)
}
