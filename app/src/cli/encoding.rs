//! The value of `--encoding`.

use encoding_rs::Encoding;

/// Takes any label of the WHATWG Encoding Standard.
pub fn parse(label: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        "no encoding has that label; try windows-1252, windows-1251, shift_jis, gbk or utf-16le".to_owned()
    })
}
