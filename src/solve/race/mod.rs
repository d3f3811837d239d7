//! The race of starts, which every job configures: it says what a [`Round`] is, and [`race`] runs
//! the rounds.

mod couplings;
mod descents;
mod heat;
mod levels;
mod plan;
mod rounds;
pub mod starts;

pub use couplings::race_couplings;
pub use descents::{best_of, descend_all, winner};
pub use levels::{best_after_stop, race_by_levels};
pub use plan::RaceSettings;
pub use rounds::{Round, keep_distinct, race, race_once};
