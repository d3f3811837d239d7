use super::Match;
use super::race::best_after_stop;
use crate::base::{
    AnyMatrix, Matrix, MatrixRef, Result, Run, SparseMatrix, UNMATCHED, invalid, inverse_map,
    matched_pairs, memory, random,
};
use crate::descent::{Descent, Effort, Reduction, Start, enumerate, is_enumerable};
use crate::energy::{Energy, General, general_value, linear_value};
use crate::multistart::starts;
use crate::multistart::winner;
use crate::options::{Job, Options};

/// The default number of starts is what fits this many entries of one gradient each.
const WORK: f64 = 2e7;
const DEFAULT_STARTS: (f64, f64) = (16.0, 500.0);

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
    let (stored, hessian_bytes) = match quadratic {
        MatrixRef::Dense(_) => ((size as f64).powi(2), 8.0),
        MatrixRef::Sparse(matrix) => (matrix.stored() as f64, 64.0),
    };
    let bytes = hessian_bytes * stored + 40.0 * size as f64;
    run.require_memory(
        &format!("a quadratic energy on {n}×{m} pairs"),
        bytes + Descent::bytes(n, m),
    )?;
    let run = run.fitting(bytes, Descent::bytes(n, m));
    quadratic.require_finite("M")?;
    let reduction = Reduction::new(n, m, options.matching, options)?;
    let mut map = Vec::new();
    if reduction.shape().0 > 0 && reduction.shape().1 > 0 {
        let energy = reduced_energy(quadratic, &reduction, options, &run)?;
        let gradient_work = stored / m as f64 + size as f64;
        let default = (WORK / gradient_work).clamp(DEFAULT_STARTS.0, DEFAULT_STARTS.1) as usize;
        map = search(
            &energy,
            options.starts.unwrap_or(default),
            reduction.start(options),
            options,
            &run,
        )?;
    }
    let map = reduction.restore(&map);
    let energy = general_value(quadratic, &map) + linear_value(options.linear.as_deref(), &map);
    Ok(Match { map, energy, scale: None, tolerance: None, stop_reason: run.stop_reason() })
}

fn search(
    energy: &General,
    count: usize,
    own: Option<Start>,
    options: &Options,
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
            let mut random = random::stream(options.seed, index as u64);
            let kept = if index.is_multiple_of(2) { n } else { 1 + index / 2 % 3 };
            Start::Map(starts::scattered(n, m, kept, &mut random))
        })
    };
    let best = winner(energy, Effort::Thorough, count, start, run)?;
    best_after_stop(energy, best.map(|best| best.map), own, run)
}

/// The energy on the pairs that are left. What they share with the fixed ones is linear.
fn reduced_energy(
    quadratic: MatrixRef,
    reduction: &Reduction,
    options: &Options,
    run: &Run,
) -> Result<General> {
    let (n, (rows, cols)) = (reduction.fixed.len(), reduction.shape());
    let variable = |reduced: usize| {
        let (i, j) = reduction.ordered(reduced / cols, reduced % cols);
        reduction.sources[i] + reduction.targets[j] * n as u32
    };
    let variables: Vec<u32> = (0..rows * cols).map(variable).collect();
    // Halves cannot overflow when added, so the whole energy is halved.
    let both = |x: usize, y: usize| match quadratic {
        MatrixRef::Dense(matrix) => 0.5 * matrix[(x, y)] + 0.5 * matrix[(y, x)],
        MatrixRef::Sparse(matrix) => 0.5 * matrix.get(x, y) + 0.5 * matrix.get(y, x),
    };
    let fixed: Vec<usize> = matched_pairs(&reduction.fixed).map(|(k, l)| k + l * n).collect();
    let with_fixed = |i: usize, j: usize| {
        let own = options.linear.as_ref().map_or(0.0, |linear| 0.5 * linear[(i, j)]);
        own + fixed.iter().map(|&y| both(i + j * n, y)).sum::<f64>()
    };
    let size = variables.len();
    let hessian = match quadratic {
        MatrixRef::Dense(_) => {
            let entry = |x: usize, y: usize| both(variables[x] as usize, variables[y] as usize);
            AnyMatrix::Dense(Matrix::from_fn_in((size, size), run, entry)?)
        }
        MatrixRef::Sparse(matrix) => {
            let places = inverse_map(&variables, matrix.rows());
            let mut entries = memory::with_capacity(2 * matrix.stored())?;
            for (count, (x, y, value)) in matrix.entries().enumerate() {
                run.check_at(count)?;
                let (x, y) = (places[x as usize], places[y as usize]);
                if x != UNMATCHED && y != UNMATCHED {
                    entries.extend([(x, y, 0.5 * value), (y, x, 0.5 * value)]);
                }
            }
            AnyMatrix::Sparse(SparseMatrix::from_entries_in((size, size), entries, run)?)
        }
    };
    General::new(hessian, reduction.pair_matrix(with_fixed, run)?, reduction.matching, run)
}
