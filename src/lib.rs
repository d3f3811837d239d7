//! Matches two graphs, point sets or meshes with the concave relaxations of
//! "(Probably) Concave Graph Matching" (Maron and Lipman, NeurIPS 2018).
//!
//! Each job is one function at the root of the crate. The modules are the layers beneath them,
//! and each imports only from those listed before it.

pub mod base;
pub mod options;

pub mod assignment;
pub mod geometry;

pub mod concavity;
pub mod energy;

pub mod descent;
pub mod multistart;

pub mod graphs;
pub(crate) mod partial;

pub mod collection;
pub mod points;
pub mod shapes;

#[allow(unsafe_code)]
#[doc(hidden)]
pub mod ffi;
pub mod io;

pub use base::{
    AnyMatrix, Cancel, Error, Matching, Matrix, MatrixRef, Progress, Result, SparseMatrix,
    StopReason, UNMATCHED,
};
pub use collection::{Collection, match_collection};
pub use concavity::ConvexityBound;
pub use energy::Gauge;
pub use geometry::{Kernel, Mesh};
pub use graphs::{
    Match, concave_search, frank_wolfe, linear_assignment, match_graphs, solve_qap, solve_quadratic,
};
pub use graphs::{convexity_bound, convexity_bound_from_eigenvalues, convexity_bound_from_hessian};
pub use io::read_mesh;
pub use options::Options;
pub use points::{PointMatch, match_points};
pub use shapes::{PreparedShape, ShapeMatch, match_prepared, match_shapes};
