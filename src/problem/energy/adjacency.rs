//! Two graphs as softassign on a dense iterate and tabu search take them: in single precision, without their
//! diagonals, and with lists of edges if they are sparse.

use std::borrow::Cow;

use super::affinity::{largest_entry, shrink_for};
use super::tuning::{FAINT, SPARSE};
use crate::assignment::{ScaledCosts, linear_term};
use crate::base::vector::{add_scaled, places_where, sum_of};
use crate::base::{Lists, Matching, Matrix, MatrixRef, Result, Run, multiply_add};
use crate::options::EnergyKind;

/// Columns of a product that are summed in registers.
const WIDTH: usize = 32;
/// Rows of a product in one task.
const BAND: usize = 256;
/// See [`edges_times`].
const REUSES: usize = 4;

/// The far end of an edge, and its weight.
type Edge = (u32, f32);

/// One graph.
pub struct Adjacency {
    /// Its matrix, with a zero diagonal.
    pub matrix: Matrix<f32>,
    /// The edges out of each node and into it, if the graph is sparse.
    pub edges: Option<[Lists<Edge>; 2]>,
    /// Whether `matrix` is.
    pub is_symmetric: bool,
    /// What was taken out of `matrix`.
    pub diagonal: Vec<f32>,
}

impl Adjacency {
    fn new(given: &Matrix, units: EdgeUnits, sparse: bool, run: &Run) -> Result<Self> {
        let n = given.rows();
        let entry = |i, k| ((given[(i, k)] * units.shrink - units.offset) / units.spread) as f32;
        let matrix =
            Matrix::from_fn_in((n, n), run, |i, k| if i == k { 0.0 } else { entry(i, k) })?;
        let lists = |transposed: bool| {
            let weight = |i, k| matrix[if transposed { (k, i) } else { (i, k) }];
            let row = |i: usize, edges: &mut Vec<Edge>| {
                edges.extend((0..n).map(|k| (k as u32, weight(i, k))).filter(|edge| edge.1 != 0.0));
            };
            Lists::from_fn(n, row, run)
        };
        Ok(Self {
            edges: if sparse { Some([lists(false)?, lists(true)?]) } else { None },
            is_symmetric: given.is_symmetric(0.0, run)?,
            diagonal: (0..n).map(|i| entry(i, i)).collect(),
            matrix,
        })
    }

    fn largest(&self) -> f64 {
        let entries = self.matrix.values().iter().chain(&self.diagonal);
        entries.fold(0.0, |most: f32, entry| most.max(entry.abs())).into()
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
        edges_times(&edges[usize::from(transposed)], x, sum, run)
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
        times_edges(x, &edges[usize::from(!transposed)], sum, run)
    }
}

/// Adds the matrix with the rows `edges`, times `x`, to `sum`.
fn edges_times(
    edges: &Lists<Edge>,
    x: &Matrix<f32>,
    sum: &mut Matrix<f32>,
    run: &Run,
) -> Result<()> {
    let mut bands: Vec<_> = sum.values_mut().chunks_mut(BAND * x.cols()).collect();
    // Tiles pay only if a band takes each row of `x` several times.
    let by_rows = x.cols() < WIDTH || BAND * edges.total() < REUSES * edges.count() * x.rows();
    run.try_for_each(&mut bands, |band, sum| {
        if by_rows {
            return (band * BAND..).zip(sum.chunks_mut(x.cols())).try_for_each(|(i, sum)| {
                edges[i].iter().for_each(|&(k, weight)| add_scaled(sum, weight, x.row(k as usize)));
                run.check_at(i)
            });
        }
        (0..x.cols()).step_by(WIDTH).try_for_each(|first| {
            add_left(edges, band * BAND, x, first, sum);
            run.check()
        })
    })
}

/// Adds `x` times the matrix with the columns `edges` to `sum`.
fn times_edges(
    x: &Matrix<f32>,
    edges: &Lists<Edge>,
    sum: &mut Matrix<f32>,
    run: &Run,
) -> Result<()> {
    let sums = sum.values_mut().chunks_mut(WIDTH * edges.count());
    let mut blocks: Vec<_> = x.values().chunks(WIDTH * x.cols()).zip(sums).collect();
    let room = || vec![[0.0; WIDTH]; x.cols()];
    run.for_each_with(&mut blocks, room, |columns, _, (x, sum)| {
        if run.check().is_ok() {
            add_right(edges, x, columns, sum);
        }
    });
    run.check()
}

impl Adjacencies<'_> {
    /// Adds AX to `left` and XB to `right`, for a soft map X. Between dense graphs, only its weights
    /// above [`FAINT`] count once they are few.
    pub fn on_both_sides(
        &self,
        x: &Matrix<f32>,
        [left, right]: [&mut Matrix<f32>; 2],
        run: &Run,
    ) -> Result<()> {
        let is_few = |count: usize| (count as f64) < SPARSE * x.values().len() as f64;
        if self.source.edges.is_some() || !is_few(x.values().iter().filter(|&&w| w > FAINT).count())
        {
            self.source.times(false, x, left, run)?;
            return self.target.after(false, x, right, run);
        }
        let mut targets = Vec::new();
        let heavy = |i: usize, edges: &mut Vec<Edge>| {
            places_where(x.row(i), |weight| weight > FAINT, &mut targets);
            edges.extend(targets.drain(..).map(|j| (j, x[(i, j as usize)])));
        };
        let rows = Lists::from_fn(x.rows(), heavy, run)?;
        let turned = || rows.entries().map(|(i, &(j, weight))| (j, (i, weight)));
        times_edges(&self.source.matrix, &Lists::group(x.cols(), turned, run)?, left, run)?;
        edges_times(&rows, &self.target.matrix, right, run)
    }
}

#[inline(always)]
fn weighted_sum<'a>(
    edges: &Lists<Edge>,
    i: usize,
    line: impl Fn(usize) -> &'a [f32; WIDTH],
) -> [f32; WIDTH] {
    let mut total = [0.0; WIDTH];
    for &(k, weight) in &edges[i] {
        let line = line(k as usize);
        for lane in 0..WIDTH {
            total[lane] += weight * line[lane];
        }
    }
    total
}

/// One tile of `edges` · `x`: the rows from `top` that `sum` holds, and the columns from `first`.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn add_left(edges: &Lists<Edge>, top: usize, x: &Matrix<f32>, first: usize, sum: &mut [f32]) {
    let cols = x.cols();
    for (i, sum) in (top..).zip(sum.chunks_mut(cols)) {
        // The last tile reaches back into the one before it.
        let start = first.min(cols - WIDTH);
        let total = weighted_sum(edges, i, |k| &x.values()[k * cols + start..].as_chunks().0[0]);
        sum[first..].iter_mut().zip(&total[first - start..]).for_each(|(sum, more)| *sum += more);
    }
}

/// Some rows of `x` · `edges`ᵀ. They are turned into `columns`, which an edge takes whole.
#[multiversion::multiversion(targets("x86_64+avx2+fma"))]
fn add_right(edges: &Lists<Edge>, x: &[f32], columns: &mut [[f32; WIDTH]], sum: &mut [f32]) {
    let cols = columns.len();
    for (block, columns) in columns.chunks_mut(16).enumerate() {
        for (lane, row) in x.chunks(cols).enumerate().take(WIDTH) {
            let entries = columns.iter_mut().zip(&row[16 * block..]);
            entries.for_each(|(column, &entry)| column[lane] = entry);
        }
    }
    let (mut totals, cols) = ([[0.0; WIDTH]; 16], edges.count());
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
    /// Units in which the entries off the diagonal have a root mean square of 1 over the edges of a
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
pub struct Adjacencies<'a> {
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
    pub linear: Option<ScaledCosts<'a>>,
}

impl<'a> Adjacencies<'a> {
    /// The same energy as [`Pairwise::new`](super::Pairwise::new) makes of these arguments.
    pub fn new(
        [a, b]: [&Matrix; 2],
        linear: Option<&'a Matrix>,
        kind: EnergyKind,
        matching: Matching,
        run: &Run,
    ) -> Result<Self> {
        let fill = |graph: &Matrix| {
            Result::Ok(MatrixRef::from(graph).filled(run)? as f64 / graph.values().len() as f64)
        };
        let sparse = fill(a)?.max(fill(b)?) <= SPARSE;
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
            linear,
        })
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
