//! Graphs in edge lists and Matrix Market files.

mod edge_columns;
mod edge_list;
mod matrix_market;

use std::path::Path;

pub use edge_list::node_name;

use super::file::{in_file, load};
use super::text::plain_bytes;
use crate::base::{Result, Run, SparseMatrix};

/// A graph as a file holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedGraph {
    /// The name of each node. In a Matrix Market file it is the node's number, from 1.
    pub names: Vec<String>,
    /// The weight of the edge from each node to each.
    pub matrix: SparseMatrix,
}

/// Reads an edge list or a Matrix Market file. An edge of a list runs both ways unless it is
/// `directed`; a matrix says that itself.
pub fn read_graph(path: impl AsRef<Path>, directed: bool) -> Result<NamedGraph> {
    read_graph_within(path, directed, &Run::serial())
}

/// [`read_graph`] within the limits of a job.
pub fn read_graph_within(path: impl AsRef<Path>, directed: bool, run: &Run) -> Result<NamedGraph> {
    let read = || {
        let bytes = load(path.as_ref(), run)?;
        let (names, matrix) = match matrix_market::is_one(plain_bytes(&bytes)?) {
            true => matrix_market::parse(&bytes, run)?,
            false => edge_list::parse(&bytes, directed, run)?,
        };
        Ok(NamedGraph { names, matrix })
    };
    read().map_err(|error| in_file(path.as_ref(), error))
}
