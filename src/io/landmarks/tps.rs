//! Rohlf's `.tps`, which has no labels.

use std::io::{self, Write};

use super::set::{Landmarks, UNPLACED, cells_of, point_in};
use crate::base::{Error, Result};
use crate::io::mesh::frame::AnatomicalFrame;
use crate::io::rows::coordinate;
use crate::io::text::at_line;

/// What tpsDig writes for a point that is missing.
const MISSING: [f64; 3] = [-1.0; 3];
/// A point that truly lies there is written like this.
const MINUS_ONES: &str = "-1e0 -1e0 -1e0";

pub(super) fn parse(text: &str) -> Result<Landmarks> {
    let (mut landmarks, mut count, mut scale) = (Landmarks::default(), None, 1.0);
    // The points of curves and outlines follow the landmarks, and are passed over.
    let mut has_curves = false;
    for (line, content) in (1..).zip(text.lines().map(str::trim)).filter(|line| !line.1.is_empty())
    {
        let bad = |cause: &str| at_line(line, format_args!("{content:?}: {cause}"));
        let Some((key, value)) = content.split_once('=') else {
            match content.split_whitespace().collect::<Vec<_>>()[..] {
                _ if has_curves => {}
                [x, y, z] => {
                    let point = point_in([x, y, z], line)?;
                    let is_missing = point == MISSING && content != MINUS_ONES;
                    landmarks.push(
                        if is_missing { UNPLACED } else { point },
                        AnatomicalFrame::Lps,
                        "",
                    );
                }
                _ => return Err(bad("a landmark in space has three coordinates")),
            }
            continue;
        };
        match (key.trim().to_ascii_uppercase().as_str(), value.trim()) {
            ("LM" | "LM3", _) if count.is_some() => {
                return Err(bad("a second specimen; give each its own file"));
            }
            ("LM" | "LM3", value) => {
                count = Some(value.parse::<usize>().map_err(|_| bad("not a count"))?);
            }
            // A specimen that has no scale may have the line all the same.
            ("SCALE", "") => {}
            ("SCALE", value) => {
                scale = coordinate(value).filter(|&x| x > 0.0).ok_or_else(|| bad("not a scale"))?;
            }
            ("CURVES" | "OUTLINES" | "POINTS", _) => has_curves = true,
            _ => {}
        }
    }
    let found = landmarks.points.len();
    match count {
        None => return Err(Error::Format("there is no line LM3= with the count".into())),
        Some(count) if count != found => {
            return Err(Error::Format(format!("there are {found} landmarks, but LM3={count}")));
        }
        Some(_) => landmarks.points.as_flattened_mut().iter_mut().for_each(|x| *x *= scale),
    }
    Ok(landmarks)
}

pub(super) fn write(file: &mut dyn Write, landmarks: &Landmarks, name: &str) -> io::Result<()> {
    write_specimen(file, &landmarks.points, name)
}

/// Writes one specimen of a file that may have many.
pub(in crate::io) fn write_specimen(
    file: &mut dyn Write,
    points: &[[f64; 3]],
    name: &str,
) -> io::Result<()> {
    writeln!(file, "LM3={}", points.len())?;
    points.iter().try_for_each(|point| match *point == MISSING {
        true => writeln!(file, "{MINUS_ONES}"),
        false => writeln!(file, "{}", cells_of(point, "NA").join(" ")),
    })?;
    // geomorph takes the first line with SCALE in it, and finds its keywords anywhere in a line.
    writeln!(file, "SCALE=1\nID={}", name.replace(char::is_control, " ").replace('=', "_"))
}
