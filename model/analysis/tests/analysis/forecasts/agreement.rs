//! Exact and sampled odds agree, and warnings are true, on random machines.

use mien_analysis::forecasts::{ForecastQuery, SampleSize};
use mien_analysis::odds::Odds;
use mien_base::ids::TraitId;
use mien_base::random::Rng;
use mien_program::defs::AssumedScope;

use super::support::{compiled, drawn, with_extraversion};

const RUNS: u64 = 3_000;

/// With traps, dead ends, blocked transitions and weights that are all 0. It may run the machine `inner`.
fn random_machine(rng: &mut Rng, inner: Option<&str>) -> String {
    const WEIGHTS: [&str; 6] = [
        r#""base": 0"#,
        r#""base": 0"#,
        r#""base": 1"#,
        r#""base": 0.3, "weights": {"openness": 2}"#,
        r#""weights": {"extraversion": 1}"#,
        r#""weights": {"introversion": 2}"#,
    ];
    const CONDITIONS: [&str; 4] = ["extraversion > 50", "extraversion <= 50", "extraversion == 0", "joy > 20"];
    let lines = (0..3 + rng.below(10)).map(|_| {
        let (from, to) = (b"aabbcd"[rng.below(6)] as char, b"abcdyz"[rng.below(6)] as char);
        let when = CONDITIONS.get(rng.below(12)).map(|when| format!(r#", "when": "{when}""#));
        let run = inner.filter(|_| rng.below(8) == 0).map(|inner| format!(r#", "run": "{inner}""#));
        format!("{from}>{to} {}{}{}", WEIGHTS[rng.below(6)], when.unwrap_or_default(), run.unwrap_or_default())
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn exact_and_sampled_odds_agree() {
    let (mut rng, mut with_traps, mut with_dead_ends) = (Rng::new(1, &[]), 0, 0);
    for case in 0..150 {
        let texts = [random_machine(&mut rng, Some("m1")), random_machine(&mut rng, None)];
        let (program, machine) = drawn(&[&texts[0], &texts[1]]);
        let people = [0.0, 40.0, 100.0].map(|value| with_extraversion(&program, value));
        let query = ForecastQuery {
            program: &program,
            machine,
            people: &people[case % 3..],
            values: &[],
            destinations: &["b", "d", "y"].map(|name| program.machines[machine].marked(name)),
            within: [None, Some(2)][case % 2],
        };
        let (exact, counts) =
            (query.solve(&|_| true).unwrap(), query.sample(SampleSize::Exactly(RUNS), 1, &|_| true).unwrap());
        let chances = exact.ends.iter().chain(&exact.reach).chain([&exact.stuck, &exact.forever]);
        for (chance, &count) in
            chances.zip(counts.ends.iter().chain(&counts.reached).chain([&counts.stuck, &counts.forever]))
        {
            // Five standard errors, which leaves no room at all for what is impossible or certain.
            let room = 5.0 * (chance * (1.0 - chance) / RUNS as f64).abs().sqrt() + 1e-9;
            assert!((count as f64 / RUNS as f64 - chance).abs() <= room, "{count} for {chance} in {texts:#?}");
        }
        for (uses, &sum) in exact.expected_uses.iter().zip(&counts.uses).filter(|_| exact.forever == 0.0) {
            let (mean, [_, high]) = counts.mean(sum);
            assert!((mean - uses).abs() <= 2.5 * (high - mean) + 0.005, "{mean} for {uses} in {texts:#?}");
        }
        with_traps += usize::from(exact.forever > 0.0);
        with_dead_ends += usize::from(exact.stuck > 0.0);
    }
    assert!(with_traps >= 10 && with_dead_ends >= 10, "{with_traps} and {with_dead_ends}");
}

/// The conditions and weights above tell no more kinds of people apart than are tried here.
#[test]
fn the_warnings_name_just_the_transitions_that_nobody_takes() {
    let (mut rng, mut warned) = (Rng::new(2, &[]), 0);
    for _ in 0..300 {
        let text = random_machine(&mut rng, None);
        let compiled = compiled(&[&text]);
        let (program, machine) = (&*compiled.program, compiled.program.machines.get("m0").unwrap());
        let says = |words: &str| compiled.diagnostics.iter().any(|problem| problem.cause.contains(words));
        let people = [0.0, 30.0, 70.0, 100.0].map(|value| with_extraversion(program, value).with([(TraitId(0), 9.0)]));
        let odds = people
            .map(|ref personality| Odds::of_machine(machine, &AssumedScope { program, personality, values: &[] }));
        for (index, (_, name, transition)) in machine.transitions.iter().enumerate() {
            let is_taken = odds.iter().flatten().any(|odds| odds.expected_uses[index] > 0.0);
            let is_cut_off = says(&format!("\"{}\" cannot be reached", machine.states.name(transition.from.unwrap())));
            let is_warned = says(&format!("Nobody takes \"{name}\""));
            assert_eq!(is_taken, !is_warned && !is_cut_off, "{name} in {text}");
            warned += usize::from(is_warned);
        }
    }
    assert!(warned > 100);
}
