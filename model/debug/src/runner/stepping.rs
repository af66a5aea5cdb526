//! Stepping forward and back: by stage, by tick, to a decision or to a breakpoint.

use mien_base::time::{TICKS_PER_SECOND, Tick};
use mien_sim::simulation::Simulation;
use mien_sim::trace::Stage;

use super::command::StepUnit;
use super::progress::{OnProgress, WorkProgress};
use super::timeline::Timeline;

/// A search forward gives up this far past the end of the run.
const SEARCH_FOR_DECISION: Tick = 120 * TICKS_PER_SECOND;
const SEARCH_FOR_HIT: Tick = 600 * TICKS_PER_SECOND;
const NO_BREAKPOINTS: &str = "No breakpoint is set.";

/// Why a command had no effect, as a sentence for the user. Cancelling is not such a case.
pub(super) type NoEffect = &'static str;

pub(super) fn forward(
    timeline: &mut Timeline,
    step_unit: StepUnit,
    on_progress: OnProgress<'_>,
) -> Result<(), NoEffect> {
    match (step_unit, timeline.stage()) {
        (StepUnit::Tick, _) | (StepUnit::Stage, Some(Stage::Act)) => one_tick(timeline),
        (StepUnit::Stage, stage) => {
            timeline.run_partly(stage.map_or(Stage::Sense, |stage| Stage::ALL[stage as usize + 1]))
        }
        (StepUnit::Decision, _) => {
            let focus = timeline.settings.focus.clone();
            let is_found =
                |timeline: &mut Timeline| timeline.advance(|simulation| simulation.has_chosen(focus.as_ref()));
            search_forward(timeline, SEARCH_FOR_DECISION, "No decision came in two minutes.", on_progress, is_found)?;
        }
        (StepUnit::Breakpoint, _) if timeline.settings.breakpoints.is_empty() => return Err(NO_BREAKPOINTS),
        (StepUnit::Breakpoint, _) => {
            let failure = "No breakpoint was hit in ten minutes.";
            search_forward(timeline, SEARCH_FOR_HIT, failure, on_progress, Timeline::advance_to_hit)?;
        }
    }
    Ok(())
}

pub(super) fn run_to(timeline: &mut Timeline, tick: Tick, on_progress: OnProgress<'_>) -> Result<(), NoEffect> {
    let is_there =
        |timeline: &mut Timeline| timeline.snapshot.tick() >= tick || timeline.advance(Simulation::tick) >= tick;
    search_forward(timeline, tick + 1, "The run does not get that far.", on_progress, is_there)
}

pub(super) fn one_tick(timeline: &mut Timeline) {
    let previous = timeline.settings.explains.then(|| timeline.snapshot.clone());
    timeline.advance(|_| ());
    timeline.previous = previous;
}

pub(super) fn back(timeline: &mut Timeline, step_unit: StepUnit, on_progress: OnProgress<'_>) -> Result<(), NoEffect> {
    let tick = timeline.snapshot.tick();
    match (step_unit, timeline.stage()) {
        (StepUnit::Tick, Some(_)) | (StepUnit::Stage, Some(Stage::Sense)) => timeline.partial = None,
        (StepUnit::Stage, Some(stage)) => timeline.run_partly(Stage::ALL[stage as usize - 1]),
        (_, None) if tick == timeline.branches.shown.first_tick() => return Err("This is the start of the run."),
        (StepUnit::Tick, None) => _ = timeline.seek(tick - 1, on_progress),
        (StepUnit::Stage, None) => {
            if timeline.seek(tick - 1, on_progress).is_some() {
                timeline.run_partly(Stage::Act);
            }
        }
        (StepUnit::Decision, _) => {
            let focus = timeline.settings.focus.clone();
            let look = |simulation: &Simulation| simulation.has_chosen(focus.as_ref()).then_some(());
            search_back(timeline, "There is no earlier decision.", on_progress, look)?;
        }
        (StepUnit::Breakpoint, _) if timeline.settings.breakpoints.is_empty() => return Err(NO_BREAKPOINTS),
        (StepUnit::Breakpoint, _) => {
            let mut breakpoints = timeline.settings.breakpoints.clone();
            let look = |simulation: &Simulation| breakpoints.check(simulation);
            if let Some(hit) = search_back(timeline, "No breakpoint was hit earlier.", on_progress, look)? {
                timeline.stop_at(hit);
            }
        }
    }
    Ok(())
}

/// `is_found` runs one tick. A cancelled search stays where it has come to.
fn search_forward(
    timeline: &mut Timeline,
    beyond: Tick,
    failure: NoEffect,
    on_progress: OnProgress<'_>,
    mut is_found: impl FnMut(&mut Timeline) -> bool,
) -> Result<(), NoEffect> {
    let branch = &timeline.branches.shown;
    let (beyond, failure) =
        if branch.fed_until.is_some() { (0, "The game has come no further.") } else { (beyond, failure) };
    let (first, last) = (timeline.snapshot.tick(), branch.end() + beyond);
    while timeline.snapshot.tick() < last {
        let share = (timeline.snapshot.tick() - first) as f32 / (last - first) as f32;
        if is_found(timeline)
            || timeline.branches.shown.mismatch.is_some()
            || !on_progress(WorkProgress { doing: "Searching", share })
        {
            return Ok(());
        }
    }
    Err(failure)
}

/// Goes to just after the latest earlier tick in which `look` finds something. Gives nothing if it is cancelled.
///
/// It runs the past from one snapshot at a time, newest first. `look` also sees the tick before each stretch, so that it
/// can tell what has changed.
fn search_back<T>(
    timeline: &mut Timeline,
    failure: NoEffect,
    on_progress: OnProgress<'_>,
    mut look: impl FnMut(&Simulation) -> Option<T>,
) -> Result<Option<T>, NoEffect> {
    let (branch, focus) = (&mut timeline.branches.shown, timeline.settings.focus.as_ref());
    let (first, last) = (branch.first_tick(), timeline.snapshot.tick() - Tick::from(timeline.partial.is_none()));
    let mut end = last;
    while end > first {
        let start = branch.snapshots.before(end - 1).tick();
        let share = (last - end) as f32 / (last - first) as f32;
        look(&branch.snapshots.before(start).simulation);
        let Some(mut snapshot) = branch.snapshot_at(start, None, None, &mut |_| true) else { return Ok(None) };
        let mut found = None;
        while snapshot.tick() < end {
            if !on_progress(WorkProgress { doing: "Searching back", share }) {
                return Ok(None);
            }
            let seen = branch.step(&mut snapshot, focus, &mut look);
            found = seen.map(|seen| (snapshot.tick(), seen)).or(found);
        }
        if let Some((tick, seen)) = found {
            return Ok(timeline.seek(tick, on_progress).map(|()| seen));
        }
        end = start;
    }
    Err(failure)
}
