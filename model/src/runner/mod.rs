//! Owns a simulation and its history. It takes commands, and gives views of one moment.

mod attached;
mod branch;
mod chat;
mod command;
mod findings;
mod frozen;
mod ground;
mod live;
mod moment;
mod moods;
mod notable;
mod observed;
mod plots;
mod signals;
mod snapshots;
mod travel;
mod view;
mod what_if;

use std::sync::Arc;

use attached::Attachment;
pub use attached::GameStatus;
use branch::Branch;
pub use branch::BranchLabel;
pub use chat::{ChatLine, ChatLog};
pub use command::{Command, Patience, Progress, Stride};
pub use findings::Findings;
use frozen::Frozen;
pub use live::Live;
use moment::Moment;
pub use moods::MoodHistory;
pub use notable::Notable;
pub use observed::{Observation, Tally};
pub use plots::{Plot, Watched};
pub use signals::SignalHistory;
pub use view::{Comparison, Figure, LastDecision, Notice, View};
use what_if::Twin;

use crate::breakpoint::{Hit, Tripwires};
use crate::history::Script;
use crate::ids::Name;
use crate::part::Part;
use crate::program::Program;
use crate::recording::Recording;
use crate::scene::Setup;
use crate::simulation::{Input, Simulation};
use crate::time::TICK_S;
use crate::trace::Stage;

/// A run that cannot keep up owes at most this much simulated time, so it slows down and does not spiral.
const MOST_OWED_S: f64 = 1.0;

#[derive(Debug)]
pub struct Runner {
    /// The one that is shown, and the rest.
    branch: Branch,
    others: Vec<Branch>,
    moment: Moment,
    /// The next tick, run as far as a stage.
    partial: Option<(Stage, Simulation)>,
    /// The moment before, where it came for free.
    previous: Option<Moment>,
    /// The moment before the last input, if that was a reload.
    unreloaded: Option<Moment>,
    twin: Option<Twin>,
    /// Takes the place of all the above, where a recording cannot be simulated.
    frozen: Option<Frozen>,
    game: Option<Attachment>,
    /// The newest version of the files.
    latest: Arc<Program>,
    hit: Option<Hit>,
    /// Why the last command came to nothing.
    remark: Option<String>,
    findings: Option<Arc<Findings>>,
    are_findings_stale: bool,
    owed_s: f64,
    wishes: Wishes,
}

/// What the user has asked for, which outlasts a restart.
#[derive(Debug)]
struct Wishes {
    is_playing: bool,
    speed: f64,
    focus: Option<Name>,
    explains: bool,
    question: Option<Part>,
    tripwires: Tripwires,
    watched: Vec<Watched>,
    budget_bytes: usize,
}

impl Runner {
    pub const BUDGET_BYTES: usize = 460 << 20;

    /// Starts paused.
    pub fn new(program: Arc<Program>, setup: Setup) -> Self {
        Self::following(Script::new(Simulation::new(program, setup)))
    }

    /// Starts paused, at the recording's start.
    pub fn replaying(recording: Arc<Recording>) -> Self {
        let mut runner = Self::following(recording.script.clone());
        runner.wishes.focus.clone_from(&recording.character);
        if let Some((_, cue)) = recording.script.cues.iter().rfind(|(_, cue)| cue.is_reload())
            && let Input::Reload { program, .. } = cue.input()
        {
            runner.latest = program;
        }
        runner.branch.recording = Some(recording);
        runner
    }

    fn following(script: Script) -> Self {
        let (branch, moment) = Branch::new(script, Self::BUDGET_BYTES);
        Self {
            latest: moment.simulation.scene().program.clone(),
            branch,
            others: Vec::new(),
            moment,
            partial: None,
            previous: None,
            unreloaded: None,
            twin: None,
            frozen: None,
            game: None,
            hit: None,
            remark: None,
            findings: None,
            are_findings_stale: true,
            owed_s: 0.0,
            wishes: Wishes {
                is_playing: false,
                speed: 1.0,
                focus: None,
                explains: false,
                question: None,
                tripwires: Tripwires::default(),
                watched: Vec::new(),
                budget_bytes: Self::BUDGET_BYTES,
            },
        }
    }

    pub fn simulation(&self) -> &Simulation {
        &self.moment.simulation
    }

    /// The newest version of the files.
    pub fn latest(&self) -> &Arc<Program> {
        &self.latest
    }

    fn branches(&self) -> impl Iterator<Item = &Branch> {
        self.others.iter().chain([&self.branch])
    }

    fn branches_mut(&mut self) -> impl Iterator<Item = &mut Branch> {
        self.others.iter_mut().chain([&mut self.branch])
    }

    /// About how much memory the history takes.
    pub fn history_bytes(&self) -> usize {
        self.branches().map(Branch::bytes).sum()
    }

    /// Obeys a command and ponders it, however long they take.
    pub fn handle(&mut self, command: Command) {
        self.obey(command, &mut |_| true);
        self.ponder(&mut |_| true);
    }

    /// Where patience runs out, a seek leaves the moment as it was, and a search forward stays where it has come to.
    pub fn obey(&mut self, command: Command, patience: Patience<'_>) {
        self.are_findings_stale |=
            !matches!(command, Command::SetSpeed(_) | Command::Breakpoints(_) | Command::Watches(_));
        self.remark = None;
        let sought = if let Command::Seek(tick) = command { Some(tick) } else { None };
        match command {
            _ if self.tell_game(&command) => {}
            Command::Play(is_playing) => (self.wishes.is_playing, self.owed_s) = (is_playing, 0.0),
            Command::SetSpeed(speed) => self.wishes.speed = speed.clamp(0.01, 1000.0),
            Command::Focus(focus) => self.wishes.focus = focus,
            Command::Explain(explains) => self.wishes.explains = explains,
            Command::Ask(question) => self.wishes.question = question,
            Command::Breakpoints(breakpoints) => {
                (self.wishes.tripwires, self.hit) = (Tripwires::new(&breakpoints), None)
            }
            Command::Watches(watched) => {
                self.branches_mut().for_each(|branch| branch.watch(&watched));
                self.wishes.watched = watched;
            }
            Command::SetBudget(bytes) => {
                self.wishes.budget_bytes = bytes;
                self.share_budget();
            }
            Command::Cancel | Command::Detach => {}
            command if self.frozen.is_some() => self.obey_frozen(&command),
            Command::Step(stride) => self.step(stride, patience),
            Command::Back(stride) => self.step_back(stride, patience),
            Command::Seek(tick) => _ = self.seek(tick, patience),
            Command::Restart(setup) if setup.roster.is_some() => _ = self.seek(0, patience),
            Command::Restart(setup) => {
                self.forget_game();
                self.start_afresh(Self::new(self.latest.clone(), setup));
            }
            Command::Input(input) => self.give(input),
            Command::Redo(tick, stimulus) => self.redo(tick, stimulus, patience),
            Command::Update => self.update(),
            Command::Switch(id) => self.switch(id, patience),
            Command::Compare(id) => self.compare(id, patience),
            Command::Discard(id) => self.discard(id, patience),
        }
        self.freeze_on_mismatch(sought);
        self.pace_game();
    }

    fn start_afresh(&mut self, mut fresh: Self) {
        fresh.game = self.game.take();
        std::mem::swap(&mut fresh.wishes, &mut self.wishes);
        *self = fresh;
        self.wishes.tripwires.forget();
        self.branch.watch(&self.wishes.watched);
        self.share_budget();
    }

    fn share_budget(&mut self) {
        let (each, near) = (self.wishes.budget_bytes / (1 + self.others.len()), self.moment.tick());
        self.branches_mut().for_each(|branch| branch.set_budget(each, near));
    }

    /// Lets real time pass. The ticks that it brings are run by `run_due_tick`.
    pub fn elapse(&mut self, real_s: f64) {
        if self.wishes.is_playing {
            self.owed_s = (self.owed_s + real_s * self.wishes.speed).min(MOST_OWED_S.max(self.wishes.speed / 10.0));
        }
    }

    /// Real seconds until a tick is due; nothing while paused.
    pub fn next_tick_in_s(&self) -> Option<f64> {
        let is_due = self.wishes.is_playing && !self.is_at_games_present();
        is_due.then(|| (TICK_S - self.owed_s).max(0.0) / self.wishes.speed)
    }

    /// Says whether there was one, or news from a game. A breakpoint pauses the run, and so does the end of a recording.
    pub fn run_due_tick(&mut self) -> bool {
        if self.hear_game() {
            return true;
        }
        if !self.wishes.is_playing || self.owed_s < TICK_S || self.is_at_games_present() {
            return false;
        }
        self.owed_s -= TICK_S;
        let has_stopped = match &mut self.frozen {
            Some(frozen) => !frozen.seek(frozen.tick() + 1),
            None => self.advance_to_hit() || self.is_at_recordings_end(),
        };
        self.wishes.is_playing = !has_stopped;
        self.freeze_on_mismatch(None);
        self.pace_game();
        true
    }

    fn is_at_recordings_end(&self) -> bool {
        self.branch.recording.as_ref().is_some_and(|recording| recording.script.end == self.moment.tick())
    }
}
