//! Answers in words, such as `Strongly agree` or `Moderately inaccurate`.

use super::number;

/// The most steps that a wording has on each side of its middle.
pub(super) const MAX_STRENGTH: usize = 6;
/// That of `Agree`, with no word to weaken or strengthen it.
pub(super) const PLAIN_STRENGTH: i8 = 4;
const MAX_ANSWER_BYTES: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Worded {
    /// 0 in the middle, and negative for disagreement. Only the order of strengths means anything.
    Strength(i8),
    /// The number in `5 - Strongly agree` or `Agree (4)`.
    Numbered(f64),
}

pub(super) fn parse(text: &str) -> Option<Worded> {
    if text.len() > MAX_ANSWER_BYTES {
        return None;
    }
    let (mut side, mut strength, mut is_middle, mut is_negated, mut label) = (None, None, false, false, None);
    for word in text.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        match word {
            "agree" | "accurate" | "true" => side = Some(1),
            "disagree" | "inaccurate" | "untrue" | "false" => side = Some(-1),
            "neither" | "nor" | "neutral" | "undecided" => is_middle = true,
            "not" => is_negated = true,
            "slightly" | "little" | "mildly" | "bit" => strength = Some(1),
            "somewhat" | "partly" | "partially" => strength = Some(2),
            "moderately" | "mostly" | "fairly" => strength = Some(3),
            "strongly" | "very" => strength = Some(if strength == Some(5) { 6 } else { 5 }),
            "completely" | "totally" | "extremely" | "entirely" => strength = Some(6),
            "a" | "i" | "or" | "no" | "opinion" | "of" | "me" => {}
            _ if label.is_none() => label = Some(number::parse(word)?),
            _ => return None,
        }
    }
    let side = if is_middle { 0 } else { side.filter(|_| !is_negated)? };
    let is_signed = text.starts_with(['-', '−']) || text.contains("(-");
    match label {
        Some(number) => Some(Worded::Numbered(if is_signed { -number } else { number })),
        // A bare `true` is a flag, not a step on a scale.
        None if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") => None,
        None => Some(Worded::Strength(side * strength.unwrap_or(PLAIN_STRENGTH))),
    }
}
