//! People who arrive and leave.

use mien_testing::{Files, Run};
use serde_json::{Value, json};

fn arriving(mut arrivals: Value) -> Files {
    (arrivals["types"], arrivals["at"]) = (json!({"plain": 1}), json!([18, 7]));
    Files::stage().set("stage.scenario/arrivals/walk-in", arrivals)
}

fn staying(files: Files, seconds: f64) -> Files {
    let visit = json!([{"type": "wander", "distance": 4}, {"type": "wait", "seconds": seconds}, {"type": "leave"}]);
    files.set("plain.character/idle/stand/do", visit)
}

fn names(run: &Run) -> Vec<&str> {
    run.0.scene().people.names().collect()
}

fn arrivals_s(files: &Files, seconds: f64) -> Vec<f64> {
    files.traces(1, seconds).like(json!({"kind": "arrived"})).times_s()
}

#[test]
fn they_come_at_their_times_and_nobody_stands_in_anybody() {
    let files = arriving(json!({"after": 2, "every": 5, "count": 3}));
    assert_eq!(arrivals_s(&files, 30.0), [2.0, 7.0, 12.0]);
    let mut run = files.run(1);
    run.play(13.0);
    assert_eq!(names(&run), ["user", "walk-in 1", "walk-in 2", "walk-in 3"]);
    assert_eq!((run.position("walk-in 1"), run.body("walk-in 3").presence), ([18.0, 7.0].into(), 1.0));
    assert!(run.distance("walk-in 1", "walk-in 2") >= 0.5 && run.distance("walk-in 2", "walk-in 3") >= 0.5);
}

#[test]
fn gaps_are_random_within_their_bounds_and_a_condition_stops_them() {
    let times = arrivals_s(&arriving(json!({"after": 1, "every": 1, "up_to": 3, "when": "time < 40"})), 60.0);
    let gaps: Vec<_> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(gaps.iter().all(|gap| (0.99..3.01).contains(gap)), "{gaps:?}");
    assert!(gaps.iter().any(|&gap| gap < 1.5) && gaps.iter().any(|&gap| gap > 2.5), "{gaps:?}");
    assert!((37.0..40.1).contains(times.last().unwrap()));
}

#[test]
fn those_who_leave_are_removed_and_their_slots_used_again() {
    let mut run = staying(arriving(json!({"every": 1, "most": 3})), 2.0).run(1);
    let most = run.sample(200.0, |run| run.0.scene().people.len() - 1).into_iter().max();
    let late = run.play(60.0);
    assert_eq!((most, run.0.scene().people.slot_count()), (Some(3), 4));
    assert!(late.count(json!({"kind": "left"})) > 10 && late.count(json!({"event": "failed"})) == 0);
}

#[test]
fn a_reload_keeps_those_who_came_and_does_not_bring_back_those_who_left() {
    let files = arriving(json!({"after": 1, "every": 10}))
        .place("A", [20.0, 7.0], json!({}))
        .performing(json!([{"type": "leave"}]));
    let mut run = files.run(1);
    run.play(15.0);
    let before = run.position("walk-in 2");
    run.reload(files.set("stage.scenario/arrivals/walk-in/at", json!([3, 3])).program());
    assert_eq!((names(&run), run.position("walk-in 2")), (vec!["user", "walk-in 1", "walk-in 2"], before));
    let trace = run.play(10.0).like(json!({"kind": "arrived"}));
    assert_eq!((trace.column("character"), trace.times_s()), (vec!["walk-in 3"], vec![21.0]));
}

#[test]
fn whoever_was_after_someone_who_leaves_fails_and_forgets_them() {
    let chase = json!([{"type": "pick", "among": "everyone", "when": "not other_is_user"}, {"type": "set", "fact": "quarry", "value": "target"}, {"type": "go_to", "hurry": 0.1}]);
    let transitions = json!({
        "chase": {"from": "a", "to": "z", "do": chase},
        "shrug": {"from": "a", "to": "z", "on": "failed", "when": "failed(no_target) and not quarry and not target_exists"},
    });
    let files = crate::reacting::machine(transitions)
        .set("mien/facts/quarry", json!({"scope": "character", "holds": "who"}))
        .place("B", [37.0, 27.0], json!({"idle": {"stand": {"do": [{"type": "leave"}]}}}));
    assert_eq!(files.traces(1, 10.0).like(json!({"goal": "m"})).column("chosen"), ["chase", "shrug"]);
}
