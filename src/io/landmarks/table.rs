//! Plain CSV: a row for each landmark, with or without a header and labels.

use std::io::{self, Write};

use super::set::{AnatomicalFrame, Landmarks, UNPLACED, cells_of, coordinate, point_in};
use crate::base::{Error, Result};
use crate::io::rows::{Row, Rows};
use crate::io::spreadsheet::{as_text, from_text};
use crate::io::text::at_line;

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
    fn named_by(header: &Row) -> Option<Self> {
        let find = |name: &str| header.column(name);
        AXES.iter().find_map(|&([x, y, z], frame)| {
            let (axes, label) = ([find(x)?, find(y)?, find(z)?], LABELS.into_iter().find_map(find));
            Some(Self { axes, frame, label, defined: find("defined"), count: header.cells.len() })
        })
    }

    /// Those of a table with no header, from its first row.
    fn shown_by(Row { line, cells: row }: &Row) -> Result<Self> {
        let (axes, label) = match row.len() {
            3 => ([0, 1, 2], None),
            4 if coordinate(&row[3]).is_none() => ([0, 1, 2], Some(3)),
            4 if coordinate(&row[0]).is_none() || row[0] == "0" || row[0] == "1" => {
                ([1, 2, 3], Some(0))
            }
            _ => return Err(at_line(*line, "no header names the columns x, y and z")),
        };
        Ok(Self { axes, frame: AnatomicalFrame::Lps, label, defined: None, count: row.len() })
    }
}

pub(super) fn parse(text: &str) -> Result<Landmarks> {
    let mut rows = rows(text)?;
    rows.retain(|row| !row.cells[0].starts_with('#') || row.cells.len() > 2);
    let header = rows.iter().enumerate().find_map(|(at, row)| Some((at, Columns::named_by(row)?)));
    let (first, columns) = match (header, rows.first()) {
        (Some((at, columns)), _) => (at + 1, columns),
        (None, Some(row)) => (0, Columns::shown_by(row)?),
        (None, None) => return Err(Error::Format("the table is empty".into())),
    };
    let mut landmarks = Landmarks::default();
    for row @ Row { line, cells } in &rows[first..] {
        let is_short = columns.axes.iter().any(|&axis| axis >= cells.len());
        if is_short || row.is_wider_than(columns.count) {
            let (cells, count) = (cells.len(), columns.count);
            return Err(at_line(*line, format_args!("{cells} cells, but the table has {count}")));
        }
        if row.cell(columns.label).eq_ignore_ascii_case("total") {
            return Err(at_line(*line, "a row of totals is no landmark; remove it"));
        }
        let point = match row.cell(columns.defined) {
            "0" => UNPLACED,
            _ => point_in(columns.axes.map(|axis| cells[axis].as_str()), *line)?,
        };
        landmarks.push(point, columns.frame, from_text(row.cell(columns.label)));
    }
    Ok(landmarks)
}

/// The rows, under the separator that leaves room for a point in most of them.
pub(super) fn rows(text: &str) -> Result<Vec<Row>> {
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
