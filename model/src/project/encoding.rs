use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use serde::{Deserialize, Serialize};

/// How a file's text was stored, so that saving gives the same bytes back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Encoding {
    units: Units,
    has_mark: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Units {
    #[default]
    Utf8,
    Utf16Little,
    Utf16Big,
    Windows1252,
}

impl Encoding {
    /// The text and how it was stored, or nothing where the bytes are damaged.
    pub(crate) fn decode(bytes: &[u8]) -> Option<(String, Self)> {
        let (units, mark_length) = match bytes {
            [0xef, 0xbb, 0xbf, ..] => (Units::Utf8, 3),
            [0xff, 0xfe, ..] => (Units::Utf16Little, 2),
            [0xfe, 0xff, ..] => (Units::Utf16Big, 2),
            // JSON begins with an ASCII character, which shows the byte order.
            [1..=255, 0, ..] => (Units::Utf16Little, 0),
            [0, 1..=255, ..] => (Units::Utf16Big, 0),
            _ if str::from_utf8(bytes).is_ok() => (Units::Utf8, 0),
            _ => (Units::Windows1252, 0),
        };
        let decoder = match units {
            Units::Utf8 => encoding_rs::UTF_8,
            Units::Utf16Little => UTF_16LE,
            Units::Utf16Big => UTF_16BE,
            Units::Windows1252 => WINDOWS_1252,
        };
        let text = decoder.decode_without_bom_handling_and_without_replacement(&bytes[mark_length..])?;
        Some((text.into_owned(), Self { units, has_mark: mark_length > 0 }))
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let marked = if self.has_mark { format!("\u{feff}{text}") } else { text.to_owned() };
        match self.units {
            Units::Utf8 => marked.into_bytes(),
            Units::Utf16Little => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Units::Utf16Big => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Units::Windows1252 => match WINDOWS_1252.encode(text) {
                (bytes, _, false) => bytes.into_owned(),
                // The text has outgrown its old code page.
                _ => marked.into_bytes(),
            },
        }
    }

    /// Whether the bytes were no kind of Unicode, so that the code page is a guess.
    pub(crate) fn is_guessed(self) -> bool {
        self.units == Units::Windows1252
    }
}
