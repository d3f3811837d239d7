//! The rows of a delimited text: a spreadsheet's export, or a list of names or of numbers.

use csv::{ReaderBuilder, StringRecord};

use super::text::{at_line, check_now_and_then, plain_bytes, plain_text};
use crate::base::{Error, Result, Run, memory};

/// A row that has some content.
pub struct Row {
    /// Counted from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    /// The column that this row, as a header, calls `name`.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.cells.iter().position(|cell| cell.eq_ignore_ascii_case(name))
    }

    /// The cell in `column`, which is empty if there is none.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|at| self.cells.get(at)).map_or("", String::as_str)
    }

    /// Whether any cell beyond the first `width` has content.
    pub fn is_wider_than(&self, width: usize) -> bool {
        self.cells.iter().skip(width).any(|cell| !cell.is_empty())
    }
}

#[derive(PartialEq)]
enum Dialect {
    /// Plain CSV, in which an empty cell at the end of a row counts.
    Sheet,
    /// The two kinds of list have comments, and their columns may be aligned with blanks.
    Numbers,
    /// Here a cell must end on its line, or a stray quotation mark would swallow names.
    Names,
}

/// A text without its comments, and what parts its cells.
pub struct Rows {
    text: String,
    /// A space stands for any run of blanks.
    separator: u8,
    dialect: Dialect,
}

impl Rows {
    /// The rows of a spreadsheet's export, under the separator that gives the most `telling` ones.
    /// A comma comes last in a tie, since it may be a decimal one.
    pub fn of_sheet(text: &str, is_telling: impl Fn(&Row) -> bool) -> Result<Vec<Row>> {
        let split = |separator| Self { text: text.into(), separator, dialect: Dialect::Sheet };
        let telling_rows = |&separator: &u8| {
            split(separator).all().map_or(0, |rows| rows.into_iter().filter(&is_telling).count())
        };
        split((*b",;\t").into_iter().max_by_key(telling_rows).unwrap_or(b',')).all()
    }

    /// The rows of a list of numbers, in any encoding. It has one kind of separator, that of its last
    /// line, so a decimal comma beside another kind is an error.
    pub fn of_numbers(bytes: &[u8]) -> Result<Vec<Row>> {
        let text = String::from_utf8_lossy(plain_bytes(bytes)?);
        // A spreadsheet's errors, such as #N/A, must not pass for comments.
        let lines = lines(&text)
            .map(|line| line.split("# ").next().unwrap_or_default().trim_end_matches('#'));
        let last = lines.clone().rfind(|line| line.contains(char::is_numeric));
        let last = last.unwrap_or_default().trim();
        let is_tabbed = lines.clone().all(|line| line.contains('\t') || line.trim().is_empty());
        let marks: &[u8] = if is_tabbed && !last.contains(' ') { b";,\t" } else { b";," };
        Self::of_list(lines, separator_in(last, marks), Dialect::Numbers, &Run::serial())?.all()
    }

    /// A list of names, which may be too long to hold as rows. Its separator is that of its last
    /// line, as titles come first.
    pub fn of_names(bytes: &[u8], run: &Run) -> Result<Self> {
        run.require_memory("reading it", 2.0 * bytes.len() as f64)?;
        let lines = lines(plain_text(bytes)?).map(names_before_comment);
        let last = lines.clone().rfind(|line| line.contains(char::is_alphanumeric));
        // NetworkX ends a line with the edge's attributes in braces.
        let cells = last.unwrap_or_default().split(" {").next().unwrap_or_default();
        let unquoted = cells.trim().split('"').step_by(2).collect::<Vec<_>>().join("_");
        Self::of_list(lines, separator_in(&unquoted, b"\t;,|"), Dialect::Names, run)
    }

    fn of_list<'a>(
        lines: impl Iterator<Item = &'a str>,
        separator: u8,
        dialect: Dialect,
        run: &Run,
    ) -> Result<Self> {
        let mut text = Vec::new();
        let spaced = |byte| if separator == b' ' && byte == b'\t' { b' ' } else { byte };
        for (count, line) in lines.enumerate() {
            check_now_and_then(count, run)?;
            memory::reserve(&mut text, line.len() + 2)?;
            text.extend(line.bytes().map(spaced));
            // The reader counts no empty lines, so each gets a blank.
            text.extend(if line.is_empty() { &b" \n"[..] } else { b"\n" });
        }
        let text = String::from_utf8(text).map_err(|error| Error::Format(error.to_string()))?;
        Ok(Self { text, separator, dialect })
    }

    /// The number of lines, and of bytes.
    pub fn size(&self) -> (usize, usize) {
        (self.text.bytes().filter(|&byte| byte == b'\n').count(), self.text.len())
    }

    /// Gives `visit` the line and the cells of each row that has content, for as long as it returns
    /// true. Its error is a cause, which gets the line's number.
    pub fn for_each(
        &self,
        run: &Run,
        mut visit: impl FnMut(usize, &[&str]) -> std::result::Result<bool, String>,
    ) -> Result<()> {
        let mut format = ReaderBuilder::new();
        format.delimiter(self.separator).has_headers(false).flexible(true);
        let mut reader = format.from_reader(self.text.as_bytes());
        let mut record = StringRecord::new();
        while reader.read_record(&mut record).map_err(|error| Error::Format(error.to_string()))? {
            let line = record.position().map_or(0, |position| position.line() as usize);
            check_now_and_then(line, run)?;
            if self.dialect == Dialect::Names && record.as_slice().contains('\n') {
                return Err(at_line(line, "a quotation mark is not closed"));
            }
            let cells = self.cells(&record);
            let has_content = cells.iter().any(|cell| !cell.is_empty());
            if has_content && !visit(line, &cells).map_err(|cause| at_line(line, cause))? {
                break;
            }
        }
        Ok(())
    }

    fn cells<'a>(&self, record: &'a StringRecord) -> Vec<&'a str> {
        let cells = record.iter().map(str::trim);
        if self.dialect == Dialect::Sheet {
            return cells.collect();
        }
        let mut cells: Vec<&str> = cells.map(|cell| cell.trim_matches('"')).collect();
        cells.retain(|cell| self.separator != b' ' || !cell.is_empty());
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        cells
    }

    fn all(&self) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        self.for_each(&Run::serial(), |line, cells| {
            rows.push(Row { line, cells: cells.iter().map(|&cell| cell.into()).collect() });
            Ok(true)
        })?;
        Ok(rows)
    }
}

fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.lines().flat_map(|line| line.split('\r'))
}

/// The first of `marks` that `line` has, or else a space. Tabs in a run only align the columns.
fn separator_in(line: &str, marks: &[u8]) -> u8 {
    match marks.iter().find(|&&mark| line.contains(mark as char)) {
        Some(b'\t') if line.contains("\t\t") => b' ',
        mark => mark.copied().unwrap_or(b' '),
    }
}

fn names_before_comment(line: &str) -> &str {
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
