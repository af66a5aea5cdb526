//! An hour of the shipped square with 100 characters: what its history costs, and how long a seek takes.

mod support;

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use mien_base::random::Rng;
use mien_base::time::ticks;
use mien_debug::runner::{Command, Runner, StepUnit};
use mien_program::compile::compile;
use mien_program::files::project::Location;
use mien_sim::scene::Setup;
use mien_sim::simulation::Simulation;
use support::{Cost, peak_memory_mb};

const CHARACTERS: usize = 100;
/// The two runs take turns, so that a busy spell slows both.
const ROUNDS: u64 = 120;
const ROUND_S: f64 = 30.0;
const SEEKS: usize = 200;

fn main() -> Result<(), Box<dyn Error>> {
    let square = Location::of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../projects/square"))?;
    let program = compile(&square.load()).program;
    let placed = program.default_scenario.map_or(0, |id| program.scenarios[id].placements.len());
    let setup = Setup { crowd: Some(CHARACTERS - placed), ..Setup::default() };
    let (mut bare, mut runner) = (Simulation::new(program.clone(), setup.clone()), Runner::new(program, setup));
    runner.handle(Command::Focus(bare.scene().people.names().next().map(Into::into)));
    let (mut without, mut with) = (Cost::default(), Cost::default());
    for _ in 0..ROUNDS {
        without.measure(|| (0..ticks(ROUND_S)).for_each(|_| _ = bare.step()));
        with.measure(|| (0..ticks(ROUND_S)).for_each(|_| runner.obey(Command::Step(StepUnit::Tick), &mut |_| true)));
    }
    println!("{} simulated seconds of {CHARACTERS} characters", ROUNDS as f64 * ROUND_S);
    println!(
        "CPU without history {:.1} s, with it {:.1} s: {:.1}% more",
        without.cpu_s,
        with.cpu_s,
        100.0 * (with.cpu_s / without.cpu_s - 1.0)
    );
    println!(
        "history by its own count: {} MB; peak memory of the process: {}",
        runner.history_bytes() >> 20,
        peak_memory_mb()
    );

    let mut rng = Rng::new(1, &[]);
    for (budget_bytes, seeks) in [(Runner::BUDGET_BYTES, SEEKS), (Runner::BUDGET_BYTES / 10, SEEKS / 10)] {
        runner.handle(Command::SetBudget(budget_bytes));
        let mut seek_ms = |_| {
            let (tick, start) = (rng.below(bare.tick() as usize) as u64, Instant::now());
            runner.obey(Command::Seek(tick), &mut |_| true);
            assert_eq!(runner.view().tick, tick);
            start.elapsed().as_secs_f64() * 1000.0
        };
        let mut times_ms: Vec<_> = (0..seeks).map(&mut seek_ms).collect();
        times_ms.sort_by(f64::total_cmp);
        println!(
            "{seeks} seeks with a budget of {} MB: median {:.0} ms, longest {:.0} ms",
            budget_bytes >> 20,
            times_ms[seeks / 2],
            times_ms[seeks - 1]
        );
    }
    Ok(())
}
