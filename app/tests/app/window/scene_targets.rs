//! The Scene page.

use egui::Key;
use mien_json::{Edit, Pointer};
use serde_json::json;

use super::driver::Driver;
use super::{User, Window, open};
use crate::folder::Folder;

const MACHINE: &str = "course.machine.json";

/// Two people, of whom at least one falls in three runs of four.
fn window_with_a_target() -> (Folder, Window) {
    let folder = Folder::empty();
    std::fs::create_dir(folder.project()).expect("a folder");
    let course = mien_testing::ObstacleCourse { people: 2, stages: vec![[1.0, 0.5, 1.0]] };
    course.files(1).texts().iter().for_each(|(path, text)| folder.write(path, text));
    let mut window = open(&folder);
    window.run_from_palette("Scene targets");
    window.click("Add a target");
    window.fill("Seconds of target 1", "2");
    window.fill("Expression of target 1", "at(course, down)");
    window.fill("Value of target 1", "10");
    window.wait_for("Target 1. Missed");
    (folder, window)
}

#[test]
fn a_scene_is_tuned_to_a_target_in_one_step_and_compared_with_before() {
    let (_folder, mut window) = window_with_a_target();
    window.assert_file_has("stage.targets.json", r#"{"seconds": 2, "happens": "at(course, down)", "chance": 0.1}"#);
    let machine = window.text_of(MACHINE);
    window.click("Tune the project");
    window.wait_for("course: fall 0, base: 1 → 0.05");
    assert_eq!(window.text_of(MACHINE), machine);
    window.click("Apply these numbers");
    window.wait_for("Target 1. Met");
    assert!(window.label("Before: ").is_some());
    window.command(Key::Z);
    assert_eq!(window.text_of(MACHINE), machine);
    window.wait_for("0 of 1 scene target met");
}

#[test]
fn a_bar_leads_to_a_run_that_lands_in_it() {
    let (_folder, mut window) = window_with_a_target();
    let bar = window.label("Target 1, First between").expect("a bar");
    window.click(&bar);
    window.wait_seconds(0.2);
    let (first, view) = (window.view().setup.seed, window.view());
    let mut run = mien_sim::simulation::Simulation::new(view.scene.program.clone(), view.setup.clone());
    let watch = mien_program::compile::compile_watch(&view.scene.program, "at(course, down)").unwrap();
    while run.tick() == 0 || run.watch(&watch, None).iter().all(|(_, value)| *value == 0.0) && run.tick() < 99 {
        run.step();
    }
    assert_eq!((view.tick, view.is_playing), (run.tick(), false));
    window.click(&bar);
    window.wait_seconds(0.2);
    assert!(first.is_some() && window.view().setup.seed != first);
}

#[test]
fn an_edit_in_another_tab_is_checked_in_the_background() {
    let (folder, mut window) = window_with_a_target();
    window.command(Key::S);
    window.run_from_palette("course");
    let edit = Edit::Set(Pointer::to(["transitions", "fall 0", "base"]), json!(0.054));
    let text = window.editor().document(MACHINE.as_ref()).unwrap().edited(&[edit]).unwrap();
    folder.write(MACHINE, &text);
    window.wait_for("1 of 1 scene target met");
}

#[test]
fn the_measure_changes_with_its_keys_and_causes_are_ranked() {
    let (_folder, mut window) = window_with_a_target();
    window.choose("Measure of target 1", "Count of");
    window.wait_for("Target 1. Met");
    window.assert_file_has("stage.targets.json", r#"{"seconds": 2, "count": "at(course, down)", "about": 1}"#);
    window.click("What moves this?");
    window.wait_for("fall 0, +0.04");
    assert!(window.label("on 0, -0.04").is_some() && window.label("rest 0").is_none());
}

#[test]
fn a_number_is_marked_as_tunable_and_unmarked() {
    let (_folder, mut window) = window_with_a_target();
    let before = window.text_of(MACHINE);
    window.choose("Add a number", "course: get up: after");
    window.fill("Most of course: get up: after", "1500");
    assert!(window.text_of(MACHINE).replace(' ', "").contains(r#""tunable":{"after":[500,1500]}"#));
    window.click("Keep course: get up: after as it is");
    assert_eq!(window.text_of(MACHINE), before);
}

#[test]
fn a_mistyped_target_says_what_is_wrong_where_its_verdict_was() {
    let (_folder, mut window) = window_with_a_target();
    window.fill("Expression of target 1", "at(course, dwon)");
    assert!(window.has("Target 1. Not checked, since it has an error"));
    let card = window.rect("Target 1. Not checked, since it has an error");
    let mut below = window.painted_text().into_iter().filter(|shape| shape.pos.y > card.top());
    assert!(below.any(|shape| shape.galley.text().contains(r#"Did you mean "down"?"#)));
}

#[test]
fn a_scene_is_made_from_nothing_and_tuned() {
    let folder = Folder::of("starter");
    let mut window = open(&folder);
    window.command(Key::N);
    window.enter("shop");
    for (name, y) in [("paid", 0.3), ("stole", 0.7)] {
        window.drag(window.rect("State start").right_center(), window.within("Canvas", 0.8, y));
        window.write(name);
        window.press(Key::ArrowDown);
        window.press(Key::Enter);
    }
    window.click_at(window.within("Canvas", 0.1, 0.1));
    window.click("From the start");
    window.click("Tab stage");
    window.click("Scene targets");
    window.click("Add a target");
    window.fill("Seconds of target 1", "2");
    window.fill("Expression of target 1", "at(shop, stole)");
    window.fill("Value of target 1", "20");
    window.wait_for("Target 1. Missed");
    window.click("What moves this?");
    window.wait_for("to stole, +2.");
    window.click("Tune the project");
    window.wait_for("Apply these numbers");
    window.click("Apply these numbers");
    window.wait_for("Target 1. Met");
}
