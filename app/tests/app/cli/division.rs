//! Division by zero, which gave 0 in format 1.

use mien_debug::runner::{Command, Runner};
use mien_replay::recording::Recording;

use super::sandbox::Sandbox;

const MACHINE: &str = r#"{"format": 1, "start": "s", "states": {"s": {}, "attack": {"end": true}, "flee": {"end": true}},
    "transitions": {
        "attack": {"from": "s", "to": "attack", "base": 1, "when": "allies / enemies >= 2"},
        "flee": {"from": "s", "to": "flee", "base": 1, "when": "allies / enemies < 2"}}}"#;

/// Made with format 1. For five seconds Ada fails to cross a wall, and then flees from no enemy. It lasts ten.
const FLED: &[u8] = include_bytes!("inputs/fled_from_nobody.mienrec");

#[test]
fn with_no_enemy_left_the_odds_are_on_attack() {
    let sandbox = Sandbox::new();
    sandbox.write("p/mien.json", r#"{"format": 1, "facts": {"allies": {"default": 5}, "enemies": {}}}"#);
    let odds = sandbox.write("p/zero.machine.json", MACHINE).json("odds p/zero.machine.json");
    assert_eq!([&odds["ends"]["attack"], &odds["ends"]["flee"]], [1.0, 0.0], "{odds}");
}

#[test]
fn a_recording_that_divided_by_zero_is_shown_whole_as_it_happened() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.write("old.mienrec", FLED).mien("replay old.mienrec --trace trace.jsonl --json");
    let outcome = outcome.exits(0).says("chose “flee” in zero, but in this version chose “attack”").json();
    assert_eq!((&outcome["same"], &outcome["first_difference"]["tick"]), (&false.into(), &150.into()));
    let (recording, trace) = (Recording::from_bytes(FLED.into()).unwrap(), sandbox.read("trace.jsonl"));
    assert!(trace.contains(r#""chosen":"flee""#) && trace.lines().count() == recording.trace().count());

    let fled_to = recording.frame_track.at(300)[0].position_m;
    let mut runner = Runner::replaying(recording.into());
    runner.handle(Command::Seek(u64::MAX));
    let view = runner.view();
    assert!(view.read_only.is_some_and(|reason| reason.contains("It is shown as it happened")));
    assert!(view.tick == 300 && view.figures[0].position_m == fled_to && fled_to.distance([10.0, 15.0].into()) > 3.0);
}
