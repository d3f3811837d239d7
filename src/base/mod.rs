//! What every layer shares: errors, matrices, limits, threads and vector kernels.

mod bucket_queue;
mod budget;
mod choice;
mod conjugate_gradients;
mod error;
mod lists;
mod machine;
mod matching;
mod matrix;
pub mod memory;
mod message;
mod order;
mod outer_products;
mod product;
mod quantile;
pub mod random;
mod record;
mod room;
mod run;
mod sparse;
mod stop;
pub mod vector;
mod workers;

pub use bucket_queue::BucketQueue;
pub use budget::holding;
pub use choice::NamedChoice;
pub(crate) use choice::choice;
pub use conjugate_gradients::conjugate_gradients;
pub(crate) use error::invalid;
pub use error::{Error, Result, or_if_stopped};
pub use lists::{Lists, gather};
pub use matching::{Matching, UNMATCHED, inverse_map, matched_pairs, moved};
pub use matrix::Matrix;
pub(crate) use message::message;
pub use message::{Message, Position};
pub use order::Order;
pub use outer_products::{OuterProduct, OuterProducts};
pub use product::{Factor, multiply, multiply_add};
pub use quantile::quantile;
pub(crate) use record::record;
pub use record::{
    Entry, FieldType, Listed, NamedArray, Recorded, Schema, SchemaField, Values, field_name,
};
pub use run::{Limits, Progress, ProgressCallback, Run};
pub use sparse::{AnyMatrix, MatrixRef, SparseMatrix};
pub use stop::{Cancel, StopReason};
