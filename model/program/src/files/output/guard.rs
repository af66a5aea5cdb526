use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::error::{OutputError, OutputFault};
use super::file::Output;
use super::kind::OutputKind;
use super::place::{is_one_file, is_one_regular_file, nearest_existing, resolve, try_writing_in};
use crate::files::format::Kind;
use crate::files::project::{Document, Location, ProjectFiles, read_limited};

/// The inputs of one piece of work, and the outputs that it has claimed so far.
#[derive(Clone, Debug, Default)]
pub struct OutputGuard {
    inputs: Vec<PathBuf>,
    claimed: Vec<(PathBuf, OutputKind)>,
}

type MayReplace<'a> = &'a dyn Fn(&Document) -> bool;

impl OutputGuard {
    pub fn protect(&mut self, input: impl Into<PathBuf>) {
        self.inputs.push(input.into());
    }

    pub fn protect_project(&mut self, location: &Location, project: &ProjectFiles) {
        self.inputs.extend(project.documents().map(|document| location.root.join(document.path())));
    }

    /// Checks that `path` may be written, without touching the disk's contents, so a form can call it on each
    /// keystroke.
    pub fn check(&self, path: &Path, kind: OutputKind) -> Result<(), OutputError> {
        self.judge(path, kind, &|_| false).map(drop).map_err(|fault| OutputError::new(kind, path, fault))
    }

    /// Like [`check`](Self::check), but also tries a write and reserves the path. An existing file stays until the new
    /// one is complete.
    pub fn claim(&mut self, path: &Path, kind: OutputKind) -> Result<Output, OutputError> {
        self.take(path, kind, &|_| false).map_err(|fault| OutputError::new(kind, path, fault))
    }

    /// Like [`claim`](Self::claim), for a machine. An earlier output looks like a hand-made machine, so `may_replace`
    /// decides.
    pub fn claim_machine(
        &mut self,
        path: &Path,
        may_replace: impl Fn(&Document) -> bool,
    ) -> Result<Output, OutputError> {
        let kind = OutputKind::Machine;
        self.take(path, kind, &may_replace).map_err(|fault| OutputError::new(kind, path, fault))
    }

    fn take(&mut self, path: &Path, kind: OutputKind, may_replace: MayReplace<'_>) -> Result<Output, OutputFault> {
        let (real, old) = self.judge(path, kind, may_replace)?;
        let mut stream = open_stream(path, old.as_ref())?;
        match &mut stream {
            // A full device refuses even an empty write.
            Some(stream) => _ = stream.write(&[])?,
            None => try_writing_in(nearest_existing(real.parent().unwrap_or(&real)))?,
        }
        self.claimed.push((real.clone(), kind));
        Ok(Output::new(kind, path, real, stream))
    }

    /// Returns the resolved path, and the metadata of whatever is there already.
    fn judge(
        &self,
        path: &Path,
        kind: OutputKind,
        may_replace: MayReplace<'_>,
    ) -> Result<(PathBuf, Option<Metadata>), OutputFault> {
        let real = resolve(path)?;
        // Tries both: a pipe is found only by `path`, and a path like `missing/../file` only by `real`.
        let old = match fs::metadata(path).or_else(|_| fs::metadata(&real)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            old => Some(old?),
        };
        if old.as_ref().is_some_and(Metadata::is_dir) || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(OutputFault::Folder);
        }
        let device = old.as_ref().and_then(device_of);
        if device == Some(Device::Block) {
            return Err(OutputFault::Disk);
        }
        let named = [path, &real].map(|path| Kind::of_file(path.file_name()?.to_str()?).map(|(named, _)| named));
        if named.into_iter().flatten().any(|named| (named, kind) != (Kind::Machine, OutputKind::Machine)) {
            return Err(OutputFault::ProjectFile);
        }
        if let Some(input) = self.inputs.iter().find(|input| is_one_regular_file(&real, input)) {
            return Err(OutputFault::Input(input.clone()));
        }
        // Several outputs may share a device, such as a terminal or /dev/null.
        if let Some((_, other)) = self.claimed.iter().find(|(other, _)| device.is_none() && is_one_file(&real, other)) {
            return Err(OutputFault::Shared(*other));
        }
        // On Linux a descriptor is a link, which has the permissions that it was opened with.
        if is_descriptor(path) && fs::symlink_metadata(path).is_ok_and(|link| link.permissions().readonly()) {
            return Err(OutputFault::ReadOnly);
        }
        if let Some(old) = old.as_ref().filter(|old| old.is_file()) {
            if old.len() > 0 && !is_descriptor(path) {
                check_content(&real, kind, may_replace)?;
            }
            if old.permissions().readonly() {
                return Err(OutputFault::ReadOnly);
            }
        }
        Ok((real, old))
    }
}

fn check_content(real: &Path, kind: OutputKind, may_replace: MayReplace<'_>) -> Result<(), OutputFault> {
    if kind != OutputKind::Machine {
        return if kind.has_written(real)? { Ok(()) } else { Err(OutputFault::OtherKind(kind)) };
    }
    let old = Document::from_bytes(Path::new(&Kind::Machine.file_name("old")), &read_limited(real)?);
    let is_machine = |old: &Document| {
        ["states", "transitions"].iter().any(|key| match old.root() {
            Some(root) => root.get("format").is_some() && root.get(key).is_some(),
            None => old.text().trim_start().starts_with(['{', '/']) && old.text().contains(&format!("\"{key}\"")),
        })
    };
    match old {
        Some(old) if old.is_locked() => Err(OutputFault::Locked),
        Some(old) if is_machine(&old) => may_replace(&old).then_some(()).ok_or(OutputFault::OtherMachine),
        _ => Err(OutputFault::OtherKind(kind)),
    }
}

/// Whether the path names an inherited file descriptor. Those are appended to, and never replaced.
fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|start| path.starts_with(start))
}

/// Opens a pipe, a device or a descriptor. Returns `None` for a file that can be replaced.
fn open_stream(path: &Path, old: Option<&Metadata>) -> io::Result<Option<File>> {
    let Some(old) = old else { return Ok(None) };
    // Shares the standard handle. A second one would have its own offset, and overwrite what is printed.
    for (name, standard) in [("/dev/stdout", Handle::stdout()), ("/dev/stderr", Handle::stderr())] {
        let Ok(standard) = standard else { continue };
        if path == Path::new(name) || old.is_file() && Handle::from_path(path).is_ok_and(|file| file == standard) {
            return standard.as_file().try_clone().map(Some);
        }
    }
    (!old.is_file() || is_descriptor(path)).then(|| File::options().append(true).open(path)).transpose()
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(unix), allow(dead_code))]
enum Device {
    Character,
    Block,
}

#[cfg(unix)]
fn device_of(metadata: &Metadata) -> Option<Device> {
    use std::os::unix::fs::FileTypeExt;

    let file_type = metadata.file_type();
    file_type.is_char_device().then_some(Device::Character).or(file_type.is_block_device().then_some(Device::Block))
}

#[cfg(not(unix))]
fn device_of(_: &Metadata) -> Option<Device> {
    None
}
