//! Messages on standard error.

use std::io::Write;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use mien_interop::table::TableIssue;
use mien_json::diagnostic::{Diagnostic, Severity, Span, capitalised};

use super::escape::printable;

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
    let Diagnostic { severity, file, line, column, cause, remedy, excerpt, highlight, .. } = diagnostic;
    let level = if *severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let path = printable(&file.to_string_lossy());
    let lead = printable(&excerpt[..highlight.start]);
    let fault = AnnotationKind::Primary.span(lead.len()..printable(&excerpt[..highlight.end]).len());
    let quote = (!excerpt.is_empty()).then(|| Snippet::source(printable(excerpt)).line_start(*line).annotation(fault));
    // A quote gives its own column, but that is wrong where the start of the line was cut.
    let is_quote_enough = quote.is_some() && lead.chars().count() + 1 == *column;
    let place = (!is_quote_enough).then(|| Origin::path(&path).line(*line).char_column(*column));
    let group = Group::with_title(level.primary_title(printable(cause))).elements(place);
    show(
        group
            .elements(quote.map(|quote| quote.path(is_quote_enough.then_some(&*path))))
            .element(Level::HELP.message(printable(remedy))),
    );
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
        remedy: capitalised(&issue.remedy) + ".",
        excerpt: issue.excerpt.clone(),
        highlight: offset..offset,
        span: Span::default(),
    });
}

fn show(group: Group<'_>) {
    let text = Renderer::styled().render(&[group]);
    let gap = if text.contains('\n') { "\n" } else { "" };
    // If standard error is closed, there is nowhere to report that.
    anstream::stderr().write_all(format!("{text}\n{gap}").as_bytes()).ok();
}
