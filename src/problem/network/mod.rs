//! A problem between graphs in which most pairs of nodes have no edge, in time and memory that
//! follow the edges. The searches on it keep as many links as they can. Two links agree by
//! 2ab / (a² + b²), so that no heavy edge outweighs the rest.

mod derived;
mod features;
mod gradient;
mod graph;
mod map;
mod pair;

pub use super::tuning::WINDOW;
pub use derived::{reach, sharpened, skeletons, widened};
pub use gradient::{GradientRow, Supported, keep_first};
pub use graph::{Graph, agreement};
pub use map::NetworkMap;
pub use pair::Network;
