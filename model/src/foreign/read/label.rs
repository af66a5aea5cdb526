//! The weight in an edge's label.

use super::Report;
use crate::diagnostic::quoted;
use crate::limits;

/// Looking no further back for a number keeps a label of a million brackets quick.
const LONGEST_NUMBER: usize = 400;

/// `0.25`, `2.5e-1`, `1/4`, `25%` or `0,25`.
pub fn number(text: &str) -> Option<f64> {
    let plain = |text: &str| {
        let text = text.trim().replace('−', "-");
        // Any other comma may as well part thousands, or a list.
        let text = text.strip_prefix("0,").map_or_else(|| text.clone(), |decimals| format!("0.{decimals}"));
        text.parse::<f64>().ok().filter(|_| text.contains(|c: char| c.is_ascii_digit()))
    };
    if let Some(digits) = text.trim().strip_suffix(['%', '％']) {
        // Moving the point gives 0.07 for 7%, which dividing need not.
        let percent = plain(&digits.replacen(',', ".", 1))?;
        return Some(format!("{percent}e-2").parse().unwrap_or(percent));
    }
    match text.split_once('/') {
        Some((above, below)) => Some(plain(above)? / plain(below).filter(|below| *below != 0.0)?),
        None => plain(text),
    }
}

/// A label's words and its weight: the whole label if it is a number, or else its last percentage or bracketed number.
pub fn split(label: &str) -> (String, Option<f64>) {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some(weight) = number(label) {
        return (String::new(), Some(weight));
    }
    let found = label.char_indices().rev().find_map(|(at, mark)| {
        let end = at + mark.len_utf8();
        let near = label.ceil_char_boundary(at.saturating_sub(LONGEST_NUMBER));
        let (start, digits) = match mark {
            ')' | ']' | '}' | '）' => {
                let (start, opening) = label[near..at].rmatch_indices(['(', '[', '{', '（']).next()?;
                (near + start, &label[near + start + opening.len()..at])
            }
            '%' | '％' => {
                let start = near + percentage_start(&label[near..at]);
                (start, &label[start..end])
            }
            _ => return None,
        };
        Some((start..end, number(digits)?))
    });
    let Some((range, weight)) = found else { return (words(label), None) };
    let rest = words(&format!("{} {}", &label[..range.start], &label[range.end..]));
    (rest.trim_matches([' ', ',', ':', ';', '/', '@', '-', '–']).to_owned(), Some(weight))
}

/// Where the number that ends `text` begins. A hyphen that follows a word is no minus.
fn percentage_start(text: &str) -> usize {
    let lead = text.trim_end().trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ',');
    match lead.strip_suffix(['-', '−']) {
        Some(before) if !before.ends_with(char::is_alphanumeric) => before.len(),
        _ if lead.ends_with(char::is_alphabetic) && text[lead.len()..].starts_with(['.', ',']) => lead.len() + 1,
        _ => lead.len(),
    }
}

pub fn is_like_a_condition(name: &str) -> bool {
    name.contains(['<', '>', '=', '≤', '≥', '[']) || name.starts_with("if ") || name.starts_with("when ")
}

/// Reports a number that cannot be a weight.
pub fn checked(weight: f64, at: &str, report: &mut Report<'_>) -> f64 {
    if weight < 0.0 {
        report.error(at, "A weight cannot be negative", "Use 0 or more.");
    } else if weight > limits::WEIGHT || weight.is_nan() {
        let cause = format!("This weight is over the limit of {:e}", limits::WEIGHT);
        report.error(at, cause, "Scale the weights down: only their ratios count.");
    }
    weight.abs()
}

/// A word that must be a weight.
pub fn required(word: &str, report: &mut Report<'_>) -> Option<f64> {
    let weight = number(word).map(|weight| checked(weight, word, report));
    if weight.is_none() {
        report.error(word, format!("{} is not a chance", quoted(word)), "Write a number such as 0.25 or 1/4.");
    }
    weight
}
