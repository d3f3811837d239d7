//! The options whose files name the nodes of graphs.

use std::collections::HashMap;
use std::path::Path;

use pcgm::internal::{Rows, node_name};
use pcgm::io::{NamedGraph, read_graph_within};
use pcgm::{Matrix, Options, Result, Run, UNMATCHED};

use crate::arguments::{BY_NAME, by_name};
use crate::errors::{file_error, read_file};
use crate::numbers::{Features, set_descriptors};
use crate::session::Session;

/// `name` as it must be written to read back as it was meant.
pub fn quoted(name: &str) -> String {
    match name.contains(|c: char| c.is_whitespace() || "\"#%/,;|".contains(c)) {
        true => format!("\"{}\"", name.replace('"', "\"\"")),
        false => name.to_owned(),
    }
}

/// The options, with those whose files name nodes. Each side's nodes have these `names`.
pub fn with_named_options(session: &Session, names: [&[String]; 2], run: &Run) -> Result<Options> {
    let file = |name: &str| session.paths(&by_name(name)).pop();
    if BY_NAME.iter().all(|(name, _)| file(name).is_none()) {
        return Ok(session.options(0.0, 1.0));
    }
    let numbers = names.map(|names| names.iter().map(String::as_str).zip(0..).collect());
    let pairs = |name| file(name).map(|path| read_pairs(path, &numbers, run)).transpose();
    let descriptors = |name, side: usize| {
        let read = |path| read_descriptors(path, names[side], &numbers[side], run);
        file(name).map(read).transpose()
    };
    let start = pairs("start")?.map(|pairs| {
        let mut map = vec![UNMATCHED; names[0].len()];
        pairs.into_iter().for_each(|[i, j]| map[i as usize] = j);
        map
    });
    let mut options = Options {
        fixed: pairs("fixed")?.unwrap_or_default(),
        candidates: pairs("candidates")?.map(Into::into),
        start,
        ..session.options(0.0, 1.0)
    };
    let both = [descriptors("source_descriptors", 0)?, descriptors("target_descriptors", 1)?];
    set_descriptors(&mut options, both).map(|()| options)
}

/// A file of pairs has the form of a directed edge list.
fn read_pairs(path: &Path, numbers: &[HashMap<&str, u32>; 2], run: &Run) -> Result<Vec<[u32; 2]>> {
    let NamedGraph { names, matrix } = read_graph_within(path, true, run)?;
    let number = |side: usize, node: u32| {
        let (name, role) = (names[node as usize].as_str(), ["source", "target"][side]);
        let unknown = || file_error(path, format_args!("the {role} has no node {name:?}"));
        numbers[side].get(name).copied().ok_or_else(unknown)
    };
    matrix.entries().map(|(i, j, _)| Ok([number(0, i)?, number(1, j)?])).collect()
}

/// A row for each node: its name, and then numbers. Rows of other names are passed over, and one
/// of words above the first node is the header.
fn read_descriptors(
    path: &Path,
    names: &[String],
    numbers: &HashMap<&str, u32>,
    run: &Run,
) -> Result<Features> {
    let (mut rows, mut width, mut header) = (vec![None; names.len()], None, Vec::new());
    let take = |_, cells: &[&str]| {
        let Some(&node) = numbers.get(&*node_name(cells[0])) else {
            if width.is_none() && cells[1..].iter().all(|cell| cell.parse::<f64>().is_err()) {
                header = cells[1..].iter().map(|cell| node_name(cell).to_lowercase()).collect();
            }
            return Ok(true);
        };
        let parse =
            |cell: &&str| cell.parse().map_err(|_| format!("{cell:?} is not a number like 1234.5"));
        let row = cells[1..].iter().map(parse).collect::<std::result::Result<Vec<f64>, _>>()?;
        let (count, expected) = (row.len(), *width.get_or_insert(row.len()));
        match rows[node as usize].replace(row) {
            Some(_) => Err(format!("a second row for {:?}", cells[0])),
            None if count != expected => {
                Err(format!("{count} numbers, but earlier lines have {expected}"))
            }
            None => Ok(true),
        }
    };
    read_file(path, |bytes| Rows::of_names(bytes, run)?.for_each(run, take))?;
    if let Some(node) = rows.iter().position(Option::is_none) {
        let name = &names[node];
        return Err(file_error(path, format_args!("no row begins with the node {name:?}")));
    }
    let values = rows.into_iter().flatten().flatten().collect();
    Ok(Features {
        names: header,
        values: Matrix::from_vec(names.len(), width.unwrap_or(0), values)?,
    })
}
