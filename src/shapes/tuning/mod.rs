//! Every tuned number of a shape match, and what it trades.
//!
//! Lengths are on a shape of area 1. The search, the refinement and the judge were set together on
//! the errors of `benches/shapes.py` (SHREC07, FAUST_r and pfarm). A number that has a measurement
//! of its own says so. Those were taken on pairs that are not held out: about 12 of FAUST_r, 25 of
//! SHREC07, and "the close calls", the 26 of SHREC07 other than pliers that were wrong or nearly so.

pub mod joins;
pub mod parts;
pub mod skin;
pub mod thin;

// Preparation

/// The nodes of a shape, unless more samples are asked for. The last steps of the refinement cost
/// their square, and a map is about as fine as their spacing. 1,600 add 3% to the error on FAUST_r.
pub const NODES: usize = 2500;
/// Edges are cut until they are at most this many spacings long, so that nodes can lie evenly.
pub const LONGEST_EDGE: f64 = 2.0;
/// The samples whose distances are held. Candidates are refined and judged on them.
pub const JUDGED_SAMPLES: usize = 400;
/// A surface is a sheet if its mean normal is longer than this, or a rim is. A closed surface has
/// 0 for both, a hemisphere 0.5 and 2.5, and a disc 1 and 3.5.
pub const OPEN_NORMAL: f64 = 0.25;
pub const OPEN_RIM: f64 = 3.0;
/// The normals of a sheet that could lie flat trace a curve. They are counted in steps of this
/// length, which hide noise, and must make a curve no longer than a circle. Those of a hemisphere
/// make about twice that. A longer one lets rigid shells be mirrored unasked.
pub const NORMAL_STEP: f64 = 0.35;
pub const DEVELOPABLE: f64 = std::f64::consts::TAU;
/// A cloud ends at a node whose neighbours leave this angle empty. A straight edge leaves π.
pub const RIM_GAP: f64 = 2.4;

// Landmarks and descriptors

/// The most landmarks that become features, and the most features that descriptors are kept as.
/// Each adds a column to every step of the refinement.
pub const MOST_FEATURES: usize = 32;
/// How far a landmark's near and far feature reach, and their steepest slopes. Steeper holds the
/// landmark more firmly, and bends the map round it.
pub const LANDMARK_FEATURES: [(f32, f32); 2] = [(0.06, 3.0), (0.5, 1.5)];
/// The distance from a landmark may change by this length, and this share of itself, at no cost.
/// With no slack, one true landmark made 11 of 16 maps a tenth worse or more.
pub const LANDMARK_SLACK: (f32, f32) = (0.03, 0.25);
/// The length that the descriptors of unrelated points differ by. More trusts them over the shape.
pub const DESCRIPTOR_SPREAD: f64 = 0.2;
/// In the judge, landmarks and descriptors weigh as much as all the rest.
pub const GUIDE_WEIGHT: f32 = 6.0;

// The race

/// Samples in the first and the last round. Fewer are quicker, and miss thin limbs.
pub const FULL_SIZES: [usize; 2] = [40, 120];
/// The paper's own sizes and starts.
pub const PAPER_SIZES: [usize; 2] = [300, 1500];
pub const PAPER_STARTS: usize = 2000;
/// Each round has this many times the samples of the one before.
pub const RACE_GROWTH: usize = 3;
/// Starts for each handedness: time against the chance to miss a basin. With 720, no fewer of
/// the close calls went wrong.
pub const STARTS: usize = 360;
/// The share of the starts that are the paper's triples, which need no normals. With none, 9 of the
/// close calls went wrong in place of 8.
pub const TRIPLES: f32 = 0.33;
/// An overlay holds the source at one of this many points in its middle, which bends least, and
/// gives it one of this many turns. More of either leaves fewer places on the target.
pub const HANDLES: usize = 4;
pub const TURNS: usize = 6;
/// A handle's normal is the mean within this distance: noise against blur.
pub const NORMAL_REACH: f32 = 0.1;
/// For each handedness, the survivors of the first round and of any later one. Each of the last
/// is refined, which is most of the time of a match. Of the close calls, as many went wrong with 8
/// as with 16 in the last round, and one more with 24 in the first. With 8, a ring has too few
/// rivals for its confidence. Either kind of matching alone added a quarter or more to the error.
pub const SURVIVORS: [usize; 2] = [48, 10];
/// The starts and the survivors of the race of mirror images, where those are ruled out. They
/// found the other side of 6 in 6 generated bones, and of 9 in 10 teeth.
pub const OTHER_SIDE_RACE: (usize, [usize; 2]) = (72, [6, 2]);
/// The radius of the patches that rank the first round, and any later one. A patch needs several
/// samples, and a small one follows a pose better.
pub const RANKING_RADII: [f32; 2] = [0.5, 0.35];
/// Maps whose images lie nearer than this are one answer. It is the benchmarks' bound on the
/// error of a right map.
pub const SAME_ANSWER: f32 = 0.15;
pub const RUNNERS_UP: usize = 3;

// Refinement

/// A patch's radius, in units of the farthest that any point is from a patch's centre. More is
/// smoother and slower.
pub const PATCH_OVERLAP: f32 = 2.0;
/// A normal counts as an arm of this many radii. More keeps the two sides of a limb apart, and
/// follows noise.
pub const LEVER: f32 = 0.3;
/// The eigenfunctions of a shape. Fewer are found sooner. 70 did no better on pfarm.
pub const MOST_FUNCTIONS: usize = 42;

/// The steps of a refinement.
pub struct Schedule {
    /// The patches' radius and the number of eigenfunctions in each step. Coarse steps move a map
    /// far, and fine ones fit its detail.
    pub steps: &'static [(f32, usize)],
    /// As `LEVER`.
    pub lever: f32,
    /// The weight of a small slip as the eigenfunctions see it, against the same slip in space.
    /// More suits poses of one body, and less suits bodies of unlike build.
    pub spectral_weight: f32,
}

/// On the close calls, 8 went wrong. With five steps 11 did, with a weight of 0.5 or 4, 11 and 9,
/// and with a lever of 0.5, 9.
pub const ON_SAMPLES: Schedule = Schedule {
    steps: &[
        (0.6, 6),
        (0.45, 10),
        (0.35, 13),
        (0.3, 16),
        (0.25, 20),
        (0.2, 25),
        (0.2, 30),
        (0.15, 35),
    ],
    lever: LEVER,
    spectral_weight: 1.5,
};
/// On 13 pairs of FAUST_r, from five steps to fourteen give the same error once the detail is fitted,
/// and each takes 2% of a match. A lever of 0.6 in place of 0.3 took 4% off it there and 5% on
/// SHREC07, and a weight of 0.4 in place of 1.5 took off 0% and 4%.
pub const ON_NODES: Schedule = Schedule {
    steps: &[(0.2, 30), (0.17, 33), (0.14, 36), (0.115, 38), (0.09, 41), (0.06, MOST_FUNCTIONS)],
    lever: 0.7,
    spectral_weight: 0.5,
};

// The judge. On the two thirds of SHREC07 that are not held out, pliers apart, 6 pairs chose
// wrongly. With any one weight below set to 0 or raised by 1, from 6 to 10 did.

/// The radius of each set of patches, and the weights of its positions and of its normals. The
/// change in distances has weight 1.
pub const JUDGING_PATCHES: [(f32, [f32; 2]); 3] =
    [(0.15, [1.0, 1.0]), (0.3, [0.5, 0.5]), (0.6, [0.0, 0.5])];
/// The weight of how far the two maps are from undoing each other.
pub const ROUND_TRIP_WEIGHT: f32 = 0.5;
/// How far the distances reach that a map should keep. Longer ones differ between builds.
pub const DISTANCE_REACH: f32 = 0.4;
/// The samples whose distances are compared. The time is their square.
pub const COMPARED_SAMPLES: usize = 150;
/// About what two samplings of one surface differ by, in a patch's misfit and in distances. A map
/// earns little by doing better, or a shape's own sampling would outweigh the caller's landmarks.
pub const PATCH_NOISE: f32 = 0.08;
pub const DISTANCE_NOISE: f32 = 0.015;
/// The change in affinities, and the gap after a round trip, that sampling alone brings about.
pub const SAMPLING_DISTORTION: f32 = 0.03;
pub const SAMPLING_ROUND_TRIP: f32 = 0.008;

// Confidence, in the logarithm of the misfit. Fitted on the two thirds of the pairs of
// `benches/shapes.py` that it does not hold out.

/// The misfit above the floor at which shapes are as likely unrelated as related, and the step
/// that changes those odds by e. Higher trusts unlike builds more, and unlike things too.
pub const UNRELATED: f64 = 0.55;
pub const UNRELATED_NOISE: f64 = 0.02;
/// Each further lead of this much makes a map e times as likely as a rival, between wholes and where
/// there is a part.
pub const LEAD_NOISE: [f64; 2] = [0.011, 0.02];
/// How far a perfect map may lie above the floor. On rings it was up to 0.07. More takes the
/// confidence from an exact copy of a shape that is only nearly symmetric.
pub const FLOOR_NOISE: f32 = 0.1;
/// The starts at which a search is as likely as not to have missed the right map. Of 20 pairs
/// of SHREC07, 4 starts got 4 right, 16 got 11, and 64 got 16.
pub const MISSED_RIVAL_STARTS: f64 = 10.0;

// The map of every vertex

/// A shape is a copy if a motion takes each vertex this near to one. Single precision does.
pub const COPY_GAP: f64 = 1e-5;
/// The radius of the surroundings that show whether a vertex's image is right.
pub const SIGN_RADIUS: f32 = 0.1;
/// The log odds that it is: a constant, and a weight for each sign in `refine/sureness.rs`. They are
/// a logistic fit to pairs of FAUST_r, SHREC07, TOPKIDS, pfarm and cut animals that are not held out.
pub const VERTEX_WEIGHTS: [f64; 8] = [-3.7, -1.01, -0.37, -0.69, -0.24, -0.86, -6.66, 0.19];

// The fit of whole surfaces (`refine/fitted.rs`). Looser limits fit more pairs of bones, and more
// pairs of bodies whose limbs the fit cannot follow. They were set on skulls, teeth and FAUST.

/// The share of the nodes that the limits below are about.
pub(super) const FITTED_NODES: f64 = 0.98;
/// A fit is tried if a rigid motion takes those within the first distance of their images, and
/// taken if it takes them within the second. Skulls are within 0.035, and people seldom within 0.1.
pub(super) const FIT_LIMITS_IF_BENDING: [f64; 2] = [0.06, 0.045];
/// The same where the caller says that the shapes are rigid. Like teeth are within 0.12 and 0.08.
pub(super) const FIT_LIMITS_IF_RIGID: [f64; 2] = [0.15, 0.1];
