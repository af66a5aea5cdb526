//! Tuning, importing and exporting.

use std::path::Path;

use egui::{Key, Modifiers};
use mien_editor::{Change, naming};
use mien_program::defs::Namespace;
use mien_program::files::format::Kind;

use super::casts::drop_file;
use super::driver::{Driver, key_event};
use super::{Launch, User, Window};
use crate::folder::Folder;

const MACHINE: &str = "wave.machine.json";
const WAVE: &str = r#"{"format": 1, "start": "a", // Kept.
    "states": {"a": {}, "waved": {"end": true, "tags": ["warm"]}, "gone": {"end": true}},
    "transitions": {"wave": {"from": "a", "to": "waved", "weights": {"extraversion": 1}},
        "go": {"from": "a", "to": "gone", "base": 0.5, "locked": true}}}"#;

fn folder() -> Folder {
    let folder = Folder::of("starter");
    folder.write(MACHINE, WAVE);
    folder
}

fn open_machine(folder: &Folder) -> Window {
    Launch { path: Some(folder.path(MACHINE)), ..Launch::project(folder) }.start()
}

#[test]
fn a_target_is_put_in_words_and_its_weights_apply_as_one_step() {
    let folder = folder();
    let mut window = open_machine(&folder);
    window.click("Tune");
    window.click("Add a target");
    window.wait_for("The machine meets every target");
    window.choose("Trait or fact", "extraversion");
    window.fill("extraversion in target 1", "100");
    window.fill("Percentage of target 1", "80");
    window.wait_for("Target 1 is met: 67% now → 80% tuned");
    window.assert_file_has("wave.targets.json", r#"{"traits": {"extraversion": 100}, "reach": "warm", "chance": 0.8}"#);
    assert!(window.has("wave, extraversion: 1 → 2") && window.text_of(MACHINE) == WAVE);

    window.click("Apply these weights");
    window.wait_for("The machine meets every target");
    assert_eq!(window.text_of(MACHINE), WAVE.replace("\"extraversion\": 1", "\"extraversion\": 2"));
    window.command(Key::Z);
    assert_eq!(window.text_of(MACHINE), WAVE);
}

#[test]
fn a_conflict_is_named_and_added_weights_can_settle_it() {
    let folder = folder();
    let targets = r#"{"format": 1, "targets": [{"traits": {"openness": 90}, "reach": "warm", "chance": 0.8},
        {"traits": {"openness": 10}, "reach": "warm", "chance": 0.4}]}"#;
    folder.write("wave.targets.json", targets);
    let mut window = open_machine(&folder);
    window.run_from_palette("Tune this machine");
    window.wait_for("Targets 1 and 2 conflict");
    assert!(window.has("Apply the nearest weights"));
    window.click("Add weights where needed");
    window.wait_for("wave, openness: new");
    assert!(window.has("Apply these weights"));
}

#[test]
fn what_is_held_still_is_named_and_its_causes_are_a_click_away() {
    let folder = folder();
    folder.write(MACHINE, WAVE.replace(r#""to": "waved","#, r#""to": "waved", "when": "people_near < 1","#));
    folder.write("wave.goal.json", r#"{"format": 1, "machine": "wave"}"#);
    folder.write("waver.character.json", r#"{"format": 1, "standing_goals": ["wave"]}"#);
    folder.write("wave.targets.json", r#"{"format": 1, "targets": [{"reach": "warm", "chance": 0.8}]}"#);
    let mut window = open_machine(&folder);
    window.run_from_palette("Tune this machine");
    window.wait_for("Held still: people_near.");
    window.click("What can change that?");
    window.wait_for(r#""people_near" is held still, though the world can change it."#);
    window.click("Hide the causes");
    window.wait_for("Held still: people_near.");
}

#[test]
fn targets_stay_with_their_machine_through_renames() {
    let folder = folder();
    folder.write("wave.targets.json", r#"{"format": 1, "targets": [{"reach": "warm", "chance": 1}]}"#);
    let mut editor = folder.editor();
    for kind in [Kind::Machine, Kind::Targets] {
        editor.apply(naming::rename(&editor, &Namespace::Asset(kind).of("wave"), "hail").unwrap()).unwrap();
        assert_eq!(editor.diagnostics(), []);
        editor.undo();
    }
    let mut window = open_machine(&folder);
    window.run_from_palette("waved");
    window.click("warm");
    window.enter("kind");
    window.assert_file_has("wave.targets.json", "\"kind\"");
    window.assert_file_has(MACHINE, "[\"kind\"]");
}

#[test]
fn a_dropped_diagram_shows_its_report_and_becomes_a_machine_in_one_step() {
    let (folder, diagram) = (folder(), "stateDiagram-v2\n a --> b: 30%\n a --> c: n < 3\n");
    std::fs::write(folder.beside("plan.mmd"), diagram).unwrap();
    let mut window = open_machine(&folder);
    drop_file(&mut window, folder.beside("plan.mmd"));
    window.wait_for("Line 3: The label \"n < 3\"");
    window.click("Add to the project");
    window.assert_file_has("plan.machine.json", r#""to": "c", "base": 0.7"#);
    window.command(Key::Z);
    assert!(window.editor().document(Path::new("plan.machine.json")).is_none());
}

#[test]
fn a_diagrams_labels_become_events_once_the_user_says_so() {
    let folder = folder();
    std::fs::write(folder.beside("plan.mmd"), "stateDiagram-v2\n [*] --> a\n a --> b: noise\n").unwrap();
    let mut window = open_machine(&folder);
    drop_file(&mut window, folder.beside("plan.mmd"));
    window.wait_for("Line 3: The label \"noise\" is taken as a name");
    window.start_with_a_click("Events to wait for");
    window.wait_for("Everything was carried over");
    window.click("Add to the project");
    window.assert_file_has("plan.machine.json", r#""on": "noise""#);
}

#[test]
fn a_dropped_matrix_becomes_a_machine_once_its_encoding_is_chosen() {
    let (folder, matrix) = (folder(), ",Сон,Еда\nСон,0.25,0.75\nЕда,1,0\n");
    std::fs::write(folder.beside("day.csv"), encoding_rs::WINDOWS_1251.encode(matrix).0).unwrap();
    let mut window = open_machine(&folder);
    drop_file(&mut window, folder.beside("day.csv"));
    window.wait_for("In day.csv, line 1 is not UTF-8");
    assert!(!window.has("Add to the project"));
    window.choose("Encoding", "Cyrillic (windows-1251)");
    window.wait_for("States: Сон, Еда");
    window.click("Add to the project");
    window.assert_file_has("day.machine.json", r#""to": "Еда", "base": 0.75"#);
}

#[test]
fn a_typed_path_to_a_faulty_diagram_says_where() {
    let folder = folder();
    std::fs::write(folder.beside("plan.txt"), "digraph {\n a -> }").unwrap();
    let mut window = open_machine(&folder);
    window.run_from_palette("Import machine");
    window.write(&folder.beside("plan.txt").to_string_lossy());
    window.send([key_event(Key::Enter, true, Modifiers::NONE)]);
    window.wait_for("Line 2: Expected a name");
    assert!(!window.has("Add to the project"));
}

#[test]
fn each_export_is_saved_but_never_over_a_project_file() {
    let folder = folder();
    let mut window = open_machine(&folder);
    let formats =
        [("PRISM", "prism", "dtmc"), ("DOT", "dot", "digraph"), ("Mermaid", "mmd", "-->"), ("SVG", "svg", "<svg")];
    for (title, extension, mark) in formats {
        window.run_from_palette(&format!("Export as {title}"));
        window.wait_for("Browse");
        window.click("Save");
        assert!(folder.read(format!("wave.{extension}")).contains(mark));
    }
    window.run_from_palette("Export as DOT");
    window.wait_for("Replace");
    window.fill("Path", MACHINE);
    assert!(window.label("That is the name of a project's own file").is_some() && folder.read(MACHINE) == WAVE);
}

#[test]
fn a_stale_target_is_an_error_that_holds_back_no_run() {
    let folder = folder();
    folder.write("wave.targets.json", r#"{"format": 1, "targets": [{"reach": "warm", "chance": 1}]}"#);
    let mut editor = folder.editor();
    editor.apply(Change::new("Untag").write(Path::new(MACHINE), WAVE.replace("warm", "cold"))).unwrap();
    assert!(editor.diagnostics_in(Path::new("wave.targets.json"))[0].is_error());
    assert!(editor.runnable().machines.get("wave").unwrap().marked("cold").contains(&true));
}
