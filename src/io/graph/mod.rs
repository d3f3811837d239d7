//! Graphs in edge lists, adjacency tables and lists, and Matrix Market files.

mod adjacency;
mod edge_columns;
mod edge_list;
mod edge_titles;
mod edge_words;
mod edges;
mod matrix_market;
mod weight;

use std::path::Path;

pub use edges::node_name;

use super::file::{in_file, load};
use super::rows::Rows;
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

/// Reads an edge list, an adjacency table or list, or a Matrix Market file. An edge of a list runs
/// both ways unless it is `directed`; a table or a matrix says that itself.
pub fn read_graph(path: impl AsRef<Path>, directed: bool) -> Result<NamedGraph> {
    read_graph_within(path, directed, &Run::serial())
}

/// [`read_graph`] within the limits of a job.
pub fn read_graph_within(path: impl AsRef<Path>, directed: bool, run: &Run) -> Result<NamedGraph> {
    let read = || {
        let bytes = load(path.as_ref(), run)?;
        let (names, matrix) = match matrix_market::is_one(plain_bytes(&bytes)?) {
            true => matrix_market::parse(&bytes, run)?,
            false => parse_named(&bytes, directed, run)?,
        };
        Ok(NamedGraph { names, matrix })
    };
    read().map_err(|error| in_file(path.as_ref(), error))
}

fn parse_named(bytes: &[u8], directed: bool, run: &Run) -> Result<(Vec<String>, SparseMatrix)> {
    let rows = Rows::of_names(bytes, run)?;
    let (lines, length) = rows.size();
    // At worst, every line brings two new names.
    run.require_memory("reading it", 5.0 * length as f64 + 240.0 * lines as f64)?;
    let top = rows.top(run)?;
    if adjacency::is_list(&top) {
        adjacency::parse_list(&rows, run)?.finish(directed, run)
    } else if let Some(header) = adjacency::table_header(&top) {
        adjacency::parse_table(&rows, header, run)?.finish(true, run)
    } else {
        edge_list::parse(&rows, &top, directed, run)?.finish(directed, run)
    }
}
