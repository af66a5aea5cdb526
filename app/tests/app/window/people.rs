//! Selecting and renaming the people of a scenario.

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::driver::Driver;
use super::{User, Window, open};
use crate::folder::Folder;

fn selected(window: &Window) -> String {
    window.get_by_label("Selected character").value().expect("a name")
}

#[test]
fn the_personality_panel_follows_the_selection_on_the_stage() {
    let folder = Folder::of("tavern");
    let mut window = open(&folder);
    window.run_from_palette("hearth table");
    let figures = window.get_all_by_label("Character Garrick").map(|figure| figure.rect().center());
    let in_editor = figures.min_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
    assert_eq!(selected(&window), "Odile");
    window.click_at(in_editor);
    assert_eq!(selected(&window), "Garrick");
    window.fill("Openness value", "77");
    window.assert_file_has("characters/guard.character.json", "\"openness\": 77");
    window.choose("Selected character", "Odile");
    assert_eq!(selected(&window), "Odile", "the selection does not take it back");
    window.run_from_palette("regular");
    assert_eq!(selected(&window), "regular 1");

    window.run_from_palette("walk-in");
    assert!(window.has("walk-in, from the character “patron”"));
    window.wait_seconds(4.0);
    assert_eq!(selected(&window), "walk-in 1");
}

#[test]
fn the_selected_member_of_a_renamed_crowd_stays_selected() {
    let folder = Folder::of("tavern");
    let mut window = open(&folder);
    window.run_from_palette("regular");
    window.run_from_palette("regular 3");
    window.fill("Openness value", "3");
    window.fill("Name", "local");
    assert_eq!(selected(&window), "local 3");
    assert_eq!(window.get_by_label("Openness value").value().as_deref(), Some("3"));
    window.command(Key::Z);
    assert_eq!(selected(&window), "regular 3");
}

#[test]
fn many_seeds_name_whoever_made_a_condition_on_the_world_true() {
    let folder = Folder::of("tavern");
    let on_a_drink = r#""then": [{"type": "add", "fact": "drinks""#;
    folder.replace("rules/feelings.rules.json", on_a_drink, &on_a_drink.replace("drinks", "brawls"));
    let mut window = open(&folder);
    window.run_from_palette("Run many seeds");
    window.choose("Add an outcome", "brawls > 0");
    window.click("Remove outcome 1");
    window.fill("How many seeds", "1");
    window.click("Run the seeds");
    window.wait_for("Half of those by");
    let sentence = window.label("Half of those by").unwrap();
    assert!(sentence.contains(", when regular ") && sentence.ends_with("made it true."), "{sentence}");
}
