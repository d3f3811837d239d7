//! One run of each of the paper's algorithms.

use super::huge_values::despite_huge_values;
use super::outcome::Match;
use super::problem::{GraphProblem, dense_graphs, graph_match, graph_sizes};
use super::settings::GraphSettings;
use super::tuning::HARMLESS_GAP;
use crate::base::{Matching, MatrixRef, Result, Run, invalid};
use crate::options::{Job, Options};
use crate::solve::{Algorithm, Descent, Effort, Start};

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
    let settings = GraphSettings { matching, ..GraphSettings::new(options) };
    let shape @ (n, m) = graph_sizes(a, b, ["A", "B"])?;
    let bytes = GraphProblem::bytes(shape, &settings) + Descent::bytes(n, m);
    let (a, b) = dense_graphs(a, b, bytes, &run)?;
    let descend = |problem: &GraphProblem, run: &Run| {
        run.report("matching", 0.0);
        let start = problem.start().unwrap_or(Start::Barycentre);
        Ok(Descent::default().run(&problem.energy(run)?, algorithm, start, Effort::Exact, run)?.map)
    };
    let map = despite_huge_values([&a, &b], settings, (HARMLESS_GAP, bytes), descend, &run)?;
    Ok(graph_match([&a, &b], &settings, map, &run))
}
