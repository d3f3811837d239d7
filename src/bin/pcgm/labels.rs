//! The names, groups and times of a collection's shapes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use pcgm::Result;
use pcgm::internal::{Row, Rows, plain_text};
use pcgm::io::Label;

use crate::errors::{file_error, read_file};

const COLUMNS: [&str; 3] = ["name", "group", "time"];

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
    let names_columns =
        |[name, group, time]: [Option<usize>; 3]| name.and(group.or(time)).is_some();
    let is_header = |row: &Row| names_columns(COLUMNS.map(|name| row.column(name)));
    let (header, rows) = read_file(path, |bytes| {
        let mut table = Rows::of_sheet(plain_text(bytes)?, is_header)?;
        let titles = table.rows.iter().position(is_header).map_or(0, |at| at + 1);
        let header = table.header(titles, COLUMNS.len(), |row| {
            names_columns(COLUMNS.map(|name| row.column(name)))
        })?;
        Ok((header, table.rows.split_off(titles)))
    })?;
    let columns = COLUMNS.map(|name| header.column(name));
    if !names_columns(columns) {
        let cause = "no header with the columns \"name\", and \"group\" or \"time\"";
        return Err(file_error(path, cause));
    }
    let mut labels = HashMap::new();
    for row in rows.iter().filter(|row| row.line > header.line) {
        add_row(&mut labels, row, columns, header.names.len())
            .map_err(|cause| file_error(path, format_args!("line {}: {cause}", row.line)))?;
    }
    Ok(labels)
}

fn add_row(
    labels: &mut HashMap<String, Label>,
    row: &Row,
    columns: [Option<usize>; 3],
    width: usize,
) -> std::result::Result<(), String> {
    let [name, group, time] = columns.map(|column| row.cell(column));
    if row.width() > width {
        return Err(format!("{} cells, but the header has {width}", row.cells.len()));
    } else if name.is_empty() || name.eq_ignore_ascii_case("name") {
        return Ok(());
    }
    let time = match time.parse::<f64>() {
        Ok(time) if time.is_finite() => Some(time),
        _ if ["", "NA", "N/A", "NaN"].iter().any(|none| time.eq_ignore_ascii_case(none)) => None,
        _ => return Err(format!("the time {time:?} is not a number like 1234.5")),
    };
    let label = Label { name: name.into(), group: group.into(), time };
    match labels.insert(name.into(), label.clone()) {
        Some(earlier) if earlier != label => {
            Err(format!("{name:?} has another label on an earlier line"))
        }
        _ => Ok(()),
    }
}
