//! Plain CSV: a row for each landmark, with or without a header and labels.

use std::io::{self, Write};

use super::set::{Landmarks, UNPLACED, cells_of, point_in};
use crate::base::{Error, Result};
use crate::io::rows::{PointColumns, Row, Rows, TextTable, coordinate, require_no_totals};
use crate::io::spreadsheet::{as_text, from_text};
use crate::io::text::at_line;

pub(super) fn parse(text: &str) -> Result<Landmarks> {
    let mut table = rows(text)?;
    // A label may begin with the mark of a comment.
    table.rows.retain(|row| !row.cells[0].starts_with('#') || row.width() > 2);
    let columns = PointColumns::find(&table)?;
    let (header, rows) = (&columns.header, &table.rows[columns.skipped..]);
    let (axes, label) = match rows {
        _ if columns.are_named => (columns.axes, columns.label()),
        [] => return Err(Error::Format("no line has a point".into())),
        _ => shown_by(rows, &columns)?,
    };
    require_plain_gaps(text, rows, label, columns.are_named)?;
    let count = if columns.are_named { header.names.len() } else { rows[0].cells.len() };
    let mut landmarks = Landmarks::default();
    for row @ Row { line, cells, .. } in rows {
        if axes.iter().any(|&axis| axis >= cells.len()) || row.width() > count {
            let cells = cells.len();
            return Err(at_line(*line, format_args!("{cells} cells, but the table has {count}")));
        }
        require_no_totals(row.cell(label).as_bytes(), *line)?;
        // Slicer has a column that is 0 for a point that is not placed.
        let point = match row.cell(header.column("defined")) {
            "0" => UNPLACED,
            _ => point_in(axes.map(|axis| cells[axis].as_str()), *line)?,
        };
        landmarks.push(point, columns.frame, from_text(row.cell(label)));
    }
    columns.require_count(rows.len()).map(|()| landmarks)
}

/// The axes and the labels of a table that does not name them. Only three columns may be numbers,
/// beside one that numbers the rows.
fn shown_by(rows: &[Row], columns: &PointColumns) -> Result<([usize; 3], Option<usize>)> {
    let cells = |column| rows.iter().map(move |row| row.cell(Some(column)));
    let has_text = |column| cells(column).any(|cell| coordinate(cell).is_none());
    let numbers =
        |column| cells(column).map(|cell| cell.parse().ok()).collect::<Option<Vec<u64>>>();
    let numbers_rows =
        |column| numbers(column).is_some_and(|all| all[0] < 2 && all.is_sorted_by(u64::lt));
    let (axes @ [first, _, last], width) = (columns.axes, columns.header.width);
    if (last + 1..width).all(has_text) {
        Ok((axes, columns.label().or((last + 1 < width).then_some(last + 1))))
    } else if width == last + 2 && (has_text(first) || numbers_rows(first)) {
        Ok((axes.map(|axis| axis + 1), Some(first)))
    } else {
        Err(at_line(rows[0].line, "no header names the columns x, y and z; add one"))
    }
}

/// Landmarks are known by their order, so a row must not be taken for one, or left out, by a guess.
fn require_plain_gaps(
    text: &str,
    rows: &[Row],
    label: Option<usize>,
    is_headed: bool,
) -> Result<()> {
    let [first, .., last] = rows else { return Ok(()) };
    let is_bare =
        |text: &str| text.len() > 1 && text.trim_matches([',', ';', '\t', '"']).is_empty();
    let mut lines = (1..last.line).zip(text.lines());
    let is_among = |line: usize| line > first.line || line + 1 == first.line;
    if let Some((line, _)) =
        lines.find(|&(line, text)| label.is_none() && is_among(line) && is_bare(text))
    {
        let cause =
            "an empty row could be a landmark that is not placed; write NA in it, or remove it";
        return Err(at_line(line, cause));
    } else if !is_headed && first.width() == 1 && rows[1].line > first.line + 1 {
        let cause =
            "this could be a title or a landmark that is not placed; add the header label, x, y, z";
        return Err(at_line(first.line, cause));
    }
    Ok(())
}

/// The rows, under the separator that leaves room for a point in most of them.
pub(super) fn rows(text: &str) -> Result<TextTable> {
    Rows::of_sheet(text, |row| row.cells.len() > 2)
}

pub(super) fn write(file: &mut dyn Write, landmarks: &Landmarks, _name: &str) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(file);
    table.write_record(["label", "x", "y", "z"])?;
    for (point, label) in landmarks.points.iter().zip(&landmarks.labels) {
        table.write_record([as_text(label)].into_iter().chain(cells_of(point, "NA")))?;
    }
    table.flush()
}
