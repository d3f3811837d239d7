//! Starts that local seeds do not give: for almost-copies, for sets with few outliers, and for
//! candidates of which very few are true.

mod consensus;
mod copies;
mod pool;
mod whole;

pub use consensus::{Correspondences, Tolerances};
pub use copies::copies;
pub use pool::CandidatePool;
pub use whole::{whole, whole_bytes};
