//! Text that must survive a spreadsheet.

use std::borrow::Cow;

use mien_base::random::hash;

const FORMULA_MARKS: [char; 9] = ['=', '+', '-', '@', '#', '＝', '＋', '－', '＠'];
/// A spreadsheet in that language rewrites these in capitals.
const TRUTH_WORDS: &str = "true false wahr falsch vrai faux verdadero falso vero verdadeiro waar onwaar истина ложь";
const FORMULA_ERRORS: [&str; 8] = ["#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#ERROR!"];

/// Puts an apostrophe before a text that a spreadsheet would take for a formula, a number, a date or a truth value.
pub fn escape(text: &str) -> Cow<'_, str> {
    if needs_apostrophe(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`escape`]. The apostrophe of `'Tis` stays.
pub fn unescape(cell: &str) -> &str {
    cell.trim_start().strip_prefix('\'').filter(|text| needs_apostrophe(text)).unwrap_or(cell)
}

fn needs_apostrophe(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace()).trim_end();
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    // Such as `007`, `1e5`, `3 May` and `May 3, 5 PM`.
    let may_be_value = text.contains(|c: char| c.is_ascii_digit())
        && !text.contains(['_', '{'])
        && words.filter(|word| !["am", "pm"].iter().any(|it| it.eq_ignore_ascii_case(word))).count() <= 1;
    let lowercase = text.to_lowercase();
    text.starts_with(FORMULA_MARKS) || may_be_value || TRUTH_WORDS.split(' ').any(|word| word == lowercase)
}

/// Without what saving a sheet may change: the kind of line break, and spaces at the ends.
pub fn normalised(text: &str) -> String {
    text.trim().replace("\r\n", "\n").replace('\r', "\n")
}

/// What a row's `version` holds for one of its texts. `language` is empty for the line itself.
pub fn fingerprint(id: &str, language: &str, text: &str) -> String {
    format!("{:08x}", hash(&[id, &language.to_lowercase(), &normalised(text)]) >> 32)
}

/// It begins with letters, so that no spreadsheet reads it as a number.
pub fn version(fingerprints: impl Iterator<Item = String>) -> String {
    fingerprints.fold("v".to_owned(), |version, fingerprint| version + "_" + &fingerprint)
}

pub fn is_formula_error(text: &str) -> bool {
    FORMULA_ERRORS.contains(&text)
}

/// Whether `new` is `old` as an encoding saves it that lacks some of its letters.
pub fn has_lost_letters(old: &str, new: &str) -> bool {
    // Windows writes two marks for a character beyond the basic plane.
    let (old, new): (Vec<u16>, Vec<u16>) = (old.encode_utf16().collect(), new.encode_utf16().collect());
    let is_lost = |(&old, &new): (&u16, &u16)| old > 127 && [u16::from(b'?'), 0xfffd].contains(&new) && old != new;
    let pairs = || old.iter().zip(&new);
    old.len() == new.len() && pairs().any(is_lost) && pairs().all(|(old, new)| old == new || *old > 127)
}
