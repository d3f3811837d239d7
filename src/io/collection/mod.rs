//! A collection's folder: its stored pairs, its tables, its plots and its meshes.

mod label;
mod plot;
mod store;
mod surfaces;
mod tables;

pub use label::Label;
pub use store::{PairStore, resume_collection};
pub use surfaces::{surface_files, write_surfaces};
pub use tables::{collection_files, write_collection};
