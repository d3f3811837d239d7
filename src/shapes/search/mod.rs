//! From no map to the best one between the samples.

pub(super) mod choice;
mod judge;
pub(super) mod paper;
pub(super) mod race;
mod starts;
