//! Delimited texts: their rows and cells, and what their headers say of the columns.

mod header;
mod points;
mod row;
mod split;

pub(super) use header::{Header, TextTable, has_word};
pub(super) use points::{PointColumns, require_no_totals};
pub use row::Row;
pub(super) use row::{TOP_ROWS, coordinate, counts_up, is_number, split_outside_quotes};
pub use split::Rows;
pub(super) use split::{comments, starts_attributes};
