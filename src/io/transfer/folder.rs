//! The folder of any number of batches: a landmark file and a record for each target, and one table.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::record::TargetRecord;
use crate::base::{Order, Result, Run};
use crate::io::file::{failure_at, list, load, write_file};
use crate::io::landmarks::{read_landmarks, write_landmarks};
use crate::io::outputs::{Author, FileSet, Origin, Outputs, digest_of, origin_of, tidy};
use crate::io::spreadsheet::as_text;

pub const SPREAD_TABLE: &str = "spread.csv";
const COLUMNS: [&str; 5] = ["name", "landmark", "spread", "confidence", "mirror_fits_better"];
/// The subfolder with a record for each finished target, by which a later run knows it.
pub const RECORDS: &str = "done";
const RECORD_ENDING: &str = "record";

/// The record of the file `landmarks`. Both are named from the folder.
pub fn record_of(landmarks: &Path) -> PathBuf {
    let mut record = Path::new(RECORDS).join(landmarks);
    record.as_mut_os_string().push(format!(".{RECORD_ENDING}"));
    record
}

/// Its methods take the name of a target's landmark file.
pub struct BatchFolder<'a> {
    pub path: &'a Path,
    pub outputs: Outputs,
}

impl<'a> BatchFolder<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, outputs: Outputs::of(Author::Batch) }
    }

    pub fn record(&self, landmarks: &Path) -> Option<TargetRecord> {
        TargetRecord::read(&self.path.join(record_of(landmarks)))
    }

    /// Every record, after the name of its landmark file.
    pub fn records(&self) -> Result<Vec<(PathBuf, TargetRecord)>> {
        let is_record = |file: &Path| file.extension().is_some_and(|end| end == RECORD_ENDING);
        let read = |file: &PathBuf| Some((file.file_stem()?.into(), TargetRecord::read(file)?));
        Ok(list(&self.path.join(RECORDS), is_record)?.iter().filter_map(read).collect())
    }

    pub fn write_record(&self, landmarks: &Path, record: &TargetRecord) -> Result<()> {
        record.write(&self.path.join(record_of(landmarks)), &self.outputs)
    }

    /// Whether the file holds the result in `record`, or a person's own.
    pub fn holds(&self, landmarks: &Path, record: &TargetRecord) -> bool {
        let file = self.path.join(landmarks);
        // A kill between the file and its record leaves the result of other inputs.
        digest_of(&file).is_some_and(|digest| {
            digest == record.digest
                || !matches!(origin_of(&file), Origin::Blank | Origin::Written(Author::Batch))
                    && !is_cut_short(&file, record)
        })
    }

    /// Writes a new result, and then its record.
    pub fn keep(&self, landmarks: &Path, mut record: TargetRecord) -> Result<()> {
        let file = self.path.join(landmarks);
        if let Some(former) = self.record(landmarks) {
            self.outputs.adopt(&file, &former.digest);
            if is_cut_short(&file, &former) {
                self.outputs.set_aside(&file).map_err(failure_at(&file))?;
            }
        }
        let write = || write_landmarks(&file, &record.found.points, Some(&record.labels));
        record.digest = self.outputs.write_yielding(write)?;
        self.write_record(landmarks, &record)
    }

    /// Removes a target's record, and its landmarks unless they are a person's or among `inputs`.
    pub fn forget(&self, landmarks: &Path, record: &TargetRecord, inputs: &FileSet) -> Result<()> {
        let [file, stored] = [landmarks, &record_of(landmarks)].map(|name| self.path.join(name));
        if !inputs.contains(&file) {
            self.outputs.adopt(&file, &record.digest);
            self.outputs.remove(&file);
        }
        // Another process may have been first.
        fs::remove_file(&stored)
            .or_else(|e| if stored.exists() { Err(e) } else { Ok(()) })
            .map_err(failure_at(&stored))
    }

    /// Writes the table of all targets. One that has several files is listed by that in `format`.
    pub fn finish(&self, format: &str) -> Result<()> {
        let (path, mut written) = (self.path.join(SPREAD_TABLE), None);
        // Another batch may add a record and write the table between our reading and our writing.
        loop {
            let table = self.spreads(format)?;
            if table.is_none() || table == written {
                break;
            }
            let bytes = table.as_deref().unwrap_or_default();
            self.outputs.write(|| write_file(&path, |file| file.write_all(bytes)))?;
            written = table;
        }
        [self.path, &self.path.join(RECORDS)].into_iter().for_each(tidy);
        Ok(())
    }

    fn spreads(&self, format: &str) -> Result<Option<Vec<u8>>> {
        let mut records = self.records()?;
        records.retain(|(landmarks, _)| self.path.join(landmarks).is_file());
        records.sort_rising(|(landmarks, _)| {
            landmarks.to_string_lossy().ends_with(&format!(".{format}"))
        });
        let by_name: BTreeMap<_, _> =
            records.iter().map(|(_, record)| (&record.name, record)).collect();
        let mut table = Vec::new();
        write_spreads(&mut table, by_name.values().copied(), COLUMNS.len())
            .map_err(failure_at(self.path))?;
        Ok((!by_name.is_empty()).then_some(table))
    }
}

/// Whether `file` is only an unreadable start of the result in `record`, as a broken copy leaves it.
fn is_cut_short(file: &Path, record: &TargetRecord) -> bool {
    let starts_it = || {
        let mut start = load(file, &Run::serial()).ok().filter(|bytes| !bytes.is_empty())?;
        start.retain(|&byte| byte != 0);
        let scratch = tempfile::tempdir().ok()?;
        let whole = scratch.path().join(file.file_name()?);
        write_landmarks(&whole, &record.found.points, Some(&record.labels)).ok()?;
        Some(fs::read(whole).ok()?.starts_with(start.trim_ascii()))
    };
    read_landmarks(file).is_err() && starts_it() == Some(true)
}

/// The table with a row for each landmark of `records`, in its first `columns`.
pub fn write_spreads<'a>(
    file: &mut dyn Write,
    records: impl IntoIterator<Item = &'a TargetRecord>,
    columns: usize,
) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(file);
    table.write_record(&COLUMNS[..columns])?;
    let number = |value: f64| if value.is_nan() { "NA".into() } else { format!("{value:?}") };
    for TargetRecord { name, labels, found, .. } in records {
        let is_other_side = u8::from(found.mirror_fits_better.contains(&true));
        for ((label, &spread), &sure) in labels.iter().zip(&found.spread).zip(&found.confidence) {
            let row = [
                as_text(name),
                as_text(label),
                number(spread),
                number(sure),
                is_other_side.to_string(),
            ];
            table.write_record(&row[..columns])?;
        }
    }
    table.flush()
}
