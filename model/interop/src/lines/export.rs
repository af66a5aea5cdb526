//! Writes the sheet.

use csv::{QuoteStyle, Terminator, WriterBuilder};
use mien_json::diagnostic::Problem;
use mien_program::defs::LineSite;
use mien_program::files::project::ProjectFiles;

use super::project_lines::ProjectLines;
use super::sheet::{self, Sheet};
use super::{LinesError, cell, merge};
use crate::table::source::pages;

/// A cell holds no more than 32,767 characters in Excel.
const MAX_SITES_LISTED: usize = 20;

#[derive(Clone, Debug)]
pub struct ExportedLines {
    /// UTF-8 with a byte-order mark, without which Excel reads it in another encoding.
    pub bytes: Vec<u8>,
    pub lines: usize,
    pub languages: Vec<String>,
}

/// A row for each line, in the order of the files. Each of `new_languages` that the project lacks gets an empty column.
pub fn export(files: &ProjectFiles, new_languages: &[String]) -> Result<ExportedLines, LinesError> {
    let project = ProjectLines::of(files)?;
    let mut languages: Vec<&str> = project.translations.keys().copied().collect();
    for name in new_languages {
        if languages.iter().all(|known| known.to_lowercase() != name.to_lowercase()) {
            languages.push(name);
        }
    }
    let lines = project.program.lines.iter();
    let mut lines: Vec<_> = lines
        .filter_map(|(_, id, line)| Some((line.sites.iter().map(|site| (&site.file, site.span)).min()?, id, line)))
        .collect();
    lines.sort_by_key(|&(first_site, ..)| first_site);

    let headings = [sheet::ID, sheet::WHERE, sheet::TEXT].map(str::to_owned).into_iter();
    let headings = headings.chain(languages.iter().map(|name| sheet::heading_of(name))).chain([sheet::VERSION.into()]);
    let rows = lines.iter().map(|&(_, id, line)| {
        let translations = languages.iter().map(|&language| (language, project.translated(language, id)));
        let texts = [("", line.text.as_str())].into_iter().chain(translations);
        let version = cell::version(texts.clone().map(|(language, text)| cell::fingerprint(id, language, text)));
        let lead = [id.to_string(), places(files, &line.sites)];
        lead.into_iter().chain(texts.map(|(_, text)| text.to_owned())).chain([version]).collect::<Vec<_>>()
    });
    let mut bytes = Vec::from("\u{feff}");
    // Where Excel parts cells at semicolons, one outside quotes could begin a formula.
    let mut writer =
        WriterBuilder::new().terminator(Terminator::CRLF).quote_style(QuoteStyle::Always).from_writer(&mut bytes);
    for row in [headings.collect()].into_iter().chain(rows) {
        // Rows of one width cannot fail to be written to memory.
        _ = writer.write_record(row.iter().map(|text| cell::escape(text).into_owned()));
    }
    drop(writer);
    Ok(ExportedLines { bytes, lines: lines.len(), languages: languages.into_iter().map(str::to_owned).collect() })
}

/// Whether replacing this earlier sheet could lose what someone has typed into it.
pub fn holds_unimported_work(files: &ProjectFiles, bytes: &[u8]) -> bool {
    let is_spent = || {
        let (project, pages) = (ProjectLines::of(files).ok()?, pages(bytes, None).ok()?);
        let sheet = Sheet::read(pages.first()?, &project, &[]).ok()?;
        let merged = merge::merge(&sheet, &project, true);
        Some(sheet.unread.is_empty() && merged.changes.is_empty() && merged.errors.is_empty())
    };
    !bytes.is_empty() && is_spent() != Some(true)
}

/// Such as `greet.behaviour.json:4; guard.machine.json:12 (challenge)`.
fn places(files: &ProjectFiles, sites: &[LineSite]) -> String {
    let place = |site: &LineSite| {
        let line = files.get(&site.file).map_or(1, |file| file.locate(Problem::warning(site.span, "", "")).line);
        let owner = site.owner.as_ref().map(|owner| format!(" ({owner})")).unwrap_or_default();
        format!("{}:{line}{owner}", site.file.to_string_lossy().replace('\\', "/"))
    };
    let more = sites.len().checked_sub(MAX_SITES_LISTED + 1).map(|more| format!("and {} more", more + 1));
    sites.iter().take(MAX_SITES_LISTED).map(place).chain(more).collect::<Vec<_>>().join("; ")
}
