//! A run under the debugger. [`Runner`] takes commands, and gives views of one tick.

mod branch;
mod branch_set;
mod build_view;
mod chat;
mod command;
mod findings;
mod frame_player;
mod game_link;
mod game_scenery;
mod live;
mod moods;
mod notable;
mod overview;
mod playback;
mod plots;
mod progress;
mod renames;
mod sightings;
mod signals;
mod snapshot;
mod snapshot_store;
mod stage_bounds;
mod stepping;
mod tally;
mod timeline;
mod view;
mod what_if;

use std::sync::Arc;

use branch::Branch;
pub use branch::BranchLabel;
pub use chat::{ChatLine, ChatLog};
pub use command::{Command, StepUnit};
pub use findings::Findings;
use findings::FindingsCache;
use frame_player::FramePlayer;
use game_link::GameLink;
pub use game_link::GameStatus;
pub use game_scenery::GameScenery;
pub use live::LiveRunner;
use mien_base::ids::Name;
use mien_base::time::Tick;
use mien_program::defs::Program;
use mien_replay::breakpoint::ActiveBreakpoints;
use mien_replay::history::InputLog;
use mien_replay::link::GameConnection;
use mien_replay::recording::Recording;
use mien_sim::scene::Setup;
use mien_sim::simulation::{Input, Simulation};
pub use moods::MoodHistory;
pub use notable::{NotableEvent, NotableKind};
pub use overview::{Overview, OverviewQuery};
use playback::Playback;
pub use plots::{Plot, WatchSpec};
pub use progress::{OnProgress, WorkProgress};
pub use renames::renames_between;
pub use sightings::{SenseVerdict, SightedPerson, Sightings};
pub use signals::SignalHistory;
pub use snapshot::{LastDecision, ReloadNotice};
use stepping::NoEffect;
pub use tally::TransitionTally;
use timeline::Timeline;
pub use view::{Comparison, PersonView, View};

/// Hands each command to the part that it concerns.
#[derive(Debug)]
pub struct Runner {
    timeline: Timeline,
    playback: Playback,
    explanations: FindingsCache,
    overview: Overview,
    /// Whom each view's sightings are to include.
    asked_about: Option<Name>,
    /// Takes the timeline's place, where a recording cannot be simulated.
    frame_player: Option<FramePlayer>,
    game: Option<GameLink>,
    /// Why the last command had no effect.
    remark: Option<NoEffect>,
}

impl Runner {
    pub const BUDGET_BYTES: usize = timeline::DEFAULT_BUDGET_BYTES;

    /// Starts paused.
    pub fn new(program: Arc<Program>, setup: Setup) -> Self {
        Self::of(Timeline::new(InputLog::new(Simulation::new(program, setup))))
    }

    /// Starts paused, at the recording's start.
    pub fn replaying(recording: Arc<Recording>) -> Self {
        let mut timeline = Timeline::new(recording.input_log.clone());
        timeline.settings.focus.clone_from(&recording.character);
        if let Some((_, logged_input)) =
            recording.input_log.inputs.iter().rfind(|(_, logged_input)| logged_input.is_reload())
            && let Input::Reload { program, .. } = logged_input.input()
        {
            timeline.latest = program;
        }
        timeline.branches.shown.recording = Some(recording);
        Self::of(timeline)
    }

    /// Starts playing, as the game is.
    pub fn attached(connection: GameConnection, start: Simulation) -> Self {
        let mut runner = Self { game: Some(GameLink::new(connection)), ..Self::of(Timeline::following_game(start)) };
        runner.playback.is_playing = true;
        runner
    }

    fn of(timeline: Timeline) -> Self {
        Self {
            timeline,
            playback: Playback::default(),
            explanations: FindingsCache::default(),
            overview: Overview::default(),
            asked_about: None,
            frame_player: None,
            game: None,
            remark: None,
        }
    }

    pub fn simulation(&self) -> &Simulation {
        &self.timeline.snapshot.simulation
    }

    /// The newest version of the files.
    pub fn latest(&self) -> &Arc<Program> {
        &self.timeline.latest
    }

    /// If so, a message can come at any time, and `run_due_tick` takes it in.
    pub fn is_attached(&self) -> bool {
        self.game.as_ref().is_some_and(GameLink::is_connected)
    }

    /// About how much memory the history takes.
    pub fn history_bytes(&self) -> usize {
        self.timeline.branches.iter().map(Branch::bytes).sum()
    }

    pub fn view(&self) -> View {
        let view = View {
            remark: self.remark.map(str::to_owned),
            findings: self.explanations.findings.clone().filter(|_| !self.playback.is_playing),
            overview: if self.frame_player.is_some() {
                self.overview.clone()
            } else {
                self.overview.answered(&self.timeline)
            },
            sightings: Sightings::of(&self.timeline, self.asked_about.as_ref()),
            ..build_view::of_timeline(&self.timeline, &self.playback, self.game.as_ref())
        };
        match &self.frame_player {
            Some(player) => build_view::of_frames(player, view),
            None => view,
        }
    }

    /// Carries out a command and the background work after it, however long they take.
    pub fn handle(&mut self, command: Command) {
        self.obey(command, &mut |_| true);
        self.do_idle_work(&mut |_| true);
    }

    /// A cancelled seek stays where it was, and a cancelled search forward stays where it has come to.
    pub fn obey(&mut self, command: Command, on_progress: OnProgress<'_>) {
        if !matches!(
            command,
            Command::SetSpeed(_)
                | Command::Breakpoints(_)
                | Command::Watches(_)
                | Command::Overview(_)
                | Command::AskAbout(_)
        ) {
            self.explanations.invalidate();
        }
        self.overview.write.take_if(|_| command.changes_history());
        let sought = if let Command::Seek(tick) = command { Some(tick) } else { None };
        let is_done =
            self.game.as_mut().is_some_and(|game| game.forward(&command, &mut self.timeline, &mut self.playback));
        self.remark = if is_done { None } else { self.dispatch(command, on_progress).err() };
        self.after_moving(sought);
    }

    fn dispatch(&mut self, command: Command, on_progress: OnProgress<'_>) -> Result<(), NoEffect> {
        let Self { timeline, playback, .. } = self;
        playback.is_playing &= self.frame_player.is_some() || !command.pauses();
        match command {
            Command::Play(is_playing) => {
                playback.is_playing = is_playing;
                playback.forget_owed_time();
            }
            Command::SetSpeed(speed) => playback.set_speed(speed),
            Command::Focus(focus) => timeline.settings.focus = focus,
            Command::Explain(explains) => timeline.settings.explains = explains,
            Command::Ask(question) => self.explanations.question = question,
            Command::AskAbout(person) => self.asked_about = person,
            Command::Overview(query) => self.overview.query = query,
            Command::Breakpoints(breakpoints) => {
                (timeline.settings.breakpoints, timeline.hit) = (ActiveBreakpoints::new(&breakpoints), None)
            }
            Command::Watches(watched) => timeline.set_watches(watched),
            Command::SetBudget(bytes) => timeline.set_budget(bytes),
            Command::Cancel | Command::Detach => {}
            command if let Some(player) = &mut self.frame_player => {
                player.obey(&command, timeline.settings.focus.as_ref())?;
                playback.is_playing = false;
            }
            Command::Step(step_unit) => stepping::forward(timeline, step_unit, on_progress)?,
            Command::Back(step_unit) => stepping::back(timeline, step_unit, on_progress)?,
            Command::Seek(tick) => _ = timeline.seek(tick, on_progress),
            Command::RunTo(tick) => stepping::run_to(timeline, tick, on_progress)?,
            Command::GoToWrite(value, tick) => {
                self.overview.write = overview::go_to_write(timeline, value, tick, on_progress).map(Arc::new)
            }
            Command::Restart(setup) if setup.roster.is_some() => _ = timeline.seek(0, on_progress),
            Command::Restart(setup) => self.restart(setup),
            Command::Input(input) => what_if::apply_input(timeline, input),
            Command::Redo(tick, stimulus) => what_if::redo(timeline, tick, stimulus, on_progress),
            Command::Update => what_if::update_files(timeline),
            Command::Switch(id) => what_if::switch(timeline, id, on_progress),
            Command::Compare(id) => what_if::compare(timeline, id, on_progress),
            Command::Discard(id) => what_if::discard(timeline, id, on_progress),
        }
        Ok(())
    }

    /// Starts again in the built-in world, with the latest files.
    fn restart(&mut self, setup: Setup) {
        if let Some(mut game) = self.game.take() {
            game.disconnect(String::new(), &mut self.timeline);
        }
        let simulation = Simulation::new(self.timeline.latest.clone(), setup);
        self.timeline.restart(Timeline::new(InputLog::new(simulation)));
        self.playback.forget_owed_time();
        self.explanations.findings = None;
    }

    /// Falls back to a recording's frames if the run has left it, and keeps a game in step. `sought` is the tick that
    /// the run was on its way to.
    fn after_moving(&mut self, sought: Option<Tick>) {
        let timeline = &mut self.timeline;
        let mismatch = |branch: &Branch| {
            branch.recording.as_ref().zip(branch.mismatch.as_ref()).map(|(recording, mismatch)| {
                FramePlayer::new(recording.clone(), mismatch, sought.unwrap_or(timeline.snapshot.tick()))
            })
        };
        if self.frame_player.is_none() {
            self.frame_player = timeline.branches.iter().find_map(mismatch);
            if self.frame_player.is_some() {
                timeline.leave_tick();
                timeline.branches.compare_with(None);
            }
        }
        if let Some(game) = &mut self.game {
            game.match_playback(timeline, &mut self.playback);
        }
    }

    /// The background work of a paused run: it explains the tick, and fills in the past of new watches. Says whether
    /// the view has changed. Work that is cancelled is taken up again by the next call.
    pub fn do_idle_work(&mut self, on_progress: OnProgress<'_>) -> bool {
        if self.playback.is_playing || self.frame_player.is_some() {
            return self.explanations.findings.take().is_some();
        }
        let Some(has_changed) = self.explanations.refresh(&mut self.timeline, on_progress) else { return false };
        let (now, keep_going) = (self.timeline.snapshot.tick(), &mut |share| {
            on_progress(WorkProgress { doing: "Plotting the past", share })
        });
        let filled = self.timeline.branches.visible_mut().map_while(|branch| branch.fill_plots(now, keep_going));
        filled.fold(has_changed, |has_changed, has_filled| has_changed | has_filled)
    }

    /// Lets real time pass. The ticks that it brings are run by `run_due_tick`.
    pub fn elapse(&mut self, real_s: f64) {
        self.playback.elapse(real_s);
    }

    /// Real seconds until a tick is due; nothing while paused, or while waiting for a game.
    pub fn next_tick_in_s(&self) -> Option<f64> {
        self.playback.next_tick_in_s().filter(|_| !self.timeline.is_at_games_present())
    }

    /// Says whether there was one, or a message from a game. A breakpoint pauses the run, and so does a recording's end.
    pub fn run_due_tick(&mut self) -> bool {
        if self.game.as_mut().is_some_and(|game| game.receive(&mut self.timeline, &mut self.playback)) {
            self.explanations.invalidate();
            return true;
        }
        if self.timeline.is_at_games_present() || !self.playback.take_due_tick() {
            return false;
        }
        let has_stopped = match &mut self.frame_player {
            Some(player) => !player.seek(player.tick() + 1),
            None => self.timeline.advance_to_hit() || self.timeline.is_at_recordings_end(),
        };
        self.playback.is_playing = !has_stopped;
        self.explanations.invalidate();
        self.after_moving(None);
        true
    }
}
