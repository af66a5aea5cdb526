//! Finds the columns and the rows of a sheet, however it was saved.

use mien_json::diagnostic::quoted;

use super::cell;
use super::project_lines::ProjectLines;
use crate::table::record::{Record, Records, Separator};
use crate::table::source::Page;
use crate::table::{TableError, TableIssue};

pub const ID: &str = "id";
pub const WHERE: &str = "where";
pub const TEXT: &str = "text";
pub const VERSION: &str = "version";
/// Tells a language from a fixed column of its name. Indonesian is `id`.
const LANGUAGE_SUFFIX: &str = ".translation";
/// Room for a title and notes.
const MAX_ROWS_ABOVE: usize = 20;

pub struct Sheet<'a> {
    pub header: Record<'a>,
    pub rows: Vec<Record<'a>>,
    pub id: usize,
    pub version: Option<usize>,
    /// Each column of texts, with its language. That of the lines themselves is empty.
    pub texts: Vec<(usize, String)>,
    /// The other columns that hold something, such as a translator's notes.
    pub unread: Vec<usize>,
}

pub fn heading_of(language: &str) -> String {
    let is_taken = [ID, WHERE, TEXT, VERSION].iter().any(|fixed| fixed.eq_ignore_ascii_case(language));
    format!("{language}{}", if is_taken || language.ends_with(LANGUAGE_SUFFIX) { LANGUAGE_SUFFIX } else { "" })
}

impl<'a> Sheet<'a> {
    /// `new_languages` are headings to take for languages, beside those that the project or the sheet shows to be.
    pub fn read(page: &'a Page, project: &ProjectLines<'_>, new_languages: &[String]) -> Result<Self, TableError> {
        // A workbook's reader turns line breaks into spaces.
        if page.sheet.is_some() {
            return Err(TableIssue::new("this is a workbook", "save it as CSV UTF-8").into());
        }
        let (header, rows) = split(page).ok_or_else(|| {
            let cause = "there is no row of headings with \"id\" among them";
            TableIssue::new(cause, "start from a sheet that Mien has exported, and keep its first row")
        })?;
        let column = |name: &str| header.texts().position(|heading| heading.eq_ignore_ascii_case(name));
        let (id, version) = (column(ID).unwrap_or_default(), column(VERSION));
        let mut sheet = Self { header, rows, id, version, texts: Vec::new(), unread: Vec::new() };
        let mut issues: Vec<_> = sheet.rows.iter().filter_map(|row| sheet.misshapen(row)).collect();
        for column in 0..sheet.header.width() {
            let heading = cell::unescape(sheet.header.text(column));
            let language = match &*heading.to_ascii_lowercase() {
                WHERE => continue,
                ID | VERSION if column == id || Some(column) == version => continue,
                TEXT => Some(String::new()),
                ID | VERSION => None,
                _ => sheet.language_under(heading, project, new_languages),
            };
            match language {
                Some(name) if sheet.texts.iter().any(|(_, other)| other.to_lowercase() == name.to_lowercase()) => {
                    let cause = format!("there are two columns {}", quoted(heading));
                    issues.push(TableIssue::new(cause, "remove or rename one").at(&sheet.header, column));
                }
                Some(name) => sheet.texts.push((column, name)),
                None if sheet.rows.iter().all(|row| row.text(column).is_empty()) => {}
                None => sheet.unread.push(column),
            }
        }
        if sheet.texts.is_empty() {
            let issue = TableIssue::new("no column is headed \"text\", or by a language", "restore the headings");
            issues.push(issue.at(&sheet.header, id));
        }
        if issues.is_empty() { Ok(sheet) } else { Err(TableError { issues, question: None }) }
    }

    pub fn id_in<'r>(&self, row: &'r Record<'_>) -> &'r str {
        cell::unescape(row.text(self.id))
    }

    /// Whether the row had this text when it was exported.
    pub fn was_exported(&self, row: &Record<'_>, language: &str, text: &str) -> bool {
        let fingerprint = cell::fingerprint(self.id_in(row), language, text);
        self.version.is_some_and(|column| row.text(column).split('_').any(|it| it.eq_ignore_ascii_case(&fingerprint)))
    }

    fn misshapen(&self, row: &Record<'_>) -> Option<TableIssue> {
        if let Some(column) = row.unclosed_quote() {
            let remedy = "close it, and double each quote within the text";
            return Some(TableIssue::new("this quote is never closed", remedy).at(row, column));
        }
        let extra = (self.header.width()..row.width()).find(|&column| !row.text(column).is_empty())?;
        let remedy = "put a text that holds the separator in quotes, or give this column a heading";
        Some(TableIssue::new("this row has more cells than there are headings", remedy).at(row, extra))
    }

    fn language_under(&self, heading: &str, project: &ProjectLines<'_>, new_languages: &[String]) -> Option<String> {
        let name = heading.strip_suffix(LANGUAGE_SUFFIX).unwrap_or(heading);
        let named = new_languages.iter().find(|it| it.to_lowercase() == name.to_lowercase());
        let is_new =
            name != heading || is_language_tag(name) || self.rows.iter().any(|row| self.was_exported(row, name, ""));
        let language = project.language(name).or(named.map(String::as_str)).or(is_new.then_some(name));
        language.filter(|name| !name.is_empty()).map(str::to_owned)
    }
}

/// The headings, and the rows below them.
fn split(page: &Page) -> Option<(Record<'_>, Vec<Record<'_>>)> {
    let is_header = |record: &Record<'_>| record.width() > 1 && record.texts().any(|it| it.eq_ignore_ascii_case(ID));
    page.separators().into_iter().filter(|&separator| separator != Separator::Spaces).find_map(|separator| {
        let mut records = Records { text: &page.text, line: 1, separator }.iter();
        let header = records.by_ref().take(MAX_ROWS_ABOVE).find(is_header)?;
        // Two sheets that were joined have their headings twice.
        let rows = records.filter(|row| !row.texts().eq(header.texts())).collect();
        Some((header, rows))
    })
}

/// Such as `fr`, `pt-BR` or `zh_Hans`.
fn is_language_tag(name: &str) -> bool {
    let mut parts = name.split(['-', '_']);
    let is_subtag = |part: &str| {
        (2..=4).contains(&part.len()) && part.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit())
    };
    parts.next().is_some_and(|first| first.len() == 2 && first.bytes().all(|byte| byte.is_ascii_lowercase()))
        && parts.all(is_subtag)
}
