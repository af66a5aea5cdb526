//! What is wrong or doubtful in a table, and what to do about it.

use std::fmt;

use mien_base::limits;
use mien_json::diagnostic::quoted;

use super::record::Record;
use super::scale::Scale;

/// How much of a long line is shown before the place at fault.
const CHARS_BEFORE: usize = 120;
const MAX_LISTED: usize = 7;

/// One error or warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableIssue {
    /// The line of the file or the row of the sheet, from 1.
    pub line: Option<usize>,
    /// The character in that line, from 1. A sheet's row counts as its cells with tabs between them.
    pub column: Option<usize>,
    /// At most 200 characters of the line.
    pub excerpt: String,
    /// The column of the excerpt's first character: 1, unless the start of a long line was cut.
    pub excerpt_column: usize,
    /// What is wrong.
    pub cause: String,
    /// How to put it right.
    pub remedy: String,
}

impl TableIssue {
    pub(crate) fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        let (cause, remedy) = (cause.into(), remedy.into());
        Self { line: None, column: None, excerpt: String::new(), excerpt_column: 1, cause, remedy }
    }

    pub(super) fn too_many_bytes(subject: &str) -> Self {
        Self::new(format!("{subject} over the limit of {} MB", limits::FILE_BYTES >> 20), "keep fewer rows or columns")
    }

    pub(super) fn too_many_rows() -> Self {
        let limit = limits::written(limits::TABLE_ROWS);
        Self::new(format!("the table is over the limit of {limit} rows"), "keep a sample of its rows")
    }

    pub(super) fn asking(self, question: TableQuestion) -> TableError {
        TableError { issues: vec![self], question: Some(question) }
    }

    /// Points the issue at a cell of a record.
    pub(crate) fn at(self, record: &Record<'_>, cell: usize) -> Self {
        let offset = record.offset(cell);
        // A quoted cell before this one may have broken the line.
        let before = &record.source[..offset];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let chars_before = before[line_start..].chars().count();
        let line = record.source[line_start..].lines().next().unwrap_or_default();
        let fits = line.chars().nth(limits::EXCERPT_CHARS).is_none();
        let cut = if fits { 0 } else { chars_before.saturating_sub(CHARS_BEFORE) };
        Self {
            line: Some(record.line + before.matches('\n').count()),
            column: Some(chars_before + 1),
            excerpt: line.chars().skip(cut).take(limits::EXCERPT_CHARS).map(printable).collect(),
            excerpt_column: cut + 1,
            ..self
        }
    }
}

impl fmt::Display for TableIssue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(line), Some(column)) = (self.line, self.column) {
            write!(formatter, "line {line}, column {column}: ")?;
        }
        write!(formatter, "{}; {}", self.cause, self.remedy)
    }
}

/// Why a table could not be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", issues.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
pub struct TableError {
    /// Never empty.
    pub issues: Vec<TableIssue>,
    /// What the user could say so that the table is read as it stands.
    pub question: Option<TableQuestion>,
}

/// Something that a table leaves open.
#[derive(Clone, Debug, PartialEq)]
pub enum TableQuestion {
    /// Which encoding is it in?
    Encoding,
    /// Which scale is it on, and do any of its numbers stand for no answer?
    Scale {
        /// Likely scales that hold every value.
        scales: Vec<Scale>,
        /// Values that stand apart from the rest.
        codes: Vec<f64>,
    },
    /// How are its items scored?
    Key {
        /// Keys that it has the columns for, as [`KeyChoice::named`](super::KeyChoice::named) takes them.
        names: Vec<String>,
    },
}

impl TableError {
    pub(super) fn in_sheet(mut self, sheet: Option<&str>) -> Self {
        if let Some(sheet) = sheet.map(quoted) {
            self.issues.iter_mut().for_each(|issue| issue.cause = format!("in sheet {sheet}, {}", issue.cause));
        }
        self
    }
}

impl From<TableIssue> for TableError {
    fn from(issue: TableIssue) -> Self {
        Self { issues: vec![issue], question: None }
    }
}

/// `a, b or c`, cut short after a few.
pub(super) fn listed(items: impl IntoIterator<Item = impl ToString>, conjunction: &str) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MAX_LISTED {
        let more = items.split_off(MAX_LISTED - 1).len();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

fn printable(character: char) -> char {
    if character.is_control() && character != '\t' { ' ' } else { character }
}
