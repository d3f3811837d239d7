//! `edit_distance` and `common_subgraph`, and `match_graphs` on labels.

mod agreement;
mod common;
mod jobs;
mod networks;
mod result;
mod search;

pub use agreement::by_agreement;
pub use jobs::{Comparison, common_subgraph, edit_distance, pair_bytes};
pub use result::EditPath;
