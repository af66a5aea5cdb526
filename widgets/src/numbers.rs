//! Numbers as text. One that somebody typed is never shown as another.

/// `value` to so many significant digits.
fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().ok().filter(|rounded: &f64| rounded.is_finite()).unwrap_or(value)
}

/// The shortest text that reads back as `value`.
fn plain(value: f64) -> String {
    if value == 0.0 || (1e-6..1e15).contains(&value.abs()) { (value + 0.0).to_string() } else { format!("{value:e}") }
}

/// Every digit, without the noise that sums of decimals leave.
pub fn exact(value: f64) -> String {
    plain(if value.fract() == 0.0 { value } else { rounded(value, 15) })
}

/// Whether it has as few digits as a number that was typed.
pub fn is_short(value: f64) -> bool {
    rounded(value, 6) == rounded(value, 14)
}

/// To `decimals` places, or more where those would change a short number or leave under two significant digits.
pub fn fixed(value: f64, decimals: usize) -> String {
    let text = format!("{:.decimals$}", value + 0.0);
    let wanted = match value.abs() {
        _ if is_short(value) => rounded(value, 6),
        size if size < 10f64.powi(1 - decimals as i32) => rounded(value, 2),
        _ => return text,
    };
    if text.parse() == Ok(wanted) { text } else { plain(wanted) }
}

/// Like [`fixed`] to two places, without zeros at the end.
pub fn brief(value: f64) -> String {
    fixed(value, 2).parse().map_or_else(|_| plain(value), plain)
}

/// In about `length` characters at most. If that takes rounding, it begins with a tilde.
pub fn within(value: f64, length: usize) -> String {
    let full = exact(value);
    if full.len() <= length {
        return full;
    }
    let form = |digits: usize, write: fn(f64) -> String| {
        let near = rounded(value, digits);
        format!("{}{}", if near == value { "" } else { "~" }, write(near))
    };
    let scientific: fn(f64) -> String = |near| format!("{near:e}");
    let mut forms = (1..=length).rev().flat_map(|digits| [form(digits, plain), form(digits, scientific)]);
    forms.find(|form| form.len() <= length).unwrap_or_else(|| form(1, scientific))
}
