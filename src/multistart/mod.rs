//! The race of starts.

mod round;
pub mod starts;

pub use round::{best_of, descend_all, keep_distinct, winner};
