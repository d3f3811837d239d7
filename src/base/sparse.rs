use std::borrow::Cow;

use super::matrix::not_finite;
use super::{Lists, Matrix, Result, Run, invalid};

/// A sparse matrix in compressed rows, with sorted and distinct columns in each row.
#[derive(Clone, Debug, PartialEq)]
pub struct SparseMatrix {
    cols: usize,
    columns: Lists<u32>,
    values: Vec<f64>,
}

impl SparseMatrix {
    /// From `(row, column, value)` entries in any order. Repeated entries are added up.
    pub fn from_entries(rows: usize, cols: usize, entries: Vec<(u32, u32, f64)>) -> Result<Self> {
        Self::from_entries_in((rows, cols), entries, &Run::serial())
    }

    /// As [`Self::from_entries`], unless `run` stops first.
    pub(crate) fn from_entries_in(
        (rows, cols): (usize, usize),
        entries: Vec<(u32, u32, f64)>,
        run: &Run,
    ) -> Result<Self> {
        let is_outside = |&&(i, j, _): &&(u32, u32, f64)| i as usize >= rows || j as usize >= cols;
        if let Some(&(i, j, _)) = entries.iter().find(is_outside) {
            return Err(invalid!("entry {at} lies outside a {rows}×{cols} matrix"; at = [i, j]));
        }
        let by_row = Lists::group(rows, || entries.iter().map(|&(i, j, x)| (i, (j, x))), run)?;
        drop(entries);
        Self::from_rows(by_row, cols, run)
    }

    /// From the columns and values of each row, in any order. Repeated entries are added up.
    pub(crate) fn from_rows(rows: Lists<(u32, f64)>, cols: usize, run: &Run) -> Result<Self> {
        let merged = rows.merged_by(|entry| entry.0, |sum, more| sum.1 += more.1, run)?;
        let (columns, values) = merged.unzip(run)?;
        Ok(Self { cols, columns, values })
    }

    /// The entries of `dense` that are not zero.
    pub fn from_dense(dense: &Matrix) -> Result<Self> {
        let filled = |i, row: &mut Vec<_>| {
            row.extend((0..).zip(dense.row(i).iter().copied()).filter(|entry| entry.1 != 0.0));
        };
        let run = &Run::serial();
        Self::from_rows(Lists::from_fn(dense.rows(), filled, run)?, dense.cols(), run)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.columns.count()
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The number of stored entries.
    pub fn stored(&self) -> usize {
        self.values.len()
    }

    /// The columns and values stored in row `i`.
    #[inline]
    pub fn row(&self, i: usize) -> (&[u32], &[f64]) {
        (&self.columns[i], &self.values[self.columns.span(i)])
    }

    /// The entry in row `i` and column `j`.
    pub fn get(&self, i: usize, j: usize) -> f64 {
        let (columns, values) = self.row(i);
        columns.binary_search(&(j as u32)).map_or(0.0, |at| values[at])
    }

    /// Every stored `(row, column, value)`, row by row.
    pub fn entries(&self) -> impl Iterator<Item = (u32, u32, f64)> + '_ {
        (0..self.rows()).flat_map(|i| {
            let (columns, values) = self.row(i);
            columns.iter().zip(values).map(move |(&j, &value)| (i as u32, j, value))
        })
    }

    /// The transpose.
    pub fn transposed(&self) -> Result<Self> {
        let (turned, run) = (|| self.entries().map(|(i, j, x)| (j, (i, x))), &Run::serial());
        Self::from_rows(Lists::group(self.cols, turned, run)?, self.rows(), run)
    }

    /// The same matrix with its zeros written out.
    pub fn to_dense(&self) -> Result<Matrix> {
        let mut dense = Matrix::zeros(self.rows(), self.cols)?;
        for (i, j, value) in self.entries() {
            dense[(i as usize, j as usize)] = value;
        }
        Ok(dense)
    }
}

/// A dense or a sparse matrix.
#[derive(Clone, Debug, PartialEq)]
pub enum AnyMatrix {
    /// Every entry is stored.
    Dense(Matrix),
    /// Entries that are not stored are 0.
    Sparse(SparseMatrix),
}

/// A borrowed dense or sparse matrix. `&Matrix`, `&SparseMatrix` and `&AnyMatrix` convert to it.
#[derive(Clone, Copy, Debug)]
pub enum MatrixRef<'a> {
    /// Every entry is stored.
    Dense(&'a Matrix),
    /// Entries that are not stored are 0.
    Sparse(&'a SparseMatrix),
}

impl<'a> MatrixRef<'a> {
    /// The numbers of rows and columns.
    pub fn shape(self) -> (usize, usize) {
        match self {
            Self::Dense(matrix) => (matrix.rows(), matrix.cols()),
            Self::Sparse(matrix) => (matrix.rows(), matrix.cols()),
        }
    }

    /// The entry in row `i` and column `j`.
    #[inline]
    pub(crate) fn at(self, i: usize, j: usize) -> f64 {
        match self {
            Self::Dense(matrix) => matrix[(i, j)],
            Self::Sparse(matrix) => matrix.get(i, j),
        }
    }

    /// The column and the value of each entry that row `i` stores.
    #[inline]
    pub(crate) fn stored_row(self, i: usize) -> impl Iterator<Item = (usize, f64)> + 'a {
        let (dense, (columns, values)) = match self {
            Self::Dense(matrix) => (matrix.row(i), (&[][..], &[][..])),
            Self::Sparse(matrix) => (&[][..], matrix.row(i)),
        };
        let sparse = columns.iter().map(|&j| j as usize).zip(values.iter().copied());
        dense.iter().copied().enumerate().chain(sparse)
    }

    /// Whether a square matrix equals its transpose.
    pub(crate) fn is_symmetric(self) -> bool {
        (0..self.shape().0).all(|i| self.stored_row(i).all(|(k, entry)| entry == self.at(k, i)))
    }

    /// The number of entries that are not 0.
    pub(crate) fn filled(self, run: &Run) -> Result<usize> {
        let in_row = |i| match self {
            Self::Dense(matrix) => matrix.row(i),
            Self::Sparse(matrix) => matrix.row(i).1,
        };
        let filled = |i| in_row(i).iter().filter(|&&entry| entry != 0.0).count();
        (0..self.shape().0).map(|i| run.check_at(i).map(|()| filled(i))).sum()
    }

    /// The number of rows, or an error if the argument `name` is not square.
    pub(crate) fn require_square(self, name: &str) -> Result<usize> {
        match self.shape() {
            (rows, cols) if rows == cols => Ok(rows),
            (rows, cols) => Err(invalid!("{name} is {rows}×{cols}, but must be square")),
        }
    }

    /// Fails on the first NaN or infinity, which the error places in the argument `name`.
    pub(crate) fn require_finite(self, name: &str) -> Result<()> {
        self.require_finite_in(name, &Run::serial())
    }

    /// As [`Self::require_finite`], unless `run` stops first.
    pub(crate) fn require_finite_in(self, name: &str, run: &Run) -> Result<()> {
        match self {
            Self::Dense(matrix) => matrix.require_finite_in(name, run),
            Self::Sparse(matrix) => match matrix.entries().find(|entry| !entry.2.is_finite()) {
                Some((i, j, value)) => Err(not_finite(name, i as usize, j as usize, value)),
                None => Ok(()),
            },
        }
    }

    /// The matrix in dense form, copied only if it is sparse.
    pub fn to_dense(self) -> Result<Cow<'a, Matrix>> {
        match self {
            Self::Dense(matrix) => Ok(Cow::Borrowed(matrix)),
            Self::Sparse(matrix) => matrix.to_dense().map(Cow::Owned),
        }
    }
}

impl<'a> From<&'a Matrix> for MatrixRef<'a> {
    fn from(matrix: &'a Matrix) -> Self {
        Self::Dense(matrix)
    }
}

impl<'a> From<&'a SparseMatrix> for MatrixRef<'a> {
    fn from(matrix: &'a SparseMatrix) -> Self {
        Self::Sparse(matrix)
    }
}

impl<'a> From<&'a AnyMatrix> for MatrixRef<'a> {
    fn from(matrix: &'a AnyMatrix) -> Self {
        match matrix {
            AnyMatrix::Dense(matrix) => matrix.into(),
            AnyMatrix::Sparse(matrix) => matrix.into(),
        }
    }
}
