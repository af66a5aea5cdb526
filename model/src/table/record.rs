//! Splits text into records and cells.
//!
//! A CSV library would not do: messages need each cell's place, runs of spaces must separate too, and a stray quote
//! must not swallow the lines after it.

use std::borrow::Cow;

/// A spreadsheet's own limit. Further cells are not kept.
const MAX_CELLS: usize = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    Character(char),
    Spaces,
    /// The tabs that a sheet's cells were joined with. No cell can have slipped into another column.
    Sheet,
}

impl Separator {
    pub const IN_TEXT: [Self; 5] =
        [Self::Character('\t'), Self::Character(';'), Self::Character(','), Self::Character('|'), Self::Spaces];

    fn ends_cell(self, character: char) -> bool {
        character == '\n'
            || match self {
                Self::Character(separator) => character == separator,
                Self::Spaces => character == ' ' || character == '\t',
                Self::Sheet => character == '\t',
            }
    }

    fn skip_padding(self, text: &str) -> &str {
        text.trim_start_matches(|c| is_padding(c) && c != '\n' && (self == Self::Spaces || !self.ends_cell(c)))
    }
}

/// One row: a line, or several where a quoted cell holds line breaks.
#[derive(Clone)]
pub(super) struct Record<'a> {
    pub line: usize,
    pub source: &'a str,
    pub cells: Vec<Cell<'a>>,
}

#[derive(Clone)]
pub(super) struct Cell<'a> {
    /// Unquoted and trimmed.
    pub text: Cow<'a, str>,
    /// In bytes from the start of the record.
    pub offset: usize,
}

impl Record<'_> {
    /// A cell's text, which is empty past the end of the record.
    pub fn text(&self, cell: usize) -> &str {
        self.cells.get(cell).map_or("", |cell| &cell.text)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &*cell.text)
    }

    /// The rules that underline a header in Markdown count as blank too.
    pub fn is_blank(&self) -> bool {
        self.texts().all(|text| text.bytes().all(|byte| b"-=:+".contains(&byte)))
    }
}

/// The records of a text, blank ones aside.
#[derive(Clone)]
pub(super) struct Records<'a> {
    pub rest: &'a str,
    /// The line that `rest` begins on.
    pub line: usize,
    pub separator: Separator,
}

impl<'a> Records<'a> {
    fn split_record(&mut self) -> Record<'a> {
        let (text, separator) = (self.rest, self.separator);
        let mut cells = Vec::new();
        let mut rest = text;
        loop {
            rest = separator.skip_padding(rest);
            if separator == Separator::Spaces && (rest.is_empty() || rest.starts_with('\n')) {
                break;
            }
            let offset = text.len() - rest.len();
            let (cell, after) = split_quoted(rest, separator).unwrap_or_else(|| {
                let (cell, after) = rest.split_at(rest.find(|c| separator.ends_cell(c)).unwrap_or(rest.len()));
                (Cow::Borrowed(cell.trim_end_matches(is_padding)), after)
            });
            if cells.len() < MAX_CELLS {
                cells.push(Cell { text: cell, offset });
            }
            rest = after;
            match rest.chars().next() {
                None | Some('\n') => break,
                Some(separator) => rest = &rest[separator.len_utf8()..],
            }
        }
        let record = Record { line: self.line, source: &text[..text.len() - rest.len()], cells };
        self.line += record.source.matches('\n').count() + 1;
        self.rest = rest.strip_prefix('\n').unwrap_or(rest);
        record
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let from_content = self.rest.trim_start_matches('\n');
            self.line += self.rest.len() - from_content.len();
            self.rest = from_content;
            if self.rest.is_empty() {
                return None;
            }
            let record = self.split_record();
            if !record.is_blank() {
                return Some(record);
            }
        }
    }
}

/// A quoted cell and what follows it. Quotes that do not close at the end of a cell are ordinary text.
fn split_quoted(text: &str, separator: Separator) -> Option<(Cow<'_, str>, &str)> {
    let inside = text.strip_prefix('"').filter(|_| separator != Separator::Sheet)?;
    let mut end = inside.find('"')?;
    while inside[end + 1..].starts_with('"') {
        end += 2 + inside[end + 2..].find('"')?;
    }
    let after = inside[end + 1..].trim_start_matches(|c| is_padding(c) && !separator.ends_cell(c));
    let cell = inside[..end].trim_matches(is_padding);
    let cell = if cell.contains('"') { Cow::Owned(cell.replace("\"\"", "\"")) } else { Cow::Borrowed(cell) };
    after.chars().next().is_none_or(|next| separator.ends_cell(next)).then_some((cell, after))
}

/// White space, with the invisible marks that copying and joining files leave behind.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
}
