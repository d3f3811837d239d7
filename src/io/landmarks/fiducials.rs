//! 3D Slicer's `.fcsv`.

use std::io::{self, Write};

use super::set::{Landmarks, UNPLACED, cells_of, is_placed, point_in};
use super::table::rows;
use crate::base::Result;
use crate::io::mesh::frame::AnatomicalFrame;
use crate::io::rows::Header;
use crate::io::spreadsheet::{as_text, from_text};
use crate::io::text::at_line;

const COLUMNS: &str = "id,x,y,z,ow,ox,oy,oz,vis,sel,lock,label,desc,associatedNodeID";
const LABEL: usize = 11;
/// Newer versions add a column that the header does not list, with one of these for a point that
/// is undefined, only previewed, or skipped.
const STATUS: usize = 14;
const NOT_PLACED: [&str; 3] = ["0", "1", "3"];

pub(super) fn parse(text: &str) -> Result<Landmarks> {
    // Files from before the header named a frame are in RAS.
    let (mut landmarks, mut frame) = (Landmarks::default(), AnatomicalFrame::Ras);
    let mut header = Header::default();
    for row in rows(text)?.rows {
        if let Some(comment) = row.cells[0].strip_prefix('#') {
            let (key, value) = comment.split_once('=').unwrap_or_default();
            match key.trim().to_ascii_lowercase().as_str() {
                "coordinatesystem" => frame = AnatomicalFrame::named(value)?,
                "columns" => header = Header::of(&row, &[]),
                _ => {}
            }
            continue;
        }
        let axes =
            [("x", 1), ("y", 2), ("z", 3)].map(|(axis, at)| header.column(axis).unwrap_or(at));
        if axes.iter().any(|&axis| axis >= row.cells.len()) {
            return Err(at_line(row.line, "a point needs an id, and then x, y and z"));
        }
        let point = match NOT_PLACED.contains(&row.cell(Some(STATUS))) {
            true => UNPLACED,
            false => point_in(axes.map(|axis| row.cell(Some(axis))), row.line)?,
        };
        // The oldest files have six columns, and the label for an id.
        let label = row.cells.get(header.column("label").unwrap_or(LABEL));
        landmarks.push(point, frame, from_text(label.unwrap_or(&row.cells[0])));
    }
    Ok(landmarks)
}

pub(super) fn write(file: &mut dyn Write, landmarks: &Landmarks, _name: &str) -> io::Result<()> {
    writeln!(file, "# Markups fiducial file version = 5.0\n# CoordinateSystem = LPS")?;
    writeln!(file, "# columns = {COLUMNS}")?;
    let mut table = csv::Writer::from_writer(file);
    for (at, (point, label)) in landmarks.points.iter().zip(&landmarks.labels).enumerate() {
        // Morpho drops empty cells, which would shift all later points.
        let (id, label, [x, y, z]) = ((at + 1).to_string(), as_text(label), cells_of(point, "NA"));
        let status = if is_placed(point) { "2" } else { "0" };
        let rest = ["0", "0", "0", "1", "1", "1", "0", &label, "", "", status, "0"];
        table.write_record([id.as_str(), &x, &y, &z].into_iter().chain(rest))?;
    }
    table.flush()
}
