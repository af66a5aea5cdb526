//! Finds a table's header among any titles above it, and with it the separator.

use super::columns::{ColumnChoice, KeyBasis, Rejection, column};
use super::issue::{TableError, TableIssue, TableQuestion};
use super::items::{self, GIVE_A_KEY};
use super::options::KeyChoice;
use super::record::{Record, Records, Separator};
use super::source::Page;
use super::types::{Columns, Form, TRAIT_NAMES};
use super::{likert, number, scores, vocabulary};

/// How far into a file the header may be. Blank lines do not count.
const MAX_TITLE_LINES: usize = 200;
const MAX_TITLE_BYTES: usize = 2 << 20;
/// A row that names fewer traits than this is not worth reporting as a faulty header.
const MIN_LIKENESS: usize = 2;
/// A row with this many numbers or worded answers is someone's.
const MIN_VALUES: usize = 3;
/// How many rows decide whether a table describes items or traits rather than people.
const SAMPLE_ROWS: usize = 50;

/// A header, and the rows below it.
pub(super) struct Header<'a> {
    /// The lines above it.
    pub titles: &'a str,
    pub record: Record<'a>,
    pub form: Form,
    pub basis: KeyBasis,
    pub columns: Columns,
    pub warnings: Vec<TableIssue>,
    pub body: Records<'a>,
}

impl Header<'_> {
    /// Whether its last column holds numbers.
    pub fn ends_in_score(&self) -> bool {
        self.columns.all().any(|column| column.index + 1 == self.record.width())
    }

    /// Whether a row has values where this header expects them.
    fn fits(&self, row: &Record<'_>) -> bool {
        let is_value = |text| number::parse(text).is_some() || likert::parse(text).is_some();
        self.columns.all().filter(|column| is_value(row.text(column.index))).count() >= MIN_VALUES
    }

    /// A scoring key and a table of correlations have the same header as a table of people.
    fn holds_no_people(&self) -> Option<TableIssue> {
        let rows: Vec<_> = self.body.iter().take(SAMPLE_ROWS).filter(|row| self.fits(row)).collect();
        let is_keyed = |row: &Record<'_>| {
            let values = self.columns.all().filter_map(|column| number::parse(row.text(column.index)));
            matches!(values.filter(|&value| value != 0.0).collect::<Vec<_>>()[..], [1.0 | -1.0])
        };
        let issue = if self.form == Form::Scores && rows.len() >= TRAIT_NAMES.len() && rows.iter().all(is_keyed) {
            let cause = "this is a scoring key, with a row for each item rather than each person";
            TableIssue::new(cause, "name the table of answers, and give this as its key (--key FILE)")
        } else if self.form == Form::Scores && names_traits_down(&rows) {
            TableIssue::new(
                "the rows are traits, as in a table of correlations",
                "give a table with a row for each person",
            )
        } else {
            return None;
        };
        Some(issue.at(&self.record, 0))
    }
}

/// Scores are preferred to items, unless the user gave a key.
pub(super) fn choose(row: &Record<'_>, body: Records<'_>, key: Option<&KeyChoice>) -> Result<ColumnChoice, Rejection> {
    let items = items::choose(row, key);
    if key.is_some() {
        return items;
    }
    match (scores::choose(row, body), items) {
        (Ok(scores), Ok(items)) if !scores.warnings.is_empty() => Ok(items),
        (Ok(mut scores), Ok(_)) => {
            let cause = "the table has both scores and questionnaire items, and the scores were used";
            scores.warnings.push(TableIssue::new(cause, "to score the items, name their key (--key)").at(row, 0));
            Ok(scores)
        }
        (Ok(choice), Err(_)) | (Err(_), Ok(choice)) => Ok(choice),
        (Err(scores), Err(items)) => {
            // With four traits found, the fifth is what is wrong. With every trait doubled, these are items.
            let is_nearly_scores = scores.likeness >= 4 && scores.error.issues.len() <= 2;
            Err(if is_nearly_scores || items.likeness == 0 { scores } else { items })
        }
    }
}

/// The header is the last row that names every trait before the numbers begin, since a title may name them too.
pub(super) fn find<'a>(page: &'a Page, key: Option<&KeyChoice>) -> Result<Header<'a>, TableError> {
    let (text, separators) = (page.text.as_str(), page.separators());
    let top = &text[..text.floor_char_boundary(MAX_TITLE_BYTES)];
    let (mut found, mut nearest): (Option<Header<'a>>, Option<Rejection>) = (None, None);
    let mut next_offset = 0;
    let lines = top.split_inclusive('\n').zip(1..).map(|(content, line)| {
        let offset = next_offset;
        next_offset += content.len();
        (offset, content, line)
    });
    for (offset, _, line) in lines.filter(|(_, content, _)| !content.trim().is_empty()).take(MAX_TITLE_LINES) {
        let row = |separator| {
            Records { text: &top[offset..], line, separator }.iter().next().filter(|record| record.line == line)
        };
        if let Some(header) = &found {
            if line <= header.record.last_line() {
                continue;
            }
            if row(header.body.separator).is_some_and(|row| header.fits(&row)) {
                break;
            }
        }
        for &separator in &separators {
            let Some(record) = row(separator).filter(|record| may_be_header(record, separator)) else { continue };
            let body = Records { text: &text[offset..], line, separator }.after(&record);
            match choose(&record, body, key) {
                Ok(ColumnChoice { form, basis, traits, warnings }) => {
                    let ranks =
                        record.texts().zip(0..).filter_map(|(text, at)| Some((vocabulary::name_rank(text)?, at)));
                    let columns = Columns { traits, name: ranks.min().map(|(_, index)| column(&record, index, false)) };
                    found = Some(Header { titles: &text[..offset], record, form, basis, columns, warnings, body });
                    break;
                }
                Err(rejection) if nearest.as_ref().is_none_or(|best| rejection.likeness > best.likeness) => {
                    nearest = Some(rejection);
                }
                Err(_) => {}
            }
        }
    }
    match (found, nearest) {
        (Some(header), _) => header.holds_no_people().map_or(Ok(header), |issue| Err(issue.into())),
        (None, Some(rejection)) if rejection.likeness >= MIN_LIKENESS => Err(rejection.error),
        _ => Err(no_header(top, &separators, key.is_some())),
    }
}

fn may_be_header(row: &Record<'_>, separator: Separator) -> bool {
    // Spaces would split the words of a header that has another separator, and give them false columns.
    let is_split_wrongly = separator == Separator::Spaces && row.source.matches([',', ';', '|', '\t']).count() >= 4;
    let is_aligned_with_tabs = !row.source.contains([',', ';', '|']) && row.source.contains("  ");
    (!is_split_wrongly || is_aligned_with_tabs) && !has_worded_answers(row) && row.unclosed_quote().is_none()
}

fn has_worded_answers(row: &Record<'_>) -> bool {
    row.texts().filter_map(likert::parse).count() >= MIN_VALUES
}

/// Whether one of the first columns names all five traits in words.
fn names_traits_down(rows: &[Record<'_>]) -> bool {
    (0..3).any(|cell| {
        let spelt_out = rows.iter().map(|row| row.text(cell)).filter(|text| text.len() > 5);
        let named: Vec<_> = spelt_out.filter_map(vocabulary::plain_pole).map(|pole| pole.of).collect();
        (0..5).all(|of| named.contains(&of))
    })
}

fn no_header(text: &str, separators: &[Separator], has_key: bool) -> TableError {
    let begin =
        "begin the table with a row such as \"name,openness,conscientiousness,extraversion,agreeableness,neuroticism\"";
    let rows = |separator| Records { text, line: 1, separator }.iter().take(SAMPLE_ROWS).collect::<Vec<_>>();
    let ask = |issue: TableIssue| issue.asking(TableQuestion::Key { names: Vec::new() });
    let Some(first) = rows(Separator::Sheet).into_iter().next() else {
        return TableIssue::new("the table is empty", begin).into();
    };
    if has_key {
        let remedy = "name each item in the key as its column is headed; a table of scores needs no key";
        return ask(TableIssue::new("no row has the key's items as its headers", remedy).at(&first, 0));
    }
    for rows in separators.iter().map(|&separator| rows(separator)) {
        if rows.iter().any(has_worded_answers) {
            let cause = "these are answers to a questionnaire whose key Mien lacks";
            return ask(TableIssue::new(cause, GIVE_A_KEY).at(&first, 0));
        }
        if rows.iter().all(|row| row.width() > 1) && names_traits_down(&rows) {
            let remedy = "transpose or pivot the table, so that each person has a row and each trait a column";
            return TableIssue::new("the traits are in rows, not in columns", remedy).at(&first, 0).into();
        }
    }
    let cause = format!("none of the first {MAX_TITLE_LINES} rows names the five traits, or items that Mien knows");
    ask(TableIssue::new(cause, format!("{begin}; or, for a questionnaire's answers, give its key (--key FILE)"))
        .at(&first, 0))
}
