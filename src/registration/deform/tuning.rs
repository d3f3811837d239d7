//! The tuned numbers of the fit. Lengths are at area 1. They were chosen by the landmark error from
//! one template, on 16 of the skulls and 24 of the teeth of `benches/landmarks.py`.

/// The side of a tile's cube. 0.025 takes half the time, and adds 3% to the error on skulls.
pub(super) const TILE_WIDTH: f64 = 0.015;
/// The spacing of the finest splines. 0.018 changes no error, and takes longer.
pub(super) const FINEST_SPACING: f64 = 0.04;
/// The spacing grows until there are no more knots than this, which bounds time and memory.
pub(super) const MOST_KNOTS: usize = 50_000;

/// How often tiles look for new partners. Five rounds add 2% to the error on teeth.
pub(super) const ROUNDS: i32 = 8;
/// The steps of conjugate gradients in a round. Six add about 2% on teeth.
pub(super) const SOLVER_STEPS: usize = 10;
/// About the share of the load on a spline that its own coefficient bears. It only sets how fast
/// the steps converge.
pub(super) const OWN_LOAD: f32 = 0.04;

/// What bending costs in the first round. A stiff start keeps wrong partners from being followed.
pub(super) const FIRST_STIFFNESS: f64 = 1e-5;
/// The same in the last round. Twenty times as much adds 4% on skulls, and less gains nothing.
pub(super) const LAST_STIFFNESS: f64 = 5e-8;
/// How much a tile resists sliding along its partner, beside leaving its plane. It lets the rims
/// of flat sheets meet. On skulls 0.02 adds 4% to the error, and 0 changes nothing.
pub(super) const SLIDING_RESISTANCE: f32 = 0.003;

/// The distance that a difference of 1 between two normals counts as. It keeps the two sides of a
/// thin bone apart. From 0.015 to 0.03 the error changes by under 1%.
pub(super) const NORMAL_REACH: f64 = 0.025;
/// Two sheets are wound against each other if their normals' mean product is below this. Thin
/// closed walls that do not quite meet have about 0. No benchmark set it.
pub(super) const OPPOSED: f64 = -0.3;

/// A gap of this many median gaps pulls with half its strength, so that a missing part drags less.
/// With 2, parts that are merely far off are given up, which adds 4% to the error.
pub(super) const FAR_IN_MEDIANS: f64 = 10.0;
/// No gap below this counts as far, however well the rest fits. No benchmark set it.
pub(super) const LEAST_FAR: f64 = 0.02;

// Parts. These were set on femurs and other bones that were cut or chipped.

/// A tile has no counterpart beyond this many median gaps. Less gives up what is merely far off, and
/// more pulls the missing part onto the break.
pub(super) const REACH_IN_MEDIANS: f64 = 6.0;
/// It always has one within this.
pub(super) const LEAST_REACH: f64 = 0.025;
/// Nor has it one whose normal differs by the root of this, which is 60°. That leaves a break out.
pub(super) const AVERTED: f64 = 1.0;

// A trial. It was set on the left and right leg bones, and checked on teeth and skulls.

/// The side of a coarse tile's cube. A trial takes time in proportion to their number.
pub(super) const COARSE_WIDTH: f64 = 0.04;
/// Its rounds on wholes, and on parts, which win far places back one after another.
pub(super) const TRIAL_ROUNDS: [i32; 2] = [3, 5];
/// What bending costs in its first and its last round. Far softer, it would make any knob fit any other.
pub(super) const TRIAL_STIFFNESS: [f64; 2] = [3e-4, 3e-5];
/// The gap that a difference of 1 between two normals counts as in its residual.
pub(super) const TURNING_REACH: f64 = 0.015;
/// The radius over which the residual at one place is measured.
pub(super) const LOCAL_RADIUS: f64 = 0.12;
