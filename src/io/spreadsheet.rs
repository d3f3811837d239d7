//! Tables that are safe to open in a spreadsheet.

use std::path::Path;

use super::file::write_file;
use crate::base::Result;

/// Writes a CSV file. Cells with names in them should have gone through [`as_text`].
pub fn write_table(
    path: &Path,
    header: &[impl AsRef<[u8]>],
    mut rows: impl Iterator<Item = Vec<String>>,
) -> Result<()> {
    write_file(path, |file| {
        let mut table = csv::Writer::from_writer(file);
        table.write_record(header)?;
        rows.try_for_each(|row| table.write_record(row))?;
        table.flush()
    })
}

/// Puts an apostrophe before what a spreadsheet would run as a formula.
pub fn as_text(text: &str) -> String {
    if is_formula(text) { format!("'{text}") } else { text.into() }
}

/// Undoes [`as_text`].
pub(super) fn from_text(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell)
}

/// Apostrophes that were there before do not count, so that they come back too.
fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r'])
}
