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

// The race: `benches/table2.py`. More starts and survivors cost time, and miss fewer basins.

/// Nodes in the first round.
pub const START_SIZE: usize = 40;
/// The growth in nodes from one round to the next.
pub const GROWTH: usize = 3;
/// The default number of starts is what fits this many multiply-adds of one gradient each,
pub const RACE_WORK: f64 = 1e8;
/// within these limits.
pub const RACE_STARTS: (f64, f64) = (8.0, 500.0);
/// The most survivors of the first round.
pub const SURVIVORS: usize = 60;
/// By how much each later round thins them.
pub const THINNING: usize = 5;
/// A race may end once so many starts have led to its best map. A better basin that is half as wide
/// would then have been missed one time in fifty-seven.
pub const REPEATS: usize = 10;
/// Grown starts that go straight to the last round.
pub const GROWN_FINALISTS: usize = 4;
/// Two maps are in one basin if their images lie this close, as a share of the distance that
/// unrelated nodes have. A larger share keeps more variety, and may drop the better of two.
pub const SAME_BASIN: f32 = 0.15;

// Tabu search: QAPLIB in `benches/graphs.py`.

/// Searches that run at once. It is the same at any thread count, and so is the result.
pub const BROOD: usize = 4;
/// The length of one search: its depth against the number of searches.
pub const STEPS_PER_NODE: usize = 4;
/// The size of the population: variety against the speed at which it converges.
pub const MEMBERS: usize = 8;
/// Broods that change no member, after which the population starts afresh.
pub const STALE_BROODS: usize = 4;

// Softassign: `benches/networks.py`. "Without" gives what was measured with that stage off.

/// Sinkhorn sweeps in a step. The scales carry over, so few are enough; with fewer, hubs draw more
/// than their share.
pub const SINKHORN_SWEEPS: usize = 4;
/// Further steps, which are spent while the matched part grows by over [`SPREADING`] in each. Without
/// them, 88% of a triangulation of 20,000 points is right, and not 99.99%.
pub const EXTRA_STEPS: usize = 200;
pub const SPREADING: f64 = 0.03;
/// The share of the dense iterate's steps over which w falls to 0. In the rest, a rises.
pub const BENDING: f32 = 0.92;
/// The noise in its first logarithms, which breaks symmetries.
pub const SHAKE: f32 = 0.1;

/// The sparse iterate's steps from the first temperature to the last. Three times as many gained
/// nothing.
pub const SPARSE_STEPS: usize = 30;
/// While less than this share of the sources has news, the temperature falls so many steps at a time.
pub const QUIET: (f64, usize) = (0.01, 4);
/// The targets that each source keeps in view: time and memory against lost true targets.
pub const KEPT_TARGETS: usize = 8;
/// The targets that are scored in full before those are chosen.
pub const SCORED_TARGETS: usize = 24;
/// Only a source's heaviest pair enters the gradient, and not if it weighs less than this. It counts
/// with its square, so that sure pairs lead. A second pair gained 0.2 points on ACM-DBLP.
pub const WEAKEST_WITNESS: f32 = 0.1;
/// A weight that has changed by less is not passed on. Without it, power-law graphs take 1.6 times
/// as long.
pub const NEWS: f32 = 0.05;
/// A pair of this weight, and with this share of all possible support and this much, looks for no other
/// target. It only saves time.
pub const SURE_WEIGHT: f32 = 0.99;
pub const SURE_SUPPORT: f32 = 0.85;
pub const SURE_LINKS: f32 = 1.9;
/// The first pairs are among this many nodes of highest degree. More gained nothing.
pub const SEED_NODES: usize = 2000;
/// The differences of features that a search for likest nodes may take, if the caller gave costs.
pub const COST_WORK: f64 = 2e9;
/// The log odds that a unit of unlikeness costs among the first pairs,
pub const SEED_SHARPNESS: f32 = 10.0;
/// and later. At 1 and at 4, ACM-DBLP loses about a point.
pub const UNLIKENESS_WEIGHT: f32 = 2.0;
/// The log odds of a well supported pair, at first and at last. Lower ones let the match die out,
/// and higher ones keep its first mistakes. Without the rise, ACM-DBLP loses 1.2 points.
pub const SHARPNESS: (f32, f32) = (12.0, 30.0);
/// The log odds of staying unmatched, at first and at last. Holding back early keeps weak pairs out
/// of the gradient. Without that, ACM-DBLP loses 2 points.
pub const RESERVE: (f32, f32) = (2.0, -3.0);

// Growth and exchange on networks: the same, and the families of `tests/graphs/copies.rs`.

/// The free targets, nearest in degree, among which a node with no matched neighbour chooses.
pub const FREE_CHOICES: usize = 256;
/// What growth takes a link to cost that only the target has, to a matched node,
pub const CROWDING: f32 = 0.5;
/// and one to an unmatched node that only one side has.
pub const LOOK_AHEAD: f32 = 0.1;
/// The most links by which a repeated growth shakes the worth of a pair.
pub const GROWTH_NOISE: f32 = 0.5;
/// The sources that repeated growths may examine, on top of a number that follows the nodes.
pub const GROWTH_WORK: usize = 20_000;
/// A growth from one pair begins among this many sources, and targets, of the highest degrees or of
/// the lowest.
pub const SEED_CHOICES: (usize, usize) = (16, 128);
/// They are compared by the hops to this many nodes around them.
pub const PROFILED_NODES: usize = 4000;
/// The growth is given up if it breaks more than this share of its links.
pub const HOPELESS: f64 = 0.2;
/// A rival is given up if it breaks this many times as many as the best map, which is more polished,
pub const RIVAL_BREAKAGE: f64 = 2.0;
/// or if it is that map, judging by this many pairs.
pub const TELLING_PAIRS: usize = 32;
/// The fewest and the most nodes that are grown again around a broken link.
pub const REGROWN_NODES: (f64, f64) = (2.0, 200.0);
/// The most passes of exchanges, and the targets that each node tries in one. Without them, ACM-DBLP
/// keeps 76% of its edges, and not 81%.
pub const EXCHANGE_PASSES: usize = 8;
pub const RIVALS: usize = 6;
/// A target that keeps this many links fewer is no rival.
pub const FARTHEST_RIVAL: f32 = 2.5;
/// A rival that keeps one link less is this much less likely, as a logarithm.
pub const ODDS_OF_A_LINK: f32 = 3.0;
/// The log odds that a pair is right but for its rivals: a constant, and a weight for each sign in
/// `confidence/network.rs`. They are a logistic fit to 24 pairs of real and random graphs: related,
/// partly overlapping and unrelated.
pub const NETWORK_WEIGHTS: [f64; 4] = [-15.5, 5.8, 2.1, 14.9];
/// One side is much denser if its matched nodes have this many times the links. No benchmark set it.
pub const MUCH_DENSER: f64 = 2.0;
/// Matched weights that differ by this share of what any two do may be the best of many symmetric
/// maps, on noise alone.
pub const NOISY_WEIGHTS: f64 = 0.25;

// The confidence on dense graphs: `benches/matrices.py`.

/// The log odds that a pair is right but for its rivals: a constant, and a weight for each sign in
/// `confidence/dense`. They are a logistic fit to the generated trials below seed 900.
pub const DENSE_WEIGHTS: [f64; 6] = [3.1, 1.0, 1.7, -2.5, -9.3, -4.5];
/// A pair that misfits by over this many times the median may be an outlier, however far its rivals
/// are, and loses up to this much evidence.
pub const OUTLYING_LINE: (f64, f64) = (2.5, 3.0);
/// The columns into which a line is hashed, to look for its rivals: time against missed ones.
pub const HASHED_WIDTH: usize = 96;
/// The pairs that stand for a map in the search for symmetries.
pub const ANCHORS: usize = 32;
/// The targets that this search may try in vain, for each pair of a source and a target.
pub const SYMMETRY_PATIENCE: usize = 4;
/// The standard deviation of the log of the energies of symmetric maps, times the root of their
/// independent terms, and how many of those the best of them may lead by.
pub const TIE_DEVIATIONS: (f64, f64) = (2.2, 2.0);

// Exact searches, which no benchmark reaches. These bound their time and memory.

/// The maps that are enumerated in a few milliseconds: all permutations of 8 nodes.
pub const MOST_MAPS: f64 = 5e4;
/// Graphs with more edges than this, together, are not searched for an exact copy.
pub const MOST_COLOURED_EDGES: usize = 1 << 22;
/// The edges and nodes that this search may visit, for each that the graphs have.
pub const COLOURING_PATIENCE: usize = 3000;

// Couplings, which `benches/couplings.py` measures.

/// The first round has a start for each cell, within these bounds.
pub const COUPLING_STARTS: (usize, usize) = (24, 96);
/// On n nodes, a later round between c cells has room for `.0` (n + `.1`) / c^`.2` descents.
pub const ENTRANTS: (f64, f64, f64) = (8.0, 100.0, 1.3);
/// Below the first number of cells, a round has room for two descents. Below the second, it still
/// takes a rival that is close behind.
pub const DEAR_ROUNDS: (usize, usize) = (1000, 5000);
/// The random pairs of a start.
pub const ANCHOR_PAIRS: usize = 3;
/// The least and the greatest share of the leader's pairs that a start in the last round keeps.
pub const SHAKEN: (f64, f64) = (0.1, 0.5);
/// Below this many nodes, the race goes from cells straight to the exact gradient.
pub const FEW_NODES: usize = 150;
/// Couplings whose overlaps are closer than this are in one basin.
pub const SAME_OVERLAP: f32 = 0.1;
/// Third moments that agree with this cosine suggest that one side is a copy of the other.
pub const COPY_COSINE: f32 = 0.7;
/// The share of the energy that a step between cells must gain.
pub const COARSE_GAIN: f64 = 5e-3;
/// In the last round, on n nodes, it is (n / `.0`)^`.1` and at most `.2`: next to nothing while steps
/// are cheap.
pub const FINE_GAIN: (f64, i32, f64) = (65_000.0, 8, 2e-3);
/// Where the affinities do not compress, as on networks, steps gain a little for long. Their nodes
/// count this many times.
pub const ROUGH_DEARNESS: f64 = 10.0;
/// The most steps of a descent among couplings.
pub const COUPLING_STEPS: usize = 200;
/// Once its steps times its targets pass the first number, a step must gain the second share.
pub const OVERTIME: (usize, f64) = (1_300_000, 0.01);
/// The most cycles, times flows, that a descent removes to end on a vertex.
pub const PRUNING_WORK: usize = 50_000_000;

// Sparse terms and their bound: `benches/labelled.py`. Temperatures are in the terms' unit.

/// Prices go so many times as far as they should, after so many sweeps. At 1.7 they diverge.
pub const OVERRELAXATION: (f32, usize) = (1.5, 3);
/// The temperatures and the sweeps of the relaxation on all pairs, which gives the first bound.
pub const FIRST_COOLING: ((f32, f32), usize) = ((0.08, 0.022), 38);
/// Each rounding keeps the pairs within so many temperatures of their source's best, cools to a
/// temperature in so many sweeps, and takes a share of the steps of regrowth.
pub const ROUNDINGS: [(f32, f32, usize, f32); 3] =
    [(18.0, 0.013, 60, 0.11), (15.0, 0.005, 70, 0.18), (11.0, 0.005, 0, 0.71)];
/// The most nodes on each side that a step of regrowth releases, beside leaves.
pub const RUINED_NODES: f32 = 15.0;
/// The likeliest free sources that a released target calls.
pub const SUITORS: usize = 3;
/// What a pair's belief, its support, and luck count in the order of growth.
pub const OFFER_WEIGHTS: [f32; 3] = [7.0, 0.55, 0.1];
/// Steps begin at pairs as likely as they would be at so many times the temperature.
pub const SEED_SPREAD: f32 = 1.3;
/// The loss that a step is allowed, up to so many nodes. In a larger map, some part would always be bad.
pub const REGROWTH_HEAT: (f32, f32) = (0.24, 80.0);
/// Before branching, the root cools by the first factor at a time, down to the temperature.
pub const ROOT_COOLING: f32 = 0.7;
pub const ROOT_TEMPERATURE: f32 = 0.004;
/// The first temperatures and sweeps of a branch. It then cools by a factor, down to the coldest.
pub const NODE_COOLING: ((f32, f32), usize) = ((0.012, 0.008), 20);
pub const COOLING: f32 = 0.6;
pub const COLDEST: f32 = 0.001;
/// The steps of regrowth in a branch that stays open.
pub const NODE_STEPS: usize = 20;
/// The search for one graph in another tries so many pairs, and so many more for each node and link.
pub const EMBEDDING_PATIENCE: (usize, usize) = (1_000_000, 100);
/// Look-alikes are compared in so many rounds of colour refinement. An edge to a matched pair counts as
/// so many more, unless that pair has more than so many ways to go on.
pub const COLOUR_ROUNDS: usize = 8;
pub const SUPPORT_IN_ROUNDS: usize = 2;
pub const MOST_OFFERS: usize = 256;
