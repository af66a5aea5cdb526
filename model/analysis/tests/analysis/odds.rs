//! Weights, and the exact odds that follow from them.

use mien_analysis::forecasts::{Dependencies, Sampler};
use mien_analysis::odds::Odds;
use mien_analysis::stay::{Stay, Way};
use mien_base::ids::TraitId;
use mien_program::compile::compile;
use mien_program::defs::AssumedScope;
use mien_program::files::project::{Location, ProjectFiles};
use mien_testing::{example_folders, machine};

const RUNS: u64 = 4_000;

/// A machine from transitions written `from>to fields`, one to a line. States from `y` on are ends.
fn drawn(transitions: &str) -> String {
    let entries = transitions.lines().enumerate().map(|(number, line)| {
        let (from, to, fields) = (&line.trim()[..1], &line.trim()[2..3], &line.trim()[3..]);
        format!(r#""{number}": {{"from": "{from}", "to": "{to}", {fields}}}"#)
    });
    machine(r#""a": {}, "b": {}, "y": {"end": true}, "z": {"end": true}"#, &entries.collect::<Vec<_>>().join(", "))
}

/// Checks the first machine's chances of `y`, of `z`, of being stuck and of never stopping, exactly and by sampling.
#[track_caller]
fn check(machines: &[&str], expected: [f64; 4]) -> Odds {
    let texts: Vec<_> = machines.iter().map(|transitions| drawn(transitions)).collect();
    let manifest =
        r#"{"format": 1, "moods": {"joy": {"rest": 5}}, "facts": {"offer": {"range": [10, 20], "default": 12}}}"#;
    let files = ["first.machine.json", "second.machine.json"].into_iter().zip(texts.iter().map(String::as_str));
    let compiled = compile(&ProjectFiles::from_texts(files.chain([("mien.json", manifest)])));
    assert_eq!(compiled.errors().next(), None);
    let (program, personality) = (&compiled.program, &compiled.program.vocabulary.default_personality());
    let (id, scope) =
        (program.machines.id("first").expect("a machine"), AssumedScope { program, personality, values: &[] });

    let odds = Odds::of(id, &scope).expect("a start");
    let exact = [odds.ends[2], odds.ends[3], odds.stuck, odds.forever];
    assert!(odds.is_exact && exact.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12), "{exact:?}");
    let counts = Sampler::new(&program.machines[id], &Dependencies::of(program, id)).sample(&scope, RUNS, 1);
    let sampled = [counts.ends[2], counts.ends[3], counts.stuck, counts.forever];
    assert!(sampled.iter().zip(exact).all(|(&count, chance)| (count as f64 / RUNS as f64 - chance).abs() < 0.03));
    odds
}

#[test]
fn a_weight_is_its_base_plus_each_pole_at_its_level() {
    // 0.2 + 2 * 0.5 + 4 * 0.25 + 4 * 0.2, against 1.
    let weighed = r#"a>y "base": 0.2, "weights": {"Openness": 2, "distress": 4, "offer": 4}
                     a>z "base": 1"#;
    check(&[weighed], [0.75, 0.25, 0.0, 0.0]);
}

#[test]
fn with_no_weight_the_enabled_transitions_are_equally_likely() {
    let odds = check(&["a>y\na>z\na>b \"base\": 9, \"when\": false"], [0.5, 0.5, 0.0, 0.0]);
    assert_eq!(odds.chances, [Some(0.5), Some(0.5), None]);
}

#[test]
fn loops_and_parallel_transitions_are_counted() {
    let odds = check(&["a>a\na>a\na>y\na>z"], [0.5, 0.5, 0.0, 0.0]);
    assert_eq!((odds.expected_steps(), odds.expected_uses), (Some(2.0), vec![0.5; 4]));
}

#[test]
fn a_dead_end_is_stuck_and_a_trap_is_forever() {
    assert_eq!(check(&["a>y\na>b"], [0.5, 0.0, 0.5, 0.0]).expected_steps(), Some(1.0));
    check(&["a>y\na>b\nb>z \"when\": \"joy < 0\""], [0.5, 0.0, 0.5, 0.0]);
    let trap = check(&["a>y\na>b\nb>b \"base\": 1\nb>z"], [0.5, 0.0, 0.0, 0.5]);
    assert_eq!((trap.expected_steps(), trap.expected_uses), (None, vec![0.5, 0.5, f64::INFINITY, 0.0]));
}

#[test]
fn nothing_leaves_an_end() {
    check(&["a>y\ny>z"], [1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_machine_that_is_run_can_keep_its_caller_from_ending() {
    let outer = "a>y \"run\": \"second\"\na>z";
    check(&[outer, "a>y\na>z"], [0.5, 0.5, 0.0, 0.0]);
    check(&[outer, "a>y\na>b"], [0.25, 0.5, 0.25, 0.0]);
    check(&[outer, "a>y\na>b\nb>b"], [0.25, 0.5, 0.0, 0.25]);
}

/// The odds of a machine with these transitions, which may run `second`.
fn odds_of_caller(transitions: &str, second: &str) -> Odds {
    let files = [("first.machine.json", &*drawn(transitions)), ("second.machine.json", second)];
    let program = &compile(&ProjectFiles::from_texts(files)).program;
    let scope = AssumedScope { program, personality: &program.vocabulary.default_personality(), values: &[] };
    Odds::of(program.machines.id("first").expect("a machine"), &scope).expect("a start")
}

#[test]
fn a_draft_with_no_start_leaves_its_caller_stuck() {
    let odds = odds_of_caller("a>y \"run\": \"second\"\na>z", r#"{"format": 1, "states": {"a": {}}}"#);
    assert_eq!((odds.stuck, odds.ends[2]), (0.5, 0.0));
}

#[test]
fn an_estimate_for_an_inner_machine_makes_one_of_its_caller_if_it_can_be_run() {
    // Its ways out are too far apart to be solved for together.
    let lingering = drawn("a>b\nb>a \"base\": 1\nb>y \"base\": 1e-320\nb>z \"base\": 1e-281");
    assert!(!odds_of_caller("a>y \"run\": \"second\"\na>z", &lingering).is_exact);
    assert!(odds_of_caller("a>y \"run\": \"second\", \"base\": 0\na>z \"base\": 1", &lingering).is_exact);
}

#[test]
fn at_every_extreme_of_personality_the_examples_have_sound_odds() {
    for folder in example_folders() {
        let program = &compile(&Location::of(&folder).unwrap().load()).program;
        for (corner, id) in (0..32).flat_map(|corner| program.machines.ids().map(move |id| (corner, id))) {
            let traits = (0..5).map(|bit| (TraitId(bit), f64::from((corner >> bit & 1) * 100)));
            let personality = &program.vocabulary.default_personality().with(traits);
            let scope = AssumedScope { program, personality, values: &program.assumptions_of(id) };
            let (odds, mut stay) = (Odds::of(id, &scope).unwrap(), Stay::default());
            let total = odds.ends.iter().sum::<f64>() + odds.stuck + odds.forever;
            assert!((total - 1.0).abs() < 1e-9, "{} at {corner:05b}", program.machines.name(id));
            for state in program.machines[id].states.ids() {
                stay.weigh(&program.machines[id], state, &scope);
                let chances: Vec<_> = stay.ways().iter().filter_map(Way::chance).collect();
                assert!(chances.iter().all(|chance| (0.0..=1.0).contains(chance)));
                assert!(!stay.can_end() || (chances.iter().sum::<f64>() - 1.0).abs() < 1e-12);
            }
        }
    }
}
