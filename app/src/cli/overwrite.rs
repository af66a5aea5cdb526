//! Writes the file that a flag such as `--out` names.

use std::path::Path;

use mien_model::unstable::format::Kind;
use mien_model::unstable::project::{Document, read_limited, write_atomically};

use super::failure::Failure;
use super::report;

/// Writes an asset, unless that would destroy a file of a newer format.
pub fn asset(path: &Path, kind: Kind, bytes: &[u8]) -> Result<(), Failure> {
    let old = path.is_file().then(|| read_limited(path).ok()).flatten();
    if old.and_then(|old| Document::from_bytes(path, &old)).is_some_and(|old| old.is_locked()) {
        let cause = "is damaged or has a newer format, so it is left as it is";
        return Err(Failure::Input(format!("{} {cause}. Give --out another name.", path.display())));
    }
    file(path, "--out", bytes)?;
    let named_kind = path.file_name().and_then(|name| Kind::of_file(name.to_str()?)).map(|(kind, _)| kind);
    if named_kind != Some(kind) && path.is_file() {
        report::warning(&format!("Mien reads {} only once it is named {}.", path.display(), kind.file_name("NAME")));
    }
    Ok(())
}

pub fn file(path: &Path, flag: &str, bytes: &[u8]) -> Result<(), Failure> {
    // A pipe or a terminal cannot be replaced, only written to.
    let is_stream = !path.is_file() && path.exists();
    let written = if is_stream { std::fs::write(path, bytes) } else { write_atomically(path, bytes) };
    written
        .map_err(|error| Failure::Input(format!("Cannot write {}: {error}. Give {flag} another path.", path.display())))
}
