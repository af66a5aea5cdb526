//! Imports another tool's file as the text of a machine.

use std::io;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, WINDOWS_1252};
use mien_base::limits;
use mien_json::diagnostic::{Diagnostic, quoted};
use mien_json::text::{self, EncodingError};
use mien_program::files::project::read_limited;

use super::read::{self, ImportReport, Imported, LabelMeaning, SourceFile, SourceGraph};

/// The usual extensions of importable files. The format is detected from the content, and not the extension.
pub const IMPORT_EXTENSIONS: [&str; 15] = [
    "mmd", "mermaid", "md", "markdown", "dot", "gv", "puml", "plantuml", "pu", "iuml", "wsd", "scxml", "tra", "csv",
    "tsv",
];
/// Files that PRISM and Storm save beside a chain, and that a machine cannot represent.
const UNREAD_COMPANIONS: [&str; 4] = ["sta", "srew", "trew", "rew"];
/// A larger file would hold up the window while it is looked into.
const MAX_BYTES_INSPECTED: u64 = 4 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("Cannot read {}: {}. Check the path, the file's size and its permissions.", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    /// The caller adds how to name the encoding.
    #[error("Cannot read {}: {}.", .0.display(), .1)]
    Encoding(PathBuf, EncodingError),
    /// At least one of the diagnostics is an error.
    #[error("The file has errors. Mend them, then import it again.")]
    Faulty(Vec<Diagnostic>),
}

/// What the user can say about a file that the file does not.
#[derive(Clone, Copy, Debug, Default)]
pub struct ImportOptions {
    /// For text with no byte-order mark. UTF-8 by default.
    pub encoding: Option<&'static Encoding>,
    /// By default, the format and the labels themselves decide.
    pub labels: Option<LabelMeaning>,
}

/// Reads a diagram, a matrix, or a chain with the `.lab` beside it.
pub fn import(path: &Path, options: ImportOptions) -> Result<Imported, ImportError> {
    let text_of = |path: &Path| {
        let bytes = read_limited(path).map_err(|error| ImportError::Unreadable(path.to_owned(), error))?;
        decoded(path, &bytes, options.encoding)
    };
    let beside = |extension: &str| {
        let spellings = [extension.to_owned(), extension.to_uppercase()];
        spellings.into_iter().map(|it| path.with_extension(it)).find(|other| other != path && other.is_file())
    };
    let labels = || beside("lab").map(|path| text_of(&path).map(|text| (path, text))).transpose();
    convert(path, text_of(path)?, options.labels, labels, UNREAD_COMPANIONS.into_iter().filter_map(beside))
}

/// Like [`import`], for files that are not on disk.
pub fn import_bytes(path: &Path, bytes: &[u8], labels: Option<&[u8]>) -> Result<Imported, ImportError> {
    let labels_path = path.with_extension("lab");
    let labels = || labels.map(|bytes| decoded(&labels_path, bytes, None).map(|text| (labels_path, text))).transpose();
    convert(path, decoded(path, bytes, None)?, None, labels, std::iter::empty())
}

/// Whether a file is one to import as a machine. A table is, only if it is laid out as a transition matrix.
pub fn holds_a_machine(path: &Path) -> bool {
    if has_extension(path, &IMPORT_EXTENSIONS) && !is_named_as_table(path) {
        return !path.is_dir();
    }
    let may_be_either = is_named_as_table(path) || has_extension(path, &["txt", "xml"]);
    let is_small = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_BYTES_INSPECTED);
    let bytes = (may_be_either && is_small).then(|| read_limited(path).ok()).flatten();
    // Only the layout matters here, and Windows-1252 gives every byte a character of its own.
    let text = bytes.and_then(|bytes| text::decode(&bytes, Some(WINDOWS_1252)).ok());
    text.is_some_and(|text| SourceFile::new(text, is_named_as_table(path)).is_machine())
}

fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|extension| known.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

fn is_named_as_table(path: &Path) -> bool {
    has_extension(path, &["csv", "tsv"])
}

fn decoded(path: &Path, bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<String, ImportError> {
    text::decode(bytes, encoding).map_err(|error| ImportError::Encoding(path.to_owned(), error))
}

fn convert(
    path: &Path,
    text: String,
    meaning: Option<LabelMeaning>,
    labels: impl FnOnce() -> Result<Option<(PathBuf, String)>, ImportError>,
    unread: impl Iterator<Item = PathBuf>,
) -> Result<Imported, ImportError> {
    let file = SourceFile::new(text, is_named_as_table(path));
    let (mut report, mut graph, mut about_labels) = (ImportReport::on(&file.text), SourceGraph::default(), Vec::new());
    file.read(meaning, &mut graph, &mut report);
    if file.is_chain() && !report.has_errors() {
        if let Some((path, labels)) = labels()? {
            let mut report = ImportReport::on(&labels);
            read::labels(&mut graph, &mut report);
            about_labels = report.located(&path);
        } else {
            let cause = "There is no .lab file beside this one, so the states have no tags";
            report.warning("", cause, "Put it there under the same name.");
        }
        for other in unread {
            let cause = format!("{} is not read", quoted(&other.file_name().unwrap_or_default().to_string_lossy()));
            report.warning("", cause, "A machine has no rewards or state variables; add notes if you need them.");
        }
    }
    let machine = graph.finish(&mut report);
    if machine.as_ref().is_some_and(|machine| machine.text.len() as u64 > limits::FILE_BYTES) {
        let cause = format!("The machine's file would be over the limit of {} MB", limits::FILE_BYTES >> 20);
        report.error("", cause, "Import a smaller part.");
    }
    let problems = [report.located(path), about_labels].concat();
    match machine {
        Some(machine) if !problems.iter().any(Diagnostic::is_error) => Ok(Imported { warnings: problems, ..machine }),
        _ => Err(ImportError::Faulty(problems)),
    }
}
