//! A project's files as they are in the last git commit, read with the user's own `git`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use mien_program::files::format::Kind;
use mien_program::files::project::{Document, Location, ProjectFiles};

const UNREADABLE: &str = "The answer from git cannot be read.";

#[derive(Clone, Debug)]
pub struct LastCommit {
    /// Its short hash and its subject.
    pub title: String,
    pub files: ProjectFiles,
}

/// One line of `git ls-tree`.
struct TreeEntry<'a> {
    is_plain_file: bool,
    id: &'a str,
    path: &'a Path,
}

/// Links and submodules have no text in the commit, so their files are taken from `saved`. An error is a sentence.
pub fn last_commit(location: &Location, saved: &ProjectFiles) -> Result<LastCommit, String> {
    let git = |arguments: &[&str], input: &str| run("git", &location.root, arguments, input);
    let head = git(&["rev-parse", "--verify", "--quiet", "HEAD"], "")?;
    if head.status.code() == Some(1) {
        return Err("This git repository has no commit yet.".to_owned());
    }
    let head = String::from_utf8_lossy(&succeeded(head)?).trim().to_owned();
    let title = succeeded(git(&["log", "-1", "--no-show-signature", "--format=%h %s", &head, "--"], "")?)?;
    let listing = succeeded(git(&["ls-tree", "-r", "-z", &head], "")?)?;
    let (plain, linked): (Vec<_>, Vec<_>) =
        listing.split(|&byte| byte == 0).filter_map(TreeEntry::parse).partition(|entry| entry.is_plain_file);
    let assets = assets_among(&plain, location);
    let ids: String = assets.iter().map(|entry| format!("{}\n", entry.id)).collect();
    let blobs = succeeded(git(&["cat-file", "--batch"], &ids)?)?;

    let (mut files, mut rest) = (ProjectFiles::default(), &blobs[..]);
    for entry in assets {
        let bytes = take_blob(&mut rest).ok_or(UNREADABLE)?;
        let path: PathBuf = entry.path.components().collect();
        Document::from_bytes(&path, bytes).into_iter().for_each(|document| files.insert(document));
    }
    for document in saved.documents().filter(|it| linked.iter().any(|link| it.path().starts_with(link.path))) {
        files.insert(document.clone());
    }
    if files.documents().next().is_none() {
        return Err("None of this project's files is in the last git commit.".to_owned());
    }
    Ok(LastCommit { title: String::from_utf8_lossy(&title).trim().to_owned(), files })
}

impl<'a> TreeEntry<'a> {
    /// Reads `MODE TYPE ID<tab>PATH`.
    fn parse(line: &'a [u8]) -> Option<Self> {
        let (header, path) = str::from_utf8(line).ok()?.split_once('\t')?;
        Some(Self { is_plain_file: header.starts_with("100"), id: header.rsplit(' ').next()?, path: Path::new(path) })
    }
}

/// Leaves out what opening a project does: hidden files, and projects within it.
fn assets_among<'e, 'a>(entries: &'e [TreeEntry<'a>], location: &Location) -> Vec<&'e TreeEntry<'a>> {
    let kind = |path: &Path| Some(Kind::of_file(path.file_name()?.to_str()?)?.0);
    let folder = |entry: &TreeEntry<'a>| entry.path.parent().filter(|folder| *folder != Path::new(""));
    let inner: Vec<_> = entries.iter().filter(|it| kind(it.path) == Some(Kind::Manifest)).filter_map(folder).collect();
    let belongs = |entry: &&TreeEntry<'a>| {
        let is_hidden = entry.path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        let is_apart =
            folder(entry).is_some_and(|own| location.stands_alone || inner.iter().any(|it| own.starts_with(it)));
        kind(entry.path).is_some() && (!is_hidden && !is_apart || location.file.as_deref() == Some(entry.path))
    };
    entries.iter().filter(belongs).collect()
}

/// Reads `ID blob SIZE<newline>BYTES<newline>`.
fn take_blob<'a>(output: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (header, rest) = output.split_at(output.iter().position(|&byte| byte == b'\n')? + 1);
    let size = str::from_utf8(header).ok()?.trim_end().rsplit(' ').next()?.parse().ok()?;
    let (bytes, rest) = rest.split_at_checked(size)?;
    *output = rest.get(1..)?;
    Some(bytes)
}

fn run(program: &str, folder: &Path, arguments: &[&str], input: &str) -> Result<Output, String> {
    let mut command = Command::new(program);
    // Messages in English, since one is recognised, and no fetching in a partial clone.
    command.arg("-C").arg(folder).args(arguments).env("LC_ALL", "C").env("GIT_NO_LAZY_FETCH", "1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    let output = command.spawn().and_then(|mut child| {
        let stdin = child.stdin.take();
        // From another thread, since git answers while it reads, and both pipes could fill.
        std::thread::scope(|scope| {
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
            child.wait_with_output()
        })
    });
    output.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => "Git is not installed, or is not on the PATH.".to_owned(),
        _ => format!("Git cannot be run: {error}."),
    })
}

fn succeeded(output: Output) -> Result<Vec<u8>, String> {
    let complaint = String::from_utf8_lossy(&output.stderr);
    match complaint.lines().next().unwrap_or_default() {
        _ if output.status.success() => Ok(output.stdout),
        line if line.contains("not a git repository") => Err("This project is not in a git repository.".to_owned()),
        line => Err(format!("Git says: {line}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_program_is_said_to_be_missing() {
        let error = run("mien-has-no-such-git", Path::new("."), &[], "").unwrap_err();
        assert_eq!(error, "Git is not installed, or is not on the PATH.");
    }
}
