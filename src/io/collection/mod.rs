//! A collection's folder: its stored pairs, its tables, its plots and its meshes.

mod folder;
mod label;
mod names;
mod plot;
mod store;
mod surfaces;
mod tables;
mod unlisted;

pub use folder::{StudyFolder, write_collection};
pub use label::Label;
pub use store::{PairStore, resume_collection};
