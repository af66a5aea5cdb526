//! Flow heat, and the pages of the analysis.

use std::fs;

use egui::{Key, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use super::driver::Driver;
use super::{Launch, User, Window, open};
use crate::folder::{Folder, REACT, eventually};

/// Two drops in a row sell it, so one run in four does.
const HAGGLE: &str = r#"{"format": 1, "start": "a", "states": {"a": {}, "sold": {"end": true}, "left": {"end": true}},
    "transitions": {"lower": {"from": "a", "to": "a", "do": "lower", "when": "price > 0"},
        "leave": {"from": "a", "to": "left", "when": "price > 0"}, "buy": {"from": "a", "to": "sold", "when": "price == 0"}}}"#;

fn open_file(folder: &Folder, file: &str) -> Window {
    Launch { path: Some(folder.path(file)), ..Launch::project(folder) }.start()
}

#[track_caller]
fn wait_for_text(window: &mut Window, start: &str) {
    eventually(start, || {
        window.step();
        window.painted_text().iter().any(|text| text.galley.text().starts_with(start))
    });
}

fn read_out(window: &mut Window, chart: &str, x: f32, y: f32) -> String {
    window.click_at(window.within(chart, x, y));
    window.get_by_label(chart).accesskit_node().description().unwrap_or_default()
}

#[test]
fn flow_shows_the_uses_in_a_run_and_follows_a_slider() {
    let folder = Folder::empty();
    fs::create_dir(folder.project()).unwrap();
    folder.write("talk.machine.json", r#"{"format": 1, "start": "a", "states": {"a": {}, "z": {"end": true}}, "transitions": {
        "talk": {"from": "a", "to": "a", "weights": {"extraversion": 1}}, "go": {"from": "a", "to": "z", "weights": {"introversion": 1}}}}"#);
    let mut window = open_file(&folder, "talk.machine.json");
    window.click("Flow");
    window.fill("Extraversion value", "80");
    assert!(
        window.has("Transition talk, 4.00×")
            && window.has("Transition go, 1.00×")
            && window.has("Heat legend, from 0 to 4.00×")
    );
    window.fill("Extraversion value", "100");
    assert!(window.has("Transition talk, ∞") && window.shows("ends here 0%"));
    window.click("Chance");
    assert!(window.has("Transition talk, 100%") && window.has("Heat legend, from 0 to 100%"));
}

#[test]
fn a_large_machine_has_its_endings_solved_in_the_background() {
    let folder = Folder::empty();
    fs::create_dir(folder.project()).unwrap();
    let states: String = (0..700).map(|state| format!(r#""{state}": {{}}, "#)).collect();
    let onward: String = (1..700)
        .map(|to| format!(r#""to {to}": {{"from": "{}", "to": "{to}", "weights": {{"extraversion": 1}}}}, "#, to - 1))
        .collect();
    let quit = r#""quit": {"from": "0", "to": "z", "weights": {"introversion": 1}}"#;
    folder.write("long.machine.json", format!(r#"{{"format": 1, "start": "0", "states": {{{states} "z": {{"end": true}}}}, "transitions": {{{onward} {quit}}}}}"#));
    let mut window = open_file(&folder, "long.machine.json");
    window.run_from_palette("z");
    for _ in 0..12 {
        window.run_from_palette("Zoom in");
    }
    window.fill("Extraversion value", "70");
    wait_for_text(&mut window, "ends here 30%");
}

#[test]
fn the_odds_follow_assumptions_that_are_never_saved() {
    let folder = Folder::of("square");
    let mut window = open_file(&folder, REACT);
    window.click("Analysis");
    window.wait_for("greeted, 80.0%");
    assert!(!window.has("Heat grid"), "the plots get its room");
    window.click("Sample too");
    eventually("sampled runs", || {
        window.step();
        window.label("Gets stuck, 0.0%, 0 of 10,000").is_some()
    });
    window.click("Assumed target_sees_me");
    window.wait_for("greet, 0.00, blocked");
    assert!(window.editor().unsaved().is_empty());
    window.click("Back to the machine's own");
    window.wait_for("greet, 0.80, 80.0% from its state");
    window.command(Key::E);
    assert!(window.has("Transition greet, 80%"));
}

#[test]
fn a_state_can_be_asked_about_within_some_steps() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.run_from_palette("Work out the odds");
    window.choose("Ask about a state", "near");
    window.wait_for("Reaches near, 84.5%");
    window.click("Within");
    window.fill("Within how many transitions", "1");
    window.wait_for("Reaches talked, 0.0%");
}

#[test]
fn the_plots_read_out_an_outcome_against_traits_and_over_people() {
    let folder = Folder::of("square");
    let mut window = open_file(&folder, REACT);
    window.run_from_palette("Plot an outcome against a trait");
    window.wait_for("Ends in greeted against Extraversion");
    assert_eq!(read_out(&mut window, "Ends in greeted against Extraversion", 0.99, 0.5), "Extraversion 100: 100.0%");
    window.fill("Extraversion value", "30");
    wait_for_text(&mut window, "Anna: 30.0%");
    window.click("Two traits");
    window.choose("Trait up", "Neuroticism");
    window.wait_for("Ends in greeted against Extraversion and Neuroticism");
    let corner = read_out(&mut window, "Ends in greeted against Extraversion and Neuroticism", 0.06, 0.05);
    assert_eq!(corner, "Extraversion 0, Neuroticism 100: 0.0%");
    window.click("Spread");
    let people = window.view().scene.people.len() - 1;
    window.wait_for(&format!("Ends in greeted: how many of {people} people"));
}

#[test]
fn a_lever_leads_to_its_weight_and_hidden_parts_are_safe_from_keys() {
    let folder = Folder::of("square");
    let mut window = open_file(&folder, REACT);
    window.run_from_palette("Find what moves an outcome most");
    window.wait_for("Extraversion, trait, now 80: −20.0 if lowered, +20.0 if raised");
    window.click("greet, weight on extraversion: −13.3 if lowered, +8.9 if raised");
    assert!(window.has("Only when"));
    window.press(Key::Delete);
    assert!(window.editor().unsaved().is_empty());
}

#[test]
fn two_characters_are_told_apart() {
    let folder = Folder::of("square");
    folder.write("characters/shy.character.json", r#"{"format": 1, "traits": {"extraversion": 20}}"#);
    let mut window = open_file(&folder, REACT);
    window.run_from_palette("Can people tell them apart");
    window.choose("The other character", "shy");
    window.wait_for("greet, 50%, Anna 80%, shy 20%");
    assert!(window.has("7 runs to be 95% sure"));
    window.fill("Extraversion value", "20");
    window.wait_for("Never: they behave alike here");
}

#[test]
fn a_machine_that_changes_what_it_reads_says_so_and_is_sampled() {
    let folder = Folder::empty();
    fs::create_dir(folder.project()).unwrap();
    folder.write("mien.json", r#"{"format": 1, "facts": {"price": {"default": 2}}}"#);
    folder.write("lower.behaviour.json", r#"{"format": 1, "steps": [{"type": "add", "fact": "price", "value": -1}]}"#);
    folder.write("haggle.machine.json", HAGGLE);
    let mut window = open_file(&folder, "haggle.machine.json");
    wait_for_text(&mut window, "sampled 2");
    window.click("Analysis");
    window.wait_for("From 10,000 sampled runs");
    assert!(window.label("This machine changes price").is_some() && window.label("sold, 2").is_some());
    window.fill("Assumed price", "0");
    window.wait_for("sold, 100.0%, 10,000 of 10,000");
}

#[test]
fn a_transition_is_left_out_until_its_trigger_is_given_a_chance() {
    let folder = Folder::empty();
    fs::create_dir(folder.project()).unwrap();
    let machine = r#"{"format": 1, "start": "a", "states": {"a": {}, "done": {"end": true}, "hurt": {"end": true}},
        "transitions": {"work": {"from": "a", "to": "done", "do": [{"type": "wait"}]},
            "trip": {"anywhere": true, "to": "hurt", "on": "failed"}}}"#;
    folder.write("chore.machine.json", machine);
    let mut window = open_file(&folder, "chore.machine.json");
    window.click("Analysis");
    window.wait_for("Solved with transitions left out");
    window.wait_for("trip, 0.00, left out");
    window.click("Give one");
    window.wait_for("Solved with the stated chances");
    window.fill("Chance of failed", "0.25");
    window.wait_for("hurt, 25.0%");
    assert!(window.editor().unsaved().is_empty());
    window.click("Back to the machine's own");
    window.wait_for("Solved with transitions left out");
}

#[test]
fn a_rule_that_changes_what_is_read_is_named_and_nothing_is_called_exact() {
    let folder = Folder::empty();
    fs::create_dir(folder.project()).unwrap();
    let rules = r#"{"format": 1, "feeling": {"sale": {"then": [{"type": "add", "fact": "price", "value": -1}]}}}"#;
    folder.write("mien.json", r#"{"format": 1, "facts": {"price": {"default": 2}}}"#);
    folder.write("shop.rules.json", rules);
    folder.write("keeper.character.json", r#"{"format": 1, "rules": ["shop"]}"#);
    folder.write("haggle.machine.json", HAGGLE.replace(r#""do": "lower", "#, ""));
    let mut window = open_file(&folder, "haggle.machine.json");
    wait_for_text(&mut window, "For Anyone now, values held still");
    window.click("Analysis");
    window.wait_for("Solved with values held still");
    assert!(window.label(r#""price" is held still, though the rule "sale""#).is_some());
    window.click("One trait");
    window.wait_for("Values held still, with");
}

#[test]
fn every_page_has_room_in_a_small_window() {
    let folder = Folder::of("square");
    let mut window = Launch { size: vec2(1280.0, 720.0), ..Launch::project(&folder) }.start();
    window.click("Analysis");
    for (page, ready) in [
        ("Odds", "Reaches talked"),
        ("One trait", "Values held still, with"),
        ("Two traits", "Values held still, with"),
        ("Spread", "Values held still. Mean"),
        ("What matters", "Values held still. Anna"),
        ("Tell apart", "For an ideal"),
    ] {
        window.click(page);
        window.wait_for(ready);
        let area =
            window.rect("Odds").union(window.rect("Close the analysis")).with_max_y(window.rect("Timeline").top());
        let cut = window.painted_text().into_iter().find(|text| text.galley.elided && area.contains(text.pos));
        assert_eq!(cut.map(|text| text.galley.text().to_owned()), None, "{page}");
    }
}

#[test]
fn many_seeds_count_the_runs_in_which_something_happens_and_lead_to_one() {
    let folder = Folder::of("starter");
    let mut window = open(&folder);
    window.run_from_palette("Run many seeds");
    for outcome in ["time > 1", "time < 0"] {
        window.choose("Add an outcome", outcome);
    }
    window.fill("How many seeds", "100000");
    window.fill("Seconds for each seed", "86400");

    window.click("Run the seeds");
    window.click("Cancel");
    window.fill("How many seeds", "4");
    window.fill("Seconds for each seed", "2");
    window.click("Run the seeds");
    window.wait_for("time < 0, 0.0%, 0 of 4, 0.0–49.0%");
    assert!(window.has("time > 1, 100.0%, 4 of 4, 51.0–100.0%"));
    window.wait_seconds(1.0);
    window.click(&format!("Watch seed {}", window.view().scene.seed));
    assert_eq!(window.view().tick, 0);
}
