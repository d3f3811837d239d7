//! The jobs on bare matrices.

mod bound;
mod closeness;
mod copies;
mod gaps;
mod huge_values;
mod linear;
mod outcome;
mod partial;
mod population;
mod problem;
mod qap;
mod quadratic;
mod race;
mod race_plan;
mod settings;
mod single_run;
mod sparse;
mod strategy;
mod tuning;

pub use bound::{convexity_bound, convexity_bound_from_eigenvalues, convexity_bound_from_hessian};
pub use linear::linear_assignment;
pub use outcome::Match;
pub use qap::solve_qap;
pub use quadratic::solve_quadratic;
pub use single_run::{concave_search, frank_wolfe};
pub use strategy::whole_start;

use self::problem::{dense_graphs, graph_match, graph_sizes};
use self::settings::GraphSettings;
use crate::base::{Matching, MatrixRef, Result};
use crate::options::{Job, Options};
use crate::problem::Pairwise;

/// The best map between the graphs with affinity matrices `a` (n×n) and `b` (m×m), from many starts.
///
/// Where the energy is probably concave, starts race with full steps. Elsewhere, as on adjacency
/// matrices, it follows a path from a convex energy to a concave one. Large sparse graphs stay
/// sparse throughout.
pub fn match_graphs<'a>(
    a: impl Into<MatrixRef<'a>>,
    b: impl Into<MatrixRef<'a>>,
    options: &Options,
) -> Result<Match> {
    let (a, b, run) = (a.into(), b.into(), Job::MatchGraphs.begin(options)?);
    let settings = GraphSettings::new(options);
    let shape @ (n, m) = graph_sizes(a, b, ["A", "B"])?;
    if sparse::is_chosen([a, b], &settings, &run)? {
        return sparse::match_networks([a, b], &settings, &run);
    }
    let is_partial = settings.matching == Matching::Partial;
    let scaled_copies = if is_partial { 2.0 * Pairwise::bytes(n, m) } else { 0.0 };
    let (a, b) = dense_graphs(a, b, strategy::bytes(shape, &settings) + scaled_copies, &run)?;
    if is_partial {
        return partial::match_partially(&a, &b, options, &run);
    }
    let copy = copies::exact_copy([&a, &b], &settings, &run)?;
    let map = match copy {
        Some(copy) if settings.linear.is_none() => copy,
        // Beside a linear term, a copy is only a start.
        copy => {
            let start = settings.start.or(copy.as_deref());
            strategy::best_map([&a, &b], GraphSettings { start, ..settings }, &run)?
        }
    };
    let confidence = sparse::confidence([&a, &b], &settings, &map, &run)?;
    Ok(Match { confidence, ..graph_match([&a, &b], &settings, map, &run) })
}
