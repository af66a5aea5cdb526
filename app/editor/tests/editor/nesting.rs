use std::collections::BTreeSet;
use std::path::Path;

use mien_base::ids::{Id, StateId};
use mien_base::random::Rng;
use mien_editor::graph_document::{GraphDocument, PartSet};
use mien_editor::machine::MachinePartKind::{self, Anywhere, State, Transition};
use mien_editor::machine::{ANYWHERE, MachineDocument};
use mien_editor::{Change, ProjectEditor, assets, naming};
use mien_program::defs::Namespace;
use serde_json::{Value, json};

use super::{drawing, text};
use crate::folder::{Folder, texts};

const FILE: &str = "m.machine.json";

fn open(folder: &Folder) -> ProjectEditor {
    let mut editor = folder.editor();
    let machine = json!({
        "start": "calm",
        "states": {
            "calm": {"start": "walking", "tags": ["safe"]}, "walking": {"in": "calm"}, "resting": {"in": "calm"},
            "looking": {}, "done": {"end": true}
        },
        "transitions": {
            "walk": {"from": "walking", "to": "resting"},
            "get up": {"from": "resting", "to": "walking", "after": 2},
            "hear": {"from": "calm", "to": "looking", "on": "touched"},
            "look": {"from": "looking", "to": "calm"},
            "give up": {"anywhere": true, "to": "done", "on": "failed"}
        },
        "assume": {"touched": 0.2, "failed": 0.05, "get up": 0.8}
    });
    editor.apply(Change::new("Write").write(Path::new(FILE), assets::file_text(machine))).expect("a new file");
    editor
}

fn states(names: &[&str]) -> PartSet<MachinePartKind> {
    names.iter().map(|&name| (State, name.to_owned())).collect()
}

/// Applies a change, which must leave no error, and returns the file.
#[track_caller]
fn after(editor: &mut ProjectEditor, change: impl FnOnce(&MachineDocument<'_>) -> Change) -> Value {
    let (before, change) = (text(editor, FILE), change(&drawing(editor, FILE)));
    editor.apply(change.clone()).expect("an edit");
    let errors: Vec<_> = editor.diagnostics().iter().filter(|found| found.is_error()).collect();
    assert!(errors.is_empty(), "{errors:?} after {change:?} on {before}");
    text(editor, FILE).parse().expect("plain JSON")
}

fn id(drawing: &MachineDocument<'_>, name: &str) -> StateId {
    drawing.machine.states.id(name).expect("a state")
}

/// Each state that a run can be in, with where its transitions lead.
fn offers(editor: &ProjectEditor) -> BTreeSet<(String, String)> {
    let machine = drawing(editor, FILE).machine;
    let name = |state| machine.states.name(state).to_string();
    machine.offers().map(|(state, transition)| (name(state), name(machine.transitions[transition].to))).collect()
}

#[test]
fn deleting_hands_on_the_start_and_takes_contents_and_chances_along() {
    let folder = Folder::of("starter");
    let mut editor = open(&folder);
    let file = after(&mut editor, |drawing| drawing.delete(&states(&["walking"])));
    assert_eq!(
        (&file["states"]["calm"]["start"], &file["assume"]),
        (&json!("resting"), &json!({"touched": 0.2, "failed": 0.05}))
    );
    let file = after(&mut editor, |drawing| drawing.delete(&states(&["resting"])));
    assert_eq!(file["states"]["calm"], json!({"tags": ["safe"]}));
    editor.undo();
    let file = after(&mut editor, |drawing| drawing.delete(&states(&["calm"])));
    assert_eq!((&file["start"], &file["states"]), (&json!("looking"), &json!({"looking": {}, "done": {"end": true}})));
    let file = after(&mut editor, |drawing| drawing.delete(&PartSet::from([(Anywhere, ANYWHERE.to_owned())])));
    assert_eq!([&file["transitions"], &file["assume"]], [&json!({}); 2]);
}

#[test]
fn a_copy_of_a_parent_has_its_own_states_and_a_copy_of_a_child_stays_within() {
    let folder = Folder::of("starter");
    let mut editor = open(&folder);
    let duplicate = |parts: PartSet<_>| {
        move |drawing: &MachineDocument<'_>| drawing.paste("Paste", &drawing.copy(&parts), None).expect("a paste").0
    };
    let file = after(&mut editor, duplicate(states(&["calm"])));
    assert_eq!([&file["states"]["calm 2"]["start"], &file["states"]["resting 2"]["in"]], ["walking 2", "calm 2"]);
    assert_eq!(file["transitions"]["walk 2"], json!({"from": "walking 2", "to": "resting 2"}));
    assert_eq!(after(&mut editor, duplicate(states(&["resting"])))["states"]["resting 3"], json!({"in": "calm"}));
    let file = after(&mut editor, duplicate(PartSet::from([(Transition, "give up".to_owned())])));
    assert_eq!(file["transitions"]["give up 2"], file["transitions"]["give up"]);
}

#[test]
fn grouping_and_ungrouping_change_nothing_that_is_offered() {
    let folder = Folder::of("starter");
    let mut editor = open(&folder);
    let original = offers(&editor);
    let file =
        after(&mut editor, |drawing| drawing.group(&states(&["calm", "resting", "looking"])).expect("a group").0);
    assert_eq!(
        (&file["states"]["group 1"], &file["states"]["resting"]),
        (&json!({"start": "walking"}), &json!({"in": "calm"}))
    );
    assert_eq!(offers(&editor), original);
    let file = after(&mut editor, |drawing| drawing.ungroup("calm").expect("a parent").0);
    assert_eq!(
        (&file["start"], &file["states"]["resting"]),
        (&json!("walking"), &json!({"in": "group 1", "tags": ["safe"]}))
    );
    assert_eq!(offers(&editor), original);
}

#[test]
fn nesting_gives_a_new_parent_a_start_and_mends_the_old_one() {
    let folder = Folder::of("starter");
    let mut editor = open(&folder);
    let file = after(&mut editor, |drawing| drawing.nest(&[id(drawing, "walking")], Some(id(drawing, "looking"))));
    assert_eq!([&file["states"]["calm"]["start"], &file["states"]["looking"]["start"]], ["resting", "walking"]);
}

#[test]
fn no_series_of_gestures_leaves_an_error_and_undo_gives_the_original() {
    for seed in 0..10 {
        let (folder, mut random) = (Folder::of("starter"), Rng::new(seed, &["nesting"]));
        let mut editor = open(&folder);
        let original = texts(&editor);
        let mut steps = 0;
        for _ in 0..30 {
            let drawing = drawing(&editor, FILE);
            let all = &drawing.machine.states;
            let [one, other] = [0; 2].map(|_| StateId::new(random.below(all.len())));
            let (name, both) = (&**all.name(one), states(&[all.name(one), all.name(other)]));
            let is_shallow = all.ids().all(|state| drawing.machine.lineage(state).count() < 4);
            let nested = &[one, StateId::new(random.below(all.len()))][..1 + random.below(2)];
            let may_hold = drawing.possible_parents(nested).contains(&&**all.name(other));
            let change = match random.below(8) {
                0 if is_shallow => drawing.group(&both).map(|(change, _)| change),
                1 => drawing.ungroup(name).map(|(change, _)| change),
                2 if is_shallow && may_hold => Some(drawing.nest(nested, Some(other))),
                3 => Some(drawing.nest(nested, None)),
                4 if all.ids().any(|state| !drawing.machine.is_within(state, one)) => {
                    Some(drawing.delete(&states(&[name])))
                }
                5 => drawing.paste("Paste", &drawing.copy(&both), None).map(|(change, _)| change),
                6 => Some(drawing.connect(&(State, name.to_owned()), all.name(other)).0),
                _ => naming::rename(&editor, &Namespace::State("m".into()).of(name), &format!("s{steps}")).ok(),
            };
            if let Some(change) = change {
                after(&mut editor, |_| change);
                steps += 1;
            }
        }
        assert!(steps > 15);
        while texts(&editor) != original {
            assert!(editor.undo().is_some(), "seed {seed}");
        }
    }
}
