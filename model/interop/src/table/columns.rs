//! What a row would mean as a header.

use mien_json::diagnostic::quoted;

use super::issue::{TableError, TableIssue};
use super::record::Record;
use super::types::{Column, Form};

/// How much stands behind the key that items are scored by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum KeyBasis {
    /// The headers name or quote the questionnaire, or the key is the user's.
    Stated,
    /// The headers are those that the questionnaire usually goes by.
    Customary,
    /// Only the number of items matches, so the answers must bear the key out.
    Doubtful,
    /// The user named the key, whatever the answers say.
    Insisted,
}

/// The columns that a header offers.
pub(super) struct ColumnChoice {
    pub form: Form,
    pub basis: KeyBasis,
    pub traits: [Vec<Column>; 5],
    pub warnings: Vec<TableIssue>,
}

/// Why a row is no usable header.
pub(super) struct Rejection {
    pub error: TableError,
    /// How many of its cells look like a trait or an item.
    pub likeness: usize,
}

impl Rejection {
    pub fn new(error: impl Into<TableError>, likeness: usize) -> Self {
        Self { error: error.into(), likeness }
    }
}

pub(super) fn column(header: &Record<'_>, index: usize, reversed: bool) -> Column {
    Column { index, header: header.text(index).to_owned(), reversed }
}

pub(super) fn ambiguity(header: &Record<'_>, first: usize, second: usize, name: &str) -> TableIssue {
    let cause = format!("both {} and {} could be {name}", quoted(header.text(first)), quoted(header.text(second)));
    TableIssue::new(cause, "rename or remove one of them").at(header, second)
}
