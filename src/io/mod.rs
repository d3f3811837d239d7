//! Files: meshes and point clouds, and the stored pairs, tables and plot of a collection.

pub(crate) mod collection;
pub(crate) mod file;
pub(crate) mod mesh;
pub(crate) mod text;

pub use collection::{Label, resume_collection, write_collection};
pub use mesh::write::write_ply;
pub use mesh::{parse_mesh, read_mesh, read_mesh_within};
