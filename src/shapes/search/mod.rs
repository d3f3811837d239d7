//! From no map to the best one between the samples.

pub(super) mod choice;
pub(super) mod confidence;
pub(super) mod judge;
pub(super) mod paper;
mod race;
mod starts;
