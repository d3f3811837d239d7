//! When a template or a target is taken as cut or broken. Lengths are at area 1, and costs are those
//! of a survey. They were set on 12 cut femurs, 17 chipped bones and teeth, and 24 pairs of whole teeth.

/// A reading that costs less needs no other. The long bones of two people cost −5.5 to −5.1, skulls
/// −4.9, and a femur without its lower fifth −4.5 as a whole.
pub const SOUND_COST: f64 = -4.8;
/// Otherwise wholes fit poorly if their confidence is below this,
pub const SURE_OF_WHOLES: f64 = 0.8;
/// or their distance is above this share of the thickness. Unlike teeth reach 0.25.
pub const FAR_FOR_ITS_THICKNESS: f64 = 0.35;
/// How many times the median residual the worst must be for a chip to be tried, and for the part
/// matcher, which takes ten times as long. Whole teeth have 2 to 4.
pub const CONCENTRATED: [f64; 2] = [3.0, 4.3];
/// No residual below this stands out.
pub const LEAST_WORST: f64 = 0.012;

/// A rim this far from any of the other shape is a cut, if it is [`LEAST_RIM`] long. At 0.15, one pair
/// of whole teeth in eight counts as cut.
pub const LONE_RIM: f64 = 0.2;
/// See [`LONE_RIM`].
pub const LEAST_RIM: f64 = 0.15;
/// What a reading as parts pays for its freedom, if there is no cut rim and if there is. With less,
/// whole teeth lose landmarks.
pub const FREEDOM: [f64; 2] = [0.28, 0.15];
/// A part is missing if one shape has this many times as much left out as the other.
pub const LOPSIDED: f64 = 2.0;
/// With less than this share missing, the motions of the wholes lead to the right reading.
pub const CHIP: f64 = 0.15;

/// The seeds of the part matcher, for both handednesses. Twice as many found no more.
pub const SEEDS: usize = 120;
/// The least share of the other's area that a part may have.
pub const LEAST_PART: f64 = 0.08;
/// Sizes are also guessed from the thickness, if the logarithms of the two guesses differ by this.
pub const OTHER_SIZE: f64 = 0.15;

/// A landmark is missing if the fit leaves it this far from the target, at area 1 of the smaller shape,
pub const MISSING_GAP: f64 = 0.02;
/// and this many times the residual. Less takes more off the break, and loses some on unlike shapes.
pub const MISSING_IN_RESIDUALS: f64 = 3.0;
/// Where the trial found no counterpart, this share of that distance is enough.
pub const LONE_SHARE: f64 = 0.4;
