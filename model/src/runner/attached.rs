//! A run that follows a game's. The game's characters run only while this is playing, at the present.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Command, Runner, Stride};
use crate::format::Kind;
use crate::history::Script;
use crate::link::{Connection, FromGame, ToGame};
use crate::program::Program;
use crate::recording::check_value;
use crate::simulation::{Input, Simulation};
use crate::trace::Stage;

#[derive(Debug)]
pub(super) struct Attachment {
    /// Missing once the game has gone.
    connection: Option<Connection>,
    pub status: GameStatus,
    /// As far as the game has been told.
    is_running: bool,
    /// What each tick that has been asked for is to be stepped by.
    awaited: VecDeque<Stride>,
    /// The files that were last sent, until the game runs them.
    unrun: Option<Arc<Program>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameStatus {
    pub name: String,
    /// Why it is no longer attached.
    pub farewell: Option<String>,
}

impl Runner {
    /// Starts playing, as the game is.
    pub fn attached(connection: Connection, start: Simulation) -> Self {
        let (mut runner, status) =
            (Self::following_game(start), GameStatus { name: connection.name.clone(), farewell: None });
        runner.game = Some(Attachment {
            connection: Some(connection),
            status,
            is_running: true,
            awaited: VecDeque::new(),
            unrun: None,
        });
        runner.wishes.is_playing = true;
        runner
    }

    fn following_game(start: Simulation) -> Self {
        let mut runner = Self::following(Script::new(start));
        runner.branch.fed_until = Some(runner.moment.tick());
        runner
    }

    /// If so, news can come at any time, and `run_due_tick` takes it in.
    pub fn is_attached(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.connection.is_some())
    }

    /// Whether the next tick is one that the game has yet to run.
    pub(super) fn is_at_games_present(&self) -> bool {
        self.branch.fed_until == Some(self.moment.tick())
    }

    /// Passes on what concerns the game. Says whether that is all there is to do.
    pub(super) fn tell_game(&mut self, command: &Command) -> bool {
        let (is_present, is_original) = (self.is_at_games_present(), self.branch.fed_until.is_some());
        let Some(Attachment { connection: Some(connection), is_running, awaited, unrun, .. }) = &mut self.game else {
            return false;
        };
        match command {
            Command::Breakpoints(breakpoints) => connection.ask(ToGame::Breakpoints(breakpoints.clone())),
            Command::Input(input) if is_original || matches!(input, Input::Reload { .. }) => {
                connection.ask(ToGame::Input(input.clone()));
                if let Input::Reload { program, .. } = input {
                    *unrun = Some(program.clone());
                }
                return is_original;
            }
            &Command::Step(stride) if is_present => {
                let request = match stride {
                    Stride::Stage | Stride::Tick => ToGame::Tick,
                    Stride::Decision => ToGame::UntilChoice(self.wishes.focus.clone()),
                    Stride::Breakpoint if self.wishes.tripwires.is_empty() => return false,
                    Stride::Breakpoint => ToGame::Run,
                };
                *is_running = !matches!(request, ToGame::Tick);
                if *is_running {
                    awaited.clear()
                } else {
                    awaited.push_back(stride)
                }
                self.wishes.is_playing = *is_running;
                connection.ask(request);
                return true;
            }
            Command::Detach => {
                self.lose_game("You have detached.".to_owned());
                return true;
            }
            _ => {}
        }
        false
    }

    /// Runs or pauses the game's characters, to match this run.
    pub(super) fn pace_game(&mut self) {
        let is_wanted = self.wishes.is_playing && self.is_at_games_present();
        match &mut self.game {
            Some(Attachment { connection: Some(connection), is_running, awaited, .. }) if *is_running != is_wanted => {
                connection.ask(if is_wanted { ToGame::Run } else { ToGame::Pause });
                *is_running = is_wanted;
                awaited.clear();
            }
            Some(Attachment { connection: None, .. }) => self.wishes.is_playing &= !is_wanted,
            _ => {}
        }
    }

    /// Takes in one message, and says whether there was one.
    pub(super) fn hear_game(&mut self) -> bool {
        let Some(news) = self.game.as_ref().and_then(|game| game.connection.as_ref()?.hear()) else { return false };
        match news {
            FromGame::Start { run, .. } if run.scene().is_hosted => self.start_afresh(Self::following_game(*run)),
            FromGame::Start { .. } => self.lose_game("The game sent a run that is not its own.".to_owned()),
            FromGame::Tick { inputs, check } => self.hear_tick(&inputs, check),
            FromGame::Stopped { hit } => {
                // It may have been told to run since. Telling it to pause again leaves no doubt.
                self.game.iter_mut().for_each(|game| game.is_running = true);
                self.wishes.is_playing &= !self.is_at_games_present();
                if let Some(hit) = hit.filter(|_| self.is_at_games_present()) {
                    self.stop_at(hit);
                }
            }
            FromGame::Goodbye(why) => self.lose_game(why),
        }
        self.are_findings_stale = true;
        self.pace_game();
        true
    }

    fn hear_tick(&mut self, inputs: &[Input], check: Option<u64>) {
        let (is_present, shown) = (self.is_at_games_present(), self.moment.tick());
        let awaited = self.game.as_mut().and_then(|game| game.awaited.pop_front());
        let Some(original) = self.others.iter_mut().chain([&mut self.branch]).find(|branch| branch.fed_until.is_some())
        else {
            return;
        };
        let twin = self
            .twin
            .as_mut()
            .filter(|twin| twin.id == original.label.id && Some(twin.moment.tick()) == original.fed_until);
        for moment in is_present.then_some(&mut self.moment).into_iter().chain(twin.map(|twin| &mut twin.moment)) {
            inputs.iter().for_each(|input| moment.apply(input));
        }
        original.hear(inputs, shown);
        if let Some(Input::Reload { program, .. }) = inputs.iter().rfind(|input| matches!(input, Input::Reload { .. }))
        {
            self.latest = program.clone();
            // A game sends no cast back.
            let is_run =
                |unrun: &mut Arc<Program>| unrun.source.has_texts_among(&program.source, |kind| kind != Kind::Cast);
            self.game.iter_mut().for_each(|game| _ = game.unrun.take_if(is_run));
        }
        match awaited {
            _ if !is_present => {}
            Some(Stride::Stage) => self.run_partly(Stage::Sense),
            _ if self.advance(|simulation| check.is_none_or(|check| check == check_value(simulation))) => {}
            _ => self.lose_game(
                "The editor's copy of the characters has parted from the game's. Use the same build of Mien in both."
                    .to_owned(),
            ),
        }
    }

    /// For a restart on the built-in stage.
    pub(super) fn forget_game(&mut self) {
        self.lose_game(String::new());
        self.game = None;
    }

    fn lose_game(&mut self, why: String) {
        if let Some(game) = &mut self.game {
            (game.connection, game.status.farewell) = (None, Some(why));
            self.latest = game.unrun.take().unwrap_or_else(|| self.latest.clone());
        }
    }
}
