//! The requests, commands and answers that are for the window as a whole. The rest go on to the session.

use egui::Context;
use mien_model::unstable::runner;
use mien_widgets::Theme;

use super::{App, errands};
use crate::examples::Example;
use crate::window::command::Command;
use crate::window::debug::DebugCommand;
use crate::window::dock::{Dock, Pane};
use crate::window::prompts::{Answer, Departure, ImportPrompt, Prompt};
use crate::window::session::Session;
use crate::window::workspace::Workspace;
use crate::window::{Request, Wanted, menus};

impl App {
    pub(super) fn handle(&mut self, ctx: &Context, request: Request) {
        ctx.request_repaint();
        if matches!(request, Request::Open(_) | Request::GoTo(..)) {
            self.dock().bring_forward(Pane::Editor);
        }
        let left_over = match &mut self.session {
            Some(session) => session.handle(request),
            None => Some(request),
        };
        match left_over {
            Some(Request::Command(Command::Enter(workspace))) => self.enter(workspace),
            Some(Request::Command(command)) if menus::refusal(command, self.session.as_ref()).is_none() => {
                self.run(ctx, command)
            }
            Some(Request::OpenProject(path)) => self.depart(ctx, Departure::Open(path)),
            Some(Request::AskNewName(symbol)) => self.prompt = Some(Prompt::rename(symbol)),
            Some(Request::ListUses(symbol)) => self.prompt = self.editor().map(|editor| Prompt::uses(editor, symbol)),
            _ => {}
        }
    }

    fn run(&mut self, ctx: &Context, command: Command) {
        let mut ask_for = |wanted| self.prompt = Some(Prompt::path(ctx, wanted, &self.platform));
        match command {
            Command::NewProject => ask_for(Wanted::EmptyFolder),
            Command::OpenProject => ask_for(Wanted::Project),
            Command::OpenFile => ask_for(Wanted::Asset),
            Command::ImportCast => ask_for(Wanted::Table),
            Command::ImportMachine => ask_for(Wanted::Diagram),
            Command::Export(format) => {
                self.prompt =
                    self.session.as_ref().and_then(|session| Prompt::export(ctx, session, format, &self.platform))
            }
            Command::OpenExample(example) => self.open_example(ctx, example),
            Command::New(kind) => self.prompt = self.editor().map(|editor| Prompt::new_asset(editor, kind)),
            Command::CloseProject => self.depart(ctx, Departure::Close),
            Command::Quit => self.depart(ctx, Departure::Quit),
            Command::Palette => self.palette.open(),
            Command::Guide => self.prompt = Some(Prompt::Guide),
            Command::Shortcuts => self.prompt = Some(Prompt::Keys),
            Command::About => self.prompt = Some(Prompt::About),
            Command::Show(pane) => {
                self.session
                    .iter_mut()
                    .filter(|_| pane.is_for_debugging())
                    .for_each(|session| session.enter(Workspace::Debug));
                self.dock().ask_for(pane);
            }
            Command::Debug(DebugCommand::Attach) => self.prompt = Some(Prompt::games(&self.platform)),
            Command::Debug(DebugCommand::ExportMotion) => {
                self.prompt = self.session.as_ref().map(|session| Prompt::motion(session, &self.platform))
            }
            Command::Debug(DebugCommand::OpenRecording) => ask_for(Wanted::Recording),
            Command::Debug(DebugCommand::SaveRecording) => ask_for(Wanted::NewRecording),
            Command::Debug(DebugCommand::SaveFiles) => ask_for(Wanted::FolderForFiles),
            Command::Debug(DebugCommand::Budget(megabytes)) => {
                self.preferences.history_mb = Some(megabytes);
                self.preferences.save(&self.platform.config_folder);
                self.session.iter_mut().for_each(|session| session.set_budget(megabytes));
                self.handle(ctx, Request::Status(format!("A run now keeps up to {megabytes} MB of history")));
            }
            Command::ResetLayout => {
                (self.docks, self.is_layout_unsaved) = ([Workspace::Design, Workspace::Debug].map(Dock::new), true)
            }
            Command::SwitchTheme => {
                self.preferences.is_light = Theme::of(ctx).is_dark;
                ctx.set_theme(self.preferences.theme());
                self.preferences.save(&self.platform.config_folder);
            }
            _ => {
                for request in self.session.as_mut().map(|session| session.run(ctx, command)).unwrap_or_default() {
                    self.handle(ctx, request);
                }
            }
        }
    }

    fn enter(&mut self, workspace: Workspace) {
        if workspace == Workspace::Therapy {
            self.therapy.open(self.session.as_ref().map(|session| session.editor.runnable()));
            let own_run = self.session.iter_mut().filter(|session| !session.view.is_attached());
            own_run.for_each(|session| session.live.send(runner::Command::Play(false)));
        } else {
            self.therapy.close();
            self.session.iter_mut().for_each(|session| session.enter(workspace));
        }
    }

    pub(super) fn take_answer(&mut self, ctx: &Context, answer: Answer) {
        match answer {
            Answer::Dismissed | Answer::Picked(Wanted::Export(_) | Wanted::Motion, _) => {}
            Answer::Requests(requests) => requests.into_iter().for_each(|request| self.handle(ctx, request)),
            Answer::Picked(Wanted::NewRecording, path) => {
                self.errand = self.session.as_ref().map(|session| errands::save_recording(ctx, session, path));
            }
            Answer::Picked(Wanted::FolderForFiles, path) => {
                match self.editor().map(|editor| errands::save_files(editor.project(), &path)) {
                    Some(Err(why)) => self.prompt = Some(Prompt::Failure(why)),
                    _ => self.handle(ctx, Request::Status(format!("Saved the files in {}", path.display()))),
                }
            }
            Answer::Restore(left) => self.restore(ctx, left),
            Answer::Attach(game) => self.errand = Some(errands::attach(ctx, game)),
            Answer::Done(what) => self.handle(ctx, Request::Status(what)),
            Answer::Picked(Wanted::FolderForRecords, path) => self.therapy.export_to(ctx, path),
            Answer::Picked(Wanted::Diagram, path) => self.import(ctx, path),
            Answer::Picked(Wanted::Project | Wanted::Asset, path) if ImportPrompt::takes(&path) => {
                self.import(ctx, path)
            }
            Answer::Picked(Wanted::Project | Wanted::Asset | Wanted::Recording, path) => {
                self.depart(ctx, Departure::Open(path))
            }
            Answer::Picked(Wanted::EmptyFolder, path) => match Example::STARTER.create_in(&path) {
                Ok(()) => self.depart(ctx, Departure::Open(path)),
                Err(error) => self.prompt = Some(Prompt::Failure(error.to_string())),
            },
            Answer::Picked(Wanted::Table, path) => {
                if self.session.is_none() {
                    self.open_example(ctx, Example::SHOWN[0]);
                }
                self.prompt = Some(Prompt::cast(ctx, path, &self.platform));
            }
            Answer::Depart { departure, saves_first } => {
                if !saves_first || self.session.as_mut().is_none_or(Session::save) {
                    self.leave(ctx, departure);
                }
            }
        }
    }
}
