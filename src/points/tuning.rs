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
/// What the range of the costs adds, which decides between points that want one target (frames).
/// Without it, some pairs change, and F1 does not.
pub const TIE_BREAK: f64 = 0.05;
/// A cost forbids its pair if it is above the first number, and the second times all lesser costs.
pub const PENALTY: (f64, f64) = (1e6, 1e3);

// Models.

/// With fewer pairs, a smooth warp fits anything.
pub const FEWEST_FOR_WARP: usize = 6;
/// The wide and the narrow bumps of a warp. More follow a finer bend, at the square in time (frames).
pub const BUMPS: [usize; 2] = [8, 28];
/// A bump's width, in gaps between the centres of its kind (frames).
pub const BUMP_WIDTH: f64 = 1.1;
/// How much each part is expected to move a point: the affine part, the quadratic part that
/// perspective brings, the wide bumps and the narrow ones (house, frames).
pub const EXPECTED_BEND: [f64; 4] = [0.25, 0.08, 0.12, 0.02];
/// The degrees of freedom of the noise's Student distribution. Long tails keep a wrong match from
/// pulling.
pub const TAILS: f64 = 5.0;
/// The least noise. It absorbs rounding.
pub const LEAST_NOISE: f64 = 2e-4;
/// The evidence, for each pair, that a model must gain over the next simpler one. Real data always
/// bend a little; this ignores what takes about 1% off the noise.
pub const SIMPLICITY: f64 = 0.025;
/// The evidence that a mirror image loses, times the root of the number of matched coordinates.
/// On a symmetric object, noise alone moves the evidence by about one such root (reliability).
pub const MIRROR_HANDICAP: f64 = 3.0;
/// Degrees by which a seed may turn beyond `max_turn`, since it sees only a patch.
pub const TURN_SLACK: f64 = 15.0;
/// With `scale` = keep, the sizes of the matched points differ by at most this factor.
pub const SAME_SIZE: f64 = 1.25;

// Finishing.

/// The most rounds of growing, and of settling.
pub const MOST_ROUNDS: (usize, usize) = (40, 8);
/// Rounds without growth that end the growing of a small matching (house, outliers). At 1, the test
/// of inliers in any dimension fails.
pub const PATIENCE: usize = 3;
/// From this many pairs on, a fit is trusted: growth among candidates is not held back, and ends
/// when it slows. It sets the time of a large frame (frames). Without it, needles take 6 times as
/// long, and one of 3 is lost.
pub const MANY_PAIRS: usize = 56;
/// The pairs that such growth fits its model to (frames).
pub const FITTED_PAIRS: usize = 256;
/// The observations that the expected bend counts as, while growing and while settling. Without the
/// first, the F1 on warped sets of 24 points falls from 0.954 to 0.942.
pub const DOUBT: (f64, f64) = (2.0, 0.002);
/// While a patch grows, at least this share of the points is expected to have a partner. Without it,
/// the F1 of bent frames falls from 0.920 to 0.911.
pub const EXPECTED_SHARE: f64 = 0.55;
/// While a patch grows, a pair must be at least this probable (outliers). Without it, 71% of the
/// points of bent outlines are right, and not 77%.
pub const CAUTION: f64 = 0.45;
/// In the end, the log of a pair's odds must be above this. More trades recall for precision
/// (outliers). At 0, F1 moves by under 0.005.
pub const MARGIN: f64 = 0.3;
/// A plain model is settled too if it leaves less than this many times the warp's noise (outliers).
/// If it always is, the F1 on warped sets of 24 points falls from 0.954 to 0.950.
pub const NEARLY_PLAIN: f64 = 3.0;
/// A plain model that leaves at most this many times the noise of a trusted warp takes over from it.
/// Without it, a frame under a homography takes about 1.5 times as long.
pub const AS_GOOD: f64 = 1.05;
/// Among short lists of candidates, a seed with less evidence is not grown (frames, photos). Without
/// it, a frame in which nothing matches takes 4 times as long.
pub const HOPELESS: f64 = -25.0;
/// Above this many targets, neighbours share one estimate of their density, which saves time. That
/// is up to a tenth of a frame.
pub const SHARED_DENSITY: usize = 400;
/// Pairs with lower odds do not compete.
pub const LEAST_ODDS: f64 = 0.2;
/// The nearest targets that a point's probability is shared among, and the most if they tie.
pub const MOST_OFFERS: (usize, usize) = (5, 256);

// Starts.

/// Points a side on which the wholes are matched, and the starts of that race (house). Without it,
/// 96% of the points of five cars are right, and not all.
pub const WHOLE_SAMPLES: usize = 256;
/// See [`WHOLE_SAMPLES`].
pub const WHOLE_STARTS: usize = 32;
/// The ratio of sizes up to which one cloud may be almost a copy of the other.
pub const COPY_SIZES: f64 = 1.35;
/// By how much a distance in such a copy may differ, in root mean square radii.
pub const COPY_TOLERANCE: f64 = 0.08;
/// The partners that are tried for each of three corners. A cube has 8, 3 and 2. Without them, the
/// test of a lattice less some voxels fails.
pub const CORNER_PARTNERS: [usize; 3] = [24, 6, 3];
/// A cloud is a lattice if the quartiles of its gaps differ by less than this factor.
pub const EVEN_GAPS: f64 = 1.1;
/// The partners that are tried there for a central point and two of its neighbours. The first number
/// bounds the shift between the centroids. Without them, lattices that lack a layer take 12 times as
/// long.
pub const CENTRAL_PARTNERS: [usize; 3] = [64, 12, 8];
/// The motions that are tried on all points, of those that suit the outermost ones best.
pub const COPY_FINALISTS: usize = 48;
/// The copies that are finished, if that many fit as well. Confidence is shared among them.
pub const COPIES: usize = 4;
/// The candidates that a consensus is looked for among. Time grows with their number (needles).
/// Without a consensus, none of 3 is solved.
pub const POOL: usize = 8192;
/// The anchors of a consensus: one in this many candidates, and at most. Five in 640 are true if 1%
/// of the candidates are (needles).
pub const CONSENSUS_ANCHORS: (usize, usize) = (6, 640);
/// The anchors of one batch, and the largest sets that it proposes.
pub const CONSENSUS_BATCH: (usize, usize) = (160, 3);
/// By how much two distances of a consensus may differ (needles).
pub const CONSENSUS_TOLERANCE: f64 = 0.05;
/// The candidates that agree with an anchor and are compared with each other, at most.
pub const MOST_MEMBERS: usize = 512;

// Samplings of curves and surfaces.

/// With fewer points, a cloud is taken to be keypoints.
pub const FEWEST_SAMPLES: usize = 60;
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
/// The merit that a mirror image of a sampling loses.
pub const SAMPLED_MIRROR_HANDICAP: f64 = 0.7;

// The choice.

/// The most objects that move separately.
pub const MOST_GROUPS: usize = 16;
/// Rival maps tie if their evidence differs by about this times the root of the number of matched
/// coordinates, as noise alone makes it do on a symmetric object (reliability).
pub const TIE_WIDTH: f64 = 0.7;
/// Matched pairs that the other points are placed by, where every point must be matched.
pub const COMPLETION_ANCHORS: usize = 24;
