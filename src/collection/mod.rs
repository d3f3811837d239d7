//! Matching all pairs of a collection, and the shape space that they span.
//!
//! A [`CollectionJob`] has three steps. It prepares each shape as a [`Specimen`]. It matches pairs,
//! each on its own, into [`PairResults`], which alone are stored and sent between machines. Then it
//! mends the pairs that disagree with their neighbours, and sums up in a [`Collection`].

mod alignment;
mod bending;
mod embedding;
mod job;
mod mending;
mod poses;
mod records;
mod result;
mod rigid;
mod settings;
mod specimen;
mod surface_fit;

pub use job::{CollectionJob, all_pairs, match_collection, match_pairs, merge_pairs};
pub use records::PairResults;
pub use result::Collection;
pub use specimen::Specimen;
