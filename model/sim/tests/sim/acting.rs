use mien_sim::protocol::Stimulus;
use mien_testing::{Files, assert_near};
use serde_json::{Value, json};

fn actor(traits: Value, steps: Value) -> Files {
    Files::stage().place("A", [10.0, 15.0], json!({"traits": traits})).performing(steps)
}

#[test]
fn the_nearest_animation_is_played() {
    let played = |traits: Value, animations: &Value| {
        let trace = actor(traits, json!([])).set("task.behaviour/animations", animations.clone()).traces(1, 0.1);
        trace.column("animation").concat()
    };
    let all = json!({
        "plain": {},
        "bow": {"extraversion": 20},
        "nod": {"extraversion": 20},
        "hug": {"extraversion": 90, "agreeableness": 90},
    });
    assert_eq!(played(json!({"extraversion": 80, "agreeableness": 80}), &all), "hug");
    assert_eq!(played(json!({"extraversion": 80, "agreeableness": 10}), &all), "bow", "the first of a tie");
    assert_eq!(played(json!({}), &json!({"plain": {}})), "plain");
}

#[test]
fn the_neurotic_play_animations_faster() {
    for (neuroticism, seconds) in [(0, 4.0), (50, 3.0), (100, 2.4)] {
        let trace = actor(json!({"neuroticism": neuroticism}), json!([{"type": "play", "seconds": 3}])).traces(1, 5.0);
        assert_eq!(trace.like(json!({"change": "achieved"})).times_s(), [seconds]);
    }
}

#[test]
fn extraverts_stand_closer() {
    for (extraversion, distance_m) in [(0, 2.0), (50, 1.3), (100, 0.6)] {
        let mut run = actor(json!({"extraversion": extraversion}), json!([{"type": "go_to", "target": "user"}])).run(1);
        run.play(20.0);
        assert_near(run.distance("A", "user"), distance_m, 0.05);
    }
}

#[test]
fn a_question_sets_a_fact_by_its_answer_or_when_time_runs_out() {
    let ask = json!({
        "type": "ask", "line": "I am {self}. Pay {openness / 4}?", "choices": {"Yes": 1, "No": 2},
        "fact": "paid", "seconds": 3, "unanswered": -1,
    });
    let files = actor(json!({}), json!([ask])).set("mien/facts/paid", json!({"scope": "character"}));
    for (choice, paid) in [(1, 2.0), (7, -1.0)] {
        let mut run = files.run(1);
        run.play(1.0);
        let body = run.body("A");
        assert_eq!(&*body.question.as_ref().unwrap().line, "I am A. Pay 12.5?");
        assert_near(body.facing.dot(-body.position_m.normalize()), 1.0, 1e-9);
        run.apply(Stimulus::Answer { character: "A".into(), choice });
        run.play(2.5);
        assert_eq!((run.fact("A", "paid"), &run.body("A").question), (paid, &None));
    }
}

#[test]
fn gaps_are_filled_in_within_choices() {
    let choices = json!({"Pay {toll}, {self}": 1, "Offer {toll / 2}": 2, "Owe {toll / 0}": 3, "{sighs}": 4});
    let ask = json!({"type": "ask", "line": "Well?", "choices": choices, "fact": "toll"});
    let mut run = actor(json!({}), json!([ask])).set("mien/facts/toll", json!({"default": 5})).run(1);
    run.play(1.0);
    let offered: Vec<_> = run.body("A").question.as_ref().unwrap().choices.iter().map(|choice| &**choice).collect();
    assert_eq!(offered, ["Pay 5, A", "Offer 2.5", "Owe infinity", "{sighs}"]);
}

#[test]
fn a_failed_step_gives_its_reason() {
    let go_to = |target: &str| json!({"type": "go_to", "target": target});
    for (step, reason) in [
        (go_to("target"), "no_target"),
        (go_to("moon"), "no_place"),
        (json!({"type": "sit", "on": "moon"}), "no_place"),
        (go_to("island"), "no_route"),
        (json!({"type": "sit", "on": "rock"}), "no_seat"),
        (go_to("well"), "too_slow"),
    ] {
        let files = actor(json!({}), json!([{"type": "wait", "seconds": 0.1}, step]))
            .set("stage.scenario/walls/across", json!({"at": [30, 15], "size": [0.1, 40]}))
            .set("stage.scenario/zones/island", json!({"at": [36, 15]}))
            .set("stage.scenario/objects", json!({"rock": {"at": [5, 5]}, "well": {"at": [20, 15]}}))
            .set("A.character/pace", json!("1.3 * (time < 1)"));
        let trace = files.traces(1, 35.0);
        let noticed = json!({"kind": "noticed", "event": "failed", "behaviour": "task", "step": 2});
        assert_eq!(trace.like(noticed).column("reason"), [reason]);
        assert_eq!(trace.like(json!({"change": "failed"})).column("reason"), [reason]);
    }
}

fn benches() -> Files {
    let bench = |x: f64| json!({"at": [x, 15], "size": [2, 0.6], "solid": true, "tags": ["bench"], "places": [[0, 0]]});
    actor(json!({}), json!([{"type": "sit", "on": "bench", "seconds": 20}]))
        .set("stage.scenario/objects", json!({"far": bench(20.0), "near": bench(14.0)}))
}

#[test]
fn each_claims_the_nearest_free_place_and_the_one_left_over_fails() {
    let sitter = json!({"standing_goals": ["task"]});
    let mut run = benches().place("B", [10.0, 12.0], sitter.clone()).place("C", [10.0, 18.0], sitter).run(1);
    let trace = run.play(15.0);
    assert_eq!(["A", "B"].map(|name| run.position(name).to_array()), [[14.0, 15.0], [20.0, 15.0]]);
    assert_eq!(["A", "B", "C"].map(|name| run.body(name).is_seated), [true, true, false]);
    assert_eq!(trace.like(json!({"event": "failed"})).column("character"), ["C"]);
}

#[test]
fn a_place_that_cannot_be_reached_is_passed_over() {
    let mut run = benches().set("stage.scenario/walls/block", json!({"at": [14, 15], "size": [4, 4]})).run(1);
    run.play(15.0);
    assert_eq!(run.position("A").to_array(), [20.0, 15.0]);
}

#[test]
fn someone_on_a_solid_bench_can_be_walked_up_to() {
    let mut run = benches()
        .place("B", [14.0, 25.0], json!({"traits": {"extraversion": 100}}))
        .set("visit.behaviour", json!({"steps": [{"type": "go_to"}]}))
        .set("visit.goal", json!({}))
        .set("all.rules/action/visit", json!({"goal": "visit", "do": "visit"}))
        .set("stage.scenario/events/call", json!({"event": "call", "after": 6, "actor": "A", "target": "B"}))
        .set("all.rules/goal/call/on", json!("call"))
        .set("all.rules/goal/call/then", json!([{"type": "activate", "goal": "visit", "target": "actor"}]))
        .run(1);
    assert_eq!(run.play(18.0).like(json!({"goal": "visit"})).column("change"), ["activated", "chosen", "achieved"]);
    assert!(run.distance("A", "B") < 1.3);
}
