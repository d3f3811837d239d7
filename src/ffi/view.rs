//! The caller's matrices, as they lie in memory, and how they are read.

use libc::c_void;

use super::pointers::{require, require_struct};
use super::status::{Outcome, fail};
use crate::base::{AnyMatrix, Matrix, Run, SparseMatrix, memory};

/// The type of the values in a matrix.
pub type pcgm_type = i32;
/// `double`
pub const PCGM_FLOAT64: pcgm_type = 0;
/// `float`
pub const PCGM_FLOAT32: pcgm_type = 1;
/// `int8_t`
pub const PCGM_INT8: pcgm_type = 2;
/// `uint8_t`, or a one-byte `bool`
pub const PCGM_UINT8: pcgm_type = 3;
/// `int16_t`
pub const PCGM_INT16: pcgm_type = 4;
/// `uint16_t`
pub const PCGM_UINT16: pcgm_type = 5;
/// `int32_t`
pub const PCGM_INT32: pcgm_type = 6;
/// `uint32_t`
pub const PCGM_UINT32: pcgm_type = 7;
/// `int64_t`
pub const PCGM_INT64: pcgm_type = 8;
/// `uint64_t`
pub const PCGM_UINT64: pcgm_type = 9;

/// How a matrix is stored.
pub type pcgm_layout = i32;
/// Entry (i, j) is `data[i * row_stride + j * col_stride]`.
pub const PCGM_DENSE: pcgm_layout = 0;
/// Row i holds the `data` from `offsets[i]` up to `offsets[i + 1]`, in the columns `indices`.
pub const PCGM_COMPRESSED_ROWS: pcgm_layout = 1;
/// The same, column by column.
pub const PCGM_COMPRESSED_COLUMNS: pcgm_layout = 2;

/// A view of a matrix in your memory. `pcgm_dense` fills one in. Any type serves for any input, and
/// indices must be whole numbers.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct pcgm_matrix {
    /// `sizeof(pcgm_matrix)`
    pub struct_size: usize,
    /// The entry (0, 0), or the stored values. It may be null if there are none.
    pub data: *const c_void,
    /// The type of `data`.
    pub r#type: pcgm_type,
    /// Dense or compressed.
    pub layout: pcgm_layout,
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub cols: usize,
    /// Dense: the step to the next row, in values. It may be 0 or negative.
    pub row_stride: isize,
    /// Dense: the step to the next column.
    pub col_stride: isize,
    /// Compressed: one more offset than there are rows, or columns.
    pub offsets: *const c_void,
    /// Compressed: where each value lies, always from 0, in any order. Repeats are added up.
    pub indices: *const c_void,
    /// Compressed: the type of `offsets` and `indices`.
    pub index_type: pcgm_type,
    /// Compressed: the length of `data` and `indices`.
    pub stored: usize,
}

const MOST_LINES: usize = i32::MAX as usize;
/// A copy looks for a cancel after this many entries.
pub(super) const PIECE: usize = 1 << 18;
/// Rows that are gathered together, so that a cache line of a column is used whole.
const BAND: usize = 16;

trait Number: Copy {
    fn real(self) -> f64;
}

macro_rules! numbers {
    ($($tag:ident: $type:ty),+) => {
        $(impl Number for $type {
            fn real(self) -> f64 {
                self as f64
            }
        })+

        impl Array {
            fn new(data: *const c_void, tag: pcgm_type, name: &str) -> Outcome<Self> {
                match tag {
                    $($tag => Ok(Self::of::<$type>(data)),)+
                    _ => fail!(PCGM_INVALID, "{name} has the unknown type {tag}"),
                }
            }
        }
    };
}

numbers!(
    PCGM_FLOAT64: f64, PCGM_FLOAT32: f32, PCGM_INT8: i8, PCGM_UINT8: u8, PCGM_INT16: i16,
    PCGM_UINT16: u16, PCGM_INT32: i32, PCGM_UINT32: u32, PCGM_INT64: i64, PCGM_UINT64: u64
);

/// Numbers of a type that is known only at run time.
struct Array {
    data: *const c_void,
    width: usize,
    read: unsafe fn(*const c_void, usize) -> f64,
    gather: unsafe fn(&pcgm_matrix, &Run) -> Outcome<Vec<f64>>,
}

impl Array {
    fn of<T: Number>(data: *const c_void) -> Self {
        let read = |data: *const c_void, at| unsafe { data.cast::<T>().add(at).read().real() };
        Self { data, width: size_of::<T>(), read, gather: gather::<T> }
    }

    /// Fails unless `span` values from `data` could exist.
    fn require_span(&self, span: u128, name: &str) -> Outcome {
        if span == 0 {
            return Ok(());
        }
        require(self.data, name)?;
        if !self.data.addr().is_multiple_of(self.width) {
            fail!(PCGM_INVALID, "{name} is not aligned to {} bytes", self.width);
        }
        if span > (isize::MAX as usize / self.width) as u128 {
            fail!(PCGM_INVALID, "{name} would span {span} values, more than any memory holds");
        }
        Ok(())
    }

    unsafe fn at(&self, index: usize) -> f64 {
        unsafe { (self.read)(self.data, index) }
    }
}

unsafe fn gather<T: Number>(matrix: &pcgm_matrix, run: &Run) -> Outcome<Vec<f64>> {
    let &pcgm_matrix { rows, cols, row_stride, col_stride, .. } = matrix;
    let row = |i: usize| unsafe { matrix.data.cast::<T>().offset(i as isize * row_stride) };
    let mut values = memory::with_capacity(rows.saturating_mul(cols))?;
    for first in (0..rows).step_by(BAND) {
        let (end, done) = (rows.min(first + BAND), values.len());
        if col_stride == 1 {
            for i in first..end {
                let entries = unsafe { std::slice::from_raw_parts(row(i), cols) };
                values.extend(entries.iter().map(|value| value.real()));
            }
        } else {
            values.resize(end * cols, 0.0);
            for j in 0..cols {
                for i in first..end {
                    values[i * cols + j] =
                        unsafe { *row(i).offset(j as isize * col_stride) }.real();
                }
            }
        }
        if values.len() / PIECE > done / PIECE {
            run.check()?;
        }
    }
    Ok(values)
}

/// A caller's matrix of which nothing has been read yet, with its name for errors.
pub(super) struct MatrixView<'a> {
    pub name: &'a str,
    matrix: &'a pcgm_matrix,
    /// Whether its memory outlives the solver's use of it.
    is_lent: bool,
}

impl<'a> MatrixView<'a> {
    pub unsafe fn new(matrix: *const pcgm_matrix, name: &'a str) -> Outcome<Self> {
        unsafe { require_struct(matrix, name) }?;
        let matrix = unsafe { &*matrix };
        if !(PCGM_DENSE..=PCGM_COMPRESSED_COLUMNS).contains(&matrix.layout) {
            fail!(PCGM_INVALID, "{name} has the unknown layout {}", matrix.layout);
        }
        Ok(Self { name, matrix, is_lent: false })
    }

    /// If `is_lent`, [`Self::load`] may give a matrix that reads the caller's memory, which must
    /// then outlive that matrix, unchanged.
    pub unsafe fn lent(self, is_lent: bool) -> Self {
        Self { is_lent, ..self }
    }

    /// Whether it is lent, and holds doubles in whole rows or whole columns.
    pub fn may_stay(&self) -> bool {
        let &pcgm_matrix { rows, cols, row_stride, col_stride, .. } = self.matrix;
        let by_rows = (row_stride, col_stride) == (cols as isize, 1);
        let by_columns = rows == cols && (row_stride, col_stride) == (1, rows as isize);
        let of_doubles = self.is_dense() && self.matrix.r#type == PCGM_FLOAT64;
        self.is_lent && of_doubles && (by_rows || by_columns)
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.matrix.rows, self.matrix.cols)
    }

    pub fn is_dense(&self) -> bool {
        self.matrix.layout == PCGM_DENSE
    }

    pub fn holds_integers(&self) -> bool {
        !matches!(self.matrix.r#type, PCGM_FLOAT64 | PCGM_FLOAT32)
    }

    /// The peak of [`Self::to_dense`].
    pub fn dense_bytes(&self) -> f64 {
        8.0 * self.matrix.rows as f64 * self.matrix.cols as f64 + self.sparse_bytes()
    }

    /// The peak of [`Self::load`].
    pub fn bytes(&self) -> f64 {
        if self.is_dense() { self.dense_bytes() } else { self.sparse_bytes() }
    }

    fn sparse_bytes(&self) -> f64 {
        let pcgm_matrix { stored, rows, .. } = *self.matrix;
        if self.is_dense() { 0.0 } else { 32.0 * stored as f64 + 8.0 * rows as f64 }
    }

    /// The matrix in place if it may stay there, and else a copy that is sparse if the view is.
    pub fn load(&self, run: &Run) -> Outcome<AnyMatrix> {
        let (name, (rows, cols)) = (self.name, self.shape());
        if rows.max(cols) > MOST_LINES {
            fail!(PCGM_TOO_LARGE, "{name} is {rows}×{cols}, and the limit is {MOST_LINES} a side");
        }
        let data = Array::new(self.matrix.data, self.matrix.r#type, name)?;
        if !self.is_dense() {
            return self.compressed(&data, run).map(AnyMatrix::Sparse);
        }
        let mut values = Vec::new();
        if rows > 0 && cols > 0 {
            let reach = |count, stride: isize| (count as u128 - 1) * stride.unsigned_abs() as u128;
            let span = reach(rows, self.matrix.row_stride) + reach(cols, self.matrix.col_stride);
            data.require_span(span + 1, &format!("the data of {name}"))?;
            if self.may_stay() {
                let values = unsafe { std::slice::from_raw_parts(data.data.cast(), rows * cols) };
                let lent = Matrix::lent(rows, cols, values);
                // The columns of a symmetric matrix are its rows.
                if self.matrix.col_stride == 1 || lent.is_symmetric(0.0, run)? {
                    return Ok(AnyMatrix::Dense(lent));
                }
            }
            values = unsafe { (data.gather)(self.matrix, run) }?;
        }
        Ok(AnyMatrix::Dense(Matrix::from_vec(rows, cols, values)?))
    }

    /// The matrix in dense form, unless it is above the memory limit.
    pub fn to_dense(&self, run: &Run) -> Outcome<Matrix> {
        let (name, (rows, cols)) = (self.name, self.shape());
        run.require_memory(&format!("a copy of {name} ({rows}×{cols})"), self.dense_bytes())?;
        Ok(match self.load(run)? {
            AnyMatrix::Dense(matrix) => matrix,
            AnyMatrix::Sparse(matrix) => matrix.to_dense()?,
        })
    }

    /// A dense copy of a row or a column.
    pub fn to_vector(&self, run: &Run) -> Outcome<Vec<f64>> {
        let (name, (rows, cols)) = (self.name, self.shape());
        if rows.min(cols) > 1 {
            fail!(PCGM_INVALID, "{name} is {rows}×{cols}, but must be a vector");
        }
        Ok(self.to_dense(run)?.into_values())
    }

    /// A dense copy of a matrix that has `N` columns, or no rows.
    pub fn to_rows<const N: usize>(&self, run: &Run) -> Outcome<Vec<[f64; N]>> {
        let (name, (rows, cols)) = (self.name, self.shape());
        if cols != N && rows > 0 {
            fail!(PCGM_INVALID, "{name} is {rows}×{cols}, but must have {N} columns");
        }
        let (matrix, mut copy) = (self.to_dense(run)?, memory::with_capacity(rows)?);
        for (count, piece) in matrix.values().as_chunks::<N>().0.chunks(PIECE).enumerate() {
            if count > 0 {
                run.check()?;
            }
            copy.extend_from_slice(piece);
        }
        Ok(copy)
    }

    fn compressed(&self, data: &Array, run: &Run) -> Outcome<SparseMatrix> {
        let (name, &pcgm_matrix { rows, cols, stored, index_type, .. }) = (self.name, self.matrix);
        let by_rows = self.matrix.layout == PCGM_COMPRESSED_ROWS;
        let (lines, length) = if by_rows { (rows, cols) } else { (cols, rows) };
        let array = |pointer, count: usize, part: &str| -> Outcome<Array> {
            let name = format!("the {part} array of {name}");
            let array = Array::new(pointer, index_type, &name)?;
            array.require_span(count as u128, &name).map(|()| array)
        };
        let offsets = array(self.matrix.offsets, lines + 1, "offset")?;
        let indices = array(self.matrix.indices, stored, "index")?;
        data.require_span(stored as u128, &format!("the data of {name}"))?;

        let mut entries = memory::with_capacity(stored)?;
        for line in 0..lines {
            let (from, to) = unsafe { (offsets.at(line), offsets.at(line + 1)) };
            if !(0.0 <= from && from <= to && to <= stored as f64) {
                fail!(PCGM_INVALID, "{name} has the offsets {from} and {to}, for {stored} values");
            }
            for at in from as usize..to as usize {
                let (index, value) = unsafe { (indices.at(at), data.at(at)) };
                if !(0.0..length as f64).contains(&index) || index.fract() != 0.0 {
                    fail!(PCGM_INVALID, "{name} is {rows}×{cols}, but holds the index {index}");
                }
                let (line, index) = (line as u32, index as u32);
                entries.push(if by_rows { (line, index, value) } else { (index, line, value) });
                if entries.len() % PIECE == 0 {
                    run.check()?;
                }
            }
        }
        Ok(SparseMatrix::from_entries_in((rows, cols), entries, run)?)
    }
}
