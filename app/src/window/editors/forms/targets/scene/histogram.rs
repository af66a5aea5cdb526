//! A target's runs as a histogram. A click on a bar restarts the simulation with a run from it.

use egui::Ui;
use mien_analysis::scenes::{RunResult, setup_of};
use mien_analysis::suite::Unit;
use mien_base::percent::significant;
use mien_base::time::{clock, seconds};
use mien_debug::runner::Command;
use mien_program::compile::SceneTarget;
use mien_program::files::format::Measure;
use mien_widgets::charts::{Bin, bin_chart};

use super::checker::Figures;
use crate::window::context::{Cx, Request};

const MOST_BINS: f64 = 14.0;

/// Bins of equal width.
struct Scale {
    start: f64,
    step: f64,
    count: usize,
}

impl Scale {
    /// The bins are as narrow as round numbers allow, and no narrower than `finest`.
    fn holding([low, high]: [f64; 2], finest: f64) -> Self {
        let least = ((high - low) / MOST_BINS).max(finest).max(high.abs().max(low.abs()) * 1e-3).max(1e-9);
        let power = 10_f64.powf(least.log10().floor());
        let step =
            [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= least).unwrap_or(10.0 * power);
        let start = (low / step).floor() * step;
        Self { start, step, count: (((high - start) / step) as usize + 1).min(2 * MOST_BINS as usize) }
    }

    fn bin(&self, value: f64) -> usize {
        (((value - self.start) / self.step + 1e-9) as usize).min(self.count - 1)
    }

    fn edge(&self, bin: usize) -> f64 {
        significant((self.start / self.step + bin as f64).round() * self.step, 9)
    }
}

/// For a chance, the time at which it first held.
fn value(measure: Measure, run: &RunResult) -> Option<f64> {
    if measure.is_chance() { run.first.as_ref().map(|(tick, _)| seconds(*tick)) } else { run.value }
}

pub fn show(ui: &mut Ui, cx: Cx<'_>, number: usize, figures: Figures<'_>) {
    let Some((target, result)) = &figures.now.scene else { return };
    let (measure, runs) = (target.measure, &result.runs);
    let earlier = figures.before.and_then(|before| before.scene.as_ref()).map(|(_, result)| &result.runs);
    let all = runs.iter().chain(earlier.into_iter().flatten()).map(|run| value(measure, run));
    let values = all.clone().flatten();
    let is_whole = measure == Measure::Count && values.clone().all(|value| value.fract() == 0.0);
    let scale = match values.clone().reduce(f64::min).zip(values.reduce(f64::max)) {
        None => return,
        Some(_) if measure.is_chance() => Scale::holding([0.0, seconds(target.ticks.saturating_sub(1))], 0.1),
        Some((low, high)) => Scale::holding([low, high], f64::from(is_whole)),
    };
    let bin_of = |run: &RunResult| value(measure, run).map_or(scale.count, |value| scale.bin(value));
    let count = |runs: &[RunResult], bin: usize| runs.iter().filter(|run| bin_of(run) == bin).count();
    let bin = |bin: usize| {
        let [low, high] = [bin, bin + 1].map(|bin| scale.edge(bin));
        let time = |at: f64| if scale.step < 1.0 { format!("{at} s") } else { clock(at) };
        let (mark, meaning) = match Unit::of(measure) {
            _ if bin == scale.count => ("never".to_owned(), "Never".to_owned()),
            Unit::Chance => (time(low), format!("First between {} and {}", time(low), time(high))),
            Unit::Plain if is_whole && scale.step == 1.0 => (low.to_string(), low.to_string()),
            Unit::Plain => (low.to_string(), format!("From {low} to under {high}")),
            Unit::Seconds => (format!("{low} s"), format!("From {low} s to under {high} s")),
        };
        let share_before = earlier.map(|runs| count(runs, bin) as f32 / runs.len().max(1) as f32);
        Bin { mark, meaning, count: count(runs, bin), share_before, is_apart: bin == scale.count }
    };
    let bins: Vec<Bin> = (0..scale.count + usize::from(all.clone().any(|value| value.is_none()))).map(bin).collect();
    if let Some(clicked) = bin_chart(ui, &format!("Target {number}"), &bins) {
        // Another click on the same bar goes on to its next run.
        let within = runs.iter().filter(|run| bin_of(run) == clicked);
        let next = within.clone().skip_while(|run| Some(run.seed) != cx.view.setup.seed).nth(1);
        next.into_iter().chain(within).take(1).for_each(|run| watch(cx, target, run));
    }
}

/// Goes to the moment at which the expression first held.
fn watch(cx: Cx<'_>, target: &SceneTarget, run: &RunResult) {
    cx.run(Command::Restart(setup_of(target, run.seed)));
    let first = run.first.as_ref().filter(|_| target.measure != Measure::Mean);
    cx.run(first.map_or(Command::Play(true), |(tick, _)| Command::RunTo(tick + 1)));
    let person = first.and_then(|(_, person)| person.clone()).or_else(|| target.character.clone());
    person.into_iter().for_each(|person| cx.ask(Request::Focus(person)));
    cx.ask(Request::Status(format!("Running seed {}", run.seed)));
}
