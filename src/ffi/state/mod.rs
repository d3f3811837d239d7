//! What a solver holds, and the jobs on it. Nothing here is exported but constants and types.

pub mod background;
pub mod carry;
pub mod couplings;
pub mod jobs;
pub mod landmarks;
pub mod many;
pub mod problem;
pub mod record;
pub mod shapes;
pub mod solver;
pub mod standing;
pub mod study;
pub mod watcher;
