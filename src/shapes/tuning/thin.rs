//! Thin parts. Set on the hands of FAUST_r, and on the errors of SHREC07 and TOPKIDS. A height is from
//! 0 at the rim of an end to 1 at its highest tip.

/// A tip lies this much farther from the centre than the way to any farther one. Less takes knuckles.
pub const PROMINENCE: f32 = 0.015;
/// An end reaches this far back from its tip.
pub const END_DEPTH: f32 = 0.18;
/// One with more of the area has samples enough.
pub const LARGEST_END: f64 = 0.12;
/// One whose image differs by more, in the logarithm of the area, has no counterpart.
pub const UNEQUAL_ENDS: f64 = 0.7;

/// The samples of an end. 70 do about as well.
pub const SAMPLES: usize = 90;
/// The starts among them. Twice as many put one more hand in 35 right.
pub const STARTS: usize = 40;
/// How firmly the map so far holds every sample, and those at the rim. Ten times the first leaves
/// one hand in nine wrong.
pub const HOLD: (f32, f32) = (0.003, 0.3);
/// The most height between a pair of samples and the tips that they stand for.
pub const MOST_CLIMB: f32 = 0.25;

/// The answer is taken if it pairs this share of the tips,
pub const PAIRED_TIPS: f32 = 0.6;
/// and changes their distances by less than this share.
pub const MOST_STRAIN: f32 = 0.3;
/// How many samples a tip counts as, in the turn of an end.
pub const TIP_WEIGHT: f64 = 4.0;
/// The weight of a point's position, beside its distance from a tip.
pub const NEARNESS: f32 = 0.5;
/// The length that a unit normal counts as there.
pub const LEVER: f32 = 0.015;
/// Below this height the map stays as it was.
pub const KEPT_BELOW: f32 = 0.25;
