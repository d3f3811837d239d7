//! The tuned numbers of a survey. Lengths are at area 1, and costs are logarithms. They were chosen on
//! two thirds of the teeth, six pairs of skulls, the leg bones and generated shapes.

/// A landmark within this of its place is right, and so is a shape whose points are, on average.
pub const RIGHT_WITHIN: f64 = 0.1;

// Starts.

/// The steps of a full turn in the grid of rotations. A bump on a ball is found from half a step.
pub const TURN_STEPS: usize = 18;
/// By how much a turn may miss the target's moments, as a share of their sum. More tries more turns.
pub const MOMENT_SLACK: f64 = 0.08;
/// Turns are screened twice: on how many probes, and how many are kept.
pub const SCREENINGS: [(usize, usize); 2] = [(20, 400), (64, 400)];
/// How many of either handedness are fitted. On a ball they all tie, and share the confidence.
pub const SURVEYED_STARTS: usize = 16;
/// How many distinct placements of a part are fitted.
pub const PART_STARTS: usize = 60;
/// A part that shrinks below this share of the other's area is given up.
pub const SMALLEST_PART: f64 = 0.07;
/// For each step of a part's ICP, the gap beyond which a probe has no say.
pub const PART_REACHES: [f64; 12] =
    [0.12, 0.12, 0.1, 0.1, 0.08, 0.08, 0.06, 0.06, 0.05, 0.04, 0.04, 0.04];

// Readings.

/// Rough fits within this factor of the best of their handedness are rivals.
pub const RIVAL_REACH: f64 = 1.4;
/// Distances below this are all alike. The symmetries of a sampled solid have up to 0.001.
pub const SAME_DISTANCE: f64 = 0.003;
/// So are residuals below this.
pub const LEAST_RESIDUAL: f64 = 0.0025;
/// The most readings of one handedness that get a trial, each a tenth of the time of a fit,
pub const TRIED: usize = 3;
/// if the logarithm of their distance is within this of the closest: for the first, and for the rest.
pub const TRIED_WITHIN: [f64; 2] = [0.7, 0.3];
/// The weight of the logarithm of 1 + strain in a cost. It tells unrelated lumps from like ones.
pub const STRAIN_WEIGHT: f64 = 0.25;
/// The weight of the share of a part that has no counterpart. A break has up to 0.04.
pub const UNEXPLAINED_WEIGHT: f64 = 4.0;
/// What chance does to the cost of like shapes. The mirror images of skulls differ by up to 0.02.
pub const COST_NOISE: f64 = 0.025;
/// The same for the logarithm of a distance.
pub const DISTANCE_NOISE: f64 = 0.1;
/// A cost that is lower by this is far better. The two sides of leg bones differ by 0.35 to 1.3.
pub const FAR_BETTER: f64 = 0.25;
/// A collection has a left and a right form if this share of its tree's edges show one.
pub const HANDED_EDGES: f64 = 0.75;
/// A motion within 45° of a reading belongs to it.
pub const SAME_READING: f64 = 0.7;

// Confidence. Logistic regressions on 90 pairs of teeth, 13 of symmetric shapes and 22 unrelated ones
// gave the first weights.

/// The log odds that two shapes are related: a constant, the weight of the logarithm of how many times
/// closer they lie than by chance, and that of how far the cost is below [`CLOSE_COST`].
pub const RELATED: [f64; 3] = [-4.2, 14.0, 10.0];
/// A ball fits a ball no better than by chance, and is related all the same.
pub const CLOSE_COST: f64 = -5.0;
/// A small part fits somewhere on anything. So it has even odds at best if it costs this, and loses e of
/// them with each further step. Chipped teeth cost about −4.1, and cut bones −4.5 or less.
pub const PART_BY_CHANCE: [f64; 2] = [-4.0, 0.12];
/// The log odds that a landmark is right under the right reading: a constant, and the weights of the
/// cost and of the logarithm of the residual about it.
pub const HOLDS: [f64; 3] = [-14.2, -1.7, -2.3];

/// An edge of the tree is odd, as that to a broken bone is, if it costs this much over the median,
pub const ODD_EDGE: f64 = 0.65;
/// and more than this, which the same bones of two people do not.
pub const SOUND_EDGE: f64 = -4.7;
/// The step of cost that changes those odds by e.
pub const ODD_EDGE_NOISE: f64 = 0.06;
/// The share of its confidence that a shape keeps if it is flagged as broken. No benchmark set it.
pub const BROKEN_BUT_RIGHT: f64 = 0.6;
