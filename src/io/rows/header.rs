//! What a table's header calls its columns, wherever it stands and however it is written.

use std::collections::HashSet;

use super::row::{Row, TOP_ROWS, coordinate, counts_up, is_number, split_outside_quotes};
use crate::base::Result;
use crate::io::text::{at_line, count};

const LENGTH_UNITS: [&str; 10] = ["m", "cm", "mm", "um", "µm", "μm", "nm", "km", "ft", "px"];
/// What pandas, R and people call a column that only numbers the rows.
const ROW_NUMBERS: [&str; 10] =
    ["index", "id", "row", "vertex", "point", "node", "source", "x", "...1", "level_0"];

/// A table, or the top of a long one.
pub struct TextTable {
    /// The comments at its top, each as one cell.
    pub comments: Vec<Row>,
    pub rows: Vec<Row>,
}

impl TextTable {
    /// The header above the data, which follow the first `titles` rows. It is the last title that
    /// `is_known`, or else the last such comment, or else the last title if it has a name for each
    /// column. One with under `fewest` names is taken to stand above row names only if those are
    /// quoted.
    pub fn header(
        &self,
        titles: usize,
        fewest: usize,
        is_known: impl Fn(&Header) -> bool,
    ) -> Result<Header> {
        let (titles, data) = self.rows.split_at(titles);
        let is_above = |comment: &&Row| data.first().is_none_or(|row| comment.line < row.line);
        let candidates = self.comments.iter().filter(is_above).chain(titles);
        if let Some(header) = candidates.map(|row| Header::of(row, data)).rfind(is_known) {
            return header.with_row_names(data, fewest);
        }
        let last =
            titles.last().map(|row| Header::of(row, data)).filter(|last| !last.may_be_prose());
        let last = last.and_then(|last| last.with_row_names(data, fewest).ok());
        Ok(last.filter(Header::fits).unwrap_or(Header { width: width(data), ..Header::default() }))
    }

    /// Whether `column` counts the rows, of which there are several, from 0 or from 1.
    pub fn counts_rows(&self, column: usize) -> bool {
        self.rows.len() > 1 && counts_up(&self.rows, column)
    }

    /// Whether the row `at` is a header of pandas' own numbers, over its index.
    pub fn is_numbered_header(&self, at: usize) -> bool {
        let row = &self.rows[at];
        let first = usize::from(row.cells[0].is_empty());
        let is_over_index = |next: &Row| next.cells.len() + first == row.cells.len() + 1;
        self.rows.get(at + 1).is_some_and(is_over_index) && row.numbers_columns_from(first)
    }
}

impl Row {
    /// The column that this row, as a header, calls `name`.
    pub fn column(&self, name: &str) -> Option<usize> {
        Header::of(self, &[]).column(name).filter(|_| self.cells.len() > 1)
    }
}

/// The names of a table's columns. It has none if the table has no header.
#[derive(Clone, Default)]
pub struct Header {
    pub line: usize,
    /// In lower case, and without what stands in brackets. That above row names is empty.
    pub names: Vec<String>,
    /// The unit of length that each name has, if any.
    pub units: Vec<Option<&'static str>>,
    /// The number of columns below it.
    pub width: usize,
    is_comment: bool,
    /// Whether it was one cell, in which only blanks part the names.
    pub is_spaced: bool,
}

impl Header {
    /// What `row` says as the header of `data`. If it is one cell, it may have its own separator.
    pub fn of(row: &Row, data: &[Row]) -> Self {
        let data = &data[..data.len().min(TOP_ROWS)];
        let mut cells = row.cells[..row.width().max(1)].to_vec();
        let comment = after_comment_mark(&cells[0]).map(without_lead_in).map(str::to_owned);
        let is_comment = comment.is_some();
        cells[0] = comment.unwrap_or(cells[0].clone());
        // A last column may be empty in every row.
        let widths = width(data)..=data.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let header = |cells: Vec<String>, is_spaced| {
            let cells = with_units_joined(cells);
            let width = cells.len().clamp(*widths.start(), *widths.end());
            let units = cells.iter().map(|cell| length_unit(cell)).collect();
            let names = cells.iter().map(|cell| column_name(cell)).collect();
            Self { line: row.line, names, units, width, is_comment, is_spaced }
        };
        let [text] = &cells[..] else {
            // The mark stands before the first name, or for the name of the rows' numbers.
            let lone_mark = is_comment && cells[0].is_empty() && cells.len() > *widths.end();
            return header(cells.split_off(usize::from(lone_mark)), false);
        };
        let parted = b"\t;,| ".map(|separator| {
            let cells = split_outside_quotes(text.as_bytes(), separator);
            header(cells.map(|c| String::from_utf8_lossy(c).into()).collect(), separator == b' ')
        });
        let misfit = |header: &Self| (header.names.len() < 2, !header.fits());
        parted.into_iter().min_by_key(misfit).unwrap_or_default()
    }

    /// Whether it has a name for each column.
    pub fn fits(&self) -> bool {
        self.names.len() == self.width
    }

    /// Whether it was not written as a row of the table, and so may have known words by chance.
    pub fn may_be_prose(&self) -> bool {
        self.is_comment || self.is_spaced
    }

    pub fn name(&self, column: usize) -> &str {
        self.names.get(column).map_or("", String::as_str)
    }

    /// The first column called `name`.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| own == name)
    }

    /// The first column with one of `words` in its name, as in "target_vertex".
    pub fn column_with(&self, words: &[&str]) -> Option<usize> {
        self.names.iter().position(|name| has_word(name, words))
    }

    /// How many columns at the left hold the row names of pandas or R.
    pub fn row_names(&self) -> usize {
        self.names.iter().take_while(|name| name.is_empty() || name.starts_with("unnamed")).count()
    }

    /// Whether `column` counts the rows of `data`, under a name that says so.
    pub fn numbers_rows(&self, column: usize, data: &[Row]) -> bool {
        // NumPy saves whole numbers as reals.
        let numbers = || data.iter().map(|row| count(row.cell(Some(column)).as_bytes()));
        let counts_from = |first: u64| numbers().eq((first..).take(data.len()).map(Some));
        ROW_NUMBERS.contains(&self.name(column)) && (counts_from(0) || counts_from(1))
    }

    /// R's write.table has no cell above its row names. But neither has a header that leaves the
    /// last column out, so the first column must show which it is.
    fn with_row_names(mut self, data: &[Row], fewest: usize) -> Result<Self> {
        let column = || data.iter().map(|row| row.cells[0].as_str());
        let may_be_names = !self.is_comment
            && self.names.len() + 1 == self.width
            && (self.names.len() >= fewest || data.iter().all(|row| row.is_quoted))
            && column().collect::<HashSet<_>>().len() == data.len();
        if !may_be_names {
            return Ok(self);
        }
        let only_first_is_text = |row: &Row| {
            row.cells.iter().enumerate().all(|(at, cell)| coordinate(cell).is_none() == (at == 0))
        };
        let shows_names = counts_up(data, 0) || data.iter().all(only_first_is_text);
        if data[0].is_quoted || shows_names {
            self.names.insert(0, String::new());
            self.units.insert(0, None);
        } else if data.iter().all(|row| row.width() == self.width)
            && column().all(|cell| cell.parse::<u64>().is_ok() || !is_number(cell))
        {
            let cause = format!(
                "the header has {} names for {} columns, so the first may hold row names; give \
                 each column a name",
                self.names.len(),
                self.width
            );
            return Err(at_line(self.line, cause));
        }
        Ok(self)
    }
}

/// Whether one of `words` stands in `name` by itself.
pub fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
}

/// Whether `row` holds only units, as may one below a header.
pub fn is_units(row: &Row) -> bool {
    let is_unit = |cell: &&str| starts_bracket(cell) || LENGTH_UNITS.contains(cell);
    let words = row.cells.iter().flat_map(|cell| cell.split([' ', '\t', ',', ';']));
    row.numeric_cells() == 0 && words.filter(is_unit).count() > 2
}

pub fn length_unit(cell: &str) -> Option<&'static str> {
    let cell = cell.to_lowercase();
    LENGTH_UNITS.into_iter().find(|unit| has_word(&cell, &[unit]))
}

/// The text of `line`, if it is a comment.
pub fn after_comment_mark(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let is_comment = ["#", "%", "//"].iter().any(|mark| line.starts_with(mark));
    is_comment.then(|| line.trim_start_matches(['#', '%', '/']).trim())
}

fn width(data: &[Row]) -> usize {
    data.iter().map(Row::width).max().unwrap_or(0)
}

/// A comment may begin with such words as "columns:", and have its names in brackets.
fn without_lead_in(comment: &str) -> &str {
    let is_lead_in = |words: &str| words.chars().all(|c| c.is_alphabetic() || c == ' ');
    let lead_in = comment.split_once([':', '=']).filter(|(words, _)| is_lead_in(words));
    let names = lead_in.map_or(comment, |(_, names)| names).trim();
    if starts_bracket(names) { names.trim_matches(['(', ')', '[', ']']) } else { names }
}

fn starts_bracket(cell: &str) -> bool {
    cell.starts_with(['(', '['])
}

/// Blanks part "x [mm]" in two.
fn with_units_joined(mut cells: Vec<String>) -> Vec<String> {
    cells.dedup_by(|cell, name| {
        let is_open = name.matches(['(', '[']).count() > name.matches([')', ']']).count();
        let is_unit = name.starts_with(char::is_alphabetic) && (is_open || starts_bracket(cell));
        if is_unit {
            *name = format!("{name} {cell}");
        }
        is_unit
    });
    cells
}

fn column_name(cell: &str) -> String {
    let outside: String = cell.split(['(', ')', '[', ']']).step_by(2).collect();
    let name = if outside.trim().is_empty() { cell } else { &outside };
    name.trim_matches([' ', '"', '\'', ',', '<', '>']).to_lowercase()
}
