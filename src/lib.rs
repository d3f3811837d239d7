//! Matches two graphs, point sets or meshes with the concave relaxations of
//! "(Probably) Concave Graph Matching" (Maron and Lipman, NeurIPS 2018).
//!
//! Each job is one function, which takes its input and [`Options`], and gives a result or an
//! [`Error`].
//!
//! ```
//! let pair = pcgm::creature(2000)?;
//! let found = pcgm::match_shapes(&pair.source, &pair.target, &pcgm::Options::default())?;
//! assert_eq!(found.map.len(), pair.source.vertices.len());
//! # Ok::<(), pcgm::Error>(())
//! ```

#![cfg_attr(test, allow(dead_code, unused_imports))]

// A module imports only from its own group and those above it, and never in a circle.
mod base;

mod options;

mod assignment;
mod geometry;

mod concavity;
mod problem;

mod solve;

mod registration;

mod graphs;

mod couplings;
mod points;
mod shapes;

mod collection;
mod scans;

mod landmarks;
mod many;

pub mod io;

// The exports reach all the code, which the unit tests would then compile for nothing.
#[cfg(not(test))]
#[allow(unsafe_code)]
#[doc(hidden)]
pub mod ffi;
#[doc(hidden)]
pub mod internal;

pub use base::{
    AnyMatrix, Cancel, Error, Matching, Matrix, MatrixRef, Message, Progress, ProgressCallback,
    Result, Run, SparseMatrix, StopReason, UNMATCHED,
};
pub use collection::{
    Collection, match_collection, match_collection_with_template, match_pairs, merge_pairs,
};
pub use collection::{Item, distance_matrix, pair_distances};
pub use concavity::ConvexityBound;
pub use couplings::{Coupling, gromov_wasserstein};
pub use geometry::{Mesh, RepairReport};
pub use graphs::{EditPath, common_subgraph, edit_distance};
pub use graphs::{
    Match, concave_search, frank_wolfe, linear_assignment, match_graphs, solve_qap, solve_quadratic,
};
pub use graphs::{convexity_bound, convexity_bound_from_eigenvalues, convexity_bound_from_hessian};
pub use io::{Appearance, Material, read_mesh, read_painted_mesh, write_mesh};
pub use io::{Landmarks, read_landmarks, write_landmarks};
pub use landmarks::{LandmarkTransfer, transfer_landmarks};
pub use many::{Labelling, ScanPoses, align_many_scans, match_many_graphs, match_many_points};
pub use many::{Many, Plan, match_planned, plan_pairs};
pub use many::{align_many_scans_knowing, match_many_graphs_knowing, match_many_points_knowing};
pub use options::{
    Candidates, EnergyKind, Kernel, Metric, Mirror, Model, OptionValue, Options, PairJob, Protocol,
    Scale, Strategy,
};
pub use points::{PointMatch, match_points};
pub use problem::labelled::{Edit, EditKind};
pub use scans::{Alignment, align_scans};
pub use shapes::{Carrier, FaceUv};
pub use shapes::{Creature, Part, PreparedShape, RunnerUp, SampledKernel, ShapeMatch, VertexMap};
pub use shapes::{creature, match_prepared, match_shapes, sample_kernel};
