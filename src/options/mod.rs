//! The options of all jobs, and the one table that describes them.

mod table;
mod values;

pub use table::{OPTIONS, OptionKind, OptionSpec, OptionValue};
pub use values::{Metric, Mirror, Options, Protocol, Scale, Strategy};
