//! The names, groups and times of a collection's shapes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use pcgm::Result;
use pcgm::internal::{Row, Rows, plain_text};
use pcgm::io::Label;

use crate::errors::{file_error, read_file};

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
    let is_header = |row: &Row| {
        let [name, group, time] = columns_of(row);
        name.and(group.or(time)).is_some()
    };
    let rows = read_file(path, |bytes| Rows::of_sheet(plain_text(bytes)?, is_header))?;
    let mut rows = rows.iter().skip_while(|row| !is_header(row));
    let Some(header) = rows.next() else {
        let cause = "no header with the columns \"name\", and \"group\" or \"time\"";
        return Err(file_error(path, cause));
    };
    let mut labels = HashMap::new();
    for row in rows {
        add_row(&mut labels, row, header)
            .map_err(|cause| file_error(path, format_args!("line {}: {cause}", row.line)))?;
    }
    Ok(labels)
}

fn columns_of(header: &Row) -> [Option<usize>; 3] {
    ["name", "group", "time"].map(|name| header.column(name))
}

fn add_row(
    labels: &mut HashMap<String, Label>,
    row: &Row,
    header: &Row,
) -> std::result::Result<(), String> {
    let [name, group, time] = columns_of(header).map(|column| row.cell(column));
    let width = header.cells.len();
    if row.is_wider_than(width) {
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
