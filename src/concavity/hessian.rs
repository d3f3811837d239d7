//! An energy's quadratic form on the linear space of its polytope.

use super::eigenvalues::{Eigenvalues, KroneckerFactor, largest_magnitude};
use super::symmetric;
use crate::base::{Error, Matrix, MatrixRef, Result, Run};

/// The n×m matrices along which a relaxed map can move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Directions {
    /// n
    pub rows: usize,
    /// m
    pub cols: usize,
    /// Every source node has a partner, so each row of a direction sums to 0.
    pub rows_balance: bool,
    /// Every target node has one partner, so each column sums to 0.
    pub cols_balance: bool,
    /// Neither, but the mass that moves is given, so all entries sum to 0.
    pub total_balances: bool,
}

/// The matrix M of an energy xᵀMx, where x stacks the columns of the n×m map.
#[derive(Clone, Copy)]
pub enum Hessian<'a> {
    /// −B⊗A
    Correlation(&'a Matrix, &'a Matrix),
    /// Σ (A_ik − B_jl)² X_ij X_kl
    Distortion(&'a Matrix, &'a Matrix),
    /// Any nm×nm matrix. Only its symmetric part counts.
    General(MatrixRef<'a>),
}

impl Hessian<'_> {
    /// The largest n·m for which a Hessian is written out in full.
    pub const MOST_DENSE: usize = 10_000;

    /// The eigenvalues of M restricted to `directions`. The entries must be finite.
    pub fn eigenvalues(self, directions: Directions, run: &Run) -> Result<Eigenvalues> {
        let Directions { rows: n, rows_balance, cols_balance, .. } = directions;
        let (a, b, weight) = match self {
            Self::Correlation(a, b) => (a, b, -1.0),
            // The squares of A and of B add a constant on permutations, and only there.
            Self::Distortion(a, b) if rows_balance && cols_balance => (a, b, -2.0),
            Self::Distortion(a, b) => {
                require_dense(
                    directions,
                    if directions.total_balances {
                        "a share of the mass"
                    } else {
                        "the distortion on maps that are not permutations"
                    },
                    run,
                )?;
                let unit = unit_of(a, run)?.max(unit_of(b, run)?);
                let entry = |x, y| (a[(x % n, y % n)] / unit - b[(x / n, y / n)] / unit).powi(2);
                return dense(directions, entry, unit * unit, run);
            }
            Self::General(matrix) => {
                require_dense(directions, "a general M", run)?;
                let matrix = matrix.to_dense()?;
                let unit = unit_of(&matrix, run)?;
                return dense(directions, |x, y| matrix[(x, y)] / unit, unit, run);
            }
        };
        let (a_unit, b_unit) = (unit_of(a, run)?, unit_of(b, run)?);
        let are_asymmetric = !is_symmetric(a, a_unit, run)? && !is_symmetric(b, b_unit, run)?;
        if are_asymmetric || directions.total_balances {
            let case = if are_asymmetric {
                "a pair of asymmetric matrices"
            } else {
                "a share of the mass"
            };
            require_dense(directions, case, run)?;
            let entry = |x, y| weight * (a[(x % n, y % n)] / a_unit) * (b[(x / n, y / n)] / b_unit);
            return dense(directions, entry, a_unit * b_unit, run);
        }
        // Lemma 1: the restriction of a Kronecker product is the product of the restrictions.
        let bytes = size_of_val(a.values()) + size_of_val(b.values());
        run.require_memory("the convexity bound", 2.0 * bytes as f64)?;
        let sides = [(a, weight, a_unit, cols_balance), (b, 1.0, b_unit, rows_balance)];
        let mut factors = run.try_map(2, |side| {
            let (matrix, weight, unit, cols_balance) = sides[side];
            let column = Directions {
                rows: matrix.rows(),
                cols: 1,
                rows_balance: false,
                cols_balance,
                ..directions
            };
            restricted(column, |i, k| weight * (matrix[(i, k)] / unit), unit, run)
        })?;
        let inner = factors.remove(1);
        Ok(Eigenvalues::products(factors.remove(0), inner))
    }
}

fn require_dense(Directions { rows, cols, .. }: Directions, case: &str, run: &Run) -> Result<()> {
    let (size, most) = (rows.saturating_mul(cols), Hessian::MOST_DENSE);
    if size > most {
        return Err(Error::TooLarge(format!(
            "the bound for {case} needs the dense Hessian, so n·m may be at most {most}, \
             but it is {rows}·{cols}"
        )));
    }
    run.require_memory("the dense Hessian", 16.0 * (size as f64).powi(2))
}

/// A positive number that no entry's magnitude exceeds.
fn unit_of(matrix: &Matrix, run: &Run) -> Result<f64> {
    (0..matrix.rows()).try_fold(f64::MIN_POSITIVE, |most, i| {
        run.check().map(|()| most.max(largest_magnitude(matrix.row(i))))
    })
}

fn is_symmetric(matrix: &Matrix, unit: f64, run: &Run) -> Result<bool> {
    // The antisymmetric parts enter only as their product, so rounding in one does no harm.
    matrix.is_symmetric(1e-12 * unit, run)
}

fn dense(
    directions: Directions,
    entry: impl Fn(usize, usize) -> f64,
    unit: f64,
    run: &Run,
) -> Result<Eigenvalues> {
    Ok(Eigenvalues::products(
        KroneckerFactor::single(1.0),
        restricted(directions, entry, unit, run)?,
    ))
}

/// The eigenvalues of FᵀMF, for an orthonormal basis F of `directions` and M's symmetric part.
fn restricted(
    directions: Directions,
    entry: impl Fn(usize, usize) -> f64,
    unit: f64,
    run: &Run,
) -> Result<KroneckerFactor> {
    let size = directions.rows * directions.cols;
    if size == 0 {
        return Ok(KroneckerFactor::new(Vec::new(), 0.0, unit));
    }
    let kept = directions.kept();
    let mut half = Matrix::zeros(size, kept.len())?;
    let (mut vector, mut squares) = (vec![0.0; size], 0.0);
    for x in 0..size {
        run.check()?;
        (0..size).for_each(|y| vector[y] = (entry(x, y) + entry(y, x)) / 2.0);
        squares += vector.iter().map(|value| value * value).sum::<f64>();
        directions.reflect(&mut vector);
        half.row_mut(x).iter_mut().zip(&kept).for_each(|(to, &from)| *to = vector[from]);
    }
    // Column c is read before it is written, and only its own rows change.
    let mut whole = half;
    for c in 0..kept.len() {
        run.check()?;
        (0..size).for_each(|x| vector[x] = whole[(x, c)]);
        directions.reflect(&mut vector);
        (c..kept.len()).for_each(|r| whole[(r, c)] = vector[kept[r]]);
    }
    let mut values = whole.into_values();
    values.truncate(kept.len() * kept.len());
    let square = Matrix::from_vec(kept.len(), kept.len(), values)?;
    Ok(KroneckerFactor::new(symmetric::eigenvalues(square, run)?, squares.sqrt(), unit))
}

impl Directions {
    /// The entries of a reflected vector that are its coordinates in the linear space.
    fn kept(self) -> Vec<usize> {
        let (first_row, first_col) = (self.cols_balance.into(), self.rows_balance.into());
        (first_col..self.cols)
            .flat_map(|j| (first_row..self.rows).map(move |i| i + self.rows * j))
            .skip(self.total_balances.into())
            .collect()
    }

    /// Reflects each column and row that must balance so that its constant part falls on its first
    /// entry, which is then of no use.
    fn reflect(self, vector: &mut [f64]) {
        let reflect_line = |line: &mut [f64], length: usize, stride: usize| {
            let root = (length as f64).sqrt();
            let sum: f64 = line.iter().step_by(stride).take(length).sum();
            let shift = (sum / root + line[0]) / (root + 1.0);
            line.iter_mut().step_by(stride).take(length).for_each(|value| *value -= shift);
        };
        if self.total_balances {
            reflect_line(vector, self.rows * self.cols, 1);
        }
        for j in (0..self.cols).filter(|_| self.cols_balance) {
            reflect_line(&mut vector[self.rows * j..], self.rows, 1);
        }
        for i in (0..self.rows).filter(|_| self.rows_balance) {
            reflect_line(&mut vector[i..], self.cols, self.rows);
        }
    }
}
