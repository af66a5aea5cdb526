use egui::{Key, Modifiers, PointerButton, vec2};

use super::driver::Driver;
use super::{Launch, User, Window, open};
use crate::folder::{Folder, REACT, SMALL_TALK};

fn welcome(folder: &Folder) -> Window {
    Launch { path: None, ..Launch::project(folder) }.start()
}

fn from_tree_menu(window: &mut Window, asset: &str, entry: &str) {
    window.click_with(window.at(asset), PointerButton::Secondary, Modifiers::NONE);
    window.click(entry);
}

#[test]
fn one_click_on_an_example_and_characters_move_and_a_machine_glows() {
    let folder = Folder::empty();
    for example in ["City square", "Battle", "Campus"] {
        let mut window = welcome(&folder);
        window.click(example);
        let positions =
            |window: &Window| window.view().figures.iter().map(|figure| figure.position_m).collect::<Vec<_>>();
        let before = positions(&window);
        window.wait_seconds(2.0);
        assert_ne!(positions(&window), before);
        assert!(window.label("Transition ").unwrap().ends_with('%') && window.has("No problems"));
    }
}

#[test]
fn recent_projects_the_theme_and_the_panels_are_remembered() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click("Switch theme");
    let before = window.at("Mind");
    window.drag(before, window.at("Timeline") + vec2(90.0, 0.0));
    let docked = window.at("Mind");
    assert!(docked.x < before.x - 500.0, "it has moved to the timeline's bar");
    window.command(Key::Q);

    let mut window = welcome(&folder);
    assert_eq!(window.ctx.theme(), egui::Theme::Light);
    window.click("project");
    assert_eq!(window.at("Mind"), docked);
    window.run_from_palette("Reset the panels");
    assert_eq!(window.at("Mind"), before);
}

#[test]
fn with_no_file_dialog_a_path_is_typed_and_a_wrong_one_says_why() {
    let folder = Folder::of("square");
    let mut window = welcome(&folder);
    for (path, result) in [(folder.beside("nowhere"), "Cannot open"), (folder.project(), "State near")] {
        window.press(Key::Escape);
        window.command(Key::O);
        window.wait_for("No file dialog is open");
        window.enter(&path.to_string_lossy());
        assert!(window.label(result).is_some(), "{result}");
    }
}

#[test]
fn leaving_with_unsaved_work_asks_first() {
    for (answer, is_open, is_saved) in [("Cancel", true, false), ("Don't save", false, false), ("Save", false, true)] {
        let folder = Folder::of("square");
        let mut window = open(&folder);
        window.click("State near");
        window.press(Key::Delete);
        window.run_from_palette("Close project");
        window.click(answer);
        assert_eq!(
            (window.app().editor().is_some(), !folder.read(SMALL_TALK).contains("\"near\"")),
            (is_open, is_saved),
            "{answer}"
        );
    }
}

#[test]
fn assets_are_searched_renamed_duplicated_traced_and_deleted() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click("Search the project");
    window.write("WAVE");
    assert!(window.has("wave") && window.has("small_talk") && !window.has("lucia"));
    window.click("wave");
    from_tree_menu(&mut window, "wave", "Rename this file…");
    window.enter("wave goodbye");
    assert!(window.has("Tab wave goodbye"));
    window.assert_file_has(SMALL_TALK, "\"do\": \"wave goodbye\"");
    window.run_from_palette("Duplicate this file");
    assert!(window.has("Tab wave goodbye 2"));
    from_tree_menu(&mut window, "wave goodbye", "Find this file's uses");
    window.click(&window.label("small_talk, line ").unwrap());
    assert!(window.has("say goodbye chatting → parted well"));
    from_tree_menu(&mut window, "wave goodbye 2", "Delete this file");
    window.command(Key::S);
    assert!(folder.path("behaviours/wave goodbye.behaviour.json").exists());
    assert!(
        ["wave", "wave goodbye 2"]
            .iter()
            .all(|name| !folder.path(format!("behaviours/{name}.behaviour.json")).exists())
    );
}

#[test]
fn a_click_on_a_problem_goes_to_where_it_can_be_mended() {
    let folder = Folder::of("square");
    folder.replace(REACT, "\"to\": \"gone\"", "\"to\": \"goen\"");
    folder.replace("rules/manners.rules.json", "conscientiousness >", "conscientousness >");
    let mut window = open(&folder);
    let problem = window.label(REACT).unwrap();
    assert!(problem.contains("Unknown state \"goen\". Did you mean \"gone\"?"), "{problem}");
    window.click(&problem);
    window.choose("To", "gone");
    window.click(&window.label("rules/manners").unwrap());
    window.fill("Only when", "conscientiousness > 60");
    assert!(window.has("No problems"));
}

#[test]
fn a_file_with_broken_syntax_is_mended_as_text() {
    let folder = Folder::of("starter");
    folder.write("odd.goal.json", "{\"format\": 1");
    let mut window = Launch { path: Some(folder.path("odd.goal.json")), ..Launch::project(&folder) }.start();
    assert!(window.label("Line 1, column 13: The file ends").is_some());
    window.click("Text of the file");
    window.command(Key::End);
    window.write("}");
    assert!(window.has("Priority") && window.has("No problems"));
}
