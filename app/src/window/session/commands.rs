//! The commands that act on the open project.

use egui::Context;

use mien_model::unstable::random::Stream;
use mien_model::unstable::runner;
use mien_model::unstable::scene::Setup;

use super::Session;
use crate::window::Request;
use crate::window::command::{CanvasCommand, Command};
use crate::window::panels::timeline::SPEEDS;

impl Session {
    /// Why a command cannot be run now.
    pub fn refusal(&self, command: Command) -> Option<&'static str> {
        let current = self.tabs.current(self.editor.project());
        match command {
            Command::Undo if self.editor.undo_label().is_none() => Some("There is nothing to undo."),
            Command::Redo if self.editor.redo_label().is_none() => Some("There is nothing to redo."),
            Command::CloseTab | Command::NextTab if current.is_none() => Some("No tab is open."),
            Command::Canvas(command) => match current.filter(|document| document.root().is_some()) {
                Some(document) => self.panels.refusal(document, command),
                None => Some("Open a machine first."),
            },
            _ => None,
        }
    }

    pub fn run(&mut self, ctx: &Context, command: Command) {
        let view = self.view.clone();
        let mut run = |command: runner::Command| _ = self.handle(Request::Run(command));
        match command {
            Command::PlayOrPause => run(runner::Command::Play(!view.is_playing)),
            Command::StepTick => run(runner::Command::StepTick),
            Command::StepDecision => run(runner::Command::StepDecision),
            Command::Restart => run(runner::Command::Restart(view.setup.clone())),
            Command::NewSeed => {
                let seed = Stream::new(view.scene.seed.wrapping_add(view.tick), &["next seed"]).below(1_000_000) as u64;
                run(runner::Command::Restart(Setup { seed: Some(seed), ..view.setup.clone() }));
            }
            Command::Faster => run(runner::Command::SetSpeed(
                SPEEDS.into_iter().find(|&speed| speed > view.speed).unwrap_or(view.speed),
            )),
            Command::Slower => run(runner::Command::SetSpeed(
                SPEEDS.into_iter().rfind(|&speed| speed < view.speed).unwrap_or(view.speed),
            )),
            Command::Save => _ = self.save(),
            Command::Undo => {
                let replayed = self.editor.undo();
                self.show_replayed("Undid", replayed);
            }
            Command::Redo => {
                let replayed = self.editor.redo();
                self.show_replayed("Redid", replayed);
            }
            Command::CloseTab => {
                if let Some(current) = self.tabs.current(self.editor.project()) {
                    self.tabs.close(current.path());
                }
            }
            Command::NextTab => self.tabs.go_to_next(self.editor.project()),
            Command::Canvas(command) => _ = self.with_panels(|panels, cx, tabs| panels.run(ctx, command, cx, tabs)),
            _ => {}
        }
    }

    /// Takes what came from the system's clipboard.
    pub fn paste(&mut self, ctx: &Context, text: String) {
        if self.refusal(Command::Canvas(CanvasCommand::Paste)).is_none() {
            self.panels.clipboard = text;
            self.run(ctx, Command::Canvas(CanvasCommand::Paste));
        }
    }
}
