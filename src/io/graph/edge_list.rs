//! A line for each edge: two names, and perhaps a weight.

use std::collections::HashMap;

use super::rows::{NameTable, node_name};
use crate::base::{Error, Result, Run, SparseMatrix, memory};

const SOURCE_WORDS: [&str; 7] = ["source", "src", "from", "start", "tail", "pre", "fromnodeid"];
const TARGET_WORDS: [&str; 9] =
    ["target", "tgt", "dst", "dest", "to", "end", "head", "post", "tonodeid"];
/// These head both columns, with 1 and 2 or with A and B.
const NODE_WORDS: [&str; 8] =
    ["node", "vertex", "id", "name", "gene", "protein", "user", "interactor"];
const WEIGHT_WORDS: [&str; 6] = ["weight", "weights", "value", "score", "count", "strength"];
/// A column of numbers under one of these is no weight.
const OTHER_WORDS: [&str; 8] = ["time", "timestamp", "date", "year", "id", "key", "type", "label"];
/// The rows that are looked at to tell titles and a header from edges.
const FIRST_ROWS: usize = 32;

/// Where the edges are in a table.
struct EdgeColumns {
    /// The rows before the first edge.
    skipped: usize,
    ends: [usize; 2],
    weight: Option<usize>,
    /// Whether a header says that every edge has a weight.
    needs_weight: bool,
}

pub fn parse(bytes: &[u8], directed: bool, run: &Run) -> Result<(Vec<String>, SparseMatrix)> {
    let table = NameTable::new(bytes, run)?;
    let (lines, length) = table.size();
    // At worst, every line brings two new names.
    run.require_memory("reading it", 5.0 * length as f64 + 240.0 * lines as f64)?;
    let mut first_rows: Vec<Vec<String>> = Vec::new();
    table.for_each(run, |cells| {
        first_rows.push(cells.iter().map(|cell| cell.to_lowercase()).collect());
        Ok(first_rows.len() < FIRST_ROWS)
    })?;
    let columns = EdgeColumns::find(&first_rows);

    let (mut numbers, mut entries) = (HashMap::<String, u32>::new(), memory::with_capacity(lines)?);
    let (mut row, mut is_weighted) = (0, false);
    table.for_each(run, |cells| {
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

fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok()
}

fn words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

fn column_of(header: &[String], known: &[&str]) -> Option<usize> {
    header.iter().position(|cell| words(cell).any(|word| known.contains(&word)))
}

/// The two columns that a row calls the ends of an edge.
fn headed_ends(row: &[String]) -> Option<[usize; 2]> {
    let is_marked = |cell: &str, marks: [char; 2]| {
        cell.strip_suffix(marks)
            .is_some_and(|stem| NODE_WORDS.contains(&stem.trim_end_matches(['_', ' ', '.', '-'])))
    };
    let marked = |marks| row.iter().position(|cell| is_marked(cell, marks));
    let source = column_of(row, &SOURCE_WORDS).or(marked(['1', 'a']))?;
    let target = column_of(row, &TARGET_WORDS).or(marked(['2', 'b']))?;
    (source != target).then_some([source, target])
}

impl EdgeColumns {
    fn find(rows: &[Vec<String>]) -> Self {
        let Some(last) = rows.last() else {
            return Self { skipped: 0, ends: [0, 1], weight: None, needs_weight: false };
        };
        let is_numbered =
            |row: &[String]| row.len() > 1 && row[..2].iter().all(|cell| is_number(cell));
        let is_weighted = |row: &[String]| row.get(2).is_some_and(|cell| is_number(cell));
        let all_numbered =
            rows.iter().skip_while(|row| !is_numbered(row)).all(|row| is_numbered(row))
                && is_numbered(last);
        // Nodes may be called "node1" and "node2", but then they are likely to come again.
        let recurs = |at: usize, column: usize| {
            rows[at + 1..].iter().any(|later| later.contains(&rows[at][column]))
        };
        let is_header = |at: usize| {
            headed_ends(&rows[at]).is_some_and(|ends| !ends.iter().any(|&end| recurs(at, end)))
        };
        let is_title = |at: usize| match &rows[at][..] {
            [] | [_] => true,
            [first, ..] if first.is_empty() => at == 0,
            _ if is_header(at) => true,
            [first, second, ..] if all_numbered => !is_number(first) && !is_number(second),
            [_, _, third, ..] if is_weighted(last) && !recurs(at, 0) && !recurs(at, 1) => {
                third.starts_with(char::is_alphabetic) && !is_number(third)
            }
            _ => false,
        };
        let titles = (0..rows.len() - 1).take_while(|&at| is_title(at)).count();
        // Whatever follows a known header is an edge, or a mistake that must be reported.
        let skipped = (0..titles).find(|&at| is_header(at)).map_or(titles, |header| header + 1);
        let mut header = rows[..skipped].last().cloned().unwrap_or_default();
        // R has no cell above its row names, and pandas an empty one.
        if header.len() + 1 == last.len()
            && (headed_ends(&header).is_some() || header == ["v1", "v2"])
        {
            header.insert(0, String::new());
        }
        if header.len() != last.len() && headed_ends(&header).is_none() {
            return Self { skipped, ends: [0, 1], weight: Some(2), needs_weight: false };
        }
        let first = header.iter().take_while(|cell| cell.is_empty()).count();
        let ends = headed_ends(&header).unwrap_or([first, first + 1]);
        let others: Vec<usize> =
            (first..header.len()).filter(|column| !ends.contains(column)).collect();
        let is_named =
            |column: usize, known: &[&str]| column_of(&header[column..=column], known).is_some();
        let lone = match others[..] {
            [only]
                if last.get(only).is_some_and(|cell| is_number(cell))
                    && !is_named(only, &OTHER_WORDS) =>
            {
                Some(only)
            }
            _ => None,
        };
        let weight = others.into_iter().find(|&column| is_named(column, &WEIGHT_WORDS)).or(lone);
        Self { skipped, ends, weight, needs_weight: weight.is_some() }
    }

    /// The names and the weight in a row.
    fn edge<'a>(
        &self,
        cells: &[&'a str],
    ) -> std::result::Result<([&'a str; 2], Option<f64>), String> {
        let [Some(&source), Some(&target)] =
            self.ends.map(|column| cells.get(column).filter(|cell| !cell.is_empty()))
        else {
            return Err(format!("an edge needs two names, but the line has {:?}", cells.join(" ")));
        };
        let weight = match self.weight.and_then(|column| cells.get(column..)).unwrap_or_default() {
            [] if self.needs_weight => return Err("the weight is missing".into()),
            [] => None,
            // The attributes that NetworkX writes.
            attributes @ [first, ..] if first.starts_with('{') => {
                let text = attributes.join(" ");
                let value = text
                    .split_once("'weight':")
                    .and_then(|(_, rest)| rest.split([',', '}']).next());
                value
                    .map(|value| {
                        weight(
                            value
                                .trim()
                                .trim_end_matches(')')
                                .rsplit('(')
                                .next()
                                .unwrap_or_default(),
                        )
                    })
                    .transpose()?
            }
            [first, ..] => Some(weight(first)?),
        };
        Ok(([source, target], weight))
    }
}

fn weight(cell: &str) -> std::result::Result<f64, String> {
    cell.parse().ok().filter(|weight: &f64| weight.is_finite()).ok_or_else(|| {
        format!("{cell:?} is not a weight like 1234.5; if it is none, add a header with \"source\" and \"target\"")
    })
}
