//! Linear assignment: an auction in single precision gets close, and shortest paths in double
//! precision make its answer exact. Where nodes have weights it is a transport problem, for the
//! network simplex.

mod association;
mod auction;
mod blocks;
mod cheapest;
mod costs;
mod exact;
mod feasibility;
mod linear_term;
mod offers;
mod scaled_costs;
mod shortest_paths;
mod transport;
mod tuning;

pub use association::likeliest_offers;
pub use auction::Auction;
pub use blocks::{Block, PairCosts, in_blocks, transport};
pub use cheapest::{cheapest_map, solve};
pub use costs::{Costs, FORBIDDEN, ListedCosts};
pub use exact::{ExactCosts, exact_bytes, make_exact};
pub use feasibility::require_feasible;
pub use linear_term::linear_term;
pub use offers::{Offer, cheapest_offers};
pub use scaled_costs::ScaledCosts;
pub use transport::{Flow, Simplex, between, merge_flows, north_west};
