//! Turn taking, and the user's part in it.

use mien_sim::protocol::Stimulus;
use mien_testing::{Files, assert_near, share_of, spells_s};
use serde_json::json;

const NAMES: [&str; 4] = ["A", "B", "C", "D"];

#[test]
fn in_a_group_one_speaks_at_a_time_and_the_outgoing_speak_most() {
    let people = NAMES.map(|name| (name, json!({"extraversion": if name == "C" { 100 } else { 10 }})));
    let mut run = Files::stage().talking(&people).run(1);
    run.play(1.0);
    assert_eq!(run.0.minds().company(run.person("A")).count(), 4);
    let ticks = run.sample(600.0, |run| NAMES.map(|name| run.bearing(name).is_talking));
    assert!(ticks.iter().all(|tick| tick.iter().filter(|&&talks| talks).count() == 1));
    let shares = [0, 1, 2, 3].map(|person| share_of(ticks.iter().map(|tick| tick[person])));
    assert!([0, 1, 3].iter().all(|&quiet| shares[quiet] > 0.08 && shares[2] > 2.0 * shares[quiet]), "{shares:?}");
    let turns = spells_s(&ticks.iter().map(|tick| tick[2]).collect::<Vec<_>>());
    assert_near(turns.iter().sum::<f64>() / turns.len() as f64, 7.0, 1.0);
}

#[test]
fn a_line_is_shown_for_each_turn_with_the_one_addressed_filled_in() {
    let mut run = Files::stage().talking(&[("A", json!({})), ("B", json!({}))]).run(1);
    let lines = run.sample(30.0, |run| run.bearing("A").line.map(ToString::to_string));
    assert!(
        lines.contains(&None)
            && lines.iter().flatten().all(|line| line == "So, B.")
            && lines.iter().any(Option::is_some)
    );
}

#[test]
fn a_conversation_and_its_profile_end_when_the_partner_walks_off() {
    let files = Files::stage()
        .expressive()
        .place("A", [10.0, 10.0], json!({}))
        .place("B", [11.5, 10.0], json!({}))
        .set("hush.profile", json!({"kind": "conversation", "values": {"expressiveness": 0.1}}))
        .set("talk.behaviour", json!({"steps": [{"type": "converse", "seconds": 500, "profile": "hush"}]}))
        .set("talk.goal", json!({"repeat": "once"}))
        .set("all.rules/goal/see", json!({"on": "entered_attention", "when": "actor_distance < 2", "then": [{"type": "activate", "goal": "talk", "target": "actor"}]}))
        .set("all.rules/action/talk", json!({"goal": "talk", "do": "talk"}))
        .set("leave.behaviour", json!({"steps": [{"type": "go_away", "target": "user", "distance": 15}]}))
        .set("B.character/idle/leave", json!({"do": "leave", "when": "time > 10", "base": 1}));
    let mut run = files.run(1);
    let trace = run.play(5.0);
    assert_eq!(trace.count(json!({"kind": "noticed", "event": "addressed", "character": "B"})), 1);
    assert_eq!([run.stack("A"), run.stack("B")], [["hush"], ["hush"]]);
    let trace = run.play(20.0);
    assert_eq!(
        trace.count(json!({"kind": "profile", "profile": "hush", "change": "unload", "cause": "conversation"})),
        2
    );
    assert_eq!(trace.count(json!({"kind": "goal", "character": "A", "change": "achieved"})), 1);
    assert_eq!((run.bearing("A").conversation, run.node("A", "expressiveness")), (None, 1.0));
}

#[test]
fn the_user_joins_by_typing_and_an_emoticon_loads_a_profile_until_it_expires() {
    let files = Files::stage()
        .talking(&[("A", json!({})), ("B", json!({}))])
        .set("stage.scenario/user/at", json!([20.5, 16.5]))
        .set("sad.profile", json!({"kind": "temporary", "emoticons": [":("]}))
        .set("angry.profile", json!({"kind": "temporary", "emoticons": [">:("], "seconds": 5, "event": "insult", "values": {"friendliness": -1}}));
    let mut run = files.run(1);
    run.play(2.0);
    run.say("Oh, really>:(");
    assert_eq!(run.stack("user"), ["angry"]);
    let trace = run.play(1.0);
    assert_eq!(trace.count(json!({"kind": "profile", "character": "user", "change": "load"})), 1);
    assert_eq!(trace.count(json!({"kind": "noticed", "event": "insult", "character": "A", "actor": "user"})), 1);
    assert_eq!(["user", "A", "B"].map(|name| run.bearing(name).is_talking), [true, false, false]);
    assert!(run.node("user", "distant") >= 0.5 && run.node("B", "distant") + run.node("A", "distant") > 0.1);

    run.play(4.2);
    assert!(run.stack("user").is_empty());
    assert!(run.bearing("user").conversation.is_some() && !run.bearing("user").is_talking);
    run.apply(Stimulus::MoveUser { to: [2.0, 2.0] });
    run.play(0.1);
    assert_eq!(run.0.minds().company(run.person("A")).count(), 2);
}

#[test]
fn a_walk_in_the_first_person_stops_at_walls_and_people() {
    let files = Files::stage().place("A", [5.0, 9.0], json!({})).set("stage.scenario/user/at", json!([5, 5]));
    let mut run = files.set("stage.scenario/walls/wall", json!({"at": [8, 5], "size": [0.3, 8]})).run(1);
    run.apply(Stimulus::WalkUser { to: [5.0, 12.0], turn: 90.0 });
    assert_near(run.position("user").y, 8.4, 0.1);
    assert_near(run.body("user").facing.y, 1.0, 1e-9);
    run.apply(Stimulus::MoveUser { to: [5.0, 5.0] });
    run.apply(Stimulus::WalkUser { to: [12.0, 5.0], turn: 0.0 });
    assert!((7.0..7.85).contains(&run.position("user").x), "{}", run.position("user"));
}

#[test]
fn a_fact_of_the_project_may_have_the_name_of_a_built_in_one_about_talk() {
    let files = Files::stage().set("mien/facts/talking", json!({"default": 3})).place("A", [5.0, 5.0], json!({}));
    let mut run = files.performing(json!([{"type": "add", "fact": "talking", "value": "talking"}])).run(1);
    run.play(1.0);
    assert_eq!(run.fact("A", "talking"), 6.0);
}
