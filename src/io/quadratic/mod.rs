//! The files in which benchmarks of graph matching come.

mod dd;
mod qaplib;

use std::path::Path;

use super::file::{in_file, load};
use super::text::{Text, number};
use crate::base::{Matrix, Result, Run, SparseMatrix};

/// A problem as a file holds it.
#[derive(Clone, Debug, PartialEq)]
pub enum QuadraticFile {
    /// A `.dd` file, for [`solve_quadratic`](crate::solve_quadratic) with a partial matching.
    Pairwise {
        /// The costs between two pairs.
        quadratic: SparseMatrix,
        /// The cost of each pair, which is +infinity unless it is listed.
        linear: Matrix,
    },
    /// QAPLIB's `.dat`, for [`solve_qap`](crate::solve_qap).
    Assignment {
        /// The first matrix.
        flows: Matrix,
        /// The second.
        distances: Matrix,
        /// A third, if there is one.
        linear: Option<Matrix>,
    },
}

/// Reads a `.dd` or a QAPLIB file, which it tells apart by their content.
pub fn read_quadratic(path: impl AsRef<Path>, run: &Run) -> Result<QuadraticFile> {
    let read = || {
        let bytes = load(path.as_ref(), run)?;
        run.require_memory("reading it", 16.0 * bytes.len() as f64)?;
        let mut text = Text::new(&bytes, run)?;
        text.require_line("a problem")?;
        match text.clone().word().and_then(number) {
            Some(_) => qaplib::parse(text, bytes.len()),
            None => dd::parse(text, bytes.len(), run),
        }
    };
    read().map_err(|error| in_file(path.as_ref(), error))
}

fn finite(text: &mut Text, what: &str) -> Result<f64> {
    match text.number(what)? {
        value if value.is_finite() => Ok(value),
        value => Err(text.error(format_args!("{what} is {value}, but must be finite"))),
    }
}
