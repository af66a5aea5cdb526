//! The forms for the contract with a game, for its actions' steps, and for the renames that saved games follow.

use egui::Key;
use serde_json::{Value, json};

use super::driver::Driver;
use super::{Launch, User, Window, open};
use crate::folder::Folder;

const WATCH: &str = "machines/watch.machine.json";

#[track_caller]
fn file(window: &Window, path: &str) -> Value {
    let errors: Vec<_> = window.editor().diagnostics().iter().filter(|found| found.is_error()).collect();
    assert!(errors.is_empty(), "{errors:?}");
    window.text_of(path).parse().expect("plain JSON")
}

#[test]
fn a_contract_is_written_without_json() {
    let folder = Folder::of("starter");
    let mut window = open(&folder);
    window.click("Project settings");
    window.click("Add a fact");
    window.enter("locked");
    window.click("Close locked");
    window.click("Add an action");
    window.enter("unlock");
    for (name, kind) in [("force", None), ("quietly", Some("True or false")), ("tool", Some("A text"))] {
        window.click("Add an argument");
        window.enter(name);
        kind.into_iter().for_each(|kind| window.choose(&format!("Type of {name}"), kind));
    }
    window.fill("Default of force", "20");
    window.click("Default of quietly");
    window.fill("Default of tool", "pick");
    for name in ["opened", "jammed"] {
        window.click("Add a result");
        window.enter(name);
    }
    window.fill("Weight of opened", "3");
    assert!(window.has("Ends opened, 75%"));
    window.fill("Takes", "2");
    window.fill("Chance of failing", "0.2");
    assert!(window.has("With no game it takes 2 s: opened 60%, jammed 20%, fails 20%."));
    window.choose("Add to facts that it sets", "locked");
    window.choose("Add to events that it sends", "creak");

    let arguments = json!({"force": 20, "quietly": true, "tool": "pick"});
    let unlock = json!({"arguments": arguments, "results": {"opened": 3, "jammed": 1}, "seconds": 2, "fails": 0.2});
    let manifest = file(&window, "mien.json");
    assert_eq!(manifest["game"], json!({"actions": {"unlock": unlock}, "facts": ["locked"], "events": ["creak"]}));
    assert_eq!(manifest["renamed"], Value::Null);
}

#[test]
fn an_action_is_found_and_renamed_with_its_parts_and_an_entry_of_the_renames_is_removed() {
    let folder = Folder::of("nightwatch");
    let mut window = Launch { size: egui::vec2(1400.0, 1000.0), ..Launch::project(&folder) }.start();
    window.run_from_palette("arrest action");
    window.fill("Name of result held", "held fast");
    window.fill("Name of argument grip", "strength");
    window.fill("Name", "seize");
    let transitions = &file(&window, WATCH)["transitions"];
    let step = json!({"type": "action", "action": "seize", "with": {"strength": "conscientiousness"}});
    assert_eq!(transitions["grab"]["do"], json!([step]));
    assert_eq!(transitions["arrest"]["when"], "result(seize, `held fast`)");

    assert!(window.has("Result of arrest: held → held fast") && window.has("Action: arrest → seize"));
    window.click("Remove the rename of held to held fast");
    assert_eq!(file(&window, "mien.json")["renamed"], json!([{"kind": "action", "from": "arrest", "to": "seize"}]));
}

#[test]
fn a_step_asks_for_an_action_with_its_arguments_and_can_declare_one() {
    const TASK: &str = "task.behaviour.json";
    let folder = Folder::of("nightwatch");
    folder.replace("mien.json", r#""grip": 50"#, r#""grip": 50, "shout": "Halt""#);
    folder.write(TASK, r#"{"format": 1, "steps": []}"#);
    let mut window = Launch { path: Some(folder.path(TASK)), ..Launch::project(&folder) }.start();
    window.choose("Add a step", "Game action");
    window.choose("Target", "trail");
    window.fill("with grip", "openness / 2");
    window.fill("with shout", "12");
    window.click("Until");
    for (begun, then) in [("resul", "("), ("arres", ", "), ("slipp", ")")] {
        window.write(begun);
        if begun == "arres" {
            window.click("arrest");
        } else {
            window.press(Key::Tab);
        }
        window.write(then);
    }
    window.press(Key::Enter);
    let (with, until) = (json!({"grip": "openness / 2", "shout": "12"}), "result(arrest, slipped)");
    let step = json!({"type": "action", "action": "arrest", "target": "trail", "with": with, "until": until});
    assert_eq!(file(&window, TASK)["steps"], json!([step]));

    window.choose("Action", "unlock");
    assert_eq!(file(&window, TASK)["steps"][0].get("with"), None);
    assert_eq!(file(&window, "mien.json")["game"]["actions"]["unlock"], json!({}));
    window.click("Open the action unlock");
    assert!(window.has("Close unlock"));
}

#[test]
fn a_result_is_assumed_and_a_machine_that_reads_one_has_odds() {
    let folder = Folder::of("nightwatch");
    let grab = json!({"from": "a", "to": "b", "do": [{"type": "action", "action": "arrest"}]});
    let end = |to, when| json!({"from": "b", "to": to, "when": when});
    let machine = json!({
        "format": 1,
        "start": "a",
        "states": {"a": {}, "b": {}, "won": {"end": true}, "lost": {"end": true}},
        "transitions": {"grab": grab, "win": end("won", "result(arrest, held)"), "lose": end("lost", "not result(arrest, held)")},
    });
    folder.write("m.machine.json", machine.to_string());
    let mut window = Launch { path: Some(folder.path("m.machine.json")), ..Launch::project(&folder) }.start();
    window.click("result(arrest, held)");
    assert_eq!(file(&window, "m.machine.json")["assume"], json!({"result(arrest, held)": true}));
    window.click("Analysis");
    window.wait_for("From 10,000 sampled runs");
    let won = window.label("won, ").unwrap();
    assert!(won.starts_with("won, 89.") || won.starts_with("won, 90."), "{won}");

    window.run_from_palette("held result");
    window.fill("Name of result held", "kept");
    assert_eq!(file(&window, "m.machine.json")["assume"], json!({"result(arrest, kept)": true}));
}
