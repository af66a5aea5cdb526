//! Odds of machines with nested states, transitions from anywhere, events, timers and failures.

use mien_analysis::expect::OutcomeForecaster;
use mien_analysis::forecasts::{
    Forecast, ForecastBasis, ForecastQuery, Lever, Metric, MetricStudy, Proviso, SampleSize, tell_apart,
};
use mien_base::ids::{MachineId, TransitionId};
use mien_base::random::Rng;
use mien_program::defs::{AssumedScope, Program};
use mien_testing::{Files, assert_near};
use serde_json::{Value, json};

use super::simulated::{PEOPLE, add, asking, forecast, project, simulated, wait};
use super::support::with_extraversion;

const M: MachineId = MachineId(0);
const STATED: ForecastBasis = ForecastBasis::Solved(Proviso::Stated);
const LEFT_OUT: ForecastBasis = ForecastBasis::Solved(Proviso::LeftOut);

/// A stay in `0` ends in `1`, `no` and `2` as 1 to 2 to 1. One in `1` ends in `yes`, `no` and `2` as 3 to 2 to 1.
fn nested() -> Files {
    let transitions = json!({
        "on": {"from": "0", "to": "1", "weights": {"extraversion": 2}},
        "win": {"from": "1", "to": "yes", "base": 3, "do": [wait(0.1)]},
        "leave": {"from": "outer", "to": "no", "base": 1, "times": "1 + openness / 50"},
        "quit": {"anywhere": true, "to": "2", "base": 1},
        "never": {"anywhere": true, "to": "yes", "base": 9, "times": "0 - openness"},
    });
    let states = json!({"yes": {"end": true}, "no": {"end": true}, "2": {"end": true}, "outer": {"start": "0"},
        "0": {"in": "outer"}, "inner": {"in": "outer", "tags": ["close"]}, "1": {"in": "inner"}});
    project(transitions, None).set("m.machine/states", states).set("m.machine/start", json!("outer"))
}

fn query<T>(program: &Program, reach: &[&str], ask: impl FnOnce(ForecastQuery<'_>) -> Option<T>) -> T {
    let (people, values) = (&[program.vocabulary.default_personality()], &program.assumptions_of(M));
    let destinations = &reach.iter().map(|name| program.machines[M].marked(name)).collect::<Vec<_>>();
    ask(ForecastQuery { program, machine: M, people, values, destinations, within: None }).expect("a start")
}

#[track_caller]
fn assert_all_near(values: impl IntoIterator<Item = f64>, expected: &[f64]) {
    let values = Vec::from_iter(values);
    let is_near = values.iter().zip(expected).all(|(value, expected)| (value - expected).abs() < 1e-12);
    assert!(values.len() == expected.len() && is_near, "{values:?} for {expected:?}");
}

#[test]
fn nesting_anywhere_and_times_are_exact() {
    let found = query(&nested().program(), &["outer", "inner", "close"], |query| query.solve(&|_| true));
    assert_eq!((&found.basis, found.stuck), (&ForecastBasis::Exact, 0.0));
    assert_all_near(found.ends[..3].iter().copied(), &[1.0 / 8.0, 7.0 / 12.0, 7.0 / 24.0]);
    assert_all_near(found.expected_uses, &[0.25, 1.0 / 8.0, 7.0 / 12.0, 7.0 / 24.0, 0.0]);
    // There are 1.25 stays in a run, so that is how often a shared transition is offered.
    assert_all_near(found.chances.into_iter().flatten(), &[0.25, 0.5, 7.0 / 15.0, 7.0 / 30.0, 0.0]);
    assert_all_near(found.reach, &[1.0, 0.25, 0.25]);
}

#[test]
fn a_shared_transition_is_one_lever_and_one_giveaway() {
    let program = &*nested().program();
    let people = [50.0, 100.0].map(|value| with_extraversion(program, value));
    let two = people.each_ref().map(|personality| AssumedScope { program, personality, values: &[] });
    let outcome = Metric::Reach { marked: program.machines[M].marked("yes"), within: None };
    let levers = MetricStudy::new(M, two[0], &outcome).leverage(&|_| true).unwrap();
    let quit = levers.iter().filter(|it| it.lever == Lever::Weight(TransitionId(3), None));
    assert_all_near(quit.flat_map(|it| it.changes), &[3.0 / (3.5 * 5.5) - 0.125, 3.0 / (5.0 * 7.0) - 0.125]);

    let distinction = tell_apart(M, two, &|_| true).unwrap();
    let mut giveaways: Vec<_> = distinction.giveaways.iter().map(|it| it.transition.0).collect();
    giveaways.sort_unstable();
    assert_eq!(giveaways, [0, 2, 3]);
    // Only the first draw differs: it leads on in 1 of 4 runs, or in 2 of 5.
    assert_near(distinction.accuracy_of_one, 0.5 + (0.4 - 0.25) / 2.0, 1e-12);
}

/// Each transition is given as its fields, and leaves from `0` unless they say otherwise.
fn reacting(transitions: Value, assumed: Value) -> Files {
    let mut transitions = transitions;
    for transition in transitions.as_object_mut().expect("a table").values_mut() {
        if transition["anywhere"].is_null() && transition["from"].is_null() {
            transition["from"] = json!("0");
        }
    }
    let states = json!({"yes": {"end": true}, "no": {"end": true}, "2": {"end": true}, "0": {}, "1": {}});
    let files = project(transitions, None).set("m.machine/states", states).set("m.machine/assume", assumed);
    files.set("mien/events", json!({"noise": {}, "call": {}}))
}

#[test]
fn triggers_come_by_their_stated_chances() {
    let work = json!({"to": "no", "do": [wait(1.0)]});
    let [hear, answer] = [("yes", "noise"), ("2", "call")].map(|(to, on)| json!({"to": to, "on": on}));
    let (timer, caught) = (json!({"to": "no", "after": 3}), json!({"anywhere": true, "to": "2", "on": "failed"}));
    let with = |transition: &Value, key: &str, value: Value| {
        let mut changed = transition.clone();
        changed[key] = value;
        changed
    };
    let (sure, noisy) = (ForecastBasis::Exact, json!({"noise": 0.3}));
    // The chances of yes, no, 2 and being stuck.
    let cases = [
        (json!({"w": work, "h": hear}), noisy.clone(), [0.3, 0.7, 0.0, 0.0], STATED),
        (json!({"w": work, "h": hear}), json!({}), [0.0, 1.0, 0.0, 0.0], LEFT_OUT),
        (json!({"w": work, "h": hear, "a": answer}), noisy.clone(), [0.3, 0.7, 0.0, 0.0], LEFT_OUT),
        (json!({"w": work, "h": with(&hear, "when", json!(false))}), noisy.clone(), [0.0, 1.0, 0.0, 0.0], STATED),
        (
            json!({"w": work, "h": with(&hear, "base", json!(2)), "g": {"to": "2", "on": "noise", "base": 1}}),
            noisy.clone(),
            [0.2, 0.7, 0.1, 0.0],
            STATED,
        ),
        (json!({"w": work, "h": hear, "a": answer}), json!({"noise": 0.9, "call": 0.6}), [0.6, 0.0, 0.4, 0.0], STATED),
        (json!({"w": work, "c": caught}), json!({"failed": 0.1}), [0.0, 0.9, 0.1, 0.0], STATED),
        (json!({"w": work, "t": with(&timer, "to", json!("yes"))}), json!({"t": 0.2}), [0.2, 0.8, 0.0, 0.0], STATED),
        // A state that is left at once takes nothing from anywhere.
        (
            json!({"w": {"to": "no"}, "h": with(&hear, "anywhere", json!(true))}),
            noisy.clone(),
            [0.0, 1.0, 0.0, 0.0],
            STATED,
        ),
        // These only wait.
        (json!({"h": hear, "a": answer}), json!({"noise": 0.3, "call": 0.1}), [0.75, 0.0, 0.25, 0.0], STATED),
        (json!({"h": hear}), json!({}), [0.0, 0.0, 0.0, 1.0], LEFT_OUT),
        (json!({"h": hear, "t": timer}), noisy.clone(), [0.3, 0.7, 0.0, 0.0], STATED),
        (json!({"h": hear, "t": timer}), json!({"noise": 0.3, "t": 0.1}), [0.75, 0.25, 0.0, 0.0], STATED),
        (json!({"t": timer, "c": caught}), json!({"failed": 0.1}), [0.0, 1.0, 0.0, 0.0], STATED),
        (
            json!({"h": with(&hear, "do", json!([{"type": "wander"}])), "c": caught}),
            json!({"noise": 0.3, "failed": 0.1}),
            [0.9, 0.0, 0.1, 0.0],
            STATED,
        ),
        (json!({"t": timer}), json!({}), [0.0, 1.0, 0.0, 0.0], sure.clone()),
        (json!({"t": timer, "u": {"to": "yes", "after": 2}}), json!({}), [1.0, 0.0, 0.0, 0.0], sure.clone()),
        (
            json!({"t": with(&timer, "base", json!(3)), "u": {"to": "yes", "after": 3, "base": 1}}),
            json!({}),
            [0.25, 0.75, 0.0, 0.0],
            sure,
        ),
        // The later timer may cut short what the earlier does.
        (
            json!({"t": timer, "u": {"to": "yes", "after": 2, "do": [wait(5.0)]}}),
            json!({}),
            [1.0, 0.0, 0.0, 0.0],
            LEFT_OUT,
        ),
    ];
    for (transitions, assumed, expected, basis) in cases {
        println!("{transitions} with {assumed}");
        let found = forecast(&reacting(transitions, assumed).program()).0;
        assert_all_near(found.ends[..3].iter().copied().chain([found.stuck]), &expected);
        assert_eq!(found.basis, basis);
    }
}

#[test]
fn what_is_left_out_and_what_is_stated_is_said() {
    let transitions = json!({"work": {"to": "no", "run": "part"}, "hear": {"to": "yes", "on": "noise"},
        "answer": {"to": "2", "on": "call"}, "give up": {"to": "2", "after": 9}});
    let part = json!({"start": "a", "states": {"a": {}, "z": {"end": true}},
        "transitions": {"go": {"from": "a", "to": "z", "do": "stand"}, "trip": {"from": "a", "to": "z", "on": "failed"}}});
    let program = reacting(transitions, json!({"noise": 0.9, "call": 0.25})).set("part.machine", part).program();
    assert_eq!(
        forecast(&program).1.triggers.sentences(),
        [
            r#""give up" and "trip (in part)" are left out, since "assume" states no chance for "give up" or "failed"."#,
            r#"The odds use the chances that are stated: "noise" 90% and "call" 25%."#,
            r#"In "0" the stated chances sum to more than 1. They are scaled down, and leave nothing for other exits."#,
        ]
    );
}

#[test]
fn a_step_that_until_skips_is_followed() {
    let capped = json!({"type": "add", "fact": "g", "value": 1, "until": "g >= 2"});
    for (steps, condition) in [(json!([capped, capped, capped]), "g == 2"), (json!([add("g", None), capped]), "g == 2")]
    {
        let files = asking(steps, condition, None);
        let program = files.program();
        let (found, dependencies) = forecast(&program);
        assert_eq!((found.ends[0], simulated(&files), dependencies.held.len()), (1.0, 1.0, 0));
    }
}

#[test]
fn what_reactions_and_picks_can_change_is_named() {
    let (pick, hear) = (json!({"type": "pick", "among": "everyone"}), json!({"from": "0", "to": "1", "on": "noise"}));
    let heard = |files: Files| {
        let files = files.set("mien/events/noise", json!({})).set("m.machine/transitions/hear", hear.clone());
        files.set("m.machine/assume", json!({"noise": 0.5}))
    };
    let timed = json!({"from": "0", "to": "1", "after": 2});
    let outer = json!({"start": "a", "states": {"a": {}, "z": {"end": true}},
        "transitions": {"choose": {"from": "a", "to": "z", "do": [pick], "run": "m"}}});
    let holding = json!([{"type": "set", "fact": "friend", "value": "target"}]);
    let holds = |files: Files| files.set("mien/facts/friend", json!({"scope": "goal", "holds": "who"}));
    for (files, sentence) in [
        (heard(asking(json!([add("g", None), wait(1.0)]), "g > 0", None)), r#"cutting short the behaviour "first""#),
        (
            asking(json!([]), "goal_age > 1", None).set("m.machine/transitions/do", timed),
            r#"the wait for the transition "do""#,
        ),
        (
            asking(json!([{"type": "wait", "seconds": 2, "until": "w > 0"}]), "goal_age > 1", None),
            r#"behaviour "first""#,
        ),
        (
            asking(json!([pick]), "target_is_user", Some("user")),
            r#""target_is_user" is held still, though the behaviour"#,
        ),
        (asking(json!([pick, add("p", None)]), "p(user) > 0", Some("user")), r#"the behaviour "first" can change it"#),
        (
            asking(json!([]), "target_is_user", Some("user"))
                .set("outer.machine", outer)
                .set("task.goal/machine", json!("outer")),
            r#"the behaviour "outer: choose""#,
        ),
        (holds(asking(holding.clone(), "friend", Some("user"))), "the world"),
        (holds(asking(holding, "liking(friend) > 0", Some("user"))), r#"the behaviour "first""#),
        (
            heard(asking(json!([]), "true", None)).set("m.machine/transitions/hear/when", json!("strength > 2")),
            "the world",
        ),
        (asking(json!([{"type": "leave"}]), "true", None), r#""has_goal(task)" is held still, though the behaviour"#),
    ] {
        let program = files.program();
        let (found, dependencies) = forecast(&program);
        assert!(
            dependencies.held.iter().any(|held| held.sentence().contains(sentence)),
            "{sentence}: {:?}",
            dependencies.held
        );
        assert!(!matches!(found.basis, ForecastBasis::Exact | STATED), "{sentence}");
    }
}

#[test]
fn a_therapist_gets_exact_figures_only_where_no_chance_is_needed() {
    let exact = |files: Files| {
        let outcome = json!({"among": "people", "machine": "m", "reach": "inner"});
        // That profile could mask a trait which the machine weighs.
        let run = files.remove("shy.profile").set("stage.scenario/outcomes/near", outcome).run(1);
        let groups = OutcomeForecaster::new(run.0.setup().clone(), run.0.minds().controls().clone()).exact();
        groups.first().map(|group| group.figures[0].share)
    };
    assert_eq!(exact(nested()), Some(0.25));
    let caught = nested().set("m.machine/transitions/trip", json!({"anywhere": true, "to": "no", "on": "failed"}));
    assert_eq!(exact(caught.clone()), None);
    assert_eq!(exact(caught.set("m.machine/assume/failed", json!(0.1))), None);
}

/// Parents `p` and `q`, which may lie in `p`. Every run ends, since a way out is offered anywhere.
fn random_nested(dice: &mut Rng, triggers: &[Value]) -> Files {
    const TIMES: [&str; 4] = ["openness / 100", "2", "1 - extraversion / 25", "(agreeableness > 40) * 3"];
    let states = json!({"yes": {"end": true}, "no": {"end": true, "in": (dice.below(2) == 0).then_some("p")},
        "p": {"start": (["0", "q"][dice.below(2)])}, "q": {"in": "p", "start": "1"},
        "0": {"in": "p"}, "1": {"in": "q"}, "2": {"in": (["p", "q"].get(dice.below(3)))}});
    let mut transitions = json!({"out": {"anywhere": true, "to": "no", "base": 0.5}});
    for number in 0..4 + dice.below(6) {
        let from = ["0", "1", "2", "p", "q"].get(dice.below(6));
        let mut transition = json!({"to": (["yes", "yes", "0", "1", "2", "p", "q"][dice.below(7)]),
            "base": 1 + dice.below(3), "weights": {"neuroticism": dice.below(2)}, "times": TIMES.get(dice.below(8)),
            "when": dice.below(8) > 0, "do": (dice.below(2) == 0).then(|| json!([wait(0.0)]))});
        transition[if from.is_some() { "from" } else { "anywhere" }] = from.map_or(json!(true), |from| json!(from));
        if let Some(Value::Object(trigger)) = triggers.get(dice.below(2 * triggers.len().max(1))) {
            transition.as_object_mut().expect("a table").extend(trigger.clone());
        }
        transitions[number.to_string()] = transition;
    }
    project(transitions, None)
        .set("m.machine/states", states)
        .set("m.machine/start", json!(["p", "q", "2"][dice.below(3)]))
}

#[test]
fn exact_odds_of_random_nested_machines_agree_with_the_simulation() {
    let (mut dice, mut gap, mut variance, mut open) = (Rng::new(1, &[]), 0.0, 0.0, 0);
    for case in 0..60 {
        let mut files = random_nested(&mut dice, &[]);
        if case % 3 == 0 {
            // Timers are all that leave it, and two of them run out together.
            let timer =
                |to: &str, after: f64, base: usize| json!({"from": "rest", "to": to, "after": after, "base": base});
            let timers = [timer("p", 0.1, 2), timer("no", 0.1, dice.below(2)), timer("yes", 0.2, 9)];
            let outer = json!({"start": "rest", "states": {"yes": {"end": true}, "no": {"end": true}, "rest": {}, "p": {}},
                "transitions": {"a": timers[0], "b": timers[1], "c": timers[2],
                    "d": {"from": "p", "to": "yes", "run": "part"}}});
            files = files.clone().set("part.machine", files.get("m.machine").clone()).set("m.machine", outer);
        }
        let Forecast { basis, ends, .. } = forecast(&files.program()).0;
        assert_eq!(basis, ForecastBasis::Exact, "case {case}");
        let (seen, own) = (simulated(&files), (ends[0] * (1.0 - ends[0])).abs() / PEOPLE as f64);
        assert!((seen - ends[0]).abs() <= 4.0 * own.sqrt() + 1e-9, "{seen} for {} in {:?}", ends[0], files.texts());
        (gap, variance) = (gap + (seen - ends[0]).powi(2), variance + own);
        open += usize::from((0.1..0.9).contains(&ends[0]));
    }
    // Together the cases show a bias that is too small for any one.
    assert!(open >= 20 && gap < 2.0 * variance, "{open} open, with {gap} against {variance}");
}

#[test]
fn solved_and_sampled_odds_agree_with_stated_chances() {
    const RUNS: u64 = 2_000;
    let triggers = [json!({"on": "noise"}), json!({"on": "failed"}), json!({"after": 2})];
    let (mut dice, mut stated) = (Rng::new(2, &[]), 0);
    for _ in 0..60 {
        let files = random_nested(&mut dice, &triggers).set("mien/events/noise", json!({}));
        let names = Vec::from_iter(files.program().vocabulary.triggers.names().map(str::to_owned));
        let files = files.set("m.machine/assume", names.into_iter().map(|name| (name, dice.unit() / 3.0)).collect());
        let (solved, counts) = query(&files.program(), &["q"], |query| {
            query.solve(&|_| true).zip(query.sample(SampleSize::Exactly(RUNS), 1, &|_| true))
        });
        let chances = [solved.ends[0], solved.reach[0], solved.stuck, solved.forever];
        for (chance, count) in
            chances.into_iter().zip([counts.ends[0], counts.reached[0], counts.stuck, counts.forever])
        {
            let room = 5.0 * (chance * (1.0 - chance) / RUNS as f64).abs().sqrt() + 1e-9;
            assert!((count as f64 / RUNS as f64 - chance).abs() <= room, "{count} for {chance} in {:?}", files.texts());
        }
        stated += usize::from(solved.basis == STATED);
    }
    assert!(stated >= 40, "{stated}");
}
