//! From a rough map of the samples to a smooth one of every vertex.

mod blocks;
mod charts;
pub(super) mod closest;
mod copy;
pub(super) mod dense;
mod detail;
mod fitted;
mod landmarks;
pub(super) mod skin;
pub(super) mod steps;
pub(super) mod sureness;
mod thin;
mod working;
