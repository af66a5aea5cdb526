//! The file that `--out` names.

use std::path::Path;

use mien_model::unstable::format::Kind;
use mien_model::unstable::project::{Document, read_limited, write_atomically};

use super::failure::Failure;
use super::report;

/// Writes an asset, unless that would destroy a file of a newer format.
pub fn asset(path: &Path, kind: Kind, bytes: &[u8]) -> Result<(), Failure> {
    let is_file = path.is_file();
    let old = is_file.then(|| read_limited(path).ok()).flatten();
    if old.and_then(|old| Document::from_bytes(path, &old)).is_some_and(|old| old.is_locked()) {
        let cause = "is damaged or has a newer format, so it is left as it is";
        return Err(Failure::Input(format!("{} {cause}. Give --out another name.", path.display())));
    }
    // A pipe or a terminal cannot be replaced, only written to.
    let is_stream = !is_file && path.exists();
    let written = if is_stream { std::fs::write(path, bytes) } else { write_atomically(path, bytes) };
    written.map_err(|error| {
        Failure::Input(format!("Cannot write {}: {error}. Give --out another path.", path.display()))
    })?;
    let named_kind = path.file_name().and_then(|name| Kind::of_file(name.to_str()?)).map(|(kind, _)| kind);
    if named_kind != Some(kind) && !is_stream {
        report::warning(&format!("Mien reads {} only once it is named {}.", path.display(), kind.file_name("NAME")));
    }
    Ok(())
}
