//! Backtracking over the parts of two labelled graphs that are exactly equal.

mod connected;
mod embedding;

pub use connected::largest_connected;
pub use embedding::embedding;
