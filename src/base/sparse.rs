use std::borrow::Cow;

use super::matrix::not_finite;
use super::{Matrix, Result, Run, invalid, memory};

/// A sparse matrix in compressed rows, with sorted and distinct columns in each row.
#[derive(Clone, Debug, PartialEq)]
pub struct SparseMatrix {
    cols: usize,
    offsets: Vec<usize>,
    columns: Vec<u32>,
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
        let mut offsets: Vec<usize> = memory::zeroed(rows.saturating_add(1))?;
        for &(i, j, _) in &entries {
            if i as usize >= rows || j as usize >= cols {
                return Err(
                    invalid!("entry {at} lies outside a {rows}×{cols} matrix"; at = [i, j]),
                );
            }
            offsets[i as usize] += 1;
        }
        for i in 0..rows {
            offsets[i + 1] += offsets[i];
        }
        // Filling each row from its end leaves its offset at its start.
        let mut by_row: Vec<(u32, f64)> = memory::zeroed(entries.len())?;
        for (count, (i, j, value)) in entries.into_iter().enumerate().rev() {
            run.check_at(count)?;
            offsets[i as usize] -= 1;
            by_row[offsets[i as usize]] = (j, value);
        }
        let mut columns = memory::with_capacity(by_row.len())?;
        let mut values = memory::with_capacity(by_row.len())?;
        for i in 0..rows {
            run.check_at(i)?;
            let row = &mut by_row[offsets[i]..offsets[i + 1]];
            offsets[i] = columns.len();
            row.sort_unstable_by_key(|entry| entry.0);
            for repeats in row.chunk_by(|x, y| x.0 == y.0) {
                columns.push(repeats[0].0);
                values.push(repeats.iter().map(|entry| entry.1).sum());
            }
        }
        offsets[rows] = columns.len();
        Ok(Self { cols, offsets, columns, values })
    }

    /// The entries of `dense` that are not zero.
    pub fn from_dense(dense: &Matrix) -> Result<Self> {
        let count = dense.values().iter().filter(|&&value| value != 0.0).count();
        let mut entries = memory::with_capacity(count)?;
        for i in 0..dense.rows() {
            let row = dense.row(i).iter().zip(0..).filter(|(value, _)| **value != 0.0);
            entries.extend(row.map(|(&value, j)| (i as u32, j, value)));
        }
        Self::from_entries(dense.rows(), dense.cols(), entries)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.offsets.len() - 1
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
        let range = self.offsets[i]..self.offsets[i + 1];
        (&self.columns[range.clone()], &self.values[range])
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
        let mut entries = memory::with_capacity(self.stored())?;
        entries.extend(self.entries().map(|(i, j, value)| (j, i, value)));
        Self::from_entries(self.cols, self.rows(), entries)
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

    /// The number of rows, or an error if the argument `name` is not square.
    pub(crate) fn require_square(self, name: &str) -> Result<usize> {
        match self.shape() {
            (rows, cols) if rows == cols => Ok(rows),
            (rows, cols) => Err(invalid!("{name} is {rows}×{cols}, but must be square")),
        }
    }

    /// Fails on the first NaN or infinity, which the error places in the argument `name`.
    pub(crate) fn require_finite(self, name: &str) -> Result<()> {
        match self {
            Self::Dense(matrix) => matrix.require_finite(name),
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
