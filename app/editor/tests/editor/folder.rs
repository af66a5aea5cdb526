//! A temporary project folder. The app's tests use this file too.

use std::fs;
use std::path::{Path, PathBuf};

use mien_editor::ProjectEditor;
use mien_program::files::project::Location;
use tempfile::TempDir;

pub const SMALL_TALK: &str = "machines/small_talk.machine.json";
pub const REACT: &str = "machines/react.machine.json";

/// A project on disk, with room beside it for whatever else a test writes.
pub struct Folder(TempDir);

impl Folder {
    pub fn empty() -> Self {
        Self(TempDir::new().expect("a temporary folder"))
    }

    pub fn beside(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn project(&self) -> PathBuf {
        self.beside("project")
    }

    pub fn path(&self, file: impl AsRef<Path>) -> PathBuf {
        self.project().join(file)
    }

    pub fn read(&self, file: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(file)).expect("a text file")
    }

    pub fn write(&self, file: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(file), text).expect("a writable file");
    }

    /// Changes a file as a text editor would.
    #[track_caller]
    pub fn replace(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "no {old:?} in {text}");
        self.write(file, text.replace(old, new));
    }

    pub fn editor(&self) -> ProjectEditor {
        ProjectEditor::open(Location::of(&self.project()).expect("a project"))
    }
}

/// Every document's path and text.
pub fn texts(editor: &ProjectEditor) -> Vec<(PathBuf, String)> {
    editor.project().documents().map(|document| (document.path().to_owned(), document.text().to_string())).collect()
}

/// Waits for something that another thread or process does. The limit only keeps a failure from hanging.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    // By the clock, since one look at a real window can take a second.
    let start = std::time::Instant::now();
    while start.elapsed().as_secs() < 120 {
        if has_happened() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    panic!("this never happened: {what}");
}
