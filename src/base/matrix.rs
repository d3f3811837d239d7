use std::borrow::Cow;
use std::ops::{Index, IndexMut};

use bytemuck::Zeroable;

use super::vector::sum_of;
use super::{Result, Run, invalid, memory};

/// The side of the blocks in which columns are walked.
const TILE: usize = 64;

/// A dense matrix, stored row by row. Whatever allocates can fail.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrix<T: Clone + 'static = f64> {
    rows: usize,
    cols: usize,
    /// Borrowed only from a caller of the C ABI.
    values: Cow<'static, [T]>,
}

impl<T: Copy + Zeroable> Matrix<T> {
    /// A matrix of zeros.
    pub fn zeros(rows: usize, cols: usize) -> Result<Self> {
        Ok(Self { rows, cols, values: memory::zeroed(rows.saturating_mul(cols))?.into() })
    }

    /// Takes over `values`, which lists the rows one after another.
    pub fn from_vec(rows: usize, cols: usize, values: Vec<T>) -> Result<Self> {
        if rows.checked_mul(cols) != Some(values.len()) {
            return Err(invalid!("{} values do not fill a {rows}×{cols} matrix", values.len()));
        }
        Ok(Self { rows, cols, values: values.into() })
    }

    /// The matrix with `entry(i, j)` in row `i` and column `j`.
    pub fn from_fn(rows: usize, cols: usize, entry: impl FnMut(usize, usize) -> T) -> Result<Self> {
        Self::from_fn_in((rows, cols), &Run::serial(), entry)
    }

    /// As [`Self::from_fn`], unless `run` stops first.
    pub(crate) fn from_fn_in(
        (rows, cols): (usize, usize),
        run: &Run,
        mut entry: impl FnMut(usize, usize) -> T,
    ) -> Result<Self> {
        let mut values = memory::with_capacity(rows.saturating_mul(cols))?;
        for i in 0..rows {
            run.check_at(i)?;
            values.extend((0..cols).map(|j| entry(i, j)));
        }
        Ok(Self { rows, cols, values: values.into() })
    }

    /// Applies `change` to every entry.
    pub fn map<U: Copy + Zeroable>(&self, change: impl FnMut(T) -> U) -> Result<Matrix<U>> {
        let mut values = memory::with_capacity(self.values.len())?;
        values.extend(self.values.iter().copied().map(change));
        Ok(Matrix { rows: self.rows, cols: self.cols, values: values.into() })
    }

    /// A copy, made fallibly.
    pub fn try_clone(&self) -> Result<Self> {
        self.map(|value| value)
    }

    /// The transpose.
    pub fn transposed(&self) -> Result<Self> {
        self.transposed_in(&Run::serial())
    }

    /// The transpose, unless `run` stops first.
    pub(crate) fn transposed_in(&self, run: &Run) -> Result<Self> {
        let mut result = Self::zeros(self.cols, self.rows)?;
        for first in (0..self.rows).step_by(TILE) {
            run.check()?;
            let (values, end) = (&self.values[first * self.cols..], self.rows.min(first + TILE));
            for j in 0..self.cols {
                for (k, entry) in result.row_mut(j)[first..end].iter_mut().enumerate() {
                    *entry = values[k * self.cols + j];
                }
            }
        }
        Ok(result)
    }

    /// The listed rows and columns, in the order given.
    pub fn select(&self, rows: &[u32], cols: &[u32]) -> Result<Self> {
        self.select_in(rows, cols, &Run::serial())
    }

    /// The same, unless `run` stops first.
    pub(crate) fn select_in(&self, rows: &[u32], cols: &[u32], run: &Run) -> Result<Self> {
        let entry = |i: usize, j: usize| self[(rows[i] as usize, cols[j] as usize)];
        Self::from_fn_in((rows.len(), cols.len()), run, entry)
    }

    /// The top left block.
    pub fn leading(&self, rows: usize, cols: usize) -> Result<Self> {
        Self::from_fn(rows, cols, |i, j| self[(i, j)])
    }
}

impl<T: Clone> Matrix<T> {
    /// Reads `values` where they lie.
    pub(crate) fn lent(rows: usize, cols: usize, values: &'static [T]) -> Self {
        assert_eq!(rows * cols, values.len());
        Self { rows, cols, values: Cow::Borrowed(values) }
    }

    /// The bytes that it holds itself.
    pub(crate) fn own_bytes(&self) -> usize {
        if matches!(self.values, Cow::Owned(_)) { size_of_val(self.values()) } else { 0 }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Row `i`.
    #[inline]
    pub fn row(&self, i: usize) -> &[T] {
        &self.values[i * self.cols..][..self.cols]
    }

    /// Row `i`, to change.
    #[inline]
    pub fn row_mut(&mut self, i: usize) -> &mut [T] {
        &mut self.values.to_mut()[i * self.cols..][..self.cols]
    }

    /// All entries, row by row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// All entries, row by row, to change.
    pub fn values_mut(&mut self) -> &mut [T] {
        self.values.to_mut()
    }

    /// Gives up the entries, row by row.
    pub fn into_values(self) -> Vec<T> {
        self.values.into_owned()
    }
}

impl Matrix<f64> {
    /// Whether no entry of a square matrix is over `tolerance` from its mirror image.
    pub(crate) fn is_symmetric(&self, tolerance: f64, run: &Run) -> Result<bool> {
        for first in (0..self.rows).step_by(TILE) {
            run.check()?;
            if !(0..=first).step_by(TILE).all(|other| mirrors(self, first, other, tolerance)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Fails on the first NaN or infinity, which the error places in the argument `name`.
    pub(crate) fn require_finite(&self, name: &str) -> Result<()> {
        self.require_finite_in(name, &Run::serial())
    }

    /// As [`Self::require_finite`], unless `run` stops first.
    pub(crate) fn require_finite_in(&self, name: &str, run: &Run) -> Result<()> {
        const PIECE: usize = 1 << 20;
        for (piece, values) in self.values.chunks(PIECE).enumerate() {
            if !are_finite(values)
                && let Some(at) = values.iter().position(|value| !value.is_finite())
            {
                let (at, value) = (piece * PIECE + at, values[at]);
                return Err(not_finite(name, at / self.cols, at % self.cols, value));
            }
            if values.len() == PIECE {
                run.check()?;
            }
        }
        Ok(())
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn are_finite(values: &[f64]) -> bool {
    // Unlike a search, this sum of 0 or NaN vectorises.
    sum_of(values, values, |value, _| value * 0.0) == 0.0
}

/// Whether the tile at row `top` and column `left` is within `tolerance` of its mirror image.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn mirrors(matrix: &Matrix, top: usize, left: usize, tolerance: f64) -> bool {
    let (height, width) = (TILE.min(matrix.rows - top), TILE.min(matrix.rows - left));
    let mut image = [[0.0; TILE]; TILE];
    for k in 0..width {
        let row = &matrix.row(left + k)[top..][..height];
        image.iter_mut().zip(row).for_each(|(line, &value)| line[k] = value);
    }
    let mut agrees = true;
    for (i, line) in image[..height].iter().enumerate() {
        for (value, mirrored) in matrix.row(top + i)[left..][..width].iter().zip(line) {
            agrees &= (value - mirrored).abs() <= tolerance;
        }
    }
    agrees
}

pub(super) fn not_finite(name: &str, i: usize, j: usize, value: f64) -> super::Error {
    invalid!("{name}{at} is {value}, but must be finite"; at = [i, j])
}

impl<T: Clone> Index<(usize, usize)> for Matrix<T> {
    type Output = T;

    #[inline]
    fn index(&self, (i, j): (usize, usize)) -> &T {
        debug_assert!(j < self.cols);
        &self.values[i * self.cols + j]
    }
}

impl<T: Clone> IndexMut<(usize, usize)> for Matrix<T> {
    #[inline]
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut T {
        debug_assert!(j < self.cols);
        &mut self.values.to_mut()[i * self.cols + j]
    }
}
