use crate::base::{Matrix, MatrixRef, Result, Run, invalid};
use crate::options::Metric;

/// The columns whose distances are summed side by side.
const PANEL: usize = 16;
/// With larger affinities the loss overflows.
const LARGEST: f64 = 1e150;

/// The affinities of one side.
#[derive(Clone, Copy)]
pub enum Space<'a> {
    Stored(MatrixRef<'a>),
    /// The distances between the rows of a matrix, or their squares.
    Points {
        coordinates: MatrixRef<'a>,
        squared: bool,
    },
}

impl<'a> Space<'a> {
    /// What the argument `name` stands for under the option `metric`.
    pub fn new(given: MatrixRef<'a>, name: &str, metric: Option<Metric>) -> Result<Self> {
        match (given.shape(), metric) {
            ((0, _), _) => Err(invalid!("{name} has no nodes")),
            ((rows, cols), None) if rows != cols => Err(invalid!(
                "{name} is {rows}×{cols}, but must be square; if its rows are points, give a metric"
            )),
            (_, None) => Ok(Self::Stored(given)),
            (_, Some(Metric::Geodesic)) => Err(invalid!(
                "metric is geodesic, but points take euclidean or sqeuclidean; \
                 give other distances as a matrix, without a metric"
            )),
            (_, Some(metric)) => {
                Ok(Self::Points { coordinates: given, squared: metric == Metric::Sqeuclidean })
            }
        }
    }

    /// Fails on the first entry that is not finite, or so large that the loss would not be.
    pub fn require_finite(self, name: &str, run: &Run) -> Result<()> {
        let (given, most) = match self {
            Self::Stored(matrix) => (matrix, LARGEST),
            Self::Points { coordinates, .. } => (coordinates, 1e-5 * LARGEST.sqrt()),
        };
        given.require_finite_in(name, run)?;
        for i in 0..self.size() {
            run.check_at(i)?;
            if let Some((k, value)) = given.stored_row(i).find(|entry| entry.1.abs() > most) {
                return Err(
                    invalid!("{name}{at} is {value:e}, which makes the loss overflow"; at = [i, k]),
                );
            }
        }
        Ok(())
    }

    pub fn size(self) -> usize {
        match self {
            Self::Stored(matrix) | Self::Points { coordinates: matrix, .. } => matrix.shape().0,
        }
    }

    /// The coordinates that a point has, or 0.
    pub fn dimension(self) -> usize {
        if let Self::Points { coordinates, .. } = self { coordinates.shape().1 } else { 0 }
    }

    pub fn is_sparse(self) -> bool {
        matches!(self, Self::Stored(MatrixRef::Sparse(_)))
    }

    /// The affinities from `rows` to `cols`.
    pub fn block(self, rows: &[u32], cols: &[u32], run: &Run) -> Result<Matrix> {
        let (coordinates, squared) = match self {
            Self::Points { coordinates, squared } => (coordinates, squared),
            Self::Stored(MatrixRef::Dense(matrix)) => return matrix.select_in(rows, cols, run),
            Self::Stored(MatrixRef::Sparse(matrix)) => {
                let entry = |i: usize, k: usize| matrix.get(rows[i] as usize, cols[k] as usize);
                return Matrix::from_fn_in((rows.len(), cols.len()), run, entry);
            }
        };
        let (dimension, mut block) = (self.dimension(), Matrix::zeros(rows.len(), cols.len())?);
        let mut panels = Matrix::zeros(cols.len().div_ceil(PANEL), dimension)?;
        for (at, &k) in cols.iter().enumerate() {
            let panel: &mut [[f64; PANEL]] = panels.row_mut(at / PANEL);
            coordinates.stored_row(k as usize).for_each(|(axis, x)| panel[axis][at % PANEL] = x);
        }
        let mut point = vec![0.0; dimension];
        for (at, &i) in rows.iter().enumerate() {
            run.check_at(at)?;
            point.fill(0.0);
            coordinates.stored_row(i as usize).for_each(|(axis, x)| point[axis] = x);
            distances(&point, &panels, squared, block.row_mut(at));
        }
        Ok(block)
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn distances(point: &[f64], panels: &Matrix<[f64; PANEL]>, squared: bool, row: &mut [f64]) {
    for (panel, entries) in row.chunks_mut(PANEL).enumerate() {
        let mut sums = [0.0; PANEL];
        for (x, others) in point.iter().zip(panels.row(panel)) {
            for lane in 0..PANEL {
                sums[lane] += (x - others[lane]) * (x - others[lane]);
            }
        }
        match <&mut [f64; PANEL]>::try_from(&mut *entries) {
            Ok(whole) => *whole = sums,
            Err(_) => entries.copy_from_slice(&sums[..entries.len()]),
        }
    }
    if !squared {
        for entry in row {
            *entry = entry.sqrt();
        }
    }
}
