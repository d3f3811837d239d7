//! The searches that look at all pairs of nodes.

use super::settings::GraphSettings;
use super::tuning::{
    BACKED_UP_NODES, CONCAVITY_SAMPLE, DENSE_STEPS, DENSE_WORK, PROBABLY_CONCAVE, STRIDES,
    TABU_STEPS,
};
use crate::assignment::exact_bytes;
use crate::base::{Error, Matching, Matrix, Result, Run, or_if_stopped, random};
use crate::concavity::{ConvexityBound, Directions, Hessian};
use crate::options::Strategy;
use crate::problem::{Adjacencies, DenseProblem, Pairwise};
use crate::solve::race::{RaceSettings, descend_all, race_by_levels};
use crate::solve::{
    DENSE_MATRICES, Descent, Effort, Start, Tabu, dense_softassign, evolve, is_enumerable,
};

/// The peak bytes of [`search`] on one thread, beside those of its problem.
pub fn bytes((n, m): (usize, usize)) -> f64 {
    // Softassign makes no exact assignment, but holds the graphs once more.
    let softassign = 4.0 * DENSE_MATRICES * n as f64 * m as f64 + Pairwise::bytes(n, m);
    Descent::bytes(n, m).max(softassign - exact_bytes(n, m))
}

/// The multiply-adds of one step of softassign, if a node has so many edges on average.
pub fn step_work((n, m): (usize, usize), degree: f64) -> f64 {
    n as f64 * m as f64 * (40.0 + 4.0 * degree.min(0.15 * m as f64))
}

/// Starts race with full steps where the energy is probably concave. Elsewhere softassign finds the
/// basin, and descents and tabu search look beyond it.
pub fn search(problem: &DenseProblem, settings: &GraphSettings, run: &Run) -> Result<Vec<u32>> {
    let (energy, (n, m)) = (problem.energy(run)?, problem.shape());
    let races = match settings.strategy {
        _ if is_enumerable(n, m, problem.matching) => true,
        Strategy::Auto => {
            or_if_stopped(suits_full_steps(problem, &energy, &run.quiet()), Some(true))?
        }
        strategy => strategy == Strategy::Race,
    };
    if races {
        return race_by_levels(problem, &energy, &settings.race, Vec::new(), run);
    }
    let graphs = problem.adjacencies(run)?;
    let end = by_softassign(problem, &graphs, settings, &run.part(0.0, 0.5))?;
    or_if_stopped(
        beyond(problem, (&energy, &graphs), &end, settings, &run.part(0.5, 1.0)),
        Some(end),
    )
}

/// The best of some runs of softassign, or the caller's start if that is better.
fn by_softassign(
    problem: &DenseProblem,
    graphs: &Adjacencies,
    settings: &GraphSettings,
    run: &Run,
) -> Result<Vec<u32>> {
    let work = DENSE_STEPS.0 as f64 * step_work(problem.shape(), 15.0);
    let fitting = ((settings.race.effort * DENSE_WORK / work) as usize).clamp(1, STRIDES.len());
    let count =
        settings.race.starts.filter(|_| settings.strategy == Strategy::Path).unwrap_or(fitting);
    let mut best = problem.as_problem().valid_start();
    for at in 0..count {
        let run = run.part(at as f64 / count as f64, (at + 1) as f64 / count as f64);
        let (pace, random) = (
            (settings.steps, STRIDES[at % STRIDES.len()]),
            &mut random::stream(settings.seed, at as u64),
        );
        let end = or_if_stopped(dense_softassign(graphs, pace, random, &run), best.clone())?;
        best = Some(best.map_or(end.clone(), |best| problem.lower(best, end)));
        if run.check().is_err() {
            break;
        }
    }
    best.ok_or(Error::Stopped(run.stop_reason()))
}

/// The best of `end`, the descent from it, and what a tabu search adds, or a race where that cannot
/// run. Both cost more and add less as the graphs grow, so they fade out.
fn beyond(
    problem: &DenseProblem,
    (energy, graphs): (&Pairwise, &Adjacencies),
    end: &[u32],
    settings: &GraphSettings,
    run: &Run,
) -> Result<Vec<u32>> {
    let (m, start) = (problem.shape().1 as f64, Start::Map(end.to_vec()));
    let effort = settings.race.effort * (BACKED_UP_NODES / m).powi(6).min(1.0);
    let steps = TABU_STEPS * m * effort;
    let goes_on = settings.strategy == Strategy::Auto && steps >= m;
    let suits_tabu = graphs.square == 0.0 && problem.matching != Matching::OneSided;
    let found = if goes_on && (!suits_tabu || settings.race.starts.is_some()) {
        let race = RaceSettings { effort, ..settings.race };
        Some(race_by_levels(problem, energy, &race, vec![start], &run.part(0.0, 0.5))?)
    } else {
        // The ties of a sparse gradient make an exact descent slow, for little gain.
        let effort = if graphs.source.edges.is_some() { Effort::Quick } else { Effort::Exact };
        descend_all(energy, effort, 1, |_| start.clone(), run)?.pop().map(|found| found.map)
    };
    let best = found.map_or(end.to_vec(), |found| problem.lower(end.to_vec(), found));
    if !goes_on || !suits_tabu {
        return Ok(best);
    }
    let (steps, run) = (Some(steps as usize), &run.part(0.5, 1.0));
    let evolved = Tabu::new(graphs, run)
        .and_then(|tabu| evolve((energy, &tabu), best.clone(), &[], steps, settings.seed, run));
    or_if_stopped(evolved, Some(best))
}

/// Whether the matrices have a geometry to sample, and Theorem 2 finds a sample of them probably
/// concave. Concave search needs neither.
pub fn suits_full_steps(problem: &DenseProblem, energy: &Pairwise, run: &Run) -> Result<bool> {
    if problem.matching == Matching::OneSided {
        return Ok(true);
    }
    if energy.sketches(run)?.is_none() {
        return Ok(false);
    }
    let size = CONCAVITY_SAMPLE.min(problem.a.rows());
    let sample = |matrix: &Matrix| {
        let node = |at: usize| at * matrix.rows() / size;
        Matrix::from_fn(size, size, |i, k| {
            0.5 * matrix[(node(i), node(k))] + 0.5 * matrix[(node(k), node(i))]
        })
    };
    let directions = Directions {
        rows: size,
        cols: size,
        rows_balance: true,
        cols_balance: true,
        total_balances: false,
    };
    let eigenvalues = Hessian::Correlation(&sample(&problem.a)?, &sample(&problem.b)?)
        .eigenvalues(directions, run)?;
    Ok(ConvexityBound::new(&eigenvalues, 1, 0, 0, run)?.bound < PROBABLY_CONCAVE)
}
