//! Reads personality tables as people really save them: CSV, TSV or xlsx, holding scores or questionnaire answers.
//!
//! A workbook's sheets are first turned into tab-separated text, so that one reader serves every format.

mod columns;
mod encoding;
mod header;
mod issue;
mod number;
mod people;
mod record;
mod row;
mod scale;
#[cfg(test)]
mod tests;
mod vocabulary;
mod workbook;

use std::fmt;

pub use issue::{TableError, TableIssue};
use record::Separator;
pub use scale::{ParseScaleError, Scale, ScaleSource};
use serde::Serialize;

use crate::limits;
use crate::personality::BIG_FIVE;

/// The traits, in the order that every array of five uses here.
pub const TRAIT_NAMES: [&str; 5] = [BIG_FIVE[0].0, BIG_FIVE[1].0, BIG_FIVE[2].0, BIG_FIVE[3].0, BIG_FIVE[4].0];

/// The people in a table, and how it was understood.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// The range of the table's own numbers, which was mapped to 0..100.
    pub scale: Scale,
    /// Why that scale was used.
    pub scale_source: ScaleSource,
    /// What the numbers are.
    pub form: Form,
    /// Where the numbers and names were found.
    pub columns: Columns,
    /// The sheet that was read, if the file is a workbook.
    pub sheet: Option<String>,
    /// Never empty.
    pub people: Vec<Person>,
    /// The rows below the header that gave no person, blank ones aside.
    pub skipped: Vec<Skipped>,
    /// What was assumed, and may be wrong.
    pub warnings: Vec<TableIssue>,
}

impl Table {
    /// The mean of each trait, on 0..100.
    pub fn means(&self) -> [f64; 5] {
        let count = self.people.len().max(1) as f64;
        std::array::from_fn(|index| self.people.iter().map(|person| person.traits[index]).sum::<f64>() / count)
    }
}

/// What a table's numbers are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// One score for each trait.
    Scores,
    /// Answers to the 50 IPIP Big Five markers.
    Ipip50,
    /// Answers to the 25 items of the bfi.
    Bfi25,
}

impl fmt::Display for Form {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Scores => "scores",
            Self::Ipip50 => "IPIP-50 answers",
            Self::Bfi25 => "bfi answers",
        })
    }
}

/// The columns that were used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Columns {
    /// For each trait, its one column of scores or its questionnaire items.
    pub traits: [Vec<Column>; 5],
    /// Without one, people are named by their line number.
    pub name: Option<Column>,
}

/// One column of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column {
    /// Its place in the header, from 0.
    pub index: usize,
    /// As written in the file.
    pub header: String,
    /// Whether a high number means little of the trait.
    pub reversed: bool,
}

/// One row of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Person {
    /// From the name column, or else the line number. Names need not be unique.
    pub name: String,
    /// On 0..100, in the order of [`TRAIT_NAMES`].
    pub traits: [f64; 5],
}

/// A row that gave no person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Skipped {
    /// The line of the file or the row of the sheet, from 1.
    pub line: usize,
    /// A short phrase, such as "no value for openness".
    pub why: String,
}

/// Reads a table, whose content decides its format. With no `scale`, it is guessed or taken from the questionnaire.
///
/// # Errors
///
/// Every problem found, if the table is unreadable, ambiguous, too large, or holds nobody.
pub fn read(bytes: &[u8], scale: Option<Scale>) -> Result<Table, TableError> {
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(TableIssue::too_many_bytes("the file is").into());
    }
    if let Some(scale) = scale.filter(|scale| !scale.is_valid()) {
        return Err(TableIssue::new(format!("{scale} is not a scale"), "give the lowest score first, as in 1-5").into());
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return workbook::read(bytes, scale);
    }
    let decoded = encoding::decode(bytes)?;
    let mut table = people::read(header::find(&decoded.text, &Separator::IN_TEXT)?, scale)?;
    if decoded.is_guess && table.people.iter().any(|person| !person.name.is_ascii()) {
        let cause = "the file is not Unicode, so its names were read as Windows-1252";
        table.warnings.push(TableIssue::new(cause, "if they look wrong, save it as CSV UTF-8"));
    }
    Ok(table)
}
