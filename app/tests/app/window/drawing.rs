use egui::{Event, Key, Modifiers, PointerButton, vec2};

use super::driver::{Driver, primary};
use super::{Launch, User, Window, open};
use crate::folder::{Folder, REACT, SMALL_TALK};

type Gesture = fn(&mut Window);

/// Drags from a state's rim to empty canvas, and makes an end state there.
fn branch_to_end(window: &mut Window, from: &str, name: &str, y: f32) {
    let rim = window.rect(&format!("State {from}")).right_center();
    window.drag(rim, window.within("Canvas", 0.8, y));
    window.write(name);
    window.click(&format!("New end state “{name}”"));
}

fn transition(window: &Window, name: &str) -> String {
    window.label(&format!("Transition {name},")).unwrap_or_else(|| panic!("no transition {name}"))
}

fn rename_in_place(window: &mut Window, label: &str, name: &str) {
    window.double_click_at(window.at(label));
    window.enter(name);
}

#[test]
fn the_papers_example_is_drawn_from_an_empty_project_and_reads_80_percent() {
    let folder = Folder::empty();
    let mut window = Launch { path: None, picks: Some(folder.project()), ..Launch::project(&folder) }.start();
    window.click("New project…");
    window.wait_for("Project settings");
    window.command(Key::N);
    window.enter("react");
    rename_in_place(&mut window, "State start", "noticed");
    branch_to_end(&mut window, "noticed", "greeted", 0.4);
    branch_to_end(&mut window, "noticed", "gone", 0.6);
    for (state, name, behaviour, pole) in
        [("greeted", "greet", "greet_user", "extraversion"), ("gone", "leave", "go_away", "introversion")]
    {
        let label = transition(&window, &format!("to {state}"));
        rename_in_place(&mut window, &label, name);
        window.choose("Does", behaviour);
        window.choose("Add a trait or mood", pole);
    }
    window.click(&transition(&window, "greet"));
    window.click("Only when");
    window.write("target_sees");
    window.press(Key::Tab);
    window.press(Key::Enter);
    assert!(window.has("Transition leave, 100%") && window.shows("needs target_sees_me"));
    window.click("target_sees_me");
    window.command(Key::S);

    assert!(window.has("Transition greet, 80%") && window.has("Transition leave, 20%"));
    assert!(window.has("1 × 0.80 extraversion = 0.80, of 1.00 in all"));
    let saved = folder.read("machines/react.machine.json");
    for line in [
        r#""start": "noticed","#,
        r#""greet": {"from": "noticed", "to": "greeted", "do": "greet_user", "weights": {"extraversion": 1}, "when": "target_sees_me"},"#,
        r#""leave": {"from": "noticed", "to": "gone", "do": "go_away", "weights": {"introversion": 1}}"#,
        r#""assume": {"target_sees_me": true}"#,
    ] {
        assert!(saved.lines().any(|saved| saved.trim() == line), "no {line} in {saved}");
    }

    window.click_at(window.within("Canvas", 0.1, 0.1));
    window.click("On noticing someone");
    window.click("Restart");
    window.wait_seconds(3.0);
    window.click("Observed");
    assert!(window.editor().diagnostics().is_empty());
    assert!(transition(&window, "greet").ends_with(" of 1"), "Anna has run it once");
}

#[test]
fn dragging_a_trait_changes_the_heat_in_the_same_frame_and_is_one_step() {
    let folder = Folder::of("square");
    let mut window = Launch { path: Some(folder.path(REACT)), ..Launch::project(&folder) }.start();
    let track = window.rect("Extraversion");
    let knob = track.lerp_inside(vec2(0.8, 0.5));
    window.pull(knob, track.center());
    window.event(Event::PointerMoved(track.left_center() - vec2(40.0, 0.0)));
    window.step();
    assert!(window.has("Transition greet, 0%") && window.has("Transition leave, 100%"));
    window.press(Key::Escape);
    window.let_go(track.center());
    assert!(window.has("Transition greet, 80%") && window.editor().unsaved().is_empty());

    window.drag(knob, track.right_center());
    assert!(window.has("Transition greet, 100%"));
    window.assert_file_has("characters/anna.character.json", "\"extraversion\": 100");
    window.command(Key::Z);
    assert!(window.editor().unsaved().is_empty() && window.has("Tab anna"), "the undo shows the file that it changed");
}

#[test]
fn each_gesture_is_one_undo_step() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    let gestures: [(&str, Gesture); 9] = [
        ("\"near\": [", |window| window.drag(window.at("State near"), window.at("State near") + vec2(0.0, 200.0))),
        ("\"to near\"", |window| window.drag(window.rect("State chatting").center_bottom(), window.at("State near"))),
        ("\"from\": \"chatting\", \"to\": \"noticed\"", |window| {
            window.drag(window.at("Target handle"), window.at("State noticed"))
        }),
        ("\"Zoë\": {}", |window| {
            window.double_click_at(window.within("Canvas", 0.2, 0.1));
            window.enter("Zoë");
        }),
        ("\"Zoë 2\": {}", |window| window.command(Key::D)),
        ("\"挨拶する\": {}", |window| rename_in_place(window, "State Zoë 2", "挨拶する")),
        ("\"text\": \"Be kind\"", |window| {
            window.double_click_at(window.within("Canvas", 0.8, 0.1));
            window.write("Be kind");
            window.click("New note");
        }),
        ("\"notes\": {}", |window| window.press(Key::Delete)),
        ("\"layout\"", |window| window.click("Lay out automatically")),
    ];
    let mut texts = vec![window.text_of(SMALL_TALK)];
    for (result, gesture) in gestures {
        gesture(&mut window);

        window.assert_file_has(SMALL_TALK, result);
        assert_ne!(Some(&window.text_of(SMALL_TALK)), texts.last(), "{result}");
        texts.push(window.text_of(SMALL_TALK));
    }
    for earlier in texts.iter().rev().skip(1) {
        window.command(Key::Z);
        assert_eq!(window.text_of(SMALL_TALK), *earlier);
    }
    window.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(window.text_of(SMALL_TALK), texts[1]);
}

#[test]
fn a_box_is_copied_and_pasted_into_another_machine() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    let around = window.rect("State near").union(window.rect("State chatting")).expand(14.0);
    window.drag(around.left_top(), around.right_bottom());
    window.event(Event::Copy);
    window.step();
    let copied = window.output().platform_output.commands.iter().find_map(|command| match command {
        egui::OutputCommand::CopyText(text) => Some(text.clone()),
        _ => None,
    });
    window.run_from_palette("react machine");
    window.send([Event::PointerMoved(window.within("Canvas", 0.2, 0.8)), Event::Paste(copied.unwrap())]);
    assert!(
        window.has("State chatting") && window.has("Transition talk, 100%") && window.has("Transition greet 2, 100%")
    );
    window.send([Event::Paste("Dear Sam,".into())]);
    assert!(window.label("There is nothing here to paste").is_some());
}

#[test]
fn the_context_menu_and_the_menu_bar_run_the_same_commands() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click_with(window.at("State near"), PointerButton::Secondary, Modifiers::NONE);
    window.click(&window.label("Delete").unwrap());
    assert!(!window.has("State near"));
    window.click("Edit");
    window.click(&window.label("Undo “Delete”").unwrap());
    assert!(window.has("State near"));
}

#[test]
fn a_rename_keeps_the_selection_and_one_that_is_taken_is_refused() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click("State near");
    window.fill("Name", "close by");
    assert!(window.has("close by state") && window.has("State close by"));
    window.fill("Name", "chatting");
    assert!(window.label("There is already a state called \"chatting\"").is_some());
    window.command(Key::Z);
    assert!(window.has("near state"));
}

#[test]
fn what_is_being_typed_is_kept_on_saving_or_clicking_away() {
    let folder = Folder::of("square");
    let mut window = open(&folder);
    window.click(&transition(&window, "avoid"));
    window.click("Note");
    window.write("first");
    window.command(Key::S);
    assert!(folder.read(SMALL_TALK).contains("\"note\": \"first\""));

    window.write(" and second");
    let elsewhere = window.at("State near");
    window.send([Event::PointerMoved(elsewhere), primary(elsewhere, true), primary(elsewhere, false)]);
    window.assert_file_has(SMALL_TALK, "\"note\": \"first and second\"");

    window.click("Project settings");
    window.click("Project name");
    window.command(Key::A);
    window.write("Piazza");
    window.click("lucia");
    window.assert_file_has("mien.json", "\"name\": \"Piazza\"");
}

#[test]
fn clicks_land_and_nothing_leaves_a_small_window_at_any_scale() {
    let folder = Folder::of("square");
    for scale in [1.0, 1.5, 2.0] {
        let mut window = Launch { size: vec2(1280.0, 720.0), scale, ..Launch::project(&folder) }.start();
        window.click("Transition greet, 80%");
        assert!(window.has("greet near → chatting"), "at {scale}");
        window.click("Timeline");
        let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, vec2(1280.0, 720.0));
        for label in ["Neuroticism", "Neuroticism value", "Seed", "Observed", "State parted well", "Lane Anna"] {
            assert!(screen.contains_rect(window.rect(label)), "{label} at {scale}");
        }
    }
}
