//! Cutting text into lines and words. Every result is a slice, so that a message can say where it is.

/// The lines that are not blank, trimmed, whatever ends them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty())
}

/// The rest of the first line, and all from its line break on.
pub fn split_line(text: &str) -> (&str, &str) {
    text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()))
}

/// Where `part` begins, which must be a slice of `text`.
pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The first word, and what follows it, trimmed.
pub fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, rest.trim_start())
}

/// Whether `word` is one of the words of `list`, in any letter case.
pub fn is_among(word: &str, list: &str) -> bool {
    let word = word.to_lowercase();
    list.split_ascii_whitespace().any(|known| known == word)
}

pub fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// With one space between words, and none around them.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
