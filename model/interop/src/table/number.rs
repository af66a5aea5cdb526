//! Numbers, and the ways of writing that there is none.

const MISSING: &[&str] = &[
    "",
    "na",
    "n/a",
    "n.a.",
    "#n/a",
    "<na>",
    "nan",
    "null",
    "#null!",
    "none",
    "nil",
    "missing",
    "unknown",
    "\\n",
    ".",
    "-",
    "--",
    "–",
    "—",
    "?",
    "#div/0!",
    "no answer",
    "not applicable",
    "prefer not to say",
    "prefer not to answer",
    "don't know",
];

/// Reads a finite number with a decimal point or comma. No score is large enough to have its digits grouped.
pub(super) fn parse(text: &str) -> Option<f64> {
    // A spreadsheet marks a number that it keeps as text with an apostrophe, or as `="3.5"`.
    let text = text.trim().trim_start_matches('=').trim_matches(['\'', '"']);
    let text = text.strip_suffix('%').map_or(text, str::trim_end);
    let number = text.parse().or_else(|_| text.chars().map(to_ascii).collect::<String>().parse());
    number.ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn is_missing(text: &str) -> bool {
    MISSING.iter().any(|spelling| text.eq_ignore_ascii_case(spelling))
}

fn to_ascii(character: char) -> char {
    match character {
        ',' => '.',
        '−' => '-',
        '！'..='～' => char::from_u32(u32::from(character) - u32::from('！') + u32::from('!')).unwrap_or(character),
        _ => character,
    }
}
