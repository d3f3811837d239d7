//! Lines and words of an ASCII format. It reads bytes, so comments may be in any encoding.

use std::fmt::Display;

use crate::base::{Error, Result, Run};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// Old editors end a file with this byte.
const END_OF_FILE_MARK: u8 = 0x1A;

/// C programs may end a text with a NUL, and pad it. A longer run of them is a damaged file.
const MOST_CLOSING_NULS: usize = 512;

pub(super) const COORDINATES: [&str; 3] = ["an x coordinate", "a y coordinate", "a z coordinate"];

#[derive(Clone)]
pub(super) struct Text<'a> {
    whole: &'a [u8],
    rest: &'a [u8],
    line: usize,
    /// Whether the line in hand has been offered by [`Self::next_line`].
    started: bool,
    run: &'a Run,
}

impl<'a> Text<'a> {
    pub fn new(bytes: &'a [u8], run: &'a Run) -> Result<Self> {
        Ok(Self { whole: bytes, rest: plain_bytes(bytes)?, line: 1, started: false, run })
    }

    /// Drops what is left of this line, and moves to the next that has a word, if there is one.
    pub fn next_line(&mut self) -> Result<bool> {
        loop {
            if std::mem::replace(&mut self.started, true) {
                let end = self.rest.iter().position(|&byte| is_line_end(byte));
                self.rest = &self.rest[end.unwrap_or(self.rest.len())..];
                if !self.skip_line_end() {
                    return Ok(false);
                }
                check_now_and_then(self.line, self.run)?;
            }
            self.skip_blanks();
            if self.has_word() {
                return Ok(true);
            }
        }
    }

    /// Like [`Self::next_line`], where the file must go on with `what`.
    pub fn require_line(&mut self, what: impl Display) -> Result<()> {
        match self.next_line()? {
            true => Ok(()),
            false => Err(self.error(format_args!("the file ends before {what}"))),
        }
    }

    /// The next word of this line. A backslash at the end of a line joins it to the next.
    pub fn word(&mut self) -> Option<&'a [u8]> {
        loop {
            self.skip_blanks();
            let ends = |&byte: &u8| is_blank(byte) || is_line_end(byte) || byte == b'#';
            let length_of = |bytes: &[u8]| bytes.iter().position(ends).unwrap_or(bytes.len());
            let mut length = length_of(self.rest);
            // Microsoft's C library printed NaN and infinity as 1.#QNAN, -1.#IND and 1.#INF.
            if self.rest[..length].ends_with(b"1.")
                && let [b'#', b'I' | b'Q', ..] = self.rest[length..]
            {
                length += 1 + length_of(&self.rest[length + 1..]);
            }
            let word;
            (word, self.rest) = self.rest.split_at(length);
            let Some(before) = word.strip_suffix(b"\\") else {
                return (length > 0).then_some(word);
            };
            self.skip_blanks();
            if !self.skip_line_end() {
                return Some(word);
            } else if !before.is_empty() {
                return Some(before);
            }
        }
    }

    /// Moves to the next word, on this line or a later one, if there is one.
    pub fn reach_word(&mut self) -> Result<bool> {
        self.skip_blanks();
        Ok(self.has_word() || self.next_line()?)
    }

    pub fn word_on_any_line(&mut self) -> Result<Option<&'a [u8]>> {
        Ok(if self.reach_word()? { self.word() } else { None })
    }

    /// What is left of this line, up to a comment.
    pub fn rest_of_line(&self) -> &'a [u8] {
        let is_comment =
            |at: usize| starts_comment(&self.rest[at..]) && !self.rest[..at].ends_with(b"1.");
        let ends = |&at: &usize| is_line_end(self.rest[at]) || is_comment(at);
        let line = &self.rest[..(0..self.rest.len()).find(ends).unwrap_or(self.rest.len())];
        line.strip_suffix(&[END_OF_FILE_MARK]).unwrap_or(line)
    }

    /// The bytes after this line. They may start with any byte, so it ends as the first line does.
    pub fn binary_body(&self) -> &'a [u8] {
        let mut first_end = self.whole.iter().skip_while(|&&byte| !is_line_end(byte));
        let is_lone_return = first_end.next() == Some(&b'\r') && first_end.next() != Some(&b'\n');
        let line_end = if is_lone_return { b'\r' } else { b'\n' };
        let rest = &self.whole[self.passed().len()..];
        rest.splitn(2, |&byte| byte == line_end).nth(1).unwrap_or_default()
    }

    /// The next word as a real number, which need not be finite.
    pub fn number(&mut self, what: &str) -> Result<f64> {
        let word = self.word();
        word.and_then(number).ok_or_else(|| self.expected(what, word))
    }

    pub fn position(&mut self) -> Result<[f64; 3]> {
        let [x, y, z] = COORDINATES;
        Ok([self.number(x)?, self.number(y)?, self.number(z)?])
    }

    /// The next word as a whole number that is not negative.
    pub fn count(&mut self, what: &str) -> Result<u64> {
        let word = self.word();
        word.and_then(count).ok_or_else(|| self.expected(what, word))
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// The bytes before the next word.
    pub fn passed(&self) -> &'a [u8] {
        &self.whole[..self.rest.as_ptr().addr() - self.whole.as_ptr().addr()]
    }

    pub fn line(&self) -> usize {
        self.line
    }

    pub fn place(&self) -> String {
        format!("line {}", self.line)
    }

    pub fn error(&self, cause: impl Display) -> Error {
        at_line(self.line, cause)
    }

    pub fn expected(&self, what: &str, found: Option<&[u8]>) -> Error {
        let Some(word) = found else {
            let whole = if self.rest.is_empty() { "file" } else { "line" };
            return self.error(format_args!("expected {what}, but the {whole} ends"));
        };
        let hint = match word.contains(&b',') {
            true => "; numbers take a decimal point, and spaces between them",
            false => "",
        };
        let shown = word[..word.len().min(40)].escape_ascii();
        self.error(format_args!("expected {what}, but found \"{shown}\"{hint}"))
    }

    fn has_word(&self) -> bool {
        self.rest.first().is_some_and(|&byte| !is_line_end(byte) && !starts_comment(self.rest))
    }

    fn skip_blanks(&mut self) {
        while let [first, rest @ ..] = self.rest
            && is_blank(*first)
        {
            self.rest = rest;
        }
    }

    fn skip_line_end(&mut self) -> bool {
        let ([b'\r', b'\n', rest @ ..] | [b'\r' | b'\n', rest @ ..]) = self.rest else {
            return false;
        };
        // Files that were joined have a mark in the middle, which must not hide a keyword.
        (self.rest, self.line) = (without_mark(rest), self.line + 1);
        true
    }
}

/// The bytes of a text file, less a byte-order mark and closing NULs.
pub(super) fn plain_bytes(bytes: &[u8]) -> Result<&[u8]> {
    if matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [_, 0, _, 0, ..] | [0, _, 0, ..]) {
        return Err(Error::Format("UTF-16 or binary data; save it as ASCII or UTF-8".into()));
    }
    let nuls = bytes.iter().rev().take_while(|&&byte| byte == 0).count();
    Ok(without_mark(&bytes[..bytes.len() - if nuls > MOST_CLOSING_NULS { 0 } else { nuls }]))
}

/// The same for a file with names in it, which must be UTF-8.
pub fn plain_text(bytes: &[u8]) -> Result<&str> {
    let bytes = plain_bytes(bytes)?;
    str::from_utf8(bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
        Error::Format(format!(
            "line {line}: the encoding is not UTF-8, but perhaps a Windows code page such as \
             Windows-1252; save the file as UTF-8 (in Excel, as \"CSV UTF-8\")"
        ))
    })
}

pub(super) fn at_line(line: usize, cause: impl Display) -> Error {
    Error::Format(format!("line {line}: {cause}"))
}

#[inline]
pub(super) fn check_now_and_then(step: usize, run: &Run) -> Result<()> {
    if step.is_multiple_of(1024) { run.check() } else { Ok(()) }
}

fn without_mark(mut bytes: &[u8]) -> &[u8] {
    while let Some(rest) = bytes.strip_prefix(BYTE_ORDER_MARK) {
        bytes = rest;
    }
    bytes
}

pub(super) fn number(word: &[u8]) -> Option<f64> {
    // Most words of a mesh are indices, which this reads several times faster.
    if word.len() < 16 && !word.is_empty() && word.iter().all(u8::is_ascii_digit) {
        return Some(word.iter().fold(0, |sum, digit| 10 * sum + u64::from(digit - b'0')) as f64);
    }
    let text = str::from_utf8(word).ok()?;
    let not_finite = || (text.contains("1.#") || text.contains("nan(")).then_some(f64::NAN);
    text.parse().ok().or_else(not_finite)
}

/// Whole numbers may be written as reals, as NumPy and MATLAB save them.
pub(super) fn count(word: &[u8]) -> Option<u64> {
    number(word).filter(|&value| value >= 0.0 && value.fract() == 0.0).map(|value| value as u64)
}

/// A row that starts with a spreadsheet's error must not be passed over.
fn starts_comment(rest: &[u8]) -> bool {
    const ERRORS: [&[u8]; 6] = [b"N/A", b"DIV/0!", b"VALUE!", b"REF!", b"NUM!", b"NAME?"];
    rest.strip_prefix(b"#").is_some_and(|text| !ERRORS.iter().any(|error| text.starts_with(error)))
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0B | 0x0C | END_OF_FILE_MARK)
}

fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}
