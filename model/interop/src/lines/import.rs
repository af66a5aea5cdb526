//! Reads a sheet back, as new texts for a project's files. Either all of it is taken, or none.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use mien_base::words::counted;
use mien_json::diagnostic::{Diagnostic, Span, quoted};
use mien_program::compile::{Compiled, compile};
use mien_program::files::format::Kind;
use mien_program::files::project::{ProjectFiles, check_readable_size};

use super::LinesError;
use super::merge::{Merged, TextChange, merge};
use super::project_lines::{ProjectLines, translation_in};
use super::rewrite::rewrite;
use super::sheet::Sheet;
use crate::table::source::pages;
use crate::table::{TableError, TableIssue};

/// Of each severity. The sheet of another project has a fault in every row.
const MAX_LISTED: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    /// For text with no byte-order mark. UTF-8 by default.
    pub encoding: Option<&'static Encoding>,
    /// Headings to take for languages that the project does not have yet.
    pub new_languages: Vec<String>,
    /// Whether the sheet wins where the project has changed the same text.
    pub overwrites: bool,
}

#[derive(Clone, Debug, Default)]
pub struct ImportedLines {
    /// The new text of each file that changes, or is new.
    pub files: Vec<(PathBuf, String)>,
    pub reworded: usize,
    /// For each language, how many translations are added or changed.
    pub translated: BTreeMap<String, usize>,
    /// How many translations go, because their cells were cleared.
    pub removed: usize,
    /// One of the new texts, a foreign one if there is any, by which to check the encoding.
    pub sample: String,
    pub warnings: Vec<TableIssue>,
}

impl ImportedLines {
    /// Such as `2 lines reworded, 14 translations into de`. Empty if nothing changes.
    pub fn summary(&self) -> String {
        let translations = |count| counted(count, "translation", "translations");
        let reworded = (self.reworded > 0).then(|| format!("{} reworded", counted(self.reworded, "line", "lines")));
        let translated = self.translated.iter().map(|(name, &count)| format!("{} into {name}", translations(count)));
        let removed = (self.removed > 0).then(|| format!("{} removed", translations(self.removed)));
        reworded.into_iter().chain(translated).chain(removed).collect::<Vec<_>>().join(", ")
    }
}

/// `new_path` says where the file of a new language goes, or why there can be none of that name.
pub fn import(
    files: &ProjectFiles,
    bytes: &[u8],
    options: &ImportOptions,
    new_path: impl Fn(&str) -> Result<PathBuf, String>,
) -> Result<ImportedLines, LinesError> {
    let project = ProjectLines::of(files)?;
    let pages = pages(bytes, options.encoding).map_err(LinesError::Sheet)?;
    let sheet = Sheet::read(&pages[0], &project, &options.new_languages).map_err(LinesError::Sheet)?;
    let Merged { changes, mut errors, conflicts, mut warnings } = merge(&sheet, &project, options.overwrites);
    for &column in &sheet.unread {
        let cause = format!("the column {} is not read", quoted(sheet.header.text(column)));
        let remedy = "if it is a language, head it NAME.translation";
        warnings.push(TableIssue::new(cause, remedy).at(&sheet.header, column));
    }
    let languages: BTreeSet<&str> = changes.iter().map(|change| change.language).collect();
    let new_languages = languages.into_iter().filter(|it| !it.is_empty() && !project.translations.contains_key(it));
    let with_path = |name| match new_path(name) {
        Ok(path) => Ok((name, path)),
        Err(why) => Err(LinesError::Language(format!("{} cannot name a language. {why}", quoted(name)))),
    };
    let new_paths = new_languages.map(with_path).collect::<Result<_, _>>()?;

    let (mut after, mut imported) = (files.clone(), count(&changes));
    for document in rewrite(&project, &changes, &new_paths) {
        if let Err(why) = check_readable_size(document.text().len() as u64) {
            let cause = format!("{} could not be read again: {why}", document.path().display());
            errors.push(TableIssue::new(cause, "shorten the texts"));
        }
        imported.files.push((document.path().to_owned(), document.text().to_string()));
        after.insert(document);
    }
    if !changes.is_empty() {
        errors.extend(new_faults(&project, &after, &changes));
    }
    let refusal = |issues| TableError { issues: listed(issues), question: None };
    match (errors.is_empty(), conflicts.is_empty()) {
        (true, true) => Ok(ImportedLines { warnings: listed(warnings), ..imported }),
        (true, false) => Err(LinesError::Conflicts(refusal(conflicts))),
        (false, _) => Err(LinesError::Sheet(refusal([errors, conflicts].concat()))),
    }
}

fn count(changes: &[TextChange<'_>]) -> ImportedLines {
    let sample = changes.iter().min_by_key(|change| (change.text.is_ascii(), change.text.is_empty()));
    let mut counts =
        ImportedLines { sample: sample.map(|it| it.text.clone()).unwrap_or_default(), ..Default::default() };
    for change in changes {
        *match change.language {
            "" => &mut counts.reworded,
            _ if change.text.is_empty() => &mut counts.removed,
            language => counts.translated.entry(language.to_owned()).or_default(),
        } += 1;
    }
    counts
}

/// What compiling finds once the texts are in: any error, and any new warning about one of them, such as an open brace.
fn new_faults(before: &ProjectLines<'_>, after: &ProjectFiles, changes: &[TextChange<'_>]) -> Vec<TableIssue> {
    let Compiled { program, diagnostics } = compile(after);
    let mut places: BTreeMap<(&Path, Span), &TextChange<'_>> = BTreeMap::new();
    for change in changes {
        if change.language.is_empty() {
            let sites = program.lines.get(change.id).into_iter().flat_map(|line| &line.sites);
            places.extend(sites.map(|site| ((site.file.as_path(), site.span), change)));
        } else if let Some(file) = after.find(Kind::Translation, change.language) {
            places.extend(translation_in(file, change.id).map(|node| ((file.path(), node.span), change)));
        }
    }
    let known: BTreeSet<_> = before.warnings.iter().map(|old| (&old.file, &old.cause)).collect();
    let fault = |found: &Diagnostic| {
        let last_before = places.range(..=(found.file.as_path(), Span { end: u32::MAX, ..found.span })).next_back();
        let remedy = found.remedy.trim_end_matches('.');
        match last_before.filter(|((file, span), _)| *file == found.file && span.contains(found.span)) {
            _ if !found.is_error() && known.contains(&(&found.file, &found.cause)) => None,
            Some((_, change)) => Some(TableIssue::new(&found.cause, remedy).at(change.row, change.column)),
            None => found.is_error().then(|| {
                let cause = format!("{}:{} would have an error: {}", found.file.display(), found.line, found.cause);
                TableIssue::new(cause, remedy)
            }),
        }
    };
    diagnostics.iter().filter_map(fault).collect()
}

/// In the sheet's order, and each once: a line that stands in several places is compiled in each.
fn listed(mut issues: Vec<TableIssue>) -> Vec<TableIssue> {
    issues.sort_by(|a, b| (a.line, a.column, &a.cause).cmp(&(b.line, b.column, &b.cause)));
    issues.dedup();
    if issues.len() > MAX_LISTED {
        let more = issues.split_off(MAX_LISTED).len();
        issues.push(TableIssue::new(format!("{more} more are not listed"), "deal with these to see the rest"));
    }
    issues
}
