//! Local searches.

mod annealing;
mod concave_search;
mod confidence;
mod enumeration;
mod frank_wolfe;
mod growth;
mod interior;
mod isomorphism;
mod listed_steps;
mod low_rank_steps;
pub mod partial;
mod path;
pub mod race;
mod reduction;
mod run;
mod state;
mod step;
mod tabu;
mod tuning;
mod vertices;

pub use annealing::anneal;
pub use confidence::{
    SIGNIFICANT, beyond_chance, confidence, log_choose, share_among, weigh_signs,
};
pub use enumeration::{enumerate, is_enumerable};
pub use growth::{Growth, add_misfits};
pub use isomorphism::{isomorphism, isomorphism_bytes};
pub use path::{PATH_MATRICES, follow_path};
pub use reduction::{Constraints, Reduction, require_costs, require_nodes};
pub use run::Algorithm;
pub use state::{Descent, Effort, Scored, Start};
pub use tabu::Exchanges;
pub use tuning::STRIDES;
