//! From bytes to text whose lines all end in `\n`.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::TableIssue;

/// How an .xls file begins, and an encrypted .xlsx too.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";
const SAMPLE_BYTES: usize = 4_096;

pub(super) struct Decoded<'a> {
    pub text: Cow<'a, str>,
    /// Whether the bytes were not Unicode, so that letters beyond ASCII may be wrong.
    pub is_guess: bool,
}

pub(super) fn decode(bytes: &[u8]) -> Result<Decoded<'_>, TableIssue> {
    if bytes.starts_with(COMPOUND_FILE) {
        let cause = "this is an old .xls workbook, or one with a password";
        return Err(TableIssue::new(cause, "save it as .xlsx with no password, or as CSV"));
    }
    let (text, encoding, _) = unmarked_encoding(bytes).decode(bytes);
    let content = text.trim_end_matches(['\0', '\x1a']);
    if content.contains('\0') {
        return Err(TableIssue::new(
            "this is not UTF-8 or UTF-16 text, nor a workbook",
            "save it as CSV UTF-8 or .xlsx",
        ));
    }
    let is_clean = content.len() == text.len() && !content.contains('\r');
    let text = if is_clean { text } else { Cow::Owned(content.replace("\r\n", "\n").replace('\r', "\n")) };
    Ok(Decoded { text, is_guess: encoding == WINDOWS_1252 })
}

/// The encoding to use unless a byte-order mark says otherwise.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    // A table is mostly digits and separators, and in UTF-16 each of those has one zero byte.
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let zeros = |parity| sample.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros(0), zeros(1));
    if even.abs_diff(odd) > sample.len() / 8 {
        if odd > even { UTF_16LE } else { UTF_16BE }
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}
