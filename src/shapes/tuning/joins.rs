//! The match of a shape that is fused to itself. Set on the 8 pairs of TOPKIDS that
//! `benches/shapes.py` does not hold out, mostly on the four hardest, taken both ways round.

use super::skin::Stiffening;

/// A distance is a shortcut if its partner is this much longer, and a shape may be fused if this
/// share of the distances are. Less costs clean shapes a search. Six of the 8 pairs have 3% to 15%,
/// the creature with its feet fused 0.6%, and 14 pairs of FAUST_r at most 0.2%.
pub const SHORTCUT: f32 = 0.3;
pub const LEAST_SHORTCUTS: f32 = 0.005;

/// What a path pays at each node in a crease, in each search. More parts a join better, and a neck
/// too. With no such toll, one pair had an arm on a leg.
pub const CREASE_TOLLS: [f32; 3] = [0.05, 0.02, 0.01];
/// A node lies in a crease if the surface folds inward by this much within this width. 0.3 did
/// about as well, and 0.8 worse.
pub const CREASE: f64 = 0.5;
pub const CREASE_WIDTH: f32 = 0.04;
/// An edge that folds inward by more is cut. Less cuts more joins, and more hollows.
pub const FOLD: f64 = 0.15;
/// An edge whose ends are mapped farther apart is a join. 0.13 did as well.
pub const TEAR: f32 = 0.2;
/// What a cut edge costs: about the way round a limb. No benchmark set it.
pub const CUT_TOLL: f32 = 0.5;

/// How many maps of each search are draped, and how far apart they lie. The judge often ranks the
/// right one second, and each costs about a tenth of a search.
pub const CANDIDATES: usize = 6;
pub const SAME_CANDIDATE: f32 = 0.1;
/// The weight of a skin's strain beside its gap, which a wrong map can close by stretching.
pub const STRAIN_WEIGHT: f32 = 0.5;
/// How much a turn heeds normals. 0.02 did a little better than 0.1.
pub const NORMAL_WEIGHT: f32 = 0.03;
/// For each set of partners. A turn spreads by one edge in each, and they cost less than partners.
pub const RELAXATIONS: usize = 2;

/// How the clean shape is bent onto the fused one.
pub struct Draping {
    /// A step costs their square.
    pub nodes: usize,
    /// Of the patches that lay the skin down. 0.35 did a little worse than 0.2.
    pub radius: f32,
    pub stages: &'static [Stiffening],
}

/// For each candidate. Stiffer stages with 38 steps did about as well.
pub const CHOOSING: Draping = Draping {
    nodes: 800,
    radius: 0.2,
    stages: &[
        Stiffening::new(6, 20.0, 0.1, 0.1, 1.0),
        Stiffening::new(6, 5.0, 0.08, 0.07, 0.5),
        Stiffening::new(8, 2.0, 0.06, 0.05, 0.3),
        Stiffening::new(4, 0.7, 0.04, 0.04, 0.3),
    ],
};
/// For the winner.
pub const FINISH: Draping = Draping {
    nodes: usize::MAX,
    radius: 0.1,
    stages: &[Stiffening::new(8, 6.0, 0.05, 0.04, 0.2), Stiffening::new(3, 2.0, 0.04, 0.03, 0.2)],
};
