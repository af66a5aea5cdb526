//! A division by zero is infinite, and stops at the end of the range wherever it is stored or weighed.

use mien_model::host::{Game, Options};
use mien_testing::Files;
use serde_json::{Value, json};

use crate::host::support::{project, readings};

const INFINITIES: [&str; 2] = ["5 / 0", "-5 / 0"];

fn actor(steps: Value) -> Files {
    Files::stage().place("A", [10.0, 15.0], json!({})).performing(steps)
}

#[test]
fn facts_and_feelings_stop_at_the_end_of_their_range() {
    let change = |kind: &str, fact: &str, value: &str| json!({"type": kind, "fact": fact, "value": value});
    let steps = [change("set", "health", "5 / 0"), change("add", "debt", "-5 / 0"), change("add", "debt", "-5 / 0")];
    let mut run = actor(json!(steps))
        .set("mien/facts", json!({"health": {"range": [0, 100]}, "debt": {"scope": "character"}}))
        .set("all.rules/feeling/cheer", json!({"then": [{"type": "push", "feeling": "joy", "by": "5 / 0"}]}))
        .run(1);
    run.play(1.0);
    assert_eq!([run.fact("A", "health"), run.fact("A", "debt"), run.stirred_mood("A", "joy")], [100.0, f64::MIN, 10.0]);
}

#[test]
fn infinite_priorities_share_the_draw_and_leave_nothing_to_the_rest() {
    let goals = [("a", "5 / 0"), ("b", "1 / 0"), ("c", "1000"), ("d", "-5 / 0")];
    let files = goals.into_iter().fold(actor(json!([])), |files, (goal, priority)| {
        files
            .set(&format!("{goal}.goal"), json!({"priority": priority}))
            .set(&format!("all.rules/action/{goal}"), json!({"goal": goal, "do": "stand"}))
    });
    let chosen = files.set("A.character/standing_goals", json!(["a", "b", "c", "d"])).traces(20, 0.1);
    let chosen = chosen.like(json!({"change": "chosen", "chance": 0.5}));
    let [a, b] = ["a", "b"].map(|goal| chosen.count(json!({"goal": goal})));
    assert!(a + b == 20 && a.min(b) > 0, "{a} and {b}");
}

#[test]
fn an_infinite_wait_lasts_and_a_negative_one_is_over_at_once() {
    for (wait, achieved) in [
        (json!({"type": "wait", "seconds": "5 / 0"}), 0),
        (json!({"type": "wait", "seconds": 0, "up_to": "5 / 0"}), 0),
        (json!({"type": "wait", "seconds": "-5 / 0"}), 1),
    ] {
        assert_eq!(actor(json!([wait])).traces(1, 5.0).count(json!({"change": "achieved"})), achieved, "{wait}");
    }
}

#[test]
fn a_smooth_node_comes_down_from_an_infinity() {
    let nodes = json!({"in": {"type": "input", "value": "(time < 1) / 0"}, "out": {"type": "smooth", "of": "in"}});
    let mut run =
        actor(json!([])).set("c.controller", json!({"nodes": nodes})).set("mien/controller", json!("c")).run(1);
    run.play(0.5);
    assert!(run.node("A", "out") > 1e6);
    run.play(40.0);
    assert!(run.node("A", "out") < 0.01);
}

/// An infinity in every place that takes an expression, and in one of the steps that take time.
fn infinite_throughout(infinity: &str, step: &Value) -> Files {
    let settings = [
        "half_life",
        "gain",
        "threshold",
        "goal_limit",
        "novelty",
        "novelty_half_life",
        "persistence",
        "animation_speed",
        "personal_distance",
        "talkativeness",
        "turn_length",
        "mutual_gaze",
    ];
    let of_character = ["pace", "reluctance", "tint_amount", "opacity"];
    let paths = settings.map(|key| format!("mien/settings/{key}"));
    let paths = paths.into_iter().chain(of_character.map(|key| format!("plain.character/{key}")));
    let push = |feeling: &str| json!({"type": "push", "feeling": feeling, "by": infinity});
    let steps = json!([
        {"type": "add", "fact": "tally", "value": infinity},
        {"type": "emit", "event": "shout", "strength": infinity},
        step,
    ]);
    paths
        .fold(actor(steps).expressive(), |files, path| files.set(&path, json!(infinity)))
        .place("B", [11.0, 15.0], json!({"standing_goals": ["task"]}))
        .set("mien/facts/tally", json!({}))
        .set("mien/senses/hearing", json!({"reach": "5 / 0", "angle": "5 / 0"}))
        .set("task.goal", json!({"priority": infinity}))
        .set("attitude.controller/nodes/liking/value", json!(infinity))
        .set("attitude.controller/nodes/joy/value", json!(infinity))
        .set("all.rules/feeling/jump", json!({"on": "shout", "then": [push("joy"), push("liking")]}))
}

fn timed_steps(infinity: &str) -> [Value; 8] {
    [
        json!({"type": "play", "seconds": infinity, "up_to": "5 / 0"}),
        json!({"type": "say", "lines": ["{tally}"], "seconds": infinity}),
        json!({"type": "ask", "line": "?", "choices": {"Yes": 1}, "fact": "tally", "seconds": infinity, "unanswered": infinity}),
        json!({"type": "converse", "seconds": infinity}),
        json!({"type": "wait", "seconds": infinity}),
        json!({"type": "go_to", "target": "user", "distance": infinity, "hurry": infinity}),
        json!({"type": "go_away", "target": "user", "distance": infinity, "hurry": infinity}),
        json!({"type": "wander", "distance": infinity, "hurry": infinity}),
    ]
}

#[test]
fn bodies_stay_on_the_ground_and_the_trace_holds_numbers() {
    for (infinity, step) in
        INFINITIES.into_iter().flat_map(|infinity| timed_steps(infinity).map(|step| (infinity, step)))
    {
        let mut run = infinite_throughout(infinity, &step).run(1);
        let shouts = run.play(5.0).like(json!({"event": "shout"})).0;
        assert!(!shouts.is_empty() && shouts.iter().all(|line| line["strength"].is_f64()), "{step}");
        let state = format!("{:?} {:?}", run.0.minds(), run.0.world().bodies());
        assert!(!state.contains("NaN"), "{step}");
        assert!(run.position("A").clamp([0.0; 2].into(), [40.0, 30.0].into()) == run.position("A"), "{step}");
    }
}

#[test]
fn a_game_that_holds_infinities_is_saved_and_goes_on_alike() {
    for (infinity, step) in
        INFINITIES.into_iter().flat_map(|infinity| timed_steps(infinity).map(|step| (infinity, step)))
    {
        let project = project(&infinite_throughout(infinity, &step));
        let [mut game, mut restored] = [1, 1].map(|seed| Game::new(&project, &Options::seeded(seed)).unwrap());
        for (name, east_m) in [("A", 0.0), ("B", 1.0)] {
            let character = game.add(name, name).unwrap();
            game.place(character, [east_m, 0.0], 180.0 * east_m).unwrap();
        }
        game.advance(1.0).unwrap();
        restored.restore(&game.save()).unwrap();
        let [kept, loaded] = [game, restored].map(|mut game| {
            game.advance(1.0).unwrap();
            (readings(&game), game.value(game.find("A").unwrap(), "abs(tally)").unwrap())
        });
        assert_eq!(kept, loaded, "{step}");
        assert!(
            kept.1 == f64::MAX && !kept.0.concat().contains("NaN") && !kept.0.concat().contains("inf,"),
            "{kept:?}"
        );
    }
}
