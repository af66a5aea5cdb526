//! Personality tables.

mod answers;
mod cases;
mod files;
mod rows;
mod scales;
mod stated;

use mien_interop::table::{KeyChoice, ScoringKey, Table, TableOptions, read};

const LETTERS: [&str; 5] = ["O", "C", "E", "A", "N"];

#[track_caller]
fn table(bytes: impl AsRef<[u8]>) -> Table {
    table_with(bytes, &TableOptions::default())
}

#[track_caller]
fn table_with(bytes: impl AsRef<[u8]>, options: &TableOptions) -> Table {
    read(bytes.as_ref(), options).unwrap()
}

#[track_caller]
fn error(bytes: impl AsRef<[u8]>) -> String {
    error_with(bytes, &TableOptions::default())
}

#[track_caller]
fn error_with(bytes: impl AsRef<[u8]>, options: &TableOptions) -> String {
    read(bytes.as_ref(), options).map(|table| table.scale_name()).unwrap_err().to_string()
}

#[track_caller]
fn assert_stops(bytes: impl AsRef<[u8]>, parts: &[&str]) {
    let message = error(bytes);
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} are not all in {message:?}");
}

fn missing(code: &str) -> TableOptions {
    TableOptions { missing: vec![code.to_owned()], ..TableOptions::default() }
}

/// A built-in key's name, or a key file's text.
#[track_caller]
fn keyed(key: &str) -> TableOptions {
    let own = || KeyChoice::Own(ScoringKey::read(key.as_bytes(), None).unwrap());
    TableOptions { key: Some(KeyChoice::named(key).unwrap_or_else(own)), ..TableOptions::default() }
}

fn lettered(prefixes: [&str; 5], items: usize) -> Vec<String> {
    prefixes.map(|prefix| (1..=items).map(|item| format!("{prefix}{item}")).collect::<Vec<_>>()).concat()
}

/// One person, who gives every item the same answer.
fn questionnaire(prefixes: [&str; 5], items: usize, answer: &str) -> String {
    format!("{}\n{}\n", lettered(prefixes, items).join(","), vec![answer; items * 5].join(","))
}

/// To a tenth of a point.
fn traits(table: &Table, person: usize) -> [f64; 5] {
    table.people[person].traits.map(|value| (value * 10.0).round() / 10.0)
}
