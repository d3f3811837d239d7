//! Files: meshes and point clouds, graphs, quadratic problems, landmarks, and the folder of a collection.

pub(crate) mod collection;
pub(crate) mod file;
pub(crate) mod graph;
mod landmarks;
pub(crate) mod mesh;
pub(crate) mod outputs;
pub(crate) mod picture;
mod quadratic;
pub(crate) mod rows;
mod spreadsheet;
pub(crate) mod text;
pub(crate) mod transfer;

pub use collection::{Label, resume_collection, write_collection};
pub use graph::{NamedGraph, read_graph, read_graph_within};
pub use landmarks::{
    Landmarks, parse_landmarks, read_landmarks, read_landmarks_within, write_landmarks,
};
pub use mesh::appearance::Appearance;
pub use mesh::folder::mesh_files;
pub use mesh::material::Material;
pub use mesh::write::{write_mesh, write_ply};
pub use mesh::{parse_mesh, parse_painted_mesh, read_mesh, read_mesh_within};
pub use mesh::{read_painted_mesh, read_painted_mesh_within};
pub use outputs::{Notice, Notices};
pub use quadratic::{QuadraticFile, read_quadratic};
pub use transfer::{LANDMARK_FORMATS, TransferBatch, TransferFiles, transfer_files};
