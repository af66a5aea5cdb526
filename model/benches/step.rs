//! `Machine::step` against a hand-written loop that makes the same draws.

mod support;

use std::hint::black_box;

use mien_base::ids::{Id, StateId};
use mien_base::random::Rng;
use mien_program::compile::compile;
use mien_program::defs::AssumedScope;
use mien_program::defs::expr::Scope;
use mien_program::defs::machine::{Machine, Weighing};
use mien_program::defs::personality::{BIG_FIVE, Personality};
use mien_program::files::project::ProjectFiles;
use serde_json::{Map, Value, json};
use support::Cost;

const STATES: usize = 20;
const EXITS: usize = 4;
const POLES: usize = 10;
const STEPS: usize = 10_000_000;
/// The two take turns, so that a busy spell slows both.
const ROUNDS: usize = 8;

#[derive(Clone, Copy)]
struct Exit {
    to: usize,
    weights: [f64; POLES],
}

type Table = [[Exit; EXITS]; STATES];

fn main() {
    let mut rng = Rng::new(1, &["table"]);
    let table: Table = [[(); EXITS]; STATES].map(|exits| {
        exits.map(|()| Exit { to: rng.below(STATES), weights: [(); POLES].map(|()| rng.between(0.1, 1.0)) })
    });
    let text = machine_file(&table).to_string();
    let program = compile(&ProjectFiles::from_texts([("bench.machine.json", text.as_str())])).program;
    let machine = program.machines.get("bench").expect("the machine compiles");
    let personality = Personality::new([70.0, 35.0, 80.0, 55.0, 20.0]);
    let scope = AssumedScope { program: &program, personality: &personality, values: &[] };

    let (mut hand, mut mien) = (Cost::default(), Cost::default());
    for _ in 0..ROUNDS {
        let expected = hand.measure(|| walk_by_hand(black_box(&table), personality.levels()));
        let visited = mien.measure(|| walk_machine(black_box(machine), &scope));
        assert_eq!(visited, expected, "both must take the same path");
    }
    let rate = |seconds: f64| (STEPS * ROUNDS) as f64 / seconds / 1e6;
    for (name, cost) in [("by hand", hand), ("Machine::step", mien)] {
        println!("{name:14} {:5.1} million steps a second ({:.1} by CPU time)", rate(cost.wall_s), rate(cost.cpu_s));
    }
    println!("ratio          {:5.2} ({:.2} by CPU time)", hand.wall_s / mien.wall_s, hand.cpu_s / mien.cpu_s);
}

fn machine_file(table: &Table) -> Value {
    let states: Map<_, _> = (0..STATES).map(|state| (state.to_string(), json!({}))).collect();
    let transitions = table.as_flattened().iter().enumerate().map(|(index, exit)| {
        let poles = BIG_FIVE.into_iter().flat_map(<[&str; 2]>::from);
        let weights: Value = poles.zip(exit.weights).collect();
        (index.to_string(), json!({"from": (index / EXITS).to_string(), "to": exit.to.to_string(), "weights": weights}))
    });
    json!({"format": 1, "start": "0", "states": states, "transitions": transitions.collect::<Value>()})
}

/// Gives the sum of the states visited.
fn walk_by_hand(table: &Table, levels: &[f64; POLES]) -> usize {
    let (mut rng, mut state, mut visited) = (Rng::new(1, &["walk"]), 0, 0);
    for _ in 0..STEPS {
        // Hidden from the optimiser on both sides, since a personality may change between steps.
        let (exits, levels) = (&table[state], black_box(levels));
        let weights = exits.each_ref().map(|exit| exit.weights.iter().zip(levels).map(|(w, l)| w * l).sum::<f64>());
        let mut left = rng.unit() * weights.iter().sum::<f64>();
        let chosen = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        state = exits[chosen.unwrap_or(EXITS - 1)].to;
        visited += state;
    }
    visited
}

fn walk_machine(machine: &Machine, scope: &impl Scope) -> usize {
    let (mut rng, mut state, mut visited) = (Rng::new(1, &["walk"]), StateId::new(0), 0);
    let mut weighing = Weighing::default();
    for _ in 0..STEPS {
        let Some(taken) = machine.step(state, black_box(scope), rng.unit(), &mut weighing) else { break };
        state = machine.transitions[taken].to;
        visited += state.index();
    }
    visited
}
