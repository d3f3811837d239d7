//! Every tuned number of a shape match, and what it trades.
//!
//! Lengths are on a shape of area 1. The search, the refinement and the judge were set together on
//! the errors of `benches/shapes.py` (SHREC07, FAUST_r and pfarm). A number that has a measurement
//! of its own says so.

// Preparation

/// The nodes of a shape, unless more samples are asked for. The last steps of the refinement cost
/// their square, and a map is about as fine as their spacing.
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
/// Starts for each handedness: time against the chance to miss a basin.
pub const STARTS: usize = 720;
/// The share of the starts that are the paper's triples, which need no normals.
pub const TRIPLES: f32 = 0.33;
/// An overlay holds the source at one of this many points in its middle, which bends least, and
/// gives it one of this many turns. More of either leaves fewer places on the target.
pub const HANDLES: usize = 4;
pub const TURNS: usize = 6;
/// A handle's normal is the mean within this distance: noise against blur.
pub const NORMAL_REACH: f32 = 0.1;
/// For each handedness, the survivors of the first round and of any later one. Each of the last
/// is refined, which is most of the time of a match.
pub const SURVIVORS: [usize; 2] = [48, 16];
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
/// The patches' radius and the number of eigenfunctions in each step on the samples, and in each
/// on all nodes. Coarse steps move a map far, and fine ones fit its detail.
pub const SAMPLE_STEPS: [(f32, usize); 8] =
    [(0.6, 6), (0.45, 10), (0.35, 13), (0.3, 16), (0.25, 20), (0.2, 25), (0.2, 30), (0.15, 35)];
pub const NODE_STEPS: [(f32, usize); 6] =
    [(0.2, 30), (0.15, 36), (0.15, 44), (0.12, 52), (0.1, 60), (0.1, MOST_FUNCTIONS)];
pub const MOST_FUNCTIONS: usize = 70;
/// The weight of a small slip as the eigenfunctions see it, against the same slip in space. More
/// suits poses of one body, and less suits bodies of unlike build.
pub const SPECTRAL_WEIGHT: f32 = 1.5;

// The judge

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
// `benches/shapes_confidence.py` that it does not hold out.

/// The lead over a rival that makes a map e times as likely. Less is bolder.
pub const LEAD_NOISE: f64 = 0.02;
/// The lead that a mirror image needs. On 25 pairs of SHREC07 and FAUST_r that are no mirror
/// images it led by 0.071 at most, and two hands beat their mirror images by 0.076 and 0.137.
pub const MIRROR_MARGIN: f32 = 0.075;
/// The misfit above the floor at which shapes are as likely unrelated as related, and the step
/// that changes those odds by e. Higher trusts unlike builds more, and unlike things too.
pub const UNRELATED: f64 = 0.55;
pub const UNRELATED_NOISE: f64 = 0.025;
/// How far a perfect map may lie above the floor. On rings it was up to 0.07. More takes the
/// confidence from an exact copy of a shape that is only nearly symmetric.
pub const FLOOR_NOISE: f32 = 0.1;
/// The starts at which a search is as likely as not to have missed the right map. Of 20 pairs
/// of SHREC07, 4 starts got 4 right, 16 got 11, and 64 got 16.
pub const MISSED_RIVAL_STARTS: f64 = 10.0;

// The map of every vertex

/// A shape is a copy if a motion takes each vertex this near to one. Single precision does.
pub const COPY_GAP: f64 = 1e-5;

// The fit of whole surfaces (`refine/fitted.rs`). Looser limits fit more pairs of bones, and more
// pairs of bodies whose limbs the fit cannot follow. They were set on skulls, teeth and FAUST.

/// The share of the nodes that the limits below are about.
pub(super) const FITTED_NODES: f64 = 0.98;
/// A fit is tried if a rigid motion takes those within the first distance of their images, and
/// taken if it takes them within the second. Skulls are within 0.035, and people seldom within 0.1.
pub(super) const FIT_LIMITS_IF_BENDING: [f64; 2] = [0.06, 0.045];
/// The same where the caller says that the shapes are rigid. Like teeth are within 0.12 and 0.08.
pub(super) const FIT_LIMITS_IF_RIGID: [f64; 2] = [0.15, 0.1];

/// The search on incomplete shapes. Its unit of length is the geometric mean of the two sizes.
/// Set on the two thirds of the pairs of `benches/shapes_parts.py` that it does not hold out,
/// but for `CLOSE_CALL`, which a held-out part of pfarm led to.
pub mod parts {
    use std::ops::Range;

    /// Seeds for each handedness. Growing them is half of the time. With 100 the results were
    /// about the same.
    pub const STARTS: usize = 240;
    /// More seeds than this find nothing new, and all are held at once.
    pub const MOST_STARTS: usize = 5000;
    /// Handles on a shape of unit size. More reach a smaller overlap, and leave fewer seeds to each.
    pub const HANDLES: f32 = 24.0;
    /// The turns of a seed. Growth mends what is left of the angle.
    pub const TURNS: usize = 12;
    /// A larger seed is more telling, and a smaller one is bent less and fits in a small overlap.
    pub const SEED_RADIUS: f32 = 0.25;
    pub const SEED_NODES: usize = 24;
    /// A seed's node has no partner beyond this many radii, so that it may hang over a rim.
    pub const SEED_SLIP: f32 = 0.5;

    /// A number of steps of growth at one fineness.
    #[derive(Clone, Copy)]
    pub struct Stage {
        /// Nodes for each unit of area. A step costs their square.
        pub density: f32,
        /// Of the patches. Larger ones grow faster and smaller ones follow a bend. In the search,
        /// 0.2 and 0.45 did about as well.
        pub radius: f32,
        /// How far a node may lie beyond the other's rim. Less eats into the overlap, and more
        /// drags the map off the rim.
        pub overhang: f32,
        /// A pair whose round trip is longer does not steer the growth.
        pub tear: f32,
        pub steps: usize,
        /// The eigenfunctions that smooth the map of a part in a whole.
        pub functions: usize,
    }

    /// A stage after the search. It has few tears to fear, and limbs to pull into place.
    const fn later(density: f32, radius: f32, steps: usize, functions: usize) -> Stage {
        Stage { density, radius, overhang: 0.05, tear: 3.0 * TEAR, steps, functions }
    }

    pub const SEARCH: Stage =
        Stage { density: 250.0, radius: 0.3, overhang: 0.063, tear: TEAR, steps: 14, functions: 0 };
    /// On pfarm, half the steps and the search's `tear` left a limb of one part in ten astray, and
    /// with no eigenfunctions the mean error rose by a third.
    pub const SMOOTHING: [Stage; 3] =
        [later(900.0, 0.45, 8, 10), later(900.0, 0.3, 16, 18), later(900.0, 0.18, 20, 30)];
    pub const FINISH: [Stage; 2] =
        [later(f32::INFINITY, 0.15, 6, 45), later(f32::INFINITY, 0.11, 6, 70)];
    /// As `SPECTRAL_WEIGHT`, for a part in a whole. From 3 to 9 made little difference.
    pub const FUNCTION_WEIGHT: f32 = 6.0;
    /// How many variants of the chosen coupling are smoothed. Each costs a third of the search.
    pub const VARIANTS: usize = 4;
    /// Rivals that trail by less than this are smoothed too: three times the noise of a lead.
    pub const CLOSE_CALL: f64 = 3.0 * super::LEAD_NOISE;
    /// A node is reached once pairs weigh this much of the area about it. The overlap itself has
    /// 2. Less grows faster and more rashly: 0.2 did a little better than 0.4.
    pub const SUPPORT: f32 = 0.25;
    /// A longer round trip shows a tear. 0.13 did about as well.
    pub const TEAR: f32 = 0.19;
    /// A node of the whole is covered by the part if its round trip is shorter.
    pub const COVERED: f32 = 0.06;

    /// One measure of a node's misfit.
    pub struct Weighting {
        weight: f32,
        /// What sampling alone brings about.
        noise: f32,
    }

    impl Weighting {
        pub fn score(&self, misfit: f32) -> f32 {
            self.weight * (misfit + self.noise).ln()
        }
    }

    /// The radii of the patches that judge. With two of them the right couplings stood out less.
    pub const RADII: [f32; 3] = [0.15, 0.3, 0.6];
    /// The weights are those under which the right couplings are likeliest. Normals tell most, as
    /// positions can slide until they fit.
    pub const NORMAL: Weighting = Weighting { weight: 0.8, noise: 0.15 };
    pub const POSITION: Weighting = Weighting { weight: 0.12, noise: 0.02 };
    pub const ROUND_TRIP: Weighting = Weighting { weight: 0.08, noise: 0.04 };
    pub const AREA_WEIGHT: f32 = 0.08;
    pub const IMBALANCE_WEIGHT: f32 = 0.11;
    /// Couplings that agree on more of their nodes than this are one answer.
    pub const SAME_OVERLAP: f32 = 0.5;
    /// The cost at which the best coupling is as likely wrong as right, for a part in a whole and
    /// for two parts, and the step that changes those odds by e. Unrelated pairs reached −0.13
    /// and −0.16.
    pub const CHANCE_FIT: [f64; 2] = [-0.11, -0.16];
    pub const CHANCE_FIT_NOISE: f64 = 0.02;

    /// With no flag, the share of the other's area that a part may have. Below it the units
    /// probably differ, and above it a map of wholes is as good.
    pub const PART_SHARES: Range<f64> = 0.02..0.95;
    /// A shape with a rim this long, at area 1, is cut open. Less costs time on scans with holes.
    pub const CUT_RIM: f64 = 0.3;
    /// Wholes whose misfit is less than this above the floor get no second look. True parts had
    /// 0.44 and more.
    pub const GOOD_FIT: f64 = 0.3;
    /// A part is free to lie anywhere, so it must lead the map of wholes by this much, if it is
    /// closed and if it is cut open. Wholes of SHREC07 had up to 0.13, and true parts 0.1 to 0.9.
    pub const PART_MARGINS: [f64; 2] = [0.2, 0.075];
}
