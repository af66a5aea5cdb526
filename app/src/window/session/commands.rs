//! The commands that act on the open project.

use egui::Context;

use mien_model::unstable::random::Stream;
use mien_model::unstable::runner::{self, View};
use mien_model::unstable::scene::Setup;

use super::Session;
use crate::editor::Editor;
use crate::window::Request;
use crate::window::command::{CanvasCommand, Command};
use crate::window::panels::timeline::SPEEDS;
use crate::window::panels::tree;

impl Session {
    /// Why a command cannot be run now.
    pub fn refusal(&self, command: Command) -> Option<&'static str> {
        let current = self.tabs.current(self.editor.project());
        match command {
            Command::Undo if self.editor.undo_label().is_none() => Some("There is nothing to undo."),
            Command::Redo if self.editor.redo_label().is_none() => Some("There is nothing to redo."),
            Command::CloseTab | Command::NextTab if current.is_none() => Some("No tab is open."),
            Command::Analyse(page) => page.unwrap_or_default().refusal(current),
            Command::Debug(command) => self.debug_refusal(command),
            Command::NewSeed if self.view.scene.is_hosted => Some("A game has its own seed."),
            Command::NewSeed if self.view.recording.is_some() => Some("A recording has its own seed."),
            Command::Save if self.editor.is_detached() => {
                Some("A recording's files can be saved as a project, from the Run menu.")
            }
            Command::Tune => self.tuning_refusal(),
            Command::Export(_) => self.export_refusal(),
            Command::Asset(_) => current.map_or(Some("No tab is open."), tree::refusal),
            Command::Canvas(command) => match current.filter(|document| document.root().is_some()) {
                Some(document) => self.panels.refusal(document, command),
                None => Some("Open a machine or a controller first."),
            },
            _ => None,
        }
    }

    /// Gives what the command asks of the window as a whole.
    pub fn run(&mut self, ctx: &Context, command: Command) -> Vec<Request> {
        match command {
            Command::Save => _ = self.save(),
            Command::Debug(command) => return self.run_debug(command).into_iter().collect(),
            Command::Tune => return self.tune(),
            Command::Undo => self.replay("Undid", Editor::undo),
            Command::Redo => self.replay("Redid", Editor::redo),
            Command::NextTab => self.tabs.go_to_next(self.editor.project()),
            _ => return self.ask_panels(ctx, command),
        }
        Vec::new()
    }

    fn ask_panels(&mut self, ctx: &Context, command: Command) -> Vec<Request> {
        self.with_panels(|panels, cx, tabs| match (command, tabs.current(cx.editor.project())) {
            (Command::Canvas(command), _) => panels.run(ctx, command, cx, tabs),
            (Command::Analyse(page), Some(current)) => panels.analysis.run(page, current),
            (Command::Asset(command), Some(current)) => tree::run(command, cx, current),
            (Command::CloseTab, Some(current)) => cx.ask(Request::Close(current.path().to_owned())),
            _ => {
                if let Some(command) = for_runner(command, cx.view) {
                    cx.run(command);
                }
            }
        })
    }

    /// Whether the analysis stands in for the editor, and wants the room of the panels under it.
    pub fn is_analysing(&self) -> bool {
        self.tabs.current(self.editor.project()).is_some_and(|document| self.panels.analysis.covers(document))
    }

    /// Takes what came from the system's clipboard.
    pub fn paste(&mut self, ctx: &Context, text: String) {
        if self.refusal(Command::Canvas(CanvasCommand::Paste)).is_none() {
            self.panels.clipboard = text;
            self.run(ctx, Command::Canvas(CanvasCommand::Paste));
        }
    }
}

fn for_runner(command: Command, view: &View) -> Option<runner::Command> {
    Some(match command {
        Command::PlayOrPause => runner::Command::Play(!view.is_playing),

        Command::Restart if view.recording.is_some() => runner::Command::Seek(0),
        Command::Restart => runner::Command::Restart(view.setup.clone()),
        Command::NewSeed => {
            let seed = Stream::new(view.scene.seed.wrapping_add(view.tick), &["next seed"]).below(1_000_000) as u64;
            runner::Command::Restart(Setup { seed: Some(seed), ..view.setup.clone() })
        }
        Command::Faster => runner::Command::SetSpeed(SPEEDS.into_iter().find(|&speed| speed > view.speed)?),
        Command::Slower => runner::Command::SetSpeed(SPEEDS.into_iter().rfind(|&speed| speed < view.speed)?),
        _ => return None,
    })
}
