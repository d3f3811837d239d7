//! A row of a table, and what its cells hold.

/// The rows of a long table that are looked at to tell its titles and its header from its data.
pub const TOP_ROWS: usize = 100;

/// A row that has some content.
#[derive(Clone)]
pub struct Row {
    /// Counted from 1.
    pub line: usize,
    pub cells: Vec<String>,
    /// Whether the first cell stood in quotation marks, as R's row names do.
    pub is_quoted: bool,
}

impl Row {
    /// The cell in `column`, which is empty if there is none.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|at| self.cells.get(at)).map_or("", String::as_str)
    }

    /// The number of cells up to the last that has content.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// How many cells begin like a number, though they may be damaged.
    pub fn numeric_cells(&self) -> usize {
        self.cells.iter().filter(|cell| looks_numeric(cell)).count()
    }

    /// Whether its cells are 0, 1, 2 and so on, from the one in `column`. That is how pandas heads
    /// columns that have no names.
    pub fn numbers_columns_from(&self, column: usize) -> bool {
        let mut cells = self.cells[..self.width()].iter().skip(column).zip(0..);
        column < self.width() && cells.all(|(cell, number)| cell.parse() == Ok(number))
    }
}

pub fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok()
}

pub fn looks_numeric(cell: &str) -> bool {
    let digits = cell.trim_start_matches(['-', '+', '−', '(']);
    digits.strip_prefix('.').unwrap_or(digits).starts_with(char::is_numeric)
}

/// The coordinate in `cell`, which is NaN if the cell says that it is missing.
pub fn coordinate(cell: &str) -> Option<f64> {
    if ["", "NA", "N/A", "#N/A", "NaN", "?"].iter().any(|none| cell.eq_ignore_ascii_case(none)) {
        return Some(f64::NAN);
    }
    // A comma that is left in a cell is a decimal one.
    cell.replace(',', ".").parse().ok().filter(|x: &f64| x.is_finite())
}

/// Whether `column` holds 0, 1, 2 and so on, or the same from 1.
pub fn counts_up(rows: &[Row], column: usize) -> bool {
    let counts_from = |first: u64| {
        rows.iter().zip(first..).all(|(row, count)| row.cell(Some(column)) == count.to_string())
    };
    counts_from(0) || counts_from(1)
}

/// The cells of `line`, less their blanks and quotation marks. A space stands for any blank, and a
/// run of blanks is one separator.
pub fn split_outside_quotes(line: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    let mut is_quoted = false;
    let parts = move |&byte: &u8| {
        is_quoted ^= byte == b'"';
        !is_quoted && (byte == separator || (separator == b' ' && byte.is_ascii_whitespace()))
    };
    let cells = line.split(parts).map(<[u8]>::trim_ascii);
    let cells = cells.filter(move |cell| !cell.is_empty() || !separator.is_ascii_whitespace());
    cells.map(|cell| cell.strip_prefix(b"\"").and_then(|c| c.strip_suffix(b"\"")).unwrap_or(cell))
}
