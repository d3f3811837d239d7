//! Meshes, geodesics, sampling and kernels.
//!
//! A caller's [`Mesh`] is first [`Repaired`], then reduced to a [`Surface`] of a few thousand
//! nodes. Only those two steps see every vertex.

mod axes;
mod bisection;
mod bridges;
mod cells;
mod cloud;
mod crumbs;
mod geodesic;
mod inner_walls;
mod kernel;
mod locate;
mod mesh;
mod nearest;
mod pieces;
mod projection;
mod repair;
mod report;
mod roughness;
mod sampling;
mod spectrum;
mod spikes;
mod strays;
mod subdivision;
mod surface;
mod tips;
mod unfolding;
mod weld;
mod winding;

pub use axes::{principal_axes, second_moment};
pub use bisection::{Bisection, centroid};
pub use cells::in_cells;
pub use cloud::Plane;
pub use geodesic::{Graph, geodesic_distances, spread, walk_downhill};
pub(crate) use locate::nearest_in_triangle;
pub use locate::{Location, Locator};
pub use mesh::{Mesh, Point, area_normal, direction, squared_distance};
pub use nearest::PointTree;
pub use pieces::Pieces;
pub use projection::Projector;
pub use repair::{Cleaning, Repaired};
pub use report::RepairReport;
pub use sampling::{farthest_by, spread_nodes, spread_sample};
pub use spectrum::Spectrum;
pub use surface::Surface;
pub use tips::Relief;
pub use unfolding::{is_torn, unfold};
pub use weld::weld_vertices;
