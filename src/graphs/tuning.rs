//! The tuned numbers of the jobs on bare matrices, under the benchmark that shows a change in them.

// The dense searches: `benches/graphs.py`.

/// The nodes a side on which concavity is tested: a surer test against an eigenproblem's time.
pub const CONCAVITY_SAMPLE: usize = 40;
/// The convexity bound below which starts race, where otherwise the slower softassign runs.
pub const PROBABLY_CONCAVE: f64 = 0.5;
/// The steps of one softassign on the dense iterate, and the fewest that are worth taking.
pub const DENSE_STEPS: (usize, usize) = (100, 25);
/// The most by which one step changes the logarithm of a weight. Long strides sort out the nodes of
/// low degree, and short ones are safer at hubs, so further runs try others.
pub const STRIDES: [f32; 4] = [40.0, 20.0, 60.0, 10.0];
/// A tabu search or a race follows softassign, in full up to this many nodes.
pub const BACKED_UP_NODES: f64 = 128.0;
/// The tabu steps for each node in that.
pub const TABU_STEPS: f64 = 100.0;
/// The multiply-adds of all that, and as many again of further softassigns.
pub const DENSE_WORK: f64 = 2e9;

// The first look: `benches/small.py`.

/// A map stands out if its affinities correlate by at least one less this.
pub const OUTSTANDING: f64 = 0.04;
/// No node's affinities may differ so many times as much as the median node's.
pub const STRAY: f64 = 12.0;
/// The share of the usual starts that may find such a map.
pub const GLANCE: f64 = 0.04;
/// Below this many nodes, starting a thread takes longer than it saves there, and a tabu search little.
pub const SHARED_FROM: usize = 200;

// The second look: `benches/matrices.py`.

/// A map that fits with a lower probability gets one.
pub const DOUBTED_FIT: f64 = 0.9;
/// The paper's starts pin down three nodes, which is enough in up to so many dimensions.
pub const PINNED_DIMENSIONS: f64 = 4.0;
/// Matched affinities whose ratio has a greater logarithm may be in other units.
pub const OTHER_UNITS: f64 = 0.05;

// Networks: `benches/networks.py`.

/// A map is searched no further if less than this share of its pairs is in doubt.
pub const SETTLED: f64 = 0.02;
/// The dense searches get at least this many nodes, those most in doubt,
pub const DOUBTED_NODES: usize = 32;
/// and this many multiply-adds: from none of the pairs in doubt to all.
pub const DOUBT_WORK: (f64, f64) = (1e8, 3e10);
/// On top of that, this many for each addition in one sparse gradient.
pub const DOUBT_PATIENCE: f64 = 5e3;
/// A partial matching with fewer sure pairs is searched again on the pair score,
pub const TAKEN_HOLD: usize = 20;
/// on up to this many nodes, as that takes about n³ on unrelated graphs.
pub const PAIR_SCORE_NODES: usize = 500;

// `solve_quadratic`: `benches/table2.py`.

/// The default number of starts is what fits this many entries of one gradient each,
pub const QUADRATIC_WORK: f64 = 2e7;
/// where a pair counts as so many entries in the assignments (`benches/growth.py`),
pub const ASSIGNMENT_WORK: f64 = 8.0;
/// within these limits.
pub const QUADRATIC_STARTS: (f64, f64) = (16.0, 500.0);

// `solve_qap`: QAPLIB in `benches/graphs.py`.

/// Without a time limit, the search takes this many steps for each node,
pub const QAP_STEPS: usize = 500;
/// or as many as look at this many exchanges in all.
pub const QAP_WORK: usize = 400_000_000;

// Labelled graphs: `benches/labelled.py`.

/// Without a time limit, the relaxation takes all pairs if they have at most so many terms.
pub const RELAXED_TERMS: f64 = 1e6;
/// With one, `solve_quadratic` takes so many times as much.
pub const PROOF_PATIENCE: f64 = 300.0;
/// Its steps of regrowth for each node, after its race.
pub const QUADRATIC_STEPS: usize = 10;
/// The steps of regrowth for each node, which its beliefs lead.
pub const REGROWTH_STEPS: usize = 34;
/// If the bound is this share below the distance, the searches along the edges run too.
pub const DOUBTED_GAP: f64 = 0.35;
/// If look-alikes keep this share of the edges, the searches of `match_graphs` are left out.
pub const ALIKE_EDGES: f64 = 0.9;
/// The weights that stand for labels in those. The commonest label gets the first.
pub const LABEL_WEIGHTS: [f64; 7] = [1.0, 3.0, 1.0 / 3.0, 9.0, 1.0 / 9.0, 27.0, 1.0 / 27.0];
/// The relaxation then takes at most so many targets for each source, in at most so many rounds,
/// each with so many steps for each node.
pub const LISTED_TARGETS: f64 = 8.0;
pub const LISTED_ROUNDS: usize = 4;
pub const LISTED_STEPS: usize = 6;
/// It affords every node a choice up to about this mean degree.
pub const LISTED_DEGREE: f64 = 12.0;
/// A changed piece of at most so many nodes may belong anywhere.
pub const LOOSE_NODES: usize = 6;
/// The work of branching without a time limit. It proves small problems, in a few milliseconds.
pub const BRANCHING_WORK: usize = 200_000;
/// The same where the caller asks whether the distance is at most some value.
pub const DECIDING_WORK: usize = 10_000_000;
/// The work of the search for a connected subgraph, in links looked at.
pub const CONNECTED_WORK: usize = 20_000_000;
