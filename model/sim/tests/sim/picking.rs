//! `pick`, facts that hold who or where, and the memory of sightings.

use glam::DVec2;
use mien_sim::protocol::Stimulus;
use mien_testing::Files;
use serde_json::{Value, json};

use crate::reacting::machine;

/// "A" faces east, toward "B" and "C". "D" is behind.
fn company(steps: Value) -> Files {
    machine(json!({"act": {"from": "a", "to": "z", "do": steps}}))
        .set("mien/groups/rivals", json!({}))
        .place("B", [14.0, 15.0], json!({"traits": {"openness": 20}}))
        .place("C", [18.0, 16.0], json!({"traits": {"openness": 70}, "groups": ["rivals"]}))
        .place("D", [8.0, 15.0], json!({"traits": {"openness": 90}}))
        .set("stage.scenario/objects/near", json!({"at": [10, 19], "tags": ["table"], "capacity": 0}))
        .set("stage.scenario/objects/far", json!({"at": [10, 25], "tags": ["table"]}))
}

#[test]
fn the_highest_score_wins_among_those_who_fit_and_then_the_nearest() {
    for (mut pick, picked) in [
        (json!({}), "B"),
        (json!({"score": "other.openness"}), "C"),
        (json!({"among": "everyone", "score": "other.openness"}), "D"),
        (json!({"among": "everyone", "when": "other.openness < 80", "score": "other.openness"}), "C"),
        (json!({"among": "rivals"}), "C"),
        (json!({"among": "table"}), "near"),
        (json!({"among": "table", "score": "other_distance"}), "far"),
        (json!({"among": "table", "when": "free(other) > 0"}), "far"),
    ] {
        pick["type"] = json!("pick");
        assert_eq!(
            company(json!([pick])).traces(1, 0.1).like(json!({"kind": "picked"})).column("target"),
            [picked],
            "{pick}"
        );
    }
}

#[test]
fn with_nothing_to_pick_the_step_fails() {
    let trace = company(json!([{"type": "pick", "when": false}])).traces(1, 1.0);
    assert_eq!(trace.like(json!({"change": "failed"})).column("reason"), ["nothing_fits"]);
}

#[test]
fn a_pick_is_the_target_for_the_rest_of_the_goal() {
    let files =
        company(json!([{"type": "pick", "among": "rivals"}])).set("m.machine/transitions/act/to", json!("b")).set(
            "m.machine/transitions/go",
            json!({"from": "b", "to": "z", "when": "target.openness == 70", "do": [{"type": "go_to", "distance": 1}]}),
        );
    let mut run = files.run(1);
    run.play(15.0);
    assert!(run.distance("A", "C") < 1.1);
}

#[test]
fn a_fact_that_holds_who_follows_them_and_one_that_holds_where_does_not() {
    for scope in ["world", "character", "goal"] {
        for (holds, end) in [("who", [30.0, 5.0]), ("where", [20.0, 25.0])] {
            let steps = json!([
                {"type": "set", "fact": "mark", "value": "user"},
                {"type": "wait", "seconds": 2},
                {"type": "go_to", "target": "mark", "distance": 1, "until": "not mark"},
                {"type": "set", "fact": "mark", "value": false},
                {"type": "go_to", "target": "mark"},
            ]);
            let files = company(steps).set("mien/facts/mark", json!({"scope": scope, "holds": holds}));
            let files = files.set("stage.scenario/user/at", json!([20, 25]));
            let mut run = files.run(1);
            run.play(1.0);
            run.apply(Stimulus::MoveUser { to: [30.0, 5.0] });
            run.reload(files.program());
            let trace = run.play(30.0);
            assert!(run.position("A").distance(end.into()) < 1.1, "{scope} {holds}");
            assert_eq!(trace.count(json!({"event": "failed", "step": 5, "reason": "no_target"})), 1);
        }
    }
}

#[test]
fn a_character_knows_where_and_when_it_last_saw_someone() {
    let files = machine(json!({"search": {"from": "a", "to": "z", "after": 0, "when": "user_seen_ago > 2", "do": [
        {"type": "go_to", "target": "user_last_seen"},
    ]}}));
    let mut run = files.set("stage.scenario/user/at", json!([20, 17])).run(1);
    assert_eq!(run.play(3.0).taken(), []);
    run.apply(Stimulus::MoveUser { to: [1.0, 1.0] });
    let trace = run.play(20.0);
    assert!((4.8..5.1).contains(&trace.taken()[0].1), "{:?}", trace.taken());
    assert!(run.position("A").distance(DVec2::new(20.0, 17.0)) <= 0.5);
}

#[test]
fn a_fact_can_start_with_a_place_and_follows_an_edit_of_that() {
    let files = company(json!([{"type": "wait"}, {"type": "go_to", "target": "post"}]))
        .set("mien/facts/post", json!({"scope": "character", "holds": "where"}))
        .set("A.character/facts", json!({"post": "near"}));
    for (post, y) in [("near", 19.0), ("far", 25.0)] {
        let mut run = files.run(1);
        run.play(0.5);
        run.reload(files.clone().set("A.character/facts/post", json!(post)).program());
        run.play(15.0);
        assert!(run.position("A").distance(DVec2::new(10.0, y)) < 2.0, "{post}");
    }
}
