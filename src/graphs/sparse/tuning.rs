//! The tuned numbers of the search on large networks. `benches/large_networks.py` shows a change
//! in them. Of ACM-DBLP's known pairs, every third was kept out of the tuning.
//!
//! "Without" gives what was measured with that stage off. Differences of under a point on ACM-DBLP
//! are noise. Of the features, the triangles, the centring and the means over two edges each change
//! no benchmark alone, but without the last two a subgraph takes 3 times as long to find. A number
//! with no figure has not been measured alone.

/// Graphs of more nodes take this search. Below, the dense path takes seconds.
pub const LARGE: usize = 2500;
/// Graphs that are fuller than this share of the larger one's square stay with the dense path.
pub const FULLEST: f64 = 0.02;

/// The targets that each source keeps in view: time and memory against lost true targets.
pub const GUESSES: usize = 8;
/// The targets that are scored in full before those are chosen.
pub const NOMINEES: usize = 24;
/// Only a node's likeliest guess votes, and not with a weaker belief than this. The others vote with
/// their square, so that sure pairs lead. A second voter gained 0.2 points on ACM-DBLP.
pub const WEAKEST_VOTER: f32 = 0.1;
/// A vote that has changed by less is not cast again, which saves most of the time. Without it,
/// power-law graphs take 1.6 times as long.
pub const NEWS: f32 = 0.05;
/// A source of this belief, and with this share of all possible votes, looks for no other target. It
/// only saves time.
pub const SURE_BELIEF: f32 = 0.99;
pub const SURE_SUPPORT: f32 = 0.85;
/// A hub nominates only this many of its neighbours, those nearest in degree. It bounds the time.
pub const WINDOW: usize = 64;

/// The first guesses are among this many nodes of highest degree. More gained nothing.
pub const SEED_NODES: usize = 2000;
/// The differences of features that a search for likest nodes may take, if there are descriptors.
pub const DESCRIPTOR_WORK: f64 = 2e9;
/// The log odds that a unit of unlikeness costs among the first guesses,
pub const SEED_SHARPNESS: f32 = 10.0;
/// and later. At 1 and at 4, ACM-DBLP loses about a point.
pub const UNLIKENESS_WEIGHT: f32 = 2.0;
/// The unlikeness of two unrelated descriptors. That of unrelated structure is about 2.
pub const DESCRIPTOR_WEIGHT: f32 = 4.0;

/// The steps from the first temperature to the last. Three times as many gained nothing.
pub const STEPS: usize = 30;
/// Further steps, which are spent while the matched part grows by over [`GROWING`] in each. Without
/// them, 88% of a triangulation of 20,000 points is right, and not 99.99%.
pub const EXTRA_STEPS: usize = 200;
pub const GROWING: f64 = 0.03;
/// The log odds of a well supported pair, at first and at last. Lower ones let the match die out,
/// and higher ones keep its first mistakes. Without the rise, ACM-DBLP loses 1.2 points.
pub const SHARPNESS: (f32, f32) = (12.0, 30.0);
/// The log odds of staying unmatched, at first and at last. Holding back early keeps weak pairs from
/// voting. Without that, ACM-DBLP loses 2 points.
pub const RESERVE: (f32, f32) = (2.0, -3.0);
/// Sinkhorn sweeps in a step. The prices carry over, so few are enough.
pub const SINKHORN_SWEEPS: usize = 4;

/// The free targets, nearest in degree, among which a node with no matched neighbour chooses.
pub const FREE_CHOICES: usize = 256;
/// What a unit of unlikeness costs in an exchange, in kept edges.
pub const UNLIKENESS_IN_EDGES: f32 = 0.25;
/// The most passes of exchanges, and the targets that each node tries in one. Without them, ACM-DBLP
/// keeps 76% of its edges, and not 81%.
pub const EXCHANGE_PASSES: usize = 8;
pub const RIVALS: usize = 6;

/// A rival that keeps one edge less is this much less likely, as a logarithm.
pub const ODDS_OF_AN_EDGE: f32 = 3.0;
/// The log odds that a pair is right but for its rivals: a constant, and a weight for each sign in
/// `confidence.rs`. They are a logistic fit to 24 pairs of real and random graphs: related, partly
/// overlapping and unrelated.
pub const CONFIDENCE_WEIGHTS: [f32; 4] = [-15.5, 5.8, 2.1, 14.9];
