//! Bytes to text, for every reader.

use encoding_rs::{Encoding, UTF_8};

/// The bytes are not valid in the encoding that they were read with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line} is not {} text", encoding.name())]
pub struct EncodingError {
    pub encoding: &'static Encoding,
    /// Where the first invalid bytes are, from 1.
    pub line: usize,
}

/// Decodes with the encoding that a byte-order mark names, or else `encoding`, or else UTF-8. It never guesses.
pub fn decode(bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<String, EncodingError> {
    let (text, encoding, is_malformed) = encoding.unwrap_or(UTF_8).decode(bytes);
    // UTF-16 with no mark is valid UTF-8, but for its NULs.
    let first_invalid = text.find(|c| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER));
    match first_invalid {
        Some(at) => Err(EncodingError { encoding, line: text[..at].matches('\n').count() + 1 }),
        None => Ok(text.into_owned()),
    }
}
