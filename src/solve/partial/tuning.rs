//! The tuned numbers of partial matching.
//!
//! `benches/points.py` checks them together: "house" and "outliers" name its tables without
//! descriptors, and "frames" the one with candidates. None was tuned on bare matrices.
//!
//! "Without" gives what was measured with that stage off. "Clutter" is the F1 of 0.92 on 30 scenes
//! like those of "outliers", but with 26 inliers of 80. A number with no figure has not been
//! measured alone.

// The calibration.

/// The tolerance in standard deviations of the noise. More keeps noisy inliers, and outliers too.
pub const DEVIATIONS: f64 = 3.0;
/// The least tolerance, in spreads of the source's affinities. It absorbs rounding.
pub const TIGHTEST: f64 = 2e-3;
/// The greatest tolerance of a seed, in spreads. Beyond it, anything agrees in a small set. Without
/// it, the test of inliers in any dimension fails.
pub const WIDEST: f64 = 0.4;
/// Matched pairs from which a scale or a noise is estimated. The work is their square.
pub const CALIBRATING_PAIRS: usize = 64;

// Seeds.

/// The nodes that vote on a seed: two vectors of eight lanes.
pub const NEIGHBOURS: usize = 16;
/// The tolerance of a vote, in radii of a neighbourhood. One node in six then has a chance partner.
pub const SEED_TOLERANCE: f64 = 0.1;
/// The neighbours, by rank, that are tried as second anchors. Nearer
/// ones give a poor scale, and farther ones are often outside the target's neighbourhood.
pub const BASELINES: std::ops::Range<usize> = 2..10;
/// The ratio of two neighbourhoods' sizes that is believed.
pub const STRETCH: f32 = 1.4;
/// Seeds kept for one anchor, and for a batch. More cost time, and find inliers among more clutter.
pub const SEEDS_PER_ANCHOR: usize = 6;
/// See [`SEEDS_PER_ANCHOR`].
pub const SEEDS_PER_BATCH: usize = 64;
/// Among short lists the true seeds stand out, so fewer race. Without that, the F1 on the photos of
/// planes falls from 0.981 to 0.980.
pub const SEEDS_AMONG_LISTS: usize = 24;
/// The nodes around its anchor among which a seed grows, round by round. Without the second, clutter
/// has 0.84.
pub const SURROUNDINGS: [usize; 2] = [28, 64];
/// The steps of growth in a round, and the seeds that survive it: among short lists, half as many.
pub const GROWTH_STEPS: usize = 2;
/// See [`GROWTH_STEPS`].
pub const SURVIVORS: usize = 16;
/// Extra reward while a seed grows, since some of its few pairs are wrong. Without it, clutter has
/// 0.89.
pub const GROWTH_BONUS: f64 = 0.2;
/// A listed target is weighed only if it is within this many tolerances of fitting a seed (frames).
/// Without it, they take about a tenth longer.
pub const REACH: f64 = 2.5;

// The search.

/// Anchors in a batch if every target is allowed, and at most. A batch is the least that is done.
pub const BATCH_ANCHORS: (f64, f64) = (16.0, 96.0);
/// Batches of each kind, among all targets and among short lists. They set the time of a search that
/// finds nothing (frames).
pub const BATCHES: (usize, usize) = (6, 3);
/// The proposals of a batch that are refined, and the most if they keep tying with the best.
/// Without the further ones, a set with four equal turns has a confidence of 0.62 and not 0.49.
pub const FINALISTS: (usize, usize) = (3, 6);
/// The starts that must lead to the best hypothesis before a search ends. A mirror image needs more
/// than one batch gives, so that an upright twin has its chance to show up.
pub const SETTLING_STARTS: (usize, usize) = (2, 20);

// Steps on the pair score.

/// Matched pairs against which a whole row of targets is screened.
pub const SCREENING_PAIRS: usize = 32;
/// A target passes the screening if its mean cut-off misfit is below this.
pub const SCREENING_LIMIT: f32 = 0.8;
/// The targets of a row whose gradient is then computed in full.
pub const SCREENED_TARGETS: usize = 3;
/// How often the tolerance is fitted and the map descended, at most.
pub const MOST_FITS: usize = 8;
/// Between two fits, a descent ends at a step that gains less than this share of the energy.
pub const SETTLING_GAIN: f64 = 0.005;
/// The power by which a node's evidence falls as its misfit grows beyond the noise. Without it, the
/// F1 on distances with long-tailed noise falls from 0.956 to 0.943.
pub const TAIL: f64 = 2.5;
/// The most pairs of a problem that is enumerated.
pub const ENUMERATED_PAIRS: usize = 256;
