//! Completes the records that version 0.1.0 wrote, which have no name, labels or digest.
//!
//! A file of that version is unchanged if its record reproduces it, byte for byte.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::folder::{BatchFolder, SPREAD_TABLE, write_spreads};
use super::record::TargetRecord;
use crate::base::{Result, Run};
use crate::io::file::load;
use crate::io::landmarks::read_landmarks;
use crate::io::outputs::{digest_of, digest_of_bytes};
use crate::io::spreadsheet::{as_text, from_text};

const SCHEMA: &str = "https://raw.githubusercontent.com/slicer/slicer/master/Modules/Loadable/\
                      Markups/Resources/Schema/markups-schema-v1.0.3.json#";
/// How many columns `spread.csv` had.
const COLUMNS: usize = 3;
const FCSV_HEADER: &str = "# Markups fiducial file version = 5.0\n# CoordinateSystem = LPS\n\
                           # columns = id,x,y,z,ow,ox,oy,oz,vis,sel,lock,label,desc,associatedNodeID\n";

/// `names` has the file name of some targets, and `labels` is from today's templates.
pub fn complete_records(folder: &BatchFolder, names: &[String], labels: &[String]) -> Result<()> {
    let mut records = folder.records()?;
    records.retain(|(_, record)| record.name.is_empty());
    if records.is_empty() {
        return Ok(());
    }
    let table = folder.path.join(SPREAD_TABLE);
    let (listed, listed_labels) = names_and_labels(&table);
    let by_stem: HashMap<_, _> = names
        .iter()
        .chain(&listed)
        .map(|name| (Path::new(name).with_extension(""), name))
        .collect();
    for (landmarks, record) in &mut records {
        let stem = stem_of(landmarks);
        record.name = by_stem.get(&stem).map_or_else(|| stem.display().to_string(), |&x| x.clone());
        complete(record, &folder.path.join(landmarks), [labels, &listed_labels]);
    }
    // The table is the only witness of its own labels, so today's must bear them out.
    let by_name: HashMap<_, _> = records.iter().map(|(_, record)| (&record.name, record)).collect();
    let row =
        |name| Some(TargetRecord { labels: labels.to_vec(), ..(*by_name.get(name)?).clone() });
    let mut bytes = Vec::new();
    if write_spreads(&mut bytes, &Vec::from_iter(listed.iter().filter_map(row)), COLUMNS).is_ok() {
        folder.outputs.adopt(&table, &digest_of_bytes(&bytes));
    }
    records.iter().try_for_each(|(landmarks, record)| folder.write_record(landmarks, record))
}

/// Finds the labels, among `guesses` if one of them reproduces the `file`.
fn complete(record: &mut TargetRecord, file: &Path, guesses: [&[String]; 2]) {
    let (points, found) = (&record.found.points, digest_of(file));
    let digest_with = |labels: &[String]| {
        let mut bytes = Vec::new();
        write_as_it_was(&mut bytes, file, points, labels).ok().map(|()| digest_of_bytes(&bytes))
    };
    let mut fitting = guesses.into_iter().filter(|labels| labels.len() == points.len());
    let proven = fitting.clone().find(|labels| found.is_some() && digest_with(labels) == found);
    record.digest = proven.and(found).unwrap_or_default();
    let own =
        || read_landmarks(file).ok().map(|set| set.labels).filter(|x| x.len() == points.len());
    let labels = proven.map(<[_]>::to_vec).or_else(own).or_else(|| Some(fitting.next()?.to_vec()));
    record.labels = labels.unwrap_or_else(|| (1..=points.len()).map(|k| k.to_string()).collect());
}

/// The targets in a table of spreads, and the labels of the first.
fn names_and_labels(table: &Path) -> (Vec<String>, Vec<String>) {
    let (bytes, mut names, mut labels) =
        (load(table, &Run::serial()).unwrap_or_default(), Vec::<String>::new(), Vec::new());
    for row in csv::Reader::from_reader(&bytes[..]).into_records().flatten() {
        let [name, label] = [0, 1].map(|at| from_text(row.get(at).unwrap_or_default()).to_owned());
        if names.last() != Some(&name) {
            names.push(name);
        }
        labels.extend((names.len() == 1).then_some(label));
    }
    (names, labels)
}

/// The name of a landmark file, without the ending of its format.
fn stem_of(landmarks: &Path) -> PathBuf {
    let stem = landmarks.with_extension("");
    if landmarks.extension().is_some_and(|end| end == "json") {
        stem.with_extension("")
    } else {
        stem
    }
}

fn write_as_it_was(
    bytes: &mut Vec<u8>,
    file: &Path,
    points: &[[f64; 3]],
    labels: &[String],
) -> io::Result<()> {
    let rows = points.iter().zip(labels).zip(1..).map(|((point, label), id): (_, usize)| {
        (id.to_string(), point.iter().all(|x| x.is_finite()).then_some(point), label)
    });
    let cells = |point: Option<&[f64; 3]>, missing: &str| {
        [0, 1, 2].map(|axis| point.map_or(missing.into(), |point| format!("{:?}", point[axis])))
    };
    match file.extension().and_then(|end| end.to_str()) {
        Some("json") => {
            let entries = rows.map(|(id, point, label)| match point {
                Some(at) => {
                    json!({"id": id, "label": label, "position": at, "positionStatus": "defined"})
                }
                None => json!({"id": id, "label": label, "positionStatus": "undefined"}),
            });
            let list = json!({"controlPoints": Vec::from_iter(entries), "coordinateSystem": "LPS", "type": "Fiducial"});
            writeln!(bytes, "{:#}", json!({"@schema": SCHEMA, "markups": [list]}))
        }
        Some("tps") => {
            let lines: String =
                rows.map(|(_, point, _)| cells(point, "NA").join(" ") + "\n").collect();
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            writeln!(
                bytes,
                "LM3={}\n{lines}ID={}\nSCALE=1",
                points.len(),
                name.replace(char::is_control, " ")
            )
        }
        ending => {
            let is_fcsv = ending == Some("fcsv");
            bytes.extend(if is_fcsv { FCSV_HEADER } else { "label,x,y,z\n" }.bytes());
            let mut table = csv::Writer::from_writer(bytes);
            for (id, point, label) in rows {
                let [x, y, z] = &cells(point, if is_fcsv { "" } else { "NA" });
                let status = if point.is_some() { "2" } else { "0" };
                match is_fcsv {
                    true => table.write_record([
                        &id, x, y, z, "0", "0", "0", "1", "1", "1", "0", label, "", "", status, "0",
                    ]),
                    false => table.write_record([&as_text(label), x, y, z]),
                }?;
            }
            table.flush()
        }
    }
}
