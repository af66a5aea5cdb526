//! Lengths of time, as labels and SCXML write them.

use super::number::tidy;
use super::scan::is_among;

const UNITS: [(&str, f64); 5] = [
    ("ms msec msecs millis millisecond milliseconds", 0.001),
    ("s sec secs second seconds", 1.0),
    ("m min mins minute minutes", 60.0),
    ("h hr hrs hour hours", 3600.0),
    ("d day days", 86_400.0),
];

/// `3 s`, `500ms` or `1.5 minutes`, in seconds.
pub fn seconds(text: &str) -> Option<f64> {
    let text = text.trim().trim_end_matches('.');
    let (amount, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let &(_, unit_s) = UNITS.iter().find(|(words, _)| is_among(unit, words))?;
    // Stateflow writes `after(3, sec)`.
    Some(tidy(amount_in(amount.trim_end_matches([' ', ',']))? * unit_s)).filter(|seconds| seconds.is_finite())
}

/// What follows the word in `after 3 s`, `after(3s)` or `timeout: 3`.
pub fn after_timer_word(label: &str) -> Option<&str> {
    let rest = label.trim_start_matches(char::is_alphabetic);
    let is_timer = is_among(&label[..label.len() - rest.len()], "after timeout");
    let rest = rest.trim_start_matches([' ', ':']).trim_end();
    is_timer.then(|| rest.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(rest).trim())
}

/// A plain decimal number. A comma could part thousands or decimals, so it is none.
pub fn amount_in(text: &str) -> Option<f64> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    text.parse().ok().filter(|amount: &f64| is_plain && amount.is_finite())
}
