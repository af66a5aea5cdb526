//! The profile stack, adjectives and the chat.

use egui::Key;
use mien_base::ids::Id;

use super::driver::Driver;
use super::{User, Window, open};
use crate::folder::Folder;

/// Sam and Nora in conversation, paused.
fn cafe(folder: &Folder) -> Window {
    let mut window = open(folder);
    window.wait_seconds(4.0);
    window.press(Key::F5);
    window
}

fn node(window: &Window, name: &str) -> f64 {
    let signals = window.view().signals.as_ref().expect("a value that is shown");
    signals.now[window.view().scene.program.controllers[signals.controller]
        .slots
        .id(name)
        .expect("a value that is shown")
        .index()]
}

fn why(window: &Window, cell: &str) -> String {
    window.label(&format!("{cell}: ")).expect("a value that is shown").split_once(". ").expect("a reason").1.to_owned()
}

#[test]
fn dragging_an_adjective_changes_two_people_at_once_and_is_one_undo_step() {
    let folder = Folder::of("cafe");
    let mut window = cafe(&folder);
    window.fill("Responsive value", "0");
    let poses = |window: &Window| {
        let (view, scene) = (window.view(), &window.view().scene);
        ["Sam", "Nora"].map(|name| {
            view.figures[scene.people.id(name).unwrap().index()].animation_state.pose(&scene.program.motions)
        })
    };

    let (before, text) = (poses(&window), window.text_of("profiles/sam.profile.json"));
    assert!(node(&window, "close") > 0.3);

    let (from, to) = (window.within("Guarded", 0.02, 0.5), window.within("Guarded", 1.0, 0.5));
    window.pull(from, to);
    assert!(node(&window, "distant") > 0.0 && window.has("friendliness holds -0.8"));
    let during = poses(&window);
    assert!(before[0] != during[0] && before[1] != during[1]);
    window.let_go(to);
    window.command(Key::Z);
    assert_eq!(window.text_of("profiles/sam.profile.json"), text);
}

#[test]
fn layers_are_loaded_reordered_required_and_unloaded_and_each_cell_says_why() {
    let folder = Folder::of("cafe");
    let mut window = cafe(&folder);
    assert!(window.has("Layer friend, toward Nora"));
    window.choose("Load a profile", "party");
    window.choose("Load a profile", "rival");
    assert_eq!(node(&window, "friendliness"), -0.5);
    assert_eq!(why(&window, "friendliness in party"), "Overridden by “rival”, whose -0.5 lies higher.");

    window.click("Move party up");
    assert_eq!(why(&window, "friendliness in party"), "Wins: it is the topmost value, and none is required.");
    window.click("Require friendliness in rival");
    window.assert_file_has("profiles/rival.profile.json", r#""friendliness": {"value": -0.5, "priority": "required"}"#);
    assert_eq!(why(&window, "friendliness in party"), "Overridden by “rival”, whose -0.5 is required.");
    assert!(window.label("Extraversion is 90 while “party”").is_some());

    window.click("Set expressiveness in friend");
    window.fill("Expressiveness value", "0.25");
    window.assert_file_has("profiles/friend.profile.json", r#""expressiveness": 0.25"#);
    window.press(Key::Escape);
    window.click("Unload party");
    window.click("Unload rival");
    assert_eq!((node(&window, "friendliness"), node(&window, "expressiveness")), (0.2, 0.25));
}

#[test]
fn the_user_chats_and_an_angry_emoticon_gives_offence() {
    let folder = Folder::of("cafe");
    let mut window = cafe(&folder);
    window.press(Key::F5);
    window.run_from_palette("Show chat");
    window.click("Say something");
    window.enter("Out of my way >:(");
    window.wait_seconds(1.0);
    let (view, user) = (window.view(), window.view().scene.user);
    assert!(view.figures[user.index()].is_talking && view.figures[user.index()].conversation.is_some());
    assert!(
        view.mind_view.as_ref().unwrap().attitudes.iter().any(|held| held.toward == user.into() && held.value < -5.0)
    );
    window.choose("Whose profiles", "user");
    assert!(window.label("Layer angry, ").is_some());
    window.wait_seconds(15.0);
    assert!(window.label("Layer angry, ").is_none());
    let speakers: Vec<_> = window.view().chat.lines.iter().map(|line| line.speaker.as_deref()).collect();
    assert!(speakers[0].is_none() && speakers.iter().flatten().count() > 0, "{speakers:?}");
}

#[test]
fn a_line_goes_to_whom_it_names_and_they_answer_its_emoticon() {
    let folder = Folder::of("cafe");
    let mut window = cafe(&folder);
    window.press(Key::F5);
    window.run_from_palette("Show chat");
    window.click("Say something");
    window.enter("Same to you, nora >:(");
    window.wait_seconds(4.0);
    let retorts = window.text_of("behaviours/retort.behaviour.json");
    let lines = window.view().chat.lines.iter().filter(|line| retorts.contains(&*line.text));
    assert_eq!(lines.map(|line| line.speaker.as_deref()).collect::<Vec<_>>(), [Some("Nora")]);
}

#[test]
fn a_character_gets_profiles_and_a_scenario_a_situation_without_touching_json() {
    let folder = Folder::of("starter");
    let mut window = open(&folder);
    window.click("Add a situation");
    window.enter("fair");
    window.choose("Shared profile", "merry");
    window.click("Open merry");
    window.choose("Add a value", "friendliness");
    window.fill("Friendliness value", "0.8");
    window.click("Require friendliness");
    window.assert_file_has("profiles/merry.profile.json", r#""kind": "situation""#);
    window.wait_seconds(0.5);
    assert_eq!(node(&window, "friendliness"), 0.8);

    window.click("Give them a main profile");
    window.assert_file_has("characters/anna.character.json", r#""profile": "anna""#);
    assert_eq!(window.editor().diagnostics(), []);
}
