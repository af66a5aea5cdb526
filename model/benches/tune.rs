//! How long the tuner takes on random machines of 100 states, and how often it meets targets that can be met.

#[path = "../analysis/tests/analysis/tune/puzzles.rs"]
mod puzzles;
mod support;

use mien_analysis::tune::{Tuner, Tuning};
use puzzles::{MACHINE, Puzzle};
use support::Cost;

fn tune(puzzle: &Puzzle) -> (Tuning, Cost) {
    let tuner = Tuner { program: &puzzle.program, machine: MACHINE, targets: &puzzle.targets, may_add: false };
    let mut cost = Cost::default();
    (cost.measure(|| tuner.tune(&|_| true)).expect("nothing stops it"), cost)
}

fn report(title: &str, puzzles: impl Iterator<Item = Puzzle>) {
    let mut results: Vec<_> = puzzles.map(|puzzle| tune(&puzzle)).collect();
    results.retain(|(tuning, _)| !(tuning.changes.is_empty() && tuning.meets_all()));
    results.sort_by(|a, b| a.1.cpu_s.total_cmp(&b.1.cpu_s));
    let (count, met) = (results.len(), results.iter().filter(|(tuning, _)| tuning.meets_all()).count());
    let mean_s = results.iter().map(|(_, cost)| cost.cpu_s).sum::<f64>() / count as f64;
    let worst = results[count - 1].1;
    println!(
        "{title}: met {met} of the {count} that needed tuning; {mean_s:.3} s of CPU on average, and at worst {:.2} s ({:.2} s on the clock)",
        worst.cpu_s, worst.wall_s
    );
}

fn main() {
    report(
        "5 to 20 states, 1 to 7 targets",
        (1000..3000).map(|seed| Puzzle::random(seed, 5 + seed as usize % 16, 1 + seed as usize % 7)),
    );
    for targets in [5, 10] {
        report(&format!("100 states, {targets} targets"), (0..50).map(|seed| Puzzle::random(seed, 100, targets)));
    }
    let conflicting = (0..20).map(|seed| {
        let mut puzzle = Puzzle::random(seed, 100, 4);
        let mut rival = puzzle.targets[0].clone();
        rival.chance = (rival.chance + 0.5) % 1.0;
        puzzle.targets.push(rival);
        puzzle
    });
    report("100 states, 5 targets of which two conflict", conflicting);
}
