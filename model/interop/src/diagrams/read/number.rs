//! Numbers as people write chances.

use mien_base::limits;
use mien_json::diagnostic::quoted;

use super::report::ImportReport;

/// Chances that are rounded to two places, such as three of 0.33, may miss 1 by this much.
const ROUNDING: f64 = 0.0201;

/// What may stand between the two numbers of `1 in 4`.
pub const SHARE_WORDS: [&str; 3] = [" in ", "-in-", " out of "];

/// `0.25`, `2.5e-1`, `1/4`, `1 in 4`, `25%` or `0,25`.
pub fn parse(text: &str) -> Option<f64> {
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
    if let Some((part, whole)) = SHARE_WORDS.iter().find_map(|word| text.split_once(word)) {
        return Some(plain(part)? / plain(&whole.replace(",000", "000"))?).filter(|share| (0.0..=1.0).contains(share));
    }
    match text.split_once('/') {
        Some((above, below)) => Some(plain(above)? / plain(below).filter(|below| *below != 0.0)?),
        None => plain(text),
    }
}

pub fn is_about_one(sum: f64) -> bool {
    (sum - 1.0).abs() <= ROUNDING
}

/// Without the noise that a sum leaves in the last digits: 1 - 0.7 is 0.3.
pub fn tidy(number: f64) -> f64 {
    format!("{number:.13e}").parse().unwrap_or(number)
}

/// Whether it is a range of chances, such as `[0.8,0.9]`.
pub fn is_interval(text: &str) -> bool {
    let inner = text.strip_prefix('[').and_then(|text| text.strip_suffix(']'));
    let bounds = inner.and_then(|inner| inner.split_once([',', ';']).or(inner.split_once("..")));
    let bounds = bounds.and_then(|(low, high)| parse(low).zip(parse(high)));
    text.contains(['.', '/', '%']) && bounds.is_some_and(|(low, high)| 0.0 <= low && low <= high && high <= 1.0)
}

/// Reports a number that cannot be a weight.
pub fn checked(weight: f64, at: &str, report: &mut ImportReport<'_>) -> f64 {
    if weight < 0.0 {
        report.error(at, "A weight cannot be negative", "Use 0 or more.");
    } else if weight > limits::WEIGHT || weight.is_nan() {
        let cause = format!("This weight is over the limit of {:e}", limits::WEIGHT);
        report.error(at, cause, "Scale the weights down: only their ratios count.");
    }
    weight.abs()
}

/// A word that must be a weight.
pub fn required(word: &str, report: &mut ImportReport<'_>) -> Option<f64> {
    let weight = parse(word).map(|weight| checked(weight, word, report));
    if weight.is_none() {
        report.error(word, format!("{} is not a chance", quoted(word)), "Write a number such as 0.25 or 1/4.");
    }
    weight
}
