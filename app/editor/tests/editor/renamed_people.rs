use std::collections::BTreeMap;
use std::path::Path;

use mien_editor::{Change, ProjectEditor, naming};
use mien_json::{Edit, Pointer};
use mien_program::defs::Namespace;
use mien_sim::scene::{Scene, Setup};
use mien_sim::simulation::{Input, Simulation};
use serde_json::json;

use crate::folder::{Folder, texts};

/// They keep the order of the names, which settles ties.
const RENAMES: [(&str, &str); 3] = [("Odile", "Olga"), ("regular", "toper"), ("walk-in", "wanderer")];

fn rename(editor: &mut ProjectEditor, (old, new): (&str, &str)) {
    editor
        .apply(naming::rename(editor, &Namespace::Person("tavern".into()).of(old), new).expect("a free name"))
        .expect("an edit");
}

/// The trace of so many ticks, with everyone under their first name.
fn play(simulation: &mut Simulation, ticks: usize) -> String {
    let mut trace = String::new();
    for _ in 0..ticks {
        simulation.step();
        trace.extend(simulation.trace().map(|line| line.to_string()).filter(|line| !line.contains("reload")));
    }
    RENAMES.iter().fold(trace, |trace, (old, new)| trace.replace(new, old))
}

fn start(editor: &ProjectEditor) -> Simulation {
    Simulation::new(editor.runnable().clone(), Setup::default())
}

fn people(scene: &Scene) -> BTreeMap<String, String> {
    let person = |id| (scene.people.seed_name(id).to_string(), format!("{:?}", scene.people[id].personality));
    scene.people.ids().map(person).collect()
}

#[test]
fn renamed_people_live_the_same_evening_in_later_runs() {
    let folder = Folder::of("tavern");
    let mut editor = folder.editor();
    let (original, evening) = (texts(&editor), play(&mut start(&editor), 1500));
    RENAMES.into_iter().for_each(|names| rename(&mut editor, names));
    assert!(editor.save_all().is_empty() && editor.diagnostics().is_empty());
    let mut renamed = start(&folder.editor());
    assert!(play(&mut renamed, 1500) == evening);
    assert!(["Olga", "toper 1", "wanderer 1"].iter().all(|name| renamed.scene().people.id(name).is_some()));
    RENAMES.into_iter().for_each(|(old, new)| rename(&mut editor, (new, old)));
    assert_eq!(texts(&editor), original);
}

#[test]
fn renamed_people_carry_on_in_a_running_scene_and_those_who_left_stay_away() {
    // In the middle of the evening, and after everyone has gone home.
    for ticks in [900, 13_000] {
        let mut editor = Folder::of("tavern").editor();
        let mut renamed = start(&editor);
        play(&mut renamed, ticks);
        let mut reloaded = renamed.clone();
        reloaded.apply(&Input::Reload { program: editor.runnable().clone(), renames: Default::default() });
        RENAMES.into_iter().for_each(|names| rename(&mut editor, names));
        renamed.apply(&editor.take_reload().unwrap());
        assert_eq!(people(renamed.scene()), people(reloaded.scene()));
        assert_eq!(renamed.scene().people.id("toper 1").is_some(), ticks == 900);
        assert!(play(&mut renamed, 900) == play(&mut reloaded, 900));
    }
}

#[test]
fn a_copy_of_a_renamed_crowd_or_a_new_one_with_its_old_name_is_other_people() {
    let mut editor = Folder::of("tavern").editor();
    rename(&mut editor, ("regular", "toper"));
    let before = people(start(&editor).scene());
    let crowds = [("copy", json!("regular")), ("regular", json!(null))].map(|(name, seed_name)| {
        let mut crowd = json!({"count": 3, "types": {"patron": 1}, "seed_name": seed_name});
        crowd.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        Edit::Set(Pointer::to(["crowds", name]), crowd)
    });
    editor.apply(Change::new("Add").edit(Path::new("scenarios/tavern.scenario.json"), crowds)).unwrap();
    let after = people(start(&editor).scene());
    assert!(after.len() == before.len() + 6 && before.iter().all(|(name, traits)| after[name] == *traits));
}
