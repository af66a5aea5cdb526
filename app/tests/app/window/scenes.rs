//! The forms and the stage for whole scenes: parameters, lines, events, arrivals, paths and queues.

use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use mien_program::defs::LineDef;
use serde_json::{Value, json};

use super::driver::Driver;
use super::{Launch, User, Window, open};
use crate::folder::Folder;

const STAGE: &str = "scenarios/stage.scenario.json";
const PATROL: &str = "behaviours/patrol.behaviour.json";
const WATCH: &str = "machines/watch.machine.json";

fn open_at(folder: &Folder, file: &str) -> Window {
    Launch { path: Some(folder.path(file)), ..Launch::project(folder) }.start()
}

#[track_caller]
fn file(window: &Window, path: &str) -> Value {
    let errors: Vec<_> = window.editor().diagnostics().iter().filter(|found| found.is_error()).collect();
    assert!(errors.is_empty(), "{errors:?}");
    window.text_of(path).parse().expect("plain JSON")
}

/// Clicks the last of several things with one label.
fn click_last(window: &mut Window, label: &str) {
    let pos = window.get_all_by_label(label).last().expect("a widget").rect().center();
    window.click_at(pos);
}

#[test]
fn a_parameter_is_completed_checked_given_and_renamed_everywhere() {
    let folder = Folder::of("nightwatch");
    let mut window = open_at(&folder, PATROL);
    click_last(&mut window, "Until");
    window.write("distance(route) > pau");
    window.press(Key::Tab);
    window.press(Key::Enter);
    click_last(&mut window, "Name");
    window.command(Key::A);
    window.enter("rest time");
    assert_eq!(file(&window, PATROL)["steps"][1]["until"], "distance(route) > `rest time`");
    window.assert_file_has(WATCH, r#""rest time": "2 + carelessness / 10""#);

    window.run_from_palette("watch machine");
    window.run_from_palette("west round transition");
    window.choose("with route", "east round");
    window.fill("with rest time", "1 + fatigue");
    assert_eq!(
        file(&window, WATCH)["transitions"]["west round"]["with"],
        json!({"route": "east round", "rest time": "1 + fatigue"})
    );
    window.click("Write steps in place of the behaviour");
    assert_eq!(
        file(&window, WATCH)["transitions"]["west round"],
        json!({"from": "patrolling", "to": "stood down", "do": [], "base": 1})
    );
}

#[test]
fn every_new_step_is_added_without_an_error() {
    let folder = Folder::of("nightwatch");
    let mut window = open_at(&folder, PATROL);
    for step in ["Follow a path", "Pick a target", "Queue", "Reserve", "Release", "Leave the scene", "Set a fact"] {
        window.choose("Add a step", step);
    }
    window.choose("Among", "strongbox");
    window.fill("Score", "free(other)");
    window.choose("Fact", "trail");
    window.choose("To", "target_last_seen");
    let steps = &file(&window, PATROL)["steps"];
    assert_eq!(steps[3], json!({"type": "pick", "among": "strongbox", "score": "free(other)"}));
    assert_eq!(steps[8], json!({"type": "set", "fact": "trail", "value": "target_last_seen"}));
}

#[test]
fn rewording_a_line_or_an_answer_keeps_its_translation() {
    const TALK: &str = "talk.behaviour.json";
    let folder = Folder::of("nightwatch");
    let say = json!({"type": "say", "lines": ["Hello.", {"id": "bye", "text": "Bye."}, "Hm."]});
    let ask = json!({"type": "ask", "line": "Well?", "fact": "thefts", "choices": {"Yes": 1}});
    folder.write(TALK, json!({"format": 1, "steps": [say, ask]}).to_string());
    let mut window = open(&folder);
    window.run_from_palette("New translation");
    window.enter("de");
    window.fill("Translation of Hello.", "Hallo.");
    window.fill("Translation of Yes", "Ja");
    window.run_from_palette("talk behaviour");
    for (field, text) in [("Line 1", "Hi."), ("Line 2", "So long."), ("Line 3", "Ah."), ("Answer 1", "Aye")] {
        window.fill(field, text);
    }
    let steps = &file(&window, TALK)["steps"];
    let pinned = json!([{"id": LineDef::id_of("Hello."), "text": "Hi."}, {"id": "bye", "text": "So long."}, "Ah."]);
    assert_eq!(steps[0]["lines"], pinned);
    assert_eq!(steps[1]["choices"], json!({"Aye": {"id": LineDef::id_of("Yes"), "value": 1}}));
    assert!(window.editor().diagnostics().iter().all(|found| !found.cause.contains("No line")));
    window.click("Project settings");
    window.choose("Language", "de");
    assert_eq!(file(&window, "mien.json")["language"], "de");
}

#[test]
fn an_event_is_limited_renamed_everywhere_and_followed_to_its_listener() {
    let folder = Folder::of("nightwatch");
    let mut window = open(&folder);
    window.click("Project settings");
    window.choose("Sense of halt", "hearing");
    window.click("halt is private");
    window.click("Rename halt everywhere");
    window.enter("failed");
    assert!(window.label("There is already an event").is_some());
    window.fill("Name", "freeze");
    assert_eq!(file(&window, "mien.json")["events"]["freeze"], json!({"sense": "hearing"}));
    window.assert_file_has(WATCH, r#""event": "freeze""#);
    window.click("steal › be seen");
    assert!(window.has("be seen unseen → fleeing") && window.shows("on freeze"));
}

#[test]
fn a_fact_is_made_to_hold_someone() {
    let folder = Folder::of("starter");
    let mut window = open(&folder);
    window.click("Project settings");
    window.click("Add a fact");
    window.enter("suspect");
    window.click("Limit range");
    window.click("Who");
    assert_eq!(file(&window, "mien.json")["facts"]["suspect"], json!({"holds": "who"}));
    window.run_from_palette("Show mind");
    assert!(window.has("suspect:") && window.has("nothing:"));
}

#[test]
fn a_character_starts_with_a_place_in_a_fact() {
    let folder = Folder::of("nightwatch");
    folder.replace(
        "mien.json",
        r#""arrests": {},"#,
        r#""arrests": {}, "beat": {"scope": "character", "holds": "where"},"#,
    );
    let mut window = open_at(&folder, "characters/guard.character.json");
    window.choose("beat", "east round");
    assert_eq!(file(&window, "characters/guard.character.json")["facts"], json!({"beat": "east round"}));
    window.run_from_palette("Show mind");
    window.click("Restart");
    assert!(window.has("east round:"));
}

#[test]
fn a_path_an_arrival_a_line_and_an_event_are_placed_and_dragged_on_the_plan() {
    let folder = Folder::of("starter");
    let mut window = open(&folder);
    click_last(&mut window, "Edit");
    window.click("Place path");
    for x in [0.2, 0.3, 0.4] {
        window.click_at(window.within("Stage", x, 0.45));
    }
    window.press(Key::Escape);
    let drawn = window.view().scene.scenario.paths[0].points_m.clone();
    window.drag(window.at("Point path 1 3"), window.at("Point path 1 3") + vec2(0.0, 80.0));
    window.click("Point path 1 1");
    window.press(Key::Delete);
    let points = &window.view().scene.scenario.paths[0].points_m;
    assert!(points.len() == 2 && points[0] == drawn[1] && points[1].y > drawn[2].y + 1.0, "{points:?} from {drawn:?}");

    window.click("Place object");
    window.click_at(window.within("Stage", 0.7, 0.45));
    window.fill("Rotation", "90");
    window.fill("Capacity", "2");
    window.click("Add a point to its line");
    let head = |window: &Window| window.view().scene.areas.last().expect("the object").line_spot_m(0);
    let before = head(&window);
    window.drag(window.at("Point object 1 line 1"), window.at("Point object 1 line 1") + vec2(0.0, 80.0));
    assert!((head(&window).x - before.x).abs() < 0.11 && head(&window).y > before.y + 1.0);
    assert_eq!(file(&window, STAGE)["objects"]["object 1"]["capacity"], 2);

    window.click("Back to the scenario");
    window.click("Add an event");
    window.click("At a spot");
    window.fill("East", "3");
    window.drag(window.at("Point new event"), window.at("Point new event") + vec2(80.0, 0.0));
    assert!(file(&window, STAGE)["events"]["new event"]["at"][0].as_f64() > Some(4.0));

    window.click("Place arrival");
    window.click_at(window.within("Stage", 0.6, 0.58));
    window.fill("Then every", "1");
    window.fill("At once", "2");
    window.click("Restart");
    window.wait_seconds(5.0);
    assert_eq!(window.view().scene.people.names().filter(|name| name.starts_with("newcomer")).count(), 2);
}

#[test]
fn a_scene_that_starts_empty_plays_and_outlives_the_one_who_is_watched() {
    let folder = Folder::of("starter");
    let idle = json!({"go": {"do": [{"type": "wait", "seconds": 2}, {"type": "leave"}]}});
    folder.write("guest.character.json", json!({"format": 1, "idle": idle}).to_string());
    let arrivals = json!({"guest": {"types": {"guest": 1}, "after": 1, "every": 6, "at": [3, 3]}});
    folder.write(STAGE, json!({"format": 1, "arrivals": arrivals}).to_string());
    let mut window = open(&folder);
    assert!(window.view().is_playing && window.label("Nobody is on the stage now").is_some());
    let mut counts = Vec::new();
    for pane in ["mind", "feelings", "personality", "chat", "profile stack", "timeline"].repeat(2) {
        window.run_from_palette(&format!("Show {pane}"));
        window.wait_seconds(1.5);
        counts.push(window.view().scene.people.len());
    }
    assert!(counts.contains(&1) && counts.contains(&2), "{counts:?}");
    window.wait_seconds(2.0);
    window.wait_seconds(0.2);
    let watched = window.view().mind_view.as_ref().map(|mind| &**window.view().scene.people.name(mind.person));
    assert_eq!(watched, Some("guest 4"));
}

#[test]
fn the_stage_draws_a_line_while_someone_waits_in_it() {
    let folder = Folder::of("tavern");
    let mut window = open(&folder);
    window.click("Above");
    assert!(window.label("Line of").is_none());
    window.wait_seconds(9.0);
    let waiting = window.view().queues[0].spots_m.len() - 1;
    assert!(waiting > 0 && window.has(&format!("Line of {waiting} at bar")));
}
