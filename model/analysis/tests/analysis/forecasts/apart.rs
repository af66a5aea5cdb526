//! Telling two characters apart.

use mien_analysis::forecasts::{Distinction, tell_apart};
use mien_program::defs::AssumedScope;

use super::support::{drawn, with_extraversion};

const COIN: &str = "a>y \"weights\": {\"extraversion\": 1}\na>z \"weights\": {\"introversion\": 1}";

fn between(machines: &[&str], extraversions: [f64; 2]) -> Distinction {
    let (program, id) = drawn(machines);
    let people = extraversions.map(|value| with_extraversion(&program, value));
    let two = people.each_ref().map(|personality| AssumedScope { program: &program, personality, values: &[] });
    tell_apart(id, two, &|_| true).expect("a start")
}

/// By summing over the binomial distribution.
fn tosses_needed(first: f64, second: f64) -> u64 {
    let (mut chances, mut tosses) = (vec![[1.0_f64; 2]], 0);
    while chances.iter().map(|[a, b]| a.min(*b)).sum::<f64>() / 2.0 > 0.05 {
        let mut next = vec![[0.0; 2]; chances.len() + 1];
        for (heads, before) in chances.iter().enumerate() {
            for (who, chance) in [first, second].into_iter().enumerate() {
                next[heads + 1][who] += before[who] * chance;
                next[heads][who] += before[who] * (1.0 - chance);
            }
        }
        (chances, tosses) = (next, tosses + 1);
    }
    tosses
}

#[test]
fn one_choice_takes_as_many_runs_as_a_biased_coin() {
    for pair in [[80.0, 20.0], [60.0, 40.0], [90.0, 70.0], [55.0, 50.0], [100.0, 50.0], [100.0, 0.0]] {
        let (found, right) = (between(&[COIN], pair).runs.unwrap(), tosses_needed(pair[0] / 100.0, pair[1] / 100.0));
        assert!((right..=right + right / 100).contains(&found), "{found} for {right} at {pair:?}");
    }
    assert!((between(&[COIN], [80.0, 20.0]).accuracy_of_one - 0.8).abs() < 1e-12);
}

#[test]
fn two_who_behave_alike_are_never_told_apart() {
    for alike in [between(&[COIN], [30.0, 30.0]), between(&["a>y\na>z\na>a"], [0.0, 100.0])] {
        assert_eq!((alike.runs, alike.giveaways), (None, Vec::new()));
    }
}

#[test]
fn only_the_transitions_that_differ_give_them_away_in_inner_machines_too() {
    let found = between(&["a>y \"run\": \"m1\"\na>z", COIN], [100.0, 50.0]);
    let giveaways: Vec<_> = found.giveaways.iter().map(|it| (it.machine.0, it.transition.0, it.chances)).collect();
    assert_eq!(giveaways, [(1, 1, [0.0, 0.5]), (1, 0, [1.0, 0.5])]);
    // Only one run in four settles it, and 0.75 to the 9th is the first power below 0.1.
    assert_eq!(found.runs, Some(9));
}

#[test]
fn a_run_that_counts_or_never_ends_shows_many_choices() {
    let toss = |extra: &str| {
        ["extraversion", "introversion"].map(|pole| format!("a>a \"weights\": {{\"{pole}\": 1}}{extra}")).join("\n")
    };
    let thrice = toss(r#", "do": "lower", "when": "price > 0""#) + "\na>y";
    assert_eq!(between(&[&thrice], [60.0, 40.0]).runs, Some(tosses_needed(0.6, 0.4).div_ceil(3)));
    let endless = between(&[&toss("")], [60.0, 40.0]);
    assert!(endless.runs == Some(1) && endless.watched.is_some());
}
