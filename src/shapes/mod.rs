//! Matching meshes and point clouds.
//!
//! Each shape is reduced to nodes and samples (`prepare`). The concave solver races many starts on
//! the samples (`search`), and the best becomes a map of every vertex (`refine`).

mod creature;
mod job;
mod prepare;
mod refine;
mod result;
mod search;
mod settings;

pub use creature::{Creature, creature};
pub use job::{match_prepared, match_shapes, match_within};
pub use prepare::prepared::PreparedShape;
pub use prepare::sampled::{SampledKernel, sample_kernel};
pub use result::{RunnerUp, ShapeMatch, VertexMap};
