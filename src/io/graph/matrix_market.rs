//! Square matrices in the Matrix Market format.

use crate::base::{Result, Run, SparseMatrix, memory};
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

/// What the first line says.
struct Banner {
    /// Whether each entry has its row and its column. If not, all are listed, column by column.
    is_sparse: bool,
    has_values: bool,
    /// The factor from an entry to its mirror image, if only one triangle is listed.
    mirror: Option<f64>,
}

impl Banner {
    fn parse(text: &mut Text) -> Result<Self> {
        text.require_line("the banner")?;
        let words: Vec<&[u8]> = std::iter::from_fn(|| text.word()).collect();
        let says = |word: &str| words.iter().any(|own| own.eq_ignore_ascii_case(word.as_bytes()));
        if !KINDS.iter().all(|choices| choices.iter().any(|word| says(word))) {
            return Err(text.error(
                "the banner must say coordinate or array; real, integer or pattern; and general, \
                 symmetric or skew-symmetric",
            ));
        }
        let mirror = says("symmetric").then_some(1.0).or(says("skew-symmetric").then_some(-1.0));
        Ok(Self { is_sparse: says("coordinate"), has_values: !says("pattern"), mirror })
    }
}

pub fn parse(bytes: &[u8], run: &Run) -> Result<(Vec<String>, SparseMatrix)> {
    let mut text = Text::new(bytes, run)?;
    let Banner { is_sparse, has_values, mirror } = Banner::parse(&mut text)?;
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
        _ if is_sparse => text.count("the number of entries")?,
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
        let (i, k) = match is_sparse {
            true => (index(&mut text, n)?, index(&mut text, n)?),
            false => places.next().unwrap_or_default(),
        };
        let value = if has_values { text.number("a value")? } else { 1.0 };
        if !value.is_finite() {
            return Err(text.error(format_args!("the value is {value}, but must be finite")));
        }
        if value != 0.0 {
            entries.push((i as u32, k as u32, value));
            entries
                .extend(mirror.filter(|_| i != k).map(|sign| (k as u32, i as u32, sign * value)));
        }
    }
    if next_data(&mut text)? {
        return Err(text.error(format_args!("there are more than {count} entries")));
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
