//! The tuned numbers of the models. Lengths are in units of a cloud: its median radius.
//!
//! A word in brackets names the table of `benches/points.py` that set or checks the number.
//!
//! "Without" gives what was measured with that stage off, on a part of those tables or on the photos
//! of `benches/photos.py`. A number with no figure has not been measured alone.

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
/// What noise alone makes the evidence of two maps differ by on a symmetric object, over the root
/// of the number of matched coordinates (reliability).
pub const EVIDENCE_NOISE: f64 = 0.8;
/// With `scale` = keep, the sizes of the matched points differ by at most this factor.
pub const SAME_SIZE: f64 = 1.25;

// Growing and settling.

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
/// A plain model is settled too if it leaves less than this many times the warp's noise (outliers).
/// If it always is, the F1 on warped sets of 24 points falls from 0.954 to 0.950.
pub const NEARLY_PLAIN: f64 = 3.0;
/// A plain model that leaves at most this many times the noise of a trusted warp takes over from it.
/// Without it, a frame under a homography takes about 1.5 times as long.
pub const AS_GOOD: f64 = 1.05;
/// Among short lists of candidates, a seed with less evidence is not grown (frames, photos). Without
/// it, a frame in which nothing matches takes 4 times as long.
pub const HOPELESS: f64 = -25.0;
/// Pairs with lower odds do not compete.
pub const LEAST_ODDS: f64 = 0.2;
/// The nearest targets that a point's probability is shared among, and the most if they tie.
pub const MOST_OFFERS: (usize, usize) = (5, 256);

// Depth.

/// The pairs among which a fundamental matrix is looked for, and the fewest and the most draws.
pub const EPIPOLAR_POOL: usize = 128;
/// See [`EPIPOLAR_POOL`].
pub const EPIPOLAR_DRAWS: (usize, usize) = (24, 1000);
/// It is followed up if it leaves less than this share of a flat model's noise, or holds this many
/// times its pairs. That spares the frames of a plane.
pub const DEEPER: (f64, f64) = (0.8, 1.1);
/// The matched sources whose depths a source may share (stereo).
pub const DEPTH_NEIGHBOURS: usize = 8;
/// The least slope of the parallax, and how many are tried, each twice the last.
pub const SLOPES: (f64, u32) = (0.002, 9);
/// The power of the share of those neighbours that agree with a depth, by which its density is
/// multiplied (stereo).
pub const MAJORITY: f64 = 6.0;
/// The least noise across the lines. Keypoints on whole pixels may have none, in rectified photos.
pub const LEAST_LINE_NOISE: f64 = 5e-4;
/// The log odds that a pair needs if its source had a choice, unless it is within the second number of the
/// usual pair (stereo).
pub const SURE_PAIR: (f64, f64) = (5.8, 2.0);
/// The evidence, for each pair, that a group may gain by a matrix of its own and still stand still (photos).
pub const STILL: f64 = 0.1;
