//! Rows of cells from the `csv` crate, with the places that messages need.

use csv::{ReaderBuilder, StringRecord, Terminator};

/// A spreadsheet's own limit. Further cells are not kept.
const MAX_CELLS: usize = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Separator {
    /// An ASCII character.
    Character(u8),
    Spaces,
    /// The tabs that a sheet's cells were joined with. No cell can have slipped into another column.
    Sheet,
}

impl Separator {
    pub const IN_TEXT: [Self; 5] =
        [Self::Character(b'\t'), Self::Character(b';'), Self::Character(b','), Self::Character(b'|'), Self::Spaces];

    fn byte(self) -> u8 {
        match self {
            Self::Character(byte) => byte,
            Self::Spaces => b' ',
            Self::Sheet => b'\t',
        }
    }
}

/// One row: a line, or several where a quoted cell holds line breaks.
pub(crate) struct Record<'a> {
    pub line: usize,
    pub source: &'a str,
    cells: StringRecord,
    separator: Separator,
}

impl Record<'_> {
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// A cell's trimmed text, which is empty past the end of the record.
    pub fn text(&self, cell: usize) -> &str {
        self.cells.get(cell).map_or("", trimmed)
    }

    /// A cell's text with its spaces and quotes.
    pub fn raw(&self, cell: usize) -> &str {
        self.cells.get(cell).unwrap_or_default()
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(trimmed)
    }

    pub fn last_line(&self) -> usize {
        self.line + self.source.matches('\n').count()
    }

    /// Where a cell begins, in bytes from the start of the record.
    pub fn offset(&self, cell: usize) -> usize {
        let after = |from: usize, text: &str| self.source[from..].find(text).map_or(from, |at| from + at + text.len());
        let separator = char::from(self.separator.byte()).to_string();
        let mut offset = 0;
        for text in self.cells.iter().take(cell) {
            offset = after(text.split('"').fold(offset, after), &separator);
        }
        let rest = &self.source[offset..];
        offset + rest.len() - rest.trim_start_matches(' ').len()
    }

    /// A cell that runs over several lines because its opening quote has no partner.
    pub fn unclosed_quote(&self) -> Option<usize> {
        if !self.source.contains('\n') {
            return None;
        }
        let is_closed = |text: &str| self.source.contains(&format!("\"{}\"", text.replace('"', "\"\"")));
        self.cells.iter().position(|text| text.contains('\n') && !is_closed(text))
    }

    /// The rules that underline a header in Markdown count as blank too.
    fn is_blank(&self) -> bool {
        self.texts().all(|text| text.bytes().all(|byte| b"-=:+".contains(&byte)))
    }
}

/// Text that is yet to be split into records.
#[derive(Clone, Copy)]
pub(crate) struct Records<'a> {
    pub text: &'a str,
    /// The line that `text` begins on.
    pub line: usize,
    pub separator: Separator,
}

impl<'a> Records<'a> {
    /// Blank records are left out.
    pub fn iter(self) -> impl Iterator<Item = Record<'a>> {
        let Self { text, mut line, separator } = self;
        let mut reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator.byte())
            .terminator(Terminator::Any(b'\n'))
            .quoting(separator != Separator::Sheet)
            .from_reader(text.as_bytes());
        let (mut start, mut cells) = (0, StringRecord::new());
        let records = std::iter::from_fn(move || {
            // Valid text in memory, with rows of any width, cannot fail to be read.
            reader.read_record(&mut cells).ok().filter(|&has_record| has_record)?;
            let end = reader.position().byte() as usize;
            let consumed = &text[std::mem::replace(&mut start, end)..end];
            let source = consumed.trim_start_matches('\n');
            let first_line = line + consumed.len() - source.len();
            line = first_line + source.matches('\n').count();
            let source = source.trim_end_matches('\n');
            let is_aligned = separator == Separator::Spaces
                && (source.contains("  ") || source.contains('\t') || source.trim() != source);
            let mut cells = if is_aligned {
                cells.iter().flat_map(|cell| cell.split('\t')).filter(|cell| !cell.is_empty()).collect()
            } else {
                cells.clone()
            };
            cells.truncate(MAX_CELLS);
            Some(Record { line: first_line, source, cells, separator })
        });
        records.filter(|record| !record.is_blank())
    }

    /// What follows the record that this text begins with.
    pub fn after(self, first: &Record<'_>) -> Self {
        Self { text: &self.text[first.source.len()..], line: first.last_line(), ..self }
    }
}

/// Quotes remain where a space came before them, as in `"a", "b"`.
fn trimmed(cell: &str) -> &str {
    let cell = cell.trim_matches(is_padding);
    cell.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .filter(|inside| !inside.contains('"'))
        .unwrap_or(cell)
}

/// White space, with the invisible marks that copying and joining files leave behind.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
}
