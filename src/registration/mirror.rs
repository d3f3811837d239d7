//! Which turns and mirror images are believed.
//!
//! The mirror image of a nearly symmetric object fits as well as the object does, and by chance
//! often better. So in every job it must win by [`MIRROR_MARGIN`] times the noise of its score.

use nalgebra::Matrix3;

use super::models::Motion;
use crate::options::{Mirror, Options};

/// On 25 pairs of SHREC07 and FAUST_r that are no mirror images, one led by 3.55 times the noise at
/// most, and two hands beat their mirror images by 3.8 and 6.9.
pub const MIRROR_MARGIN: f64 = 3.75;
/// The noise of the logarithm of two surfaces' misfit: a lead of this much makes a map e times as
/// likely. It was fitted on the pairs that `benches/shapes.py` does not hold out.
pub const MISFIT_NOISE: f64 = 0.02;
/// Degrees by which a start may turn beyond `max_turn`, since it sees only a few points.
const TURN_SLACK: f64 = 15.0;

/// What a score, which chance moves by `noise`, loses if it is that of a mirror image.
pub fn mirror_penalty(mirrored: bool, noise: f64) -> f64 {
    if mirrored { MIRROR_MARGIN * noise } else { 0.0 }
}

/// The options `mirror` and `max_turn`, for points of `dimension` coordinates.
#[derive(Clone, Copy)]
pub struct TurnLimits {
    pub mirror: Mirror,
    /// In degrees. It is no `Option`, because the compiler then computes with a `None`'s unset
    /// bytes ahead of need, which Valgrind reports.
    pub max_turn: f64,
    pub dimension: usize,
}

impl TurnLimits {
    pub fn new(options: &Options, usual: Mirror, dimension: usize) -> Self {
        let max_turn = options.max_turn.unwrap_or(180.0).min(180.0);
        Self { mirror: options.mirror.unwrap_or(usual), max_turn, dimension }
    }

    /// Those for a start.
    pub fn widened(self) -> Self {
        Self { max_turn: (self.max_turn + TURN_SLACK).min(180.0), ..self }
    }

    /// Whether `max_turn` rules any turn out. It then rules mirror images out too.
    pub fn limits_turn(self) -> bool {
        self.max_turn < 180.0
    }

    /// Whether a motion must be a reflection, if that is settled.
    pub fn handedness(self) -> Option<bool> {
        let is_open = self.mirror == Mirror::Allow && !self.limits_turn();
        (!is_open).then_some(self.mirror == Mirror::Require)
    }

    /// [`mirror_penalty`], or infinity if the turn by an angle of this `cosine` is ruled out.
    pub fn penalty(self, mirrored: bool, cosine: impl FnOnce() -> f64, noise: f64) -> f64 {
        let turns_too_far =
            self.limits_turn() && cosine() < self.max_turn.to_radians().cos() - 1e-9;
        match self.handedness() {
            None => mirror_penalty(mirrored, noise),
            Some(wanted) if wanted == mirrored && !turns_too_far => 0.0,
            Some(_) => f64::INFINITY,
        }
    }

    /// [`Self::penalty`] of a motion in space.
    pub fn penalty_of(self, motion: &Motion, noise: f64) -> f64 {
        self.penalty(self.is_mirrored(motion), || (self.turn(motion).trace() - 1.0) / 2.0, noise)
    }

    /// A plane that is turned over in space is mirrored in itself.
    pub fn is_mirrored(self, motion: &Motion) -> bool {
        self.turn(motion).determinant() < 0.0
    }

    /// The part of `motion` that acts on the points' own coordinates.
    fn turn(self, motion: &Motion) -> Matrix3<f64> {
        let turn = motion.linear / motion.ratio();
        Matrix3::from_fn(
            |r, c| if r.max(c) < self.dimension { turn[(r, c)] } else { f64::from(r == c) },
        )
    }
}
