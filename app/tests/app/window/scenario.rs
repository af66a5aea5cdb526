use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use mien_program::defs::Area;

use super::driver::Driver;
use super::{User, Window, open};
use crate::folder::Folder;

const STAGE: &str = "scenarios/stage.scenario.json";

fn editing(folder: &Folder) -> Window {
    let mut window = open(folder);
    choose_edit(&mut window);
    window
}

fn choose_edit(window: &mut Window) {
    let edit = window.get_all_by_label("Edit").last().expect("the scenario's own switch").rect().center();
    window.click_at(edit);
}

fn running_area(window: &Window) -> &Area {
    window.view().scene.areas.last().expect("an area in the run")
}

#[test]
fn a_wall_is_placed_resized_turned_and_deleted_and_the_run_follows() {
    let folder = Folder::of("starter");
    let mut window = editing(&folder);
    window.click("Place wall");
    window.drag(window.within("Stage", 0.3, 0.40), window.within("Stage", 0.5, 0.42));
    let drawn = running_area(&window).shape;
    window.drag(window.at("Resize handle 3"), window.at("Resize handle 3") + vec2(100.0, 0.0));
    assert!(running_area(&window).shape.half_size.x > drawn.half_size.x + 0.5);
    let middle = running_area(&window).shape.centre;
    window.drag(window.at("Turn handle"), window.at("Turn handle") + vec2(-60.0, 200.0));
    let turned = running_area(&window).shape;
    assert!(turned.axis.y.abs() > 0.2 && turned.centre.distance(middle) < 0.011, "{turned:?} from {middle}");
    window.click("Low");
    assert!(!running_area(&window).blocks_sight());
    window.command(Key::D);
    assert_eq!((&*running_area(&window).name, running_area(&window).shape.half_size), ("wall 2", turned.half_size));
    window.press(Key::Delete);
    assert_eq!(window.view().scene.areas.len(), 1);
}

#[test]
fn every_sort_of_thing_can_be_placed_without_an_error() {
    let folder = Folder::of("starter");
    let mut window = editing(&folder);
    for (step, sort) in ["character", "crowd", "zone", "ground", "object"].into_iter().enumerate() {
        window.click(&format!("Place {sort}"));
        window.click_at(window.within("Stage", 0.2 + 0.15 * step as f32, 0.55));
        assert!(window.has(&format!("{sort} 1 {sort}").replace("crowd 1", "visitor")), "the new {sort} is inspected");
    }
    window.click("Add a place to sit");
    window.fill("Name", "bench");
    assert_eq!((&*running_area(&window).name, running_area(&window).seats_m.len()), ("bench", 1));
    assert_eq!((window.editor().diagnostics(), window.view().scene.people.len()), (&[][..], 1 + 2 + 10));

    window.click("Back to the scenario");
    window.click("Add an event");
    window.fill("After", "2");
    window.choose("Target", "Anna");
    window.assert_file_has(STAGE, r#""new event": {"event": "signal", "after": 2, "target": "Anna"}"#);
    window.click("Anna");
    window.fill("Name", "Hanna");
    window.assert_file_has(STAGE, r#""target": "Hanna""#);

    window.click("Back to the scenario");
    window.click("visitor");
    window.choose("Add a trait", "openness");
    window.fill("Openness mean", "90");
    window.fill("Openness deviation", "0");
    assert_eq!(window.view().scene.people.get("visitor 4").unwrap().personality.values()[0], 90.0);
}

#[test]
fn controls_levels_and_outcomes_are_authored_and_follow_renames() {
    let folder = Folder::of("starter");
    let mut window = editing(&folder);
    window.click("Place crowd");
    window.click_at(window.within("Stage", 0.3, 0.55));
    window.click("Controls and levels");
    window.click("Add a control");
    window.choose("Crowd sized", "visitor");
    window.choose("Add a trait or a parameter", "extraversion");
    window.fill("Extraversion at the high end", "20");
    window.fill("Low end", "few");
    window.click("Close new control");
    window.click("Add an outcome");
    window.choose("Moved by", "new control");
    window.click("Close new outcome");
    window.click("Add a level");
    let below_the_trials = window.rect("Remove new outcome");
    window.fill("new control value", "10");
    window.wait_for("From trial runs");
    assert_eq!(window.rect("Remove new outcome"), below_the_trials, "a click aimed meanwhile would miss");
    window.click("Run this level");
    assert_eq!(window.editor().diagnostics(), []);
    assert_eq!(window.view().figures.iter().filter(|figure| figure.is_present).count(), 2 + 10);
    window.click("Controls and levels");
    window.click("Close new level");

    window.click("Edit new control");
    window.fill("Name", "people");
    choose_edit(&mut window);
    window.fill("Name", "guest");
    for part in [
        r#""people": {"crowd": "guest", "shifts": {"extraversion": [-30, 20]}, "ends": ["few", "more"]}"#,
        r#""values": {"people": 10}"#,
        r#""control": "people""#,
    ] {
        window.assert_file_has(STAGE, part);
    }
    assert_eq!(window.view().controls.values(), [("people".into(), 10.0)].into());

    window.click("Controls and levels");
    window.click("Remove new outcome");
    window.click("Remove people");
    assert_eq!(window.editor().diagnostics().len(), 1);
    window.click("Clear removed controls from the levels");
    assert_eq!(window.editor().diagnostics(), []);
}

#[test]
fn doors_and_stops_are_placed_and_dragged_on_the_stage() {
    let folder = Folder::of("starter");
    let mut window = editing(&folder);
    let spots = |window: &Window| {
        let exposure = &window.view().scene.scenario.exposure;
        [exposure.doors[0].1, exposure.route[0].at_m]
    };
    for (sort, x) in [("door", 0.2), ("route stop", 0.7)] {
        window.click(&format!("Place {sort}"));
        window.click_at(window.within("Stage", x, 0.55));
    }
    window.fill("Wait", "4");
    let placed = spots(&window);
    for x in [0.2, 0.7] {
        window.drag(window.within("Stage", x, 0.55), window.within("Stage", x + 0.1, 0.55));
    }
    assert!(spots(&window).iter().zip(placed).all(|(now, before)| now.x > before.x + 1.0));
    assert_eq!(window.view().scene.scenario.exposure.route[0].wait, 120);
    assert_eq!(window.editor().diagnostics(), []);
}

#[test]
fn the_table_of_levels_follows_an_edit() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.run_from_palette("crossing scenario");
    window.click("Controls and levels");
    window.wait_for("look over: 0, 3, 5, 8, 9");
    window.click("Edit Lunch hour");
    window.fill("Eye contact value", "0");
    window.wait_for("look over: 0, 0, 5, 8, 9");
}
