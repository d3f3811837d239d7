//! A point on each line, as scanners and CloudCompare write it. Normals and colours may follow.

use std::collections::HashSet;

use super::builder::Builder;
use crate::base::{Result, Run};
use crate::io::rows::{
    PointColumns, Row, TOP_ROWS, TextTable, comments, require_no_totals, split_outside_quotes,
};
use crate::io::text::{self, Text, at_line};

const MOST_CELLS: usize = 10_000;
/// The header is looked for in this much of the file.
const TOP_BYTES: usize = 1 << 18;

pub(super) fn parse(bytes: &[u8], mesh: &mut Builder) -> Result<()> {
    let top = top(bytes, mesh.run)?;
    let columns = PointColumns::find(&top)?;
    mesh.frame = columns.frame;
    let mut text = Text::new(bytes, mesh.run)?;
    let (mut cells, mut width, mut position) = (Vec::new(), None, [0.0; 3]);
    for _ in 0..columns.skipped {
        next_row(&mut text, &mut cells)?;
    }
    while next_row(&mut text, &mut cells)? {
        if *width.get_or_insert(cells.len()) != cells.len() {
            let (here, before) = (cells.len(), width.unwrap_or(0));
            return Err(text.error(format_args!("{here} numbers, but earlier lines have {before}")));
        }
        // A blank in a name, or an empty cell among blanks, would shift the columns.
        let is_short = cells.len() < columns.header.names.len() && columns.axes != [0, 1, 2];
        if is_short && separator_of(text.rest_of_line()).is_ascii_whitespace() {
            return Err(text.error("fewer cells than the header has words; part both with commas"));
        }
        require_no_totals(cells[0], text.line())?;
        for (axis, &column) in columns.axes.iter().enumerate() {
            let cell = cells.get(column).copied();
            let expected = || text.expected(text::COORDINATES[axis], cell);
            position[axis] = cell.and_then(text::number).ok_or_else(expected)?;
        }
        mesh.add_vertex(position)?;
    }
    if mesh.vertex_count() == 0 {
        return Err(text.error("the file ends without a point (a line \"x y z\")"));
    }
    let start = position[0] - (mesh.vertex_count() - 1) as f64;
    require_no_ids(&top.rows[columns.skipped..], &columns, start)?;
    columns.require_count(mesh.vertex_count())
}

/// Refuses the top `rows` if the column that is taken for x could number the points: it counts up
/// from `start` to the file's end, or holds distinct whole numbers beside three columns of decimals.
fn require_no_ids(rows: &[Row], columns: &PointColumns, start: f64) -> Result<()> {
    let (x, header) = (columns.axes[0], &columns.header);
    let ids = rows.iter().map(|row| text::count(row.cell(Some(x)).as_bytes()));
    let Some(ids) = ids.collect::<Option<Vec<u64>>>() else { return Ok(()) };
    let has_decimals = |column| rows.iter().any(|row| row.cell(Some(column)).contains('.'));
    let stand_out = !has_decimals(x)
        && (x + 1..=x + 3).all(has_decimals)
        && ids.iter().collect::<HashSet<_>>().len() == ids.len();
    let count_up = ids.iter().zip(0..).all(|(&id, row)| id as f64 == start + f64::from(row));
    let is_certain = (columns.are_named && header.fits()) || header.width <= columns.axes[2] + 1;
    if rows.len() > 1 && !is_certain && (count_up || stand_out) {
        let cause = "the column that would be x could number the rows; add a header that names \
                     every column, such as \"id x y z\"";
        return Err(at_line(rows[0].line, cause));
    }
    Ok(())
}

fn top(bytes: &[u8], run: &Run) -> Result<TextTable> {
    let bytes = text::plain_bytes(bytes)?;
    let bytes = &bytes[..bytes.len().min(TOP_BYTES)];
    let (mut text, mut cells, mut rows) = (Text::new(bytes, run)?, Vec::new(), Vec::new());
    while rows.len() < TOP_ROWS && next_row(&mut text, &mut cells)? {
        let cells = cells.iter().map(|cell| String::from_utf8_lossy(cell).into()).collect();
        let is_quoted = text.rest_of_line().starts_with(b"\"");
        rows.push(Row { line: text.line(), cells, is_quoted });
    }
    Ok(TextTable { comments: comments(&String::from_utf8_lossy(bytes)), rows })
}

/// Moves to the next line that has cells, if there is one.
fn next_row<'a>(text: &mut Text<'a>, cells: &mut Vec<&'a [u8]>) -> Result<bool> {
    while text.next_line()? {
        let line = text.rest_of_line();
        cells.clear();
        cells.extend(split_outside_quotes(line, separator_of(line)).take(MOST_CELLS));
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        if !cells.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A semicolon, or else a comma or a tab if it leaves no number with more in its cell, or else blanks.
fn separator_of(line: &[u8]) -> u8 {
    let goes_on = |cell: &[u8]| {
        let end = cell.iter().position(u8::is_ascii_whitespace);
        end.is_some_and(|end| text::number(&cell[..end]).is_some())
    };
    let parts = |&mark: &u8| {
        line.contains(&mark) && (mark == b';' || !split_outside_quotes(line, mark).any(goes_on))
    };
    (*b";,\t").into_iter().find(parts).unwrap_or(b' ')
}
