//! Reads personality tables as people really save them: CSV, TSV or xlsx, holding scores or questionnaire answers.
//!
//! A scale or a key is taken only if the caller or the file states it, or the values leave one reasonable reading.
//! Otherwise the [`TableError`] carries a [`TableQuestion`], which [`TableOptions`] can answer.

mod agreement;
mod anchors;
mod columns;
mod footer;
mod grid;
mod header;
mod inference;
mod issue;
mod items;
mod key;
mod likert;
mod mention;
mod number;
mod options;
mod people;
mod phrase;
mod questionnaire;
pub(crate) mod record;
mod row;
mod scale;
mod scaling;
mod scores;
pub(crate) mod source;
mod stated;
mod summary;
mod types;
mod vocabulary;
mod workbook;

pub use issue::{TableError, TableIssue, TableQuestion};
pub use key::ScoringKey;
pub use options::{KeyChoice, TableOptions};
pub use questionnaire::Questionnaire;
pub use scale::{ParseScaleError, Scale, ScaleSource};
pub use types::{Column, Columns, Form, Person, Skipped, TRAIT_NAMES, Table};

/// Reads a table, whose content decides its format. Of a workbook it reads the first sheet that holds one.
///
/// # Errors
///
/// Every problem found, if the table is unreadable, ambiguous, too large, or holds nobody.
pub fn read(bytes: &[u8], options: &TableOptions) -> Result<Table, TableError> {
    if let Some(scale) = options.scale.filter(|scale| !scale.is_valid()) {
        return Err(TableIssue::new(format!("{scale} is not a scale"), "give the lowest score first, as in 1-5").into());
    }
    let mut found: Option<Table> = None;
    let mut failure = TableError { issues: Vec::new(), question: None };
    for page in source::pages(bytes, options.encoding)? {
        match (header::find(&page, options.key.as_ref()), &mut found) {
            (Ok(header), None) => {
                let table = people::read(header, options).map_err(|error| error.in_sheet(page.sheet.as_deref()))?;
                found = Some(Table { sheet: page.sheet.clone(), ..table });
            }
            (Ok(_), Some(table)) => {
                let sheet = mien_json::diagnostic::quoted(page.sheet.as_deref().unwrap_or_default());
                let cause = format!("sheet {sheet} holds a table too, which was not read");
                table.warnings.push(TableIssue::new(cause, "to read that one, make it the first sheet"));
            }
            (Err(error), _) => {
                let error = error.in_sheet(page.sheet.as_deref());
                failure.issues.extend(error.issues);
                failure.question = failure.question.or(error.question);
            }
        }
    }
    found.ok_or(failure)
}
