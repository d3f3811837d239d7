//! A collection's folder: its stored pairs, its tables, its plots and its meshes.

mod label;
mod plot;
mod store;
mod surfaces;
mod tables;

use std::path::PathBuf;

pub use label::Label;
pub use store::{PairStore, resume_collection};
pub use surfaces::write_surfaces;
pub use tables::write_collection;

/// The files, below a study's folder, that [`write_collection`] and [`write_surfaces`] write.
pub fn study_files(labels: &[Label]) -> impl Iterator<Item = PathBuf> {
    tables::collection_files().map(PathBuf::from).chain(surfaces::surface_files(labels))
}
