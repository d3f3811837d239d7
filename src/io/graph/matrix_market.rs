//! Square matrices in the Matrix Market format.

use crate::base::{Error, Result, Run, SparseMatrix, memory};
use crate::io::text::Text;

const BANNER: &[u8] = b"%MatrixMarket";
/// A banner has a word of each.
const KINDS: [&[&str]; 3] = [
    &["coordinate", "array"],
    &["real", "double", "integer", "unsigned-integer", "pattern"],
    &["general", "symmetric", "skew-symmetric"],
];

/// Some collections write the banner with one percent sign.
pub fn is_one(bytes: &[u8]) -> bool {
    let bytes = bytes.trim_ascii_start();
    let starts = |bytes: &[u8]| {
        bytes.get(..BANNER.len()).is_some_and(|start| start.eq_ignore_ascii_case(BANNER))
    };
    starts(bytes) || bytes.strip_prefix(b"%").is_some_and(starts)
}

pub fn parse(bytes: &[u8], run: &Run) -> Result<(Vec<String>, SparseMatrix)> {
    let mut text = Text::new(bytes, run)?;
    text.require_line("the banner")?;
    let banner: Vec<Vec<u8>> =
        std::iter::from_fn(|| text.word()).map(<[u8]>::to_ascii_lowercase).collect();
    let says = |word: &str| banner.iter().any(|own| own == word.as_bytes());
    if !KINDS.iter().all(|choices| choices.iter().any(|word| says(word))) {
        return Err(
            text.error("the banner must say coordinate or array; real, integer or pattern; and general, symmetric or skew-symmetric")
        );
    }
    let mirror = [("symmetric", 1.0), ("skew-symmetric", -1.0)]
        .into_iter()
        .find(|kind| says(kind.0))
        .map(|kind| kind.1);

    next_data(&mut text)?;
    let (n, cols) = (text.count("the number of rows")?, text.count("the number of columns")?);
    if n != cols || n > i32::MAX as u64 {
        return Err(text.error(format_args!(
            "the matrix is {n}×{cols}, but must be square, with under 2³¹ rows"
        )));
    }
    // An array lists its columns, from the diagonal down if it is symmetric.
    let first_row = |k: u64| mirror.map_or(0, |sign| k + u64::from(sign < 0.0));
    let mut places = (0..n).flat_map(|k| (first_row(k)..n).map(move |i| (i, k)));
    let count = match mirror {
        _ if says("coordinate") => text.count("the number of entries")?,
        None => n * n,
        Some(_) => (n - first_row(0).min(n)) * (n + 1 - first_row(0)) / 2,
    };
    if count > bytes.len() as u64 {
        return Err(text.error(format_args!("the file is too short for {count} entries")));
    }
    run.require_memory("reading it", bytes.len() as f64 + 64.0 * count as f64 + 64.0 * n as f64)?;

    let mut entries = memory::with_capacity(2 * count as usize)?;
    for _ in 0..count {
        if !next_data(&mut text)? {
            return Err(text.error(format_args!("the file ends before its {count} entries")));
        }
        let (i, k) = match says("coordinate") {
            true => (index(&mut text, n)?, index(&mut text, n)?),
            false => places.next().unwrap_or_default(),
        };
        let value = if says("pattern") { 1.0 } else { text.number("a value")? };
        if !value.is_finite() {
            return Err(text.error(format_args!("the value is {value}, but must be finite")));
        }
        let mirrored = mirror.filter(|_| i != k).map(|sign| (k as u32, i as u32, sign * value));
        entries.extend(
            [(i as u32, k as u32, value)]
                .into_iter()
                .chain(mirrored)
                .filter(|entry| entry.2 != 0.0),
        );
    }
    if next_data(&mut text)? {
        return Err(Error::Format(format!(
            "{}: there are more than {count} entries",
            text.place()
        )));
    }
    let matrix = SparseMatrix::from_entries_in((n as usize, n as usize), entries, run)?;
    Ok(((1..=n).map(|number| number.to_string()).collect(), matrix))
}

/// Moves to the next line that is no comment, if there is one.
fn next_data(text: &mut Text) -> Result<bool> {
    while text.next_line()? {
        if !text.rest_of_line().starts_with(b"%") {
            return Ok(true);
        }
    }
    Ok(false)
}

fn index(text: &mut Text, n: u64) -> Result<u64> {
    match text.count("an index")? {
        index if (1..=n).contains(&index) => Ok(index - 1),
        index => Err(text.error(format_args!("the index is {index}, but must be from 1 to {n}"))),
    }
}
