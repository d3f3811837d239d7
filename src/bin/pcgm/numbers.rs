//! Tables of numbers, for the options that take a file.

use std::path::Path;

use pcgm::internal::{Row, Rows};
use pcgm::{Matching, Matrix, Options, Result, UNMATCHED};

use crate::errors::{file_error, read_file};

const SOURCE_NAMES: [&str; 3] = ["source", "src", "from"];
const TARGET_NAMES: [&str; 5] = ["target", "tgt", "dst", "to", "map"];
/// Fewer rows than this may count up by chance.
const FEWEST_COUNTED_ROWS: usize = 8;

struct NumberTable<'a> {
    path: &'a Path,
    /// A name for each column, in lower case, or none.
    header: Vec<String>,
    rows: Vec<Row>,
    /// The column that the header says only numbers the rows.
    row_numbers: Option<usize>,
    /// Whether the first column counts the rows.
    counts_rows: bool,
}

/// Features, with a name for each column if their file has a header.
pub struct Features {
    pub names: Vec<String>,
    pub values: Matrix,
}

/// Reads a row for each vertex.
pub fn read_features(path: &Path) -> Result<Features> {
    let mut table = NumberTable::read(path)?;
    table.drop_row_numbers()?;
    let values = table.numbers(&Vec::from_iter(0..table.width()))?;
    Ok(Features { names: table.header, values })
}

/// Reads a table of affinities, points, costs or weights.
pub fn read_matrix(path: &Path) -> Result<Matrix> {
    let mut table = NumberTable::read(path)?;
    // The distances along a line count up too.
    if table.rows.len() != table.width() {
        table.drop_row_numbers()?;
    }
    let values = table.numbers(&Vec::from_iter(0..table.width()))?;
    let cols = values.cols();
    if cols > 1 && values.rows() == cols + 1 { without_numbered_header(values) } else { Ok(values) }
}

fn without_numbered_header(matrix: Matrix) -> Result<Matrix> {
    let (header, values) = matrix.values().split_at(matrix.cols());
    match header.iter().zip(0..).all(|(&name, column)| name == f64::from(column)) {
        true => Matrix::from_vec(matrix.rows() - 1, header.len(), values.to_vec()),
        false => Ok(matrix),
    }
}

/// Gives `options` the descriptors of both sides. Columns of the same names are paired by name.
pub fn set_descriptors(
    options: &mut Options,
    [source, target]: [Option<Features>; 2],
) -> Result<()> {
    let mut theirs = None;
    if let Some(Features { names, values }) = target {
        let ours = source.iter().flat_map(|source| &source.names);
        let order: Vec<u32> = ours
            .filter_map(|name| names.iter().position(|other| other == name))
            .map(|at| at as u32)
            .collect();
        let are_same =
            order.len() == values.cols() && Matching::Bijective.admits(&order, order.len());
        let rows = Vec::from_iter(0..values.rows() as u32);
        theirs = Some(if are_same { values.select(&rows, &order)? } else { values }.into());
    }
    (options.source_descriptors, options.target_descriptors) =
        (source.map(|source| source.values.into()), theirs);
    Ok(())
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
        *matrix = without_numbered_header(matrix.try_clone()?)?.into();
    }
    Ok(())
}

impl<'a> NumberTable<'a> {
    /// Passes over empty lines, comments after `# `, titles, and the unnamed index of pandas or R.
    fn read(path: &'a Path) -> Result<Self> {
        let mut text = read_file(path, Rows::of_numbers)?;
        let is_title =
            |&at: &usize| text.rows[at].numeric_cells() == 0 || text.is_numbered_header(at);
        let titles = (0..text.rows.len()).take_while(is_title).count();
        // A row of units may stand below the header, and a comment may be a sentence.
        let header = text.header(titles, 1, |header| {
            let is_named = |role: &&[&str]| column_named(&header.names, role).is_some();
            let roles = [&SOURCE_NAMES[..], &TARGET_NAMES].into_iter().filter(is_named).count();
            let is_indexed = header.row_names() > 0 || header.numbers_rows(0, &text.rows[titles..]);
            match header.may_be_prose() {
                true => header.fits() && (is_indexed || roles == 2),
                false => header.names.len() > 1 && (is_indexed || roles > 0),
            }
        });
        let header = header.map_err(|error| file_error(path, error))?;
        let header = if header.fits() { header } else { Default::default() };
        text.rows.drain(..titles);
        let unnamed = header.row_names().min(header.width.saturating_sub(1));
        let row_numbers =
            (unnamed..header.width).position(|at| header.numbers_rows(at, &text.rows));
        let counts_rows = text.counts_rows(unnamed);
        let mut table =
            Self { path, header: header.names, rows: text.rows, row_numbers, counts_rows };
        table.require_even_rows()?;
        (0..unnamed).for_each(|_| table.drop_column(0));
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
            Some(Row { line, cells, .. }) => {
                let (count, width) = (cells.len(), self.width());
                Err(self.fault(*line, format!("{count} numbers, but earlier lines have {width}")))
            }
            None => Ok(()),
        }
    }

    fn drop_row_numbers(&mut self) -> Result<()> {
        let may_count = self.header.is_empty() && self.rows.len() >= FEWEST_COUNTED_ROWS;
        match self.row_numbers {
            _ if self.width() == 1 => {}
            Some(column) => self.drop_column(column),
            None if may_count && self.counts_rows => {
                let advice =
                    "remove it, or add a header that calls it \"index\" or names a feature";
                let cause = format!("the first column counts the rows; {advice}");
                return Err(file_error(self.path, cause));
            }
            None => {}
        }
        Ok(())
    }

    fn drop_column(&mut self, column: usize) {
        self.header.remove(column);
        self.rows.iter_mut().for_each(|row| _ = row.cells.remove(column));
    }

    fn require_width(&self, width: usize) -> Result<()> {
        let cause = format!("lines have {} numbers, but must have {width}", self.width());
        if self.width() == width { Ok(()) } else { Err(file_error(self.path, cause)) }
    }

    fn numbers(&self, columns: &[usize]) -> Result<Matrix> {
        let mut values = Vec::with_capacity(self.rows.len() * columns.len());
        for Row { line, cells, .. } in &self.rows {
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
