//! Machines that read the results of a game's actions.

use mien_analysis::forecasts::{Dependencies, Sampler, StateSpace, Unfolding};
use mien_program::defs::AssumedScope;
use mien_testing::{Files, assert_near};
use serde_json::json;

/// Two tries at a door that opens one time in four, so 7 runs in 16 get in.
fn two_tries() -> Files {
    let open = json!([{"type": "action", "action": "open"}]);
    let transitions = json!({
        "try": {"from": "a", "to": "b", "do": open},
        "in at once": {"from": "b", "to": "in", "when": "result(open, opened)"},
        "try again": {"from": "b", "to": "c", "when": "result(open, stuck)", "do": open},
        "in at last": {"from": "c", "to": "in", "when": "result(open, opened)"},
        "give up": {"from": "c", "to": "out", "when": "result(open, stuck)"},
    });
    Files::stage()
        .place("A", [5.0, 5.0], json!({}))
        .set("mien/game/actions/open", json!({"results": {"opened": 1, "stuck": 3}, "seconds": 0.5}))
        .pursuing(json!({"a": {}, "b": {}, "c": {}, "in": {"end": true}, "out": {"end": true}}), transitions)
}

#[test]
fn odds_and_runs_follow_the_chances_of_a_stand_in() {
    let (files, program) = (two_tries(), two_tries().program());
    let id = program.machines.id("m").unwrap();
    let dependencies = Dependencies::of(&program, id);
    assert!(dependencies.is_self_changing() && dependencies.held.is_empty(), "{:?}", dependencies.held);

    let scope = AssumedScope { program: &program, personality: &program.vocabulary.default_personality(), values: &[] };
    let counts = Sampler::new(&program.machines[id], &dependencies).sample(&scope, 8_000, 1);
    assert_near(counts.ends[3] as f64 / 8_000.0, 7.0 / 16.0, 0.02);
    let space = StateSpace::of(id, (&scope, &dependencies), Unfolding::AsWeighed, 100).unwrap();
    assert!(space.nodes[0].exits.iter().map(|exit| exit.share).eq([0.25, 0.75]));

    let trace = files.traces(400, 2.0);
    assert_near(trace.count(json!({"kind": "result", "result": "opened"})) as f64 / 400.0, 7.0 / 16.0, 0.07);
    assert_eq!(trace.count(json!({"chosen": "give up"})) + trace.count(json!({"result": "opened"})), 400);
}

#[test]
fn odds_say_what_they_cannot_follow() {
    let held = |files: Files| {
        let program = files.program();
        let held = Dependencies::of(&program, program.machines.id("m").unwrap()).held;
        held.iter().map(|held| held.sentence()).collect::<Vec<_>>().join(" ")
    };
    let hurried = json!([{"type": "action", "action": "open", "until": "user_in_view"}]);
    assert!(held(two_tries().set("m.machine/transitions/try/do", hurried)).contains("result(open, opened)"));
    let lit = two_tries().set("mien/facts/lit", json!({})).set("mien/game/facts", json!(["lit"]));
    assert!(held(lit.set("m.machine/transitions/try/when", json!("not lit"))).contains("the game can change it"));
}
