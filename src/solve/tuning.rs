//! The tuned numbers of the local searches, under the benchmark that shows a change in them.

// Frank-Wolfe and concave search: `benches/single_runs.py` and `benches/table2.py`. Finer
// precisions and more steps cost time, and lower the energy that one descent reaches.

/// The precision of the assignment that turns a start into a first map.
pub const FIRST_PRECISION: f32 = 0.03;
/// The gradient at the barycentre is much flatter than that at a map.
pub const BARYCENTRE_PRECISION: f32 = 1e-4;
/// A quick descent resolves gains of this size, divided by n: about a tenth of what it costs to
/// move a node of a surface to its neighbour.
pub const QUICK_PRECISION: f32 = 0.1;
/// A quick concave search stops at a sweep that gains less than this share of what a row is worth.
pub const QUICK_GAIN: f64 = 0.01;
/// How often a fractional point is rounded and descended again, at most.
pub const MOST_ROUNDINGS: usize = 20;
/// The most line searches between two roundings.
pub const INTERIOR_STEPS: usize = 40;
/// A shorter step ends them.
pub const SHORTEST_STEP: f64 = 0.01;
/// The precision of their assignments.
pub const INTERIOR_PRECISION: f32 = 1e-4;

// Energies that are nearly of low rank: `benches/single_runs.py` and `benches/scaling.py`. The counts
// are means over 40 pairs of SHREC07 at 1,000 nodes.

/// The fewest cells on which low-rank steps are taken. Cells cut the steps on all nodes from 10 to 5.
pub const COARSEST_CELLS: usize = 48;
/// A full descent takes low-rank steps down to this share of a quick one's least gain. At 1, slow
/// drifts are left to the true gradient, which then takes 18 steps for 5.
pub const LOW_RANK_GAIN: f64 = 0.02;
/// From this many nodes, the last steps look only at listed pairs. At 300 that is 5% slower than the
/// whole gradient.
pub const LISTED_FROM: usize = 400;
/// From this many, so do the low-rank steps, and no gradient is stored. Lists cannot mend prices
/// that are far off, as they are on few nodes.
pub const UNSTORED_FROM: usize = 2048;
/// The lanes, of 16, that a row's list must meet in such a step: about 25 pairs. At 9, steps stall
/// along thin limbs.
pub const STEP_LANES: usize = 13;
/// The same for the first lists of the true gradient: about 10 pairs. At 6, the bound has to be
/// formed 1.8 times for 1.4.
pub const FIRST_LANES: usize = 8;
/// Pairs are listed up to this share of the first lists' reach above what their row pays: longer
/// lists against more listings (1.7 at 0.25, and 1.2 at 1).
pub const SLACK: f32 = 0.5;
/// The concave search makes do with a rough gradient while this share of the rows wants to move,
pub const ROUGH_SHARE: f64 = 0.1;
/// and a sweep gains this share of what a row is worth. Time is within 3% at two or three times
/// either.
pub const ROUGH_GAIN: f64 = 0.02;

// The path and the annealing: the networks of `benches/graphs.py`.

/// The most by which one step changes the logarithm of a weight. Long strides sort out the nodes of
/// low degree, and short ones are safer at hubs, so further paths try others.
pub const STRIDES: [f32; 4] = [40.0, 20.0, 60.0, 10.0];
/// The time of a path is in proportion to these, and fewer lose edges.
pub const PATH_STEPS: usize = 100;
/// The share of the steps over which w falls to 0. In the rest, a rises.
pub const BENDING: f32 = 0.92;
/// In each step. With too few, hubs draw more than their share.
pub const SINKHORN_SWEEPS: usize = 5;
/// The noise in the first logarithms, which breaks symmetries.
pub const SHAKE: f32 = 0.1;
/// The moves that are tried for each node: time against the last few edges.
pub const ANNEALING_SWEEPS: usize = 600;
/// The first temperature, in products of two typical edges. A warmer one melts the path's map.
pub const WARMTH: f32 = 0.5;

// Growth: the families of `tests/graphs/copies.rs`.

/// What unlike outlooks cost, as a share of a typical misfit. More helps on trees, and lets a
/// missing node mislead the growth.
pub const OUTLOOK_WEIGHT: f32 = 0.1;
/// The share by which a shaken growth varies that cost: variety against good first choices.
pub const OUTLOOK_NOISE: f32 = 0.5;
/// Some shaken growths lower it by up to this factor. In pieces that lie far apart, the anchors'
/// misfits are tiny, and must still come first.
pub const LEAST_TRUST: f32 = 1e-3;

// Exact searches, which no benchmark reaches. These bound their time and memory.

/// The maps that are enumerated in a few milliseconds: all permutations of 8 nodes.
pub const MOST_MAPS: f64 = 5e4;
/// Graphs with more edges than this, together, are not searched for an exact copy.
pub const MOST_COLOURED_EDGES: usize = 1 << 22;
/// The edges and nodes that this search may visit, for each that the graphs have.
pub const COLOURING_PATIENCE: usize = 3000;
