use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::error::{OutputError, OutputFault};
use super::kind::OutputKind;
use crate::files::project::{PendingFile, check_readable_size, keep_unconverted};

/// How much of a file's name its temporary file repeats. The longer name must still fit the file system's limit.
const STEM_CHARS: usize = 40;

/// A path that an [`OutputGuard`](super::OutputGuard) has approved. Nothing has been written there yet.
#[derive(Debug)]
pub struct Output {
    kind: OutputKind,
    /// As the user gave it.
    path: PathBuf,
    real: PathBuf,
    /// The size and modification time of the existing file, when the guard checked it.
    stamp: Option<(u64, Option<SystemTime>)>,
    /// A pipe or the like, which is written to and not replaced.
    stream: Option<File>,
}

/// An output that is being written. Dropping it unfinished leaves the earlier one as it was.
#[derive(Debug)]
pub struct OutputFile {
    file: File,
    /// The temporary file, which `finish` renames to the output.
    draft: Option<PendingFile>,
    is_stream: bool,
    output: Output,
}

impl Output {
    pub(super) fn new(kind: OutputKind, path: &Path, real: PathBuf, stream: Option<File>) -> Self {
        Self { kind, path: path.to_owned(), stamp: stamp_of(&real), real, stream }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether an earlier output will be lost.
    pub fn replaces(&self) -> bool {
        self.stream.is_none() && self.stamp.is_some_and(|(bytes, _)| bytes > 0)
    }

    /// Refuses a path through a folder that is missing, as [`begin`](Self::begin) would.
    pub fn in_existing_folder(self) -> Result<Self, OutputError> {
        match fs::metadata(self.folder()) {
            Err(error) if self.stream.is_none() => Err(self.error(error)),
            _ => Ok(self),
        }
    }

    /// Writes it in one step, and makes any folders on the way.
    pub fn write(self, bytes: &[u8]) -> Result<(), OutputError> {
        if self.kind == OutputKind::Machine {
            check_readable_size(bytes.len() as u64).map_err(|error| self.error(error))?;
        }
        self.write_with(|file| file.write_all(bytes))
    }

    /// Like [`write`](Self::write), for content that is too large to hold in memory.
    pub fn write_with(self, write: impl FnOnce(&mut OutputFile) -> io::Result<()>) -> Result<(), OutputError> {
        if self.stream.is_none() {
            fs::create_dir_all(self.folder()).map_err(|error| self.error(error))?;
        }
        let mut file = self.open(true)?;
        write(&mut file).map_err(|error| file.output.error(error))?;
        file.finish()
    }

    /// Opens an output that is written during a run, and is of use even if the run is killed. If an earlier output is
    /// there, the new one is `NAME.partial-XXXXXX.EXTENSION` until it is finished.
    pub fn begin(self) -> Result<OutputFile, OutputError> {
        let needs_draft = self.replaces();
        self.open(needs_draft)
    }

    /// Like [`begin`](Self::begin), but it always has the partial name until it is finished. So a later run never replaces
    /// what a killed one left.
    pub fn begin_as_partial(self) -> Result<OutputFile, OutputError> {
        self.open(true)
    }

    fn open(mut self, needs_draft: bool) -> Result<OutputFile, OutputError> {
        let is_stream = self.stream.is_some();
        let opened = match self.stream.take() {
            Some(stream) => Ok((stream, None)),
            None if needs_draft => self.draft().map(|(file, draft)| (file, Some(draft))),
            None => File::options().write(true).create_new(self.stamp.is_none()).open(&self.real).map(|it| (it, None)),
        };
        let (file, draft) = opened.map_err(|error| self.error(error))?;
        Ok(OutputFile { file, draft, is_stream, output: self })
    }

    fn draft(&self) -> io::Result<(File, PendingFile)> {
        let stem = self.real.file_stem().unwrap_or_default().to_string_lossy();
        let prefix = format!("{}.partial-", stem.chars().take(STEM_CHARS).collect::<String>());
        let suffix = self.real.extension().map(|it| format!(".{}", it.display())).unwrap_or_default();
        let mut draft = PendingFile::beside(&self.real, &prefix, &suffix)?;
        Ok((draft.file().try_clone()?, draft))
    }

    fn folder(&self) -> &Path {
        self.real.parent().unwrap_or(&self.real)
    }

    fn error(&self, fault: impl Into<OutputFault>) -> OutputError {
        OutputError::new(self.kind, &self.path, fault)
    }

    /// Checks the existing file again, since it may have changed during a long run.
    fn check_again(&self) -> Result<(), OutputFault> {
        match stamp_of(&self.real) {
            None | Some((0, _)) => Ok(()),
            now if now == self.stamp || self.kind.has_written(&self.real)? => Ok(()),
            _ => Err(OutputFault::Changed),
        }
    }
}

impl OutputFile {
    /// Empties the file. Returns false for a stream, which cannot be emptied.
    pub fn restart(&mut self) -> io::Result<bool> {
        if !self.is_stream {
            self.file.set_len(0)?;
            self.file.rewind()?;
        }
        Ok(!self.is_stream)
    }

    pub fn finish(self) -> Result<(), OutputError> {
        let Self { file, draft: Some(draft), output, .. } = self else { return Ok(()) };
        drop(file);
        let check = || -> Result<(), OutputFault> {
            output.check_again()?;
            if output.kind == OutputKind::Machine {
                keep_unconverted(&output.real)?;
            }
            Ok(())
        };
        draft.replace_checked(&output.real, check).map_err(|fault| output.error(fault))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn stamp_of(path: &Path) -> Option<(u64, Option<SystemTime>)> {
    fs::metadata(path).ok().map(|metadata| (metadata.len(), metadata.modified().ok()))
}
