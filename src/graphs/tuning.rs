//! The tuned numbers of the jobs on bare matrices, under the benchmark that shows a change in them.

// The choice of a strategy: `benches/graphs.py`.

/// The nodes a side on which concavity is tested: a surer test against an eigenproblem's time.
pub const CONCAVITY_SAMPLE: usize = 40;
/// The convexity bound below which starts race, where otherwise the slower path is followed.
pub const PROBABLY_CONCAVE: f64 = 0.5;
/// Up to this many targets, dense searches are cheap enough to back up the path.
pub const SMALL: usize = 128;
/// By default, as many paths are followed as have this many pairs together.
pub const PATH_WORK: usize = 200_000;
/// The tabu steps for each node that follow the path on small graphs.
pub const TABU_STEPS: usize = 100;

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
/// Grown starts that go straight to the last round.
pub const GROWN_FINALISTS: usize = 4;
/// Two maps are in one basin if their images lie this close, as a share of the distance that
/// unrelated nodes have. A larger share keeps more variety, and may drop the better of two.
pub const SAME_BASIN: f32 = 0.15;
/// As [`RACE_WORK`] for a general energy, in entries of one gradient,
pub const QUADRATIC_WORK: f64 = 2e7;
/// and its limits.
pub const QUADRATIC_STARTS: (f64, f64) = (16.0, 500.0);

// Tabu search: QAPLIB in `benches/graphs.py`.

/// Without a time limit, the search takes this many steps for each node,
pub const QAP_STEPS: usize = 500;
/// or as many as look at this many exchanges in all.
pub const QAP_WORK: usize = 400_000_000;
/// Searches that run at once. It is the same at any thread count, and so is the result.
pub const BROOD: usize = 4;
/// The length of one search: its depth against the number of searches.
pub const STEPS_PER_NODE: usize = 4;
/// The size of the population: variety against the speed at which it converges.
pub const MEMBERS: usize = 8;
/// Broods that change no member, after which the population starts afresh.
pub const STALE_BROODS: usize = 4;

// Huge values: the cases of `tests/graphs/huge_values.rs`.

/// Magnitudes up to this many octaves apart, and one more, need no second search.
pub const HARMLESS_GAP: usize = 2;
/// The octaves to which gaps between magnitudes are narrowed, one search for each. At the first
/// the small values show best, and at the second the large ones come first as they should.
pub const GAP_WIDTHS: [usize; 2] = [1, 8];

// Near copies: the families of `tests/graphs/copies.rs`.

/// Graphs are near copies if their sizes, and their nodes' sorted strengths, differ by at most
/// this share and four nodes. At 0.06, connectomes pass and take twice as long for the same map.
pub const NEAR: f64 = 0.02;
/// Values are tied if a quarter of the gaps between them hold this share of their range. For
/// uniform values it is 0.6.
pub const TIED: f64 = 0.9;
/// The closeness of two nodes falls by this factor with each edge between them. A slower fall sees
/// farther, and spreads the damage of a missing edge.
pub const HOP_DECAY: f32 = 0.5;
/// Maps are grown from nothing as often as fits this many misfits,
pub const GROWTH_WORK: f64 = 2e9;
/// within these limits. Regular graphs need the most.
pub const GROWTHS: (f64, f64) = (8.0, 256.0);
/// How often the worst places of the best map are grown again. Trees need the most.
pub const REGROWTHS: usize = 256;
/// The fewest and the most nodes that are grown again at once.
pub const REGROWN_NODES: (f64, f64) = (8.0, 200.0);
