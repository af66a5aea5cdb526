use mien_testing::Files;
use serde_json::{Value, json};

fn pursuing(transitions: Value) -> Files {
    Files::stage()
        .place("A", [20.0, 15.0], json!({}))
        .set("g.goal", json!({"machine": "outer"}))
        .set("outer.machine", machine(transitions))
        .wanting("g", 0.0)
}

fn machine(transitions: Value) -> Value {
    json!({"start": "a", "states": {"a": {}, "b": {}, "end": {"end": true}}, "transitions": transitions})
}

#[test]
fn a_transition_runs_another_machine_to_its_end() {
    let inner =
        json!({"one": {"from": "a", "to": "b", "do": "stand"}, "two": {"from": "b", "to": "end", "do": "stand"}});
    let outer = json!({
        "call": {"from": "a", "to": "b", "do": "stand", "run": "inner"},
        "call again": {"from": "b", "to": "end", "run": "inner"},
    });
    let trace = pursuing(outer).set("inner.machine", machine(inner)).traces(1, 6.0).like(json!({"goal": "g"}));
    assert_eq!(trace.column("chosen"), ["call", "one", "two", "call again", "one", "two"]);
    assert_eq!(trace.like(json!({"change": "achieved"})).times_s(), [5.0]);
}

#[test]
fn a_goal_that_cannot_move_waits_while_the_character_idles() {
    let trace = pursuing(json!({"go": {"from": "a", "to": "end", "do": "stand", "when": "time > 2.5"}})).traces(1, 4.5);
    assert_eq!(trace.like(json!({"kind": "act"})).column("goal"), ["idle", "idle", "idle", "g", "idle"]);
}

#[test]
fn a_loop_that_takes_no_time_neither_hangs_nor_freezes() {
    let mut run = pursuing(json!({"spin": {"from": "a", "to": "a"}})).remove("plain.character/idle").run(1);
    let start = run.position("A");
    let trace = run.play(2.0);
    assert!(trace.count(json!({"chosen": "spin"})) <= 32);
    assert!(run.position("A").distance(start) > 1.0, "with no idle behaviour of its own, it strolls");
}

#[test]
fn whoever_sets_a_world_fact_decides_on_its_new_value() {
    let transitions = json!({
        "mark": {"from": "a", "to": "b", "do": "mark"},
        "stale": {"from": "b", "to": "z", "when": "n == 0"},
        "fresh": {"from": "b", "to": "z", "when": "n == 3"},
    });
    let files = Files::stage()
        .place("A", [9.0, 9.0], json!({"standing_goals": ["m"]}))
        .set("mien/facts", json!({"n": {"scope": "world"}}))
        .set(
            "mark.behaviour",
            json!({"steps": [{"type": "set", "fact": "n", "value": 1}, {"type": "add", "fact": "n", "value": 2}]}),
        )
        .set(
            "m.machine",
            json!({"start": "a", "states": {"a": {}, "b": {}, "z": {"end": true}}, "transitions": transitions}),
        )
        .set("m.goal", json!({"machine": "m", "repeat": "once"}));
    assert_eq!(
        files.run(1).play(1.0).like(json!({"kind": "decision", "machine": "m"})).column("chosen"),
        ["mark", "fresh"]
    );
}
