//! The C ABI, from which `include/pcgm.h` is generated.
//!
//! # Safety
//!
//! Every export has the same contract. A pointer is null or valid for what its type and the sizes
//! beside it say, text ends in a NUL, and a handle comes from this library and has not been freed.

#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod collection;
mod handle;
mod inputs;
mod jobs;
mod landmarks;
mod meshes;
mod numbering;
mod options;
mod pointers;
mod record;
mod results;
mod running;
mod standing;
mod status;
mod view;

pub use collection::*;
pub use handle::*;
pub use inputs::*;
pub use jobs::*;
pub use landmarks::*;
pub use meshes::*;
pub use options::*;
pub use results::*;
pub use running::*;
pub use status::*;
pub use view::*;
