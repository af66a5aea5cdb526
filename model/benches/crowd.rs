//! The shipped square at its own density, with 1,000 and with 10,000 whole characters.

mod support;

use std::error::Error;
use std::path::Path;

use mien_base::time::{Tick, ticks};
use mien_program::compile::compile;
use mien_program::files::project::Location;
use mien_sim::scene::Setup;
use mien_sim::simulation::Simulation;
use mien_sim::trace::{TraceEntry, TraceRecord};
use support::{Cost, peak_memory_mb};

const CROWDS: [usize; 2] = [1_000, 10_000];
/// Until people have spread out and begun to meet.
const WARM_UP_S: f64 = 20.0;
/// The crowds take turns, so that a busy spell slows both. Together the rounds cover the square's bell.
const ROUNDS: usize = 8;
const ROUND_S: f64 = 5.0;

fn main() -> Result<(), Box<dyn Error>> {
    let square = Location::of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../projects/square"))?;
    let program = compile(&square.load()).program;
    let mut runs = CROWDS.map(|crowd| {
        let mut simulation = Simulation::new(program.clone(), Setup { crowd: Some(crowd), ..Setup::default() });
        count_decisions(&mut simulation, ticks(WARM_UP_S));
        (simulation, Cost::default(), 0)
    });
    for _ in 0..ROUNDS {
        for (simulation, cost, decisions) in &mut runs {
            *decisions += cost.measure(|| count_decisions(simulation, ticks(ROUND_S)));
        }
    }

    let simulated_s = ROUND_S * ROUNDS as f64;
    println!("{simulated_s} simulated seconds on {} threads", rayon::current_num_threads());
    for (crowd, (_, cost, decisions)) in CROWDS.iter().zip(&runs) {
        println!(
            "{crowd:6} people: {:5.1} times real time, {:.3} CPU seconds a simulated one, {:.0} decisions a second",
            simulated_s / cost.wall_s,
            cost.cpu_s / simulated_s,
            *decisions as f64 / cost.wall_s,
        );
    }
    let [(_, small, _), (_, large, _)] = &runs;
    println!("cost ratio: {:.1} ({:.1} by CPU time)", large.wall_s / small.wall_s, large.cpu_s / small.cpu_s);
    println!("peak memory, both together: {}", peak_memory_mb());
    Ok(())
}

fn count_decisions(simulation: &mut Simulation, ticks: Tick) -> usize {
    let is_decision = |record: &&TraceRecord| matches!(record, TraceRecord::Of(_, TraceEntry::Decision(_)));
    (0..ticks).map(|_| simulation.step().iter().filter(is_decision).count()).sum()
}
