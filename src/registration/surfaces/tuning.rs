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
/// The larger cloud is thinned at most this many times more finely than it would be alone: at first,
/// and in the attempt that resolves the smaller.
pub const MOST_UNEVEN: (f64, f64) = (2.5, 8.0);
/// A cube with less than this share of the usual count holds only strays. Without it, one of 4 pairs
/// of 300,000 points with 5% of strays is lost.
pub const FAINT: f64 = 0.05;
/// The radius within which points give a normal or a tangent. More is steadier, and rounds corners.
pub const AXIS_RADIUS: f64 = 2.0;
/// Points are a line if their variance across it is below this share of that along it.
pub const LINE: f64 = 0.03;

// Further attempts.

/// The confidence that ends them.
pub const SURE: f64 = 0.9;
/// Short of that, a later attempt takes over only at this many times the odds: it is a longer shot.
pub const TAKEOVER: f64 = 2.5;
/// The scales that are tried, as multiples of that at which the scans have the same area. Descriptors
/// bear an error of about a fifth.
pub const SCALE_GUESSES: [f64; 7] = [1.0, 1.4, 0.71, 2.0, 0.5, 2.8, 0.36];
/// A scan that is this many times narrower than the other may be lost at their common spacing.
pub const NARROWER: f64 = 4.0;
/// It is then resolved at this many times the spacing that it would have alone, if the first attempt
/// was as many times coarser again.
pub const FINER: f64 = 1.5;
/// The neighbours that show whether a point lies on a surface, and the planes that are tried on them.
pub const PLANE_POINTS: usize = 20;
/// See [`PLANE_POINTS`].
pub const PLANE_TRIALS: usize = 16;
/// A point is scatter if the best of those planes is this many times farther from the neighbours than
/// is usual, and by this share of their radius.
pub const OFF_SURFACE: (f64, f64) = (6.0, 0.05);
/// It is plainly so if that share is the first number, and its fourth neighbour is beyond the second.
/// Edges and scan lines are not.
pub const PLAIN_SCATTER: (f64, f64) = (0.1, 0.6);
/// With this share of plain scatter the scans are tried without it too, and with the second, first.
/// Most rooms and streets have under 0.005.
pub const MUCH_SCATTER: (f64, f64) = (0.006, 0.02);
/// A cube of the foreground has this many times the usual count, and all of them this many points.
pub const FOREGROUND: (f64, f64) = (5.0, 200.0);
/// It stands apart if those cubes hold this share of the points in and beside them. The ground near a
/// lidar does not.
pub const APART: f64 = 0.7;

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
/// The most candidates for one point (scans).
pub const MOST_PER_POINT: usize = 8;

// Consensus and ICP.

/// How hard a motion is looked for.
#[derive(Clone, Copy)]
pub struct Effort {
    /// About how many there are in all.
    pub candidates: usize,
    /// The candidates around which cliques are sought. More find smaller overlaps.
    pub anchors: usize,
    /// They are tried in batches of this many, until the second number were inliers of the best motion.
    pub enough: (usize, f64),
    /// For each round of ICP: the motions that enter it, the points that it uses, and its thresholds.
    pub refinements: &'static [(usize, usize, &'static [f64])],
}

/// That for one pair (scans). Without the second round of ICP: 19.
pub const THOROUGH: Effort = Effort {
    candidates: 8000,
    anchors: 1500,
    enough: (150, 30.0),
    refinements: &[(40, 500, &[2.5, 1.5, 1.0]), (8, 1500, &[1.5, 1.0, 1.0, 0.7])],
};
/// By how much the distances, and the cosines, of two candidates may differ (scans). Without the
/// cosines: 21, in 2.5 times the time.
pub const AGREEMENT: (f64, f64) = (1.5, 0.25);
/// The ratios of sizes that are believed, beyond that of the thinning.
pub const GROWTH: std::ops::Range<f64> = 0.6..1.6;

// Overlap.

/// The least cosine between the axes of two points that correspond.
pub const PARALLEL: f64 = 0.8;
/// The gap at which a point counts as 1/e of an inlier.
pub const INLIER_GAP: f64 = 0.35;
/// The gaps between which a point lies in the free space of the other side.
pub const FREE_SPACE: (f64, f64) = (1.2, 4.0);

// Confidence.

/// The log odds of a motion: a constant, and the weights of its lead in score (up to 3) and of the logs
/// of its clearance, its stability and its gap over the roughness. A logistic regression on 329 pairs
/// of rooms, streets, hills, lumps and the bunny gave them, of which 99 were unrelated (scans).
pub const ODDS: [f64; 5] = [-1.6, 0.6, 7.3, 1.25, -5.6];
/// Smaller gaps, and less roughness, are not told apart.
pub const LEAST_GAP: f64 = 0.03;
/// A sampling that is rougher is more of a slab than a surface, and lies on any other.
pub const ROUGHEST: f64 = 0.4;
/// A forbidden mirror image fits far better if it has this many times the inliers.
pub const MIRROR_LEAD: f64 = 1.5;
/// The share that a right motion explains: 0.55 to 1 in rooms and streets, and below 0.5 where houses
/// of different streets meet by chance. Views of one object from far apart may have less too.
pub const EXPLAINED: f64 = 0.55;
/// The log odds that a motion loses if its scale is free, if a mirror image fits far better, and for
/// each unit beyond [`ROUGHEST`] and short of [`EXPLAINED`]. The second is no veto, because two views
/// of a symmetric thing may be mirror images too.
pub const DOUBTS: [f64; 4] = [1.0, 3.0, 12.0, 35.0];
/// With less stability for each inlier, the scans can slide. A bare corridor has a fifth of it.
pub const LEAST_STABILITY: f64 = 1e-3;
/// The inliers that prove nothing. Without it, 4 of 100 unrelated clouds of 40 points are trusted.
pub const CHANCE_INLIERS: f64 = 16.0;
