use std::fs;

use mien_editor::ProjectEditor;
use mien_editor::watch::FolderWatcher;

use super::base_in;
use crate::folder::{Folder, REACT, eventually};

const GREET: &str = r#""do": "greet_user""#;

fn with_base(original: &str, base: f64) -> String {
    original.replace(GREET, &format!(r#"{GREET}, "base": {base}"#))
}

/// Reloads only when the watch says to, as the window does.
#[track_caller]
fn follows(watch: &FolderWatcher, editor: &mut ProjectEditor, has_happened: impl Fn(&ProjectEditor) -> bool) {
    eventually("a reload", || {
        if watch.take_changed() {
            editor.reload();
        }
        has_happened(editor)
    });
}

#[test]
fn changes_are_still_seen_after_the_folder_is_replaced() {
    let folder = Folder::of("square");
    let (mut editor, original) = (folder.editor(), folder.read(REACT));
    let watch = FolderWatcher::start(editor.location(), || {});
    for (base, is_deleted) in [(2.0, false), (3.0, true)] {
        let checkout = Folder::of("square");
        checkout.write(REACT, with_base(&original, base));
        if is_deleted {
            fs::remove_dir_all(folder.project()).unwrap();
            follows(&watch, &mut editor, |editor| editor.project().documents().count() == 0);
        } else {
            fs::rename(folder.project(), folder.beside("old")).unwrap();
        }
        fs::rename(checkout.project(), folder.project()).unwrap();
        follows(&watch, &mut editor, |it| it.draft().machines.get("react").is_some() && base_in(it.draft()) == base);
        folder.write("machines/late.goal.json", r#"{"format": 1}"#);
        follows(&watch, &mut editor, |editor| editor.draft().goals.get("late").is_some());
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_is_changed_through_a_link_is_seen() {
    for is_hard in [false, true] {
        let folder = Folder::of("square");
        let (shared, original) = (folder.beside("shared.json"), folder.read(REACT));
        fs::rename(folder.path(REACT), &shared).unwrap();
        let link = if is_hard { fs::hard_link } else { std::os::unix::fs::symlink };
        link(shared.clone(), folder.path(REACT)).unwrap();
        let mut editor = folder.editor();
        let watch = FolderWatcher::start(editor.location(), || {});
        fs::write(&shared, with_base(&original, 7.0)).unwrap();
        follows(&watch, &mut editor, |it| it.diagnostics().is_empty() && base_in(it.draft()) == 7.0);
    }
}

#[test]
#[cfg(unix)]
fn a_pipe_in_a_files_place_is_a_problem_and_is_never_opened() {
    let folder = Folder::of("square");
    let mut editor = folder.editor();
    fs::remove_file(folder.path(REACT)).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(folder.path(REACT)).status().unwrap().success());
    editor.reload();
    assert!(editor.diagnostics().iter().any(|problem| problem.cause.contains("it is a pipe")));
    assert!(editor.runnable().machines.get("react").is_some());
}
