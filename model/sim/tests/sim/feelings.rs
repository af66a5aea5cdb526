use mien_base::time::TICK_S;
use mien_testing::{Files, assert_near};
use serde_json::{Value, json};

/// "B" shocks "A" in the first tick, with these effects.
fn shock(neuroticism: u8, strength: f64, then: Value) -> Files {
    Files::stage()
        .place("A", [10.0, 15.0], json!({"traits": {"neuroticism": neuroticism}}))
        .place("B", [13.0, 15.0], json!({}))
        .set(
            "stage.scenario/events/shock",
            json!({"event": "shock", "actor": "B", "target": "A", "strength": strength}),
        )
        .set("all.rules/feeling/shock", json!({"on": "shock", "then": then}))
}

fn push(feeling: &str, by: f64) -> Value {
    json!([{"type": "push", "feeling": feeling, "by": by}])
}

#[test]
fn after_a_shock_mood_returns_to_rest_at_its_half_life() {
    let joy = json!({"rest": "neuroticism / 25", "half_life": 8});
    let mut run = shock(50, 1.0, push("distress", 8.0)).set("mien/moods/joy", joy).run(1);
    assert_eq!(run.mind_view("A").moods[0], (2.0, 2.0));
    run.play(TICK_S);
    for expected in [-8.0, -4.0, -2.0, -1.0] {
        assert_near(run.stirred_mood("A", "joy"), expected, 1e-9);
        run.play(8.0);
    }
}

#[test]
fn neuroticism_scales_a_push_and_the_stable_ignore_weak_ones() {
    let felt = |neuroticism, strength| {
        let mut run = shock(neuroticism, strength, push("joy", 4.0)).run(1);
        run.play(TICK_S);
        run.stirred_mood("A", "joy")
    };
    assert_eq!([felt(0, 1.0), felt(100, 1.0), felt(100, 100.0)], [2.0, 6.0, 10.0]);
    assert_eq!([felt(0, 0.25), felt(100, 0.25)], [0.0, 1.5]);
}

#[test]
fn an_attitude_rests_by_group_and_is_dropped_once_it_has_settled() {
    let mut run = shock(50, 1.0, push("awe", 4.0))
        .set("mien", json!({"groups": {"elders": {}}}))
        .set("mien/attitudes/awe", json!({"rest": "3 * member(target, elders)", "half_life": 2}))
        .set("B.character/groups", json!(["elders"]))
        .run(1);
    run.play(TICK_S);
    assert_eq!(run.attitude("A", "awe", "B"), Some(7.0));
    run.play(2.0);
    assert_near(run.attitude("A", "awe", "B").unwrap(), 5.0, 1e-9);
    run.play(20.0);
    assert_eq!(run.attitude("A", "awe", "B"), None);
}

#[test]
fn moods_and_attitudes_weigh_transitions() {
    let then = json!([
        {"type": "push", "feeling": "joy", "by": 5},
        {"type": "push", "feeling": "dislike", "by": 5},
        {"type": "activate", "goal": "react", "target": "actor"},
    ]);
    let way = |pole: &str| json!({"from": "s", "to": "e", "weights": {pole: 1}});
    let transitions = json!({"glad": way("joy"), "fond": way("liking")});
    let trace = shock(50, 1.0, then)
        .set("react.goal", json!({"machine": "m"}))
        .set("m.machine", json!({"start": "s", "states": {"s": {}, "e": {"end": true}}, "transitions": transitions}))
        .traces(1, 0.1);
    let options = &trace.like(json!({"machine": "m"})).0[0]["options"];
    assert_eq!(*options, json!([{"name": "glad", "chance": 0.75}, {"name": "fond", "chance": 0.25}]));
}

#[test]
fn a_rule_without_an_event_pushes_per_second_for_each_other() {
    let mut run = Files::stage()
        .set("mien/moods/joy", json!({"half_life": 1e9}))
        .set("all.rules/feeling/company", json!({"for_each": "attention", "then": push("joy", 1.0)}))
        .place("A", [10.0, 15.0], json!({}))
        .place("B", [12.0, 14.0], json!({}))
        .place("C", [12.0, 16.0], json!({}))
        .run(1);
    assert_eq!(run.play(3.0).count(json!({"kind": "rule"})), 1, "it is traced only when it begins");
    assert_near(run.stirred_mood("A", "joy"), 6.0, 1e-6);
}

#[test]
fn a_rule_that_feeds_itself_is_reported_and_stays_bounded() {
    let echo = |strength| json!({"type": "emit", "event": "shock", "strength": strength, "target": "self"});
    let files = shock(50, 1.0, json!([echo("strength * 2"), echo("strength * 3 + 1")]))
        .set("stage.scenario/crowds/crowd", json!({"count": 10, "types": {"plain": 1}, "at": [5, 15], "size": [4, 4]}));
    assert!(files.compiled().diagnostics.iter().any(|warning| warning.cause.contains("can feed itself")));
    let most_events = files.run(1).sample(3.0, |run| run.0.report().events.len()).into_iter().max().unwrap();
    assert!((8..=8 * 12).contains(&most_events), "{most_events}");
}

#[test]
fn each_fact_belongs_to_its_scope() {
    let scopes = ["world", "character", "pair", "goal"];
    let facts: Value = scopes.into_iter().map(|scope| (format!("per_{scope}"), json!({"scope": scope}))).collect();
    let mut steps = scopes.map(|scope| json!({"type": "add", "fact": format!("per_{scope}"), "value": 1})).to_vec();
    steps.push(json!({"type": "wait", "seconds": 0.1}));
    steps.push(json!({"type": "say", "lines": ["{per_world} {per_character} {per_pair} {per_goal}"]}));
    let mut files = Files::stage()
        .set("mien/facts", facts)
        .set("count.behaviour", json!({"steps": steps}))
        .set("count.goal", json!({}))
        .set("all.rules/action/count", json!({"goal": "count", "do": "count"}))
        .set("all.rules/goal/count/on", json!("poke"))
        .set("all.rules/goal/count/when", json!("target_is_me"))
        .set("all.rules/goal/count/then", json!([{"type": "activate", "goal": "count", "target": "actor"}]))
        .place("A", [10.0, 15.0], json!({}))
        .place("B", [20.0, 15.0], json!({}));
    let pokes = [("B", "A", "1 1 1 1"), ("B", "A", "2 2 2 1"), ("user", "A", "3 3 1 1"), ("A", "B", "4 1 1 1")];
    for (turn, (actor, target, _)) in pokes.into_iter().enumerate() {
        let poke = json!({"event": "poke", "after": 3 * turn, "actor": actor, "target": target});
        files = files.set(&format!("stage.scenario/events/{turn}"), poke);
    }
    let mut run = files.run(1);
    for (_, target, said) in pokes {
        run.play(1.0);
        assert_eq!(run.body(target).speech.as_deref(), Some(said));
        run.play(2.0);
    }
}

#[test]
fn a_character_takes_what_it_does_not_say_from_the_one_it_is_like() {
    let mut run = shock(50, 1.0, push("joy", 4.0))
        .set("mien/traits/courage", json!({"opposite": "cowardice", "default": 30}))
        .set("plain.character/traits", json!({"openness": 70, "neuroticism": 10}))
        .run(1);
    assert_eq!(run.mind_view("A").personality.values(), [70.0, 50.0, 50.0, 50.0, 50.0, 30.0]);
    let trace = run.play(0.1).like(json!({"character": "A"}));
    assert_eq!((trace.column("rule"), trace.column("behaviour")), (vec!["shock"], vec!["stand"]));
}
