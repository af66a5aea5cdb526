//! Queues, reservations and the capacity of objects.

use mien_testing::{Files, Run};
use serde_json::{Value, json};

/// From the nearest to the desk's line to the farthest, which is not the order of their names.
const NAMES: [&str; 5] = ["E", "A", "D", "B", "C"];

fn everyone(steps: Value) -> Files {
    let place = |files: Files, (index, name): (u8, &str)| {
        files.place(name, [24.0 + 2.5 * f64::from(index), 9.0 + f64::from(index)], json!({"standing_goals": ["task"]}))
    };
    (0..).zip(NAMES).fold(Files::stage(), place).performing(steps)
}

fn at_the_desk(queue: Value) -> Files {
    let serve = json!({"type": "say", "lines": ["Served"], "seconds": 12});
    everyone(json!([queue, serve, {"type": "go_to", "target": "way out"}]))
        .set("stage.scenario/objects/desk", json!({"at": [20, 4], "size": [2, 1], "solid": true}))
        .set("stage.scenario/zones/way out", json!({"at": [5, 5], "size": [4, 4]}))
}

/// For each tick, those who are speaking.
fn speakers(run: &mut Run, seconds: f64) -> Vec<Vec<&'static str>> {
    run.sample(seconds, |run| NAMES.into_iter().filter(|name| run.body(name).speech.is_some()).collect())
}

fn in_turn(speakers: &[Vec<&'static str>]) -> Vec<&'static str> {
    assert!(speakers.iter().all(|names| names.len() <= 1));
    speakers.chunk_by(PartialEq::eq).filter_map(|spell| spell[0].first().copied()).collect()
}

#[test]
fn the_first_to_come_is_the_first_served_and_the_rest_stand_in_line() {
    let files = at_the_desk(json!({"type": "queue", "at": "desk"}));
    let mut run = files.run(1);
    let mut spoken = speakers(&mut run, 15.0);
    let line = run.0.minds().queues().remove(0);
    assert_eq!((&*line.object, line.spots_m.len()), ("desk", 5));
    for (name, spot_m) in NAMES[1..].iter().zip(&line.spots_m[1..]) {
        assert!(run.position(name).distance(*spot_m) < 0.3, "{name} is at {}, not {spot_m}", run.position(name));
    }
    run.reload(files.program());
    spoken.extend(speakers(&mut run, 80.0));
    assert_eq!(in_turn(&spoken), NAMES);
    assert_eq!(run.0.minds().queues(), []);
}

#[test]
fn as_many_are_served_at_once_as_there_is_room_for() {
    let files =
        at_the_desk(json!({"type": "queue", "at": "desk"})).set("stage.scenario/objects/desk/capacity", json!(2));
    assert_eq!(speakers(&mut files.run(1), 60.0).iter().map(Vec::len).max(), Some(2));
}

#[test]
fn whoever_runs_out_of_patience_fails_and_the_line_closes_up() {
    let files = at_the_desk(json!({"type": "queue", "at": "desk", "seconds": "openness"}));
    let files =
        files.set("D.character/traits", json!({"openness": 14})).set("C.character/traits", json!({"openness": 99}));
    assert_eq!(in_turn(&speakers(&mut files.run(1), 80.0)), ["E", "A", "B", "C"]);
    assert_eq!(files.traces(1, 20.0).like(json!({"change": "failed", "reason": "no_turn"})).column("character"), ["D"]);
}

#[test]
fn a_turn_ends_with_its_goal() {
    let files = everyone(json!([{"type": "queue", "at": "desk"}, {"type": "say", "lines": ["Served"]}]));
    let files = files.set("stage.scenario/objects/desk", json!({"at": [20, 4], "size": [6, 1], "solid": true}));
    assert_eq!(in_turn(&speakers(&mut files.run(1), 60.0)), NAMES);
}

#[test]
fn a_line_follows_its_course_and_then_goes_straight_on() {
    let files = at_the_desk(json!({"type": "queue", "at": "desk"}))
        .set("stage.scenario/objects/desk/line", json!([[0, 2], [0, 2.8], [0.8, 2.8]]));
    let program = files.program();
    let desk =
        program.scenarios.values().flat_map(|scenario| &scenario.areas).find(|area| &*area.name == "desk").unwrap();
    for (ahead, spot) in [[20.0, 6.0], [20.0, 6.8], [20.8, 6.8], [21.6, 6.8]].into_iter().enumerate() {
        assert!(desk.line_spot_m(ahead).distance(spot.into()) < 1e-9, "{ahead}");
    }
}

fn with_tables(files: Files) -> Files {
    let table = |x: f64| json!({"at": [x, 20], "solid": true, "tags": ["table"], "places": [[-0.9, 0], [0.9, 0]]});
    files.set("stage.scenario/objects/near", table(26.0)).set("stage.scenario/objects/far", table(10.0))
}

#[test]
fn those_who_reserve_in_one_tick_never_get_the_same_room() {
    let files = with_tables(everyone(
        json!([{"type": "reserve", "at": "table"}, {"type": "sit", "on": "target", "seconds": 99}]),
    ));
    let mut run = files.run(1);
    let trace = run.play(40.0);
    assert_eq!(trace.like(json!({"kind": "picked"})).column("target"), ["near", "near", "far", "far"]);
    assert_eq!(trace.like(json!({"change": "failed"})).column("reason"), ["no_room"]);
    assert_eq!(NAMES.iter().filter(|name| run.body(name).is_seated).count(), 4);
}

#[test]
fn nobody_sits_at_what_another_has_reserved_until_it_is_released() {
    let hold = json!([{"type": "reserve", "at": "near"}, {"type": "wait", "seconds": 5}, {"type": "release"}, {"type": "wait", "seconds": 99}]);
    for (after_s, x) in [(1.0, 10.0), (6.0, 26.0)] {
        let sit = json!([{"type": "wait", "seconds": after_s}, {"type": "sit", "on": "table", "seconds": 99}]);
        let files = Files::stage().place("A", [30.0, 10.0], json!({})).performing(sit);
        let files = with_tables(files.place("B", [30.0, 5.0], json!({"idle": {"stand": {"do": hold}}})));
        let mut run = files.set("stage.scenario/objects/near/capacity", json!(1)).run(1);
        run.play(35.0);
        assert!(run.body("A").is_seated && (run.position("A").x - x).abs() < 1.0, "{}", run.position("A"));
    }
}
