//! The layout, reopening a project as it was left, and finding things in it.

use egui::{Event, Key, Modifiers, Rect, Vec2, vec2};
use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};

use super::driver::Driver;
use super::{Launch, User, Window, open};
use crate::folder::{Folder, REACT, texts};

const LAPTOP: Vec2 = vec2(1440.0, 900.0);

fn on_a_laptop(folder: &Folder) -> Window {
    // The harness keeps a margin of 8 points, which the real window does not have.
    Launch { size: LAPTOP + Vec2::splat(16.0), ..Launch::project(folder) }.start()
}

fn canvas_share(window: &Window) -> f32 {
    window.rect("Canvas").area() / (LAPTOP.x * LAPTOP.y)
}

fn state_file(folder: &Folder) -> std::path::PathBuf {
    let mut files = std::fs::read_dir(folder.beside("state/projects")).expect("a state folder");
    files.next().expect("a state file").expect("a readable folder").path()
}

#[test]
fn the_canvas_has_most_of_the_window_and_one_key_gives_it_all() {
    let folder = Folder::of("square");
    let mut window = on_a_laptop(&folder);
    let usual = canvas_share(&window);
    assert!(usual > 0.5 && window.has("Pause") && window.has("Extraversion value"), "{usual}");
    window.command(Key::B);
    assert!(canvas_share(&window) > 0.85 && !window.has("Inspector"), "{}", canvas_share(&window));
    window.command(Key::B);
    assert_eq!(canvas_share(&window), usual);
    window.click("Maximise or restore the editor");
    window.run_from_palette("Show inspector");
    assert_eq!(canvas_share(&window), usual);
}

#[test]
fn the_bottom_panel_expands_for_a_tab_a_key_or_a_drag() {
    let folder = Folder::of("square");
    let mut window = on_a_laptop(&folder);
    let collapsed = window.at("Timeline");
    for (tab, content) in [("Heat grid", "Chance against"), ("Timeline", "Anna")] {
        window.click(tab);
        assert!(window.at("Timeline").y < collapsed.y - 150.0 && window.shows(content), "{tab}");
        window.click("Expand or collapse the bottom panel");
        assert!(window.at("Timeline") == collapsed && window.has("Pause") && !window.has("Lane Anna"));
    }
    window.command(Key::J);
    assert!(window.has("Lane Anna"));
    window.command(Key::J);
    let edge = egui::pos2(700.0, window.rect("Timeline").top() - 0.5);
    window.drag(edge, edge - vec2(0.0, 120.0));
    assert!(window.has("Lane Anna") && (window.at("Timeline").y - (collapsed.y - 120.0)).abs() < 3.0);
}

#[test]
fn a_project_reopens_as_it_was_left() {
    let folder = Folder::of("square");
    let mut window = on_a_laptop(&folder);
    let files = texts(window.editor());
    window.run_from_palette("crossing scenario");
    window.click("Run this one");
    window.click("Tab small_talk");
    window.command(Key::W);
    window.run_from_palette("react machine");
    window.click("State greeted");
    let fitted = window.rect("State greeted");
    window.send([Event::Zoom(0.7)]);
    window.click("Mind");
    window.command(Key::J);
    let look =
        |window: &Window| -> [Rect; 3] { ["State greeted", "Tab crossing", "Timeline"].map(|it| window.rect(it)) };
    let left = look(&window);
    assert_ne!(left[0].size(), fitted.size());
    window.command(Key::Q);

    let mut window = on_a_laptop(&folder);
    assert_eq!(look(&window), left);
    assert_eq!(window.view().scene.scenario_name.as_deref(), Some("crossing"));
    assert!(!window.has("Tab small_talk") && !window.has("Name"), "Mind is in front of the inspector");
    window.click("Inspector");
    assert_eq!(window.get_by_label("Name").value().as_deref(), Some("greeted"));
    assert_eq!(texts(&folder.editor()), files);
}

#[test]
fn a_scenario_keeps_its_page_and_selection_and_a_named_file_comes_to_the_front() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click("Tab square");
    window.click("Marco");
    window.run_from_palette("Close project");
    let mut window = Launch { path: Some(folder.path(REACT)), ..Launch::project(&folder) }.start();
    assert!(window.has("State greeted") && window.has("Tab small_talk"));
    assert_eq!(window.get_by_label("Selected character").value().as_deref(), Some("Marco"));
    window.click("Tab square");
    assert!(window.has("Place wall") && window.get_by_label("Name").value().as_deref() == Some("Marco"));
}

#[test]
fn a_damaged_state_file_gives_the_default_layout() {
    let folder = Folder::of("square");
    let mut window = on_a_laptop(&folder);
    let usual = window.rect("Canvas");
    window.command(Key::B);
    window.command(Key::Q);
    assert_ne!(on_a_laptop(&folder).rect("Canvas"), usual);
    let good = std::fs::read_to_string(state_file(&folder)).unwrap();
    let mut circular: Value = serde_json::from_str(&good).unwrap();
    let tree = &mut circular["layouts"][0]["tree"];
    let root = tree["root"].clone();
    tree["tiles"]["tiles"][root.to_string()]["Container"]["Linear"]["children"].as_array_mut().unwrap().push(root);
    let stale = json!({"tabs": {"open": ["gone.machine.json"], "visited": ["gone.machine.json"]}, "scenario": "gone"});
    for damaged in [&good[..good.len() / 2], "", "[1]", &circular.to_string(), &stale.to_string()] {
        std::fs::write(state_file(&folder), damaged).unwrap();
        assert_eq!(on_a_laptop(&folder).rect("Canvas"), usual, "{damaged}");
    }
}

#[test]
fn the_palette_finds_things_in_any_file_and_selects_them() {
    let folder = Folder::of("tavern");
    let mut window = open(&folder);
    for (query, tab, name) in [
        ("pick a fight", "evening", "pick a fight"),
        ("hearth table", "tavern", "hearth table"),
        ("miller found gold", "evening", "gossip"),
        ("walk-in", "tavern", "walk-in"),
        ("brawling", "evening", "brawling"),
        ("queue evening", "evening", "queue"),
        ("take against", "feelings", "take against a brawler"),
        ("knows_rumour", "Project settings", "knows_rumour"),
    ] {
        window.click("Mind");
        window.run_from_palette(query);
        assert!(window.label(&format!("Tab {tab}")).is_some(), "{query}");
        assert_eq!(window.get_by_label("Name").value().as_deref(), Some(name), "{query}");
    }
    window.command(Key::W);
    window.command(Key::K);
    window.write("last orders");
    assert!(window.shows("scheduled event in tavern") && window.shows("event in Project settings"));
    window.press(Key::ArrowDown);
    window.press(Key::Enter);
    assert!(window.has("Rename last orders everywhere"));
    window.run_from_palette("regular 2");
    assert_eq!(window.get_by_label("Selected character").value().as_deref(), Some("regular 2"));
}

#[test]
fn a_new_expression_breakpoint_takes_the_keyboard() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.press_with(Modifiers::COMMAND, Key::Num2);
    window.click("On an expression");
    window.enter("time > 1");
    window.wait_seconds(3.0);
    let hit = window.view().hit.clone().unwrap();
    assert_eq!((hit.text.as_str(), hit.character), ("“time > 1” became true.", None));
}

#[test]
fn the_overviews_the_seed_and_a_pause_are_kept() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.run_from_palette("Map of the scene");
    window.run_from_palette("Table of facts and feelings");
    window.click("Tab Map");
    window.fill("Seed", "77");
    window.click("Pause");
    window.command(Key::Q);
    let window = open(&folder);
    assert!(window.has("Map") && window.has("Tab Facts and feelings"));
    assert_eq!((window.view().scene.seed, window.view().is_playing), (77, false));
    let window = Launch { path: Some(folder.path(REACT)), ..Launch::project(&folder) }.start();
    assert!(window.has("Tab Map") && window.has("State greeted"));
}

#[test]
fn the_run_can_be_paused_behind_any_tab_of_the_bottom_panel() {
    let folder = Folder::of("square");
    let mut window = on_a_laptop(&folder);
    for tab in ["Changes", "Chat", "Timeline"] {
        window.click(tab);
        window.click("Pause");
        assert!(!window.view().is_playing, "{tab}");
        window.click("Play");
    }
}
