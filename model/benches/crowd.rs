//! The shipped square at its own density, with 1,000 to 100,000 whole characters, and RVO2 walking 10,000.
//!
//!     cargo bench --workspace --bench crowd -- [1k] [10k] [100k] [rvo2]
//!
//! `MIEN_SECONDS` is how many simulated seconds are timed. `RVO2_PYTHON` names a Python that has `pyrvo`, by default the
//! one that `scripts/install-storm` makes.

mod support;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

use mien_base::time::{TICKS_PER_SECOND, Tick};
use mien_program::compile::compile;
use mien_program::files::project::Location;
use mien_sim::scene::Setup;
use mien_sim::simulation::Simulation;
use mien_sim::trace::{TraceEntry, TraceRecord};
use support::{Cost, peak_memory_mb};

/// As in `mien` itself.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Fallible<T> = Result<T, Box<dyn Error>>;

const RVO2: &str = "rvo2";
const CASES: [(&str, usize); 4] = [("1k", 1_000), ("10k", 10_000), (RVO2, 10_000), ("100k", 100_000)];
const THREADS: usize = 2;
/// Half as long again comes first, while people spread out and begin to meet. The timed part covers the square's bell.
const TIMED_S: u64 = 40;
/// The crowds take turns, so that a busy spell slows all.
const ROUND_S: u64 = 5;

struct Crowd {
    people: usize,
    simulation: Simulation,
    cost: Cost,
    decisions: usize,
    /// `None` unless RVO2 walks as many.
    rvo2_cpu_s: Option<f64>,
}

fn main() -> Fallible<()> {
    rayon::ThreadPoolBuilder::new().num_threads(THREADS).build_global()?;
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let python = root.join(support::setting("RVO2_PYTHON", PathBuf::from("target/storm/bin/python"))?);
    let program = compile(&Location::of(&root.join("projects/square"))?.load()).program;
    let rounds = support::setting("MIEN_SECONDS", TIMED_S)?.div_ceil(ROUND_S).max(1);
    let timed_s = rounds * ROUND_S;

    let cases = support::selected(&CASES, |(name, _)| name)?;
    let start = |same_size: &[&(&str, usize)]| {
        let people = same_size[0].1;
        let mut simulation = Simulation::new(program.clone(), Setup { crowd: Some(people), ..Setup::default() });
        count_decisions(&mut simulation, timed_s * TICKS_PER_SECOND / 2);
        let rvo2_cpu_s = same_size.iter().any(|(name, _)| *name == RVO2).then_some(0.0);
        Crowd { people, simulation, cost: Cost::default(), decisions: 0, rvo2_cpu_s }
    };
    let mut crowds: Vec<_> = cases.chunk_by(|a, b| a.1 == b.1).map(start).collect();
    for _ in 0..rounds {
        for Crowd { people, simulation, cost, decisions, rvo2_cpu_s } in &mut crowds {
            *decisions += cost.measure(|| count_decisions(simulation, ROUND_S * TICKS_PER_SECOND));
            if let Some(cpu_s) = rvo2_cpu_s {
                *cpu_s += rvo2_round(&python, *people, simulation.scene().size_m.element_product())?;
            }
        }
    }
    report(&crowds, timed_s as f64);
    Ok(())
}

fn report(crowds: &[Crowd], timed_s: f64) {
    println!("{timed_s} simulated seconds on {THREADS} threads");
    for Crowd { people, cost, decisions, rvo2_cpu_s, .. } in crowds {
        println!(
            "{people:6} people: {:5.2} times real time, {:.3} CPU seconds a simulated one, {:.2} decisions a character-minute",
            timed_s / cost.wall_s,
            cost.cpu_s / timed_s,
            *decisions as f64 / *people as f64 / (timed_s / 60.0),
        );
        if let Some(theirs) = rvo2_cpu_s {
            println!("  RVO2 takes {:.3}, so Mien takes {:.2} times its CPU", theirs / timed_s, cost.cpu_s / theirs);
        }
    }
    for (small, large) in crowds.iter().zip(&crowds[1..]) {
        println!(
            "from {} to {}: {:.1} times the time, and {:.1} times the CPU",
            small.people,
            large.people,
            large.cost.wall_s / small.cost.wall_s,
            large.cost.cpu_s / small.cost.cpu_s
        );
    }
    println!("peak memory, with all of these crowds: {}", peak_memory_mb());
}

fn count_decisions(simulation: &mut Simulation, ticks: Tick) -> usize {
    let is_decision = |record: &&TraceRecord| matches!(record, TraceRecord::Of(_, TraceEntry::Decision(_)));
    (0..ticks).map(|_| simulation.step().iter().filter(is_decision).count()).sum()
}

/// The CPU seconds of RVO2's steps.
fn rvo2_round(python: &Path, people: usize, ground_m2: f64) -> Fallible<f64> {
    let mut command = Command::new(python);
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/rvo2.py"));
    let output =
        command.args([people.to_string(), (ground_m2 / people as f64).to_string(), ROUND_S.to_string()]).output();
    let output = output.map_err(|error| format!("{}: {error}. Run scripts/install-storm.", python.display()))?;
    let cpu_s = String::from_utf8(output.stdout)?.trim().parse().ok();
    Ok(cpu_s.ok_or(String::from_utf8(output.stderr)?)?)
}
