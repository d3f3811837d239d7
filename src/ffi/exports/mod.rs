//! The exported functions, which check their arguments and then work on the state.

mod carry;
mod collection;
mod couplings;
mod handle;
mod inputs;
mod jobs;
mod landmarks;
mod many;
mod meshes;
mod options;
mod results;
mod running;

pub use carry::*;
pub use collection::*;
pub use couplings::*;
pub use handle::*;
pub use inputs::*;
pub use jobs::*;
pub use landmarks::*;
pub use many::*;
pub use meshes::*;
pub use options::*;
pub use results::*;
pub use running::*;
