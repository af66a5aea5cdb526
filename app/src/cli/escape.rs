//! Keeps a user's text from acting on a terminal.

use std::io::{self, Write};

/// Text that cannot move a terminal's cursor or change its state, with as many characters as before.
pub fn printable(text: &str) -> String {
    text.replace('\t', " ").replace(char::is_control, "\u{fffd}")
}

/// Escapes the control characters that JSON lets through but terminals obey. The serialiser writes whole characters.
pub struct EscapedJson<W>(pub W);

impl<W: Write> Write for EscapedJson<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_raw = |c: char| c.is_control() && c != '\n';
        match str::from_utf8(bytes) {
            Ok(text) if text.contains(is_raw) => text.chars().try_for_each(|c| {
                if is_raw(c) { write!(self.0, "\\u{:04x}", u32::from(c)) } else { write!(self.0, "{c}") }
            })?,
            _ => self.0.write_all(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
