//! The tuned numbers for samplings. Lengths are in spacings of the thinned clouds.
//!
//! `benches/scans.py` checks them. Its rooms kitchen, lab and hotel1 set those marked (scans), and
//! home1 was held out.
//!
//! "Without" gives the pairs right of 24 from 3DLoMatch, where the whole search has 20. Without
//! stability, or without clearance, in the score it has 18. A number with no figure has not been
//! measured alone.

// Thinning.

/// The points from which a cloud's spacing is estimated, and those of them that are measured.
pub const SPACING_POINTS: usize = 30_000;
/// See [`SPACING_POINTS`].
pub const SPACING_PROBES: usize = 400;
/// The larger cloud is thinned at most this many times more finely than it would be alone.
pub const MOST_UNEVEN: f64 = 2.5;
/// A cube with less than this share of the usual count holds only strays. Without it, one of 4 pairs
/// of 300,000 points with 5% of strays is lost.
pub const FAINT: f64 = 0.05;
/// The radius within which points give a normal or a tangent. More is steadier, and rounds corners.
pub const AXIS_RADIUS: f64 = 2.0;

// Descriptors.

/// The radius that a descriptor sees. More tells points apart better, but overlaps less.
pub const DESCRIPTOR_RADIUS: f64 = 7.0;
/// Its shells, and the bins for each angle.
pub const SHELLS: usize = 3;
/// See [`SHELLS`].
pub const BINS: usize = 4;
/// The share of a surface's points, the least flat, that get candidates. Less is faster (scans).
/// With all: 19, in 1.4 times the time.
pub const DISTINCTIVE: f64 = 0.7;
/// About how many candidates there are in all, and the most for one point (scans).
pub const CANDIDATES: usize = 8000;
/// See [`CANDIDATES`].
pub const MOST_PER_POINT: usize = 8;

// Consensus and ICP.

/// The candidates around which cliques are sought. More find smaller overlaps (scans).
pub const ANCHORS: usize = 1500;
/// By how much the distances, and the cosines, of two candidates may differ (scans). Without the
/// cosines: 21, in 2.5 times the time.
pub const AGREEMENT: (f64, f64) = (1.5, 0.25);
/// The ratios of sizes that are believed, beyond that of the thinning.
pub const GROWTH: std::ops::Range<f64> = 0.6..1.6;
/// For each round of ICP: the motions that enter it, the points that it uses, and its thresholds
/// (scans). Without the second: 19.
pub const REFINEMENTS: [(usize, usize, &[f64]); 2] =
    [(40, 500, &[2.5, 1.5, 1.0]), (8, 1500, &[1.5, 1.0, 1.0, 0.7])];

// Overlap.

/// The least cosine between the axes of two points that correspond.
pub const PARALLEL: f64 = 0.8;
/// The gap at which a point counts as 1/e of an inlier.
pub const INLIER_GAP: f64 = 0.35;
/// The gaps between which a point lies in the free space of the other side.
pub const FREE_SPACE: (f64, f64) = (1.2, 4.0);

// Confidence.

/// The log odds of a motion: a constant, and the weights of its lead in score (up to 2), of the log
/// of its clearance and of the log of its stability. A logistic regression on 177 pairs gave them,
/// of which 40 were from different rooms (scans).
pub const ODDS: [f64; 4] = [-0.9, 2.1, 10.6, 0.9];
/// With less stability for each inlier, the scans can slide. A bare corridor has a fifth of it.
pub const LEAST_STABILITY: f64 = 1e-3;
/// The inliers that prove nothing. Without it, 4 of 100 unrelated clouds of 40 points are trusted.
pub const CHANCE_INLIERS: f64 = 16.0;
