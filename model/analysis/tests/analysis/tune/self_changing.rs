//! Machines that change what they read, with targets that some weights are known to meet.

use mien_analysis::forecasts::{Dependencies, Sampler};
use mien_base::random::Rng;
use mien_program::defs::{AssumedScope, TuningTarget};
use serde_json::json;

use super::puzzles::{MACHINE, Puzzle};
use super::tuned;

/// It must haggle so many times to get a deal, and may quit at any time.
fn haggle(rounds: u32, quit: f64, chance: f64) -> Puzzle {
    let machine = json!({"format": 1, "start": "a", "states": {"a": {}, "deal": {"end": true}, "quit": {"end": true}},
        "transitions": {"on": {"from": "a", "to": "a", "base": 1, "do": "up", "when": format!("x < {rounds}")},
            "deal": {"from": "a", "to": "deal", "base": 1, "when": format!("x >= {rounds}")},
            "quit": {"from": "a", "to": "quit", "base": quit}}});
    puzzle(&machine.to_string(), &json!([{"reach": "deal", "chance": chance}]).to_string(), "x + 1")
}

fn puzzle(machine: &str, targets: &str, up: &str) -> Puzzle {
    let setting =
        |value: &str| json!({"format": 1, "steps": [{"type": "set", "fact": "x", "value": value}]}).to_string();
    let others = [
        ("mien.json", r#"{"format": 1, "facts": {"x": {"scope": "goal"}}}"#),
        ("up.behaviour.json", &setting(up)),
        ("down.behaviour.json", &setting("x - 1")),
    ];
    Puzzle::of(machine, &format!(r#"{{"format": 1, "targets": {targets}}}"#), &others)
}

/// An offer goes up and down without bound. The targets, for two people, are what other weights give.
fn bargain(seed: u64, up: &str) -> Puzzle {
    let targets = json!([20, 90].map(|it| json!({"traits": {"extraversion": it}, "reach": "deal", "chance": 0})));
    let [mut given, hidden] = ["given", "hidden"].map(|label| {
        let mut dice = Rng::new(seed, &[label]);
        let mut weight = |middle: f64| (middle * libm::exp(dice.between(-1.2, 1.2)) * 100.0).ceil() / 100.0;
        let machine = json!({"format": 1, "start": "a", "states": {"a": {}, "deal": {"end": true}, "quit": {"end": true}},
            "transitions": {"up": {"from": "a", "to": "a", "do": "up", "base": weight(1.0), "weights": {"extraversion": weight(2.0)}},
                "down": {"from": "a", "to": "a", "do": "down", "base": weight(0.7)},
                "deal": {"from": "a", "to": "deal", "base": weight(1.0), "when": format!("x >= {}", 2 + seed % 3)},
                "quit": {"from": "a", "to": "quit", "base": weight(0.3)}}});
        puzzle(&machine.to_string(), &targets.to_string(), up)
    });
    let dependencies = Dependencies::of(&hidden.program, MACHINE);
    for TuningTarget { personality, values, marked, chance, .. } in &mut given.targets {
        let sampler = Sampler::new(&hidden.program.machines[MACHINE], &dependencies).reaching([&marked[..]], None);
        let counts = sampler.sample(&AssumedScope { program: &hidden.program, personality, values }, 20_000, 7);
        *chance = counts.reached[0] as f64 / 20_000.0;
    }
    given
}

fn assert_haggling_is_met(rounds: u32, quit: f64, chance: f64) {
    let (tuning, after) = tuned(&haggle(rounds, quit, chance), false);
    let weights: Vec<_> =
        after.program.machines[MACHINE].transitions.values().map(|it| it.choice.weight.base()).collect();
    let truth = (weights[0] / (weights[0] + weights[2])).powi(rounds as i32) * weights[1] / (weights[1] + weights[2]);
    assert!(tuning.meets_all() && (truth - chance).abs() < 0.003, "{truth} for {chance} in {rounds}: {tuning:?}");
}

#[test]
fn haggling_is_tuned_even_where_no_sampled_run_would_get_a_deal() {
    assert_haggling_is_met(5, 0.2, 0.6);
    assert_haggling_is_met(25, 2.0, 0.1);
}

#[test]
fn a_fact_with_no_bound_is_tuned_for() {
    let (tuning, _) = tuned(&bargain(1, "x + 1"), false);
    assert!(tuning.meets_all() && !tuning.changes.is_empty(), "{tuning:?}");
}

#[test]
#[ignore = "takes minutes"]
fn every_solvable_case_of_three_families_is_met() {
    for rounds in [1, 3, 5, 12] {
        for quit in [0.02, 0.2, 3.0] {
            [0.05, 0.6, 0.95].into_iter().for_each(|chance| assert_haggling_is_met(rounds, quit, chance));
        }
    }
    // With the second, `x` takes too many values to be unfolded far.
    for (up, seeds) in [("x + 1", 0..8), ("0.9 * x + 1", 0..4)] {
        let missed: Vec<_> = seeds.filter(|&seed| !tuned(&bargain(seed, up), false).0.meets_all()).collect();
        assert_eq!(missed, [0; 0], "{up}");
    }
}
