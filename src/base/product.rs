//! Dense matrix products, cut into pieces so that a cancel is seen.

use nalgebra::{DMatrixView, DMatrixViewMut, Dyn, RealField};

use super::{Matrix, Result, Run};

/// Multiply-adds between two looks at the clock.
const PIECE: usize = 1 << 28;
/// Up to this size nalgebra takes a path that writes out of bounds on strided factors.
const THIN: usize = 5;

/// A borrowed factor of a product: a matrix, its transpose, or a leading block of either.
#[derive(Clone, Copy)]
pub struct Factor<'a, T> {
    values: &'a [T],
    rows: usize,
    cols: usize,
    row_stride: usize,
    col_stride: usize,
}

impl<'a, T: Clone> From<&'a Matrix<T>> for Factor<'a, T> {
    fn from(matrix: &'a Matrix<T>) -> Self {
        Self::new(matrix.values(), matrix.rows(), matrix.cols())
    }
}

impl<'a, T> Factor<'a, T> {
    /// The matrix whose rows follow one another in `values`.
    pub fn new(values: &'a [T], rows: usize, cols: usize) -> Self {
        Self { values, rows, cols, row_stride: cols, col_stride: 1 }
    }

    /// The transpose.
    pub fn transposed(self) -> Self {
        let Self { values, rows, cols, row_stride, col_stride } = self;
        Self { values, rows: cols, cols: rows, row_stride: col_stride, col_stride: row_stride }
    }

    fn at(&self, i: usize, j: usize) -> T
    where
        T: Copy,
    {
        self.values[i * self.row_stride + j * self.col_stride]
    }

    /// The top left block.
    pub fn leading(self, rows: usize, cols: usize) -> Self {
        assert!(rows <= self.rows && cols <= self.cols);
        Self { rows, cols, ..self }
    }
}

impl<T: Clone> Matrix<T> {
    /// The transpose as a factor of a product, with no copy.
    pub fn t(&self) -> Factor<'_, T> {
        Factor::from(self).transposed()
    }
}

/// The product `left · right`.
pub fn multiply<'a, T: RealField + Copy + bytemuck::Zeroable>(
    left: impl Into<Factor<'a, T>>,
    right: impl Into<Factor<'a, T>>,
    run: &Run,
) -> Result<Matrix<T>> {
    let (left, right) = (left.into(), right.into());
    let mut product = Matrix::zeros(left.rows, right.cols)?;
    multiply_add(&mut product, T::one(), left, right, run)?;
    Ok(product)
}

/// Adds `scale · left · right` to `sum`.
pub fn multiply_add<'a, T: RealField + Copy>(
    sum: &mut Matrix<T>,
    scale: T,
    left: impl Into<Factor<'a, T>>,
    right: impl Into<Factor<'a, T>>,
    run: &Run,
) -> Result<()> {
    let (left, right) = (left.into(), right.into());
    let (cols, depth) = (right.cols, left.cols);
    assert_eq!((sum.rows(), sum.cols(), depth), (left.rows, cols, right.rows));
    if cols == 0 || depth == 0 {
        return Ok(());
    }
    // nalgebra stores by columns, so it is given the transposed product.
    let transpose = |factor: Factor<'a, T>, first: usize, rows: usize| {
        let values = &factor.values[first * factor.row_stride..];
        let (row_stride, col_stride) = (Dyn(factor.col_stride), Dyn(factor.row_stride));
        let (rows, cols) = (Dyn(factor.cols), Dyn(rows));
        DMatrixView::<T, Dyn, Dyn>::from_slice_with_strides_generic(
            values, rows, cols, row_stride, col_stride,
        )
    };
    let height = (PIECE / (cols * depth)).max(16);
    let mut pieces: Vec<_> = sum.values_mut().chunks_mut(height * cols).collect();
    run.try_for_each(&mut pieces, |piece, values| {
        let rows = values.len() / cols;
        if rows.min(cols).min(depth) <= THIN {
            for (i, row) in values.chunks_mut(cols).enumerate() {
                for k in 0..depth {
                    let factor = scale * left.at(piece * height + i, k);
                    row.iter_mut().enumerate().for_each(|(j, sum)| *sum += factor * right.at(k, j));
                }
            }
            return Ok(());
        }
        let (left, right) = (transpose(left, piece * height, rows), transpose(right, 0, depth));
        DMatrixViewMut::from_slice(values, cols, rows).gemm(scale, &right, &left, T::one());
        Ok(())
    })
}
