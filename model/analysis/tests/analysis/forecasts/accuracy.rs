//! Machines that are hard on a solver.

use mien_analysis::odds::Odds;
use mien_base::ids::MachineId;
use mien_base::random::Rng;
use mien_program::compile::compile;
use mien_program::defs::AssumedScope;
use mien_program::files::project::ProjectFiles;
use mien_testing::assert_near;
use serde_json::{Value, json};

use super::support::drawn;

/// Two well-mixed clusters, in each of which every state is visited equally often. They are joined by two edges of
/// weight `join`, and each has an end of its own, of weight `leak`.
fn clusters(size: usize, join: f64, leak: f64) -> Odds {
    let (mut dice, mut edges) = (Rng::new(1, &[]), Vec::new());
    for cluster in ["A", "B"] {
        for _ in 0..6 {
            let mut order: Vec<_> = (0..size).collect();
            (1..size).for_each(|index| order.swap(index, dice.below(index + 1)));
            edges.extend((0..size).map(|from| (format!("{cluster}{from}"), format!("{cluster}{}", order[from]), 1.0)));
        }
    }
    let weak = [("A1", "B1", join), ("B2", "A2", join), ("A3", "a", leak), ("B3", "b", leak)];
    edges.extend(weak.map(|(from, to, base)| (from.to_owned(), to.to_owned(), base)));
    let inner = edges.iter().map(|edge| (edge.0.clone(), json!({})));
    let states: Value = ["a", "b"].map(|end| (end.to_owned(), json!({"end": true}))).into_iter().chain(inner).collect();
    let transition =
        |(name, (from, to, base)): (usize, _)| (name.to_string(), json!({"from": from, "to": to, "base": base}));
    let transitions: Value = edges.into_iter().enumerate().map(transition).collect();
    let text = json!({"format": 1, "start": "A0", "states": states, "transitions": transitions}).to_string();
    let program = &compile(&ProjectFiles::from_texts([("m.machine.json", text.as_str())])).program;
    let personality = &program.vocabulary.default_personality();
    Odds::of(MachineId(0), &AssumedScope { program, personality, values: &[] }).expect("a start")
}

#[test]
fn weakly_joined_clusters_are_solved_exactly() {
    for (join, leak) in [(1e-11, 1e-11), (1e-14, 3e-14)] {
        let odds = clusters(800, join, leak);
        assert!(odds.is_exact);
        assert_near(odds.ends[0], (join + leak) / (2.0 * join + leak), 1e-8);
    }
}

#[test]
fn a_huge_loop_keeps_its_exits() {
    for (machine, is_exact) in [
        ("a>a \"base\": 1e100\na>y \"base\": 1e-250\na>z \"base\": 3e-250", true),
        ("a>b \"base\": 1e100\nb>a \"base\": 1e100\na>y \"base\": 1e-300\nb>z \"base\": 3e-300", true),
        // With a chance between the tiny ones and the ordinary ones, there is no proof.
        (
            "a>a \"base\": 1e100\na>y \"base\": 1e-250\na>z \"base\": 3e-250\nc>c \"base\": 1\nc>y \"base\": 1e-200",
            false,
        ),
        ("a>a \"base\": 1e100\na>y \"base\": 1e-100\na>z \"base\": 3e-100", true),
        ("a>b \"base\": 1e-300\na>y \"base\": 1e99\na>z \"base\": 3e99", true),
    ] {
        let (program, id) = drawn(&[machine]);
        let personality = &program.vocabulary.default_personality();
        let odds = Odds::of(id, &AssumedScope { program: &program, personality, values: &[] }).unwrap();
        assert_eq!((odds.forever, odds.is_exact), (0.0, is_exact), "{machine}");
        assert_near(odds.ends[4], 0.25, 1e-9);
        assert_near(odds.ends[5], 0.75, 1e-9);
    }
}

#[test]
fn the_length_of_a_huge_loop_is_right_or_overflows() {
    let steps = |exit: &str| {
        let (program, id) = drawn(&[&format!("a>a \"base\": 1e100\na>y \"base\": {exit}")]);
        let personality = &program.vocabulary.default_personality();
        Odds::of(id, &AssumedScope { program: &program, personality, values: &[] }).and_then(|it| it.expected_steps())
    };
    assert_near(steps("1e-200").unwrap() / 1e300, 1.0, 1e-9);
    assert_eq!(steps("1e-250"), Some(f64::INFINITY));
}
