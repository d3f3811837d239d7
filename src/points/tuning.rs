//! The tuned numbers of point matching. Lengths are in units of a cloud: its median radius.
//!
//! A word in brackets names the table of `benches/points.py` that set or checks the number.
//!
//! "Without" gives what was measured with that stage off, on a part of those tables or on the photos
//! of `benches/photos.py`. A number with no figure has not been measured alone.

// Descriptor costs.

/// The best targets of a point that are told apart (frames).
pub const RANKED: usize = 8;
/// The best targets of a point among which seeds are looked for first.
pub const SHORTLIST: usize = 5;
/// A cost forbids its pair if it is above the first number, and the second times all lesser costs.
pub const PENALTY: (f64, f64) = (1e6, 1e3);

// Starts.

/// Points a side on which the wholes are matched, and the starts of that race (house). Without it,
/// 96% of the points of five cars are right, and not all.
pub const WHOLE_SAMPLES: usize = 256;
/// See [`WHOLE_SAMPLES`].
pub const WHOLE_STARTS: usize = 32;
/// The candidates that a consensus is looked for among. Time grows with their number (needles).
/// Without a consensus, none of 3 is solved.
pub const POOL: usize = 8192;
/// The anchors of a consensus: one in this many candidates, and at most. Five in 640 are true if 1%
/// of the candidates are (needles).
pub const CONSENSUS_ANCHORS: (usize, usize) = (6, 640);
/// The anchors of one batch, and the best cliques that it proposes.
pub const CONSENSUS_BATCH: (usize, usize) = (160, 3);
/// By how much two distances of a consensus may differ (needles).
pub const CONSENSUS_TOLERANCE: f64 = 0.05;

// Samplings of curves and surfaces.

/// The sizes of the neighbourhoods that tell what a cloud samples. A surface needs the second.
pub const NEIGHBOURHOODS: [usize; 4] = [8, 16, 48, 160];
/// The ratio of variances, across to along, below which one is a curve, and that for a surface.
/// Points that fill their space have about 0.5 (range scans).
pub const THIN: (f64, f64) = (0.08, 0.22);
/// The points that curves, and surfaces, are thinned to (range scans).
pub const SAMPLES: (usize, usize) = (200, 2000);
/// Points have exact partners if a model leaves less than this share of the gap between them.
pub const EXACT_NOISE: f64 = 0.12;
/// If it also matches this share of them, the clouds are not laid on each other at all.
pub const EXACT_SHARE: f64 = 0.9;
/// How many times more of the clouds must meet for a change of size to be believed.
pub const RESIZING: f64 = 1.15;

// Stretched clouds.

/// The ratio of the most to the least stretch that seeds and a warp bear.
pub const BORNE_STRETCH: f64 = 1.35;
/// A match is a mere slice if it spreads by less than this many times its noise in some direction.
pub const SLICE: f64 = 4.0;
/// The batches of seeds between clouds whose proportions differ.
pub const STRETCHED_BATCHES: usize = 3;

// The choice.

/// The most objects that move separately.
pub const MOST_GROUPS: usize = 16;
/// A group lies amid another if a third of so many neighbours of its points are that one's (stereo).
pub const AROUND: usize = 6;
/// Matched pairs that the other points are placed by, where every point must be matched.
pub const COMPLETION_ANCHORS: usize = 24;

/// Where mirror images are forbidden, a match this sure needs no search without them.
pub const SURE_OF_SIDE: f64 = 0.9;
