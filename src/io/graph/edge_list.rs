//! A line for each edge: two names, and perhaps a weight.

use std::borrow::Cow;
use std::collections::HashMap;

use super::edge_columns::EdgeColumns;
use crate::base::{Error, Result, Run, SparseMatrix, memory};
use crate::io::rows::Rows;

/// The rows that are looked at to tell titles and a header from edges.
const FIRST_ROWS: usize = 32;

pub fn parse(bytes: &[u8], directed: bool, run: &Run) -> Result<(Vec<String>, SparseMatrix)> {
    let table = Rows::of_names(bytes, run)?;
    let (lines, length) = table.size();
    // At worst, every line brings two new names.
    run.require_memory("reading it", 5.0 * length as f64 + 240.0 * lines as f64)?;
    let mut first_rows: Vec<Vec<String>> = Vec::new();
    table.for_each(run, |_, cells| {
        first_rows.push(cells.iter().map(|cell| cell.to_lowercase()).collect());
        Ok(first_rows.len() < FIRST_ROWS)
    })?;
    let columns = EdgeColumns::find(&first_rows);

    let (mut numbers, mut entries) = (HashMap::<String, u32>::new(), memory::with_capacity(lines)?);
    let (mut row, mut is_weighted) = (0, false);
    table.for_each(run, |_, cells| {
        row += 1;
        if row > columns.skipped {
            let (names, weight) = columns.edge(cells)?;
            let [i, k] = names.map(node_name).map(|name| match numbers.get(&*name) {
                Some(&known) => known,
                None => {
                    let next = numbers.len() as u32;
                    *numbers.entry(name.into_owned()).or_insert(next)
                }
            });
            is_weighted |= weight.is_some();
            entries.push((i, k, weight.unwrap_or(1.0)));
        }
        Ok(true)
    })?;
    if entries.is_empty() {
        return Err(Error::Format("no line has an edge".into()));
    }
    let mut names = vec![String::new(); numbers.len()];
    numbers.into_iter().for_each(|(name, number)| names[number as usize] = name);
    let listed = SparseMatrix::from_entries_in((names.len(), names.len()), entries, run)?;
    let matrix = completed(&listed, &names, is_weighted, directed, run)?;
    Ok((names, matrix))
}

/// Without weights, a repeated edge counts once. So does an undirected one that is listed both ways.
fn completed(
    listed: &SparseMatrix,
    names: &[String],
    is_weighted: bool,
    directed: bool,
    run: &Run,
) -> Result<SparseMatrix> {
    let mut entries = memory::with_capacity(2 * listed.stored())?;
    for (count, (i, k, sum)) in listed.entries().enumerate() {
        run.check_at(count)?;
        let weight = if is_weighted { sum } else { 1.0 };
        entries.push((i, k, weight));
        let back = if directed { sum } else { listed.get(k as usize, i as usize) };
        if back == 0.0 && sum != 0.0 {
            entries.push((k, i, weight));
        } else if is_weighted && back != sum && sum != 0.0 {
            let (from, to) = (&names[i as usize], &names[k as usize]);
            return Err(Error::Format(format!(
                "the edge from {from} to {to} weighs {sum}, and the one back {back}; read the graph as directed"
            )));
        }
    }
    SparseMatrix::from_entries_in((names.len(), names.len()), entries, run)
}

/// A node's name. NumPy and MATLAB save whole numbers as reals, such as 1.7e+01.
pub fn node_name(cell: &str) -> Cow<'_, str> {
    let is_real = cell.ends_with(".0") || cell.contains("e+") || cell.ends_with(".000000");
    match is_real.then(|| cell.parse::<f64>()) {
        Some(Ok(value)) if value.fract() == 0.0 && value.abs() < 1e15 => value.to_string().into(),
        _ => cell.into(),
    }
}
