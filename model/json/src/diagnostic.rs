//! Problems in what a user wrote: where, why, and what to do.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use mien_base::limits::EXCERPT_CHARS;
use serde::Serialize;

const QUOTED_CHARS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// A range of bytes in a document's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The span's first byte. For an object that is the opening brace, at which a missing key is reported.
    pub fn opening(self) -> Self {
        Self { end: self.start + 1, ..self }
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn contains(self, inner: Self) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

/// A problem in some text, before it is known which file that text is.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub severity: Severity,
    pub span: Span,
    pub cause: String,
    pub remedy: String,
}

impl Problem {
    pub fn error(span: Span, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span, cause: cause.into(), remedy: remedy.into() }
    }

    pub fn warning(span: Span, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, cause, remedy) }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}. {}", self.cause, self.remedy)
    }
}

/// A problem at a place in a file.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Relative to the project's folder.
    pub file: PathBuf,
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub cause: String,
    #[serde(rename = "way_out")]
    pub remedy: String,
    /// At most 200 characters of the line.
    pub excerpt: String,
    /// The bytes of `excerpt` that are at fault.
    #[serde(skip)]
    pub highlight: Range<usize>,
    #[serde(skip)]
    pub span: Span,
}

impl Diagnostic {
    pub fn locate(problem: Problem, file: PathBuf, text: &str, line_index: &LineIndex) -> Self {
        let start = text.floor_char_boundary(problem.span.start as usize);
        let (line, column) = line_index.position(text, start);
        let lead_chars = text[..start].char_indices().rev().take((column - 1).min(EXCERPT_CHARS / 2));
        let lead = &text[lead_chars.last().map_or(start, |(index, _)| index)..start];
        let room = EXCERPT_CHARS - lead.chars().count();
        let rest: String = text[start..].chars().take(room).take_while(|c| !matches!(c, '\r' | '\n')).collect();
        let faulty_bytes = rest.floor_char_boundary(problem.span.range().len());
        Self {
            severity: problem.severity,
            file,
            line,
            column,
            cause: problem.cause,
            remedy: problem.remedy,
            excerpt: format!("{lead}{rest}"),
            highlight: lead.len()..lead.len() + faulty_bytes,
            span: problem.span,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}: {}. {}", self.file.display(), self.line, self.column, self.cause, self.remedy)
    }
}

/// Finds the line and column of a byte. It stores `[byte, line, column]` at each line's start and at intervals along
/// long lines, so that many look-ups in one huge line stay fast.
#[derive(Debug, Default)]
pub struct LineIndex(Vec<[u32; 3]>);

impl LineIndex {
    pub fn of(text: &str) -> Self {
        const SPACING_CHARS: u32 = 1024;
        let (mut marks, mut line, mut column) = (Vec::new(), 1, 1);
        for (at, character) in text.char_indices() {
            let after = at + character.len_utf8();
            let ends_line = character == '\n' || character == '\r' && !text[after..].starts_with('\n');
            (line, column) = if ends_line { (line + 1, 1) } else { (line, column + 1) };
            if column % SPACING_CHARS == 1 {
                marks.push([after as u32, line, column]);
            }
        }
        Self(marks)
    }

    /// The line and column of a byte, from 1.
    fn position(&self, text: &str, at: usize) -> (usize, usize) {
        let passed = &self.0[..self.0.partition_point(|&[byte, ..]| byte as usize <= at)];
        let [byte, line, column] = passed.last().map_or([0, 1, 1], |mark| mark.map(|part| part as usize));
        (line, column + text[byte..at].chars().count())
    }
}

/// A user's text inside a message: in quotes, on one line, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(QUOTED_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let ellipsis = if text.chars().nth(QUOTED_CHARS).is_some() { "…" } else { "" };
    format!("\"{shown}{ellipsis}\"")
}

/// The known name that is most like `name`, and how alike they are, from 0 to 1.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<(&'a str, f64)> {
    let folded = |text: &str| text.chars().take(QUOTED_CHARS).flat_map(char::to_lowercase).collect::<String>();
    let wanted = folded(name);
    let scored =
        known.into_iter().map(|known| (known, strsim::normalized_damerau_levenshtein(&wanted, &folded(known))));
    scored.reduce(|best, next| if next.1 > best.1 { next } else { best })
}

/// Advice for an unknown name: the nearest known name, and `otherwise`.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>, otherwise: &str) -> String {
    match nearest(name, known) {
        Some((known, likeness)) if likeness >= 0.5 => format!("Did you mean {}? If not: {otherwise}", quoted(known)),
        Some((known, _)) => format!("{} The nearest known name is {}.", capitalised(otherwise), quoted(known)),
        None => capitalised(otherwise),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
