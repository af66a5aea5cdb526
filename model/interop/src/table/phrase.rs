//! Splits a header or a note into words, numbers and marks.

/// Only this much of a line is read.
const MAX_BYTES: usize = 2_000;
/// A number straight after any other word is part of a name, such as `Q1` or `BFI-2`.
const WORDS_BEFORE_NUMBERS: [&str; 7] = ["to", "bis", "of", "min", "max", "scale", "likert"];
const NUMBER_WORDS: [&str; 8] = ["four", "five", "six", "seven", "eight", "nine", "ten", "eleven"];

/// Lower-case tokens. A place beyond either end holds an empty one.
pub(super) struct Phrase(Vec<String>);

impl Phrase {
    pub fn new(text: &str) -> Self {
        let text = text[..text.floor_char_boundary(MAX_BYTES)].to_lowercase();
        let text = text.replace('−', "-").replace('\t', ",").replace('…', "..");
        let mut phrase = Self(Vec::new());
        let mut at = 0;
        while let Some(first) = text[at..].chars().next() {
            let rest = &text[at..];
            let follows_number = phrase.number(phrase.len().wrapping_sub(1)).is_some();
            let is_sign = "+-".contains(first) && !follows_number && !text[..at].ends_with(char::is_alphabetic);
            let length = if first.is_alphabetic() {
                word_length(rest)
            } else if first.is_ascii_digit() {
                number_length(rest)
            } else if is_sign {
                1 + number_length(&rest[1..])
            } else if first == '.' {
                rest.len() - rest.trim_start_matches('.').len()
            } else {
                first.len_utf8()
            };
            if !first.is_whitespace() && !"\"'“”‘’".contains(first) {
                phrase.0.push(rest[..length].to_owned());
            }
            at += length;
        }
        phrase
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn token(&self, at: usize) -> &str {
        self.0.get(at).map_or("", String::as_str)
    }

    pub fn previous(&self, at: usize) -> &str {
        self.token(at.wrapping_sub(1))
    }

    pub fn tokens(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// The tokens before a place, the nearest first.
    pub fn before(&self, at: usize) -> impl Iterator<Item = &str> {
        self.0[..at].iter().rev().map(String::as_str)
    }

    pub fn after(&self, at: usize) -> impl Iterator<Item = &str> {
        self.tokens().skip(at + 1)
    }

    /// The tokens between the semicolons or full stops around a place.
    pub fn clause(&self, at: usize) -> &[String] {
        let is_inside = |token: &&str| ![";", "."].contains(token);
        &self.0[at - self.before(at).take_while(is_inside).count()..=at + self.after(at).take_while(is_inside).count()]
    }

    pub fn number(&self, at: usize) -> Option<f64> {
        as_number(self.token(at))
    }

    /// A number in digits, or in a word such as `seven`.
    pub fn count(&self, at: usize) -> Option<f64> {
        let spelt = NUMBER_WORDS.iter().zip(4..).find(|(word, _)| **word == self.token(at));
        self.number(at).or(spelt.map(|(_, number)| number.into()))
    }
}

pub(super) fn as_number(token: &str) -> Option<f64> {
    token.parse().ok().filter(|_| !is_word(token))
}

pub(super) fn is_word(token: &str) -> bool {
    token.starts_with(char::is_alphabetic)
}

fn word_length(text: &str) -> usize {
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    let dash = usize::from(rest.starts_with('-'));
    match digits(&rest[dash..]) {
        digits if digits == 0 || WORDS_BEFORE_NUMBERS.contains(&word) => word.len(),
        digits => word.len() + dash + digits,
    }
}

fn number_length(text: &str) -> usize {
    let whole = digits(text);
    let decimals = text[whole..].strip_prefix('.').map_or(0, digits);
    if whole > 0 && decimals > 0 { whole + 1 + decimals } else { whole }
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}
