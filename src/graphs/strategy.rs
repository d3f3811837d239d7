//! The choice of a strategy for two dense graphs.

use super::copies::{near_copy, near_copy_bytes};
use super::huge_values::despite_huge_values;
use super::population::evolve;
use super::problem::GraphProblem;
use super::race::race;
use super::settings::GraphSettings;
use super::tuning::{
    CONCAVITY_SAMPLE, HARMLESS_GAP, PATH_WORK, PROBABLY_CONCAVE, SMALL, TABU_STEPS,
};
use crate::assignment::exact_bytes;
use crate::base::{Error, Matching, Matrix, Result, Run, matched_pairs, random};
use crate::concavity::{ConvexityBound, Directions, Hessian};
use crate::geometry::spread_sample;
use crate::options::{EnergyKind, Options, Strategy};
use crate::problem::{Network, Pairwise, is_sparse, linear_value};
use crate::solve::partial::local_start;
use crate::solve::race::{or_if_stopped, winner};
use crate::solve::{
    Descent, Effort, Exchanges, PATH_MATRICES, STRIDES, Start, anneal, follow_path, is_enumerable,
    isomorphism_bytes,
};

/// The peak bytes of any strategy on one thread.
pub fn bytes(shape @ (n, m): (usize, usize), settings: &GraphSettings) -> f64 {
    let problem = GraphProblem::bytes(shape, settings);
    // The path and the growth make no exact assignment, and the growth needs no energy.
    let path = 4.0 * PATH_MATRICES * n as f64 * m as f64 - exact_bytes(n, m);
    let growth = near_copy_bytes(shape) - exact_bytes(n, m);
    (problem + Descent::bytes(n, m).max(path).max(growth))
        .max(isomorphism_bytes(n, 2.0 * (n as f64).powi(2)))
}

/// The best map between two finite graphs that the setting `strategy` finds.
pub fn best_map(graphs: [&Matrix; 2], settings: GraphSettings, run: &Run) -> Result<Vec<u32>> {
    let search = |problem: &GraphProblem, run: &Run| {
        let found = by_strategy(problem, run)?;
        let ((n, m), matching) = (problem.reduction.shape(), problem.reduction.matching);
        if settings.strategy != Strategy::Auto || is_enumerable(n, m, matching) {
            return Ok(found);
        }
        Ok(or_if_stopped(near_copy(problem, &found, &run.part(1.0, 1.0)), Some(None))?
            .unwrap_or(found))
    };
    let bytes = bytes((graphs[0].rows(), graphs[1].rows()), &settings);
    despite_huge_values(graphs, settings, (HARMLESS_GAP, bytes), search, run)
}

/// The pairs of a map of low distortion that places every node of the smaller side.
pub fn whole_start(a: &Matrix, b: &Matrix, options: &Options, run: &Run) -> Result<Vec<[u32; 2]>> {
    let settings = GraphSettings { matching: Matching::Auto, ..GraphSettings::new(options) };
    Ok(matched_pairs(&best_map([a, b], settings, run)?)
        .map(|(i, j)| [i as u32, j as u32])
        .collect())
}

fn by_strategy(problem: &GraphProblem, run: &Run) -> Result<Vec<u32>> {
    let ((n, m), matching) = (problem.reduction.shape(), problem.reduction.matching);
    let strategy = problem.settings.strategy;
    let wants_race = strategy == Strategy::Race || is_enumerable(n, m, matching);
    let are_sparse = || Ok(is_sparse(&problem.a, run)? && is_sparse(&problem.b, run)?);
    let sparse =
        !wants_race && matching != Matching::OneSided && or_if_stopped(are_sparse(), Some(false))?;
    if sparse && m > SMALL {
        return by_path(problem, &problem.network(run)?, run);
    }
    let energy = problem.energy(run)?;
    let suits_race = || or_if_stopped(suits_full_steps(problem, &energy, &run.quiet()), Some(true));
    if wants_race || (strategy == Strategy::Auto && !sparse && suits_race()?) {
        return race(problem, &energy, Vec::new(), run);
    }
    let network = problem.network(run)?;
    let end = by_path(problem, &network, &run.part(0.0, 0.5))?;
    let best = or_if_stopped(backed_up(problem, &energy, &end, &run.part(0.5, 0.75)), Some(end))?;
    let suits_tabu = m <= SMALL && network.square == 0.0 && matching != Matching::OneSided;
    if strategy != Strategy::Auto || !suits_tabu {
        return Ok(best);
    }
    let (steps, seed, run) = (Some(TABU_STEPS * m), problem.settings.seed, &run.part(0.75, 1.0));
    let evolved = Exchanges::new(&network, run)
        .and_then(|exchanges| evolve((&energy, &exchanges), best.clone(), &[], steps, seed, run));
    or_if_stopped(evolved, Some(best))
}

/// The best of the path's `end` and the descents from it and from other starts.
fn backed_up(
    problem: &GraphProblem,
    energy: &Pairwise,
    end: &[u32],
    run: &Run,
) -> Result<Vec<u32>> {
    let (settings, (n, m)) = (&problem.settings, problem.reduction.shape());
    let auto = settings.strategy == Strategy::Auto;
    let mut starts = vec![Start::Map(end.to_vec())];
    if auto && n < m && settings.energy == EnergyKind::Distortion {
        let local = local_start(&problem.a, &problem.b, settings.seed, &run.quiet())?;
        starts.extend(local.map(Start::Map));
    }
    let found = if auto && m <= SMALL {
        Some(race(problem, energy, starts, run)?)
    } else {
        winner(energy, Effort::Thorough, starts.len(), |at| starts[at].clone(), run)?
            .map(|best| best.map)
    };
    Ok(found.map_or(end.to_vec(), |found| problem.lower(end.to_vec(), found)))
}

/// The best end of the paths, or the caller's start if that is better, after pair exchanges.
fn by_path(problem: &GraphProblem, network: &Network, run: &Run) -> Result<Vec<u32>> {
    let (settings, (n, m)) = (&problem.settings, network.shape());
    let random = |path: usize| random::stream(settings.seed, path as u64);
    let exchanged = |network: &Network, mut map: Vec<u32>, path: usize, run: &Run| {
        if network.matching != Matching::OneSided {
            anneal(network, &mut map, &mut random(path), run);
        }
        map
    };
    let own = problem.reduction.valid_start(settings.start);
    let own = own.filter(|map| linear_value(problem.linear.as_deref(), map).is_finite());
    let mut best = own.map(|map| exchanged(network, map, 0, &run.quiet()));
    // Where a race follows, `starts` counts its starts.
    let asked = settings.starts.filter(|_| settings.strategy == Strategy::Path || m > SMALL);
    let paths = asked.unwrap_or((PATH_WORK / (n * m)).clamp(1, STRIDES.len()));
    let softened = or_if_stopped(network.softened(run), Some(None))?;
    for path in 0..paths {
        let run = run.part(path as f64 / paths as f64, (path + 1) as f64 / paths as f64);
        let (soft, stride) =
            (softened.as_ref().filter(|_| path % 2 == 0), STRIDES[path % STRIDES.len()]);
        let end =
            follow_path(soft.unwrap_or(network), stride, &mut random(path), &run.part(0.0, 0.8));
        let mut end = or_if_stopped(end, best.clone())?;
        for network in soft.into_iter().chain([network]) {
            end = exchanged(network, end, path, &run.part(0.8, 1.0));
        }
        best = Some(best.map_or(end.clone(), |best| problem.lower(best, end)));
        if run.check().is_err() {
            break;
        }
    }
    best.ok_or(Error::Stopped(run.stop_reason()))
}

/// Whether the matrices have a geometry to sample, and Theorem 2 finds a sample of them probably
/// concave. Concave search needs neither.
fn suits_full_steps(problem: &GraphProblem, energy: &Pairwise, run: &Run) -> Result<bool> {
    if problem.reduction.matching == Matching::OneSided {
        return Ok(true);
    }
    if energy.sketches(run)?.is_none() {
        return Ok(false);
    }
    let size = CONCAVITY_SAMPLE.min(problem.a.rows());
    let sample = |matrix: &Matrix| {
        let nodes = spread_sample(&(0..matrix.rows()).collect::<Vec<_>>(), size);
        Matrix::from_fn(size, size, |i, k| {
            0.5 * matrix[(nodes[i], nodes[k])] + 0.5 * matrix[(nodes[k], nodes[i])]
        })
    };
    let directions = Directions { rows: size, cols: size, rows_balance: true, cols_balance: true };
    let eigenvalues = Hessian::Correlation(&sample(&problem.a)?, &sample(&problem.b)?)
        .eigenvalues(directions, run)?;
    Ok(ConvexityBound::new(&eigenvalues, 1, 0, 0, run)?.bound < PROBABLY_CONCAVE)
}
