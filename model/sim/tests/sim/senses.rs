use mien_testing::{Files, Run};
use serde_json::{Value, json};

/// "A" faces east in the middle, and has a rule about everything that it may notice.
fn watcher(traits: Value) -> Files {
    Files::stage().place("A", [10.0, 15.0], json!({"traits": traits})).set(
        "all.rules/feeling/see",
        json!({"on": "entered_view", "then": [{"type": "push", "feeling": "joy", "by": 1}]}),
    )
}

fn noticed_by_a(files: &Files, event: &str) -> Vec<String> {
    let trace = files.run(1).play(2.0).like(json!({"character": "A", "event": event}));
    trace.column("actor").into_iter().map(str::to_owned).collect()
}

#[test]
fn higher_openness_notices_sooner() {
    let noticed_after_s = |openness: u8| {
        let files = Files::shipped("square")
            .remove("square.scenario/crowds")
            .set("anna.character/traits/openness", json!(openness))
            .set("square.scenario/user/at", json!([40, 22]));
        let pair = json!({"Anna": {"character": "anna"}, "Marco": {"character": "marco"}});
        let first = |mut run: Run| {
            let trace = run.play(60.0).like(json!({"character": "Anna", "event": "entered_attention"}));
            trace.times_s().first().copied().unwrap_or(60.0)
        };
        files.set("square.scenario/characters", pair).runs(40).map(first).sum::<f64>() / 40.0
    };
    assert!(noticed_after_s(90) < 0.75 * noticed_after_s(10));
}

#[test]
fn attention_reaches_two_metres_and_eight_more_with_openness() {
    for (openness, reach_m) in [(0, 2.0), (50, 6.0), (100, 10.0)] {
        let files = watcher(json!({"openness": openness})).place("within", [9.95 + reach_m, 15.0], json!({})).place(
            "beyond",
            [10.05 + reach_m, 15.0],
            json!({}),
        );
        assert_eq!(noticed_by_a(&files, "entered_attention"), ["within"], "and only once");
    }
}

#[test]
fn view_is_160_degrees_wide_and_25_metres_deep() {
    let at = |degrees: f64, metres: f64| {
        [10.0 + metres * degrees.to_radians().cos(), 15.0 + metres * degrees.to_radians().sin()]
    };
    let files = watcher(json!({}))
        .place("aside", at(-79.0, 5.0), json!({}))
        .place("far", at(0.0, 24.9), json!({}))
        .place("too far", at(0.0, 25.1), json!({}))
        .place("too far aside", at(81.0, 5.0), json!({}));
    assert_eq!(noticed_by_a(&files, "entered_view"), ["aside", "far"]);
}

#[test]
fn walls_block_sight_unless_they_are_low() {
    let seen_past = |wall: Value| {
        let files = watcher(json!({})).place("B", [14.0, 15.0], json!({})).set("stage.scenario/walls/wall", wall);
        noticed_by_a(&files, "entered_view") == ["B"]
    };
    assert!(!seen_past(json!({"at": [12, 15], "size": [0.1, 20]})));
    assert!(!seen_past(json!({"at": [12, 15], "round": true})));
    assert!(seen_past(json!({"at": [12, 15], "low": true})));
    assert!(seen_past(json!({"at": [12, 16.5], "size": [6, 0.2], "turn": 20})), "it only passes close by");
}

#[test]
fn a_projects_own_sense_follows_traits_and_may_pass_walls() {
    let heard = |neuroticism: u8| {
        let files = watcher(json!({"neuroticism": neuroticism}))
            .set("mien/senses/hearing", json!({"reach": "neuroticism / 10", "through_walls": true}))
            .set("stage.scenario/walls/wall", json!({"at": [8, 15], "size": [0.2, 6]}))
            .place("behind", [5.0, 15.0], json!({}));
        assert_eq!(noticed_by_a(&files, "entered_view"), [""; 0]);
        noticed_by_a(&files, "entered_hearing") == ["behind"]
    };
    assert!(heard(60) && !heard(40));
}

#[test]
fn an_event_reaches_its_target_and_those_who_sense_its_actor() {
    let mut run = Files::stage()
        .place("actor", [20.0, 15.0], json!({}))
        .place("looking", [15.0, 15.0], json!({}))
        .place("looking away", [25.0, 15.0], json!({}))
        .place("target", [39.0, 1.0], json!({}))
        .set("stage.scenario/events/shout", json!({"event": "shout", "actor": "actor", "target": "target"}))
        .run(1);
    run.click("actor");
    let trace = run.play(1.0);
    assert_eq!(trace.like(json!({"event": "shout"})).column("character"), ["looking", "target"]);
    assert_eq!(trace.like(json!({"event": "touched"})).column("character"), ["actor"]);
}

#[test]
fn in_a_dense_crowd_only_the_nearest_64_are_perceived() {
    let crowd = json!({"count": 100, "types": {"plain": 1}, "at": [25, 15], "size": [8, 8]});
    let files = watcher(json!({})).set("stage.scenario/crowds/crowd", crowd).place("near", [11.0, 15.0], json!({}));
    let seen = noticed_by_a(&files, "entered_view");
    assert!(seen.len() == 64 && seen.contains(&"near".to_owned()), "{seen:?}");
}
