//! Keeping documents and files in step, in both directions, without losing either's changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use mien_model::unstable::program::Renames;
use mien_model::unstable::project::{
    Changed, Changes, check_readable_size, keep_unconverted, read_regular, write_atomically,
};

use super::history::{Step, Version};
use super::{Editor, checked, unread_in};

/// One of the two versions in a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Window,
    Disk,
}

impl Editor {
    pub fn is_unsaved(&self, path: &Path) -> bool {
        !self.is_detached && Version::of(self.project.get(path)) != Version::of(self.on_disk.get(path))
    }

    /// Deleted files count too.
    pub fn unsaved(&self) -> BTreeSet<&Path> {
        let paths = self.project.documents().chain(self.on_disk.documents()).map(|document| document.path());
        paths.filter(|path| self.is_unsaved(path)).collect()
    }

    /// The files that changed on disk while they had unsaved edits.
    pub fn conflicts(&self) -> impl Iterator<Item = &Path> {
        self.conflicts.keys().map(PathBuf::as_path)
    }

    /// Takes in what has changed on disk, as one undo step, and gives the files that were reloaded.
    /// Only content counts, so touching a file, or saving it from here, does nothing.
    pub fn reload(&mut self) -> Vec<PathBuf> {
        if self.is_detached {
            return Vec::new();
        }
        let mut paths: BTreeSet<_> = self.location.asset_paths().into_iter().collect();
        paths.extend(self.on_disk.documents().map(|document| document.path().to_owned()));
        let unread = unread_in(&self.location);
        if unread != self.unread {
            (self.compiled, self.unread) = (checked(&self.project, &unread), unread);
        }
        let mut reloaded = Vec::new();
        for path in paths {
            let known = self.on_disk.get(&path).filter(|known| !known.is_locked() && known.storage().is_kept());
            if known.is_some_and(|known| {
                read_regular(&self.location.root.join(&path)).is_ok_and(|bytes| bytes == known.to_bytes())
            }) {
                continue;
            }
            let found = self.location.read(&path).map(Arc::new);
            let (theirs, had_edits) = (Version::of(found.as_ref()), self.is_unsaved(&path));
            if theirs == Version::of(self.on_disk.get(&path)) {
                continue;
            }
            match found {
                Some(document) => self.on_disk.insert(document),
                None => self.on_disk.remove(&path),
            }
            self.conflicts.remove(&path);
            if !had_edits {
                reloaded.push((path, theirs));
            } else if self.is_unsaved(&path) {
                self.conflicts.insert(path, theirs);
            }
        }
        let paths: Vec<_> = reloaded.iter().map(|(path, _)| path.clone()).collect();
        if !paths.is_empty() {
            self.commit(Step::new("Reload from disk".to_owned(), Renames::default()), reloaded);
            self.finish_gesture();
        }
        paths
    }

    /// Settles a conflict. Undoing it brings both versions back.
    pub fn settle(&mut self, path: &Path, winner: Side) {
        let Some((path, theirs)) = self.conflicts.remove_entry(path) else { return };
        let (label, versions) = match winner {
            Side::Window => ("Keep my version", Vec::new()),
            Side::Disk => ("Use the version on disk", vec![(path.clone(), theirs.clone())]),
        };
        self.commit(
            Step { settled: Some((path, theirs)), ..Step::new(label.to_owned(), Renames::default()) },
            versions,
        );
        self.finish_gesture();
    }

    /// Writes every unsaved file. Gives a message for each that could not be, which stays unsaved and whole.
    pub fn save_all(&mut self) -> Vec<String> {
        self.finish_gesture();
        // The watcher may not have spoken yet.
        self.reload();
        let writable = self.unsaved().into_iter().filter(|path| self.obstacle(path).is_none());
        let changes = Changes::of(writable, &self.on_disk, &self.project);
        // Even for one file, since this must replace whatever an earlier save that was cut short has left.
        if changes.paths().len() > 0 {
            // Where this cannot be written, each file is still tried, and says for itself why it fails.
            _ = self.location.begin_save(&changes);
        }
        let unsaved = self.unsaved().into_iter().map(Path::to_owned);
        let (written, deleted): (Vec<_>, Vec<_>) = unsaved.partition(|path| self.project.get(path).is_some());
        let mut failures: Vec<_> = written.iter().filter_map(|path| self.save(path, &deleted).err()).collect();
        // A renamed file's old copy goes only once the new one is safe.
        if failures.is_empty() {
            failures.extend(deleted.iter().filter_map(|path| self.save(path, &[]).err()));
        }
        self.location.end_save();
        failures
    }

    pub fn unsaved_changes(&self) -> Changes {
        Changes::of(self.unsaved(), &self.on_disk, &self.project)
    }

    /// Takes up changes that were never saved, as one undo step. A file that has changed on disk since is in conflict.
    pub fn restore(&mut self, changes: &Changes) {
        let mut versions = Vec::new();
        for Changed { path, document, is_overtaken } in changes.against(&self.on_disk, &self.location) {
            if is_overtaken {
                self.conflicts.insert(path.clone(), Version::of(self.on_disk.get(&path)));
            }
            versions.push((path, Version::of(document.map(Arc::new).as_ref())));
        }
        self.commit(Step::new("Restore unsaved work".to_owned(), Renames::default()), versions);
        self.finish_gesture();
    }

    fn obstacle(&self, path: &Path) -> Option<&'static str> {
        if self.conflicts.contains_key(path) {
            return Some("it has also changed on disk. Choose which version to keep, and save again.");
        }
        if self.project.get(path).is_some_and(|it| check_readable_size(it.to_bytes().len() as u64).is_err()) {
            return Some("it would be too large to read again. Undo the last change, or move a part to another file.");
        }
        let is_locked = [&self.project, &self.on_disk]
            .iter()
            .any(|side| side.get(path).is_some_and(|document| document.is_locked()));
        is_locked.then_some("this version of Mien cannot read it, so leaves it as it is.")
    }

    fn save(&mut self, path: &Path, deleted: &[PathBuf]) -> Result<(), String> {
        let refusal = |why: String| format!("{} was not saved: {why}", path.display());
        if let Some(why) = self.obstacle(path) {
            return Err(refusal(why.to_owned()));
        }
        self.write(path, deleted)
            .map_err(|error| refusal(format!("{error}. Free some space or check its permissions, and save again.")))
    }

    fn write(&mut self, path: &Path, deleted: &[PathBuf]) -> io::Result<()> {
        let root = &self.location.root;
        let Some(document) = self.project.get(path) else {
            if self.on_disk.get(path).is_some() {
                keep_unconverted(&root.join(path))?;
                fs::remove_file(root.join(path))?;
            }
            self.on_disk.remove(path);
            return Ok(());
        };
        // Where the file system ignores case, deleting the old name afterwards would delete the new file.
        let folded = |path: &Path| path.to_string_lossy().to_lowercase();
        if let Some(twin) = deleted.iter().find(|old| folded(old) == folded(path) && !self.conflicts.contains_key(*old))
        {
            fs::rename(root.join(twin), root.join(path))?;
            self.on_disk.remove(twin);
        }
        keep_unconverted(&root.join(path))?;
        write_atomically(&root.join(path), &document.to_bytes())?;
        self.on_disk.insert(document.clone());
        Ok(())
    }
}
