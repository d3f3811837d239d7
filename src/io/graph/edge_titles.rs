//! Tells the titles and the header of an edge list from its edges, whose ends may be any words.

use super::edge_words::{named_ends, plain_ends};
use crate::io::rows::{Header, Row, counts_up, is_number};

/// How many of the first `rows` are titles or a header.
pub fn rows_before_edges(rows: &[Row]) -> usize {
    let [.., _, last] = rows else {
        // A lone row is an edge, unless it is the commonest header.
        let is_header =
            |row: &&Row| [row.column("source"), row.column("target")] == [0, 1].map(Some);
        return rows.iter().filter(is_header).count();
    };
    let is_numbered = |row: &Row| (0..2).all(|column| is_number(row.cell(Some(column))));
    let all_numbered =
        is_numbered(last) && rows.iter().skip_while(|row| !is_numbered(row)).all(is_numbered);
    let is_title = |at: usize| match &rows[at].cells[..] {
        [] | [_] => true,
        [first, ..] if first.is_empty() => at == 0,
        _ if is_header(&rows[at..]) || (at == 0 && is_programs_header(&rows[0], &rows[1..])) => {
            true
        }
        [first, second, ..] if all_numbered => !is_number(first) && !is_number(second),
        [_, _, third, ..] if is_number(last.cell(Some(2))) && !recurs(&rows[at..], [0, 1]) => {
            third.starts_with(char::is_alphabetic) && !is_number(third)
        }
        _ => false,
    };
    let titles = (0..rows.len() - 1).take_while(|&at| is_title(at)).count();
    // A preamble of any kind may stand above the header of a wide table.
    let is_narrow = |row: &&Row| last.cells.len() > row.cells.len().max(3) + 1;
    let preamble = rows.iter().take_while(is_narrow).count();
    // Whatever follows a known header is an edge, or a mistake that must be reported.
    let header = (0..titles).chain([preamble]).find(|&at| is_header(&rows[at..]));
    header.map_or(titles, |at| at + 1)
}

/// Whether the first of `rows` names the ends of the others.
fn is_header(rows: &[Row]) -> bool {
    let [first, .., last] = rows else { return false };
    let header = Header::of(first, &rows[1..]);
    let has_numbers = |row: &Row| row.cells.iter().any(|cell| is_number(cell));
    let is_no_edge = first.cells.len() > 2 && !has_numbers(first) && has_numbers(last);
    let ends = named_ends(&header).filter(|_| is_no_edge || plain_ends(&header).is_some());
    ends.is_some_and(|ends| !recurs(rows, ends))
}

/// Nodes may be called "node1" and "node2". But then the `columns` of the first of `rows` are likely
/// to come again.
fn recurs(rows: &[Row], columns: [usize; 2]) -> bool {
    let names = columns.map(|column| rows[0].cell(Some(column)));
    let mut later = rows[1..].iter().flat_map(|row| &row.cells);
    later.any(|cell| names.iter().any(|name| cell.eq_ignore_ascii_case(name)))
}

/// Whether `first` has the numbers that pandas gives to columns, or those of R, or stands above R's
/// row names.
fn is_programs_header(first: &Row, later: &[Row]) -> bool {
    let has_named_ends = |row: &Row| !row.cells.iter().take(2).any(|cell| is_number(cell));
    let has_r_name =
        |row: &Row| row.cells.iter().any(|c| c.strip_prefix('V').is_some_and(is_number));
    let are_r_names = first.cells.iter().zip(1..).all(|(cell, k)| *cell == format!("V{k}"));
    let has_row_name = |row: &Row| row.is_quoted && row.cells.len() == first.cells.len() + 1;
    (first.numbers_columns_from(0) && later.iter().all(has_named_ends))
        || (are_r_names && !later.iter().any(has_r_name))
        || (later.iter().all(has_row_name) && counts_up(later, 0))
}
