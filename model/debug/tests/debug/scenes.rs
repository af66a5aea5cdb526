//! The debugger on reactions, picks, and people who come and go.

use mien_debug::runner::{Command, Runner, StepUnit};
use mien_replay::breakpoint::{Breakpoint, Trigger};
use mien_replay::part::ProjectPart;
use mien_sim::scene::Setup;
use mien_testing::Files;
use serde_json::json;

use super::support::{debugging, findings, play, state, step};

/// At 2 s, "A" hears a noise and picks someone. It then goes from state to state within "alert".
fn listener() -> Files {
    let states = json!({"a": {}, "alert": {"start": "x"}, "x": {"in": "alert"}, "y": {"in": "alert"}});
    let pick = json!([{"type": "pick", "among": "everyone", "when": "not other_is_user", "score": "other.openness"}]);
    let transitions = json!({
        "hear": {"from": "a", "to": "alert", "on": "noise", "base": 1, "times": "openness / 25", "do": pick},
        "see": {"anywhere": true, "to": "a", "on": "flash"},
        "there": {"from": "x", "to": "y", "after": 1},
        "back": {"from": "y", "to": "x", "after": 1},
    });
    let files = Files::stage().place("A", [5.0, 5.0], json!({})).place("B", [9.0, 5.0], json!({}));
    files.pursuing(states, transitions).happening("noise", 2.0).happening("flash", 99.0).remove("plain.character/idle")
}

#[test]
fn why_names_the_event_the_factor_and_those_who_were_considered() {
    let mut runner = debugging(&listener());
    step(&mut runner, StepUnit::Decision);
    let (tick, why) = findings(&runner).why.clone().unwrap();
    let text = format!("{why:?}");
    assert_eq!(tick, 60);
    for phrase in [
        "Noticed “noise”",
        "Which way from “a” in m, on “noise”",
        "multiplied by “openness / 25”, which came to 2.",
        "B, who was picked",
        "Scored 50, and was",
        "Ruled out: “not other_is_user” failed",
    ] {
        assert!(text.contains(phrase), "{phrase} is not in {text}");
    }
    runner.handle(Command::Ask(Some(ProjectPart::Transition { machine: "m".into(), name: "see".into() })));
    let why_not = &findings(&runner).why_not.clone().unwrap().1;
    assert_eq!(why_not.summary, "It waits for the event “flash”, which A has not noticed.");
}

#[test]
fn a_breakpoint_on_a_parent_is_hit_on_entering_it_and_not_within_it() {
    let mut runner = debugging(&listener());
    let on = Trigger::Part(ProjectPart::State { machine: "m".into(), name: "alert".into() });
    runner.handle(Command::Breakpoints(vec![Breakpoint { on, character: None, is_enabled: true }]));
    play(&mut runner, 300);
    assert_eq!(runner.view().hit.map(|hit| hit.tick), Some(60));
    play(&mut runner, 300);
    assert!(runner.view().hit.is_none() && runner.view().tick > 300);
}

#[test]
fn rewinding_brings_back_those_who_have_left_and_takes_away_those_who_came() {
    let files = Files::shipped("tavern").set("tavern.scenario/events/last orders/after", json!(40));
    let mut runner = Runner::new(files.program(), Setup::default());
    let mut straight = Vec::new();
    for ticks in [30, 900, 700, 1500] {
        play(&mut runner, ticks);
        let view = runner.view();
        straight.push((view.tick, view.scene.people.len(), view.queues.clone(), state(runner.simulation())));
    }
    let counts: Vec<_> = straight.iter().map(|(_, count, ..)| *count).collect();
    assert!(counts[1] > counts[0] && counts[3] == 1, "{counts:?}");
    for index in [1, 3, 0, 2] {
        runner.handle(Command::Seek(straight[index].0));
        let view = runner.view();
        assert!((view.tick, view.scene.people.len(), view.queues, state(runner.simulation())) == straight[index]);
    }
}

#[test]
fn a_condition_on_the_world_names_whoever_made_it_true_or_nobody() {
    let add = |fact| json!({"on": "bell", "then": [{"type": "add", "fact": fact, "value": 1}]});
    let files = Files::stage()
        .set("mien/facts", json!({"brawls": {}, "songs": {}}))
        .set("fight.rules", json!({"feeling": {"fight": add("brawls")}}))
        .set("sing.rules", json!({"feeling": {"sing": add("songs")}}))
        .set("stage.scenario/arrivals", json!({"late": {"types": {"plain": 1}, "after": 3, "every": 1}}))
        .place("A", [3.0, 5.0], json!({}))
        .place("B", [6.0, 5.0], json!({"rules": ["fight"]}))
        .place("C", [9.0, 5.0], json!({"rules": ["fight"]}))
        .place("D", [12.0, 5.0], json!({"rules": ["sing"]}))
        .happening("bell", 1.0);
    for (source, name) in [
        ("brawls > 0", Some("B")),
        ("brawls > 1 or songs > 5", Some("C")),
        ("brawls > 0 and songs > 0", Some("D")),
        ("brawls > 0 and time > 2", None),
        ("brawls > 0 and not seated", Some("B")),
    ] {
        let mut runner = debugging(&files);
        runner.handle(Command::Breakpoints(vec![Breakpoint::on(Trigger::Expression(source.to_owned()))]));
        play(&mut runner, 150);
        assert_eq!(runner.view().hit.unwrap().character.as_deref(), name, "{source}");
        play(&mut runner, 150);
        assert_eq!(runner.view().hit.is_some(), source.contains("seated"), "newcomers set off only what is about them");
    }
}

#[test]
fn the_result_of_an_action_comes_with_the_chance_that_its_stand_in_gave_it() {
    let action = json!({"results": {"opened": 1, "jammed": 0}, "seconds": 0.2});
    let files = Files::stage().place("A", [5.0, 5.0], json!({})).set("mien/game/actions/unlock", action);
    let mut runner = debugging(&files.performing(json!([{"type": "action", "action": "unlock"}])));
    let mut stages = String::new();
    for _ in 0..12 {
        step(&mut runner, StepUnit::Tick);
        stages += &format!("{:?}", findings(&runner).stages);
    }
    assert!(stages.contains("The action “unlock” ended with “opened”"), "{stages}");
    assert!(stages.contains("With no game, its stand-in drew that, at a chance of 100%."));
}
