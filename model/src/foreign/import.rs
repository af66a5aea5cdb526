//! From another tool's file to the text of a machine.

use std::io;
use std::path::{Path, PathBuf};

use super::read::{self, Report, Sketch};
use crate::diagnostic::{Diagnostic, quoted};
use crate::limits;
use crate::project::read_limited;

/// What such files are usually called. Their content, not their name, decides how they are read.
pub const IMPORT_EXTENSIONS: [&str; 7] = ["mmd", "mermaid", "md", "markdown", "dot", "gv", "tra"];
/// What PRISM and Storm save beside a chain, and a machine has no place for.
const UNREAD_COMPANIONS: [&str; 4] = ["sta", "srew", "trew", "rew"];

#[derive(Clone, Debug)]
pub struct Imported {
    /// A whole `NAME.machine.json`, laid out.
    pub text: String,
    pub states: usize,
    pub transitions: usize,
    /// All that was not carried over as it stood.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("Cannot read {}: {}. Check the path, the file's size and its permissions.", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    #[error("{} is not text, or is damaged. Save it again as UTF-8.", .0.display())]
    Damaged(PathBuf),
    /// At least one is an error.
    #[error("The file has errors. Mend them, then import it again.")]
    Faulty(Vec<Diagnostic>),
}

/// Reads a diagram, or a chain with the `.lab` beside it.
pub fn import(path: &Path) -> Result<Imported, ImportError> {
    let bytes_of = |path: &Path| read_limited(path).map_err(|error| ImportError::Unreadable(path.to_owned(), error));
    let beside = |extension: &str| {
        let spellings = [extension.to_owned(), extension.to_uppercase()];
        spellings.into_iter().map(|it| path.with_extension(it)).find(|other| other != path && other.is_file())
    };
    let labels = || beside("lab").map(|path| decoded(&path, &bytes_of(&path)?).map(|text| (path, text))).transpose();
    let unread = UNREAD_COMPANIONS.into_iter().filter_map(beside);
    convert(path, &decoded(path, &bytes_of(path)?)?, labels, unread)
}

/// The same, for files that are not on disk.
pub fn import_bytes(path: &Path, bytes: &[u8], labels: Option<&[u8]>) -> Result<Imported, ImportError> {
    let labels_path = path.with_extension("lab");
    let labels = || labels.map(|bytes| decoded(&labels_path, bytes).map(|text| (labels_path, text))).transpose();
    convert(path, &decoded(path, bytes)?, labels, std::iter::empty())
}

struct Decoded {
    text: String,
}

fn decoded(path: &Path, bytes: &[u8]) -> Result<Decoded, ImportError> {
    let text = crate::text::decode(bytes, None).map_err(|_| ImportError::Damaged(path.to_owned()))?;
    Ok(Decoded { text })
}

impl Decoded {
    fn report(&self) -> Report<'_> {
        Report::on(&self.text)
    }
}

fn convert(
    path: &Path,
    file: &Decoded,
    labels: impl FnOnce() -> Result<Option<(PathBuf, Decoded)>, ImportError>,
    unread: impl Iterator<Item = PathBuf>,
) -> Result<Imported, ImportError> {
    let (mut report, mut sketch, mut about_labels) = (file.report(), Sketch::default(), Vec::new());
    if read::is_chain(&file.text) {
        read::chain(&mut sketch, &mut report);
        match labels()? {
            Some((path, labels)) if !report.has_errors() => {
                let mut report = labels.report();
                read::labels(&mut sketch, &mut report);
                about_labels = report.located(&path);
            }
            Some(_) => {}
            None => report.warning(
                "",
                "There is no .lab file beside this one, so the states have no tags",
                "Put it there under the same name, or check the start: it is the first state mentioned.",
            ),
        }
        for other in unread {
            let cause = format!("{} is not read", quoted(&other.file_name().unwrap_or_default().to_string_lossy()));
            report.warning("", cause, "A machine has no rewards or state variables; add notes if you need them.");
        }
    } else {
        read::diagram(&mut sketch, &mut report);
    }
    let machine = sketch.finish(&mut report);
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
