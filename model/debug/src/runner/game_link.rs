//! The editor's end of a link to a game. The game's characters run only while the editor plays at the present.

use std::collections::VecDeque;
use std::sync::Arc;

use mien_program::defs::Program;
use mien_program::files::format::Kind;
use mien_replay::link::{FromGame, GameConnection, ToGame};
use mien_replay::recording::check_value;
use mien_sim::simulation::Input;
use mien_sim::trace::Stage;

use super::command::{Command, StepUnit};
use super::playback::Playback;
use super::timeline::Timeline;

const DIVERGED: &str =
    "The editor's copy of the characters has parted from the game's. Use the same build of Mien in both.";

#[derive(Debug)]
pub(super) struct GameLink {
    /// Missing once the game has gone.
    connection: Option<GameConnection>,
    pub status: GameStatus,
    /// Whether the game was last told to run.
    is_running: bool,
    /// The unit of each step that the game has been asked for, and has not yet made.
    awaited: VecDeque<StepUnit>,
    /// The files that were last sent, until the game runs them.
    pending_files: Option<Arc<Program>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameStatus {
    pub name: String,
    /// Why it is no longer attached.
    pub disconnect_reason: Option<String>,
}

impl GameLink {
    pub fn new(connection: GameConnection) -> Self {
        Self {
            status: GameStatus { name: connection.name.clone(), disconnect_reason: None },
            connection: Some(connection),
            is_running: true,
            awaited: VecDeque::new(),
            pending_files: None,
        }
    }

    pub fn is_connected(&self) -> bool {
        self.connection.is_some()
    }

    /// Sends a command that concerns the game. Says whether that is all there is to do with it.
    pub fn forward(&mut self, command: &Command, timeline: &mut Timeline, playback: &mut Playback) -> bool {
        let Some(connection) = &mut self.connection else { return false };
        let is_original = timeline.branches.shown.fed_until.is_some();
        match command {
            Command::Breakpoints(breakpoints) => connection.ask(ToGame::Breakpoints(breakpoints.clone())),
            Command::Input(input) if is_original || matches!(input, Input::Reload { .. }) => {
                connection.ask(ToGame::Input(input.clone()));
                if let Input::Reload { program, .. } = input {
                    self.pending_files = Some(program.clone());
                }
                return is_original;
            }
            &Command::Step(step_unit) if timeline.is_at_games_present() => {
                let request = match step_unit {
                    StepUnit::Stage | StepUnit::Tick => ToGame::Tick,
                    StepUnit::Decision => ToGame::UntilChoice(timeline.settings.focus.clone()),
                    StepUnit::Breakpoint if timeline.settings.breakpoints.is_empty() => return false,
                    StepUnit::Breakpoint => ToGame::Run,
                };
                self.is_running = !matches!(request, ToGame::Tick);
                if self.is_running {
                    self.awaited.clear()
                } else {
                    self.awaited.push_back(step_unit)
                }
                playback.is_playing = self.is_running;
                connection.ask(request);
                return true;
            }
            Command::Detach => {
                self.disconnect("You have detached.".to_owned(), timeline);
                return true;
            }
            _ => {}
        }
        false
    }

    /// Runs or pauses the game's characters, to match the editor.
    pub fn match_playback(&mut self, timeline: &Timeline, playback: &mut Playback) {
        let should_run = playback.is_playing && timeline.is_at_games_present();
        match &mut self.connection {
            Some(connection) if self.is_running != should_run => {
                connection.ask(if should_run { ToGame::Run } else { ToGame::Pause });
                self.is_running = should_run;
                self.awaited.clear();
            }
            Some(_) => {}
            None => playback.is_playing &= !should_run,
        }
    }

    /// Takes in one message, and says whether there was one.
    pub fn receive(&mut self, timeline: &mut Timeline, playback: &mut Playback) -> bool {
        let Some(message) = self.connection.as_ref().and_then(GameConnection::hear) else { return false };
        match message {
            FromGame::Start { run, .. } if run.scene().is_hosted => timeline.restart(Timeline::following_game(*run)),
            FromGame::Start { .. } => self.disconnect("The game sent a run that is not its own.".to_owned(), timeline),
            FromGame::Tick { inputs, check } => self.receive_tick(&inputs, check, timeline),
            FromGame::Stopped { hit } => {
                // The game may have been told to run since it stopped, so it is told to pause again.
                self.is_running = true;
                playback.is_playing &= !timeline.is_at_games_present();
                if let Some(hit) = hit.filter(|_| timeline.is_at_games_present()) {
                    timeline.stop_at(hit);
                }
            }
            FromGame::Goodbye(why) => self.disconnect(why, timeline),
        }
        self.match_playback(timeline, playback);
        true
    }

    fn receive_tick(&mut self, inputs: &[Input], check: Option<u64>, timeline: &mut Timeline) {
        let (is_present, awaited) = (timeline.is_at_games_present(), self.awaited.pop_front());
        if !timeline.add_game_tick(inputs) {
            return;
        }
        if let Some(Input::Reload { program, .. }) = inputs.iter().rfind(|input| matches!(input, Input::Reload { .. }))
        {
            timeline.latest = program.clone();
            // A game sends no cast back.
            self.pending_files
                .take_if(|pending| pending.source.has_texts_among(&program.source, |kind| kind != Kind::Cast));
        }
        match awaited {
            _ if !is_present => {}
            Some(StepUnit::Stage) => timeline.run_partly(Stage::Sense),
            _ if timeline.advance(|simulation| check.is_none_or(|check| check == check_value(simulation))) => {}
            _ => self.disconnect(DIVERGED.to_owned(), timeline),
        }
    }

    /// Files that the game never got to run become the editor's latest.
    pub fn disconnect(&mut self, why: String, timeline: &mut Timeline) {
        (self.connection, self.status.disconnect_reason) = (None, Some(why));
        if let Some(pending) = self.pending_files.take() {
            timeline.latest = pending;
        }
    }
}
