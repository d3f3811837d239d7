//! Splits a delimited text into cells: a spreadsheet's export, or a list of names or of numbers.

use csv::{ReaderBuilder, StringRecord};

use super::header::{TextTable, after_comment_mark};
use super::row::{Row, TOP_ROWS, is_number};
use crate::base::{Error, Result, Run, memory};
use crate::io::text::{at_line, check_now_and_then, plain_bytes, plain_text};

/// A longer comment is no header.
const LONGEST_COMMENT: usize = 100_000;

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
    comments: Vec<Row>,
}

impl Rows {
    /// The rows of a spreadsheet's export, under the separator that gives the most `telling` ones.
    /// A comma comes last in a tie, since it may be a decimal one.
    pub fn of_sheet(text: &str, is_telling: impl Fn(&Row) -> bool) -> Result<TextTable> {
        let split = |separator| {
            let rows = Self::of_list(lines(text), separator, Dialect::Sheet, &Run::serial())?;
            Self { comments: comments(text), ..rows }.all()
        };
        let telling_rows = |&separator: &u8| {
            split(separator).map_or(0, |all| all.rows.into_iter().filter(&is_telling).count())
        };
        split((*b",;\t").into_iter().max_by_key(telling_rows).unwrap_or(b','))
    }

    /// The rows of a list of numbers, in any encoding. It has one kind of separator, that of its last
    /// line, so a decimal comma beside another kind is an error.
    pub fn of_numbers(bytes: &[u8]) -> Result<TextTable> {
        let text = String::from_utf8_lossy(plain_bytes(bytes)?);
        // A spreadsheet's errors, such as #N/A, must not pass for comments.
        let lines = lines(&text)
            .map(|line| line.split("# ").next().unwrap_or_default().trim_end_matches('#'));
        let last = lines.clone().rfind(|line| line.contains(char::is_numeric));
        let last = last.unwrap_or_default().trim();
        let is_tabbed = lines.clone().all(|line| line.contains('\t') || line.trim().is_empty());
        let has_tabs_only = is_tabbed && !last.contains(' ') && !last.contains("\t\t");
        let separator = first_in(last, if has_tabs_only { b";,\t" } else { b";," });
        let rows = Self::of_list(lines, separator, Dialect::Numbers, &Run::serial())?;
        Self { comments: comments(&text), ..rows }.all()
    }

    /// A list of names, which may be too long to hold as rows.
    pub fn of_names(bytes: &[u8], run: &Run) -> Result<Self> {
        run.require_memory("reading it", 2.0 * bytes.len() as f64)?;
        let text = plain_text(bytes)?;
        let lines = lines(text).map(names_before_comment);
        let rows = Self::of_list(lines, separator_of_names(text), Dialect::Names, run)?;
        Ok(Self { comments: comments(text), ..rows })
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
        Ok(Self { text, separator, dialect, comments: Vec::new() })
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

    /// The comments and the rows at the top.
    pub fn top(&self, run: &Run) -> Result<TextTable> {
        self.first(TOP_ROWS, run)
    }

    fn all(&self) -> Result<TextTable> {
        self.first(usize::MAX, &Run::serial())
    }

    fn first(&self, count: usize, run: &Run) -> Result<TextTable> {
        let (mut rows, mut texts) = (Vec::new(), (1..).zip(self.text.lines()));
        self.for_each(run, |line, cells| {
            let text = texts.find(|&(number, _)| number == line).unwrap_or_default().1;
            let cells = cells.iter().map(|&cell| cell.into()).collect();
            rows.push(Row { line, cells, is_quoted: text.trim_start().starts_with('"') });
            Ok(rows.len() < count)
        })?;
        Ok(TextTable { comments: self.comments.clone(), rows })
    }
}

/// The comments at the top of `text`.
pub fn comments(text: &str) -> Vec<Row> {
    let (mut comments, mut others) = (Vec::new(), 0);
    for (line, text) in (1..).zip(lines(text)).filter(|(_, text)| !text.trim().is_empty()) {
        if after_comment_mark(text).is_none() {
            others += 1;
        } else if text.len() <= LONGEST_COMMENT {
            // Of too many, the first ones say what the file is, and the last may be its header.
            comments.truncate(TOP_ROWS);
            comments.push(Row { line, cells: vec![text.trim().into()], is_quoted: false });
        }
        if others == TOP_ROWS {
            break;
        }
    }
    comments
}

fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.lines().flat_map(|line| line.split('\r'))
}

/// The first of `marks` that `line` has, or else a space.
fn first_in(line: &str, marks: &[u8]) -> u8 {
    marks.iter().copied().find(|&mark| line.contains(mark as char)).unwrap_or(b' ')
}

/// That of the last line with several cells, as titles come first.
fn separator_of_names(text: &str) -> u8 {
    const MARKS: &[u8] = b"\t;,|";
    let content = lines(text).map(|line| names_before_comment(line).trim());
    let content = content.filter(|line| line.contains(char::is_alphanumeric));
    let has_cells = |line: &&str| line.bytes().any(|byte| byte == b' ' || MARKS.contains(&byte));
    let last = content.clone().rfind(has_cells).unwrap_or_default();
    let attributes = last.match_indices('{').find(|&(at, _)| starts_attributes(&last[at..]));
    let last = attributes.map_or(last, |(at, _)| &last[..at]);
    // Tabs in a run only align the columns, unless another line has a cell between each two.
    let tabs = |line: &str| line.trim().matches('\t').count();
    let fills_gaps = |line: &str| !line.contains("\t\t") && tabs(line) >= tabs(last);
    let are_aligned = || last.contains("\t\t") && !lines(text).take(TOP_ROWS).any(fills_gaps);
    let sample: Vec<&str> = content.take(TOP_ROWS).chain([last]).collect();
    match first_in(&last.split('"').step_by(2).collect::<Vec<_>>().join("_"), MARKS) {
        b'\t' if are_aligned() || has_spaces_for_tabs(&sample) => b' ',
        separator => separator,
    }
}

/// Whether a space in the first two cells of `lines` parts columns, and is no part of a name. No
/// node is called "1 2", and words that come at both ends of weighted edges are nodes.
fn has_spaces_for_tabs<'a>(lines: &[&'a str]) -> bool {
    let has_space = |line: &&&str| line.split('\t').take(2).any(|cell| cell.trim().contains(' '));
    let word = |line: &'a str, at| line.split_whitespace().nth(at);
    let is_weighted = |line: &&'a str| word(line, 2).is_some_and(is_number);
    let is_source = |name: Option<&str>| lines.iter().any(|line| word(line, 0) == name);
    lines.iter().filter(has_space).any(|line| {
        line.split_whitespace().all(is_number)
            || (lines[1..].iter().all(is_weighted) && is_source(word(line, 1)))
    })
}

/// NetworkX ends a line with the edge's attributes in braces.
pub fn starts_attributes(cell: &str) -> bool {
    cell.strip_prefix('{').is_some_and(|rest| rest.starts_with(['\'', '"', '}']))
}

fn names_before_comment(line: &str) -> &str {
    let line = line.trim_end_matches('\x1A');
    if after_comment_mark(line).is_some() {
        return "";
    }
    let is_comment = |&(at, _): &(usize, &str)| {
        line[..at].ends_with([' ', '\t'])
            && line[at + 1..].starts_with(' ')
            && line[..at].matches('"').count().is_multiple_of(2)
    };
    line.match_indices("#").find(is_comment).map_or(line, |(at, _)| &line[..at])
}
