//! The tuned numbers that describe the sides of a partial matching.

/// Nodes whose affinities among each other describe a side.
pub const PROFILE_NODES: usize = 40;
/// Entries this many times larger than all the others stand for "no path".
pub const HUGE_RATIO: f64 = 1e3;
/// The ratios of sizes between which the larger side may be a denser copy of the smaller. Without
/// those seeds, the test of a sparse pattern in clutter fails.
pub const CROWDING: (f64, f64) = (1.5, 8.0);
