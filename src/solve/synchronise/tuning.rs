//! The tuned numbers of labelling. The photos of `benches/many.py` set them, but for every third.

/// An input is matched with those this many places further on. Each is the sum of two others or a
/// part of such a sum, so that every pair has routes.
pub const PARTNER_STEPS: [usize; 4] = [1, 2, 3, 5];
/// The log odds that a pair gains for each route that agrees with it.
pub const ROUTE_ODDS: f64 = 2.0;
/// The other inputs that one is matched against, at most. With a bound, time grows as their number.
pub const WITNESSES: usize = 20;
/// Up to this many are too few to tell that a label is rare.
pub const EARLY: usize = 4;
/// The most rounds over all inputs.
pub const ROUNDS: usize = 3;
/// The most steps from one start.
pub const STEPS: usize = 6;
/// The further pairs that groups start from, where many inputs are in doubt.
pub const ROOTS: usize = 6;
/// How often the best of those groups may then grow again from its surer half.
pub const SHAKES: usize = 2;
/// An input still belongs with others that have this much more evidence.
pub const LENIENCE: f64 = 18.0;
/// The log odds that a label needs to stay.
pub const LEAST_LABEL_ODDS: f64 = 2.0;
/// What noise makes the evidence of two readings differ by, over the root of the labels that they differ in.
pub const RIVAL_NOISE: f64 = 0.8;
/// The power to which the odds of a common label are raised in a complete group.
pub const COMPLETE: f64 = 4.0;
/// The labels that the share of their holders counts as in that of a class.
pub const CLASS_BELIEF: f64 = 10.0;
/// The outliers that an input is expected to have where the others have none.
pub const FEWEST_OUTLIERS: f64 = 0.1;
/// The most labels and nodes of a beam search. The second is also the width of a mask.
pub const BEAM_SIZES: (usize, usize) = (24, 64);
/// The paths that it keeps, and the variants of one labelling that it gives.
pub const BEAM: (usize, usize) = (400, 4);

// A mean graph.

/// The labelled neighbours of a node that name its likely labels, and how many of those are weighed.
pub const VOTERS: usize = 16;
/// See [`VOTERS`].
pub const SHORTLIST: usize = 4;
/// The graphs that the usual spread of a weight counts as in that of one edge.
pub const USUAL_SPREAD: f64 = 4.0;
/// The least spread, and that which is expected before any is seen, as shares of that of all weights.
pub const SPREADS: (f64, f64) = (1e-3, 0.2);
/// The share of the weights that have nothing to do with their mean.
pub const WILD: f64 = 0.02;
