//! A point on each line, as scanners and CloudCompare write it. Normals and colours may follow.

use super::builder::Builder;
use crate::base::Result;
use crate::io::text::{self, Text};

pub(super) fn parse(bytes: &[u8], mesh: &mut Builder) -> Result<()> {
    let mut text = Text::new(bytes, mesh.run)?;
    let (mut columns, mut width, mut claimed) = ([0, 1, 2], None, None);
    let mut cells: Vec<&[u8]> = Vec::new();
    while text.next_line()? {
        split_line(text.rest_of_line(), &mut cells);
        if cells.is_empty() {
            continue;
        } else if width.is_none() && cells.iter().take(3).any(|cell| text::number(cell).is_none()) {
            // A damaged first point must not pass for a header.
            let looks_numeric =
                |cell: &&[u8]| cell.first().is_some_and(|c| b"-.0123456789".contains(c));
            if !looks_numeric(&cells[0]) && cells.iter().copied().filter(looks_numeric).count() < 2
            {
                columns = named_columns(&cells).unwrap_or(columns);
                continue;
            }
        } else if let (None, &[count]) = (width, &cells[..]) {
            claimed = text::count(count);
            continue;
        }
        if *width.get_or_insert(cells.len()) != cells.len() {
            let (here, before) = (cells.len(), width.unwrap_or(0));
            return Err(text.error(format_args!("{here} numbers, but earlier lines have {before}")));
        }
        let mut position = [0.0; 3];
        for axis in 0..3 {
            let cell = cells.get(columns[axis]).copied();
            let expected = || text.expected(text::COORDINATES[axis], cell);
            position[axis] = cell.and_then(text::number).ok_or_else(expected)?;
        }
        mesh.add_vertex(position)?;
    }
    match (mesh.vertex_count(), claimed) {
        (0, _) => Err(text.error("the file ends without a point (a line \"x y z\")")),
        (count, Some(claimed)) if count as u64 != claimed => {
            Err(text.error(format_args!("{count} points, but the first line has {claimed}")))
        }
        _ => Ok(()),
    }
}

/// Splits a line at its semicolons, or else at commas that are no decimal commas, or else at blanks.
fn split_line<'a>(line: &'a [u8], cells: &mut Vec<&'a [u8]>) {
    const MOST_CELLS: usize = 10_000;
    let inside_word = |word: &[u8]| word.len() > 2 && word[1..word.len() - 1].contains(&b',');
    let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let is_listed = words.clone().count() == 1 || !words.clone().any(inside_word);
    let separator =
        [b';', b','].into_iter().find(|&c| line.contains(&c) && (c == b';' || is_listed));
    cells.clear();
    match separator {
        Some(separator) => cells.extend(line.split(|&c| c == separator).take(MOST_CELLS)),
        None => cells.extend(words.take(MOST_CELLS)),
    }
    for cell in cells.iter_mut() {
        *cell = cell.trim_ascii();
        *cell = cell.strip_prefix(b"\"").and_then(|c| c.strip_suffix(b"\"")).unwrap_or(cell);
    }
    while cells.last().is_some_and(|cell| cell.is_empty()) {
        cells.pop();
    }
}

fn named_columns(header: &[&[u8]]) -> Option<[usize; 3]> {
    let column = |name: &[u8]| {
        header
            .iter()
            .position(|cell| cell.strip_prefix(b"//").unwrap_or(cell).eq_ignore_ascii_case(name))
    };
    Some([column(b"x")?, column(b"y")?, column(b"z")?])
}
