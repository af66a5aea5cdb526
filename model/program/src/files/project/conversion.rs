//! The migration to UTF-8 of the files that format 1 took as Windows-1252, or as UTF-16 with no byte-order mark.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use mien_json::diagnostic::{Problem, Span};
use mien_json::{JsonNode, text};

/// Decodes a file that is not UTF-8 and has no byte-order mark, as format 1 did. `None` for any other file, or if its
/// `format` is not 1.
pub(super) fn convert(bytes: &[u8]) -> Option<(String, &'static Encoding)> {
    if Encoding::for_bom(bytes).is_some() || text::decode(bytes, None).is_ok() {
        return None;
    }
    let encoding = match bytes {
        [_, 0, ..] => UTF_16LE,
        [0, ..] => UTF_16BE,
        _ => WINDOWS_1252,
    };
    let text = text::decode(bytes, Some(encoding)).ok()?;
    let format = mien_json::parse(&text, &mut Vec::new())?.get("format").and_then(JsonNode::number);
    (format == Some(1.0)).then_some((text, encoding))
}

/// Points at the first letter that another code page would read differently.
pub(super) fn warning(text: &str, encoding: &'static Encoding) -> Problem {
    let first_accent = text.find(|c: char| !c.is_ascii()).unwrap_or_default();
    let name = if encoding == WINDOWS_1252 { "Windows-1252" } else { encoding.name() };
    Problem::warning(
        Span::new(first_accent..first_accent),
        format!("The file is not UTF-8, and was converted from {name}"),
        "Mien writes it as UTF-8 when you next change it, and keeps the original beside it. \
         If its letters look wrong, save it as UTF-8 in the editor that wrote it.",
    )
}

/// Copies a file that is still in its old encoding to `NAME.original`, since the conversion may have misread it. Call
/// this before replacing a project's file.
pub fn keep_unconverted(path: &Path) -> io::Result<()> {
    let bytes = path.is_file().then(|| fs::read(path)).transpose()?;
    let Some(bytes) = bytes.filter(|bytes| convert(bytes).is_some()) else { return Ok(()) };
    let extensions = ["original".to_owned()].into_iter().chain((2..).map(|number| format!("original-{number}")));
    for copy in extensions.map(|extension| path.with_added_extension(extension)) {
        match File::create_new(&copy) {
            Ok(mut file) => {
                file.set_permissions(fs::metadata(path)?.permissions())?;
                return file.write_all(&bytes).and_then(|()| file.sync_all());
            }
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            Err(_) if copy.is_file() && fs::read(&copy).is_ok_and(|kept| kept == bytes) => break,
            Err(_) => {}
        }
    }
    Ok(())
}
