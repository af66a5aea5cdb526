use std::fs;
use std::path::{Path, PathBuf};

use mien_editor::graph_document::GraphDocument;
use mien_editor::machine::MachinePartKind;
use mien_editor::{Change, ConflictSide, naming};
use mien_json::{Edit, Pointer};
use mien_program::defs::Namespace;
use mien_program::files::format::Kind;
use serde_json::json;

use super::{base_in, drawing, greet_base, text};
use crate::folder::{Folder, REACT, SMALL_TALK, texts};

const GREET: &str = r#""do": "greet_user""#;

fn with_base(base: f64) -> String {
    format!(r#"{GREET}, "base": {base}"#)
}

#[test]
fn opening_and_saving_writes_nothing() {
    for example in ["square", "battle", "campus", "starter"] {
        let folder = Folder::of(example);
        let mut editor = folder.editor();
        let modified = |path: &Path| fs::metadata(folder.path(path)).unwrap().modified().unwrap();
        let stamps =
            || texts(&folder.editor()).into_iter().map(|(path, text)| (modified(&path), text)).collect::<Vec<_>>();
        let before = stamps();
        assert!(editor.save_all().is_empty());
        assert_eq!(stamps(), before);
    }
}

#[test]
fn an_edit_keeps_comments_unknown_keys_and_the_encoding() {
    let folder = Folder::of("square");
    let original =
        folder.read(REACT).replace("\"start\"", "// Mine.\n  \"owner\": \"Zoë\",\n  \"start\"").replace('\n', "\r\n");
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    folder.write(REACT, utf16(&original));
    let mut editor = folder.editor();
    editor.apply(greet_base(2.0)).unwrap();
    assert!(editor.save_all().is_empty());
    let expected = original.replace(r#"{"extraversion": 1}"#, r#"{"extraversion": 1}, "base": 2"#);
    assert_eq!(fs::read(folder.path(REACT)).unwrap(), utf16(&expected));
}

#[test]
fn moving_a_state_changes_one_line() {
    let folder = Folder::of("square");
    let mut editor = folder.editor();
    editor
        .apply(
            drawing(&editor, SMALL_TALK).move_parts("Move", [((MachinePartKind::State, "near".into()), [20.0, -40.0])]),
        )
        .unwrap();
    let (before, after) = (folder.read(SMALL_TALK), text(&editor, SMALL_TALK));
    let changed: Vec<_> =
        before.lines().zip(after.lines()).filter(|(old, new)| old != new).map(|(_, new)| new).collect();
    assert_eq!((changed, after.lines().count()), (vec![r#"    "near": [20, -40],"#], before.lines().count()));
}

#[test]
fn a_draft_with_errors_saves_while_the_last_good_version_runs() {
    let folder = Folder::of("square");
    let mut editor = folder.editor();
    editor.apply(greet_base(3.0)).unwrap();
    editor.apply(greet_base(-1.0)).unwrap();
    assert!(editor.diagnostics()[0].is_error());
    assert!(editor.save_all().is_empty());
    assert!(folder.read(REACT).contains("\"base\": -1"));
    assert_eq!(base_in(editor.runnable()), 3.0);
}

#[test]
fn a_failed_write_says_why_and_leaves_everything_as_it_was() {
    let folder = Folder::of("square");
    let (mut editor, before) = (folder.editor(), folder.read(REACT));
    let writable = fs::metadata(folder.path(REACT)).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(folder.path(REACT), read_only).unwrap();
    editor.apply(greet_base(2.0)).unwrap();
    let failures = editor.save_all();
    assert!(
        failures.len() == 1 && failures[0].contains("react.machine.json") && failures[0].contains("read-only"),
        "{failures:?}"
    );
    assert_eq!(folder.read(REACT), before);
    assert!(editor.is_unsaved(Path::new(REACT)));

    fs::set_permissions(folder.path(REACT), writable).unwrap();
    assert!(editor.save_all().is_empty() && editor.unsaved().is_empty());
}

#[test]
fn a_renamed_file_keeps_its_old_copy_until_the_new_one_is_written() {
    let folder = Folder::of("square");
    let mut editor = folder.editor();
    editor.apply(naming::rename(&editor, &Namespace::Asset(Kind::Machine).of("react"), "respond").unwrap()).unwrap();
    fs::create_dir(folder.path("machines/respond.machine.json")).unwrap();
    assert_eq!(editor.save_all().len(), 1);
    assert!(folder.path(REACT).exists());
}

#[test]
fn saving_keeps_a_change_on_disk_that_nobody_has_noticed_yet() {
    let folder = Folder::of("square");
    let mut editor = folder.editor();
    editor.apply(greet_base(2.0)).unwrap();
    folder.replace(SMALL_TALK, "\"base\": 0.2", "\"base\": 0.9");
    assert!(editor.save_all().is_empty());
    assert!(folder.read(SMALL_TALK).contains("\"base\": 0.9") && text(&editor, SMALL_TALK).contains("\"base\": 0.9"));
}

#[test]
fn a_conflict_keeps_both_versions_and_either_choice_can_be_undone() {
    for (winner, base) in [(ConflictSide::Window, 2.0), (ConflictSide::Disk, 5.0)] {
        let folder = Folder::of("square");
        let mut editor = folder.editor();
        editor.apply(greet_base(2.0)).unwrap();
        folder.replace(REACT, GREET, &with_base(5.0));
        assert_eq!(editor.save_all().len(), 1, "it is not saved over");
        assert_eq!((base_in(editor.draft()), base_in(folder.editor().draft())), (2.0, 5.0));

        editor.resolve_conflict(Path::new(REACT), winner);
        assert!(editor.save_all().is_empty());
        assert_eq!(base_in(folder.editor().draft()), base);

        editor.undo().unwrap();
        assert_eq!((editor.conflicts().count(), base_in(editor.draft())), (1, 2.0));
        editor.resolve_conflict(Path::new(REACT), ConflictSide::Disk);
        assert_eq!(base_in(editor.draft()), 5.0, "the disk's version outlives even a save over it");
    }
}

#[test]
fn a_file_deleted_under_unsaved_edits_is_a_conflict() {
    let folder = Folder::of("square");
    let mut editor = folder.editor();
    editor.apply(greet_base(2.0)).unwrap();
    fs::remove_file(folder.path(REACT)).unwrap();
    editor.reload();
    editor.resolve_conflict(Path::new(REACT), ConflictSide::Window);
    assert!(editor.save_all().is_empty());
    assert_eq!(base_in(folder.editor().draft()), 2.0);
}

#[test]
fn touching_a_file_or_saving_it_reloads_nothing() {
    let folder = Folder::of("square");
    let mut editor = folder.editor();
    editor.apply(greet_base(2.0)).unwrap();
    assert!(editor.save_all().is_empty() && editor.take_reload().is_some());
    editor.apply(greet_base(3.0)).unwrap();
    editor.take_reload();
    folder.write(REACT, folder.read(REACT));
    assert_eq!(editor.reload(), Vec::<PathBuf>::new());
    assert!(editor.conflicts().count() == 0 && editor.take_reload().is_none());
}

#[test]
fn a_half_written_file_holds_back_only_itself() {
    let folder = Folder::of("square");
    let (mut editor, whole) = (folder.editor(), folder.read(SMALL_TALK));
    for cut in [0, whole.len() / 2] {
        folder.write(SMALL_TALK, &whole[..cut]);
        assert_eq!(editor.reload(), [Path::new(SMALL_TALK)]);
        editor.apply(greet_base(cut as f64 + 1.0)).unwrap();
        assert_eq!(editor.runnable().machines.get("small_talk").unwrap().transitions.len(), 7);
        assert_eq!(base_in(editor.runnable()), cut as f64 + 1.0);
    }
    assert!(
        editor.apply(drawing(&editor, SMALL_TALK).connect(&(MachinePartKind::State, "a".into()), "b").0).is_err(),
        "an edit cannot be placed in it"
    );
}

#[test]
fn a_branch_switch_is_one_step_with_files_added_changed_and_removed() {
    let folder = Folder::of("square");
    let mut editor = folder.editor();
    let before = texts(&editor);
    fs::rename(folder.path(REACT), folder.path("machines/respond.machine.json")).unwrap();
    editor.reload();
    assert!(editor.runnable().machines.get("react").is_some(), "half way through, what the goals name still runs");
    editor.undo().unwrap();
    assert_eq!(texts(&editor), before);
    editor.redo().unwrap();

    for (path, text) in &before {
        if path != Path::new(REACT) {
            let text = text
                .replace(r#""machine": "react""#, r#""machine": "respond""#)
                .replace(r#""run": "react""#, r#""run": "respond""#);
            fs::write(folder.path(path), text).unwrap();
        }
    }
    editor.reload();
    assert!(editor.diagnostics().is_empty() && editor.unsaved().is_empty());
    assert!(editor.runnable().machines.get("react").is_none() && editor.runnable().machines.get("respond").is_some());
}

#[test]
fn a_newer_format_is_never_overwritten() {
    let folder = Folder::of("square");
    let mut editor = folder.editor();
    folder.replace(REACT, "\"format\": 1", "\"format\": 2");
    let newer = folder.read(REACT);
    editor.reload();
    let attempts = [
        Change::new("Edit").edit(Path::new(REACT), [Edit::Set(Pointer::to(["format"]), json!(1))]),
        Change::new("Write").write(Path::new(REACT), "{}".into()),
        Change::new("Delete").delete(Path::new(REACT)),
    ];
    assert!(attempts.into_iter().all(|change| editor.apply(change).is_err()));
    editor.undo().unwrap();
    assert_eq!(editor.save_all().len(), 1);
    assert_eq!(folder.read(REACT), newer);
}

#[test]
fn a_file_whose_name_is_a_little_off_is_pointed_out() {
    let folder = Folder::of("starter");
    let mut editor = folder.editor();
    folder.write("hello.machin.json", "{}");
    editor.reload();
    assert_eq!(editor.diagnostics()[0].remedy, "Rename it to \"hello.machine.json\".");
}
