//! The tuned numbers for look-alikes. The cars of `benches/photos.py` set them, but for every third
//! pair, which was held out.
//!
//! "Without" gives the points right on all 30 pairs with 10 outliers a side, where the whole search
//! has 87% and the models alone 55%. A number with no figure has not been measured alone.

/// The sizes that are tried. Time grows with their square.
pub const POINTS: std::ops::RangeInclusive<usize> = 12..=80;
/// A model that leaves less noise than this, over the root of the number of points, needs no second
/// opinion. That is about a seventh of the gap between them.
pub const CLOSE: f64 = 0.17;

/// How fast an edge's weight falls as it passes by a point, and with its rank among the neighbours.
pub const GAP_POWER: i32 = 2;
/// See [`GAP_POWER`].
pub const RANK_POWER: f64 = 0.4;
/// Edges of less weight are dropped, for speed.
pub const FAINTEST: f64 = 0.25;
/// How fast an edge's earning falls with the log of the ratio of lengths, and with the angle in
/// radians. A change of view alters lengths more than directions.
pub const LENGTH_RATE: f32 = 0.33;
/// See [`LENGTH_RATE`].
pub const ANGLE_RATE: f32 = 0.7;
/// What a unit of descriptor cost counts beside the edges. The cars have none, so it is a guess.
pub const COST_WEIGHT: f32 = 0.4;

/// The turns that are started from.
pub const TURNS: usize = 12;
/// The steps of a soft map, and its sharpness at the first and at the last.
pub const SOFT_STEPS: usize = 30;
/// See [`SOFT_STEPS`].
pub const SHARPNESS: (f32, f32) = (1.3, 3.0);
/// How strongly a soft map is first drawn to the same place in the outline. It helps among outliers.
/// Without it: 83%.
pub const OUTLINE_PULL: f32 = 0.7;
/// The rounds after the first, the maps that survive each, and the new starts at each one's turn.
/// Without those rounds: 71%; with one: 85%; without the new starts: 84%.
pub const ROUNDS: usize = 2;
/// See [`ROUNDS`].
pub const SURVIVORS: usize = 3;
/// See [`ROUNDS`].
pub const RESTARTS: usize = 2;
/// The noise that makes those starts differ.
pub const NOISE: f32 = 0.5;
/// The sweeps of exchanges in those rounds, and the temperatures of the first and the last. Above
/// about 0.45 a map melts. Without them: 83%.
pub const SWEEPS: usize = 30;
/// See [`SWEEPS`].
pub const TEMPERATURES: (f32, f32) = (0.4, 0.3);

/// The share of a copy's earnings that unrelated sets reach: the first number, less the second times
/// the log of their size. Fitted to uniform sets of 12 to 60 points.
pub const CHANCE: (f64, f64) = (0.75, 0.075);
/// The log odds of a match: a constant, and the weight of its share beyond chance plus its lead over
/// a different map. None of 53 unrelated pairs, of cars, houses and random points, passed 0.
pub const MATCH_ODDS: (f64, f64) = (-7.5, 30.0);
/// With lower log odds, a match does not even replace a hypothesis that chance explains.
pub const LEAST_ODDS: f64 = -3.5;
/// The log odds of a pair: a constant, and the weights of its own share and of the agreement of the
/// other maps. A logistic regression gave them.
pub const PAIR_ODDS: [f64; 3] = [-9.7, 12.3, 4.4];
/// Another map's vote falls by 1/e if it earns this share less than the best.
pub const VOTE_WIDTH: f64 = 0.03;
/// A pair with lower log odds is dropped. That drops half of the false pairs, and 1% of the true.
pub const LEAST_PAIR_ODDS: f64 = -1.2;
