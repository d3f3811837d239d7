//! The methods, each once, on the problems of [`crate::problem`].

mod algorithm;
mod colours;
mod concave_search;
mod confidence;
mod descent;
mod enumeration;
mod exchange;
mod frank_wolfe;
mod grow;
mod linear_step;
mod lower_bound;
pub mod partial;
pub mod race;
mod softassign;
mod subgraph;
pub mod synchronise;
mod tuning;

pub use algorithm::Algorithm;
pub use colours::{isomorphism, isomorphism_bytes, lookalikes};
pub use confidence::{
    Confidences, SIGNIFICANT, beyond_chance, confidence, fits, left_to_weights, log_choose,
    log_odds, of_dense, of_network, share_among, weigh_signs,
};
pub use descent::{Descent, Effort, Scored, Start};
pub use enumeration::{enumerate, is_enumerable};
pub use exchange::{Tabu, evolve, exchange};
pub use grow::{grow, grow_afresh, regrow};
pub use lower_bound::{Bracket, branch, relax};
pub use softassign::{
    DENSE_MATRICES, Iterate, SPARSE_BYTES, dense_softassign, sinkhorn, smooth, sparse_softassign,
};
pub use subgraph::{embedding, largest_connected};
pub use tuning::{BROOD, SINKHORN_SWEEPS, STEPS_PER_NODE};
