//! Partial matching, in which any node may stay unmatched. Bare matrices and point sets share it.

mod by_pairs;
mod finding;
mod neighbourhood;
mod profile;
mod search;
mod seeds;
mod setting;
mod trial;

pub use by_pairs::ByPairs;
pub use finding::{Finding, Judge, Pair, log_choose, map_of, pairs_of};
pub use neighbourhood::Neighbourhoods;
pub use profile::Profile;
pub use search::Search;
pub use seeds::Seeding;
pub use setting::Setting;
pub use trial::{Trial, spread_sample};
