//! What a landmark file holds, and what its formats share.

use crate::base::Result;
use crate::io::mesh::frame::AnatomicalFrame;
use crate::io::rows::coordinate;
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
        self.points.push(if is_placed(&point) { frame.to_lps(point) } else { UNPLACED });
        self.labels.push(match label.trim() {
            "" => self.points.len().to_string(),
            label => label.replace(char::is_control, " "),
        });
    }
}

pub(super) fn is_placed(point: &[f64; 3]) -> bool {
    point.iter().all(|x| x.is_finite())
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
