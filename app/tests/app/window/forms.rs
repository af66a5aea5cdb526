use egui::Key;
use egui_kittest::kittest::Queryable;

use super::driver::Driver;
use super::{Launch, User, Window, open};
use crate::folder::{Folder, texts};

fn create(window: &mut Window, kind: &str, name: &str) {
    window.run_from_palette(&format!("New {kind}"));
    window.enter(name);
}

#[test]
fn a_feeling_a_goal_and_an_action_are_authored_in_forms_and_run() {
    let folder = Folder::of("starter");
    let mut window = open(&folder);
    window.click("Project settings");
    window.click("Add a trait");
    window.enter("courage");
    window.fill("Opposite", "cowardice");
    window.assert_file_has("mien.json", r#""courage": {"opposite": "cowardice"}"#);

    create(&mut window, "behaviour", "shriek");
    window.click("Remove 1. Play the animation");
    window.choose("Add a step", "Say");
    window.fill("Line 1", "Keep away from {self}!");
    window.choose("Add a step", "Go away");
    window.click("Move 2. Go away up");
    window.click("Move 1. Go away down");
    create(&mut window, "goal", "flee");
    window.click("Urgent");
    window.click("Once");

    create(&mut window, "rules", "nerves");
    window.click("Add a feeling rule");
    window.choose("Feeling", "fear");
    window.fill("By", "cowardice / 10");
    assert!(window.has("When touched: raise fear by cowardice / 10."));
    window.click("Close new feeling rule");
    window.click("Add a goal rule");
    window.choose("On", "Every tick");
    window.fill("Only when", "fear > 3");
    window.choose("With target", "user");
    assert!(window.has("At every moment, if fear is above 3: take up the goal “flee” with the user."));
    window.click("Close new goal rule");
    window.click("Add an action rule");
    window.choose("Do", "shriek");
    assert!(window.has("To “flee”: do “shriek”."));

    window.choose("Add a character", "anna");
    assert_eq!(window.editor().diagnostics(), []);
    window.click("Character Anna");
    window.wait_seconds(0.5);
    assert!(window.view().figures.iter().any(|figure| figure.speech.as_deref() == Some("Keep away from Anna!")));
}

#[test]
fn renaming_a_fact_in_its_form_reaches_into_expressions() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click("Project settings");
    window.click("Edit last_met");
    window.fill("Name", "last chat");
    window.assert_file_has("rules/manners.rules.json", "time - `last chat`");
    assert!(window.has("Close last chat") && window.has("No problems"));
}

#[test]
fn an_expression_shows_its_error_as_it_is_typed() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click("Transition avoid, 16%");
    window.click("Only when");
    window.write("feer > 2");
    assert!(window.painted_text().iter().any(|text| text.galley.text().contains("Did you mean \"fear\"?")));
    window.press(Key::Escape);
    assert!(window.editor().unsaved().is_empty());
}

#[test]
fn typing_a_new_name_for_a_behaviour_creates_it() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click("Transition avoid, 16%");
    window.choose("Does", "tiptoe off");
    window.click("Open tiptoe off");
    assert!(window.has("Tab tiptoe off") && window.has("No problems"));
}

#[test]
fn every_file_of_every_example_opens_with_its_cards_and_is_not_changed_by_looking() {
    for example in ["square", "battle", "campus", "tavern", "nightwatch"] {
        let folder = Folder::of(example);
        let original = texts(&folder.editor());
        let mut window = Launch { size: egui::vec2(1400.0, 900.0), ..Launch::project(&folder) }.start();
        for (path, _) in &original {
            let document = window.editor().document(path).unwrap();
            let title =
                if path.ends_with("mien.json") { "Project settings".to_owned() } else { document.name().to_string() };
            let kind = if path.ends_with("mien.json") { "" } else { document.kind().word() };
            window.run_from_palette(format!("{title} {kind}").trim());
            assert!(window.label(&format!("Tab {title}")).is_some(), "{title} {kind}");
            window.query_all_by_label_contains("Edit ").for_each(|card| card.click_accesskit());
            window.run();
            window.command(Key::W);
        }
        assert_eq!(texts(window.editor()), original);
    }
}

#[test]
fn a_long_condition_wraps_and_enter_still_commits_it() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click("Transition avoid, 16%");
    let (one_row, long) = (window.rect("Only when").height(), ["openness > 1"; 8].join(" and "));
    window.fill("Only when", &long);
    window.assert_file_has(crate::folder::SMALL_TALK, &long);
    assert!(window.rect("Only when").height() > 1.5 * one_row);
}
