//! The problem of a partial matching, in which any node may stay unmatched. Bare matrices and point
//! sets share it.

mod affinities;
mod allowed;
mod neighbourhood;
mod pair_score;
mod profile;
mod tuning;

pub use affinities::SideAffinities;
pub use allowed::{AllowedPairs, Pair, PairCosts, map_of, pairs_of};
pub use neighbourhood::{Neighbourhood, Neighbourhoods};
pub use pair_score::{Calibration, PairScore, REWARD};
pub use profile::Profile;
pub use tuning::CROWDING;
