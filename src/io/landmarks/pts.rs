//! Landmark Editor's `.pts`: its version, the number of points, and a line for each.

use std::io::{self, Write};

use super::set::{Landmarks, UNPLACED, cells_of, point_in};
use crate::base::{Error, Result};
use crate::io::mesh::frame::AnatomicalFrame;
use crate::io::text::at_line;

/// The coordinates of a point that is missing.
const MISSING: u16 = 9999;

pub(super) fn parse(text: &str) -> Result<Landmarks> {
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|line| !line.1.is_empty());
    let (_, version) = lines.next().unwrap_or_default();
    let count = lines.next().and_then(|(_, count)| count.parse::<usize>().ok());
    let Some(count) = count.filter(|_| version.to_lowercase().starts_with("version")) else {
        let cause = "Landmark Editor's files begin with \"Version 1.0\" and the number of points, \
                     and other kinds of .pts are not read";
        return Err(Error::Format(cause.into()));
    };
    let mut landmarks = Landmarks::default();
    for (line, content) in lines {
        let (label, point) = match content.split_whitespace().collect::<Vec<_>>()[..] {
            [label, x, y, z] => (label, point_in([x, y, z], line)?),
            _ => return Err(at_line(line, "a point needs a name, and then x, y and z")),
        };
        let is_missing = point.iter().any(|x| x.abs() == f64::from(MISSING));
        landmarks.push(if is_missing { UNPLACED } else { point }, AnatomicalFrame::Lps, label);
    }
    match landmarks.points.len() {
        found if found == count => Ok(landmarks),
        found => {
            Err(Error::Format(format!("there are {found} points, but the header has {count}")))
        }
    }
}

pub(super) fn write(file: &mut dyn Write, landmarks: &Landmarks, _name: &str) -> io::Result<()> {
    writeln!(file, "Version 1.0\n{}", landmarks.points.len())?;
    landmarks.points.iter().zip(&landmarks.labels).try_for_each(|(point, label)| {
        // R's read.table would take these for a separator, a comment or a quotation.
        let label = label.replace(|c: char| c.is_whitespace() || "#'\"".contains(c), "_");
        writeln!(file, "{label} {}", cells_of(point, &MISSING.to_string()).join(" "))
    })
}
