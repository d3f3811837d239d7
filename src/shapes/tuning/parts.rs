//! The search on incomplete shapes. Its unit of length is the geometric mean of the two sizes.
//! Set on the two thirds of the pairs of `benches/shapes_parts.py` that it does not hold out,
//! but for `CLOSE_CALL`, which a held-out part of pfarm led to.

use std::ops::Range;

use super::MOST_FUNCTIONS;

/// Seeds for each handedness. Growing them is half of the time. With 100 the results were
/// about the same.
pub const STARTS: usize = 240;
/// More seeds than this find nothing new, and all are held at once.
pub const MOST_STARTS: usize = 5000;
/// Handles on a shape of unit size. More reach a smaller overlap, and leave fewer seeds to each.
pub const HANDLES: f32 = 24.0;
/// The turns of a seed. Growth takes out what is left of the angle.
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
    [later(f32::INFINITY, 0.15, 6, MOST_FUNCTIONS), later(f32::INFINITY, 0.11, 6, MOST_FUNCTIONS)];
/// As `Schedule::spectral_weight`, for a part in a whole. From 3 to 9 made little difference.
pub const FUNCTION_WEIGHT: f32 = 6.0;
/// Rivals that trail by less than this are smoothed too: three times the noise of a lead.
pub const CLOSE_CALL: f64 = 3.0 * crate::registration::MISFIT_NOISE;
/// A node is reached once pairs weigh this much of the area about it. The overlap itself has
/// 2. Less grows faster and more rashly: 0.2 did a little better than 0.4.
pub const SUPPORT: f32 = 0.25;
/// A longer round trip shows a tear. 0.13 did about as well.
pub const TEAR: f32 = 0.19;
/// A node of the whole is covered by the part if its round trip is shorter.
pub const COVERED: f32 = 0.06;

// Laying the limbs of a part anew. Set on 50 other parts cut from FAUST_r, where it cured five of
// eight failures. Either kind of matching alone left one or two of those.

/// The samples of the whole. The part has as many for its area. A descent costs their product.
pub const RELAID_SAMPLES: usize = 250;
/// The regions that descents begin from, and their radius on a whole of area 1. 0.5 did as well.
pub const ANCHORED_STARTS: usize = 24;
pub const ANCHOR_RADIUS: f32 = 0.3;
/// How many maps of each kind are smoothed. Each costs a third of the search.
pub const RELAID: usize = 2;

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

/// The radii of the patches that judge. With two of them the right two-way maps stood out less.
pub const RADII: [f32; 3] = [0.15, 0.3, 0.6];
/// The weights are those under which the right two-way maps are likeliest. Normals tell most, as
/// positions can slide until they fit.
pub const NORMAL: Weighting = Weighting { weight: 0.8, noise: 0.15 };
pub const POSITION: Weighting = Weighting { weight: 0.12, noise: 0.02 };
pub const ROUND_TRIP: Weighting = Weighting { weight: 0.08, noise: 0.04 };
pub const AREA_WEIGHT: f32 = 0.08;
pub const IMBALANCE_WEIGHT: f32 = 0.11;
/// Two-way maps that agree on more of their nodes than this are one answer.
pub const SAME_OVERLAP: f32 = 0.5;
/// The cost at which the best two-way map is as likely wrong as right, for a part in a whole and
/// for two parts, and the step that changes those odds by e. Unrelated pairs reached −0.13
/// and −0.16, and a wrong map between parts of unlike animals −0.25.
pub const CHANCE_FIT: [f64; 2] = [-0.11, -0.19];
pub const CHANCE_FIT_NOISE: f64 = 0.03;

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
