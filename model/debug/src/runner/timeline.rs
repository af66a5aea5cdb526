//! A run's history, and the position in it that is shown.

use std::sync::Arc;

use mien_base::ids::Name;
use mien_base::time::Tick;
use mien_program::defs::Program;
use mien_replay::breakpoint::{ActiveBreakpoints, BreakpointHit};
use mien_replay::history::InputLog;
use mien_sim::simulation::{Input, Simulation};
use mien_sim::trace::{Probe, Stage};

use super::branch::Branch;
use super::branch_set::BranchSet;
use super::plots::WatchSpec;
use super::progress::{OnProgress, WorkProgress};
use super::snapshot::Snapshot;

pub(super) const DEFAULT_BUDGET_BYTES: usize = 460 << 20;

#[derive(Debug)]
pub(super) struct Timeline {
    pub branches: BranchSet,
    /// The state that is shown.
    pub snapshot: Snapshot,
    /// The next tick, run as far as a stage.
    pub partial: Option<(Stage, Simulation)>,
    /// The state one tick earlier, where a step or a seek passed through it. It saves a seek when a tick is explained.
    pub previous: Option<Snapshot>,
    /// The state before the last input, if that was a reload.
    pub before_reload: Option<Snapshot>,
    /// The breakpoint that the run has stopped at.
    pub hit: Option<BreakpointHit>,
    /// The newest version of the files.
    pub latest: Arc<Program>,
    pub settings: RunSettings,
}

/// What the user has set, which outlasts a restart.
#[derive(Debug)]
pub(super) struct RunSettings {
    pub focus: Option<Name>,
    pub explains: bool,
    pub breakpoints: ActiveBreakpoints,
    watched: Vec<WatchSpec>,
    budget_bytes: usize,
}

impl Timeline {
    /// Starts before the first tick of `input_log`.
    pub fn new(input_log: InputLog) -> Self {
        let (branch, snapshot) = Branch::new(input_log, DEFAULT_BUDGET_BYTES);
        Self {
            latest: snapshot.simulation.scene().program.clone(),
            branches: BranchSet::new(branch),
            snapshot,
            partial: None,
            previous: None,
            before_reload: None,
            hit: None,
            settings: RunSettings {
                focus: None,
                explains: false,
                breakpoints: ActiveBreakpoints::default(),
                watched: Vec::new(),
                budget_bytes: DEFAULT_BUDGET_BYTES,
            },
        }
    }

    /// A run that goes only as far as a game has.
    pub fn following_game(start: Simulation) -> Self {
        let mut timeline = Self::new(InputLog::new(start));
        timeline.branches.shown.fed_until = Some(timeline.snapshot.tick());
        timeline
    }

    /// Replaces the run, and keeps the settings.
    pub fn restart(&mut self, fresh: Self) {
        self.settings = std::mem::replace(self, fresh).settings;
        self.settings.breakpoints.forget();
        self.branches.shown.watch(&self.settings.watched);
        self.share_budget();
    }

    pub fn set_watches(&mut self, watched: Vec<WatchSpec>) {
        self.branches.iter_mut().for_each(|branch| branch.watch(&watched));
        self.settings.watched = watched;
    }

    pub fn set_budget(&mut self, bytes: usize) {
        self.settings.budget_bytes = bytes;
        self.share_budget();
    }

    pub fn share_budget(&mut self) {
        self.branches.share_budget(self.settings.budget_bytes, self.snapshot.tick());
    }

    /// Whether the next tick is one that the game has yet to run.
    pub fn is_at_games_present(&self) -> bool {
        self.branches.shown.fed_until == Some(self.snapshot.tick())
    }

    pub fn is_at_recordings_end(&self) -> bool {
        self.branches.shown.recording.as_ref().is_some_and(|recording| recording.input_log.end == self.snapshot.tick())
    }

    /// The state that is on show, with as much of the next tick as has run.
    pub fn shown_simulation(&self) -> &Simulation {
        self.partial.as_ref().map_or(&self.snapshot.simulation, |(_, simulation)| simulation)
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
        let seen = self.branches.shown.step(&mut self.snapshot, self.settings.focus.as_ref(), look);
        self.branches.step_compared(self.settings.focus.as_ref());
        seen
    }

    /// Runs one tick, and says whether it hit a breakpoint.
    pub fn advance_to_hit(&mut self) -> bool {
        let mut breakpoints = std::mem::take(&mut self.settings.breakpoints);
        breakpoints.arm(&self.snapshot.simulation);
        let hit = self.advance(|simulation| breakpoints.check(simulation));
        self.settings.breakpoints = breakpoints;
        hit.map(|hit| self.stop_at(hit)).is_some()
    }

    pub fn stop_at(&mut self, hit: BreakpointHit) {
        self.settings.focus = hit.character.clone().or(self.settings.focus.take());
        self.hit = Some(hit);
    }

    /// Runs a copy of the next tick as far as a stage.
    pub fn run_partly(&mut self, last_stage: Stage) {
        if self.is_at_games_present() {
            return;
        }
        let mut simulation = self.snapshot.simulation.clone();
        simulation.step_probed(Probe { last_stage, ..Probe::NONE });
        (self.partial, self.hit) = (Some((last_stage, simulation)), None);
    }

    /// Goes to the nearest tick that has been run. Gives nothing if it is cancelled.
    pub fn seek(&mut self, tick: Tick, on_progress: OnProgress<'_>) -> Option<()> {
        let branch = &self.branches.shown;
        self.go_to(tick.clamp(branch.first_tick(), branch.end()), true, on_progress)
    }

    /// `tick` may be past the end. `is_same_branch` is false just after a switch, when the state in hand is another branch's.
    pub fn go_to(&mut self, tick: Tick, is_same_branch: bool, on_progress: OnProgress<'_>) -> Option<()> {
        let branch = &mut self.branches.shown;
        let doing = if branch.recording.is_some() && tick > branch.input_log.end {
            "Checking the recording"
        } else {
            "Seeking"
        };
        let (focus, keep_going) =
            (self.settings.focus.as_ref(), &mut |share| on_progress(WorkProgress { doing, share }));
        let in_hand = [Some(&self.snapshot), self.previous.as_ref()].into_iter().flatten().filter(|_| is_same_branch);
        let near = in_hand.into_iter().find(|near| near.tick() <= tick);
        // Explanations need the tick before, which lies on the way.
        let stops_short =
            self.settings.explains && tick > branch.first_tick() && near.is_none_or(|near| near.tick() < tick);
        let mut snapshot = branch.snapshot_at(tick - Tick::from(stops_short), near, focus, keep_going)?;
        let previous = stops_short.then(|| snapshot.clone());
        if stops_short {
            branch.step(&mut snapshot, focus, |_| ());
        }
        self.leave_tick();
        (self.snapshot, self.previous) = (snapshot, previous);
        self.settings.breakpoints.forget();
        self.branches.seek_compared(self.snapshot.tick(), self.settings.focus.as_ref(), on_progress);
        Some(())
    }

    /// Adds the inputs of a game's next tick, without running it. Says whether any branch follows a game.
    pub fn add_game_tick(&mut self, inputs: &[Input]) -> bool {
        if self.is_at_games_present() {
            inputs.iter().for_each(|input| self.snapshot.apply(input));
        }
        self.branches.add_game_tick(inputs, self.snapshot.tick())
    }
}
