use std::io;
use std::path::{Path, PathBuf};

use super::kind::OutputKind;

/// Its message gives only the cause. The caller adds the remedy, which differs between a command and a dialog.
#[derive(Debug, thiserror::Error)]
#[error("Cannot write the {} to {}: {fault}.", kind.noun(), path.display())]
pub struct OutputError {
    pub kind: OutputKind,
    pub path: PathBuf,
    pub fault: OutputFault,
}

#[derive(Debug, thiserror::Error)]
pub enum OutputFault {
    #[error("that would replace {}, which is an input", .0.display())]
    Input(PathBuf),
    #[error("that is the name of a project's own file")]
    ProjectFile,
    #[error("the {} goes to the same file", .0.noun())]
    Shared(OutputKind),
    #[error("the file that is there is not an earlier {} of Mien's, so it is left as it is", .0.noun())]
    OtherKind(OutputKind),
    #[error("another machine is there")]
    OtherMachine,
    #[error("the machine that is there is damaged or has a newer format, so it is left as it is")]
    Locked,
    #[error("the file has changed while Mien was working, so it is left as it is")]
    Changed,
    #[error("that is a folder")]
    Folder,
    #[error("that is a disk")]
    Disk,
    #[error("the file is read-only")]
    ReadOnly,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl OutputError {
    pub fn new(kind: OutputKind, path: &Path, fault: impl Into<OutputFault>) -> Self {
        Self { kind, path: path.to_owned(), fault: fault.into() }
    }
}
