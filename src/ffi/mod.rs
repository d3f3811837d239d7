//! The C ABI, from which `include/pcgm.h` is generated.
//!
//! # Safety
//!
//! Every export has the same contract. A pointer is null or valid for what its type and the sizes
//! beside it say, text ends in a NUL, and a handle comes from this library and has not been freed.

#![allow(non_camel_case_types, clippy::missing_safety_doc)]

mod exports;
mod numbering;
mod pointers;
mod state;
mod status;
mod view;

pub use exports::*;
pub use state::shapes::{PCGM_SOURCE, PCGM_TARGET};
pub use state::watcher::{pcgm_progress, pcgm_progress_callback};
pub use status::*;
pub use view::*;
