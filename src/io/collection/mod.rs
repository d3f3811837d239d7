//! A collection's folder: its stored pairs, its tables and its plots.

mod label;
mod plot;
mod store;
mod tables;

pub use label::Label;
pub use store::{PairStore, resume_collection};
pub use tables::{COLLECTION_FILES, write_collection};
