//! Plain CSV: a row for each landmark, with or without a header and labels.

use std::io::{self, Write};

use csv::{ReaderBuilder, StringRecord, Trim};

use super::set::{AnatomicalFrame, Landmarks, UNPLACED, at_line, cells_of, coordinate, point_in};
use crate::base::{Error, Result};
use crate::io::spreadsheet::{as_text, from_text};

/// Slicer names the columns of its tables after the frame.
const AXES: [([&str; 3], AnatomicalFrame); 3] = [
    (["x", "y", "z"], AnatomicalFrame::Lps),
    (["l", "p", "s"], AnatomicalFrame::Lps),
    (["r", "a", "s"], AnatomicalFrame::Ras),
];
const LABELS: [&str; 5] = ["label", "landmark", "name", "id", ""];

struct Columns {
    axes: [usize; 3],
    frame: AnatomicalFrame,
    label: Option<usize>,
    /// Slicer's column that is 0 for a point that is not placed.
    defined: Option<usize>,
    count: usize,
}

impl Columns {
    fn named_by(header: &StringRecord) -> Option<Self> {
        let find = |name: &str| header.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        AXES.iter().find_map(|&([x, y, z], frame)| {
            let (axes, label) = ([find(x)?, find(y)?, find(z)?], LABELS.into_iter().find_map(find));
            Some(Self { axes, frame, label, defined: find("defined"), count: header.len() })
        })
    }

    /// Those of a table with no header, whose first row is on `line`.
    fn shown_by(row: &StringRecord, line: usize) -> Result<Self> {
        let (axes, label) = match row.len() {
            3 => ([0, 1, 2], None),
            4 if coordinate(&row[3]).is_none() => ([0, 1, 2], Some(3)),
            4 if coordinate(&row[0]).is_none() || &row[0] == "0" || &row[0] == "1" => {
                ([1, 2, 3], Some(0))
            }
            _ => return Err(at_line(line, "no header names the columns x, y and z")),
        };
        Ok(Self { axes, frame: AnatomicalFrame::Lps, label, defined: None, count: row.len() })
    }
}

pub(super) fn parse(text: &str) -> Result<Landmarks> {
    let mut rows = rows(text, separator_of(text))?;
    rows.retain(|(_, row)| !row[0].starts_with('#') || row.len() > 2);
    let header =
        rows.iter().enumerate().find_map(|(at, row)| Some((at, Columns::named_by(&row.1)?)));
    let (first, columns) = match (header, rows.first()) {
        (Some((at, columns)), _) => (at + 1, columns),
        (None, Some((line, row))) => (0, Columns::shown_by(row, *line)?),
        (None, None) => return Err(Error::Format("the table is empty".into())),
    };
    let mut landmarks = Landmarks::default();
    for (line, row) in &rows[first..] {
        let is_short = columns.axes.iter().any(|&axis| axis >= row.len());
        if is_short || row.iter().skip(columns.count).any(|cell| !cell.is_empty()) {
            let (cells, count) = (row.len(), columns.count);
            return Err(at_line(*line, format_args!("{cells} cells, but the table has {count}")));
        }
        let cell = |column: Option<usize>| column.and_then(|at| row.get(at)).unwrap_or_default();
        if cell(columns.label).eq_ignore_ascii_case("total") {
            return Err(at_line(*line, "a row of totals is no landmark; remove it"));
        }
        let point = match cell(columns.defined) {
            "0" => UNPLACED,
            _ => point_in(columns.axes.map(|axis| &row[axis]), *line)?,
        };
        landmarks.push(point, columns.frame, from_text(cell(columns.label)));
    }
    Ok(landmarks)
}

/// The separator that cuts the most lines into three or more cells. A comma comes last in a tie,
/// since it may be a decimal one.
pub(super) fn separator_of(text: &str) -> u8 {
    let wide_rows = |&separator: &u8| {
        rows(text, separator).map_or(0, |rows| rows.iter().filter(|row| row.1.len() > 2).count())
    };
    b",;\t".iter().copied().max_by_key(wide_rows).unwrap_or(b',')
}

/// Each row that has any content, with its line.
pub(super) fn rows(text: &str, separator: u8) -> Result<Vec<(usize, StringRecord)>> {
    let mut format = ReaderBuilder::new();
    format.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    let mut rows = Vec::new();
    for row in format.from_reader(text.as_bytes()).into_records() {
        let row = row.map_err(|error| Error::Format(error.to_string()))?;
        if row.iter().any(|cell| !cell.is_empty()) {
            rows.push((row.position().map_or(0, |position| position.line() as usize), row));
        }
    }
    Ok(rows)
}

pub(super) fn write(file: &mut dyn Write, landmarks: &Landmarks, _name: &str) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(file);
    table.write_record(["label", "x", "y", "z"])?;
    for (point, label) in landmarks.points.iter().zip(&landmarks.labels) {
        table.write_record([as_text(label)].into_iter().chain(cells_of(point, "NA")))?;
    }
    table.flush()
}
