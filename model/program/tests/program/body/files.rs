use mien_json::pretty;
use mien_program::compile::{built_in_files, compile};
use mien_program::defs::body::{Axis, Joint, PoseParam, animation_named};
use mien_program::files::project::Location;
use mien_testing::{check, example_folders, in_repository};
use serde_json::json;

use super::{id, library};

#[test]
fn every_built_in_file_is_sound_and_in_the_library() {
    let on_disk = std::fs::read_dir(in_repository("model/program/library")).unwrap().count();
    assert_eq!(compile(built_in_files()).diagnostics, []);
    assert_eq!(library(&[]).len(), on_disk);
}

#[test]
fn every_animation_that_an_example_names_can_be_played() {
    for folder in example_folders() {
        let program = compile(&Location::of(&folder).unwrap().load()).program;
        for (name, _) in program.behaviours.values().flat_map(|behaviour| &behaviour.animations) {
            assert!(animation_named(&program.motions, name).is_some(), "{name} in {folder:?}");
        }
    }
}

#[test]
fn a_file_replaces_the_built_in_one_of_its_name() {
    let own = library(&[("smile.gesture.json", r#"{"format": 1, "frames": [{"face": {"smile": 0.5}}]}"#)]);
    assert_eq!(own.len(), library(&[]).len());
    assert_eq!(own[id(&own, "smile")].shape_at(0.0)[PoseParam::Smile], 0.5);
}

#[test]
fn spaces_stand_for_underscores_unless_a_name_matches_exactly() {
    let built_in = library(&[]);
    assert_eq!(&**built_in.name(id(&built_in, "big wave")), "big_wave");
    assert_eq!(animation_named(&built_in, "bigwave"), None);
    let own = library(&[("big wave.gesture.json", r#"{"format": 1}"#)]);
    assert_eq!(&**own.name(id(&own, "big wave")), "big wave");
}

#[test]
fn each_dial_is_read_from_its_own_path_and_from_no_other() {
    for param in PoseParam::all().filter(|param| !param.is_fixed()) {
        let most = param.range()[1];
        let mut file = param.path().into_iter().rev().fold(json!(most), |inner, key| json!({key: inner}));
        file["format"] = json!(1);
        let own = library(&[("one.posture.json", &pretty(&file))]);
        let shape = own[id(&own, "one")].shape_at(0.0);
        let set: Vec<_> =
            PoseParam::all().map(|param| (param, shape[param])).filter(|(_, value)| *value != 0.0).collect();
        assert_eq!(set, [(param, most as f32)]);
    }
}

#[test]
fn frames_ease_into_each_other_and_go_round_or_hold() {
    let frames = r#""seconds": 4, "frames": [{"at": 1}, {"at": 2, "joints": {"head": {"bend": 20}}}]"#;
    let [round, once] = [true, false].map(|repeat| format!(r#"{{"format": 1, "repeat": {repeat}, {frames}}}"#));
    let own = library(&[("round.gesture.json", &round), ("once.gesture.json", &once)]);
    let bends = |name: &str, times_s: [f32; 5]| {
        let motion = &own[id(&own, name)];
        times_s.map(|time_s| motion.shape_at(motion.wrapped_s(time_s))[PoseParam::Angle(Joint::Head, Axis::Bend)])
    };
    assert_eq!(bends("round", [1.0, 1.25, 2.0, 3.5, 5.5]), [0.0, 3.125, 20.0, 10.0, 10.0]);
    assert_eq!(bends("once", [0.0, 1.5, 2.0, 3.5, 5.5]), [0.0, 10.0, 20.0, 20.0, 20.0]);
}

#[test]
fn mistakes_in_a_posture_are_all_reported_at_their_places() {
    let text = r#"{"format": 1, "takes": [§"left_leg"], "face": {"smile": §2, §"smirk": 1}, "joints": {
        §"left_forarm": {"bend": 10}, "head": {"turn": §200}, "left_shin": {"tilt": §5}}}"#;
    check(
        &[("a.posture.json", text)],
        &[
            "Error … Unknown choice … left_arm",
            "Error … Smile is out of range … from 0 to 1",
            "Warning … Unknown key … \"smile\"",
            "Error … Unknown joint … Did you mean \"left_forearm\"",
            "Error … Head turn is out of range … from -45 to 45",
            "Error … \"left_shin\" cannot tilt",
        ],
    );
}

#[test]
fn mistakes_in_a_gesture_are_all_reported_at_their_places() {
    let text =
        r#"{"format": 1, "seconds": 2, "gait": {"lift": §2}, "frames": [{"at": 1}, {"at": §0.5}, §{}, {"at": §3}]}"#;
    let not_later = "Error … not later than the one before … above 1";
    check(&[("a.gesture.json", text)], &["Warning … gait has no effect", not_later, not_later, "Error … from 0 to 2"]);
    check(
        &[("a.gesture.json", r#"§{"format": 1}"#), ("a.posture.json", r#"{"format": 1}"#)],
        &["Error … a.posture.json is a posture of the same name"],
    );
}

#[test]
fn the_manual_has_sound_examples_and_names_everything_built_in() {
    let manual = std::fs::read_to_string(in_repository("docs/bodies.md")).unwrap();
    let examples: Vec<_> = manual.split("```").filter_map(|block| block.strip_prefix("json")).collect();
    let [posture, gesture] = examples[..] else { panic!("{examples:?}") };
    library(&[("a.posture.json", posture), ("b.gesture.json", gesture)]);
    for name in library(&[]).names() {
        assert!(manual.contains(&format!("`{name}`")), "{name}");
    }
}
