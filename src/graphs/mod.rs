//! The jobs on bare matrices.

mod bound;
mod graph_problem;
mod linear;
mod outcome;
mod partial;
mod population;
mod qap;
mod quadratic;
mod race;
mod race_plan;
mod single_run;
mod strategy;

pub use bound::{convexity_bound, convexity_bound_from_eigenvalues, convexity_bound_from_hessian};
pub use graph_problem::{GraphProblem, dense_graphs, graph_sizes};
pub use linear::linear_assignment;
pub use outcome::Match;
pub use partial::whole_start;
pub use qap::solve_qap;
pub use quadratic::solve_quadratic;
pub use race::race;
pub use single_run::{concave_search, frank_wolfe};
pub use strategy::match_graphs;
