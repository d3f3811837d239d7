//! The choice of a strategy for two graphs.

use super::partial::{local_start, match_partially};
use super::population::evolve;
use super::{GraphProblem, Match, dense_graphs, graph_sizes, race};
use crate::base::{Error, Matching, Matrix, MatrixRef, Result, Run, random};
use crate::concavity::{ConvexityBound, Directions, Hessian};
use crate::descent::{
    Effort, Exchanges, PATH_MATRICES, STRIDES, Start, anneal, follow_path, is_enumerable,
    isomorphism, isomorphism_bytes,
};
use crate::energy::{Network, Pairwise, is_sparse, linear_value, pairwise_value};
use crate::multistart::{or_if_stopped, winner};
use crate::options::{EnergyKind, Job, Options, Strategy};
use crate::partial::spread_sample;

/// The nodes a side on which concavity is tested, and the convexity bound below which it passes.
const CONCAVITY_SAMPLE: usize = 40;
const PROBABLY_CONCAVE: f64 = 0.5;
/// Up to this many targets, dense searches are cheap enough to back up the path.
const SMALL: usize = 128;
/// By default, as many paths are followed as have this many pairs together.
const PATH_WORK: usize = 200_000;
/// The tabu steps for each node that follow the path on small graphs.
const TABU_STEPS: usize = 100;

/// The best map between the graphs with affinity matrices `a` (n×n) and `b` (m×m), from many starts.
///
/// Where the energy is probably concave, starts race with full steps. Elsewhere, as on adjacency
/// matrices, it follows a path from a convex energy to a concave one.
pub fn match_graphs<'a>(
    a: impl Into<MatrixRef<'a>>,
    b: impl Into<MatrixRef<'a>>,
    options: &Options,
) -> Result<Match> {
    let (a, b, run) = (a.into(), b.into(), Job::MatchGraphs.begin(options)?);
    let shape @ (n, m) = graph_sizes(a, b, ["A", "B"])?;
    let racing = GraphProblem::bytes(shape, 1, options);
    let path = GraphProblem::bytes(shape, 0, options) + 4.0 * PATH_MATRICES * n as f64 * m as f64;
    let copies =
        if options.matching == Matching::Partial { 2.0 * Pairwise::bytes(n, m) } else { 0.0 };
    let (a, b) = dense_graphs(a, b, racing.max(path).max(isomorphism_bytes(n)) + copies, &run)?;
    if options.matching == Matching::Partial {
        return match_partially(&a, &b, options, &run);
    }
    let problem = GraphProblem::new(&a, &b, options.matching, options, &run)?;
    let map = match exact_copy([&a, &b], &problem, options, &run)? {
        Some(map) if options.linear.is_none() => {
            let energy = pairwise_value(&a, &b, options.energy, &map);
            return Ok(Match {
                map,
                energy,
                scale: None,
                tolerance: None,
                stop_reason: run.stop_reason(),
            });
        }
        copy @ Some(_) if options.start.is_none() => {
            best_map(&problem, &Options { start: copy, ..options.clone() }, &run)?
        }
        _ => best_map(&problem, options, &run)?,
    };
    Ok(problem.finish(&map, &run))
}

/// A map under which the graphs are equal, where no other has a lower quadratic term.
fn exact_copy(
    [a, b]: [&Matrix; 2],
    problem: &GraphProblem,
    options: &Options,
    run: &Run,
) -> Result<Option<Vec<u32>>> {
    let matching = problem.reduction.matching;
    let is_best = options.energy == EnergyKind::Distortion || matching == Matching::Bijective;
    if !is_best || problem.is_empty() {
        return Ok(None);
    }
    // Among equally good maps, the caller's own comes first.
    let keeps_fixed = |map: &&Vec<u32>| options.fixed.iter().all(|&[i, j]| map[i as usize] == j);
    let own = options
        .start
        .as_ref()
        .filter(keeps_fixed)
        .filter(|map| Matching::Bijective.admits(map, b.rows()));
    let is_exact = |map: &&Vec<u32>| {
        let row = |(i, &j): (usize, &u32)| {
            a.row(i).iter().zip(*map).all(|(&x, &l)| x == b[(j as usize, l as usize)])
        };
        a.rows() == b.rows() && map.iter().enumerate().all(row)
    };
    match own.filter(is_exact) {
        Some(own) => Ok(Some(own.clone())),
        None => or_if_stopped(isomorphism(a, b, &options.fixed, run), Some(None)),
    }
}

/// The best map of `problem` that the option `strategy` finds.
pub(crate) fn best_map(problem: &GraphProblem, options: &Options, run: &Run) -> Result<Vec<u32>> {
    if problem.is_empty() {
        return Ok(Vec::new());
    }
    let ((n, m), matching) = (problem.reduction.shape(), problem.reduction.matching);
    let wants_race = options.strategy == Strategy::Race || is_enumerable(n, m, matching);
    let are_sparse = || Ok(is_sparse(&problem.a, run)? && is_sparse(&problem.b, run)?);
    let sparse =
        !wants_race && matching != Matching::OneSided && or_if_stopped(are_sparse(), Some(false))?;
    if sparse && m > SMALL {
        return by_path(problem, &network_of(problem, run)?, options, run);
    }
    let energy = problem.energy(run)?;
    let auto = options.strategy == Strategy::Auto;
    if wants_race
        || (auto
            && !sparse
            && or_if_stopped(suits_full_steps(problem, &energy, &run.quiet()), Some(true))?)
    {
        return race(problem, &energy, Vec::new(), options, run);
    }
    let network = network_of(problem, run)?;
    let mut best = by_path(problem, &network, options, &run.part(0.0, 0.5))?;
    best = or_if_stopped(
        backed_up(problem, &energy, &best, options, &run.part(0.5, 0.75)),
        Some(best),
    )?;
    if auto && m <= SMALL && network.square == 0.0 && matching != Matching::OneSided {
        let steps = Some(TABU_STEPS * m);
        let evolved = Exchanges::new(&network, run).and_then(|exchanges| {
            evolve(
                (&energy, &exchanges),
                best.clone(),
                &[],
                steps,
                options.seed,
                &run.part(0.75, 1.0),
            )
        });
        best = or_if_stopped(evolved, Some(best))?;
    }
    Ok(best)
}

/// The best of `end` and the descents from it and from other starts.
fn backed_up(
    problem: &GraphProblem,
    energy: &Pairwise,
    end: &[u32],
    options: &Options,
    run: &Run,
) -> Result<Vec<u32>> {
    let (auto, (n, m)) = (options.strategy == Strategy::Auto, problem.reduction.shape());
    let mut starts = vec![Start::Map(end.to_vec())];
    if auto && n < m && problem.kind == EnergyKind::Distortion {
        starts.extend(
            local_start(&problem.a, &problem.b, options.seed, &run.quiet())?.map(Start::Map),
        );
    }
    let found = if auto && m <= SMALL {
        Some(race(problem, energy, starts, options, run)?)
    } else {
        winner(energy, Effort::Thorough, starts.len(), |at| starts[at].clone(), run)?
            .map(|best| best.map)
    };
    Ok(found.map_or(end.to_vec(), |found| lower(problem, end.to_vec(), found)))
}

/// The problem as the path and the exchanges take it.
pub(super) fn network_of<'a>(problem: &'a GraphProblem, run: &Run) -> Result<Network<'a>> {
    let (linear, matching) = (problem.linear.as_deref(), problem.reduction.matching);
    Network::new([&problem.a, &problem.b], linear, problem.kind, matching, run)
}

/// The best end of the paths, or the caller's start if that is better, after pair exchanges.
fn by_path(
    problem: &GraphProblem,
    network: &Network,
    options: &Options,
    run: &Run,
) -> Result<Vec<u32>> {
    let ((n, m), matching) = (network.shape(), network.matching);
    let alone = options.strategy == Strategy::Path || m > SMALL;
    let exchanged = |network: &Network, mut map: Vec<u32>, task: usize, run: &Run| {
        if matching != Matching::OneSided {
            anneal(network, &mut map, &mut random::stream(options.seed, task as u64), run);
        }
        map
    };
    let mut best = match problem.reduction.start(options) {
        Some(Start::Map(map))
            if matching.admits(&map, m)
                && linear_value(problem.linear.as_deref(), &map).is_finite() =>
        {
            Some(exchanged(network, map, 0, &run.quiet()))
        }
        _ => None,
    };
    let paths =
        options.starts.filter(|_| alone).unwrap_or((PATH_WORK / (n * m)).clamp(1, STRIDES.len()));
    let softened = or_if_stopped(network.softened(run), Some(None))?;
    for path in 0..paths {
        let run = run.part(path as f64 / paths as f64, (path + 1) as f64 / paths as f64);
        let soft = softened.as_ref().filter(|_| path % 2 == 0);
        let (stride, mut random) =
            (STRIDES[path % STRIDES.len()], random::stream(options.seed, path as u64));
        let end = follow_path(soft.unwrap_or(network), stride, &mut random, &run.part(0.0, 0.8));
        let mut end = or_if_stopped(end, best.clone())?;
        for network in soft.into_iter().chain([network]) {
            end = exchanged(network, end, path, &run.part(0.8, 1.0));
        }
        best = Some(best.map_or(end.clone(), |best| lower(problem, best, end)));
        if run.check().is_err() {
            break;
        }
    }
    best.ok_or(Error::Stopped(run.stop_reason()))
}

/// The map of lower energy, or `first` if they tie.
fn lower(problem: &GraphProblem, first: Vec<u32>, second: Vec<u32>) -> Vec<u32> {
    let energy = |map: &[u32]| {
        pairwise_value(&problem.a, &problem.b, problem.kind, map)
            + linear_value(problem.linear.as_deref(), map)
    };
    if energy(&second) < energy(&first) { second } else { first }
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
