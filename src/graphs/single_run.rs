//! One run of each of the paper's algorithms.

use super::{GraphProblem, Match, dense_graphs, graph_sizes};
use crate::base::{Matching, MatrixRef, Result, invalid};
use crate::descent::{Algorithm, Descent, Effort, Start};
use crate::options::{Job, Options};

/// One run of Algorithm 1, from the option `start` or else from the barycentre.
///
/// Where the energy is concave, the map solves the assignment problem of its own gradient in double
/// precision.
pub fn frank_wolfe<'a>(
    a: impl Into<MatrixRef<'a>>,
    b: impl Into<MatrixRef<'a>>,
    options: &Options,
) -> Result<Match> {
    if options.matching == Matching::Partial {
        return Err(invalid!("matching is partial, which only a match from many starts can do"));
    }
    single_run(a.into(), b.into(), Algorithm::FrankWolfe, options.matching, options)
}

/// One run of Algorithm 2, from the option `start` or else from the barycentre.
///
/// The map is one-sided, and no move of a single node lowers its energy.
pub fn concave_search<'a>(
    a: impl Into<MatrixRef<'a>>,
    b: impl Into<MatrixRef<'a>>,
    options: &Options,
) -> Result<Match> {
    if !matches!(options.matching, Matching::Auto | Matching::OneSided) {
        return Err(invalid!("matching is {}, but concave search is one_sided", options.matching));
    }
    single_run(a.into(), b.into(), Algorithm::ConcaveSearch, Matching::OneSided, options)
}

fn single_run(
    a: MatrixRef,
    b: MatrixRef,
    algorithm: Algorithm,
    matching: Matching,
    options: &Options,
) -> Result<Match> {
    let job = match algorithm {
        Algorithm::FrankWolfe => Job::FrankWolfe,
        Algorithm::ConcaveSearch => Job::ConcaveSearch,
    };
    let run = job.begin(options)?;
    let shape = graph_sizes(a, b, ["A", "B"])?;
    let (a, b) = dense_graphs(a, b, GraphProblem::bytes(shape, 1, options), &run)?;
    let problem = GraphProblem::new(&a, &b, matching, options, &run)?;
    if problem.is_empty() {
        return Ok(problem.finish(&[], &run));
    }
    run.report("matching", 0.0);
    let start = problem.reduction.start(options).unwrap_or(Start::Barycentre);
    let best =
        Descent::default().run(&problem.energy(&run)?, algorithm, start, Effort::Exact, &run)?;
    Ok(problem.finish(&best.map, &run))
}
