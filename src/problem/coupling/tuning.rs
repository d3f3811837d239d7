//! The tuned numbers of a coupling's energies, which `benches/couplings.py` measures.

use std::ops::RangeInclusive;

/// The nodes on which the factors of a dense matrix, or of points, are found.
pub const LANDMARKS: usize = 1024;
/// The factors of n nodes have a rank of this many times √n, and at most the second.
pub const RANK: (f64, usize) = (2.3, 32);
/// The same for points, for which no exact steps follow.
pub const RANK_OF_POINTS: (f64, usize) = (5.0, 128);
/// Their rank falls again where it would make more entries than this. So many points take inexact
/// steps, which lose more than the rank would gain.
pub const RANK_WORK: usize = 1_000_000;
/// Where no n×m matrix is held anyway, a block of the transport step has `.2` / n nodes a side,
/// within the bounds `.0` and `.1`.
pub const BLOCK_SIDE: (f64, f64, f64) = (600.0, 2600.0, 1.4e7);
/// The multiply-adds after which the loss of points is estimated from the pairs that were summed.
pub const LOSS_WORK: f64 = 2e10;
/// The principal axes whose directions a start chooses.
pub const AXES: usize = 12;
/// The dimensions in which those are the axes of the points themselves. Fewer would leave few starts.
pub const OWN_AXES: RangeInclusive<usize> = 4..=64;
/// On n nodes, the first level has this many times √n cells a side, and at most the second.
pub const FIRST_CELLS: (f64, f64) = (3.3, 200.0);
/// About how many times more cells each level has than the one before.
pub const GROWTH: f64 = 3.0;
/// The share of a side's squares that its factors must hold to guide a search, and the share on
/// eigenvalues of one sign from which the loss counts as concave.
pub const LEAST_SHARES: (f64, f64) = (0.15, 0.5);
/// So it does if the sum of its eigenvalues is this many times their norm.
pub const DEFINITE_LEAN: f64 = 3.0;
