//! A side's affinities as A ≈ X diag(s) Xᵀ, with s = ±1: the leading eigenvectors on some landmarks,
//! by subspace iteration, and Nyström's extension of them to all nodes.

use nalgebra::DMatrix;
use rand::RngExt;

use super::side::{BAND, Side};
use super::space::Space;
use super::tuning::{LANDMARKS, OWN_AXES, RANK, RANK_OF_POINTS, RANK_WORK};
use crate::base::vector::{add_scaled, dot};
use crate::base::{Matrix, MatrixRef, Order, OuterProduct, OuterProducts, Result, Run, random};
use crate::problem::energy::orthonormal;

const POWER_STEPS: usize = 2;
/// Eigenvalues below this share of the largest are rounding.
const NEGLIGIBLE: f64 = 1e-5;
/// A direction whose image is this many times longer than its eigenvalue says is no eigenvector.
const UNSETTLED: f32 = 1.5;

pub struct Factors {
    /// X, with a row for each node.
    pub features: Matrix<f32>,
    /// Their magnitudes fall.
    pub eigenvalues: Vec<f32>,
}

impl Factors {
    pub fn new(side: &Side, run: &Run) -> Result<Self> {
        let (landmarks, shares) = side.landmarks();
        let (size, n) = (landmarks.len(), side.space.size());
        let roots = Vec::from_iter(shares.iter().map(|share| share.sqrt() as f32));
        let rank = rank(side.space, size);
        let sample = match side.space.is_sparse() {
            true => None,
            false => Some(to_landmarks(side, &landmarks, &landmarks, run)?),
        };
        // From a row for each landmark to one for each of `nodes`: A · diag(roots) · `vectors`.
        let extended = |nodes: &[u32], vectors: &Matrix<f32>| {
            let vectors = scaled_rows(vectors.try_clone()?, &roots);
            match (&sample, side.space) {
                (Some(sample), _) if nodes == landmarks => times(sample, &vectors, run),
                (_, Space::Stored(matrix @ MatrixRef::Sparse(_))) => {
                    sparse_times(side, matrix, [nodes, &landmarks], &vectors, run)
                }
                _ => {
                    let bands = Vec::from_iter(nodes.chunks(BAND));
                    let rows = run.try_map(bands.len(), |band| {
                        times(&to_landmarks(side, &landmarks, bands[band], run)?, &vectors, run)
                    })?;
                    let values = rows.iter().flat_map(Matrix::values).copied();
                    Matrix::from_vec(nodes.len(), vectors.cols(), values.collect())
                }
            }
        };
        let image_of = |basis: &Matrix<f32>| Ok(scaled_rows(extended(&landmarks, basis)?, &roots));
        let mut random = random::stream(0, 0);
        let mut image = Matrix::from_fn(size, rank, |_, _| random.random::<f32>() - 0.5)?;
        let mut basis = Matrix::default();
        for _ in 0..=POWER_STEPS {
            basis = orthonormal(image.transposed()?).transposed()?;
            image = image_of(&basis)?;
        }
        let (values, turn) = eigenpairs(&times(&basis, &image, run)?)?;
        let images = times(&turn, &image.transposed()?, run)?;
        let is_sound = |&k: &usize| {
            let length = dot(images.row(k), images.row(k)).sqrt();
            values[k].abs() > NEGLIGIBLE * values[0].abs()
                && length < UNSETTLED * values[k].abs() as f32
        };
        let kept = Vec::from_iter((0..rank).filter(is_sound));
        let root = |k: usize| values[k].abs().sqrt() as f32;
        let turn = Matrix::from_fn(rank, kept.len(), |r, k| turn[(r, kept[k])] / root(kept[k]))?;
        let mut features = Matrix::zeros(n, kept.len().max(1))?;
        if !kept.is_empty() {
            let rows = extended(&side.order, &times(&basis.transposed()?, &turn, run)?)?;
            for (&i, row) in side.order.iter().zip(rows.values().chunks(kept.len())) {
                features.row_mut(i as usize).copy_from_slice(row);
            }
        }
        let mut eigenvalues = Vec::from_iter(kept.into_iter().map(|k| values[k] as f32));
        eigenvalues.resize(features.cols(), 0.0);
        Ok(Self { features, eigenvalues })
    }

    /// The eccentricities alone. They are all that the gradient at the barycentre sees.
    pub fn of_eccentricities(side: &Side) -> Result<Self> {
        let entry = |i: usize, _| side.scaled(side.eccentricities[i]);
        Ok(Self { features: Matrix::from_fn(side.space.size(), 1, entry)?, eigenvalues: vec![1.0] })
    }

    /// The share of the squares of `side`'s affinities that is on negative eigenvalues, and that on
    /// positive ones.
    pub fn shares(&self, side: &Side) -> [f64; 2] {
        let share = |sign: f32| {
            let squares = self.eigenvalues.iter().map(|value| (sign * value).max(0.0).powi(2));
            f64::from(squares.sum::<f32>()) / side.mean_square().max(f64::MIN_POSITIVE)
        };
        [share(-1.0), share(1.0)]
    }
}

fn rank(space: Space, landmarks: usize) -> usize {
    let (factor, most) = if let Space::Stored(_) = space { RANK } else { RANK_OF_POINTS };
    let affordable = (RANK_WORK / space.size()).max(RANK.1);
    ((factor * (landmarks as f64).sqrt()) as usize).min(most).min(affordable).min(landmarks)
}

/// What the factors of `space` take at most, with their landmarks and on all levels.
pub fn factor_bytes(space: Space) -> f64 {
    let (n, landmarks) = (space.size(), space.size().min(LANDMARKS));
    let sample =
        if space.is_sparse() { 0 } else { landmarks * (6 * landmarks + 8 * space.dimension()) };
    sample as f64
        + n as f64
            * (24 * rank(space, landmarks) + 12 * space.dimension().min(*OWN_AXES.end())) as f64
}

/// `left`ᵀ · `right`.
pub(super) fn times(left: &Matrix<f32>, right: &Matrix<f32>, run: &Run) -> Result<Matrix<f32>> {
    let term = |k| OuterProduct::new(left.row(k), right.row(k));
    OuterProducts::sum((left.cols(), right.cols()), 1.0, left.rows(), term, run)
}

/// The eigenvalues of a symmetric matrix by falling magnitude, and a column for each.
pub(super) fn eigenpairs(matrix: &Matrix<f32>) -> Result<(Vec<f64>, Matrix<f32>)> {
    let size = matrix.rows();
    let entry = |i, k| 0.5 * (f64::from(matrix[(i, k)]) + f64::from(matrix[(k, i)]));
    let Some(found) = DMatrix::from_fn(size, size, entry).try_symmetric_eigen(1e-9, 100 * size)
    else {
        return Ok((vec![0.0; size], Matrix::zeros(size, size)?));
    };
    let mut order = Vec::from_iter(0..size);
    order.sort_falling(|&k| found.eigenvalues[k].abs());
    let vectors = Matrix::from_fn(size, size, |i, k| found.eigenvectors[(i, order[k])] as f32)?;
    Ok((order.iter().map(|&k| found.eigenvalues[k]).collect(), vectors))
}

pub(super) fn scaled_rows(mut matrix: Matrix<f32>, scales: &[f32]) -> Matrix<f32> {
    for (i, scale) in scales.iter().enumerate() {
        matrix.row_mut(i).iter_mut().for_each(|entry| *entry *= scale);
    }
    matrix
}

/// The symmetric part of the scaled affinities, with a row for each of the `landmarks`.
fn to_landmarks(side: &Side, landmarks: &[u32], nodes: &[u32], run: &Run) -> Result<Matrix<f32>> {
    let mut block = side.space.block(landmarks, nodes, run)?;
    if !side.is_symmetric {
        let back = side.space.block(nodes, landmarks, run)?.transposed()?;
        block.values_mut().iter_mut().zip(back.values()).for_each(|(x, y)| *x = 0.5 * (*x + y));
    }
    block.map(|affinity| side.scaled(affinity))
}

/// The symmetric part of the scaled `matrix`, from `nodes` to `landmarks`, times `vectors`.
fn sparse_times(
    side: &Side,
    matrix: MatrixRef,
    [nodes, landmarks]: [&[u32]; 2],
    vectors: &Matrix<f32>,
    run: &Run,
) -> Result<Matrix<f32>> {
    let (n, rank) = (side.space.size(), vectors.cols());
    let (mut spread, mut sums) = (Matrix::zeros(n, rank)?, Matrix::zeros(n, rank)?);
    for (at, &i) in landmarks.iter().enumerate() {
        spread.row_mut(i as usize).copy_from_slice(vectors.row(at));
    }
    for i in 0..n {
        run.check_at(i)?;
        for (k, half) in matrix.stored_row(i).map(|(k, x)| (k, 0.5 * side.scaled(x))) {
            add_scaled(sums.row_mut(i), half, spread.row(k));
            add_scaled(sums.row_mut(k), half, spread.row(i));
        }
    }
    sums.select(nodes, &Vec::from_iter(0..rank as u32))
}
