//! From a file's bytes to text that can be split into records.

use encoding_rs::Encoding;
use mien_base::limits;
use mien_json::text;

use super::issue::{TableError, TableIssue, TableQuestion};
use super::record::Separator;
use super::workbook;

/// How the files that are most often mistaken for a table begin.
const OTHER_FORMATS: [(&[u8], &str); 7] = [
    (b"\xD0\xCF\x11\xE0", "an old .xls workbook, or one with a password"),
    (b"$FL2", "an SPSS .sav file"),
    (b"$FL3", "an SPSS .zsav file"),
    (b"<stata_dta>", "a Stata file"),
    (b"\x1f\x8b", "a gzip archive, or R's own .rds or .RData"),
    (b"%PDF", "a PDF"),
    (b"PAR1\x15", "a Parquet file"),
];
const MAX_LINE_BYTES: usize = 4 << 20;
/// Room for titles and notes above the limit on rows.
const SPARE_LINES: usize = 200;

/// A text file, or one sheet of a workbook. Its lines end in `\n`.
pub(crate) struct Page {
    pub sheet: Option<String>,
    pub text: String,
}

impl Page {
    /// The separators that it may have, the likeliest first.
    pub fn separators(&self) -> Vec<Separator> {
        match (&self.sheet, declared_separator(&self.text)) {
            (Some(_), _) => vec![Separator::Sheet],
            (None, Some(declared)) => vec![declared],
            (None, None) => Separator::IN_TEXT.into(),
        }
    }

    fn check_size(&self) -> Result<(), TableIssue> {
        for (count, line) in self.text.lines().filter(|line| !line.trim().is_empty()).enumerate() {
            if count == limits::TABLE_ROWS + SPARE_LINES {
                return Err(TableIssue::too_many_rows());
            }
            if line.len() > MAX_LINE_BYTES {
                let cause = format!("a row is over the limit of {} MB", MAX_LINE_BYTES >> 20);
                return Err(TableIssue::new(cause, "give each person a line"));
            }
        }
        Ok(())
    }
}

/// There is at least one page.
pub(crate) fn pages(bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<Vec<Page>, TableError> {
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(TableIssue::too_many_bytes("the file is").into());
    }
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(TableIssue::new(format!("this is {format}"), "save it as CSV, or as .xlsx with no password").into());
    }
    let pages: Vec<_> = if bytes.starts_with(b"PK\x03\x04") {
        workbook::sheets(bytes)?.into_iter().map(|(name, text)| Page { sheet: Some(name), text }).collect()
    } else {
        let mut text = text::decode(bytes, encoding).map_err(|error| {
            let cause = format!("the file is not {} text", error.encoding.name());
            let remedy = "save it as CSV UTF-8, or name its encoding (--encoding LABEL, such as windows-1252)";
            let mut issue = TableIssue::new(cause, remedy);
            (issue.line, issue.column) = (Some(error.line), Some(1));
            issue.asking(TableQuestion::Encoding)
        })?;
        // DOS ends a file with this character.
        text.truncate(text.trim_end_matches('\x1a').len());
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        vec![Page { sheet: None, text }]
    };
    pages.iter().try_for_each(Page::check_size)?;
    Ok(pages)
}

/// Excel's `sep=;` on the first line.
fn declared_separator(text: &str) -> Option<Separator> {
    let (key, value) = text.lines().next()?.trim_matches('"').split_once('=')?;
    let separator = value.bytes().next().filter(|byte| byte.is_ascii() && key.eq_ignore_ascii_case("sep"))?;
    Some(if separator == b' ' { Separator::Spaces } else { Separator::Character(separator) })
}
