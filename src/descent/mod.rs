//! Local searches.

mod annealing;
mod concave_search;
mod enumeration;
mod frank_wolfe;
mod interior;
mod isomorphism;
mod path;
mod reduction;
mod run;
mod tabu;
mod vertices;

pub use annealing::anneal;
pub use enumeration::{enumerate, is_enumerable};
pub use isomorphism::{isomorphism, isomorphism_bytes};
pub use path::{PATH_MATRICES, STRIDES, follow_path};
pub use reduction::{Reduction, require_costs};
pub use run::{Algorithm, Descent, Effort, Scored, Start};
pub use tabu::Exchanges;
