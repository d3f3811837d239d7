//! The tuned numbers of the auction. They change its time, which `benches/assignments.rs`
//! measures, and never the exact answer.

/// The first ε of a cold solve. A larger one adds phases, and a smaller one lengthens the first.
pub const COARSEST: f32 = 0.25;
/// The factor by which ε falls or rises: fewer phases against more bids in each.
pub const SCALING: f32 = 4.0;
/// Bids a row after which ε counts as too small for how far the prices have to move.
pub const PATIENCE: usize = 64;
/// The patience at which a price war is left to the shortest paths.
pub const MOST_PATIENCE: usize = 8 * PATIENCE;
/// No bid raises a price by much more, so that a row with one allowed column does not ruin the
/// precision of the prices.
pub const LARGEST_RAISE: f32 = 8.0;
/// Shorter rows are quicker to scan than to list.
pub const LISTED_FROM: usize = 128;
/// A step is a sure descent if each row that moves gains this share of ε. A larger share makes
/// fewer and dearer steps.
pub const SURE_GAIN: f32 = 0.1;
