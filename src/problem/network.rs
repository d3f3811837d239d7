//! Two graphs as the path and the annealing take them: in single precision, without their
//! diagonals, and with lists of edges if they are sparse.

use std::borrow::Cow;
use std::sync::Arc;

use super::affinity::{largest_entry, shrink_for};
use super::tuning::SPARSE;
use crate::assignment::{ScaledCosts, linear_term};
use crate::base::vector::{add_scaled, sum_of};
use crate::base::{Matching, Matrix, Result, Run, SparseMatrix, memory, multiply_add};
use crate::options::EnergyKind;

/// Columns of a product that are summed in registers.
const WIDTH: usize = 32;
/// Rows of a product in one task.
const BAND: usize = 256;

/// Whether `matrix` is mostly zeros, however it was stored.
pub fn is_sparse(matrix: &Matrix, run: &Run) -> Result<bool> {
    let (most, mut filled) = (SPARSE * matrix.values().len() as f64, 0);
    for i in 0..matrix.rows() {
        run.check_at(i)?;
        filled += matrix.row(i).iter().filter(|&&x| x != 0.0).count();
        if filled as f64 > most {
            return Ok(false);
        }
    }
    Ok(true)
}

/// One graph.
pub struct Adjacency {
    /// Its matrix, with a zero diagonal.
    pub matrix: Matrix<f32>,
    /// The edges out of each node and into it, if the graph is sparse.
    pub edges: Option<[SparseMatrix; 2]>,
    /// Whether `matrix` is.
    pub is_symmetric: bool,
    /// What was taken out of `matrix`.
    pub diagonal: Vec<f32>,
}

impl Adjacency {
    fn new(given: &Matrix, units: EdgeUnits, sparse: bool, run: &Run) -> Result<Self> {
        let entry = |i, k| ((given[(i, k)] * units.shrink - units.offset) / units.spread) as f32;
        Self::from_fn(given.rows(), entry, sparse, given.is_symmetric(0.0, run)?, run)
    }

    /// The graph with the square root of each weight's magnitude.
    fn softened(&self, run: &Run) -> Result<Self> {
        let entry = |i, k| {
            let weight: f32 = if i == k { self.diagonal[i] } else { self.matrix[(i, k)] };
            weight.abs().sqrt().copysign(weight)
        };
        Self::from_fn(self.diagonal.len(), entry, true, self.is_symmetric, run)
    }

    fn largest(&self) -> f64 {
        let entries = self.matrix.values().iter().chain(&self.diagonal);
        entries.fold(0.0, |most: f32, entry| most.max(entry.abs())).into()
    }

    /// Whether it is sparse, with edges of different magnitudes.
    fn is_weighted(&self) -> bool {
        let mut weights = self.edges.iter().flat_map(|edges| edges[0].entries()).map(|e| e.2.abs());
        weights.next().is_some_and(|first| weights.any(|weight| weight != first))
    }

    fn from_fn(
        n: usize,
        entry: impl Fn(usize, usize) -> f32,
        sparse: bool,
        is_symmetric: bool,
        run: &Run,
    ) -> Result<Self> {
        let matrix =
            Matrix::from_fn_in((n, n), run, |i, k| if i == k { 0.0 } else { entry(i, k) })?;
        let mut edges = None;
        if sparse {
            let mut entries = Vec::new();
            for i in 0..n {
                run.check_at(i)?;
                memory::reserve(&mut entries, n)?;
                let row = matrix.row(i).iter().zip(0..).filter(|(weight, _)| **weight != 0.0);
                entries.extend(row.map(|(&weight, k)| (i as u32, k, f64::from(weight))));
            }
            let out = SparseMatrix::from_entries_in((n, n), entries, run)?;
            let into = out.transposed()?;
            edges = Some([out, into]);
        }
        Ok(Self { matrix, edges, is_symmetric, diagonal: (0..n).map(|i| entry(i, i)).collect() })
    }

    /// Adds the matrix, or its transpose, times `x` to `sum`.
    pub fn times(
        &self,
        transposed: bool,
        x: &Matrix<f32>,
        sum: &mut Matrix<f32>,
        run: &Run,
    ) -> Result<()> {
        let Some(edges) = &self.edges else {
            let own = if transposed { self.matrix.t() } else { (&self.matrix).into() };
            return multiply_add(sum, 1.0, own, x, run);
        };
        let (edges, cols) = (&edges[usize::from(transposed)], x.cols());
        let mut bands: Vec<_> = sum.values_mut().chunks_mut(BAND * cols).collect();
        run.try_for_each(&mut bands, |band, sum| {
            (0..cols).step_by(WIDTH).try_for_each(|first| {
                add_left(edges, band * BAND, x, first, sum);
                run.check()
            })
        })
    }

    /// Adds `x` times the matrix, or its transpose, to `sum`.
    pub fn after(
        &self,
        transposed: bool,
        x: &Matrix<f32>,
        sum: &mut Matrix<f32>,
        run: &Run,
    ) -> Result<()> {
        let Some(edges) = &self.edges else {
            let own = if transposed { self.matrix.t() } else { (&self.matrix).into() };
            return multiply_add(sum, 1.0, x, own, run);
        };
        let (edges, cols) = (&edges[usize::from(!transposed)], x.cols());
        let blocks = x.values().chunks(WIDTH * cols);
        let mut blocks: Vec<_> = blocks.zip(sum.values_mut().chunks_mut(WIDTH * cols)).collect();
        let room = || vec![[0.0; WIDTH]; cols];
        run.for_each_with(&mut blocks, room, |columns, _, (x, sum)| {
            if run.check().is_ok() {
                add_right(edges, x, columns, sum);
            }
        });
        run.check()
    }
}

#[inline(always)]
fn weighted_sum<'a>(
    edges: &SparseMatrix,
    i: usize,
    line: impl Fn(usize) -> &'a [f32; WIDTH],
) -> [f32; WIDTH] {
    let ((nodes, weights), mut total) = (edges.row(i), [0.0; WIDTH]);
    for (&k, &weight) in nodes.iter().zip(weights) {
        let line = line(k as usize);
        for lane in 0..WIDTH {
            total[lane] += weight as f32 * line[lane];
        }
    }
    total
}

/// One tile of `edges` · `x`: the rows from `top` that `sum` holds, and the columns from `first`.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn add_left(edges: &SparseMatrix, top: usize, x: &Matrix<f32>, first: usize, sum: &mut [f32]) {
    let cols = x.cols();
    for (i, sum) in (top..).zip(sum.chunks_mut(cols)) {
        if cols < WIDTH {
            let (nodes, weights) = edges.row(i);
            for (&k, &weight) in nodes.iter().zip(weights) {
                add_scaled(sum, weight as f32, x.row(k as usize));
            }
            continue;
        }
        // The last tile reaches back into the one before it.
        let start = first.min(cols - WIDTH);
        let total = weighted_sum(edges, i, |k| &x.values()[k * cols + start..].as_chunks().0[0]);
        sum[first..].iter_mut().zip(&total[first - start..]).for_each(|(sum, more)| *sum += more);
    }
}

/// Some rows of `x` · `edges`ᵀ. They are turned into `columns`, which an edge takes whole.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn add_right(edges: &SparseMatrix, x: &[f32], columns: &mut [[f32; WIDTH]], sum: &mut [f32]) {
    let cols = columns.len();
    for (block, columns) in columns.chunks_mut(16).enumerate() {
        for (lane, row) in x.chunks(cols).enumerate().take(WIDTH) {
            let entries = columns.iter_mut().zip(&row[16 * block..]);
            entries.for_each(|(column, &entry)| column[lane] = entry);
        }
    }
    let mut totals = [[0.0; WIDTH]; 16];
    for first in (0..cols).step_by(16) {
        for (j, total) in (first..cols).zip(&mut totals) {
            *total = weighted_sum(edges, j, |l| &columns[l]);
        }
        for (lane, row) in sum.chunks_mut(cols).enumerate().take(WIDTH) {
            row[first..].iter_mut().zip(&totals).for_each(|(sum, total)| *sum += total[lane]);
        }
    }
}

/// x ↦ (x · `shrink` − `offset`) / `spread`.
#[derive(Clone, Copy)]
struct EdgeUnits {
    shrink: f64,
    offset: f64,
    spread: f64,
}

impl EdgeUnits {
    /// EdgeUnits in which the entries off the diagonal have a root mean square of 1 over the edges of a
    /// sparse graph, or over all entries of a dense one, and a mean of 0 if they are `centred`.
    fn of(matrix: &Matrix, sparse: bool, centred: bool, run: &Run) -> Result<Self> {
        let n = matrix.rows();
        let shrink = shrink_for(largest_entry(matrix, run)?);
        let total = |term: &dyn Fn(&[f64]) -> f64| {
            let row = |i: usize| term(&matrix.row(i)[..i]) + term(&matrix.row(i)[i + 1..]);
            (0..n).map(|i| run.check_at(i).map(|()| row(i))).sum::<Result<f64>>()
        };
        let count = total(&|row| sum_of(row, row, |x, _| f64::from(x != 0.0 || !sparse)))?.max(1.0);
        let offset =
            if centred { total(&|row| sum_of(row, row, |x, _| x * shrink))? / count } else { 0.0 };
        let squares = total(&|row| sum_of(row, row, |x, _| (x * shrink - offset).powi(2)))?;
        let spread = Some((squares / count).sqrt()).filter(|&spread| spread > 1e-12).unwrap_or(1.0);
        Ok(Self { shrink, offset, spread })
    }
}

/// With a and b the graphs' entries, each ordered pair of matched pairs costs
/// `weight` · b · (`square` · b − a).
pub struct Network<'a> {
    /// A.
    pub source: Adjacency,
    /// B, which has at least as many nodes unless the matching is one-sided.
    pub target: Adjacency,
    /// Bijective, injective or one-sided.
    pub matching: Matching,
    /// See the struct.
    pub weight: f32,
    /// ½ for the distortion, except on permutations, where Σ b² is constant; else 0.
    pub square: f32,
    /// The linear term, in the same units.
    pub linear: Option<Arc<ScaledCosts<'a>>>,
}

impl<'a> Network<'a> {
    /// The same energy as [`Pairwise::new`](super::Pairwise::new) makes of these arguments.
    pub fn new(
        [a, b]: [&Matrix; 2],
        linear: Option<&'a Matrix>,
        kind: EnergyKind,
        matching: Matching,
        run: &Run,
    ) -> Result<Self> {
        let sparse = is_sparse(a, run)? && is_sparse(b, run)?;
        let by_difference = kind == EnergyKind::Distortion && matching != Matching::Bijective;
        let centred = !sparse && (by_difference || matching == Matching::Bijective);
        let of_b = EdgeUnits::of(b, sparse, centred, run)?;
        let of_a = if by_difference { of_b } else { EdgeUnits::of(a, sparse, centred, run)? };
        let share = if kind == EnergyKind::Distortion { 0.5 } else { 1.0 };
        // The scaled linear term is at most about 1, and a gradient sums a term for each node.
        let weight = 1.0 / a.rows() as f64;
        let factor = share * weight * (of_a.shrink / of_a.spread) * (of_b.shrink / of_b.spread);
        let (source, target) =
            (Adjacency::new(a, of_a, sparse, run)?, Adjacency::new(b, of_b, sparse, run)?);
        let scaled = |costs| {
            let (a, b) = (source.largest(), target.largest());
            linear_term(Cow::Borrowed(costs), matching, factor, 1.0 + b * (2.0 * a + b), run)
        };
        let (linear, common_weight) = linear.map(scaled).transpose()?.unzip();
        Ok(Self {
            source,
            target,
            matching,
            weight: (weight * common_weight.unwrap_or(1.0)) as f32,
            square: if by_difference { 0.5 } else { 0.0 },
            linear: linear.map(Arc::new),
        })
    }

    /// For sparse weighted graphs, the same with the square roots of the weights. In real networks
    /// a few heavy edges would otherwise set the length of every step, and drown the light ones.
    pub fn softened(&self, run: &Run) -> Result<Option<Self>> {
        if !self.source.is_weighted() && !self.target.is_weighted() {
            return Ok(None);
        }
        let (source, target) = (self.source.softened(run)?, self.target.softened(run)?);
        Ok(Some(Self { source, target, linear: self.linear.clone(), ..*self }))
    }

    /// n and m.
    pub fn shape(&self) -> (usize, usize) {
        (self.source.matrix.rows(), self.target.matrix.rows())
    }

    /// What sending `i` to `j` costs by itself: the linear term and the diagonals.
    #[inline]
    pub fn alone(&self, i: usize, j: usize) -> f32 {
        let (a, b) = (self.source.diagonal[i], self.target.diagonal[j]);
        let linear = self.linear.as_ref().map_or(0.0, |linear| linear.single()[(i, j)]);
        linear + self.weight * b * (self.square * b - a)
    }
}
