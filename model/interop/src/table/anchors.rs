//! Numbers with labels, as in `1 = low, 7 = high`, `1 (disagree) to 7 (agree)` or `Agree (7)`.

use super::phrase::{Phrase, as_number, is_word};

const TOP_WORDS: [&str; 4] = ["agree", "accurate", "high", "highest"];
const OTHER_STEPS: [&str; 8] = ["disagree", "inaccurate", "low", "lowest", "not", "never", "neither", "neutral"];
const MAX_LABEL_TOKENS: usize = 5;

pub(super) struct ScaleAnchor {
    /// Its place in the phrase.
    pub at: usize,
    pub number: f64,
    /// Whether its label is a step of a rating, unlike that of `1 = female`.
    pub is_rating: bool,
    pub is_top: bool,
}

/// The first run of anchors that only rises or only falls, so that the codes of another column are left out.
pub(super) fn find(phrase: &Phrase) -> Vec<ScaleAnchor> {
    let mut anchors: Vec<_> = (0..phrase.len()).filter_map(|at| anchor(phrase, at)).collect();
    anchors.drain(..anchors.iter().position(|anchor| anchor.is_rating).unwrap_or(0));
    let rises = |pair: &[ScaleAnchor]| pair[0].number < pair[1].number;
    let first = anchors.windows(2).next().map(rises);
    let steps = anchors.windows(2).take_while(|pair| Some(rises(pair)) == first).count();
    anchors.truncate(steps + 1);
    anchors
}

fn anchor(phrase: &Phrase, at: usize) -> Option<ScaleAnchor> {
    let number = phrase.number(at)?;
    let (previous, next) = (phrase.previous(at), phrase.token(at + 1));
    let step = match (previous, next) {
        ("(", ")") => step_word(phrase.before(at)),
        ("=", _) if next != "=" => step_word(phrase.before(at)),
        _ => step_word(phrase.after(at)),
    };
    let is_code = next == "=" && is_word(phrase.token(at + 2));
    let is_top = step.is_some_and(|word| TOP_WORDS.contains(&word));
    (step.is_some() || is_code).then_some(ScaleAnchor { at, number, is_rating: step.is_some(), is_top })
}

fn step_word<'a>(tokens: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let label = tokens.take_while(|token| as_number(token).is_none() && ![",", ";", ")", "to"].contains(token));
    let steps = label.take(MAX_LABEL_TOKENS).filter(|word| TOP_WORDS.contains(word) || OTHER_STEPS.contains(word));
    // In `do not agree` it is the `not` that counts.
    steps.min_by_key(|word| TOP_WORDS.contains(word))
}
