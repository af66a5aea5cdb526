//! The renames that `mien.json` lists for saved games, and those that a run is told of.

use std::path::Path;

use mien_editor::{Change, ProjectEditor, naming};
use mien_json::{Edit, Pointer};
use mien_program::defs::{Namespace, Renames};
use mien_program::files::format::Kind;
use mien_sim::simulation::Input;
use serde_json::{Value, json};

use crate::folder::{Folder, texts};
use crate::{drawing, text};

const WATCH: &str = "machines/watch.machine.json";

fn state() -> Namespace {
    Namespace::State("watch".into())
}

#[track_caller]
fn rename(editor: &mut ProjectEditor, space: Namespace, from: &str, to: &str) {
    editor.apply(naming::rename(editor, &space.of(from), to).expect("a free name")).expect("a rename");
}

fn swap(editor: &mut ProjectEditor) {
    for (from, to) in [("spotted", "x"), ("chasing", "spotted"), ("x", "chasing")] {
        rename(editor, state(), from, to);
    }
}

fn edit(editor: &mut ProjectEditor, file: &str, edit: Edit) {
    editor.apply(Change::new("Edit").edit(Path::new(file), [edit])).expect("an edit");
}

fn listed(editor: &ProjectEditor) -> Value {
    text(editor, "mien.json").parse::<Value>().expect("plain JSON")["renamed"].clone()
}

fn entry(from: &str, to: &str) -> Value {
    json!({"kind": "state", "within": "watch", "from": from, "to": to})
}

/// What the run is told. Tabs and selections must be told the same.
#[track_caller]
fn sent(editor: &mut ProjectEditor) -> Renames {
    let Some(Input::Reload { renames, .. }) = editor.take_reload() else { panic!("no reload") };
    assert_eq!(editor.take_renames(), renames);
    renames
}

fn pair_after(renames: &Renames) -> [String; 2] {
    ["spotted", "chasing"].map(|name| renames.follow(state().of(name)).name.to_string())
}

#[test]
fn a_chain_is_one_entry_until_it_is_saved_and_none_if_it_comes_back() {
    let folder = Folder::of("nightwatch");
    let mut editor = folder.editor();
    let original = texts(&editor);
    rename(&mut editor, state(), "chasing", "running");
    rename(&mut editor, state(), "running", "hunting");
    assert_eq!(listed(&editor), json!([entry("chasing", "hunting")]));
    rename(&mut editor, state(), "hunting", "chasing");
    assert_eq!(texts(&editor), original);
    editor.undo();
    assert_eq!(listed(&editor), json!([entry("chasing", "hunting")]));

    assert!(editor.save_all().is_empty());
    rename(&mut editor, state(), "hunting", "racing");
    rename(&mut editor, state(), "racing", "chasing");
    assert_eq!(listed(&editor), json!([entry("chasing", "hunting"), entry("hunting", "chasing")]));
    assert_eq!(editor.diagnostics(), []);
}

#[test]
fn only_what_a_saved_game_can_hold_is_listed() {
    let mut editor = Folder::of("nightwatch").editor();
    edit(&mut editor, WATCH, Edit::Set(Pointer::to(["states", "fresh"]), json!({})));
    rename(&mut editor, state(), "fresh", "newer");
    rename(&mut editor, Namespace::Argument("arrest".into()), "grip", "hold");
    assert_eq!(listed(&editor), Value::Null);

    // A new state is new under an old one's name too.
    rename(&mut editor, state(), "chasing", "running");
    rename(&mut editor, state(), "newer", "chasing");
    rename(&mut editor, state(), "chasing", "newest");
    assert_eq!(listed(&editor), json!([entry("chasing", "running")]));
}

#[test]
fn a_part_is_followed_through_the_renames_of_its_owner() {
    let mut editor = Folder::of("nightwatch").editor();
    rename(&mut editor, Namespace::Action, "arrest", "seize");
    rename(&mut editor, Namespace::Result("seize".into()), "held", "caught fast");
    rename(&mut editor, Namespace::Action, "seize", "grab");
    rename(&mut editor, Namespace::Asset(Kind::Machine), "watch", "guard");
    rename(&mut editor, Namespace::State("guard".into()), "chasing", "running");
    assert_eq!(editor.diagnostics(), []);
    let renamed = &editor.draft().renamed;
    assert_eq!(renamed.steps().count(), 4);
    let result = |action: &str, name| Namespace::Result(action.into()).of(name);
    assert_eq!(renamed.follow(result("arrest", "held")), result("grab", "caught fast"));
    assert_eq!(renamed.follow(state().of("chasing")), Namespace::State("guard".into()).of("running"));
}

#[test]
fn any_order_of_renames_leads_each_old_name_to_its_new_one() {
    let mut editor = Folder::of("nightwatch").editor();
    let (original, mut rng) = (["spotted", "chasing", "grappling"], mien_base::random::Rng::new(1, &["renames"]));
    let (mut now, mut free) = (original, "x");
    for _ in 0..40 {
        let name = &mut now[rng.below(3)];
        rename(&mut editor, state(), name, free);
        std::mem::swap(name, &mut free);
        let renamed = &editor.draft().renamed;
        assert_eq!(original.map(|name| renamed.follow(state().of(name))), now.map(|name| state().of(name)));
        let changed = original.iter().zip(&now).filter(|(old, new)| old != new).count();
        assert!(renamed.steps().count() <= changed + changed / 2, "{renamed:?}");
    }
}

#[test]
fn a_run_gets_each_rename_once_through_undo_redo_and_the_removal_of_an_entry() {
    let mut editor = Folder::of("nightwatch").editor();
    swap(&mut editor);
    let renames = sent(&mut editor);
    assert_eq!((renames.steps().count(), pair_after(&renames)), (3, ["chasing".into(), "spotted".into()]));
    for step in [ProjectEditor::undo, ProjectEditor::redo] {
        (0..3).for_each(|_| _ = step(&mut editor));
        let renames = sent(&mut editor);
        assert_eq!((renames.steps().count(), pair_after(&renames)), (3, ["chasing".into(), "spotted".into()]));
    }
    edit(&mut editor, "mien.json", Edit::Remove(Pointer::to(["renamed"]).index(1)));
    assert!(sent(&mut editor).is_empty());
    editor.undo();
    assert!(sent(&mut editor).is_empty());
}

#[test]
fn a_swap_that_comes_from_disk_reaches_the_run_once_and_is_undone() {
    let folder = Folder::of("nightwatch");
    let (mut ours, mut theirs) = (folder.editor(), folder.editor());
    swap(&mut theirs);
    assert!(theirs.save_all().is_empty());
    ours.reload();
    assert_eq!(pair_after(&sent(&mut ours)), ["chasing", "spotted"]);
    for step in [ProjectEditor::undo, ProjectEditor::redo] {
        step(&mut ours);
        assert_eq!(pair_after(&sent(&mut ours)), ["chasing", "spotted"]);
    }

    let whole = folder.read("mien.json");
    for text in ["", &whole] {
        folder.write("mien.json", text);
        assert_eq!(ours.reload().len(), 1);
    }
    assert!(sent(&mut ours).is_empty(), "a manifest that is mended lists nothing new");
}

#[test]
fn a_name_that_is_undone_past_a_save_is_still_listed() {
    let folder = Folder::of("nightwatch");
    let mut editor = folder.editor();
    rename(&mut editor, state(), "chasing", "running");
    assert!(editor.save_all().is_empty());
    editor.undo();
    rename(&mut editor, state(), "chasing", "hunting");
    assert_eq!(listed(&editor), json!([entry("chasing", "hunting")]));
}

#[test]
fn the_automatic_naming_of_a_transition_is_listed() {
    let folder = Folder::of("nightwatch");
    folder.replace(WATCH, r#""lose hold""#, r#""grappling to chasing""#);
    let mut editor = folder.editor();
    let (change, name) = (Change::new("Edit"), "grappling to chasing");
    let change = drawing(&editor, WATCH).edit_and_name(editor.project(), change, name, Vec::new(), Some("stumble"));
    editor.apply(change).unwrap();
    assert_eq!(listed(&editor), json!([{"kind": "transition", "within": "watch", "from": name, "to": "stumble"}]));
}

#[test]
fn a_lone_file_lists_nothing_and_a_broken_manifest_refuses() {
    let folder = Folder::of("nightwatch");
    folder.write("mien.json", "");
    let mut editor = folder.editor();
    let refusal = editor.apply(naming::rename(&editor, &state().of("chasing"), "running").unwrap()).unwrap_err();
    assert!(refusal.contains("mien.json") && editor.unsaved().is_empty(), "{refusal}");

    editor.apply(Change::new("Delete").delete(Path::new("mien.json"))).unwrap();
    rename(&mut editor, state(), "chasing", "running");
    assert!(editor.project().manifest().is_none() && text(&editor, WATCH).contains("running"));
}
