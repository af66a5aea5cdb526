use std::collections::BTreeSet;
use std::path::Path;

use mien_base::random::Rng;
use mien_editor::graph_document::GraphDocument;
use mien_editor::machine::{MachinePart, MachinePartKind};
use mien_editor::{Change, ProjectEditor, assets, naming};
use mien_json::{Edit, Pointer};
use mien_program::defs::Namespace;
use mien_program::files::format::Kind;
use serde_json::json;

use super::{base_in, drawing, greet_base, text};
use crate::folder::{Folder, REACT, SMALL_TALK, texts};

const NAMES: [&str; 8] = ["Zoë", "挨拶する", "Walk away", "note", "a \"b\" \\ c", "near", "x.y", "//"];

fn parts(parts: &[(MachinePartKind, &str)]) -> BTreeSet<MachinePart> {
    parts.iter().map(|&(sort, name)| (sort, name.to_owned())).collect()
}

/// An edit such as the window makes, wrong ones included.
fn random_change(editor: &ProjectEditor, random: &mut Rng) -> Result<Change, String> {
    let file = [REACT, SMALL_TALK][random.below(2)];
    let (drawing, name) = (drawing(editor, file), NAMES[random.below(NAMES.len())]);
    let mut any = |names: Vec<&str>| names.get(random.below(names.len())).map_or(name, |name| name).to_owned();
    let (from, to) = (any(drawing.machine.states.names().collect()), any(drawing.machine.states.names().collect()));
    let transition = any(drawing.machine.transitions.names().collect());
    let behaviour = any(editor.project().of_kind(Kind::Behaviour).map(|document| &**document.name()).collect());
    let (chosen, at) = (
        parts(&[(MachinePartKind::State, &from), (MachinePartKind::Transition, &transition)]),
        [random.between(-500.0, 500.0) as f32, 0.0],
    );
    let set = |key: &str, value| {
        Change::new("Set").edit(Path::new(file), [Edit::Set(Pointer::to(["transitions", &transition, key]), value)])
    };
    Ok(match random.below(13) {
        0 => drawing.add_state(name, at, false, Some(&(MachinePartKind::State, from)), None),
        1 => drawing.connect(&(MachinePartKind::State, from), &to).0,
        2 => drawing.delete(&chosen),
        3 => drawing.move_parts("Move", [((MachinePartKind::State, from), at)]),
        4 => drawing.paste("Paste", &drawing.copy(&chosen), None).ok_or("nothing to paste")?.0,
        5 => drawing.add_note(name, at).0,
        6 => set("base", json!(random.between(-1.0, 2.0))),
        7 => set("when", json!(name)),
        8 => set("to", json!(name)),
        9 => naming::rename(editor, &Namespace::State(drawing.document.name().clone()).of(&from), name)?,
        10 => naming::rename(editor, &Namespace::Asset(Kind::Behaviour).of(&behaviour), name)?,
        11 => assets::create(editor.project(), Kind::ALL[1 + random.below(7)], name)?.0,
        _ => assets::duplicate(editor.project(), drawing.document).0,
    })
}

#[test]
fn after_any_edits_saving_loads_the_same_and_undoing_gives_the_original() {
    for seed in 0..12 {
        let (folder, mut random) = (Folder::of("square"), Rng::new(seed, &["edits"]));
        let mut editor = folder.editor();
        let original = texts(&editor);
        for _ in 0..40 {
            match random.below(8) {
                0 => _ = editor.undo(),
                1 => _ = editor.redo(),
                _ => _ = random_change(&editor, &mut random).and_then(|change| editor.apply(change)),
            }
            assert!(
                editor.project().documents().all(|document| document.root().is_some()),
                "seed {seed} broke the syntax"
            );
        }
        let edited = texts(&editor);
        assert_ne!(edited, original);
        assert!(editor.save_all().is_empty());
        assert_eq!(texts(&folder.editor()), edited, "seed {seed}");
        while editor.undo().is_some() {}
        assert!(editor.save_all().is_empty());
        assert_eq!(texts(&folder.editor()), original, "seed {seed}");
    }
}

#[test]
fn a_gesture_is_one_step_and_one_that_changes_nothing_is_none() {
    let mut editor = Folder::of("square").editor();
    editor.apply(greet_base(1.0)).unwrap();
    [1.5, 2.0].into_iter().for_each(|base| editor.preview(greet_base(base)).unwrap());
    editor.apply(greet_base(2.5)).unwrap();
    editor.preview(greet_base(9.0)).unwrap();
    editor.apply(greet_base(2.5)).unwrap();
    editor.preview(greet_base(7.0)).unwrap();
    editor.abort_gesture();
    assert_eq!(base_in(editor.runnable()), 2.5);
    let bases: Vec<_> = std::iter::from_fn(|| editor.undo().map(|_| base_in(editor.draft()))).collect();
    assert_eq!(bases, [1.0, 0.0]);
}

#[test]
fn a_copy_pasted_into_another_file_is_independent_of_its_source() {
    let mut editor = Folder::of("square").editor();
    let source = text(&editor, REACT);
    let copied = drawing(&editor, REACT)
        .copy(&parts(&[(MachinePartKind::State, "noticed"), (MachinePartKind::State, "greeted")]));
    let (change, pasted) = drawing(&editor, SMALL_TALK).paste("Paste", &copied, Some([0.0, 400.0])).unwrap();
    editor.apply(change).unwrap();
    assert_eq!(
        pasted,
        parts(&[
            (MachinePartKind::State, "noticed 2"),
            (MachinePartKind::State, "greeted"),
            (MachinePartKind::Transition, "greet 2")
        ])
    );
    assert!(
        text(&editor, SMALL_TALK).contains(r#""greet 2": {"from": "noticed 2", "to": "greeted", "do": "greet_user""#)
    );
    editor
        .apply(drawing(&editor, SMALL_TALK).set(
            "Change",
            &(MachinePartKind::Transition, "greet 2".into()),
            "do",
            "wave",
        ))
        .unwrap();
    assert_eq!(text(&editor, REACT), source);
}

#[test]
fn deleting_the_start_takes_its_transitions_and_names_another() {
    let mut editor = Folder::of("square").editor();
    editor.apply(drawing(&editor, SMALL_TALK).delete(&parts(&[(MachinePartKind::State, "noticed")]))).unwrap();
    let machine = drawing(&editor, SMALL_TALK).machine;
    assert_eq!((machine.start, machine.transitions.len()), (machine.states.id("near"), 5));
    assert!(editor.diagnostics().is_empty() && !text(&editor, SMALL_TALK).contains("noticed"));
}
