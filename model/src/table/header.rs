//! Finds a table's header among any titles above it, and with it the separator.

use super::columns::Choice;
use super::record::{Record, Records, Separator};
use super::{TableError, TableIssue, number};
use crate::limits;

/// How far into a file the header may be. Blank lines do not count.
const MAX_TITLE_LINES: usize = 200;
const MAX_TITLE_BYTES: usize = 2 << 20;
/// A row that names fewer traits than this is not worth reporting as a faulty header.
const MIN_LIKENESS: usize = 2;

/// A header, and the rows below it.
pub(super) struct Header<'a> {
    pub record: Record<'a>,
    pub choice: Choice,
    pub body: Records<'a>,
}

impl Header<'_> {
    /// Whether its last column holds numbers.
    pub fn ends_in_score(&self) -> bool {
        self.choice.indexes().any(|index| index + 1 == self.record.cells.len())
    }

    /// Whether a row has numbers where this header expects them.
    fn fits(&self, row: &Record<'_>) -> bool {
        self.choice.indexes().filter(|&index| number::parse(row.text(index)).is_some()).count() >= 3
    }
}

/// The header is the last row that names every trait before the numbers begin, since a title may name them too.
pub(super) fn find<'a>(text: &'a str, separators: &[Separator]) -> Result<Header<'a>, TableError> {
    if text.lines().filter(|line| !line.trim().is_empty()).nth(limits::TABLE_ROWS + MAX_TITLE_LINES).is_some() {
        return Err(TableIssue::too_many_rows().into());
    }
    let declared = declared_separator(text).filter(|_| separators != [Separator::Sheet]);
    let separators = if declared.is_some() { declared.as_slice() } else { separators };

    let top = &text[..text.floor_char_boundary(MAX_TITLE_BYTES)];
    let mut best: Option<Header<'a>> = None;
    let mut next_offset = 0;
    let lines = top.split_inclusive('\n').zip(1..).map(|(content, line)| {
        let offset = next_offset;
        next_offset += content.len();
        (offset, content, line)
    });
    for (offset, _, line) in lines.filter(|(_, content, _)| !content.trim().is_empty()).take(MAX_TITLE_LINES) {
        let records = |separator| Records { rest: &top[offset..], line, separator };
        if let Some(header) = best.as_ref().filter(|header| header.choice.errors.is_empty()) {
            if line < header.body.line {
                continue;
            }
            if records(header.body.separator).next().is_some_and(|row| row.line == line && header.fits(&row)) {
                break;
            }
        }
        let candidates = separators.iter().filter_map(|&separator| {
            let mut body = records(separator);
            let record = body.next().filter(|record| record.line == line)?;
            // Spaces would split the words of a header that has another separator, and give them false columns.
            if separator == Separator::Spaces && record.source.matches([',', ';', '|']).count() >= 4 {
                return None;
            }
            body.rest = &text[top.len() - body.rest.len()..];
            Some(Header { choice: Choice::new(&record), record, body })
        });
        let rank = |header: &Header<'_>| match header.choice.errors[..] {
            [] => usize::MAX,
            _ => header.choice.likeness,
        };
        // Among equals, the first separator and the last line win.
        let on_this_line = candidates.rev().max_by_key(rank);
        best = best.into_iter().chain(on_this_line).max_by_key(rank);
    }

    match best {
        Some(header) if header.choice.errors.is_empty() => Ok(header),
        Some(header) if header.choice.likeness >= MIN_LIKENESS => Err(TableError { issues: header.choice.errors }),
        _ => Err(no_header(top).into()),
    }
}

/// Excel's `sep=;` on the first line.
fn declared_separator(text: &str) -> Option<Separator> {
    let (key, value) = text.lines().next()?.trim_matches('"').split_once('=')?;
    let separator = value.chars().next().filter(|_| key.eq_ignore_ascii_case("sep"))?;
    Some(if separator == ' ' { Separator::Spaces } else { Separator::Character(separator) })
}

fn no_header(text: &str) -> TableIssue {
    let way_out =
        "begin the table with a row such as `name,openness,conscientiousness,extraversion,agreeableness,neuroticism`";
    match (Records { rest: text, line: 1, separator: Separator::Sheet }).next() {
        Some(first) => {
            let cause = format!("none of the first {MAX_TITLE_LINES} rows names the five traits");
            TableIssue::new(cause, way_out).at(&first, 0)
        }
        None => TableIssue::new("the table is empty", way_out),
    }
}
