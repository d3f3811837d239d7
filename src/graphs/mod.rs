//! The jobs on bare matrices.

mod bound;
mod confidence;
mod dense;
mod first_look;
mod labelled;
mod linear;
mod matching;
mod outcome;
mod partial;
mod qap;
mod quadratic;
mod search;
mod second_look;
mod settings;
mod single_run;
mod sparse;
mod start;
mod tuning;

pub use bound::{convexity_bound, convexity_bound_from_eigenvalues, convexity_bound_from_hessian};
pub use labelled::{Comparison, EditPath, common_subgraph, edit_distance, pair_bytes};
pub use linear::linear_assignment;
pub use matching::{compressed, match_graphs, peak_bytes};
pub use outcome::Match;
pub use partial::whole_start;
pub use qap::solve_qap;
pub use quadratic::solve_quadratic;
pub use single_run::{concave_search, frank_wolfe};
pub use start::likely_map;
