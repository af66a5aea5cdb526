//! A run's history, and the position in it that is shown.

use std::sync::Arc;

use super::branch::Branch;
use super::branch_set::BranchSet;
use super::command::{Patience, Progress};
use super::moment::Moment;
use super::plots::Watched;
use crate::breakpoint::{Hit, Tripwires};
use crate::history::Script;
use crate::ids::Name;
use crate::program::Program;
use crate::simulation::{Input, Simulation};
use crate::time::Tick;
use crate::trace::{Probe, Stage};

pub(super) const DEFAULT_BUDGET_BYTES: usize = 460 << 20;

#[derive(Debug)]
pub(super) struct Timeline {
    pub branches: BranchSet,
    /// The state that is shown.
    pub moment: Moment,
    /// The next tick, run as far as a stage.
    pub partial: Option<(Stage, Simulation)>,
    /// The state one tick earlier, where a step or a seek passed through it. It saves a seek when a tick is explained.
    pub previous: Option<Moment>,
    /// The state before the last input, if that was a reload.
    pub before_reload: Option<Moment>,
    /// The breakpoint that the run has stopped at.
    pub hit: Option<Hit>,
    /// The newest version of the files.
    pub latest: Arc<Program>,
    pub settings: Wishes,
}

/// What the user has set, which outlasts a restart.
#[derive(Debug)]
pub(super) struct Wishes {
    pub focus: Option<Name>,
    pub explains: bool,
    pub breakpoints: Tripwires,
    watched: Vec<Watched>,
    budget_bytes: usize,
}

impl Timeline {
    /// Starts before the first tick of `script`.
    pub fn new(script: Script) -> Self {
        let (branch, moment) = Branch::new(script, DEFAULT_BUDGET_BYTES);
        Self {
            latest: moment.simulation.scene().program.clone(),
            branches: BranchSet::new(branch),
            moment,
            partial: None,
            previous: None,
            before_reload: None,
            hit: None,
            settings: Wishes {
                focus: None,
                explains: false,
                breakpoints: Tripwires::default(),
                watched: Vec::new(),
                budget_bytes: DEFAULT_BUDGET_BYTES,
            },
        }
    }

    /// A run that goes only as far as a game has.
    pub fn following_game(start: Simulation) -> Self {
        let mut timeline = Self::new(Script::new(start));
        timeline.branches.shown.fed_until = Some(timeline.moment.tick());
        timeline
    }

    /// Replaces the run, and keeps the settings.
    pub fn restart(&mut self, fresh: Self) {
        self.settings = std::mem::replace(self, fresh).settings;
        self.settings.breakpoints.forget();
        self.branches.shown.watch(&self.settings.watched);
        self.share_budget();
    }

    pub fn set_watches(&mut self, watched: Vec<Watched>) {
        self.branches.iter_mut().for_each(|branch| branch.watch(&watched));
        self.settings.watched = watched;
    }

    pub fn set_budget(&mut self, bytes: usize) {
        self.settings.budget_bytes = bytes;
        self.share_budget();
    }

    pub fn share_budget(&mut self) {
        self.branches.share_budget(self.settings.budget_bytes, self.moment.tick());
    }

    /// Whether the next tick is one that the game has yet to run.
    pub fn is_at_games_present(&self) -> bool {
        self.branches.shown.fed_until == Some(self.moment.tick())
    }

    pub fn is_at_recordings_end(&self) -> bool {
        self.branches.shown.recording.as_ref().is_some_and(|recording| recording.script.end == self.moment.tick())
    }

    /// How far the next tick has run, if it has begun.
    pub fn stage(&self) -> Option<Stage> {
        self.partial.as_ref().map(|(stage, _)| *stage)
    }

    /// Drops everything that belongs to the tick that is shown.
    pub fn leave_tick(&mut self) {
        (self.partial, self.previous, self.before_reload, self.hit) = (None, None, None, None);
    }

    /// Runs one tick, in the compared branch too. `look` sees it before the next tick's inputs are applied.
    pub fn advance<T>(&mut self, look: impl FnOnce(&Simulation) -> T) -> T {
        self.leave_tick();
        let seen = self.branches.shown.step(&mut self.moment, self.settings.focus.as_ref(), look);
        self.branches.step_compared(self.settings.focus.as_ref());
        seen
    }

    /// Runs one tick, and says whether it hit a breakpoint.
    pub fn advance_to_hit(&mut self) -> bool {
        let mut breakpoints = std::mem::take(&mut self.settings.breakpoints);
        breakpoints.arm(&self.moment.simulation);
        let hit = self.advance(|simulation| breakpoints.check(simulation));
        self.settings.breakpoints = breakpoints;
        hit.map(|hit| self.stop_at(hit)).is_some()
    }

    pub fn stop_at(&mut self, hit: Hit) {
        self.settings.focus = Some(hit.character.clone());
        self.hit = Some(hit);
    }

    /// Runs a copy of the next tick as far as a stage.
    pub fn run_partly(&mut self, last_stage: Stage) {
        if self.is_at_games_present() {
            return;
        }
        let mut simulation = self.moment.simulation.clone();
        simulation.step_probed(Probe { person: None, last_stage });
        (self.partial, self.hit) = (Some((last_stage, simulation)), None);
    }

    /// Goes to the nearest tick that has been run. Gives nothing if it is cancelled.
    pub fn seek(&mut self, tick: Tick, patience: Patience<'_>) -> Option<()> {
        let branch = &self.branches.shown;
        self.go_to(tick.clamp(branch.first_tick(), branch.end()), true, patience)
    }

    /// `tick` may be past the end. `is_same_branch` is false just after a switch, when the state in hand is another branch's.
    pub fn go_to(&mut self, tick: Tick, is_same_branch: bool, patience: Patience<'_>) -> Option<()> {
        let branch = &mut self.branches.shown;
        let doing =
            if branch.recording.is_some() && tick > branch.script.end { "Checking the recording" } else { "Seeking" };
        let (focus, goes_on) = (self.settings.focus.as_ref(), &mut |share| patience(Progress { doing, share }));
        let in_hand = [Some(&self.moment), self.previous.as_ref()].into_iter().flatten().filter(|_| is_same_branch);
        let near = in_hand.into_iter().find(|near| near.tick() <= tick);
        // Explanations need the tick before, which lies on the way.
        let stops_short =
            self.settings.explains && tick > branch.first_tick() && near.is_none_or(|near| near.tick() < tick);
        let mut moment = branch.moment_at(tick - Tick::from(stops_short), near, focus, goes_on)?;
        let previous = stops_short.then(|| moment.clone());
        if stops_short {
            branch.step(&mut moment, focus, |_| ());
        }
        self.leave_tick();
        (self.moment, self.previous) = (moment, previous);
        self.settings.breakpoints.forget();
        self.branches.seek_compared(self.moment.tick(), self.settings.focus.as_ref(), patience);
        Some(())
    }

    /// Adds the inputs of a game's next tick, without running it. Says whether any branch follows a game.
    pub fn add_game_tick(&mut self, inputs: &[Input]) -> bool {
        if self.is_at_games_present() {
            inputs.iter().for_each(|input| self.moment.apply(input));
        }
        self.branches.add_game_tick(inputs, self.moment.tick())
    }
}
