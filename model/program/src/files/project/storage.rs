use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// How a document's text is encoded on disk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Storage {
    /// UTF-8, with no byte-order mark.
    #[default]
    Plain,
    /// In this encoding, with a byte-order mark. A save keeps both.
    Marked(&'static Encoding),
    /// In an encoding that only format 1 accepted without a byte-order mark. A save converts it to UTF-8.
    Unconverted(&'static Encoding),
}

impl Storage {
    /// Whether a save gives back the bytes that were read.
    pub fn is_kept(self) -> bool {
        !matches!(self, Self::Unconverted(_))
    }

    /// The encoding after the document has been changed and saved.
    #[must_use]
    pub fn after_edit(self) -> Self {
        if self.is_kept() { self } else { Self::Plain }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let Self::Marked(encoding) = self else { return text.into() };
        let marked = format!("\u{feff}{text}");
        // encoding_rs does not write UTF-16.
        if encoding == UTF_16LE {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            marked.into_bytes()
        }
    }
}
