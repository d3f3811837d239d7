//! Linear assignment: an auction in single precision gets close, and shortest paths in double
//! precision make its answer exact.

mod auction;
mod cheapest;
mod costs;
mod exact;
mod feasibility;
mod linear_term;
mod offers;
mod scaled_costs;
mod shortest_paths;
mod tuning;

pub use auction::Auction;
pub use cheapest::{cheapest_map, solve};
pub use costs::{Costs, FORBIDDEN, ListedCosts};
pub use exact::{ExactCosts, exact_bytes, make_exact};
pub use feasibility::require_feasible;
pub use linear_term::linear_term;
pub use offers::{Offer, cheapest_offers};
pub use scaled_costs::ScaledCosts;
