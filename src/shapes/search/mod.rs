//! From no map to the best one between the samples.

pub(super) mod choice;
mod confidence;
mod judge;
pub(super) mod paper;
mod race;
mod starts;
