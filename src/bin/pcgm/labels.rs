//! The names, groups and times of a collection's shapes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use csv::{ReaderBuilder, StringRecord, Trim};
use pcgm::Result;
use pcgm::internal::plain_text;
use pcgm::io::Label;

use crate::errors::file_error;

/// A label for each file, from the rows of `table` if there is one. A file goes by its name, or by
/// its path where two have the same name.
pub fn labels(files: &[PathBuf], table: Option<&Path>) -> Result<Vec<Label>> {
    let rows = table.map(read_table).transpose()?.unwrap_or_default();
    let mut uses = HashMap::new();
    files.iter().for_each(|file| *uses.entry(file.file_name()).or_insert(0) += 1);
    let mut labels = Vec::new();
    let mut any_listed = false;
    for file in files {
        let spellings = [Some(file.as_os_str()), file.file_name(), file.file_stem()];
        let spellings = spellings.map(|spelling| spelling.unwrap_or_default().to_string_lossy());
        let row = spellings.iter().find_map(|spelling| rows.get(spelling.trim()));
        any_listed |= row.is_some();
        let name = spellings[usize::from(uses[&file.file_name()] == 1)].to_string();
        labels.push(Label { name, ..row.cloned().unwrap_or_default() });
    }
    match table {
        Some(table) if !any_listed => {
            Err(file_error(table, "its column \"name\" has none of the files"))
        }
        _ => Ok(labels),
    }
}

fn read_table(path: &Path) -> Result<HashMap<String, Label>> {
    let bytes = std::fs::read(path).map_err(|error| file_error(path, error))?;
    let text = plain_text(&bytes).map_err(|error| file_error(path, error))?;
    // The header is the first line that, with some separator, has the columns.
    for separator in *b",;\t" {
        let reader = ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .trim(Trim::All)
            .from_reader(text.as_bytes());
        let mut records = reader.into_records().flatten();
        let column = |header: &StringRecord, name| {
            header.iter().position(|cell| cell.eq_ignore_ascii_case(name))
        };
        let columns = records.by_ref().map(|header| {
            (["name", "group", "time"].map(|name| column(&header, name)), header.len())
        });
        let is_header = |([name, group, time], _): &([Option<usize>; 3], usize)| {
            name.and(group.or(*time)).is_some()
        };
        if let Some((columns, width)) = { columns }.find(is_header) {
            let mut rows = HashMap::new();
            for record in records {
                let line = record.position().map_or(0, |position| position.line());
                add_row(&mut rows, &record, columns, width)
                    .map_err(|cause| file_error(path, format_args!("line {line}: {cause}")))?;
            }
            return Ok(rows);
        }
    }
    Err(file_error(path, "no header with the columns \"name\", and \"group\" or \"time\""))
}

fn add_row(
    rows: &mut HashMap<String, Label>,
    record: &StringRecord,
    columns: [Option<usize>; 3],
    width: usize,
) -> std::result::Result<(), String> {
    let [name, group, time] =
        columns.map(|column| column.and_then(|at| record.get(at)).unwrap_or_default());
    if record.iter().skip(width).any(|cell| !cell.is_empty()) {
        return Err(format!("{} cells, but the header has {width}", record.len()));
    } else if name.is_empty() || name.eq_ignore_ascii_case("name") {
        return Ok(());
    }
    let time = match time.parse::<f64>() {
        Ok(time) if time.is_finite() => Some(time),
        _ if ["", "NA", "N/A", "NaN"].iter().any(|none| time.eq_ignore_ascii_case(none)) => None,
        _ => return Err(format!("the time {time:?} is not a number like 1234.5")),
    };
    let label = Label { name: name.into(), group: group.into(), time };
    match rows.insert(name.into(), label.clone()) {
        Some(earlier) if earlier != label => {
            Err(format!("{name:?} has another label on an earlier line"))
        }
        _ => Ok(()),
    }
}
