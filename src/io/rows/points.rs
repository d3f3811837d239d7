//! Which rows and columns of a table hold its points.

use super::header::{Header, TextTable, has_word, is_units, length_unit};
use super::row::{Row, coordinate, looks_numeric};
use crate::base::Result;
use crate::io::mesh::frame::AnatomicalFrame;
use crate::io::text::{at_line, count};

const XYZ: [&str; 3] = ["x", "y", "z"];
/// Slicer names the columns of its tables after the frame.
const SLICER_AXES: [([&str; 3], AnatomicalFrame); 2] =
    [(["l", "p", "s"], AnatomicalFrame::Lps), (["r", "a", "s"], AnatomicalFrame::Ras)];
/// A column with one of these in its name holds no coordinate.
const LABEL_WORDS: [&str; 6] = ["label", "landmark", "name", "id", "index", "idx"];

/// Where the points are in a table.
pub struct PointColumns {
    /// The rows before the first point.
    pub skipped: usize,
    pub header: Header,
    /// Those that the header calls x, y and z, or else the first three after the rows' names.
    pub axes: [usize; 3],
    pub are_named: bool,
    pub frame: AnatomicalFrame,
    /// A line above the points that has only their number, and that number.
    claim: Option<(usize, usize)>,
}

impl PointColumns {
    pub fn find(table: &TextTable) -> Result<Self> {
        let skipped = rows_before_points(table);
        let (titles, data) = table.rows.split_at(skipped);
        let header = table.header(skipped, 3, names_axes)?;
        let (axes, frame, are_named) = match named_axes(&header) {
            Some((axes, frame)) => (axes, frame, true),
            None => (first_axes(&header, data)?, AnatomicalFrame::Lps, false),
        };
        require_one_unit(header.line, axes.map(|axis| *header.units.get(axis).unwrap_or(&None)))?;
        for row in titles.iter().filter(|row| is_units(row)) {
            require_one_unit(row.line, axes.map(|axis| length_unit(row.cell(Some(axis)))))?;
        }
        let claim = titles.iter().rev().find_map(|row| Some((row.line, count_in(row)?)));
        Ok(Self { skipped, header, axes, are_named, frame, claim })
    }

    /// The column with the points' names.
    pub fn label(&self) -> Option<usize> {
        let header = &self.header;
        let named = LABEL_WORDS.iter().find_map(|word| header.column(word));
        let before = self.axes[0].checked_sub(1).filter(|_| !self.are_named);
        let worded = header.column_with(&LABEL_WORDS[..3]).filter(|at| !self.axes.contains(at));
        named.or(before).or(worded).or(header.row_names().checked_sub(1))
    }

    pub fn require_count(&self, count: usize) -> Result<()> {
        match self.claim.filter(|&(_, claimed)| claimed != count) {
            Some((line, claimed)) => {
                Err(at_line(line, format_args!("{count} points, but the first line has {claimed}")))
            }
            None => Ok(()),
        }
    }
}

/// Refuses the row on `line` if its `label` says that it sums up the others.
pub fn require_no_totals(label: &[u8], line: usize) -> Result<()> {
    match label.eq_ignore_ascii_case(b"total") {
        true => Err(at_line(line, "a row of totals is no point; remove it")),
        false => Ok(()),
    }
}

/// How many rows are titles, a header, its units or the number of points.
fn rows_before_points(table: &TextTable) -> usize {
    let rows = &table.rows;
    let is_point = |at: usize| rows[at].numeric_cells() > 2 && !table.is_numbered_header(at);
    let above = (0..rows.len()).take_while(|&at| !is_point(at)).count();
    // Whatever follows a known header is a point, or a mistake that must be reported.
    if let Some(at) = (0..above).find(|&at| names_axes(&Header::of(&rows[at], &rows[above..]))) {
        let is_more = |row: &&Row| is_units(row) || count_in(row).is_some();
        return at + 1 + rows[at + 1..].iter().take_while(is_more).count();
    }
    // A first point that is damaged or not placed must not pass for a title.
    let is_sure = |&at: &usize| count_in(&rows[at]).is_some() || table.is_numbered_header(at);
    let is_wordy =
        |at: &usize| !looks_numeric(&rows[*at].cells[0]) && rows[*at].numeric_cells() < 2;
    let is_unplaced = |at: &usize| rows[*at].cells.iter().filter_map(|c| coordinate(c)).count() > 2;
    let titles = (0..above).take_while(|at| is_sure(at) || is_wordy(at));
    titles.filter(|at| is_sure(at) || !is_unplaced(at)).last().map_or(0, |at| at + 1)
}

fn count_in(row: &Row) -> Option<usize> {
    let [cell] = &row.cells[..] else { return None };
    count(cell.as_bytes()).map(|count| count as usize)
}

/// A comment that does not fit the columns may be a sentence, unless it has only such names.
fn names_axes(header: &Header) -> bool {
    let is_plain = |name: &String| has_word(name, &XYZ) || has_word(name, &LABEL_WORDS);
    let is_short = header.names.len() < header.width && header.names.iter().all(is_plain);
    (!header.may_be_prose() || header.fits() || is_short) && named_axes(header).is_some()
}

fn named_axes(header: &Header) -> Option<([usize; 3], AnatomicalFrame)> {
    // R calls its row names X when it reads them back, so three in a run come first.
    let in_a_run = |axes| Some(from(header.names.windows(3).position(|names| names == axes)?));
    let anywhere =
        |[x, y, z]: [&str; 3]| Some([header.column(x)?, header.column(y)?, header.column(z)?]);
    let only_with = |axis| match columns_with(header, axis)[..] {
        [only] => Some(only),
        _ => None,
    };
    let in_words = || match XYZ.map(only_with) {
        [Some(x), Some(y), Some(z)] if x != y && y != z && x != z => Some([x, y, z]),
        _ => None,
    };
    let exact = |axes| in_a_run(axes).or_else(|| anywhere(axes));
    let slicers = || SLICER_AXES.iter().find_map(|&(axes, frame)| Some((exact(axes)?, frame)));
    exact(XYZ).or_else(in_words).map(|axes| (axes, AnatomicalFrame::Lps)).or_else(slicers)
}

/// Those with such names as "x_mm" or "Position X".
fn columns_with(header: &Header, axis: &str) -> Vec<usize> {
    let has_axis = |name: &str| has_word(name, &[axis]) && !has_word(name, &["normal", "n"]);
    (0..header.names.len()).filter(|&column| has_axis(header.name(column))).collect()
}

/// The first three columns after those that name the rows, unless the table says otherwise.
fn first_axes(header: &Header, data: &[Row]) -> Result<[usize; 3]> {
    require_no_numbered_header(header, data)?;
    let names_rows = |&column: &usize| {
        let is_text = |row: &Row| {
            let cell = row.cell(Some(column));
            coordinate(cell).is_none() && !looks_numeric(cell)
        };
        let is_whole = |row: &Row| row.cell(Some(column)).parse::<u64>().is_ok();
        data.iter().all(is_text)
            || (has_word(header.name(column), &LABEL_WORDS) && data.iter().all(is_whole))
            || header.numbers_rows(column, data)
    };
    let spare = header.row_names()..header.width.saturating_sub(3);
    let axes = from(header.row_names() + spare.take_while(names_rows).count());
    let named = XYZ.map(|axis| columns_with(header, axis));
    let are_named = named.iter().filter(|columns| !columns.is_empty()).count() > 1;
    if are_named && named.iter().zip(axes).any(|(all, at)| !all.is_empty() && !all.contains(&at)) {
        return Err(at_line(header.line, "the header must call one column each x, y and z"));
    }
    Ok(axes)
}

/// Without its index, pandas writes a header that could be a point. It is one in a list of whole
/// numbers that count on from it.
fn require_no_numbered_header(header: &Header, data: &[Row]) -> Result<()> {
    let [first, later @ ..] = data else { return Ok(()) };
    let cells = later.iter().flat_map(|row| &row.cells).zip(first.cells.len()..);
    let counts_on = cells.into_iter().all(|(cell, count)| cell.parse() == Ok(count));
    if header.names.is_empty() && first.width() > 2 && first.numbers_columns_from(0) && !counts_on {
        let cause = "0, 1, 2 could be a point or the header that pandas writes; put the header \
                     x, y, z above it or in its place";
        return Err(at_line(first.line, cause));
    }
    Ok(())
}

fn require_one_unit(line: usize, units: [Option<&str>; 3]) -> Result<()> {
    let mut units = units.into_iter().flatten();
    match units.next().and_then(|first| Some((first, units.find(|&unit| unit != first)?))) {
        Some((one, other)) => Err(at_line(
            line,
            format_args!("one axis is in {one} and another in {other}; give all in one unit"),
        )),
        None => Ok(()),
    }
}

fn from(column: usize) -> [usize; 3] {
    [column, column + 1, column + 2]
}
