//! Compares each text three ways: as it was exported, as the sheet has it, and as the project has it now.

use std::collections::BTreeMap;

use mien_json::diagnostic::quoted;
use mien_program::defs::LineDef;

use super::cell;
use super::project_lines::ProjectLines;
use super::sheet::Sheet;
use crate::table::TableIssue;
use crate::table::record::Record;

/// One text that the sheet changes.
pub struct TextChange<'a> {
    pub id: &'a str,
    /// Empty for the line itself.
    pub language: &'a str,
    /// Empty where a translation is removed.
    pub text: String,
    pub row: &'a Record<'a>,
    pub column: usize,
}

#[derive(Default)]
pub struct Merged<'a> {
    pub changes: Vec<TextChange<'a>>,
    pub errors: Vec<TableIssue>,
    /// Changes that are held back, since the project's text is not known to be the one that was exported.
    pub conflicts: Vec<TableIssue>,
    pub warnings: Vec<TableIssue>,
}

/// With `overwrites`, the sheet wins each conflict.
pub fn merge<'a>(sheet: &'a Sheet<'a>, project: &ProjectLines<'_>, overwrites: bool) -> Merged<'a> {
    let mut merger = Merger { sheet, overwrites, merged: Merged::default() };
    let mut seen = BTreeMap::new();
    for row in &sheet.rows {
        let id = sheet.id_in(row);
        let Some(line) = project.line(id) else {
            merger.stray_row(row);
            continue;
        };
        if let Some(first) = seen.insert(id, row.line) {
            let issue =
                TableIssue::new(format!("the id {} is on line {first} too", quoted(id)), "keep one of the rows");
            merger.merged.errors.push(issue.at(row, sheet.id));
            continue;
        }
        for (column, language) in sheet.texts.iter().filter(|(column, _)| *column < row.width()) {
            let current = if language.is_empty() { &line.text } else { project.translated(language, id) };
            merger.text(row, *column, language, current);
        }
    }
    merger.merged
}

struct Merger<'a> {
    sheet: &'a Sheet<'a>,
    overwrites: bool,
    merged: Merged<'a>,
}

impl<'a> Merger<'a> {
    /// A row that belongs to no line is an error only if it holds someone's work.
    fn stray_row(&mut self, row: &Record<'_>) {
        let (sheet, id) = (self.sheet, self.sheet.id_in(row));
        let is_edited = |(column, language): &(usize, String)| {
            let text = cell::unescape(row.raw(*column));
            !text.trim().is_empty() && !sheet.was_exported(row, language, text)
        };
        let cause = format!("no line has the id {}", quoted(id));
        let (list, cause, remedy) = match (sheet.texts.iter().any(is_edited), id.is_empty()) {
            (false, true) => return,
            (false, false) => {
                (&mut self.merged.warnings, cause + ", so this row is passed over", "it holds nothing new")
            }
            (true, true) => {
                let remedy = "restore its id; a new line must first be added in the project";
                (&mut self.merged.errors, "this row has no id".to_owned(), remedy)
            }
            (true, false) => {
                let remedy = "if its line was reworded in the project, give that line this \"id\"; or remove the row";
                (&mut self.merged.errors, cause, remedy)
            }
        };
        list.push(TableIssue::new(cause, remedy).at(row, sheet.id));
    }

    fn text(&mut self, row: &'a Record<'a>, column: usize, language: &'a str, current: &str) {
        let (sheet, merged, id) = (self.sheet, &mut self.merged, self.sheet.id_in(row));
        let typed = cell::unescape(row.raw(column));
        let (new, old) = (cell::normalised(typed), cell::normalised(current));
        if new == old {
            return;
        }
        let issue = |cause: &str, remedy: &str| TableIssue::new(cause, remedy).at(row, column);
        if sheet.was_exported(row, language, &new) {
            let cause = format!("the project has changed this since the export, and keeps {}", quoted(current));
            return merged.warnings.push(issue(&cause, "export again to see it in the sheet"));
        }
        let fault = if new.is_empty() && language.is_empty() {
            Some(("this line's text is empty", "type it again; a line can only be removed in the project"))
        } else if cell::is_formula_error(&new) {
            Some(("the spreadsheet took this text for a formula", "type it again, with an apostrophe before it"))
        } else if cell::has_lost_letters(&old, &new) {
            Some(("letters were lost here when the sheet was saved", "save it from the spreadsheet as CSV UTF-8"))
        } else {
            None
        };
        if let Some((cause, remedy)) = fault {
            return merged.errors.push(issue(cause, remedy));
        }
        // An id that follows from the text says what the text was, even in a sheet with no versions.
        let is_as_exported = sheet.was_exported(row, language, current)
            || sheet.version.is_none() && language.is_empty() && id == LineDef::id_of(current);
        if !is_as_exported && !old.is_empty() {
            let cause = match sheet.version.filter(|&column| !row.text(column).is_empty()) {
                // With no version, nothing shows that an empty cell was cleared.
                None if new.is_empty() => return,
                Some(_) => format!("the project has changed this too since the export, to {}", quoted(current)),
                None => format!("this row has no version, so the project's {} may be newer", quoted(current)),
            };
            if !self.overwrites {
                return merged.conflicts.push(issue(&cause, "export again, and carry this over"));
            }
            merged.warnings.push(issue(&cause, "the sheet's text replaces it"));
        }
        // Spaces at the ends are kept only in a text that had some.
        let text = if new.is_empty() || current.trim() == current { new } else { typed.to_owned() };
        merged.changes.push(TextChange { id, language, text, row, column });
    }
}
