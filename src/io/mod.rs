//! Files: meshes in OFF, OBJ, PLY and STL, and the stored pairs, tables and plot of a collection.

mod builder;
mod collection;
mod obj;
mod off;
mod ply;
mod ply_header;
mod read;
mod stl;
mod text;
mod write;

pub use builder::{MOST_TRIANGLES, MOST_VERTICES};
pub use collection::{COLLECTION_FILES, Label, PairStore, resume_collection, write_collection};
pub use read::{MOST_FILE_BYTES, is_mesh_name, parse_mesh, read_mesh, read_mesh_within};
pub use write::{write_file, write_ply};
