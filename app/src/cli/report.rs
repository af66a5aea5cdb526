//! Messages on standard error.

use std::io::Write;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use mien_model::unstable::diagnostic::{Diagnostic, Severity, capitalised};
use mien_model::unstable::table::TableIssue;

use super::output::printable;

pub fn error(message: &str) {
    show(Group::with_title(Level::ERROR.primary_title(printable(message))));
}

pub fn warning(message: &str) {
    show(Group::with_title(Level::WARNING.primary_title(printable(message))));
}

pub fn note(message: &str) {
    show(Group::with_title(Level::NOTE.primary_title(printable(message))));
}

pub fn diagnostic(diagnostic: &Diagnostic) {
    let Diagnostic { severity, file, line, column, cause, way_out, excerpt, highlight, .. } = diagnostic;
    let level = if *severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let place = Origin::path(printable(&file.to_string_lossy())).line(*line).char_column(*column);
    let shown_offset = |offset: usize| printable(&excerpt[..offset]).len();
    let fault = AnnotationKind::Primary.span(shown_offset(highlight.start)..shown_offset(highlight.end));
    let quote = (!excerpt.is_empty()).then(|| Snippet::source(printable(excerpt)).line_start(*line).annotation(fault));
    let title = level.primary_title(printable(cause));
    show(title.element(place).elements(quote).element(Level::HELP.message(printable(way_out))));
}

pub fn table_issue(severity: Severity, file: &Path, issue: &TableIssue) {
    let column = issue.column.unwrap_or(1);
    let chars_before = column.saturating_sub(issue.excerpt_column);
    let offset = issue.excerpt.chars().take(chars_before).map(char::len_utf8).sum();
    diagnostic(&Diagnostic {
        severity,
        file: file.to_owned(),
        line: issue.line.unwrap_or(1),
        column,
        cause: capitalised(&issue.cause),
        way_out: capitalised(&issue.way_out) + ".",
        excerpt: issue.excerpt.clone(),
        highlight: offset..offset,
        span: Default::default(),
    });
}

fn show(group: Group<'_>) {
    let text = Renderer::styled().render(&[group]);
    let gap = if text.contains('\n') { "\n" } else { "" };
    // With standard error gone there is nowhere left to complain.
    anstream::stderr().write_all(format!("{text}\n{gap}").as_bytes()).ok();
}
