//! The page that runs the whole scenario with many seeds, for what exact odds cannot cover.

use std::sync::Arc;
use std::task::Poll;

use egui::{Align, Layout, Ui};
use mien_analysis::batch::{Batch, SeedResult};
use mien_base::ids::MachineId;
use mien_base::observation::Observation;
use mien_base::progress::Progress;
use mien_base::time::TICKS_PER_SECOND;
use mien_debug::runner;
use mien_program::compile::{ExprContext, compile_watch, completions};
use mien_program::defs::Program;
use mien_program::defs::expr::written;
use mien_sim::scene::Setup;
use mien_widgets::Icon;
use mien_widgets::controls::{
    Button, ExpressionField, NameCompletion, NamePicker, Pick, caption, hint, scrolling, section, segmented, short_hint,
};

use super::counted_bar;
use super::outcome::whole_number;
use crate::window::context::{Cx, Request};
use crate::window::shared::display;
use crate::window::shared::task::{BackgroundTask, in_own_pool};

/// Limits on the ends suggested as outcomes, and on the states and behaviours listed in the picker.
const MAX_PROPOSED: usize = 4;
const MAX_OFFERED: usize = 2_000;

pub(super) struct SeedsPage {
    /// Watch expressions. Until the user changes them, the ends of the machine in the editor.
    outcomes: Option<Vec<String>>,
    seeds: u64,
    seconds: u64,
    counts_anyone: bool,
    task: Option<BackgroundTask<FinishedBatch>>,
    finished: Option<FinishedBatch>,
}

struct FinishedBatch {
    batch: Batch,
    results: Vec<SeedResult>,
}

impl Default for SeedsPage {
    fn default() -> Self {
        Self { outcomes: None, seeds: 50, seconds: 60, counts_anyone: false, task: None, finished: None }
    }
}

impl SeedsPage {
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, machine: Option<&str>) {
        if let Some(Poll::Ready(finished)) = self.task.as_ref().map(BackgroundTask::poll) {
            (self.task, self.finished) = (None, finished);
        }
        let program = cx.editor.runnable();
        let ends =
            machine.and_then(|name| program.machines.id(name)).into_iter().flat_map(|id| at_states(program, id, true));
        let mut outcomes = self.outcomes.clone().unwrap_or_else(|| ends.take(MAX_PROPOSED).collect());
        scrolling(ui, |ui| {
            hint(
                ui,
                "Runs the whole scenario, with its moods, rules and crowds, and counts the runs in which these come true.",
            );
            if edit_outcomes(ui, program, &mut outcomes) {
                self.outcomes = Some(outcomes.clone());
            }
            match &self.task {
                Some(task) if task.show(ui, "Running the seeds") => self.task = None,
                Some(_) => {}
                None => _ = ui.horizontal_wrapped(|ui| self.controls(ui, cx, &outcomes)),
            }
            if let Some(finished) = &self.finished {
                finished.show(ui, cx);
            }
        });
    }

    fn controls(&mut self, ui: &mut Ui, cx: Cx<'_>, outcomes: &[String]) {
        caption(ui, "Seeds");
        whole_number(ui, "How many seeds", &mut self.seeds, [1, 100_000]);
        caption(ui, "Seconds each");
        whole_number(ui, "Seconds for each seed", &mut self.seconds, [1, 86_400]);
        let whom = segmented(ui, &[&format!("For {}", cx.subject.name), "For anyone"], usize::from(self.counts_anyone));
        self.counts_anyone = whom.map_or(self.counts_anyone, |index| index == 1);
        let program = cx.editor.runnable();
        let watches: Result<Vec<_>, _> = outcomes.iter().map(|source| compile_watch(program, source)).collect();
        let refusal = match &watches {
            _ if cx.view.scene.people.len() < 2 && cx.view.scene.scenario.characters().next().is_none() => {
                Some("Nobody is on the stage. Place characters in a scenario.")
            }
            Ok(watches) => watches.is_empty().then_some("Add an outcome to count."),
            Err(_) => Some("Mend the outcome that has an error."),
        };
        if ui.add(Button::primary("Run the seeds").disabled(refusal)).clicked()
            && let Ok(outcomes) = watches
        {
            let batch = Batch {
                program: program.clone(),
                // A game cannot be run again, so the project's own scenario is used.
                setup: Setup { roster: None, ..cx.view.setup.clone() },
                seeds: self.seeds,
                ticks: self.seconds * TICKS_PER_SECOND,
                outcomes,
                character: (!self.counts_anyone).then(|| cx.subject.name.clone()),
                stops_early: true,
            };
            self.task = Some(BackgroundTask::start(ui.ctx(), move |report| FinishedBatch::run(batch, report)));
        }
    }
}

/// Returns whether the outcomes changed.
fn edit_outcomes(ui: &mut Ui, program: &Program, outcomes: &mut Vec<String>) -> bool {
    let names = completions(&program.vocabulary, ExprContext::Watch).into_iter();
    let names: Vec<_> = names.map(|found| NameCompletion { name: found.name, description: found.meaning }).collect();
    let check = |source: &str| {
        compile_watch(program, source).map(|_| None).map_err(|problem| display::remedy(&problem.to_string()))
    };
    let before = outcomes.clone();
    for (number, source) in (1..).zip(outcomes.iter_mut()) {
        let row = |ui: &mut Ui| {
            let is_removed = ui.add(Button::icon(Icon::Close, &format!("Remove outcome {number}"))).clicked();
            let typed = ExpressionField::new(&format!("Outcome {number}"), source, &names, &check).show(ui);
            if is_removed { Some(String::new()) } else { typed }
        };
        if let Some(new) = ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Min), row).inner).inner {
            *source = new;
        }
    }
    outcomes.retain(|source| !source.trim().is_empty());
    let states = [true, false]
        .into_iter()
        .flat_map(|ends| program.machines.ids().flat_map(move |id| at_states(program, id, ends)));
    let behaviours = program.behaviours.names().map(|name| format!("doing({})", written(name)));
    let offers: Vec<_> = states.take(MAX_OFFERED).chain(behaviours.take(MAX_OFFERED)).collect();
    outcomes.extend(NamePicker::adder("Add an outcome").allow_new().show(ui, &offers).and_then(Pick::into_name));
    *outcomes != before
}

/// The expression for being in each of a machine's ends, or in each of its other states.
fn at_states(program: &Program, id: MachineId, ends: bool) -> impl Iterator<Item = String> {
    let states = program.machines[id].states.iter().filter(move |(.., state)| state.is_end == ends);
    states.map(move |(_, name, _)| format!("at({}, {})", written(program.machines.name(id)), written(name)))
}

impl FinishedBatch {
    fn run(batch: Batch, report: Progress<'_>) -> Option<Self> {
        let results = in_own_pool(|| batch.run(report))?;
        Some(Self { batch, results })
    }

    fn show(&self, ui: &mut Ui, cx: Cx<'_>) {
        let Self { batch, results } = self;
        let runs = display::counted(results.len(), "run", "runs");
        let whom = batch.character.as_deref().unwrap_or("anyone");
        section(ui, &format!("Observed in {runs} of {}, for {whom}, with 95% intervals", clock(batch.ticks)));
        if !Arc::ptr_eq(&batch.program, cx.editor.runnable()) {
            hint(ui, "The project has changed since.");
        }
        for (index, outcome) in batch.outcomes.iter().enumerate() {
            let mut hits: Vec<_> =
                results.iter().filter_map(|run| Some((run.hits[index].as_ref()?, run.seed))).collect();
            hits.sort_by_key(|(hit, _)| hit.tick);
            let seen = Observation { draws: results.len() as u64, taken: hits.len() as u64, ..Observation::default() };
            counted_bar(ui, outcome.expr.source(), seen);
            let Some(&(soonest, seed)) = hits.first() else { continue };
            ui.horizontal(|ui| {
                let (median, least) = (clock(hits[hits.len() / 2].0.tick), clock(soonest.tick));
                let first = match &soonest.character {
                    Some(name) if outcome.is_impersonal => format!("at {least}, when {name} made it true"),
                    Some(name) => format!("{name} at {least}"),
                    None => format!("at {least}"),
                };
                short_hint(ui, &format!("Half of those by {median}. The soonest was {first}."));
                if ui.add(Button::link(&format!("Watch seed {seed}"))).clicked() {
                    cx.run(runner::Command::Restart(Setup { seed: Some(seed), ..batch.setup.clone() }));
                    soonest.character.iter().for_each(|name| cx.ask(Request::Focus(name.clone())));
                }
            });
        }
    }
}

fn clock(ticks: u64) -> String {
    mien_base::time::clock(ticks as f64 / TICKS_PER_SECOND as f64)
}
