//! One run of each of the paper's algorithms.

use super::outcome::Match;
use super::settings::NAMES;
use crate::base::{Matching, MatrixRef, Result, Run, invalid};
use crate::options::{Job, Options};
use crate::problem::{DenseProblem, HARMLESS_GAP, Problem, despite_huge_values, graph_sizes};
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
    let (n, m) = graph_sizes([a, b], NAMES)?;
    let bytes = DenseProblem::bytes_for([a, b], options) + Descent::bytes(n, m);
    run.require_memory(&format!("matching {n} nodes to {m}"), bytes)?;
    let (a, b) = (a.to_dense()?, b.to_dense()?);
    let problem = Problem::new([(&*a).into(), (&*b).into()], NAMES, matching, options, &run)?;
    let descend = |dense: &DenseProblem, run: &Run| {
        run.report("matching", 0.0);
        let start = dense.start.clone().map_or(Start::Barycentre, Start::Map);
        Ok(Descent::default().run(&dense.energy(run)?, algorithm, start, Effort::Exact, run)?.map)
    };
    let map = despite_huge_values(&problem, (HARMLESS_GAP, bytes), &descend, &run)?;
    Ok(Match::of(&problem, map, &run))
}
