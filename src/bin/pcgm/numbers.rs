//! Tables of numbers, for the options that take a file.

use std::path::Path;

use pcgm::internal::{Row, Rows};
use pcgm::{Matrix, Options, Result, UNMATCHED};

use crate::errors::{file_error, read_file};

/// What pandas, R and people call a column that only numbers the rows.
const ROW_NAMES: [&str; 10] =
    ["index", "id", "row", "vertex", "point", "node", "source", "x", "...1", "level_0"];
const SOURCE_NAMES: [&str; 3] = ["source", "src", "from"];
const TARGET_NAMES: [&str; 5] = ["target", "tgt", "dst", "to", "map"];
/// Fewer rows than this may count up by chance.
const FEWEST_COUNTED_ROWS: usize = 8;

struct NumberTable<'a> {
    path: &'a Path,
    /// A name for each column, in lower case, or none.
    header: Vec<String>,
    rows: Vec<Row>,
}

/// Reads a row for each vertex.
pub fn read_matrix(path: &Path) -> Result<Matrix> {
    let mut table = NumberTable::read(path)?;
    table.drop_row_numbers()?;
    table.numbers(&Vec::from_iter(0..table.width()))
}

/// Reads each source vertex's target, counted from 0, with −1 for none.
pub fn read_map(path: &Path) -> Result<Vec<u32>> {
    let mut table = NumberTable::read(path)?;
    table.drop_row_numbers()?;
    table.require_width(1)?;
    table.indices(&[0])
}

/// Reads pairs of a source and a target vertex: in that order, unless a header names the columns.
pub fn read_pairs(path: &Path) -> Result<Vec<[u32; 2]>> {
    let table = NumberTable::read(path)?;
    let columns =
        match [&SOURCE_NAMES[..], &TARGET_NAMES].map(|names| column_named(&table.header, names)) {
            [Some(source), Some(target)] if source != target => [source, target],
            [Some(1), None] | [None, Some(0)] => table.require_width(2).map(|()| [1, 0])?,
            _ => table.require_width(2).map(|()| [0, 1])?,
        };
    Ok(table.indices(&columns)?.as_chunks().0.to_vec())
}

/// Without its index, pandas heads unnamed columns 0, 1, 2 and so on. Only the numbers of `vertices`
/// tell that from a row of data.
pub fn drop_numbered_headers(options: &mut Options, vertices: [usize; 2]) -> Result<()> {
    let descriptors = [&mut options.source_descriptors, &mut options.target_descriptors];
    for (matrix, rows) in descriptors.into_iter().zip(vertices) {
        let Some(matrix) = matrix.as_mut().filter(|matrix| matrix.rows() == rows + 1) else {
            continue;
        };
        let (header, values) = matrix.values().split_at(matrix.cols());
        if header.iter().zip(0..).all(|(&name, column)| name == f64::from(column)) {
            *matrix = Matrix::from_vec(rows, header.len(), values.to_vec())?.into();
        }
    }
    Ok(())
}

impl<'a> NumberTable<'a> {
    /// Passes over empty lines, comments after `# `, titles, and the unnamed index of pandas or R.
    fn read(path: &'a Path) -> Result<Self> {
        let mut rows = read_file(path, Rows::of_numbers)?;
        let is_title = |at: usize| {
            let cells = &rows[at].cells;
            // pandas heads columns that have no names with their numbers, after an empty cell.
            let named = &cells[usize::from(cells[0].is_empty())..];
            let is_over_index =
                rows.get(at + 1).is_some_and(|next| next.cells.len() == named.len() + 1);
            !cells.iter().any(|cell| looks_numeric(cell)) || (is_over_index && counts(named, 0))
        };
        let titles = (0..rows.len()).take_while(|&at| is_title(at)).count();
        let lower = |row: Row| Vec::from_iter(row.cells.iter().map(|name| name.to_lowercase()));
        let titles: Vec<Vec<String>> = rows.drain(..titles).map(lower).collect();
        // A row of units may stand below the header.
        let is_telling = |title: &&Vec<String>| {
            let names = |role| column_named(title, role).is_some();
            title[0].is_empty() || names(&SOURCE_NAMES) || names(&TARGET_NAMES)
        };
        let header = titles.iter().rfind(is_telling).or(titles.last()).cloned().unwrap_or_default();
        let mut table = Self { path, header, rows };
        table.require_even_rows()?;
        table.drop_unnamed_columns();
        Ok(table)
    }

    fn width(&self) -> usize {
        self.rows[0].cells.len()
    }

    fn require_even_rows(&self) -> Result<()> {
        if self.rows.is_empty() {
            return Err(file_error(self.path, "no line of numbers"));
        }
        match self.rows.iter().find(|row| row.cells.len() != self.width()) {
            Some(Row { line, cells }) => {
                let (count, width) = (cells.len(), self.width());
                Err(self.fault(*line, format!("{count} numbers, but earlier lines have {width}")))
            }
            None => Ok(()),
        }
    }

    fn drop_unnamed_columns(&mut self) {
        // R's write.table has no cell above its row names. A mere title is no such header.
        let is_short = self.header.len() + 1 == self.width();
        if is_short && (self.header.len() > 1 || self.first_column_counts()) {
            self.header.insert(0, String::new());
        } else if self.header.len() != self.width() {
            self.header.clear();
        }
        let is_unnamed = |name: &String| name.is_empty() || name.starts_with("unnamed: ");
        while self.width() > 1 && self.header.first().is_some_and(is_unnamed) {
            self.drop_first_column();
        }
    }

    fn drop_row_numbers(&mut self) -> Result<()> {
        if self.width() == 1 || !self.first_column_counts() {
            return Ok(());
        }
        match self.header.first() {
            Some(name) if ROW_NAMES.contains(&name.as_str()) => self.drop_first_column(),
            None if self.rows.len() >= FEWEST_COUNTED_ROWS => {
                let advice =
                    "remove it, or add a header that calls it \"index\" or names a feature";
                let cause = format!("the first column counts the rows; {advice}");
                return Err(file_error(self.path, cause));
            }
            _ => {}
        }
        Ok(())
    }

    fn first_column_counts(&self) -> bool {
        let column = Vec::from_iter(self.rows.iter().map(|row| row.cells[0].clone()));
        column.len() > 1 && (counts(&column, 0) || counts(&column, 1))
    }

    fn drop_first_column(&mut self) {
        self.header.remove(0);
        self.rows.iter_mut().for_each(|row| _ = row.cells.remove(0));
    }

    fn require_width(&self, width: usize) -> Result<()> {
        let cause = format!("lines have {} numbers, but must have {width}", self.width());
        if self.width() == width { Ok(()) } else { Err(file_error(self.path, cause)) }
    }

    fn numbers(&self, columns: &[usize]) -> Result<Matrix> {
        let mut values = Vec::with_capacity(self.rows.len() * columns.len());
        for Row { line, cells } in &self.rows {
            for cell in columns.iter().map(|&column| &cells[column]) {
                let fault = |_| self.fault(*line, format!("{cell:?} is not a number like 1234.5"));
                values.push(cell.parse().map_err(fault)?);
            }
        }
        Matrix::from_vec(self.rows.len(), columns.len(), values)
    }

    fn indices(&self, columns: &[usize]) -> Result<Vec<u32>> {
        let index = |(at, &value): (usize, &f64)| match value as u32 {
            index if f64::from(index) == value && index != UNMATCHED => Ok(index),
            _ if value == -1.0 => Ok(UNMATCHED),
            _ => {
                Err(self.fault(self.rows[at / columns.len()].line, format!("{value} is no vertex")))
            }
        };
        self.numbers(columns)?.values().iter().enumerate().map(index).collect()
    }

    fn fault(&self, line: usize, cause: String) -> pcgm::Error {
        file_error(self.path, format_args!("line {line}: {cause}"))
    }
}

/// The column with one of `names` as a word of its own, as in "target_vertex".
fn column_named(header: &[String], names: &[&str]) -> Option<usize> {
    let is_named = |name: &String| {
        let mut words = name.split(|c: char| !c.is_alphabetic());
        name.starts_with(names[0]) || words.any(|word| names.contains(&word))
    };
    header.iter().position(is_named)
}

fn looks_numeric(cell: &str) -> bool {
    let digits = cell.trim_start_matches(['-', '+']);
    digits.strip_prefix('.').unwrap_or(digits).starts_with(|c: char| c.is_ascii_digit())
}

fn counts(cells: &[String], first: usize) -> bool {
    cells.iter().zip(first..).all(|(cell, number)| cell.parse() == Ok(number))
}
