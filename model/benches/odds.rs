//! Exact odds: a published chain beside Storm, a small machine solved again and again, and huge sparse ones.
//!
//! `MIEN_DATA` names the folder that holds `chains/crowds5_5.tra`. `STORM_PYTHON` names a Python that has `stormpy`,
//! by default the one that `scripts/install-storm` makes.

use std::error::Error;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;
use std::{env, fs};

use mien_analysis::odds::Odds;
use mien_base::ids::MachineId;
use mien_base::random::Rng;
use mien_interop::diagrams::{ImportOptions, import};
use mien_program::compile::compile;
use mien_program::defs::personality::BIG_FIVE;
use mien_program::defs::{AssumedScope, Program};
use mien_program::files::project::ProjectFiles;
use serde_json::{Map, json};

const CROWDS_LABELS: [&str; 3] = ["observe0Greater1", "observeIGreater1", "observeOnlyTrueSender"];
/// Mien and Storm take turns, so that a busy spell slows both.
const TURNS: usize = 5;
const ROUNDS: usize = 40;

type Fallible<T> = Result<T, Box<dyn Error>>;

fn main() -> Fallible<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let given = |name: &str, usual: &str| root.join(env::var_os(name).map_or(usual.into(), PathBuf::from));
    let crowds = given("MIEN_DATA", "../shared/data").join("chains/crowds5_5.tra");
    if crowds.exists() {
        beside_storm(&crowds, &given("STORM_PYTHON", "target/storm/bin/python"))?;
    } else {
        println!("SKIPPED the comparison with Storm. Set MIEN_DATA to a folder with chains/crowds5_5.tra.");
    }
    for (states, spread, shape, rounds) in [
        (100, 100, "leading anywhere", 2_000),
        (100_000, 20, "each within 20 of the next", 3),
        (100_000, 100_000, "leading anywhere", 3),
    ] {
        let program = program(&random_machine(states, spread));
        let odds = solve(&program)?;
        let lost = (1.0 - odds.ends.iter().sum::<f64>() - odds.stuck - odds.forever).abs();
        assert!(odds.is_exact && lost < 1e-9, "the solve must be a full one");
        let time = fastest(times(rounds, || solve(&program)));
        println!("{states} states, 4 transitions each, {shape}: {:.3} ms", time * 1e3);
    }
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    status
        .lines()
        .filter_map(|line| line.strip_prefix("VmHWM:"))
        .for_each(|peak| println!("peak memory, files and all: {}", peak.trim()));
    Ok(())
}

fn beside_storm(chain: &Path, python: &Path) -> Fallible<()> {
    let program = program(&import(chain, ImportOptions::default())?.text);
    let odds = solve(&program)?;
    println!("crowds5_5, on a model that is already built; the fastest of {} solves", TURNS * ROUNDS);
    for label in CROWDS_LABELS {
        let marked = program.machines[MachineId(0)].marked(label);
        let (mut ours, mut theirs, mut their_chance) = (Vec::new(), Vec::new(), f64::NAN);
        for _ in 0..TURNS {
            ours.extend(times(ROUNDS, || odds.reach(&marked, None)));
            let printed = storm(python, chain, label)?;
            their_chance = printed[0];
            theirs.extend(&printed[1..]);
        }
        let (ours, theirs, chance) = (fastest(ours), fastest(theirs), odds.reach(&marked, None).chance);
        println!(
            "  {label:22} Mien {:.2} ms, Storm {:.2} ms, ratio {:.2}. Mien finds {chance:.11}, Storm {their_chance:.11}",
            ours * 1e3,
            theirs * 1e3,
            ours / theirs
        );
    }
    let whole = fastest(times(TURNS * ROUNDS, || solve(&program)));
    println!("  weighing, building the chain, and solving for every ending and use: Mien {:.2} ms", whole * 1e3);
    Ok(())
}

/// The chance, and then each round's seconds.
fn storm(python: &Path, chain: &Path, label: &str) -> Fallible<Vec<f64>> {
    let mut command = Command::new(python);
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/storm.py")).args([chain, &chain.with_extension("lab")]);
    let output = command.args([label, &ROUNDS.to_string()]).output();
    let output = output.map_err(|error| format!("{}: {error}. Run scripts/install-storm.", python.display()))?;
    let numbers: Vec<f64> = String::from_utf8(output.stdout)?.lines().filter_map(|line| line.parse().ok()).collect();
    if numbers.len() != ROUNDS + 1 {
        return Err(String::from_utf8(output.stderr)?.into());
    }
    Ok(numbers)
}

fn program(machine: &str) -> Arc<Program> {
    compile(&ProjectFiles::from_texts([("bench.machine.json", machine)])).program
}

fn solve(program: &Program) -> Fallible<Odds> {
    let scope = AssumedScope { program, personality: &program.vocabulary.default_personality(), values: &[] };
    Ok(Odds::of(MachineId(0), &scope).ok_or("the machine has no start")?)
}

/// One tangle in which each state leads to the next and to three others up to `spread` away. One in 50 is an end.
fn random_machine(count: usize, spread: usize) -> String {
    let mut rng = Rng::new(1, &["machine"]);
    let states: Map<_, _> = (0..count).map(|state| (state.to_string(), json!({"end": state % 50 == 49}))).collect();
    let mut transitions = Map::new();
    for (from, exit) in
        (0..count).filter(|state| state % 50 != 49).flat_map(|from| (0..4).map(move |exit| (from, exit)))
    {
        let to = if exit == 0 { from + 1 } else { from + count - spread + rng.below(2 * spread + 1) } % count;
        let weights = json!({BIG_FIVE[rng.below(5)].0: 1, BIG_FIVE[rng.below(5)].1: 1 + rng.below(3)});
        transitions.insert(
            format!("{from}.{exit}"),
            json!({"from": from.to_string(), "to": to.to_string(), "weights": weights}),
        );
    }
    json!({"format": 1, "start": "0", "states": states, "transitions": transitions}).to_string()
}

fn times<T>(rounds: usize, work: impl Fn() -> T) -> Vec<f64> {
    let time = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..rounds).map(time).collect()
}

/// Other work on the machine only ever adds time, and more often to whichever takes longer.
fn fastest(times: Vec<f64>) -> f64 {
    times.into_iter().fold(f64::INFINITY, f64::min)
}
