//! Transitions on events and failures, nested states, and weights that are multiplied.

use mien_testing::{Files, assert_near};
use serde_json::{Value, json};

pub fn wait(seconds: f64) -> Value {
    json!([{"type": "wait", "seconds": seconds}])
}

/// "A" runs these transitions among plain states, of which "z" is the end.
pub fn machine(transitions: Value) -> Files {
    let states = json!({"a": {}, "b": {}, "c": {}, "z": {"end": true}});
    Files::stage().place("A", [10.0, 15.0], json!({})).pursuing(states, transitions)
}

#[test]
fn an_event_cuts_a_wait_short_in_its_own_tick() {
    let files = machine(json!({
        "doze": {"from": "a", "to": "z", "do": wait(1e6)},
        "wake": {"from": "a", "to": "b", "on": "noise"},
        "late": {"from": "b", "to": "z", "on": "noise"},
    }));
    let trace = files.happening("noise", 2.0).happening("noise", 5.0).traces(1, 9.0);
    assert_eq!(trace.taken(), [("doze", 0.0), ("wake", 2.0), ("late", 5.0)]);
    assert_eq!(trace.count(json!({"kind": "decision", "on": "noise", "state": "a"})), 1);
}

#[test]
fn an_event_waits_for_steps_that_cannot_be_interrupted() {
    let files = machine(json!({
        "work": {"from": "a", "to": "z", "do": wait(4.0), "interruptible": false},
        "wake": {"from": "a", "to": "b", "on": "noise"},
    }));
    assert_eq!(files.happening("noise", 1.0).traces(1, 9.0).taken(), [("work", 0.0), ("wake", 4.0)]);
}

#[test]
fn an_event_that_no_transition_answers_is_not_kept() {
    let files = machine(json!({
        "work": {"from": "a", "to": "b", "do": wait(3.0)},
        "never": {"from": "a", "to": "z", "on": "noise", "when": "strength > 5"},
        "wake": {"from": "b", "to": "z", "on": "noise"},
    }));
    assert_eq!(files.happening("noise", 1.0).traces(1, 9.0).taken(), [("work", 0.0)]);
}

#[test]
fn two_events_in_one_tick_do_what_they_would_a_tick_apart() {
    for behaviour in [json!([]), wait(5.0)] {
        let files = machine(json!({
            "first": {"from": "a", "to": "b", "on": "one", "do": behaviour},
            "second from a": {"from": "a", "to": "z", "on": "two"},
            "second from b": {"from": "b", "to": "z", "on": "two"},
        }));
        let names = |gap_s: f64| {
            let trace = files.clone().happening("one", 1.0).happening("two", 1.0 + gap_s).traces(1, 3.0);
            trace.taken().into_iter().map(|(name, _)| name.to_owned()).collect::<Vec<_>>()
        };
        let second = if behaviour == json!([]) { "second from b" } else { "second from a" };
        assert_eq!(names(0.0), ["first", second]);
        assert_eq!(names(0.0), names(1.0 / 30.0));
    }
}

#[test]
fn transitions_on_one_event_are_drawn_by_weight_and_read_its_actor() {
    let files = machine(json!({
        "own": {"from": "a", "to": "z", "on": "call", "base": 1},
        "shared": {"anywhere": true, "to": "z", "on": "call", "base": 1, "times": "actor.openness / 10"},
        "not for B": {"from": "a", "to": "z", "on": "call", "base": 9, "when": "actor_is_user or not aimed_at_me"},
    }))
    .place("B", [12.0, 15.0], json!({"traits": {"openness": 30}}))
    .set("stage.scenario/events/call", json!({"event": "call", "after": 0.1, "actor": "B", "target": "A"}));
    let drawn = files.traces(400, 0.2).like(json!({"kind": "decision", "actor": "B"}));
    let chances: Vec<_> = drawn.0[0]["options"].as_array().unwrap().iter().map(|option| &option["chance"]).collect();
    assert_eq!(chances, [0.25, 0.75, 0.0]);
    assert_near(drawn.share(json!({"chosen": "shared"})), 0.75, 0.07);
}

#[test]
fn a_factor_below_zero_counts_as_zero() {
    let files = machine(json!({
        "never": {"from": "a", "to": "z", "base": 100, "times": "10 - openness"},
        "always": {"from": "a", "to": "z", "base": 0.01},
    }));
    assert_eq!(files.traces(50, 0.1).count(json!({"chosen": "always"})), 50);
}

#[test]
fn a_state_that_only_listens_waits_without_a_decision_or_a_step() {
    let files = machine(json!({"wake": {"from": "a", "to": "z", "on": "noise"}})).remove("plain.character/idle");
    let mut run = files.happening("noise", 60.0).run(1);
    let start = run.position("A");
    let waiting = run.play(59.0);
    assert_eq!(waiting.column("kind"), ["goal", "act"]);
    assert_eq!(run.position("A"), start);
    assert_eq!(run.play(2.0).taken(), [("wake", 60.0)]);
    run.play(10.0);
    assert_ne!(run.position("A"), start, "with the goal achieved, it strolls");
}

#[test]
fn a_waiting_goal_is_given_up_when_its_condition_fails() {
    let files = machine(json!({"wake": {"from": "a", "to": "z", "on": "noise"}})).remove("plain.character/idle");
    let trace = files.happening("noise", 60.0).set("m.goal/while", json!("time < 2")).traces(1, 5.0);
    assert_eq!(trace.like(json!({"change": "dropped"})).times_s(), [2.0]);
}

#[test]
fn an_event_is_kept_until_its_goal_has_its_turn() {
    let files = machine(json!({"wake": {"from": "a", "to": "z", "on": "noise"}}))
        .set("rush.goal", json!({"urgent": true}))
        .set("all.rules/action/rush", json!({"goal": "rush", "do": wait(3.0)}))
        .wanting("rush", 1.0);
    assert_eq!(files.happening("noise", 2.0).traces(1, 9.0).taken(), [("wake", 4.0)]);
}

#[test]
fn the_event_that_activates_a_goal_is_not_offered_to_it() {
    let files = machine(json!({"again": {"from": "a", "to": "z", "on": "m"}})).remove("A.character/standing_goals");
    assert_eq!(files.wanting("m", 1.0).happening("m", 3.0).traces(1, 5.0).taken(), [("again", 3.0)]);
}

fn nested(transitions: Value) -> Files {
    let states = json!({
        "a": {"start": "inner"}, "inner": {"in": "a", "start": "x"}, "x": {"in": "inner"}, "y": {"in": "a"},
        "b": {}, "z": {"end": true},
    });
    Files::stage().place("A", [10.0, 15.0], json!({})).pursuing(states, transitions)
}

#[test]
fn a_parent_offers_its_transitions_in_each_state_and_is_entered_by_its_start() {
    let files = nested(json!({
        "on": {"from": "x", "to": "y", "after": 1},
        "out": {"from": "a", "to": "b", "on": "noise"},
        "back": {"from": "b", "to": "a", "after": 1},
    }));
    let trace = files.happening("noise", 0.5).happening("noise", 4.0).traces(1, 4.5);
    assert_eq!(trace.taken(), [("out", 0.5), ("back", 1.5), ("on", 2.5), ("out", 4.0)]);
    assert_eq!(trace.column("state"), ["x", "b", "x", "y"]);
}

#[test]
fn an_event_during_a_parents_transition_is_offered_in_the_state_within() {
    let files = nested(json!({
        "leave": {"from": "a", "to": "z", "do": wait(5.0)},
        "stay": {"from": "x", "to": "y", "on": "noise"},
    }));
    let trace = files.happening("noise", 2.0).happening("noise", 3.0).traces(1, 9.0);
    assert_eq!(trace.taken(), [("leave", 0.0), ("stay", 2.0), ("leave", 2.0)]);
    assert_eq!(trace.like(json!({"change": "achieved"})).times_s(), [7.0]);
}

#[test]
fn an_outer_machines_event_ends_the_inner_one_unless_that_takes_it() {
    let inner = json!({"start": "a", "states": {"a": {}, "b": {}, "z": {"end": true}}, "transitions": {
        "inner hears": {"from": "a", "to": "b", "on": "noise"},
        "inner waits": {"from": "b", "to": "z", "do": wait(99.0)},
    }});
    let files = machine(json!({
        "descend": {"from": "a", "to": "c", "run": "inner"},
        "outer hears": {"from": "a", "to": "z", "on": "noise"},
    }));
    let trace = files.set("inner.machine", inner).happening("noise", 1.0).happening("noise", 2.0).traces(1, 3.0);
    assert_eq!(trace.taken(), [("descend", 0.0), ("inner hears", 1.0), ("inner waits", 1.0), ("outer hears", 2.0)]);
    assert_eq!(trace.like(json!({"change": "achieved"})).times_s(), [2.0]);
}

#[test]
fn a_reaction_that_sends_its_own_event_is_not_restarted_by_it() {
    let relay =
        json!([{"type": "emit", "event": "alarm"}, {"type": "emit", "event": "alarm", "target": "self"}, wait(2.0)[0]]);
    let files = machine(json!({
        "relay": {"from": "a", "to": "b", "on": "alarm", "do": relay},
        "note it": {"from": "b", "to": "z", "on": "alarm"},
    }))
    .place("B", [12.0, 15.0], json!({"standing_goals": ["m"]}))
    .set("mien/senses/hearing", json!({}));
    let trace = files.happening("alarm", 1.0).traces(1, 9.0);
    for name in ["A", "B"] {
        assert_eq!(trace.like(json!({"character": name})).taken(), [("relay", 1.0), ("note it", 3.0)]);
    }
}

#[test]
fn a_reaction_that_takes_no_time_and_feeds_itself_runs_once_a_tick() {
    let echo = json!([{"type": "emit", "event": "ping", "target": "self"}]);
    let files = machine(json!({"echo": {"from": "a", "to": "a", "on": "ping", "do": echo}}));
    assert_eq!(files.happening("ping", 1.0).traces(1, 2.0).taken().len(), 30);
}

#[test]
fn a_new_event_restarts_the_reaction_to_the_last() {
    let files = machine(json!({"look": {"from": "a", "to": "z", "on": "noise", "do": wait(3.0)}}));
    let trace = files.happening("noise", 1.0).happening("noise", 2.0).traces(1, 9.0);
    assert_eq!(trace.like(json!({"change": "achieved"})).times_s(), [5.0]);
}

#[test]
fn a_failure_is_caught_by_its_reason_and_otherwise_ends_the_goal() {
    let trace = |reason: &str| {
        let files = machine(json!({
            "go": {"from": "a", "to": "z", "do": [{"type": "go_to"}]},
            "recover": {"from": "a", "to": "z", "on": "failed", "when": format!("failed({reason})")},
        }));
        files.traces(1, 2.0)
    };
    let caught = trace("no_target");
    assert_eq!(
        caught.count(json!({"kind": "decision", "chosen": "recover", "on": "failed", "reason": "no_target"})),
        1
    );
    assert_eq!(caught.column("change").last(), Some(&"achieved"));
    assert_eq!(trace("no_route").column("change").last(), Some(&"failed"));
}

#[test]
fn a_machine_hears_of_people_who_come_into_view() {
    let files = machine(json!({"see": {"from": "a", "to": "z", "on": "entered_view", "when": "not actor_is_user"}}));
    let trace = files.place("B", [30.0, 15.0], json!({})).traces(1, 1.0);
    assert_eq!(trace.like(json!({"chosen": "see"})).column("actor"), ["B"]);
}
