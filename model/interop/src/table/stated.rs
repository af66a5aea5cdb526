//! The scales that headers, titles and notes state.

use super::inference::known_ranges;
use super::scale::Scale;
use super::vocabulary::{after_z, words};

const JOINTS: [&str; 7] = ["..", "-", "–", "—", "to", "…", "_"];
/// A range in a title is a scale only beside one of these words.
const SCALE_WORDS: [&str; 10] =
    ["scale", "scaled", "score", "scores", "scored", "rated", "ratings", "likert", "agree", "accurate"];
/// A range after one of these words counts something else.
const OTHER_WORDS: [&str; 12] =
    ["item", "items", "question", "questions", "age", "ages", "aged", "wave", "waves", "weeks", "days", "grades"];
const MAX_TEXT_BYTES: usize = 1_000;

/// The scale in `Openness (1-7)`, `O_0_100` or `Rate from -3 to 3`.
pub(super) fn in_header(header: &str) -> Option<Scale> {
    let is_bracketed = header.contains(['(', '[']);
    ranges(header)
        .find(|&scale| is_known(scale) || is_bracketed && scale.ends()[1] <= 1_000.0)
        .or_else(|| points(header).or(anchors(header)))
}

/// The scale in a line such as `Scores on a scale of 1-7`, or in a row of units under the header.
pub(super) fn in_note(line: &str) -> Option<Scale> {
    if line.len() > MAX_TEXT_BYTES {
        return None;
    }
    let words = words(line);
    let found: Vec<_> = ranges(line).filter(|&scale| is_known(scale)).collect();
    if found.len() < 5 && !words.iter().any(|word| SCALE_WORDS.contains(&word.as_str())) {
        return None;
    }
    let range = found.first().copied().filter(|first| found.iter().all(|scale| scale == first));
    let says = |letter: &str| words.windows(2).any(|pair| pair[0] == letter && pair[1].starts_with("score"));
    range.or_else(|| points(line).or(anchors(line))).or(says("z").then_some(Scale::Z)).or(says("t").then_some(Scale::T))
}

/// What a word in a header such as `O_z`, `TIPI_O` or `Openness percentile` implies.
pub(super) fn implied(header: &str) -> Option<Scale> {
    let by_word = words(header).into_iter().find_map(|word| match word.as_str() {
        "z" | "zscore" | "zscores" | "standardized" | "standardised" => Some(Scale::Z),
        "t" | "tscore" | "tscores" => Some(Scale::T),
        _ if word.starts_with("tipi") => Some(Scale::SEVEN_POINT),
        "percentile" | "percent" | "pct" => Some(Scale::PERCENT),
        word => after_z(word).map(|_| Scale::Z),
    });
    by_word.or(header.contains('%').then_some(Scale::PERCENT))
}

fn is_known(scale: Scale) -> bool {
    known_ranges().any(|known| known == scale) || [Scale::Range(1.0, 100.0), Scale::Range(1.0, 99.0)].contains(&scale)
}

/// Whether it says `1 = strongly agree` or `1 = high`.
pub(super) fn runs_backwards(text: &str) -> bool {
    let is_top = |label: &str| {
        let first = words(label).into_iter().find(|word| !["strongly", "very", "completely"].contains(&word.as_str()));
        first.is_some_and(|word| ["agree", "accurate", "high", "highest"].contains(&word.as_str()))
    };
    let lowest = anchors(text).map(|scale| scale.ends()[0]);
    labelled_numbers(text).any(|(number, label)| Some(number) == lowest && is_top(label))
}

/// `1 = low, 7 = high` is 1-7.
fn anchors(text: &str) -> Option<Scale> {
    let numbers = || labelled_numbers(text).map(|(number, _)| number);
    let scale = Scale::Range(numbers().reduce(f64::min)?, numbers().reduce(f64::max)?);
    // Codes such as `0 = male, 1 = female` are written the same way.
    (is_known(scale) && scale.ends()[1] >= 4.0).then_some(scale)
}

fn labelled_numbers(text: &str) -> impl Iterator<Item = (f64, &str)> {
    text.split('=').zip(text.split('=').skip(1)).filter_map(|(before, label)| {
        let number = before.trim_end().rsplit([' ', '(', '[', ',', ';', ':']).next()?;
        Some((number.parse().ok()?, label))
    })
}

/// `7-point` is 1-7.
fn points(text: &str) -> Option<Scale> {
    let count = words(text).windows(2).find(|pair| pair[1] == "point")?[0].parse::<u8>().ok()?;
    [5, 6, 7, 9].contains(&count).then_some(Scale::Range(1.0, count.into()))
}

fn ranges(text: &str) -> impl Iterator<Item = Scale> {
    let text = if text.len() > MAX_TEXT_BYTES { "" } else { text };
    text.char_indices().filter_map(move |(at, _)| {
        let (before, rest) = text.split_at(at);
        if before.ends_with(|c: char| c.is_alphanumeric() || "-−.".contains(c)) {
            return None;
        }
        let (low, rest) = leading_number(rest)?;
        let rest = JOINTS.iter().find_map(|joint| rest.trim_start().strip_prefix(joint))?;
        let (high, rest) = leading_number(rest.trim_start())?;
        let is_date = rest.starts_with(['-', '/']);
        let counts_other = words(before).last().is_some_and(|word| OTHER_WORDS.contains(&word.as_str()));
        (low < high && !is_date && !counts_other).then_some(Scale::Range(low, high))
    })
}

fn leading_number(text: &str) -> Option<(f64, &str)> {
    let (sign, text) = match text.strip_prefix(['-', '−']) {
        Some(rest) => (-1.0, rest),
        None => (1.0, text.strip_prefix('+').unwrap_or(text)),
    };
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    Some((sign * digits.parse::<f64>().ok()?, rest.strip_prefix(".0").unwrap_or(rest)))
}
