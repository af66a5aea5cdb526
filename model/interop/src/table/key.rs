//! A user's own scoring key, which is a small table itself.

use encoding_rs::Encoding;

use mien_json::diagnostic::quoted;

use super::issue::{TableError, TableIssue};
use super::number;
use super::record::{Record, Records};
use super::source::{self, Page};
use super::types::TRAIT_NAMES;
use super::vocabulary::{self, TablePole};

const MAX_ITEMS: usize = 1_000;
const TRAIT_HEADERS: [&str; 5] = ["trait", "scale", "domain", "factor", "dimension"];
const ITEM_HEADERS: [&str; 5] = ["item", "column", "variable", "question", "name"];
/// Under these, 1 means reversed.
const REVERSED_HEADERS: [&str; 4] = ["reversed", "reverse", "reversescored", "isreversed"];
/// Under these, 1 means not reversed.
const SIGN_HEADERS: [&str; 7] = ["key", "keyed", "keying", "sign", "direction", "weight", "scoring"];

/// Which trait each item measures, and in which direction. Every trait has an item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScoringKey {
    pub(super) items: Vec<KeyedItem>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct KeyedItem {
    /// A column's header, or the number in it.
    pub name: String,
    /// What a high answer means.
    pub pole: TablePole,
}

type Items = Result<Vec<KeyedItem>, TableIssue>;

impl ScoringKey {
    /// Reads a line for each trait, a row for each item, or a matrix of 1, -1 and 0. A workbook may hold it on any sheet.
    ///
    /// # Errors
    ///
    /// If the file is none of those, names an item twice, or leaves a trait with no item.
    pub fn read(bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<Self, TableError> {
        let pages = source::pages(bytes, encoding)?;
        let items = pages.iter().find_map(items_of).ok_or_else(|| {
            let remedy = "write a line such as \"extraversion: E1, -E2, E3\" for each trait, with a minus before each \
                           reversed item; or columns headed \"item\", \"trait\" and \"reversed\"";
            TableIssue::new("this is not a scoring key", remedy)
        })??;
        if items.len() > MAX_ITEMS {
            return Err(TableIssue::new(format!("the key is over the limit of {MAX_ITEMS} items"), "keep fewer").into());
        }
        if let Some(of) = (0..5).find(|&of| items.iter().all(|item| item.pole.of != of)) {
            let cause = format!("the key has no item for {}", TRAIT_NAMES[of]);
            return Err(TableIssue::new(cause, "give every trait at least one").into());
        }
        let is_repeat = |(at, item): &(usize, &KeyedItem)| items[..*at].iter().any(|other| other.name == item.name);
        if let Some((_, item)) = items.iter().enumerate().find(is_repeat) {
            let cause = format!("the key has {} twice", quoted(&item.name));
            return Err(TableIssue::new(cause, "give each item to one trait").into());
        }
        Ok(Self { items })
    }
}

fn items_of(page: &Page) -> Option<Items> {
    let as_table = page.separators().into_iter().find_map(|separator| {
        let records = Records { text: &page.text, line: 1, separator };
        let rows: Vec<_> = records.iter().filter(|row| row.width() > 1).take(MAX_ITEMS + 2).collect();
        let (header, rows) = rows.split_first()?;
        by_item(header, rows).or_else(|| by_matrix(header, rows))
    });
    as_table.or_else(|| by_trait(&page.text))
}

fn find(header: &Record<'_>, names: &[&str]) -> Option<usize> {
    let simple: Vec<_> = header.texts().map(|text| vocabulary::words(text).concat()).collect();
    names.iter().find_map(|name| simple.iter().position(|text| text == name))
}

/// `E2,extraversion,yes`.
fn by_item(header: &Record<'_>, rows: &[Record<'_>]) -> Option<Items> {
    let (item, of) = (find(header, &ITEM_HEADERS)?, find(header, &TRAIT_HEADERS)?);
    let flag = find(header, &REVERSED_HEADERS);
    let Some(direction) = flag.or(find(header, &SIGN_HEADERS)) else {
        let issue =
            TableIssue::new("the key does not say which items are reversed", "add a column headed \"reversed\"");
        return Some(Err(issue.at(header, 0)));
    };
    let read = |row: &Record<'_>| {
        let Some(pole) = vocabulary::plain_pole(row.text(of)) else {
            let cause = format!("{} is not one of the five traits", quoted(row.text(of)));
            return Err(TableIssue::new(cause, "correct it, or remove the row").at(row, of));
        };
        let is_reversed = match (row.text(direction).to_lowercase().as_str(), flag.is_some()) {
            ("r" | "reverse" | "reversed", _) | ("1" | "yes" | "y" | "true" | "x", true) => true,
            ("-" | "−" | "-1" | "minus" | "negative", false) => true,
            ("", _) | ("0" | "no" | "n" | "false", true) => false,
            ("+" | "1" | "+1" | "plus" | "positive" | "normal" | "forward", false) => false,
            (_, is_flag) => {
                let cause = format!("{} does not say whether the item is reversed", quoted(row.text(direction)));
                let remedy = if is_flag { "write yes or no" } else { "write 1 or -1" };
                return Err(TableIssue::new(cause, remedy).at(row, direction));
            }
        };
        Ok(keyed(row.text(item), pole, is_reversed))
    };
    Some(rows.iter().map(read).collect())
}

/// A column for each trait, as R's psych keeps its keys.
fn by_matrix(header: &Record<'_>, rows: &[Record<'_>]) -> Option<Items> {
    let poles: Vec<_> =
        header.texts().enumerate().filter_map(|(index, text)| Some((index, vocabulary::plain_pole(text)?))).collect();
    let item = find(header, &ITEM_HEADERS).unwrap_or(header.texts().position(|text| !text.is_empty())?);
    let item = if poles.iter().any(|&(index, _)| index == item) { 0 } else { item };
    if poles.len() < 5 || poles[0].0 == item {
        return None;
    }
    let mut items = Vec::new();
    for row in rows {
        for &(index, pole) in poles.iter().filter(|(index, _)| !row.text(*index).is_empty()) {
            match number::parse(row.text(index))? {
                0.0 => {}
                sign if sign.abs() == 1.0 => items.push(keyed(row.text(item), pole, sign < 0.0)),
                _ => return None,
            }
        }
    }
    Some(Ok(items))
}

/// `extraversion: E1, -E2, E3`, or `Extraversion: 1, 6R` as papers print it.
fn by_trait(text: &str) -> Option<Items> {
    let mut items = Vec::new();
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty() && !line.starts_with('#'));
    for (line, number) in lines.take(MAX_ITEMS) {
        let named = line.trim().split_once([':', '=', ',', ';', '\t']);
        let Some((pole, list)) = named.and_then(|(name, list)| Some((vocabulary::plain_pole(name)?, list))) else {
            let cause = format!("{} does not begin with a trait", quoted(line));
            let mut issue =
                TableIssue::new(cause, "write it as \"extraversion: E1, -E2\", or put \"#\" before a remark");
            (issue.line, issue.column) = (Some(number), Some(1));
            return (!items.is_empty()).then_some(Err(issue));
        };
        let separators: &[char] = if list.contains([',', ';', '\t']) { &[',', ';', '\t'] } else { &[' '] };
        let names = list.split(separators).map(|name| name.trim().trim_matches('"')).filter(|name| !name.is_empty());
        for name in names.take(MAX_ITEMS + 1) {
            let suffixed = name.strip_suffix(['R', 'r']).filter(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
            let reversed = name.strip_prefix(['-', '−']).or(suffixed);
            items.push(keyed(reversed.unwrap_or(name.trim_start_matches('+')), pole, reversed.is_some()));
        }
    }
    (!items.is_empty()).then_some(Ok(items))
}

fn keyed(name: &str, pole: TablePole, is_reversed: bool) -> KeyedItem {
    KeyedItem { name: name.trim().to_owned(), pole: TablePole { reversed: pole.reversed != is_reversed, ..pole } }
}
