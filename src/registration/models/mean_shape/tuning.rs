//! The tuned numbers of a mean shape. Lengths are in units of its median radius, and the photos of
//! `benches/many.py` set them.

/// How far a set is expected to stray before any has been seen: by the four parts of a warp, and by noise.
pub const EXPECTED_SPREADS: [f64; 5] = [0.15, 0.05, 0.07, 0.02, 0.06];
/// The observations that the present spread of a part counts as, when a set revises it.
pub const BELIEF: f64 = 2.0;
/// The weight of the witnesses' modes, and as how many witnesses a warp counts beside them. If the weight
/// is learnt too, sets that are labelled wrongly drive it down.
pub const MODES: (f64, f64) = (0.7, 4.0);
/// The degrees of freedom of the Student distribution of a whole set. Some stray more than others.
pub const SET_TAILS: f64 = 4.0;
/// How far a pose may be from its first guess: in radians, as a share of the size, or as a length.
pub const POSE_SPREAD: f64 = 0.35;
/// With fewer labels, the narrow bumps of a warp are no different from noise.
pub const FEWEST_FOR_NARROW: usize = 50;
/// The share of the noise that the warp which completes a witness expects.
pub const COMPLETION_NOISE: f64 = 0.5;
