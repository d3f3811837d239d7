//! The tuned numbers that describe a problem, under what shows a change in them.

// Huge values: the cases of `tests/graphs/huge_values.rs`.

/// Magnitudes up to this many octaves apart, and one more, need no second search.
pub const HARMLESS_GAP: usize = 2;
/// The octaves to which gaps between magnitudes are narrowed, one search for each. At the first
/// the small values show best, and at the second the large ones come first as they should.
pub const GAP_WIDTHS: [usize; 2] = [1, 8];

// Networks: `benches/networks.py`.

/// A hub supports only this many of its neighbours, those nearest in degree. It bounds the time.
pub const WINDOW: usize = 64;
/// The unlikeness of two nodes that is as bad as a lost link. That of unrelated nodes is about 2.
pub const COST_IN_UNLIKENESS: f32 = 4.0;
/// The most links a node has, on average, in a graph that is made from another. More see farther,
/// and their time grows with the square.
pub const WIDEST: usize = 40;
/// Values are tied if a quarter of the gaps between them hold this share of their range. For
/// uniform values it is 0.6.
pub const TIED: f64 = 0.9;
/// After witnesses of this weight together, one with over so many links names no further targets.
pub const NAMING: (f32, usize) = (2.5, 48);

// Sparse terms: `benches/labelled.py`.

/// The temperatures of the relaxation suit sources that have terms with so many others.
pub const SPARSE_ROWS: f64 = 2.5;
