//! What a landmark file holds, and what its formats share.

use crate::base::{Error, Result};
use crate::io::text::at_line;

/// A landmark that is not placed.
pub(super) const UNPLACED: [f64; 3] = [f64::NAN; 3];

/// The landmarks of one specimen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Landmarks {
    /// Their positions, in the frame LPS of 3D Slicer's mesh files. One that is not placed is NaN.
    pub points: Vec<[f64; 3]>,
    /// Their names. Where a file has none, they are the numbers from 1.
    pub labels: Vec<String>,
}

impl Landmarks {
    /// Adds a landmark at `point` in `frame`.
    pub(super) fn push(&mut self, point: [f64; 3], frame: AnatomicalFrame, label: &str) {
        let [x, y, z] = point;
        let point = if frame == AnatomicalFrame::Ras { [0.0 - x, 0.0 - y, z] } else { point };
        self.points.push(if is_placed(&point) { point } else { UNPLACED });
        self.labels.push(match label.trim() {
            "" => self.points.len().to_string(),
            label => label.replace(char::is_control, " "),
        });
    }
}

/// Where x, y and z point: left, posterior and superior, or right, anterior and superior.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AnatomicalFrame {
    Lps,
    Ras,
}

impl AnatomicalFrame {
    /// Old versions of Slicer wrote numbers.
    pub fn named(name: &str) -> Result<Self> {
        match name.trim().to_ascii_uppercase().as_str() {
            "LPS" | "1" => Ok(Self::Lps),
            "RAS" | "0" => Ok(Self::Ras),
            _ => Err(Error::Format(format!("the coordinate system {name:?} is not LPS or RAS"))),
        }
    }
}

pub(super) fn is_placed(point: &[f64; 3]) -> bool {
    point.iter().all(|x| x.is_finite())
}

/// The coordinate in `cell`, which is NaN if the cell says that it is missing.
pub(super) fn coordinate(cell: &str) -> Option<f64> {
    if ["", "NA", "N/A", "#N/A", "NaN", "?"].iter().any(|none| cell.eq_ignore_ascii_case(none)) {
        return Some(f64::NAN);
    }
    // A comma that is left in a cell is a decimal one.
    cell.replace(',', ".").parse().ok().filter(|x: &f64| x.is_finite())
}

/// The point in three `cells` of `line`.
pub(super) fn point_in(cells: [&str; 3], line: usize) -> Result<[f64; 3]> {
    let number = |cell: &str| {
        coordinate(cell).ok_or_else(|| at_line(line, format_args!("{cell:?} is not a number")))
    };
    Ok([number(cells[0])?, number(cells[1])?, number(cells[2])?])
}

/// The cells of `point`, or three times `missing`.
pub(super) fn cells_of(point: &[f64; 3], missing: &str) -> [String; 3] {
    point.map(|x| if is_placed(point) { format!("{x:?}") } else { missing.into() })
}
