//! A line for each edge: two names, and perhaps a weight.

use super::adjacency::{require_no_broken_table, require_no_list, require_no_matrix};
use super::edge_columns::EdgeColumns;
use super::edges::NamedEdges;
use crate::base::{Result, Run};
use crate::io::rows::{Rows, TextTable};

/// What KONECT's first line calls a network, as in "% sym unweighted".
#[derive(Clone, Copy, PartialEq)]
enum KonectKind {
    /// Each line is an edge of its own, whichever way round.
    Undirected,
    Directed,
    /// The two columns number two kinds of node, each from 1.
    Bipartite,
}

pub fn parse(rows: &Rows, top: &TextTable, directed: bool, run: &Run) -> Result<NamedEdges> {
    let (columns, kind) = (EdgeColumns::find(top)?, konect_kind(top));
    if !columns.are_named && kind.is_none() {
        require_no_list(rows, top, columns.skipped, run)?;
        require_no_matrix(top, &columns)?;
        require_no_broken_table(top)?;
    }
    let (mut edges, mut row) = (NamedEdges::new(rows.size().0)?, 0);
    rows.for_each(run, |_, cells| {
        row += 1;
        if row > columns.skipped {
            let ([source, target], weight) = columns.edge(cells)?;
            let mut ends = match kind {
                Some(KonectKind::Bipartite) => {
                    [format!("L{source}"), format!("R{target}")].map(|name| edges.node(&name))
                }
                _ => [source, target].map(|name| edges.node(name)),
            };
            if kind == Some(KonectKind::Undirected) && !directed {
                ends.sort();
            }
            edges.add(ends, weight);
        }
        Ok(true)
    })?;
    Ok(edges)
}

fn konect_kind(top: &TextTable) -> Option<KonectKind> {
    let words = top.comments.first()?.cells[0].strip_prefix('%')?;
    match words.split_whitespace().next()? {
        "sym" => Some(KonectKind::Undirected),
        "asym" => Some(KonectKind::Directed),
        "bip" => Some(KonectKind::Bipartite),
        _ => None,
    }
}
