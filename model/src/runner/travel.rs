//! Moving through a run, forward and back.

use super::{Patience, Progress, Runner, Stride};
use crate::breakpoint::Hit;
use crate::simulation::Simulation;
use crate::time::{TICKS_PER_SECOND, Tick};
use crate::trace::{Probe, Stage};

/// So far past the end of the run, a search forward gives up.
const SEARCH_FOR_DECISION: Tick = 120 * TICKS_PER_SECOND;
const SEARCH_FOR_HIT: Tick = 600 * TICKS_PER_SECOND;
const NO_BREAKPOINTS: &str = "No breakpoint is set.";

impl Runner {
    /// Forgets all that was about the moment that is being left.
    pub(super) fn leave_moment(&mut self) {
        (self.partial, self.previous, self.unreloaded, self.hit, self.are_findings_stale) =
            (None, None, None, None, true);
    }

    /// Runs one tick, in the twin too.
    pub(super) fn advance<T>(&mut self, look: impl FnOnce(&Simulation) -> T) -> T {
        self.leave_moment();
        let seen = self.branch.step(&mut self.moment, self.wishes.focus.as_ref(), look);
        self.advance_twin();
        seen
    }

    /// Runs one tick, and says whether it hit a breakpoint.
    pub(super) fn advance_to_hit(&mut self) -> bool {
        let mut tripwires = std::mem::take(&mut self.wishes.tripwires);
        tripwires.arm(&self.moment.simulation);
        let hit = self.advance(|simulation| tripwires.check(simulation));
        self.wishes.tripwires = tripwires;
        hit.map(|hit| self.stop_at(hit)).is_some()
    }

    pub(super) fn stop_at(&mut self, hit: Hit) {
        self.wishes.focus = Some(hit.character.clone());
        self.hit = Some(hit);
    }

    pub(super) fn step(&mut self, stride: Stride, patience: Patience<'_>) {
        self.wishes.is_playing = false;
        match (stride, self.stage()) {
            (Stride::Tick, _) | (Stride::Stage, Some(Stage::Act)) => {
                let previous = self.wishes.explains.then(|| self.moment.clone());
                self.advance(|_| ());
                self.previous = previous;
            }
            (Stride::Stage, stage) => {
                self.run_partly(stage.map_or(Stage::Sense, |stage| Stage::ALL[stage as usize + 1]))
            }
            (Stride::Decision, _) => {
                let focus = self.wishes.focus.clone();
                let is_found = |runner: &mut Self| runner.advance(|simulation| simulation.has_chosen(focus.as_ref()));
                self.search_forward(SEARCH_FOR_DECISION, "No decision came in two minutes.", patience, is_found);
            }
            (Stride::Breakpoint, _) if self.wishes.tripwires.is_empty() => {
                self.remark = Some(NO_BREAKPOINTS.to_owned())
            }
            (Stride::Breakpoint, _) => self.search_forward(
                SEARCH_FOR_HIT,
                "No breakpoint was hit in ten minutes.",
                patience,
                Self::advance_to_hit,
            ),
        }
    }

    pub(super) fn step_back(&mut self, stride: Stride, patience: Patience<'_>) {
        self.wishes.is_playing = false;
        let (tick, is_at_start) = (self.moment.tick(), self.moment.tick() == self.branch.first_tick());
        match (stride, self.stage()) {
            (Stride::Tick, Some(_)) | (Stride::Stage, Some(Stage::Sense)) => self.partial = None,
            (Stride::Stage, Some(stage)) => self.run_partly(Stage::ALL[stage as usize - 1]),
            (_, None) if is_at_start => self.remark = Some("This is the start of the run.".to_owned()),
            (Stride::Tick, None) => _ = self.seek(tick - 1, patience),
            (Stride::Stage, None) => {
                self.seek(tick - 1, patience).into_iter().for_each(|()| self.run_partly(Stage::Act))
            }
            (Stride::Decision, _) => {
                let focus = self.wishes.focus.clone();
                self.search_back("There is no earlier decision.", patience, |simulation| {
                    simulation.has_chosen(focus.as_ref()).then_some(())
                });
            }
            (Stride::Breakpoint, _) if self.wishes.tripwires.is_empty() => {
                self.remark = Some(NO_BREAKPOINTS.to_owned())
            }
            (Stride::Breakpoint, _) => {
                let mut tripwires = self.wishes.tripwires.clone();
                let hit = self
                    .search_back("No breakpoint was hit earlier.", patience, |simulation| tripwires.check(simulation));
                if let Some(hit) = hit {
                    self.stop_at(hit);
                }
            }
        }
    }

    pub(super) fn stage(&self) -> Option<Stage> {
        self.partial.as_ref().map(|(stage, _)| *stage)
    }

    pub(super) fn run_partly(&mut self, last_stage: Stage) {
        if self.is_at_games_present() {
            return;
        }
        let mut simulation = self.moment.simulation.clone();
        simulation.step_probed(Probe { person: None, last_stage });
        (self.partial, self.hit) = (Some((last_stage, simulation)), None);
    }

    pub(super) fn seek(&mut self, tick: Tick, patience: Patience<'_>) -> Option<()> {
        self.wishes.is_playing = false;
        self.go_to(tick.clamp(self.branch.first_tick(), self.branch.end()), true, patience)
    }

    /// It may be past the end. `is_same_branch` says whether the moment in hand is of this branch.
    pub(super) fn go_to(&mut self, tick: Tick, is_same_branch: bool, patience: Patience<'_>) -> Option<()> {
        let doing = if self.branch.recording.is_some() && tick > self.branch.script.end {
            "Checking the recording"
        } else {
            "Seeking"
        };
        let (focus, goes_on) = (self.wishes.focus.as_ref(), &mut |share| patience(Progress { doing, share }));
        let in_hand = [Some(&self.moment), self.previous.as_ref()].into_iter().flatten().filter(|_| is_same_branch);
        let near = in_hand.into_iter().find(|near| near.tick() <= tick);
        // Explanations need the tick before, which lies on the way.
        let stops_short =
            self.wishes.explains && tick > self.branch.first_tick() && near.is_none_or(|near| near.tick() < tick);
        let mut moment = self.branch.moment_at(tick - Tick::from(stops_short), near, focus, goes_on)?;
        let previous = stops_short.then(|| moment.clone());
        if stops_short {
            self.branch.step(&mut moment, focus, |_| ());
        }
        self.leave_moment();
        (self.moment, self.previous) = (moment, previous);
        self.wishes.tripwires.forget();
        self.bring_twin(patience);
        Some(())
    }

    fn search_forward(
        &mut self,
        beyond: Tick,
        failure: &str,
        patience: Patience<'_>,
        mut is_found: impl FnMut(&mut Self) -> bool,
    ) {
        let (beyond, failure) =
            if self.branch.fed_until.is_some() { (0, "The game has come no further.") } else { (beyond, failure) };
        let (first, last) = (self.moment.tick(), self.branch.end() + beyond);
        while self.moment.tick() < last {
            let share = (self.moment.tick() - first) as f32 / (last - first) as f32;
            if is_found(self) || self.branch.mismatch.is_some() || !patience(Progress { doing: "Searching", share }) {
                return;
            }
        }
        self.remark = Some(failure.to_owned());
    }

    /// Goes to just after the last tick, before the one that is shown, in which `look` finds something. It runs the past
    /// chapter by chapter, and shows `look` the tick before each too.
    fn search_back<T>(
        &mut self,
        failure: &str,
        patience: Patience<'_>,
        mut look: impl FnMut(&Simulation) -> Option<T>,
    ) -> Option<T> {
        let (first, last) = (self.branch.first_tick(), self.moment.tick() - Tick::from(self.partial.is_none()));
        let (focus, mut end) = (self.wishes.focus.clone(), last);
        while end > first {
            let start = self.branch.snapshots.before(end - 1).tick();
            let share = (last - end) as f32 / (last - first) as f32;
            look(&self.branch.snapshots.before(start).simulation);
            let (mut moment, mut found) = (self.branch.moment_at(start, None, None, &mut |_| true)?, None);
            while moment.tick() < end {
                patience(Progress { doing: "Searching back", share }).then_some(())?;
                let seen = self.branch.step(&mut moment, focus.as_ref(), &mut look);
                found = seen.map(|seen| (moment.tick(), seen)).or(found);
            }
            if let Some((tick, seen)) = found {
                return self.seek(tick, patience).map(|()| seen);
            }
            end = start;
        }
        self.remark = Some(failure.to_owned());
        None
    }
}
