use super::outcome::Match;
use super::tuning::{QUADRATIC_STARTS, QUADRATIC_WORK};
use crate::assignment::exact_bytes;
use crate::base::{
    AnyMatrix, Matching, Matrix, MatrixRef, Result, Run, SparseMatrix, UNMATCHED, invalid,
    inverse_map, matched_pairs, memory, random,
};
use crate::options::{Job, Options};
use crate::problem::{
    Energy, GAP_WIDTHS, General, HARMLESS_GAP, LongSum, Magnitudes, Narrowing, Reduction,
    best_at_any_width, general_value, linear_value, require_nodes,
};
use crate::solve::race::{best_after_stop, starts, winner};
use crate::solve::{Descent, Effort, Start, enumerate, is_enumerable};

/// Minimises xᵀMx + aᵀx over the maps from `n` nodes into `m`, where x is the column stack of the
/// map's n×m matrix: pair (i, j) is variable i + j·n. The option `linear` is a, as an n×m matrix.
pub fn solve_quadratic<'a>(
    quadratic: impl Into<MatrixRef<'a>>,
    (n, m): (usize, usize),
    options: &Options,
) -> Result<Match> {
    let (quadratic, run) = (quadratic.into(), Job::SolveQuadratic.begin(options)?);
    let size = quadratic.require_square("M")?;
    if n.checked_mul(m) != Some(size) {
        return Err(invalid!(
            "M is {size}×{size}, but the shape {n}×{m} has {} pairs",
            n as f64 * m as f64
        ));
    }
    require_nodes(n, m)?;
    let (linear, start) = (options.linear.as_deref(), options.start.as_deref());
    let (stored, bytes_per_entry) = match quadratic {
        MatrixRef::Dense(_) => ((size as f64).powi(2), 8.0),
        MatrixRef::Sparse(matrix) => (matrix.stored() as f64, 64.0),
    };
    let gradient_work = stored / m as f64 + size as f64;
    let fitting = (QUADRATIC_WORK / gradient_work).clamp(QUADRATIC_STARTS.0, QUADRATIC_STARTS.1);
    let count = options.starts.unwrap_or(fitting as usize);
    // A partial descent holds two more gradients, and the prices of a linear term a wider matrix.
    let descent = 2.0 * Descent::bytes(n, m);
    let results = 8.0 * (count.min(4096) * (n + 16)) as f64;
    let shared = bytes_per_entry * stored + 56.0 * size as f64 + 2.0 * exact_bytes(n, m) + results;
    run.require_memory(&format!("a quadratic energy on {n}×{m} pairs"), shared + descent)?;
    let run = run.fitting(shared, descent);
    quadratic.require_finite("M")?;

    let reduction = Reduction::new(n, m, options.matching, options, &run)?;
    let problem = Quadratic { matrix: quadratic, linear, reduction: &reduction };
    let magnitudes = problem.magnitudes(&run)?;
    let mut widths = GAP_WIDTHS.to_vec();
    widths.retain(|&width| magnitudes.narrowing(width.max(HARMLESS_GAP)).is_needed);
    let at_width = |width: Option<usize>, best: Option<&[u32]>, run: &Run| {
        if reduction.is_empty() {
            return Ok(reduction.restore(&[]));
        }
        let energy = problem.energy(width.map(|width| magnitudes.narrowing(width)), run)?;
        let own = best.or(start).map(|map| Start::Map(reduction.reduce(map)));
        Ok(reduction.restore(&search(&energy, count, own, options.seed, run)?))
    };
    let own = start.and_then(|start| reduction.valid(start, linear));
    let map = best_at_any_width(&widths, own, at_width, |map| problem.long_energy(map), &run)?;
    let energy = general_value(quadratic, &map) + linear_value(linear, &map);
    Ok(Match::new(map, energy, &run))
}

fn search(
    energy: &General,
    count: usize,
    own: Option<Start>,
    seed: u64,
    run: &Run,
) -> Result<Vec<u32>> {
    let (n, m) = energy.shape();
    if is_enumerable(n, m, energy.matching()) {
        return Ok(enumerate(energy, run)?.map);
    }
    let given: Vec<Start> = own.clone().into_iter().chain([Start::Barycentre]).collect();
    let start = |index: usize| {
        given.get(index).cloned().unwrap_or_else(|| {
            // Every other start is a few pairs, from which a consistent set can grow.
            let mut random = random::stream(seed, index as u64);
            let kept = if index.is_multiple_of(2) { n } else { 1 + index / 2 % 3 };
            Start::Map(starts::scattered(n, m, kept, &mut random))
        })
    };
    let best = winner(energy, Effort::Thorough, count, start, run)?;
    best_after_stop(energy, best.map(|best| best.map), own, run)
}

/// The caller's energy.
struct Quadratic<'a> {
    matrix: MatrixRef<'a>,
    linear: Option<&'a Matrix>,
    reduction: &'a Reduction,
}

impl Quadratic<'_> {
    /// Whether two variables share a node. Off the diagonal no map holds both, and users of other
    /// solvers put penalties there.
    fn share_a_node(&self, x: usize, y: usize) -> bool {
        let n = self.reduction.fixed.len();
        x % n == y % n || (x / n == y / n && self.reduction.matching != Matching::OneSided)
    }

    fn magnitudes(&self, run: &Run) -> Result<Magnitudes> {
        let line = |x| match self.matrix {
            MatrixRef::Dense(matrix) => [matrix.row(x), &[]],
            MatrixRef::Sparse(matrix) => [matrix.row(x).1, &[]],
        };
        Magnitudes::new(self.matrix.shape().0, line, run)
    }

    fn long_energy(&self, map: &[u32]) -> LongSum {
        let variables = matched_pairs(map).map(|(i, j)| i + j * map.len());
        let quadratic =
            variables.clone().flat_map(|x| variables.clone().map(move |y| self.matrix.at(x, y)));
        LongSum::default()
            .plus(quadratic.chain(matched_pairs(map).filter_map(|pair| Some(self.linear?[pair]))))
    }

    /// The energy on the pairs that are left. What they share with the fixed ones is linear. So is
    /// the diagonal, which keeps its size, if there is a `narrowing`.
    fn energy(&self, narrowing: Option<Narrowing>, run: &Run) -> Result<General> {
        // Halves cannot overflow when added, so the whole energy is halved.
        let half = |x: usize, y: usize, value: f64| match &narrowing {
            Some(_) if self.share_a_node(x, y) => 0.0,
            Some(narrowing) => 0.5 * narrowing.apply(value),
            None => 0.5 * value,
        };
        let both = |x, y| half(x, y, self.matrix.at(x, y)) + half(y, x, self.matrix.at(y, x));
        let (n, variables) = (self.reduction.fixed.len(), self.variables());
        let shape = (variables.len(), variables.len());
        let hessian = match self.matrix {
            MatrixRef::Dense(_) => {
                let entry = |x: usize, y: usize| both(variables[x] as usize, variables[y] as usize);
                AnyMatrix::Dense(Matrix::from_fn_in(shape, run, entry)?)
            }
            MatrixRef::Sparse(matrix) => {
                let places = inverse_map(&variables, matrix.rows());
                let mut entries = memory::with_capacity(2 * matrix.stored())?;
                for (count, (x, y, value)) in matrix.entries().enumerate() {
                    run.check_at(count)?;
                    let value = half(x as usize, y as usize, value);
                    let (x, y) = (places[x as usize], places[y as usize]);
                    if x != UNMATCHED && y != UNMATCHED {
                        entries.extend([(x, y, value), (y, x, value)]);
                    }
                }
                AnyMatrix::Sparse(SparseMatrix::from_entries_in(shape, entries, run)?)
            }
        };
        let fixed: Vec<_> = matched_pairs(&self.reduction.fixed).map(|(k, l)| k + l * n).collect();
        let linear = |i: usize, j: usize| {
            let (x, own) = (i + j * n, self.linear.map_or(0.0, |linear| 0.5 * linear[(i, j)]));
            let diagonal = if narrowing.is_some() { 0.5 * self.matrix.at(x, x) } else { 0.0 };
            own + diagonal + fixed.iter().map(|&y| both(x, y)).sum::<f64>()
        };
        General::new(
            hessian,
            self.reduction.pair_matrix(linear, run)?,
            self.reduction.matching,
            run,
        )
    }

    /// The caller's variable of each pair that is left, row by row.
    fn variables(&self) -> Vec<u32> {
        let (reduction, (rows, cols)) = (self.reduction, self.reduction.shape());
        let variable = |reduced: usize| {
            let (i, j) = reduction.ordered(reduced / cols, reduced % cols);
            reduction.sources[i] + reduction.targets[j] * reduction.fixed.len() as u32
        };
        (0..rows * cols).map(variable).collect()
    }
}
