//! Triggers, nested states and steps in place, on a machine's canvas and in its inspector.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::{Value, json};

use super::driver::Driver;
use super::{Launch, User, Window};
use crate::folder::Folder;

const FILE: &str = "m.machine.json";

fn open(folder: &Folder) -> Window {
    let machine = json!({
        "format": 1,
        "start": "calm",
        "states": {"calm": {"start": "walking"}, "walking": {"in": "calm"}, "resting": {"in": "calm"}, "looking": {}, "done": {"end": true}},
        "transitions": {
            "walk": {"from": "walking", "to": "resting", "base": 1, "do": [{"type": "wander"}, {"type": "wait"}]},
            "get up": {"from": "resting", "to": "walking", "base": 3},
            "tire": {"from": "calm", "to": "done", "base": 1},
            "hear": {"from": "calm", "to": "looking", "on": "touched", "base": 3},
            "flee": {"from": "calm", "to": "done", "on": "touched", "base": 1},
            "look": {"from": "looking", "to": "calm", "after": 3}
        },
        "assume": {"look": 0.5},
        "layout": {"walking": [0, 0], "resting": [360, 0], "looking": [0, 300], "done": [360, 300]}
    });
    folder.write(FILE, mien_json::pretty(&machine));
    Launch { path: Some(folder.path(FILE)), ..Launch::project(folder) }.start()
}

#[track_caller]
fn file(window: &Window) -> Value {
    let errors: Vec<_> = window.editor().diagnostics().iter().filter(|found| found.is_error()).collect();
    assert!(errors.is_empty(), "{errors:?}");
    window.text_of(FILE).parse().expect("plain JSON")
}

fn select(window: &mut Window, transition: &str) {
    window.click(&window.label(&format!("Transition {transition},")).expect("a transition"));
}

#[test]
fn a_label_gives_the_trigger_the_action_and_the_chance_among_its_rivals() {
    let folder = Folder::of("starter");
    let mut window = open(&folder);
    for words in ["on touched", "after 3 s", "wander, wait"] {
        assert!(window.shows(words), "{words}");
    }
    for label in ["walk, 50%", "get up, 75%", "tire, 25–50%", "hear, 75%", "flee, 25%", "look, 100%"] {
        assert!(window.has(&format!("Transition {label}")), "{label}");
    }
    select(&mut window, "tire");
    window.fill("Multiplier", "3");
    assert!(window.has("Why 75% in “walking”?") && window.has("(1 base) × 3 = 3.00, of 4.00 in all"));
    window.run_from_palette("Show heat grid");
    assert!(window.has("Heat of tire, in walking"));
}

#[test]
fn a_shared_transition_shows_its_chance_in_the_state_that_the_character_is_in() {
    let folder = Folder::of("starter");
    let mut window = open(&folder);
    select(&mut window, "tire");
    window.choose("Add a step", "Wait");
    window.click_at(window.within("Canvas", 0.05, 0.05));
    window.click("On noticing someone");
    window.click("Restart");
    window.wait_seconds(0.5);
    window.click("Fold calm");
    assert!(window.shows("at walking") && window.has("Transition tire, 50%"));
}

#[test]
fn a_trigger_is_changed_and_its_assumed_chance_goes_with_it() {
    let folder = Folder::of("starter");
    let mut window = open(&folder);
    select(&mut window, "look");
    window.fill("Delay (s)", "2 + fatigue");
    window.fill("Chance of look", "0.25");
    assert!(window.shows("after (2 + fatigue) s"));
    assert_eq!(file(&window)["assume"], json!({"look": 0.25}));
    window.choose("Trigger", "An event");
    window.choose("On", "entered_view");
    window.fill("Only when", "actor_is_user");
    window.click("State the chance of entered_view");
    window.choose("From", "Anywhere");
    let written = file(&window);
    assert_eq!(
        written["transitions"]["look"],
        json!({"anywhere": true, "to": "calm", "on": "entered_view", "when": "actor_is_user"})
    );
    assert_eq!(written["assume"], json!({"entered_view": 0.5}));
    assert!(window.has("Marker for anywhere"));
}

#[test]
fn steps_are_written_in_place_and_move_into_a_new_behaviour() {
    let folder = Folder::of("starter");
    let mut window = open(&folder);
    select(&mut window, "hear");
    window.choose("Add a step", "Go to");
    let to = window.get_all_by_label("To").next().expect("the step's field").rect().center();
    window.click_at(to);
    window.enter("event_spot");
    window.fill("Until", "actor_in_view");
    window.click("Interruptible");
    let steps = json!([{"type": "go_to", "target": "event_spot", "until": "actor_in_view"}]);
    assert_eq!(file(&window)["transitions"]["hear"]["do"], steps);
    assert!(window.shows("go to event_spot"));

    window.choose("Does", "zigzag over");
    assert_eq!(
        file(&window)["transitions"]["hear"],
        json!({"from": "calm", "to": "looking", "on": "touched", "base": 3, "do": "zigzag over"})
    );
    let moved: Value = window.text_of("behaviours/zigzag over.behaviour.json").parse().unwrap();
    assert_eq!(moved, json!({"format": 1, "steps": steps, "interruptible": false}));
}

#[test]
fn states_are_grouped_folded_nested_and_ungrouped() {
    let folder = Folder::of("starter");
    let mut window = open(&folder);
    let original = window.text_of(FILE);
    window.click("State looking");
    window.click_with(window.at("State done"), egui::PointerButton::Primary, Modifiers::SHIFT);
    window.command(Key::G);
    window.enter("alert");
    let states = &file(&window)["states"];
    assert_eq!(
        [&states["looking"]["in"], &states["done"]["in"], &states["alert"]["start"]],
        ["alert", "alert", "done"]
    );

    window.click("Fold calm");
    assert!(!window.has("State walking") && window.has("Transition hear, 75%"));
    window.drag(window.at("State calm"), window.at("State calm") - vec2(0.0, 100.0));
    let layout = &file(&window)["layout"];
    assert!(layout["walking"][1] == layout["resting"][1] && layout["walking"][1].as_f64() < Some(-50.0));
    window.run_from_palette("walking state");
    assert!(window.has("Fold calm"), "going to a hidden state unfolds its parent");

    window.choose("Parent", "alert");
    assert_eq!(file(&window)["states"]["calm"]["start"], "resting");
    assert!(window.rect("State walking").top() > window.rect("State alert").bottom(), "it is moved into its box");
    window.click("State alert");
    window.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::G);
    assert_eq!(file(&window)["states"]["walking"], json!({}));
    (0..5).for_each(|_| window.command(Key::Z));
    assert_eq!(window.text_of(FILE), original);
}

#[test]
fn a_transition_is_drawn_from_anywhere_to_a_box() {
    let folder = Folder::of("starter");
    let mut window = open(&folder);
    window.double_click_at(window.at("State calm") - vec2(0.0, 200.0));
    window.enter("anywhere");
    window.drag(window.rect("Marker for anywhere").right_center(), window.at("State calm"));
    assert_eq!(file(&window)["transitions"]["to calm"], json!({"anywhere": true, "to": "calm", "base": 0.5}));
    window.click("Marker for anywhere");
    window.press(Key::Delete);
    assert!(!window.has("Marker for anywhere") && file(&window)["transitions"].get("to calm").is_none());
}

#[test]
fn no_label_of_the_examples_covers_another_or_a_state() {
    for example in ["tavern", "nightwatch"] {
        let folder = Folder::of(example);
        for machine in folder.editor().draft().machines.names() {
            let path = folder.path(format!("machines/{machine}.machine.json"));
            let window = Launch { path: Some(path), ..Launch::project(&folder) }.start();
            let parts = ["State ", "Transition "].into_iter().flat_map(|kind| {
                let labelled = window
                    .query_all_by_label_contains(kind)
                    .map(|node| (node.accesskit_node().label().unwrap_or_default(), node.rect()));
                labelled.filter(move |(label, _)| label.starts_with(kind) && !label.contains("the chance"))
            });
            let parts: Vec<_> = parts.collect();
            assert!(parts.len() > 8);
            for (index, (label, rect)) in parts.iter().enumerate() {
                let covered = parts[..index].iter().find(|(_, other)| other.intersects(*rect));
                assert!(covered.is_none(), "in {machine}, {label} covers {covered:?}");
            }
        }
    }
}
