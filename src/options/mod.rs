//! The options of all jobs, and the one table that describes them.

mod checks;
mod choices;
mod job;
mod table;
mod value;

pub use choices::*;
pub use job::Job;
pub use table::{OPTIONS, OptionSpec, Options};
pub use value::{Candidates, OptionKind, OptionValue};
