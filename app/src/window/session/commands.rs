//! The commands that act on the open project.

use egui::Context;
use mien_base::random::Rng;
use mien_debug::runner::{self, View};
use mien_editor::ProjectEditor;
use mien_sim::scene::Setup;
use mien_widgets::controls::list_has_focus;

use super::ProjectSession;
use crate::window::context::Request;
use crate::window::context::command::{CanvasCommand, WindowCommand};
use crate::window::panels::timeline::SPEEDS;
use crate::window::panels::tree;

impl ProjectSession {
    /// Why a command cannot be run now.
    pub fn refusal(&self, command: WindowCommand) -> Option<&'static str> {
        let current = self.tabs.current(self.editor.project());
        match command {
            WindowCommand::CloseTab if self.is_overviewing() => None,
            WindowCommand::Canvas(_) | WindowCommand::Asset(_) if self.is_overviewing() => {
                Some("Go to a file's tab first.")
            }
            WindowCommand::Undo if self.editor.undo_label().is_none() => Some("There is nothing to undo."),
            WindowCommand::Redo if self.editor.redo_label().is_none() => Some("There is nothing to redo."),
            WindowCommand::CloseTab | WindowCommand::NextTab if current.is_none() => Some("No tab is open."),
            WindowCommand::Analyse(page) => page.unwrap_or_default().refusal(current),
            WindowCommand::Debug(command) => self.debug_refusal(command),
            WindowCommand::NewSeed if self.view.scene.is_hosted => Some("A game has its own seed."),
            WindowCommand::NewSeed if self.view.recording.is_some() => Some("A recording has its own seed."),
            WindowCommand::Save if self.editor.is_detached() => {
                Some("A recording's files can be saved as a project, from the Run menu.")
            }
            WindowCommand::Tune => self.tuning_refusal(),
            WindowCommand::SceneTargets if self.editor.draft().scenarios.is_empty() => Some("Add a scenario first."),
            WindowCommand::Export(_) => self.export_refusal(),
            WindowCommand::Asset(_) => current.map_or(Some("No tab is open."), tree::refusal),
            WindowCommand::Canvas(command) => match current.filter(|document| document.root().is_some()) {
                Some(document) => self.panels.refusal(document, command),
                None => Some("Open a machine or a controller first."),
            },
            _ => None,
        }
    }

    /// Runs a command, and returns the requests that the shell must handle.
    pub fn run(&mut self, ctx: &Context, command: WindowCommand) -> Vec<Request> {
        match command {
            WindowCommand::Save => _ = self.save(),
            WindowCommand::Debug(command) => return self.run_debug(command).into_iter().collect(),
            WindowCommand::Tune => return self.tune(),
            WindowCommand::SceneTargets => return self.open_scene_targets(),
            WindowCommand::Undo => self.undo_or_redo("Undid", ProjectEditor::undo),
            WindowCommand::Redo => self.undo_or_redo("Redid", ProjectEditor::redo),
            WindowCommand::CloseTab if self.is_overviewing() => self.panels.overview.close_front(),
            WindowCommand::NextTab if self.is_overviewing() => self.panels.overview.hide(),
            WindowCommand::NextTab => self.tabs.go_to_next(self.editor.project()),
            _ => return self.ask_panels(ctx, command),
        }
        Vec::new()
    }

    fn ask_panels(&mut self, ctx: &Context, command: WindowCommand) -> Vec<Request> {
        self.with_panels(|panels, cx, tabs| match (command, tabs.current(cx.editor.project())) {
            (WindowCommand::Canvas(command), _) => panels.run(ctx, command, cx, tabs),
            (WindowCommand::Overview(page), current) => panels.overview.open(page, current),
            (WindowCommand::Analyse(page), Some(current)) => {
                panels.overview.hide();
                panels.analysis.run(page, current);
            }
            (WindowCommand::Asset(command), Some(current)) => tree::run(command, cx, current),
            (WindowCommand::CloseTab, Some(current)) => cx.ask(Request::Close(current.path().to_owned())),
            _ => {
                if let Some(command) = for_runner(command, cx.view) {
                    cx.run(command);
                }
            }
        })
    }

    /// Whether the analysis or an overview replaces the editor, in which case the panels under it are hidden.
    pub fn is_analysing(&self) -> bool {
        self.is_overviewing()
            || self.tabs.current(self.editor.project()).is_some_and(|document| self.panels.analysis.covers(document))
    }

    /// Whether the map or the table of values is the tab in front.
    pub fn is_overviewing(&self) -> bool {
        self.panels.overview.front().is_some()
    }

    /// Pastes text from the system's clipboard into the current canvas.
    pub fn paste(&mut self, ctx: &Context, text: String) {
        if self.refusal(WindowCommand::Canvas(CanvasCommand::Paste)).is_none() && !list_has_focus(ctx) {
            self.panels.clipboard = text;
            self.run(ctx, WindowCommand::Canvas(CanvasCommand::Paste));
        }
    }
}

fn for_runner(command: WindowCommand, view: &View) -> Option<runner::Command> {
    Some(match command {
        WindowCommand::PlayOrPause => runner::Command::Play(!view.is_playing),

        WindowCommand::Restart if view.recording.is_some() => runner::Command::Seek(0),
        WindowCommand::Restart => runner::Command::Restart(view.setup.clone()),
        WindowCommand::NewSeed => {
            let seed = Rng::new(view.scene.seed.wrapping_add(view.tick), &["next seed"]).below(1_000_000) as u64;
            runner::Command::Restart(Setup { seed: Some(seed), ..view.setup.clone() })
        }
        WindowCommand::Faster => runner::Command::SetSpeed(SPEEDS.into_iter().find(|&speed| speed > view.speed)?),
        WindowCommand::Slower => runner::Command::SetSpeed(SPEEDS.into_iter().rfind(|&speed| speed < view.speed)?),
        _ => return None,
    })
}
