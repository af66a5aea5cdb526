//! Odds against the real simulation, on projects with behaviours, facts, profiles and rules.

use mien_analysis::forecasts::{Dependencies, Forecast, ForecastBasis, ForecastQuery, SampleSize};
use mien_base::ids::Id;
use mien_base::random::Rng;
use mien_program::defs::Program;
use mien_sim::trace::{TraceEntry, TraceRecord};
use mien_testing::{Files, Run};
use serde_json::{Value, json};

const PEOPLE: usize = 150;
const RUNS: u64 = 2_000;

/// A crowd who each run the machine `m` once, toward `target`. Its first state is the end `yes`.
fn project(transitions: Value, target: Option<&str>) -> Files {
    let states = json!({"yes": {"end": true}, "no": {"end": true}, "0": {}, "1": {}, "2": {}});
    let facts = json!({"g": {"scope": "goal", "range": [0, 3]}, "c": {"scope": "character"}, "p": {"scope": "pair"},
        "w": {}});
    let profile = |kind: &str, value: u8| json!({"kind": kind, "values": {"extraversion": value}});
    Files::stage()
        .set("mien", json!({"facts": facts, "attitudes": {"liking": {"rest": "extraversion / 10 - 5"}}}))
        .set("stage.scenario/size", json!([400, 400]))
        .set("stage.scenario/crowds/crowd", json!({"count": PEOPLE, "types": {"plain": 1}}))
        .set("stage.scenario/crowds/crowd/traits/extraversion", json!({"mean": 50, "deviation": 0}))
        .set("tipsy.profile", profile("role", 95))
        .set("shy.profile", profile("temporary", 5))
        .set("shy.profile/seconds", json!(0.1))
        .set("m.machine", json!({"start": "0", "states": states, "transitions": transitions}))
        .set("task.goal", json!({"machine": "m", "repeat": "once"}))
        .set(
            "all.rules/goal/begin",
            json!({"when": "time == 0", "then": [{"type": "activate", "goal": "task", "target": target}]}),
        )
}

/// It does `steps`, and then ends in `yes` just where `condition` holds.
fn asking(steps: Value, condition: &str, target: Option<&str>) -> Files {
    let transitions = json!({"do": {"from": "0", "to": "1", "do": "first"},
        "yes": {"from": "1", "to": "yes", "when": condition},
        "no": {"from": "1", "to": "no", "when": format!("not ({condition})")}});
    project(transitions, target).set("first.behaviour", json!({"steps": steps}))
}

fn forecast(program: &Program) -> (Forecast, Dependencies<'_>) {
    let machine = program.machines.id("m").expect("a machine");
    let (people, values) = (&[program.vocabulary.default_personality()], &program.assumptions_of(machine));
    let query = ForecastQuery { program, machine, people, values, destinations: &[], within: None };
    let forecast = query.forecast(SampleSize::Exactly(RUNS), 1, &|_| true).expect("a start");
    (forecast, Dependencies::of(program, machine))
}

/// The share of the crowd who end in `yes`.
fn simulated(files: &Files) -> f64 {
    let (Run(mut simulation), mut ends) = (files.run(1), [0; 2]);
    let machine = simulation.scene().program.machines.id("m");
    while ends[0] + ends[1] < PEOPLE {
        assert!(simulation.tick() < 900, "only {ends:?} have ended in {:?}", files.texts());
        for record in simulation.step() {
            if let TraceRecord::Of(_, TraceEntry::Arrived(within, state)) = record
                && Some(*within) == machine
                && let Some(count) = ends.get_mut(state.index())
            {
                *count += 1;
            }
        }
    }
    ends[0] as f64 / PEOPLE as f64
}

fn wait(seconds: f64) -> Value {
    json!({"type": "wait", "seconds": seconds})
}

fn load(profile: &str) -> Value {
    json!({"type": "load", "profile": profile})
}

fn add(fact: &str, about: Option<&str>) -> Value {
    json!({"type": "add", "fact": fact, "value": 1, "about": about})
}

fn random_project(dice: &mut Rng) -> Files {
    const CONDITIONS: [&str; 12] = [
        "g > 0",
        "g < 2",
        "c > 0",
        "c < 1",
        "p > 0",
        "p(user) > 0",
        "w > 0",
        "extraversion > 60",
        "extraversion > 20",
        "liking(user) > 1",
        "goal_age > 0.15",
        "joy > 1",
    ];
    let steps = [
        wait(0.1),
        wait(0.2),
        add("g", None),
        add("c", None),
        add("w", None),
        add("p", None),
        add("p", Some("user")),
        add("p", Some("self")),
        json!({"type": "set", "fact": "g", "value": "c + (extraversion > 60)"}),
        load("tipsy"),
        load("shy"),
        json!({"type": "unload", "profile": "tipsy"}),
        json!({"type": "emit", "event": "nudge", "target": "self"}),
    ];
    let effects = [add("c", None), load("tipsy"), json!({"type": "push", "feeling": "joy", "by": 9})];
    let mut transitions = json!({});
    for (from, next) in [("0", "1"), ("1", "2"), ("2", "no")] {
        let weights = [json!({}), json!({}), json!({"extraversion": 4}), json!({"g": 4})];
        let ways = [(next, false), (["yes", "yes", "0"][dice.below(3)], true), ("yes", true)];
        for (number, (to, is_guarded)) in ways.into_iter().take(2 + dice.below(2)).enumerate() {
            let when = CONDITIONS.get(dice.below(16)).filter(|_| is_guarded);
            // Each loop takes time, since a character makes only so many moves in a tick.
            let behaviour = if to == "0" { "pause".to_owned() } else { format!("b{}", dice.below(3)) };
            transitions[format!("{from}.{number}")] = json!({"from": from, "to": to, "do": behaviour, "when": when,
                "base": 1, "weights": weights[if to == "0" { 0 } else { dice.below(6).saturating_sub(2) }]});
        }
    }
    let mut files = project(transitions, [None, Some("user"), Some("self")][dice.below(3)])
        .set("pause.behaviour", json!({"steps": [wait(0.1)]}))
        .set(
            "inner.machine",
            json!({"start": "a", "states": {"a": {}, "z": {"end": true}}, "transitions": {
            "first": {"from": "a", "to": "z", "do": "b0"}, "second": {"from": "a", "to": "z", "do": "b3"}}}),
        );
    for number in 0..4 {
        let chosen: Value = (0..1 + dice.below(2)).map(|_| steps[dice.below(steps.len())].clone()).collect();
        files = files.set(&format!("b{number}.behaviour"), json!({"steps": chosen}));
    }
    if dice.below(4) == 0 {
        files = files.set("m.machine/transitions/0.0/run", json!("inner"));
    }
    match effects.get(dice.below(8)) {
        Some(effect) => {
            files.set("all.rules/feeling/stir", json!({"on": ([Some("nudge"), None][dice.below(2)]), "then": [effect]}))
        }
        None => files,
    }
}

#[test]
fn whatever_is_called_exact_or_followed_in_full_agrees_with_the_simulation() {
    let (mut dice, mut exact, mut sampled, mut held) = (Rng::new(1, &[]), 0, 0, 0);
    for case in 0..200 {
        let files = random_project(&mut dice);
        let program = files.program();
        let (forecast, dependencies) = forecast(&program);
        if !dependencies.held.is_empty() {
            assert_ne!(forecast.basis, ForecastBasis::Exact);
            held += 1;
            continue;
        }
        let (chance, seen) = (forecast.ends[0], simulated(&files));
        // Four standard errors, and one run for what is too rare to have been sampled.
        let room = 4.0 * (chance * (1.0 - chance) * (1.0 / PEOPLE as f64 + 1.0 / RUNS as f64)).abs().sqrt() + 0.007;
        assert!((seen - chance).abs() <= room, "case {case}: {seen} for {chance} in {:?}", files.texts());
        *if forecast.basis == ForecastBasis::Exact { &mut exact } else { &mut sampled } += 1;
    }
    println!("{exact} exact, {sampled} sampled, {held} with something held still");
    assert!(exact >= 10 && sampled >= 30 && held >= 10, "{exact} exact, {sampled} sampled, {held} held");
}

#[test]
fn each_kind_of_change_is_followed_as_the_simulation_makes_it() {
    let unanswered =
        json!({"type": "ask", "line": "Well?", "choices": {"Yes": 2}, "fact": "g", "unanswered": 1, "seconds": 0.1});
    for (steps, condition, target, expected) in [
        (json!([load("tipsy")]), "extraversion == 95", None, 1.0),
        (json!([load("tipsy")]), "liking(user) > 4", None, 1.0),
        (json!([load("tipsy"), {"type": "unload", "profile": "tipsy"}]), "extraversion == 50", None, 1.0),
        (json!([load("shy"), load("tipsy"), wait(0.1)]), "extraversion == 5", None, 1.0),
        (json!([load("shy"), wait(0.1), wait(0.0)]), "extraversion == 5", None, 0.0),
        (json!([load("tipsy"), {"type": "set", "fact": "c", "value": "extraversion"}]), "c == 95", None, 1.0),
        (json!([add("p", Some("user"))]), "p > 0", Some("user"), 1.0),
        (json!([add("p", None)]), "p(user) > 0", Some("user"), 1.0),
        (json!([add("p", Some("user"))]), "p > 0", Some("self"), 0.0),
        (json!([add("p", None)]), "p > 0", None, 0.0),
        (json!([add("c", None), wait(0.1)]), "target.c > 0", Some("self"), 1.0),
        (json!([wait(0.1), wait(0.2)]), "goal_age > 0.29 and goal_age < 0.31", None, 1.0),
        (json!([unanswered]), "g == 1", None, 1.0),
    ] {
        let files = asking(steps, condition, target);
        let (forecast, _) = forecast(&files.program());
        assert!(matches!(forecast.basis, ForecastBasis::Sampled(_)), "{condition}");
        assert_eq!([forecast.ends[0], simulated(&files)], [expected; 2], "{condition} toward {target:?}");
    }
}

#[test]
fn what_is_held_still_is_named_with_what_can_change_it() {
    let rule = |files: Files, effect: Value| files.set("all.rules/feeling/stir", json!({"then": [effect]}));
    let reading = |condition| asking(json!([]), condition, None);
    let party = json!({"kind": "situation", "values": {"extraversion": 90}});
    for (files, sentence) in [
        (rule(reading("c > 0"), add("c", None)), r#""c" is held still, though the rule "stir" in "all""#),
        (rule(reading("extraversion > 60"), load("tipsy")), r#""extraversion" is held still, though the rule "stir""#),
        (rule(reading("joy > 1"), json!({"type": "push", "feeling": "joy", "by": 1})), r#""joy" is held still"#),
        (reading("w > 0").set("stand.behaviour/steps", json!([add("w", None)])), r#"the behaviour "stand""#),
        (asking(json!([add("g", None)]), "time > 9", None), "the passing of time"),
        (asking(json!([{"type": "wander"}]), "user_distance < 2", None), r#"the behaviour "first""#),
        (
            asking(json!([add("g", None)]), "true", None).set("task.goal/while", json!("g < 1")),
            r#"end the goal "task""#,
        ),
        (
            reading("extraversion > 60")
                .set("party.profile", party)
                .set("stage.scenario/situations/late", json!({"when": "time > 9", "profile": "party"})),
            r#"the profile "party""#,
        ),
    ] {
        let program = files.program();
        let (forecast, dependencies) = forecast(&program);
        assert_eq!((forecast.basis, dependencies.held.len()), (ForecastBasis::HeldStill, 1), "{sentence}");
        assert!(dependencies.held[0].sentence().contains(sentence), "{:?}", dependencies.held);
    }
    let others = json!({"feeling": {"stir": {"then": [add("c", None)]}}});
    let files = reading("c > 0").set("others.rules", others).set("other.character", json!({"rules": ["others"]}));
    assert_eq!(forecast(&files.program()).0.basis, ForecastBasis::Exact, "the rule is of someone who never runs it");
}
