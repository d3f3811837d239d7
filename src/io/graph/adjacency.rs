//! Adjacency tables and lists. They are read where the file says what it is. Where it only looks
//! like one, it is refused, since it would pass for an edge list.

use std::collections::{HashMap, HashSet};

use super::edge_columns::EdgeColumns;
use super::edge_words::WEIGHT_WORDS;
use super::edges::NamedEdges;
use super::weight::{split_attributes, weight, weight_among};
use crate::base::{Error, Result, Run};
use crate::io::rows::{Row, Rows, TOP_ROWS, TextTable, is_number, starts_attributes};
use crate::io::text::at_line;

/// An edge list with no header has at most two ends, a weight and a time.
const MOST_UNNAMED_NUMBERS: usize = 4;
const AS_EDGES: &str = "if it lists edges, add a header with \"source\" and \"target\"";

/// The row of `top` that names the columns as the rows below it are named, and those names.
pub fn table_header(top: &TextTable) -> Option<(usize, &[String])> {
    let titles = top.rows.iter().take_while(|row| row.cells.len() == 1).count();
    let (header, rows) = top.rows[titles..].split_first()?;
    // R has no cell above its row names.
    let is_short = rows.iter().any(|row| row.cells.len() > header.cells.len());
    let names = &header.cells[usize::from(!is_short)..];
    let mut left: HashSet<&String> = names.iter().collect();
    let is_square = (rows.len() == names.len() || top.rows.len() == TOP_ROWS)
        && rows.iter().all(|row| left.remove(&row.cells[0]));
    let has_weights = !is_short || rows.iter().all(|row| is_number(row.cell(Some(1))));
    // A few numbered edges, under the numbers that pandas gives to columns, have the same form.
    let is_no_list = !names.iter().all(|name| is_number(name))
        || names.len() > MOST_UNNAMED_NUMBERS
        || ((is_short || !is_number(&header.cells[0])) && looks_like_matrix(rows, 1));
    (names.len() > 1 && is_square && has_weights && is_no_list).then_some((titles, names))
}

/// A row for each node: its name, and the weight of its edge to each of `names`.
pub fn parse_table(
    rows: &Rows,
    (header, names): (usize, &[String]),
    run: &Run,
) -> Result<NamedEdges> {
    let (mut edges, mut row) = (with_room_for_cells(rows, run)?, 0);
    let columns: Vec<u32> = names.iter().map(|name| edges.node(name)).collect();
    let mut left: HashSet<u32> = columns.iter().copied().collect();
    rows.for_each(run, |_, cells| {
        row += 1;
        if row <= header + 1 {
            return Ok(true);
        }
        let node = edges.node(cells[0]);
        if !left.remove(&node) || cells.len() > columns.len() + 1 {
            return Err(format!(
                "the row {:?} does not fit the columns of the adjacency table",
                cells[0]
            ));
        }
        for (cell, &other) in cells[1..].iter().zip(&columns).filter(|(cell, _)| !cell.is_empty()) {
            let weight =
                weight(cell).map_err(|_| format!("{cell:?} is not a weight like 1234.5"))?;
            if weight != 0.0 {
                edges.add([node, other], Some(weight));
            }
        }
        Ok(true)
    })?;
    require_line_for_each(row - header - 1, columns.len()).map(|()| edges)
}

/// NetworkX begins an adjacency list with the time. In the multiline kind, attributes follow one name.
pub fn is_list(top: &TextTable) -> bool {
    let has_time = top.comments.iter().any(|row| row.cells[0].starts_with("# GMT "));
    let nodes: HashSet<_> = top.rows.iter().map(|row| &row.cells[0]).collect();
    (has_time && nodes.len() == top.rows.len())
        || top.rows.iter().any(|row| starts_attributes(row.cell(Some(1))))
}

/// A line for each node: its name, and its neighbours. In the multiline kind their number stands
/// there, and each has a line of its own with its attributes.
pub fn parse_list(rows: &Rows, run: &Run) -> Result<NamedEdges> {
    let mut edges = with_room_for_cells(rows, run)?;
    // The top of a multiline list may have only nodes without neighbours.
    let mut multiline = false;
    rows.for_each(run, |_, cells| {
        multiline = cells.get(1).is_some_and(|cell| starts_attributes(cell));
        Ok(!multiline && matches!(cells, [_, count] if count.parse::<u64>().is_ok()))
    })?;
    let (mut node, mut awaited, mut listed) = (0, 0u64, HashSet::new());
    rows.for_each(run, |_, cells| {
        match (split_attributes(cells), multiline) {
            (([neighbour], attributes), true) if awaited > 0 => {
                let ends = [node, edges.node(neighbour)];
                edges.add(ends, weight_among(attributes)?);
                awaited -= 1;
                return Ok(true);
            }
            (([name, count], []), true) if awaited == 0 => {
                awaited =
                    count.parse().map_err(|_| format!("{count:?} is no count of neighbours"))?;
                node = edges.node(name);
            }
            (([name, neighbours @ ..], []), false) => {
                node = edges.node(name);
                for neighbour in neighbours {
                    let ends = [node, edges.node(neighbour)];
                    edges.add(ends, None);
                }
            }
            _ => return Err(format!("{:?} does not fit an adjacency list", cells.join(" "))),
        }
        let again = || format!("a second line for the node {:?} in an adjacency list", cells[0]);
        listed.insert(node).then_some(true).ok_or_else(again)
    })?;
    if awaited > 0 {
        return Err(Error::Format("the file ends before the last node's neighbours".into()));
    }
    require_line_for_each(listed.len(), edges.node_count()).map(|()| edges)
}

/// Refuses what could be an adjacency table whose rows and columns are not named alike.
pub fn require_no_matrix(top: &TextTable, columns: &EdgeColumns) -> Result<()> {
    let rows = &top.rows[columns.skipped..];
    let Some(first) = rows.first() else { return Ok(()) };
    let (width, header) = (columns.header.width, &columns.header);
    let are_numbers =
        |from| rows.iter().all(|row| row.cells.iter().skip(from).all(|c| is_number(c)));
    let is_wide = width - header.row_names() > MOST_UNNAMED_NUMBERS
        && header.column_with(&WEIGHT_WORDS).is_none();
    let has_named_rows = header.row_names() > 0 && !is_number(&first.cells[0]);
    let below_numbers = if first.numbers_columns_from(0) { &rows[1..] } else { rows };
    let is_square =
        [rows, below_numbers].iter().any(|rows| (0..2).any(|from| looks_like_matrix(rows, from)));
    if are_numbers(1) && (is_wide || has_named_rows || is_square) {
        let cause = format!(
            "this could be an adjacency table; if it is, give its rows and its columns the same \
             names; {AS_EDGES}"
        );
        return Err(at_line(first.line, cause));
    }
    Ok(())
}

/// Refuses a table in which a title names rows of numbers, but not as an adjacency table's does.
pub fn require_no_broken_table(top: &TextTable) -> Result<()> {
    let titles = top.rows.iter().take_while(|row| row.numeric_cells() == 0);
    let is_numbers = |row: &&Row| row.numeric_cells() >= row.cells.len().saturating_sub(2).max(2);
    for title in titles.filter(|title| title.cells.len() > 2) {
        let is_column =
            |cell: &String| title.cells.iter().any(|name| name.eq_ignore_ascii_case(cell));
        let is_named =
            |row: &&Row| is_column(&row.cells[0]) || row.cells.last().is_some_and(is_column);
        if top.rows.iter().filter(is_numbers).filter(is_named).count() > 1 {
            let cause = "an adjacency table must have a row for each column and no other, each \
                         beginning with that column's exact name";
            return Err(at_line(title.line, cause));
        }
    }
    Ok(())
}

/// Refuses what could be an adjacency list, though it does not say so.
pub fn require_no_list(rows: &Rows, top: &TextTable, skipped: usize, run: &Run) -> Result<()> {
    let (titles, data) = top.rows.split_at(skipped);
    let Some(first) = data.first() else { return Ok(()) };
    let mut names = titles.iter().flat_map(|row| &row.cells).map(|name| name.to_lowercase());
    let is_headed = names.any(|name| name == "neighbors" || name == "neighbours");
    let has_colon = |cell: &str| cell.ends_with(':') || cell.contains(": ");
    let has_colons =
        data.iter().all(|row| has_colon(&row.cells[0]) && !has_colon(row.cell(Some(1))));
    let has_header = titles.iter().any(|row| row.cells.len() > 1);
    if is_headed || has_colons || (!has_header && lists_neighbours(rows, first.line, run)?) {
        let cause = format!(
            "this could be an adjacency list; if it is, write a line for each edge; {AS_EDGES}"
        );
        return Err(at_line(first.line, cause));
    }
    Ok(())
}

/// Whether the rows from line `first` on are whole numbers that read better as a node and its
/// neighbours than as two ends and a weight.
fn lists_neighbours(rows: &Rows, first: usize, run: &Run) -> Result<bool> {
    let (mut lists, mut may_be) = (HashMap::<u32, Vec<u32>>::new(), true);
    rows.for_each(run, |line, cells| {
        if line >= first {
            let numbers: Option<Vec<u32>> = cells.iter().map(|cell| cell.parse().ok()).collect();
            let distinct =
                numbers.filter(|all| all.iter().collect::<HashSet<_>>().len() == all.len());
            may_be = distinct.is_some_and(|all| lists.insert(all[0], all[1..].to_vec()).is_none());
        }
        Ok(may_be)
    })?;
    let lengths = || lists.values().map(Vec::len);
    let (shortest, longest) = (lengths().min().unwrap_or(0), lengths().max().unwrap_or(0));
    if !may_be || longest < 2 {
        return Ok(false);
    }
    let ends = lists.iter().flat_map(|(node, list)| list.first().into_iter().chain([node]));
    let ends: HashSet<_> = ends.collect();
    let only_nodes = lists.values().flatten().all(|number| ends.contains(number));
    let is_mutual = |(node, list): (&u32, &Vec<u32>)| {
        list.iter().all(|other| lists.get(other).is_some_and(|back| back.contains(node)))
    };
    Ok(match (shortest < longest, longest > 2) {
        (true, true) => true,
        (false, false) => lists.iter().all(is_mutual),
        _ => only_nodes,
    })
}

/// Whether the cells from the column `from` on make a square of zeros and ones, or with zeros on its
/// diagonal, or a symmetric one with one number there. Two rows are the same graph either way.
fn looks_like_matrix(rows: &[Row], from: usize) -> bool {
    let n = rows.len();
    if n < 3 || rows.iter().any(|row| row.cells.len() != from + n) {
        return false;
    }
    let entry = |i: usize, k: usize| rows[i].cells[from + k].parse().unwrap_or(f64::NAN);
    let all = |holds: &dyn Fn(usize, usize) -> bool| (0..n).all(|i| (0..n).all(|k| holds(i, k)));
    all(&|i, k| entry(i, k) == entry(k, i) && entry(i, i) == entry(0, 0))
        || all(&|i, _| entry(i, i) == 0.0)
        || all(&|i, k| [0.0, 1.0].contains(&entry(i, k)))
}

/// Each cell takes two bytes, and may be an edge to a new node.
fn with_room_for_cells(rows: &Rows, run: &Run) -> Result<NamedEdges> {
    let bytes = rows.size().1;
    run.require_memory("reading it", 40.0 * bytes as f64)?;
    NamedEdges::new(bytes / 2)
}

fn require_line_for_each(lines: usize, nodes: usize) -> Result<()> {
    let cause =
        || format!("there are {nodes} nodes, but only {lines} have a line; is the file cut short?");
    if lines == nodes { Ok(()) } else { Err(Error::Format(cause())) }
}
