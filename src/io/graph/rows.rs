//! The rows of a table that holds names.

use csv::{ReaderBuilder, StringRecord};

use crate::base::{Error, Result, Run, memory};
use crate::io::text::{check_now_and_then, plain_text};

/// A text without its comments, and what parts its cells.
pub struct NameTable {
    text: String,
    separator: u8,
    /// Whether a space parts cells too, and a run of separators counts as one.
    is_spaced: bool,
}

impl NameTable {
    /// A file has one kind of separator: that of its last line, as titles come first.
    pub fn new(bytes: &[u8], run: &Run) -> Result<Self> {
        run.require_memory("reading it", 2.0 * bytes.len() as f64)?;
        let given = plain_text(bytes)?;
        let lines = || given.lines().flat_map(|line| line.split('\r')).map(uncommented);
        let last = lines().rfind(|line| line.contains(char::is_alphanumeric)).unwrap_or_default();
        // NetworkX ends a line with the edge's attributes in braces.
        let cells = last.split(" {").next().unwrap_or_default();
        let unquoted: String = cells.trim().split('"').step_by(2).collect::<Vec<_>>().join("_");
        let separator = (*b"\t;,|").into_iter().find(|&mark| unquoted.contains(mark as char));
        let is_aligned = separator == Some(b'\t') && unquoted.split('\t').any(str::is_empty);
        let is_spaced = separator.is_none() || is_aligned;
        let mut text = memory::with_capacity(2 * given.len() + 2)?;
        for (count, line) in lines().enumerate() {
            check_now_and_then(count, run)?;
            text.extend(
                line.bytes().map(|byte| if is_spaced && byte == b'\t' { b' ' } else { byte }),
            );
            // The reader counts no empty lines, so each gets a blank.
            text.extend(if line.is_empty() { &b" \n"[..] } else { b"\n" });
        }
        let text = String::from_utf8(text).map_err(|error| Error::Format(error.to_string()))?;
        Ok(Self { text, separator: separator.filter(|_| !is_spaced).unwrap_or(b' '), is_spaced })
    }

    /// The number of lines, and of bytes.
    pub fn size(&self) -> (usize, usize) {
        (self.text.bytes().filter(|&byte| byte == b'\n').count(), self.text.len())
    }

    /// Gives `visit` the cells of each row that has any, for as long as it returns true. Its error
    /// is a cause, which gets the line's number.
    pub fn for_each(
        &self,
        run: &Run,
        mut visit: impl FnMut(&[&str]) -> std::result::Result<bool, String>,
    ) -> Result<()> {
        let mut reader = ReaderBuilder::new();
        reader.delimiter(self.separator).has_headers(false).flexible(true);
        let (mut reader, mut record) =
            (reader.from_reader(self.text.as_bytes()), StringRecord::new());
        while reader.read_record(&mut record).map_err(|error| Error::Format(error.to_string()))? {
            let line = record.position().map_or(0, |position| position.line());
            check_now_and_then(line as usize, run)?;
            let fault = |cause| Error::Format(format!("line {line}: {cause}"));
            if record.as_slice().contains('\n') {
                return Err(fault("a quotation mark is not closed".into()));
            }
            let cells = record.iter().map(|cell| cell.trim().trim_matches('"'));
            let mut cells: Vec<&str> =
                cells.filter(|cell| !self.is_spaced || !cell.is_empty()).collect();
            while cells.pop_if(|cell| cell.is_empty()).is_some() {}
            if !cells.is_empty() && !visit(&cells).map_err(fault)? {
                break;
            }
        }
        Ok(())
    }
}

fn uncommented(line: &str) -> &str {
    let line = line.trim_end_matches('\x1A');
    if ["#", "%", "//"].iter().any(|mark| line.trim_start().starts_with(mark)) {
        return "";
    }
    let is_comment = |&(at, _): &(usize, &str)| {
        line[..at].ends_with([' ', '\t'])
            && line[at + 1..].starts_with(' ')
            && line[..at].matches('"').count().is_multiple_of(2)
    };
    line.match_indices("#").find(is_comment).map_or(line, |(at, _)| &line[..at])
}

/// A node's name. NumPy and MATLAB save whole numbers as reals, such as 1.7e+01.
pub fn node_name(cell: &str) -> std::borrow::Cow<'_, str> {
    let is_real = cell.ends_with(".0") || cell.contains("e+") || cell.ends_with(".000000");
    match is_real.then(|| cell.parse::<f64>()) {
        Some(Ok(value)) if value.fract() == 0.0 && value.abs() < 1e15 => value.to_string().into(),
        _ => cell.into(),
    }
}
