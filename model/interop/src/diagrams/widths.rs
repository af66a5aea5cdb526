//! How wide text is drawn, where there is no font to measure it with.

/// About how wide a state is drawn, in canvas units.
pub fn state_width(name: &str) -> f64 {
    (text_width(name) + 40.0).clamp(100.0, 280.0)
}

pub fn text_width(text: &str) -> f64 {
    // From Hangul (U+1100) on, most characters are full-width.
    text.chars().map(|c| if c < '\u{1100}' { 7.5 } else { 14.0 }).sum()
}
