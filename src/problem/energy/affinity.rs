//! One side of a pairwise energy, centred and scaled in double precision before it is rounded.

use std::borrow::Cow;

use crate::base::vector::{dot, sum_of};
use crate::base::{Matrix, Result, Run, invalid, memory};

/// Differences below this share of the largest entry are rounding.
const ROUNDING: f64 = 1e-15;

/// The change of units x ↦ (x · `shrink` − `offset`) · `scale`. `shrink` is a power of two that
/// keeps the rest from overflowing.
#[derive(Clone, Copy)]
pub(super) struct Units {
    pub shrink: f64,
    pub offset: f64,
    pub scale: f64,
}

impl Units {
    #[inline(always)]
    pub fn apply(self, value: f64) -> f64 {
        (value * self.shrink - self.offset) * self.scale
    }

    /// Units in which `spread` becomes 1.
    pub fn new(shrink: f64, offset: f64, spread: f64) -> Self {
        Self { shrink, offset, scale: if spread > ROUNDING { spread.recip() } else { 1.0 } }
    }
}

/// What choosing the units needs to know of a matrix. All but `shrink` is of shrunk entries.
struct Summary {
    pub shrink: f64,
    pub mean: f64,
    pub deviation: f64,
    row_means: Vec<f64>,
    col_means: Vec<f64>,
    symmetric: bool,
}

/// The largest magnitude in `matrix`. A matrix that was derived from finite input may still have
/// overflowed, and would derail every search, so that is an error.
pub(super) fn largest_entry(matrix: &Matrix, run: &Run) -> Result<f64> {
    (0..matrix.rows()).try_fold(0.0, |largest: f64, i| {
        run.check_at(i)?;
        match largest_magnitude(matrix.row(i)) {
            in_row if in_row.is_finite() => Ok(largest.max(in_row)),
            _ => {
                Err(invalid!("the input spans too many orders of magnitude: an affinity overflows"))
            }
        }
    })
}

/// The largest of the absolute values, or 0.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
pub fn largest_magnitude(values: &[f64]) -> f64 {
    // Magnitudes sort as their bits do, with NaN on top, and a maximum of integers vectorises.
    let bits = |value: &f64| value.abs().to_bits() as i64;
    let (blocks, rest) = values.as_chunks::<32>();
    let mut largest = [0; 32];
    for block in blocks {
        largest
            .iter_mut()
            .zip(block)
            .for_each(|(largest, value)| *largest = bits(value).max(*largest));
    }
    f64::from_bits(rest.iter().map(bits).chain(largest).max().unwrap_or(0) as u64)
}

/// The power of two that brings `largest` to between 1 and 2.
pub fn shrink_for(largest: f64) -> f64 {
    2f64.powi(-(largest.log2().floor().clamp(-1000.0, 1000.0) as i32))
}

/// Both matrices in units where their spread is about 1. On permutations each is `centred` by
/// itself. If they are compared `by_difference`, they share one offset and one unit.
pub(super) fn in_cost_units<'a>(
    [a, b]: [Cow<'a, Matrix>; 2],
    centred: bool,
    by_difference: bool,
    run: &Run,
) -> Result<[Affinity<'a>; 2]> {
    let largest = [largest_entry(&a, run)?, largest_entry(&b, run)?];
    let shrink =
        |own: f64| shrink_for(if by_difference { largest[0].max(largest[1]) } else { own });
    let of_a = Summary::new(&a, largest[0], shrink(largest[0]), run)?;
    let of_b = Summary::new(&b, largest[1], shrink(largest[1]), run)?;
    let common_spread = of_a.deviation.max(1e-2 * of_b.spread_about(of_a.mean));
    let units = |own: &Summary| match (centred, by_difference) {
        (true, _) => Units::new(own.shrink, own.mean, own.deviation),
        (_, true) => Units::new(own.shrink, of_a.mean, common_spread),
        _ => Units::new(own.shrink, 0.0, own.spread_about(0.0)),
    };
    let (a_units, b_units) = (units(&of_a), units(&of_b));
    Ok([
        Affinity::new(a, of_a, a_units, centred, run)?,
        Affinity::new(b, of_b, b_units, centred, run)?,
    ])
}

impl Summary {
    pub fn new(matrix: &Matrix, largest: f64, shrink: f64, run: &Run) -> Result<Self> {
        let n = matrix.rows();
        // Measuring from one entry keeps a large mean from swallowing the variance.
        let origin = matrix.values().last().map_or(0.0, |value| value * shrink);
        let (mut row_means, mut col_means, mut squares) = (vec![0.0; n], vec![0.0; n], 0.0);
        for (i, row_mean) in row_means.iter_mut().enumerate() {
            run.check_at(i)?;
            let (sum, sum_of_squares) = add_row(matrix.row(i), shrink, origin, &mut col_means);
            *row_mean = sum;
            squares += sum_of_squares;
        }
        let count = n.max(1) as f64;
        let shift = row_means.iter().sum::<f64>() / (count * count);
        for mean in row_means.iter_mut().chain(&mut col_means) {
            *mean = *mean / count - shift;
        }
        Ok(Self {
            shrink,
            mean: origin + shift,
            deviation: (squares / (count * count) - shift * shift).max(0.0).sqrt(),
            row_means,
            col_means,
            symmetric: matrix.is_symmetric(ROUNDING * largest, run)?,
        })
    }

    /// The root mean square distance of the entries from `offset`.
    pub fn spread_about(&self, offset: f64) -> f64 {
        self.deviation.hypot(self.mean - offset)
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn add_row(row: &[f64], shrink: f64, origin: f64, col_sums: &mut [f64]) -> (f64, f64) {
    for (sum, value) in col_sums.iter_mut().zip(row) {
        *sum += value * shrink - origin;
    }
    let sum = sum_of(row, row, |value, _| value * shrink - origin);
    (sum, sum_of(row, row, |value, _| (value * shrink - origin).powi(2)))
}

/// A square matrix in the units of the cost.
pub(super) struct Affinity<'a> {
    pub original: Cow<'a, Matrix>,
    pub units: Units,
    /// The mean of each row and column in the new units.
    pub row_means: Vec<f64>,
    pub col_means: Vec<f64>,
    /// Whether `single` has lost those means too.
    pub centred: bool,
    pub single: Matrix<f32>,
    transposed: Option<Matrix<f32>>,
    pub diagonal: Vec<f32>,
    /// The squared length of each row of `single`.
    pub squares: Vec<f32>,
    /// The greatest root mean square of a row or column of `single`, or a bound on it.
    pub longest: f64,
    /// The largest magnitude in `single`.
    pub largest: f64,
}

impl<'a> Affinity<'a> {
    /// If `centred`, `units` must remove the matrix's own mean.
    fn new(
        original: Cow<'a, Matrix>,
        summary: Summary,
        units: Units,
        centred: bool,
        run: &Run,
    ) -> Result<Self> {
        let n = original.rows();
        let mean = (summary.mean - units.offset) * units.scale;
        let convert = |means: &[f64]| means.iter().map(|m| m * units.scale + mean).collect();
        let (row_means, col_means): (Vec<f64>, Vec<f64>) =
            (convert(&summary.row_means), convert(&summary.col_means));
        let zeros = vec![0.0; n];
        let (rows, cols) = if centred { (&row_means, &col_means) } else { (&zeros, &zeros) };
        let mut values = memory::with_capacity(n * n)?;
        let (mut largest, mut squares) = (0.0_f64, Vec::with_capacity(n));
        for (i, &row_mean) in rows.iter().enumerate() {
            run.check_at(i)?;
            largest = largest.max(round_row(original.row(i), units, row_mean, cols, &mut values));
            squares.push(dot(&values[i * n..], &values[i * n..]));
        }
        let single = Matrix::from_vec(n, n, values)?;
        let transposed = (!summary.symmetric).then(|| single.transposed_in(run)).transpose()?;
        let most_squares = squares.iter().copied().fold(0.0, f32::max);
        let longest =
            if summary.symmetric { (f64::from(most_squares) / n as f64).sqrt() } else { largest };
        let diagonal = (0..n).map(|i| single[(i, i)]).collect();
        Ok(Self {
            original,
            units,
            row_means,
            col_means,
            centred,
            single,
            transposed,
            diagonal,
            squares,
            longest,
            largest,
        })
    }

    pub fn size(&self) -> usize {
        self.single.rows()
    }

    pub fn is_symmetric(&self) -> bool {
        self.transposed.is_none()
    }

    /// `single`, or its transpose.
    pub fn oriented(&self, transposed: bool) -> &Matrix<f32> {
        self.transposed.as_ref().filter(|_| transposed).unwrap_or(&self.single)
    }

    /// An entry in the new units.
    #[inline]
    pub fn at(&self, i: usize, k: usize) -> f64 {
        self.units.apply(self.original[(i, k)])
    }

    /// Row `i` of the original or of its transpose.
    pub fn line(&self, i: usize, transposed: bool) -> Cow<'_, [f64]> {
        if transposed && !self.is_symmetric() {
            (0..self.size()).map(|k| self.original[(k, i)]).collect()
        } else {
            self.original.row(i).into()
        }
    }

    /// The means of the rows and of the columns of the matrix or of its transpose.
    pub fn means(&self, transposed: bool) -> (&[f64], &[f64]) {
        let (rows, cols) = (&self.row_means[..], &self.col_means[..]);
        if transposed { (cols, rows) } else { (rows, cols) }
    }
}

/// Appends a row in single precision, and returns its largest magnitude.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn round_row(row: &[f64], units: Units, mean: f64, col_means: &[f64], out: &mut Vec<f32>) -> f64 {
    let first = out.len();
    out.extend(row.iter().zip(col_means).map(|(&x, col)| (units.apply(x) - mean - col) as f32));
    f32::from_bits(out[first..].iter().map(|x| x.abs().to_bits()).max().unwrap_or(0)).into()
}
