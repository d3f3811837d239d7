//! Landmark files: 3D Slicer's `.mrk.json` and `.fcsv`, `.tps`, `.pts`, and plain CSV.

mod fiducials;
mod markups;
mod pts;
mod set;
mod table;
pub(super) mod tps;

use std::io::{self, Write};
use std::path::Path;

pub use set::Landmarks;

use super::file::{in_file, load, write_file};
use super::mesh::frame::AnatomicalFrame;
use super::text::plain_text;
use crate::base::{Error, Result, Run, invalid};

/// A file's parsed form takes up to this many times its bytes.
const GROWTH: f64 = 100.0;

struct LandmarkFormat {
    extension: &'static str,
    parse: fn(&str) -> Result<Landmarks>,
    /// It also takes the specimen's name.
    write: fn(&mut dyn Write, &Landmarks, &str) -> io::Result<()>,
}

const FORMATS: [LandmarkFormat; 5] = [
    LandmarkFormat { extension: "json", parse: markups::parse, write: markups::write },
    LandmarkFormat { extension: "fcsv", parse: fiducials::parse, write: fiducials::write },
    LandmarkFormat { extension: "tps", parse: tps::parse, write: tps::write },
    LandmarkFormat { extension: "pts", parse: pts::parse, write: pts::write },
    LandmarkFormat { extension: "csv", parse: table::parse, write: table::write },
];

/// Reads a `.mrk.json`, `.fcsv`, `.tps`, `.pts` or `.csv` file, as its name says. Points in the
/// frame RAS are turned into LPS.
pub fn read_landmarks(path: impl AsRef<Path>) -> Result<Landmarks> {
    read_landmarks_within(path, &Run::serial())
}

/// [`read_landmarks`] under the limits of `run`.
pub fn read_landmarks_within(path: impl AsRef<Path>, run: &Run) -> Result<Landmarks> {
    let path = path.as_ref();
    let bytes = format_of(path).and_then(|_| load(path, run));
    parse_landmarks(&bytes.map_err(|error| in_file(path, error))?, path, run)
}

/// Reads the content of a file. `name` gives the format by its extension, and stands in errors.
pub fn parse_landmarks(bytes: &[u8], name: impl AsRef<Path>, run: &Run) -> Result<Landmarks> {
    let parse = || {
        run.require_memory("reading it", GROWTH * bytes.len() as f64)?;
        let text = plain_text(bytes)?.replace("\r\n", "\n").replace('\r', "\n");
        if text.trim().is_empty() {
            return Err(Error::Format("the file is empty".into()));
        }
        (format_of(name.as_ref())?.parse)(text.trim_end_matches('\x1A'))
    };
    parse().map_err(|error| in_file(name.as_ref(), error))
}

/// Writes `points`, which are in LPS and NaN where not placed, in the format that the name says.
/// With no `labels` they are numbered from 1.
pub fn write_landmarks(
    path: impl AsRef<Path>,
    points: &[[f64; 3]],
    labels: Option<&[String]>,
) -> Result<()> {
    let path = path.as_ref();
    let format = format_of(path).map_err(|error| in_file(path, error))?;
    if let Some(labels) = labels.filter(|labels| labels.len() != points.len()) {
        return Err(invalid!("there are {} labels for {} points", labels.len(), points.len()));
    }
    if let Some(at) = points.iter().position(|point| point.iter().any(|x| x.is_infinite())) {
        return Err(
            invalid!("points{at} is infinite; a point that is not placed is NaN"; at = [at]),
        );
    }
    let mut landmarks = Landmarks::default();
    for (at, &point) in points.iter().enumerate() {
        landmarks.push(point, AnatomicalFrame::Lps, labels.map_or("", |all| &all[at]));
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    write_file(path, |file| (format.write)(file, &landmarks, &name))
}

fn format_of(path: &Path) -> Result<&'static LandmarkFormat> {
    let extension = path.extension().unwrap_or_default();
    let format = FORMATS.iter().find(|format| extension.eq_ignore_ascii_case(format.extension));
    let cause = "the name must end in .mrk.json, .fcsv, .tps, .pts or .csv, to give the format";
    format.ok_or_else(|| Error::Format(cause.into()))
}
