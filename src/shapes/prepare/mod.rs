//! What a match works from: each shape on its own, and then the two as a pair.

pub(super) mod guides;
mod landmarks;
pub(super) mod outline;
pub(super) mod pairing;
pub(super) mod patches;
pub(super) mod prepared;
pub(super) mod sampled;
pub(super) mod side;
