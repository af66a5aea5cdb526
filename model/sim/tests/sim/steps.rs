//! `until`, parameters, paths and lines.

use glam::DVec2;
use mien_testing::{Files, Run};
use serde_json::{Value, json};

use crate::reacting::machine;

fn performing(steps: Value) -> Files {
    Files::stage().place("A", [10.0, 15.0], json!({})).performing(steps)
}

fn end_s(files: &Files) -> Vec<f64> {
    files.traces(1, 30.0).like(json!({"change": "achieved"})).times_s()
}

/// Each line that "A" says.
fn said(run: &mut Run, seconds: f64) -> Vec<String> {
    let speech = run.sample(seconds, |run| run.body("A").speech.as_deref().map(str::to_owned));
    speech.chunk_by(PartialEq::eq).filter_map(|spell| spell[0].clone()).collect()
}

#[test]
fn until_ends_a_step_as_soon_as_it_holds() {
    assert_eq!(end_s(&performing(json!([{"type": "wait", "until": "time >= 7"}]))), [7.0]);
    assert_eq!(end_s(&performing(json!([{"type": "wait", "seconds": 2, "until": "time >= 7"}]))), [2.0]);
    let mut run = performing(json!([{"type": "go_to", "target": "user", "until": "user_distance < 10"}])).run(1);
    run.play(30.0);
    assert!((9.9..10.0).contains(&run.distance("A", "user")), "{}", run.distance("A", "user"));
}

#[test]
fn a_step_whose_until_holds_already_is_skipped() {
    let add = |until: &str| json!({"type": "add", "fact": "sum", "value": 1, "until": until});
    let files = performing(json!([add("sum > 1"), add("sum > 1"), add("sum > 1"), {"type": "wait", "until": true}]));
    let mut run = files.set("mien/facts/sum", json!({})).run(1);
    assert_eq!(run.play(1.0).like(json!({"change": "achieved"})).times_s(), [0.0]);
    assert_eq!(run.fact("A", "sum"), 2.0);
}

#[test]
fn one_behaviour_walks_whichever_path_it_is_given() {
    let patrol = json!({
        "parameters": {"route": {"holds": "where"}, "lap": 1},
        "steps": [{"type": "follow", "path": "route"}, {"type": "say", "lines": ["{route} {lap}"]}],
    });
    let paths = json!({"line": {"points": [[20, 5], [12, 15]]}, "ring": {"points": [[30, 25], [20, 25], [14, 18]], "loop": true}});
    let files = machine(json!({
        "first": {"from": "a", "to": "b", "do": "patrol", "with": {"route": "line"}},
        "second": {"from": "b", "to": "z", "do": "patrol", "with": {"route": "ring", "lap": "openness / 25"}},
    }))
    .set("patrol.behaviour", patrol)
    .set("stage.scenario/paths", paths);
    assert_eq!(said(&mut files.run(1), 70.0), ["line 1", "ring 2"]);
    assert_eq!(files.traces(1, 70.0).like(json!({"goal": "m"})).column("behaviour"), ["patrol"; 2]);
    let points = [[20.0, 5.0], [12.0, 15.0], [14.0, 18.0], [30.0, 25.0], [20.0, 25.0]].map(DVec2::from);
    let at = files.run(1).sample(70.0, |run| points.iter().position(|point| point.distance(run.position("A")) < 0.6));
    let passed: Vec<_> = at.chunk_by(PartialEq::eq).filter_map(|spell| spell[0]).collect();
    assert_eq!(passed, [0, 1, 2, 3, 4, 2]);
}

#[test]
fn lines_do_not_repeat_until_the_others_have_been_said() {
    let say = json!([{"type": "say", "lines": ["a", "b", "c", "d"], "seconds": 0.2}, {"type": "wait", "seconds": 0.1}]);
    let mut run = machine(json!({"talk": {"from": "a", "to": "a", "do": say}})).run(1);
    let lines = said(&mut run, 60.0);
    let rounds: Vec<_> = lines.chunks_exact(4).map(<[_]>::concat).collect();
    assert!(
        rounds.len() > 40 && rounds.iter().all(|round| "abcd".chars().all(|line| round.contains(line))),
        "{rounds:?}"
    );
    assert!(lines.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(rounds.iter().collect::<std::collections::BTreeSet<_>>().len() > 10);
}

#[test]
fn lines_are_said_in_the_projects_language() {
    let files = performing(json!([{"type": "say", "lines": [{"id": "hello", "text": "I am {self}."}]}]))
        .set("de.translation", json!({"lines": {"hello": "Ich bin {self}."}}));
    assert_eq!(said(&mut files.run(1), 1.0), ["I am A."]);
    assert_eq!(said(&mut files.set("mien/language", json!("de")).run(1), 1.0), ["Ich bin A."]);
}

#[test]
fn the_trace_has_each_line_as_it_is_spoken() {
    let say = json!([{"type": "say", "lines": [{"id": "hi", "text": "I am {openness}."}]}]);
    let trace = machine(json!({"talk": {"from": "a", "to": "a", "do": say}})).run(1).play(0.5);
    assert_eq!(trace.count(json!({"kind": "said", "character": "A", "line": "hi", "text": "I am 50."})), 1);
}
