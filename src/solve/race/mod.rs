//! The race of starts, which every job configures: it says what a [`Round`] is, and [`race`] runs
//! the rounds.

mod descents;
mod rounds;
pub mod starts;

pub use crate::solve::Scored;
pub use descents::{best_of, descend_all, polished, winner};
pub use rounds::{Round, Standings, keep_distinct, or_if_stopped, race, race_once};
