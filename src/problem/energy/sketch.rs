use rand::seq::index;

use super::affinity::Affinity;
use super::tuning::{LEAST_SHARE, RANK};
use crate::base::vector::{add_scaled, dot};
use crate::base::{Matrix, OuterProduct, OuterProducts, Result, Run, random};
use crate::geometry::farthest_by;

/// A direction that loses all but this much of its length to the earlier ones is dropped.
const DEPENDENT: f32 = 1e-4;
/// Covers how far rounding leaves the directions from orthonormal.
const SKEW: f32 = 2e-5;

/// A square matrix A seen through a few orthonormal directions Q. If A is symmetric,
/// A ≈ Qᵀ (Q A Qᵀ) Q.
pub struct Sketch {
    /// Qᵀ, with a row for each node.
    pub(super) basis: Matrix<f32>,
    /// Q A Qᵀ.
    pub(super) core: Matrix<f32>,
    /// Q A, and its transpose.
    pub(super) image: Matrix<f32>,
    pub(super) coordinates: Matrix<f32>,
    /// If A is symmetric, at least the length of the part of each row that Q does not see.
    pub(super) remainders: Vec<f32>,
}

impl Sketch {
    /// `None` if the sketch would lose too much of the matrix.
    pub(super) fn new(
        Affinity { single: matrix, squares, .. }: &Affinity,
        run: &Run,
    ) -> Result<Option<Self>> {
        let n = matrix.rows();
        let rank = RANK.min(n / 2);
        let mut products = OuterProducts::default();
        let mut times_matrix = |basis: &Matrix<f32>| {
            let mut image = Matrix::zeros(rank, n)?;
            let term = |k| OuterProduct::new(basis.row(k), matrix.row(k));
            products.add(&mut image, 1.0, n, term, run).map(|()| image)
        };
        // Some rows, improved by one step of the power method.
        let picked = index::sample(&mut random::stream(0, 0), n, rank);
        let rows = Matrix::from_fn(rank, n, |r, k| matrix[(picked.index(r), k)])?;
        let directions = orthonormal(times_matrix(&orthonormal(rows).transposed()?)?);
        let basis = directions.transposed()?;
        let image = times_matrix(&basis)?;
        let coordinates = image.transposed()?;
        let term = |k| OuterProduct::new(coordinates.row(k), basis.row(k));
        let core = OuterProducts::sum((rank, rank), 1.0, n, term, run)?;
        if dot(core.values(), core.values()) <= LEAST_SHARE * squares.iter().sum::<f32>() {
            return Ok(None);
        }
        let remainder = |(i, square): (usize, &f32)| {
            ((1.0 + SKEW) * square - dot(coordinates.row(i), coordinates.row(i))).max(0.0).sqrt()
        };
        let remainders = squares.iter().enumerate().map(remainder).collect();
        Ok(Some(Self { basis, core, image, coordinates, remainders }))
    }

    /// About the squared distance between the matrix's lines of nodes `i` and `k`.
    pub fn separation(&self, i: usize, k: usize) -> f32 {
        let pairs = self.coordinates.row(i).iter().zip(self.coordinates.row(k));
        pairs.map(|(x, y)| (x - y).powi(2)).sum()
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.basis.rows()
    }

    /// The first `count` farthest-point samples, from the node that lies farthest out.
    pub fn farthest_points(&self, count: usize, run: &Run) -> Result<Vec<u32>> {
        let length = |i| f64::from(dot(self.coordinates.row(i), self.coordinates.row(i)));
        farthest_by((0..self.nodes()).map(length), count, |i, k| self.separation(i, k).into(), run)
    }
}

/// Gram-Schmidt on the rows. Those that add nothing new become 0.
pub fn orthonormal(mut rows: Matrix<f32>) -> Matrix<f32> {
    let width = rows.cols();
    for r in 0..rows.rows() {
        let (done, rest) = rows.values_mut().split_at_mut(r * width);
        let row = &mut rest[..width];
        let original = dot(row, row).sqrt();
        let mut length = original;
        for _ in 0..2 {
            let before = length;
            for earlier in done.chunks(width) {
                add_scaled(row, -dot(row, earlier), earlier);
            }
            length = dot(row, row).sqrt();
            if length > 0.2 * before {
                break;
            }
        }
        let scale = if length > DEPENDENT * original { length.recip() } else { 0.0 };
        row.iter_mut().for_each(|value| *value *= scale);
    }
    rows
}
