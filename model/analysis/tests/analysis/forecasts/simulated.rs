//! Odds against the real simulation, on projects with behaviours, facts, profiles and rules.

use mien_analysis::forecasts::{Changer, Dependencies, Forecast, ForecastBasis, ForecastQuery, Proviso, SampleSize};
use mien_analysis::tune::{Tuner, Tuning};
use mien_base::ids::Id;
use mien_base::random::Rng;
use mien_program::compile::compile_targets;
use mien_program::defs::Program;
use mien_program::files::format::Kind;
use mien_sim::trace::{GoalChange, TraceEntry, TraceRecord};
use mien_testing::{Files, Run};
use serde_json::{Value, json};

pub const PEOPLE: usize = 100;
const RUNS: u64 = 2_000;

/// A crowd who each run the machine `m` once, toward `target`. Its first state is the end `yes`.
pub fn project(transitions: Value, target: Option<&str>) -> Files {
    let states = json!({"yes": {"end": true}, "no": {"end": true}, "0": {}, "1": {}, "2": {}});
    let facts = json!({"g": {"scope": "goal", "range": [0, 3]}, "c": {"scope": "character"}, "p": {"scope": "pair"},
        "w": {}, "fixed": {}, "rank": {"scope": "character"}});
    let profile = |kind: &str, value: u8| json!({"kind": kind, "values": {"extraversion": value}});
    Files::stage()
        .set("mien", json!({"facts": facts, "attitudes": {"liking": {"rest": "extraversion / 10 - 5"}}}))
        .set(
            "mien/moods",
            json!({"joy": {"half_life": 0.2}, "calm": {"half_life": 0.1, "rest": "extraversion / 10 - 5"}}),
        )
        .set("mien/groups", json!({"cooks": {}, "guards": {}}))
        // Nobody needs to see anyone, and perception is most of what a crowd costs.
        .set("mien/senses", json!({"view": {"reach": 0}, "attention": {"reach": 0}}))
        .set("stage.scenario/size", json!([50, 50]))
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
pub fn asking(steps: Value, condition: &str, target: Option<&str>) -> Files {
    let transitions = json!({"do": {"from": "0", "to": "1", "do": "first"},
        "yes": {"from": "1", "to": "yes", "when": condition},
        "no": {"from": "1", "to": "no", "when": format!("not ({condition})")}});
    project(transitions, target).set("first.behaviour", json!({"steps": steps}))
}

pub fn forecast(program: &Program) -> (Forecast, Dependencies<'_>) {
    let machine = program.machines.id("m").expect("a machine");
    let (people, values) = (&[program.vocabulary.default_personality()], &program.assumptions_of(machine));
    let query = ForecastQuery { program, machine, people, values, destinations: &[], within: None };
    let forecast = query.forecast(SampleSize::Exactly(RUNS), 1, &|_| true).expect("a start");
    (forecast, Dependencies::of(program, machine))
}

/// The share of the crowd who end in `yes`. Each of the others must end in `no`, or have their goal dropped.
pub fn simulated(files: &Files) -> f64 {
    let (Run(mut simulation), mut over, mut yes) = (files.run(1), 0, 0);
    let (machine, people) = (simulation.scene().program.machines.id("m"), simulation.scene().people.len() - 1);
    while over < people {
        assert!(simulation.tick() < 900, "only {over} have ended in {:?}", files.texts());
        for record in simulation.step() {
            match record {
                TraceRecord::Of(_, TraceEntry::Arrived(within, state)) if Some(*within) == machine => {
                    yes += usize::from(state.index() == 0);
                }
                TraceRecord::Of(_, TraceEntry::Goal { change: GoalChange::Achieved | GoalChange::Dropped, .. }) => {
                    over += 1
                }
                _ => {}
            }
        }
    }
    yes as f64 / people as f64
}

fn nudge() -> Value {
    json!({"type": "emit", "event": "nudge", "target": "self"})
}

fn on_nudge(files: Files, base: &str, effect: Value) -> Files {
    files.set(&format!("all.rules/{base}/answer"), json!({"on": "nudge", "when": "target_is_me", "then": [effect]}))
}

pub fn wait(seconds: f64) -> Value {
    json!({"type": "wait", "seconds": seconds})
}

fn load(profile: &str) -> Value {
    json!({"type": "load", "profile": profile})
}

pub fn add(fact: &str, about: Option<&str>) -> Value {
    json!({"type": "add", "fact": fact, "value": 1, "about": about})
}

/// Each project reads a few things and changes a few, so that often the two do not meet, or only just.
fn random_project(dice: &mut Rng) -> Files {
    const CONDITIONS: [&str; 22] = [
        "g > 0",
        "g < 2",
        "c > 0",
        "c < 1",
        "p > 0",
        "p(user) > 0",
        "p(guards) > 0",
        "p(self_group) < 1",
        "w > 0",
        "fixed > 0",
        "rank > 1",
        "member(self, guards)",
        "extraversion > 60",
        "extraversion > 20",
        "openness > 40",
        "liking(user) > 1",
        "goal_age > 0.15",
        "goal_age > 1.31",
        "joy > 3",
        "calm > 1",
        "busy",
        "target_is_user",
    ];
    let all_steps = [
        json!({"type": "say", "lines": ["Hello"]}),
        add("g", None),
        add("c", None),
        add("w", None),
        add("p", None),
        add("p", Some("user")),
        add("p", Some("self")),
        add("p", Some("self_group")),
        add("p", Some("guards")),
        json!({"type": "set", "fact": "g", "value": "c + (extraversion > 60)"}),
        load("tipsy"),
        load("shy"),
        json!({"type": "unload", "profile": "tipsy"}),
    ];
    let conditions = [(); 3].map(|()| CONDITIONS[dice.below(CONDITIONS.len())]);
    let chosen = [(); 3].map(|()| all_steps[dice.below(all_steps.len())].clone());
    let steps = [&chosen[..], &[wait(0.1), wait(0.2), nudge()]].concat();
    let push = json!({"type": "push", "feeling": "joy", "by": 9});
    let effects = [add("c", None), add("rank", None), load("tipsy"), push, json!({"type": "drop", "goal": "task"})];
    let mut transitions = json!({});
    for (from, next) in [("0", "1"), ("1", "2"), ("2", "no")] {
        let weights = [json!({}), json!({}), json!({"agreeableness": 4}), json!({"g": 4})];
        let ways = [(next, false), (["yes", "yes", "0"][dice.below(3)], true), ("yes", true)];
        for (number, (to, is_guarded)) in ways.into_iter().take(2 + dice.below(2)).enumerate() {
            let when = conditions.get(dice.below(4)).filter(|_| is_guarded);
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
        let chosen: Value = (0..1 + dice.below(3)).map(|_| steps[dice.below(steps.len())].clone()).collect();
        files = files.set(&format!("b{number}.behaviour"), json!({"steps": chosen}));
    }
    if dice.below(4) == 0 {
        files = files.set("m.machine/transitions/0.0/run", json!("inner"));
    }
    for (path, value) in [
        ("stage.scenario/facts", json!({"fixed": 1})),
        ("plain.character/facts", json!({"rank": 2})),
        (
            "plain.character/groups",
            [json!(["guards"]), json!(["guards", "cooks"]), json!(["cooks"])][dice.below(3)].clone(),
        ),
    ] {
        if dice.below(2) == 0 {
            files = files.set(path, value);
        }
    }
    match effects.get(dice.below(7)) {
        Some(effect) if effect["type"] == "drop" => on_nudge(files, "goal", effect.clone()),
        Some(effect) if dice.below(4) == 0 => files.set("all.rules/feeling/stir", json!({"then": [effect]})),
        Some(effect) => on_nudge(files, "feeling", effect.clone()),
        None => files,
    }
}

#[test]
fn whatever_is_called_exact_or_followed_in_full_agrees_with_the_simulation() {
    let (mut dice, mut exact, mut sampled, mut held) = (Rng::new(1, &[]), 0, 0, 0);
    for case in 0..300 {
        let files = random_project(&mut dice);
        let program = files.program();
        let (forecast, dependencies) = forecast(&program);
        assert!(dependencies.held.is_empty() || forecast.basis != ForecastBasis::Exact);
        // Others could set this rule off too, so it is named. Here nobody does, and following it must be enough.
        let is_answer = |changer: &Changer| matches!(changer, Changer::Rule { name, .. } | Changer::DroppingRule { name, .. } if &**name == "answer");
        if !dependencies.held.iter().flat_map(|held| &held.changers).all(is_answer) {
            held += 1;
            continue;
        }
        let (chance, seen) = (forecast.ends[0], simulated(&files));
        // Four standard errors, and one run for what is too rare to have been sampled.
        let room = 4.0 * (chance * (1.0 - chance) * (1.0 / PEOPLE as f64 + 1.0 / RUNS as f64)).abs().sqrt() + 0.011;
        assert!((seen - chance).abs() <= room, "case {case}: {seen} for {chance} in {:?}", files.texts());
        exact += usize::from(forecast.basis == ForecastBasis::Exact);
        sampled += usize::from(matches!(forecast.basis, ForecastBasis::Sampled(_)));
    }
    println!("{exact} exact, {sampled} sampled, {held} with something held still");
    assert!(exact >= 70 && sampled >= 70 && held >= 10, "{exact} exact, {sampled} sampled, {held} held");
}

#[test]
fn what_every_run_starts_with_is_assumed() {
    let reading = |condition| asking(json!([wait(0.1)]), condition, Some("user"));
    for files in [
        reading("busy"),
        reading("w == 1").set("stage.scenario/facts", json!({"w": 1})),
        reading("c == 2").set("plain.character/facts", json!({"c": 2})),
        reading("member(self, guards)").set("plain.character/groups", json!(["guards"])),
        reading("liking(self) == 0 and liking == 5").set("mien/attitudes/liking/rest", json!("5 * target_is_user")),
    ] {
        let (forecast, _) = forecast(&files.program());
        assert_eq!((forecast.basis, forecast.ends[0], simulated(&files)), (ForecastBasis::Exact, 1.0, 1.0));
    }
}

#[test]
fn own_events_speech_and_groups_are_followed_as_the_simulation_follows_them() {
    let nudging = |condition| asking(json!([nudge(), wait(0.2)]), condition, None);
    let grouped = |condition, groups| {
        asking(json!([add("p", Some("self_group"))]), condition, None).set("plain.character/groups", groups)
    };
    let push = json!({"type": "push", "feeling": "joy", "by": 8});
    let say = json!([{"type": "say", "lines": ["Hello there, my good friend"]}]);
    for (case, (files, expected)) in [
        (on_nudge(nudging("c == 1"), "feeling", add("c", None)), 1.0),
        (on_nudge(asking(json!([nudge()]), "c == 1", None), "feeling", add("c", None)), 0.0),
        (on_nudge(nudging("extraversion == 95"), "feeling", load("tipsy")), 1.0),
        (on_nudge(nudging("joy > 4.4 and joy < 4.6"), "feeling", push), 1.0),
        (on_nudge(nudging("true"), "goal", json!({"type": "drop", "goal": "task"})), 0.0),
        (asking(json!([load("tipsy"), wait(0.1)]), "calm > 2.2 and calm < 2.3", None), 1.0),
        (asking(say, "goal_age > 2.5 and goal_age < 2.6", None), 1.0),
        (grouped("p(guards) > 0", json!(["guards", "cooks"])), 1.0),
        (grouped("p(cooks) > 0", json!(["guards", "cooks"])), 0.0),
        (grouped("p(self_group) > 0", json!([])), 0.0),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!([forecast(&files.program()).0.ends[0], simulated(&files)], [expected; 2], "case {case}");
    }
}

#[test]
fn a_feeling_that_is_assumed_away_from_rest_fades() {
    for (seconds, expected) in [(0.1, 1.0), (2.0, 0.0)] {
        let files = asking(json!([wait(seconds)]), "joy > 4", None).set("m.machine/assume", json!({"joy": 8}));
        assert_eq!(forecast(&files.program()).0.ends[0], expected);
    }
}

#[test]
fn a_blocked_run_waits_for_time_to_open_an_exit() {
    let gated = |steps, condition| asking(steps, condition, None).remove("m.machine/transitions/no");
    for (files, is_noted) in [
        (gated(json!([]), "goal_age > 1"), false),
        (gated(json!([wait(0.1)]), "goal_age > 1 and goal_age < 2"), true),
        (gated(json!([load("shy")]), "extraversion > 20"), true),
        (on_nudge(gated(json!([nudge()]), "c > 0"), "feeling", add("c", None)), true),
    ] {
        let program = files.program();
        let (forecast, dependencies) = forecast(&program);
        assert_eq!((forecast.ends[0], simulated(&files), !dependencies.held.is_empty()), (1.0, 1.0, is_noted));
    }
    assert_eq!(forecast(&gated(json!([wait(0.1)]), "goal_age < 0.05").program()).0.stuck, 1.0);
}

fn tuned(files: &Files, set: Value) -> (Tuning, Files) {
    let target = json!({"reach": "yes", "chance": 0.7, "set": set});
    let program = files.clone().set("m.targets", json!({"targets": [target]})).program();
    let machine = program.machines.id("m").expect("a machine");
    let (targets, _) = compile_targets(&program, program.source.find(Kind::Targets, "m").expect("targets"), machine);
    let tuning =
        Tuner { program: &program, machine, targets: &targets, may_add: false }.tune(&|_| true).expect("no stop");
    let text = program.source.find(Kind::Machine, "m").and_then(|it| it.edited(&tuning.edits())).expect("a sound file");
    (tuning, files.clone().set("m.machine", serde_json::from_str(&text).expect("plain JSON")))
}

#[test]
fn tuning_follows_the_profile_of_a_conversation() {
    let files = asking(json!([{"type": "converse", "seconds": 0.2, "profile": "warm"}]), "true", Some("user"))
        .set("warm.profile", json!({"kind": "conversation", "values": {"extraversion": 95}}))
        .set("m.machine/transitions/yes", json!({"from": "1", "to": "yes", "weights": {"extraversion": 1}}))
        .set("m.machine/transitions/no", json!({"from": "1", "to": "no", "weights": {"introversion": 1}}));
    let (tuning, files) = tuned(&files, json!({}));
    let weight = |path: &str| files.get("m.machine").pointer(path).and_then(Value::as_f64).unwrap();
    let (yes, no) = (weight("/transitions/yes/weights/extraversion"), weight("/transitions/no/weights/introversion"));
    assert!(tuning.meets_all() && (95.0 * yes / (95.0 * yes + 5.0 * no) - 0.7).abs() < 0.01, "{tuning:?}");
}

#[test]
fn a_target_is_not_met_while_it_rests_on_an_own_change_that_is_not_followed() {
    let files = asking(json!([{"type": "wander"}]), "user_distance < 2", None)
        .set("m.machine/transitions/yes/base", json!(1))
        .set("m.machine/transitions/no", json!({"from": "1", "to": "no", "base": 1}));
    let (tuning, _) = tuned(&files, json!({}));
    let shortfalls = tuning.shortfalls().concat();
    assert!(!tuning.meets_all() && !tuning.misses_any() && shortfalls.contains("Give it a value"), "{shortfalls}");
    assert!(shortfalls.contains(r#"cannot be confirmed: it rests on "user_distance", which the behaviour "first""#));
    assert!(tuned(&files, json!({"user_distance": 1})).0.meets_all());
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
        (asking(json!([add("g", None)]), "busy", None), r#""busy" is held still, though the world"#),
        (reading("people_near > 0"), r#""people_near" is held still, though the world"#),
        (
            reading("w > 0")
                .set("late.scenario", json!({"facts": {"w": 1}, "characters": {"A": {"character": "plain"}}})),
            r#"the scenario "late""#,
        ),
        (reading("c > 0").place("A", [1.0, 1.0], json!({"facts": {"c": 1}})), r#"being the character "A""#),
        (reading("true").set("task.goal/while", json!("time < 9")), r#"the "while" of the goal "task""#),
        (
            reading("true").set("all.rules/goal/quit", json!({"when": "time > 9", "then": [{"type": "drop"}]})),
            r#""has_goal(task)" is held still, though the rule "quit""#,
        ),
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
        assert_eq!(
            (forecast.basis, dependencies.held.len()),
            (ForecastBasis::Solved(Proviso::HeldStill), 1),
            "{sentence}"
        );
        assert!(dependencies.held[0].sentence().contains(sentence), "{:?}", dependencies.held);
    }
    let others = json!({"feeling": {"stir": {"then": [add("c", None)]}}});
    let files = reading("c > 0").set("others.rules", others).set("other.character", json!({"rules": ["others"]}));
    assert_eq!(forecast(&files.program()).0.basis, ForecastBasis::Exact, "the rule is of someone who never runs it");
}
