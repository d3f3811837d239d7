//! 3D Slicer's `.fcsv`.

use std::io::{self, Write};

use super::set::{AnatomicalFrame, Landmarks, UNPLACED, cells_of, is_placed, point_in};
use super::table::rows;
use crate::base::Result;
use crate::io::rows::Row;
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
    for Row { line, cells: row } in rows(text)? {
        if let Some(comment) = row[0].strip_prefix('#') {
            if let Some((key, value)) = comment.split_once('=')
                && key.trim().eq_ignore_ascii_case("CoordinateSystem")
            {
                frame = AnatomicalFrame::named(value)?;
            }
            continue;
        } else if row.len() < 4 {
            return Err(at_line(line, "a point needs an id, and then x, y and z"));
        }
        let point =
            match row.get(STATUS).is_some_and(|status| NOT_PLACED.contains(&status.as_str())) {
                true => UNPLACED,
                false => point_in([&row[1], &row[2], &row[3]], line)?,
            };
        // The oldest files have six columns, and the label for an id.
        landmarks.push(point, frame, row.get(LABEL).unwrap_or(&row[0]));
    }
    Ok(landmarks)
}

pub(super) fn write(file: &mut dyn Write, landmarks: &Landmarks, _name: &str) -> io::Result<()> {
    writeln!(file, "# Markups fiducial file version = 5.0\n# CoordinateSystem = LPS")?;
    writeln!(file, "# columns = {COLUMNS}")?;
    let mut table = csv::Writer::from_writer(file);
    for (at, (point, label)) in landmarks.points.iter().zip(&landmarks.labels).enumerate() {
        let (id, [x, y, z]) = ((at + 1).to_string(), cells_of(point, ""));
        let status = if is_placed(point) { "2" } else { "0" };
        let rest = ["0", "0", "0", "1", "1", "1", "0", label, "", "", status, "0"];
        table.write_record([id.as_str(), &x, &y, &z].into_iter().chain(rest))?;
    }
    table.flush()
}
