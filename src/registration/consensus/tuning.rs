//! The tuned numbers of consensus. `benches/scans.py` and the needles of `benches/points.py` check
//! those for cliques, and the tests of lattices those for triples.

/// The candidates that agree with an anchor and are compared with each other, at most.
pub const MOST_MEMBERS: usize = 512;
/// A candidate is an inlier of a motion that brings it within this many tolerances. Two motions are
/// one if they move the source apart by less than twice that, and a third of its radius.
pub const INLIER_REACH: f64 = 4.0 / 3.0;
/// By how much noise alone makes the scores of two motions differ, which are logarithms of counts.
pub const SCORE_NOISE: f64 = 0.19;
/// The cliques that are also tried as mirror images, where those are forbidden.
pub const MIRRORED_CLIQUES: usize = 16;

/// The partners that are tried for each of three corners. A cube has 8, 3 and 2. Without them, a
/// block of voxels with a small notch is matched wrongly, in 25 times the time.
pub const CORNER_PARTNERS: [usize; 3] = [24, 6, 3];
/// A cloud is a lattice if the quartiles of its gaps differ by less than this factor.
pub const EVEN_GAPS: f64 = 1.1;
/// The partners that are tried there for a central point and two of its neighbours. Without them,
/// one of six lattices that lack a layer is lost.
pub const CENTRAL_PARTNERS: [usize; 3] = [64, 12, 8];
/// The motions that are tried on all points, which for a cube are all 48, and the most that are
/// proposed if they fit equally well. Confidence is shared among those.
pub const COPIES: (usize, usize) = (48, 4);
