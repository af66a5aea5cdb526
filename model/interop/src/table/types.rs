//! What reading a table gives.

use std::fmt;

use mien_program::defs::personality::BIG_FIVE;
use serde::Serialize;

use super::issue::TableIssue;
use super::questionnaire::Questionnaire;
use super::scale::{Scale, ScaleSource};

/// The traits, in the order that every array of five uses here.
pub const TRAIT_NAMES: [&str; 5] = [BIG_FIVE[0].0, BIG_FIVE[1].0, BIG_FIVE[2].0, BIG_FIVE[3].0, BIG_FIVE[4].0];

/// The people in a table, and how it was understood.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// The scale of each trait's own numbers, which was mapped to 0..100. They differ only where the headers say so.
    pub scales: [Scale; 5],
    /// Why those scales were used.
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
    /// What the user may want to check.
    pub warnings: Vec<TableIssue>,
}

impl Table {
    /// The mean of each trait, on 0..100.
    pub fn means(&self) -> [f64; 5] {
        let count = self.people.len().max(1) as f64;
        std::array::from_fn(|index| self.people.iter().map(|person| person.traits[index]).sum::<f64>() / count)
    }

    /// The scale that all the traits share, or else each one's in turn.
    pub fn scale_name(&self) -> String {
        let is_shared = self.scales.iter().all(|scale| *scale == self.scales[0]);
        self.scales.map(|scale| scale.to_string())[..if is_shared { 1 } else { 5 }].join(", ")
    }
}

/// What a table's numbers are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// One score for each trait.
    Scores,
    /// Answers that were scored by a published key.
    Answers(Questionnaire),
    /// Answers that were averaged with none reversed.
    AnswersAsIs,
    /// Answers that were scored by the user's key.
    AnswersByOwnKey,
}

impl fmt::Display for Form {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scores => formatter.write_str("scores"),
            Self::Answers(questionnaire) => write!(formatter, "{questionnaire} answers"),
            Self::AnswersAsIs => formatter.write_str("answers averaged as they are"),
            Self::AnswersByOwnKey => formatter.write_str("answers scored by your key"),
        }
    }
}

/// The columns that were used.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Columns {
    /// For each trait, its one column of scores or its questionnaire items.
    pub traits: [Vec<Column>; 5],
    /// Without one, people are named by their line number.
    pub name: Option<Column>,
}

impl Columns {
    /// The columns that hold numbers, trait by trait.
    pub(super) fn all(&self) -> impl Iterator<Item = &Column> + Clone {
        self.traits.iter().flatten()
    }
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
