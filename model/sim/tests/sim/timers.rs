//! Transitions with `after`.

use mien_testing::Files;
use serde_json::json;

use crate::reacting::{machine, wait};

#[test]
fn a_timer_cuts_a_behaviour_short_and_outlasts_a_plain_loop() {
    let files = machine(json!({
        "fidget": {"from": "a", "to": "a", "do": wait(2.0)},
        "tire": {"from": "a", "to": "z", "after": "openness / 10"},
    }));
    assert_eq!(files.traces(1, 9.0).taken(), [("fidget", 0.0), ("fidget", 2.0), ("fidget", 4.0), ("tire", 5.0)]);
}

#[test]
fn a_reaction_that_comes_back_restarts_the_timers() {
    let files = machine(json!({
        "kick": {"from": "a", "to": "a", "on": "ping"},
        "bark": {"from": "a", "to": "a", "after": 3},
    }));
    assert_eq!(files.happening("ping", 2.0).traces(1, 9.0).taken(), [("kick", 2.0), ("bark", 5.0), ("bark", 8.0)]);
}

#[test]
fn a_parents_timer_runs_on_through_the_states_within_and_one_from_anywhere_does_not() {
    let states = json!({"a": {"start": "x"}, "x": {"in": "a"}, "y": {"in": "a"}, "b": {}, "z": {"end": true}});
    let transitions = json!({
        "there": {"from": "x", "to": "y", "after": 2},
        "back": {"from": "y", "to": "x", "after": 2},
        "out": {"from": "a", "to": "b", "after": 5},
        "stuck": {"anywhere": true, "to": "z", "after": 3},
    });
    let trace = Files::stage().place("A", [9.0, 9.0], json!({})).pursuing(states, transitions).traces(1, 9.0);
    assert_eq!(trace.taken(), [("there", 2.0), ("back", 4.0), ("out", 5.0), ("stuck", 8.0)]);
}

#[test]
fn a_timer_that_is_due_waits_for_its_condition() {
    let files = machine(json!({"go": {"from": "a", "to": "z", "after": 1, "when": "time >= 4"}}));
    assert_eq!(files.traces(1, 9.0).taken(), [("go", 4.0)]);
}

#[test]
fn a_timer_is_not_offered_again_during_its_own_behaviour() {
    let files = machine(json!({"go": {"from": "a", "to": "a", "after": 1, "do": wait(3.0)}}));
    assert_eq!(files.traces(1, 8.0).taken(), [("go", 1.0), ("go", 5.0)]);
}

#[test]
fn a_timer_runs_on_through_a_reload_and_takes_a_new_time_from_the_same_start() {
    let with = |name: &str, after: f64| {
        machine(json!({"in": {"from": "a", "to": "b", "after": 1}, name: {"from": "b", "to": "z", "after": after}}))
    };
    for (name, after, at_s) in [("out", 5.0, 6.0), ("renamed", 5.0, 6.0), ("out", 7.0, 8.0), ("out", 0.5, 3.0)] {
        let mut run = with("out", 5.0).run(1);
        run.play(3.0);
        run.reload(with(name, after).program());
        assert_eq!(run.play(9.0).taken(), [(name, at_s)]);
    }
}

#[test]
fn steps_in_place_go_on_through_a_reload_that_renames_their_transition() {
    let steps = json!([{"type": "add", "fact": "done", "value": 1}, wait(4.0)[0]]);
    let with =
        |name: &str| machine(json!({name: {"from": "a", "to": "z", "do": steps}})).set("mien/facts/done", json!({}));
    let mut run = with("work").run(1);
    run.play(1.0);
    run.reload(with("labour").program());
    assert_eq!(run.play(9.0).like(json!({"change": "achieved"})).times_s(), [4.0]);
    assert_eq!(run.fact("A", "done"), 1.0);
}
