//! The best map on sparse terms, with a proof of how good it is. The dual of the linear relaxation
//! gives a bound, its beliefs lead the search for maps, and branching closes what gap is left.

mod bracket;
mod branching;
mod dual;
mod rounding;
mod stars;

pub use bracket::Bracket;
pub use branching::branch;
pub use rounding::relax;
