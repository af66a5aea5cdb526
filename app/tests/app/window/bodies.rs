//! The editor for postures and gestures.

use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use mien_program::compile::built_in_files;
use mien_program::files::format::Kind;
use serde_json::{Value, json};

use super::driver::Driver;
use super::{User, Window, open};
use crate::folder::Folder;

const POSTURE: &str = "mine.posture.json";
const GESTURE: &str = "mine.gesture.json";
const THREE_FRAMES: &str = r#"{
  "format": 1,
  "seconds": 2,
  "frames": [
    {"at": 0},
    // The bow.
    {"at": 1, "joints": {"head": {"bend": 20}}},
    {"at": 1.5}
  ]
}"#;

fn editing(file: &str, text: &str) -> (Folder, Window) {
    let folder = Folder::of("starter");
    folder.write(file, text);
    let mut window = open(&folder);
    window.run_from_palette(&file.trim_end_matches(".json").replace('.', " "));
    (folder, window)
}

fn content(window: &Window, file: &str) -> Value {
    window.editor().document(file.as_ref()).and_then(|document| document.root()).expect("JSON").to_value()
}

fn numbers(value: Value) -> Value {
    mien_json::parse(&value.to_string(), &mut Vec::new()).expect("JSON").to_value()
}

fn times_s(window: &Window) -> Vec<f64> {
    let frames = content(window, GESTURE)["frames"].as_array().cloned().unwrap_or_default();
    frames.iter().filter_map(|frame| frame["at"].as_f64()).collect()
}

#[test]
fn a_posture_is_posed_mirrored_and_reset() {
    let (_folder, mut window) = editing(POSTURE, r#"{"format": 1}"#);
    window.fill("Tilt left value", "12");
    window.click("Left arm");
    window.fill("Bend forward value", "999");
    window.click("Face and grips");
    window.fill("Left grip value", "1");
    window.click("Settings");
    window.click("Takes left arm");
    window.click("Joints");
    window.click("Mirror");
    let mirrored = json!({
        "format": 1, "joints": {"head": {"tilt": -12}, "right_arm": {"bend": 170}},
        "grips": {"right": 1}, "takes": ["right_arm"],
    });
    assert_eq!(content(&window, POSTURE), numbers(mirrored));

    window.click("Right arm");
    window.click("Copy to other side");
    window.click("Reset joint");
    assert_eq!(content(&window, POSTURE)["joints"], numbers(json!({"head": {"tilt": -12}, "left_arm": {"bend": 170}})));
    window.click("Reset all");
    window.click("Settings");
    window.click("Takes right arm");
    assert_eq!(content(&window, POSTURE), numbers(json!({"format": 1})));
}

#[test]
fn a_drag_shows_at_once_is_one_undo_step_and_can_be_escaped() {
    let (_folder, mut window) = editing(POSTURE, r#"{"format": 1}"#);
    window.click("Face and grips");
    let (middle, end) = (window.at("Smile"), window.rect("Smile").right_center());
    window.pull(middle, end);
    window.assert_file_has(POSTURE, r#""smile": 1"#);
    window.press(Key::Escape);
    window.let_go(end);
    assert_eq!(window.text_of(POSTURE), r#"{"format": 1}"#);

    window.drag(middle, end);
    window.assert_file_has(POSTURE, r#""smile": 1"#);
    window.command(Key::Z);
    assert_eq!(window.text_of(POSTURE), r#"{"format": 1}"#);
}

#[test]
fn resetting_keeps_notes_and_an_unknown_joint_can_be_removed() {
    let text = r#"{"format": 1, "joints": {"head": {"bend": 5, "note": "shy"}, "tail": {"bend": 1}}}"#;
    let (_folder, mut window) = editing(POSTURE, text);
    window.click("Reset all");
    window.click("Remove tail");
    assert_eq!(content(&window, POSTURE)["joints"], json!({"head": {"note": "shy"}}));
}

#[test]
fn a_built_in_one_is_a_starting_point_or_is_copied_in_under_its_own_name() {
    let (_folder, mut window) = editing(POSTURE, r#"{"format": 1}"#);
    let built_in = |name| built_in_files().find(Kind::Posture, name).expect("a built-in").text().to_string();
    window.choose("Start from…", "hunched");
    assert_eq!(window.text_of(POSTURE), built_in("hunched"));
    window.choose("Change a built-in…", "relaxed");
    assert_eq!(window.text_of("relaxed.posture.json"), built_in("relaxed"));
    assert!(window.has("relaxed replaces the built-in one"));
}

#[test]
fn key_frames_are_added_duplicated_and_deleted_in_their_places() {
    let (_folder, mut window) = editing(GESTURE, THREE_FRAMES);
    window.click_at(window.at("Key frame 1").lerp(window.at("Key frame 2"), 0.5));
    window.click("Add key frame");
    assert_eq!(content(&window, GESTURE)["frames"][1], numbers(json!({"at": 0.5, "joints": {"head": {"bend": 10}}})));

    window.click("Key frame 3");
    window.click("Duplicate key frame");
    window.fill("Turn left value", "7");
    let copy = json!({"at": 1.25, "joints": {"head": {"bend": 20, "turn": 7}}});
    assert_eq!(content(&window, GESTURE)["frames"][3], numbers(copy));
    window.assert_file_has(GESTURE, "// The bow.\n    {\"at\": 1, ");

    window.click("Delete key frame");
    window.click("Key frame 2");
    window.press(Key::Delete);
    assert_eq!(window.text_of(GESTURE), THREE_FRAMES);
}

#[test]
fn a_key_frame_moves_by_drag_or_arrow_and_stays_between_its_neighbours() {
    let (_folder, mut window) = editing(GESTURE, THREE_FRAMES);
    window.drag(window.at("Key frame 2"), window.at("Key frame 3") + vec2(40.0, 0.0));
    assert_eq!(times_s(&window), [0.0, 1.49, 1.5]);
    window.command(Key::Z);
    assert_eq!(window.text_of(GESTURE), THREE_FRAMES);
    window.click("Key frame 2");
    window.press(Key::ArrowLeft);
    assert_eq!(times_s(&window), [0.0, 0.95, 1.5]);
}

#[test]
fn a_problem_leads_to_its_frame_and_its_joint() {
    let text = r#"{"format": 1, "frames": [{"at": 0}, {"at": 1, "joints": {"left_shin": {"bend": 500}}}]}"#;
    let (_folder, mut window) = editing(GESTURE, text);
    window.click("Settings");
    window.run_from_palette("Problems");
    let problem = window.get_all_by_label_contains("Left shin bend is out of range").next().unwrap().rect();
    window.click_at(problem.center());
    window.fill("Bend the knee value", "40");
    window.assert_file_has(GESTURE, r#"{"at": 1, "joints": {"left_shin": {"bend": 40}}}"#);
}

#[test]
fn an_empty_gesture_becomes_a_gait() {
    let (_folder, mut window) = editing(GESTURE, r#"{"format": 1}"#);
    window.click("Add key frame");
    window.click("Add key frame");
    window.click("Settings");
    window.click("Walking");
    window.fill("Lift value", "3");
    window.fill("Length", "0.1");
    assert_eq!(times_s(&window), [0.0, 0.5]);
    let motion = window.editor().draft().motions.get("mine").unwrap();
    assert_eq!((motion.gait.lift, motion.length_s()), (3.0, 0.5));
    assert_eq!(window.editor().diagnostics_in(GESTURE.as_ref()), []);
}

#[test]
fn a_gesture_that_does_not_repeat_plays_to_its_end_and_changes_nothing() {
    let text = r#"{"format": 1, "seconds": 0.5, "repeat": false, "frames": [{"at": 0}]}"#;
    let (_folder, mut window) = editing(GESTURE, text);
    window.click("Play gesture");
    assert_eq!(window.text_of(GESTURE), text);
    window.click("Add key frame");
    assert_eq!(times_s(&window), [0.0, 0.5]);
}
