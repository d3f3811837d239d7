//! `solve_quadratic`.

mod bound;
mod energy;

use energy::Quadratic;

use super::outcome::Match;
use super::tuning::{ASSIGNMENT_WORK, QUADRATIC_STARTS, QUADRATIC_WORK};
use crate::assignment::exact_bytes;
use crate::base::{MatrixRef, Result, Run, invalid, or_if_stopped, random};
use crate::options::{Job, Options};
use crate::problem::{
    Energy, GAP_WIDTHS, General, HARMLESS_GAP, Reduction, best_at_any_width, require_nodes,
};
use crate::solve::race::{best_after_stop, starts, winner};
use crate::solve::{Bracket, Descent, Effort, Start, enumerate, is_enumerable};

/// Minimises xᵀMx + aᵀx over the maps from `n` nodes into `m`, where x is the column stack of the
/// map's n×m matrix: pair (i, j) is variable i + j·n. The option `linear` is a, as an n×m matrix.
///
/// It gives a lower bound too. Given a time limit, it works until it has proven the optimum.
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
    let gradient_work = stored / m as f64 + ASSIGNMENT_WORK * size as f64;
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
        Ok(reduction.restore(&search(&energy, count, own, options, run)?))
    };
    let own = start.and_then(|start| reduction.valid(start, linear));
    let raced = best_at_any_width(
        &widths,
        own,
        at_width,
        |map| problem.long_energy(map),
        &run.part(0.0, 0.7),
    )?;

    let finish = |map: &[u32]| problem.finished(map);
    let mut bracket = Bracket::new(&finish, &reduction.reduce(&raced), problem.grain(), None);
    or_if_stopped(problem.close(&mut bracket, options, shared, &run.part(0.7, 1.0)), Some(()))?;
    // Beside huge values, only the long sum sees which map is better.
    let proposed = reduction.restore(&bracket.map);
    let map = if problem.long_energy(&proposed).is_below(problem.long_energy(&raced)) {
        proposed
    } else {
        raced
    };
    let (energy, optimal) = (problem.value(&map), bracket.is_optimal());
    let lower_bound = Some(if optimal { energy } else { bracket.lower_bound().min(energy) });
    Ok(Match { lower_bound, optimal, ..Match::new(map, energy, &run) })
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
    let best = winner(energy, Effort::Thorough, (count, options.starts.is_none()), start, run)?;
    best_after_stop(energy, best.map(|best| best.map), own, run)
}
