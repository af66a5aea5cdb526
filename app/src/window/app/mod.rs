mod projects;

use std::path::PathBuf;

use egui::{CentralPanel, Context, Event, Frame, Ui, ViewportCommand};
use mien_model::unstable::recording::is_recording;
use mien_model::unstable::runner::{self, View};
use mien_widgets::controls::CommandPalette;
use mien_widgets::{Theme, theme};

use super::command::Command;
use super::debug::recordings::{self, Errand};
use super::debug::{DebugCommand, Workspace};
use super::dock::{Dock, Pane};
use super::fonts::FallbackFonts;
use super::preferences::Preferences;
use super::prompts::{Answer, Departure, ExportPrompt, ImportPrompt, Prompt};
use super::session::Session;
use super::tabs::asset_at;
use super::therapy::Therapy;
use super::{Platform, Request, Wanted, menus, welcome};
use crate::editor::Editor;
use crate::editor::rescue::Left;
use crate::examples::Example;
use crate::therapy::Visit;

/// The whole window: the welcome screen or a project, and whatever is being asked over it.
pub struct App {
    platform: Platform,
    preferences: Preferences,
    /// One for each workspace that has panels.
    docks: [Dock; 2],
    errand: Option<Errand>,
    is_layout_unsaved: bool,
    session: Option<Session>,
    /// It needs no project, and outlasts any.
    therapy: Therapy,
    prompt: Option<Prompt>,
    palette: CommandPalette,
    fonts: FallbackFonts,
    /// The revision of the project whose text the fonts cover.
    seen: Option<u64>,
    title: String,
    may_close: bool,
    /// The field that was left for one frame so that it could be saved.
    interrupted_field: Option<egui::Id>,
}

impl App {
    pub fn new(ctx: &Context, platform: Platform, path: Option<PathBuf>) -> Self {
        theme::install(ctx);
        let preferences = Preferences::load(&platform.config_folder);
        ctx.set_theme(preferences.theme());
        let mut app = Self {
            docks: [
                Dock::restore(Workspace::Design, &preferences.layout),
                Dock::restore(Workspace::Debug, &preferences.debug_layout),
            ],
            errand: None,
            is_layout_unsaved: false,
            session: None,
            therapy: Therapy::new(ctx, &platform),
            prompt: None,
            palette: CommandPalette::default(),
            fonts: FallbackFonts::default(),
            seen: None,
            title: String::new(),
            may_close: false,
            interrupted_field: None,
            platform,
            preferences,
        };
        if let Some(path) = path {
            app.open(ctx, &path);
        }
        app.prompt =
            app.prompt.take().or_else(|| Left::find(&app.platform.data_folder).map(|left| Prompt::Rescue(Some(left))));
        app
    }

    pub fn editor(&self) -> Option<&Editor> {
        self.session.as_ref().map(|session| &session.editor)
    }

    pub fn view(&self) -> Option<&View> {
        self.session.as_ref().map(|session| &*session.view)
    }

    /// Looks at the visit under way.
    pub fn visit<T>(&self, look: impl FnOnce(&Visit) -> T) -> Option<T> {
        self.therapy.visit(look)
    }

    /// Lets time pass where the platform has no clock.
    pub fn advance(&mut self, seconds: f64) {
        self.therapy.advance(seconds);
        if let Some(session) = &mut self.session {
            session.live.advance(seconds);
        }
    }

    /// All that must go on whether or not the window can be seen.
    pub fn keep_up(&mut self, ctx: &Context) {
        self.therapy.keep_up(ctx);
        if let Some(session) = &mut self.session {
            session.keep_up();
        }
        if ctx.input(|input| input.viewport().close_requested()) && !self.may_close && self.has_unsaved_work() {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.depart(ctx, Departure::Quit);
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        self.keep_up(ctx);
        let mut requests = self.read_input(ctx);
        if self.therapy.is_open() {
            menus::therapy_bar(ui, &self.therapy.status(), &mut requests);
            if self.therapy.show(ui, &mut self.fonts) {
                self.prompt = Some(Prompt::path(ctx, Wanted::FolderForRecords, &self.platform));
            }
        } else {
            self.show_project(ui, &mut requests);
        }
        self.therapy.show_second_screen(ctx);
        requests.extend(menus::palette(ctx, &mut self.palette, self.session.as_ref()));
        if let Some(answer) = self.prompt.as_mut().and_then(|prompt| prompt.show(ctx, self.session.as_ref())) {
            self.prompt = None;
            ctx.request_repaint();
            self.take(ctx, answer);
        }
        if let Some(done) = self.errand.as_ref().and_then(|errand| errand.show(ctx)) {
            self.finish_errand(ctx, done);
        }
        requests.into_iter().for_each(|request| self.handle(ctx, request));
        self.tidy_up(ctx);
    }

    fn show_project(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) {
        let ctx = &ui.ctx().clone();
        requests.extend(
            self.session
                .as_mut()
                .and_then(|session| session.called_for.take())
                .map(|pane| Request::Command(Command::Show(pane))),
        );
        menus::top_bar(ui, self.session.as_ref(), &self.preferences.recent, requests);
        if self.therapy.offer_interrupted(ui) {
            requests.push(Request::Command(Command::Enter(Workspace::Therapy)));
        }
        CentralPanel::default().frame(Frame::new().fill(Theme::of(ctx).panel)).show(ui, |ui| match &mut self.session {
            Some(session) => {
                let (problems, current) =
                    (session.editor.diagnostics().len(), session.tabs.current(session.editor.project()));
                let has_profiles = !session.editor.draft().profiles.is_empty();
                let kind = current.filter(|_| !session.is_analysing()).map(|document| document.kind());
                let dock = &mut self.docks[usize::from(session.workspace == Workspace::Debug)];
                match session.workspace {
                    Workspace::Debug => dock.make_room_for_branches(session.view.branches.len() > 1),
                    _ => dock.make_room(kind, has_profiles, problems > 0 && !session.is_analysing()),
                }
                self.is_layout_unsaved |=
                    dock.show(ui, problems, &mut |ui, pane| requests.extend(session.show(ui, pane)));
                session.spotlight = None;
            }
            None => requests.extend(welcome::show(ui, &self.preferences.recent)),
        });
    }

    /// Shortcuts, the clipboard and dropped files.
    fn read_input(&mut self, ctx: &Context) -> Vec<Request> {
        let (events, dropped) = ctx
            .input(|input| (input.events.clone(), input.raw.dropped_files.first().map(|file| file.path().to_owned())));
        self.fonts.cover(
            ctx,
            events.iter().filter_map(|event| match event {
                Event::Text(text) | Event::Paste(text) | Event::Ime(egui::ImeEvent::Commit(text)) => {
                    Some(text.as_str())
                }
                _ => None,
            }),
        );
        if let Some(path) = dropped.filter(|_| !self.therapy.is_open()) {
            let is_ours =
                path.is_dir() || asset_at(&path).is_some() || is_recording(&path) || ImportPrompt::takes(&path);
            self.take(ctx, Answer::Picked(if is_ours { Wanted::Project } else { Wanted::Table }, path));
        }
        if self.prompt.is_some() || self.palette.is_open() || self.errand.is_some() {
            return Vec::new();
        }
        for event in events.into_iter().filter(|_| !ctx.text_edit_focused() && !self.therapy.is_open()) {
            if let (Event::Paste(text), Some(session)) = (event, &mut self.session) {
                session.paste(ctx, text);
            }
        }
        let mut pressed = Command::pressed(ctx);
        // No slip of a therapist's finger may change a project that they cannot see.
        pressed.retain(|command| !self.therapy.is_open() || matches!(command, Command::Enter(_) | Command::Quit));
        if !pressed.is_empty() && ctx.text_edit_focused() {
            // Leaving a field commits it, so that what is being typed is saved too.
            self.interrupted_field = ctx.memory(egui::Memory::focused).filter(|_| pressed == [Command::Save]);
            ctx.memory_mut(egui::Memory::stop_text_input);
        }
        pressed.into_iter().map(Request::Command).collect()
    }

    fn handle(&mut self, ctx: &Context, request: Request) {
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
                let dialogs = self.platform.dialogs.clone();
                let prompt = self.session.as_ref().and_then(|session| ExportPrompt::new(ctx, session, format, dialogs));
                self.prompt = prompt.map(|prompt| Prompt::Export(Box::new(prompt)));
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

    fn take(&mut self, ctx: &Context, answer: Answer) {
        match answer {
            Answer::Dismissed | Answer::Picked(Wanted::Export(_) | Wanted::Motion, _) => {}
            Answer::Requests(requests) => requests.into_iter().for_each(|request| self.handle(ctx, request)),

            Answer::Picked(Wanted::NewRecording, path) => {
                self.errand = self
                    .session
                    .as_ref()
                    .map(|session| Errand::save(ctx, &session.view, session.focus().cloned(), path));
            }
            Answer::Picked(Wanted::FolderForFiles, path) => {
                match self.editor().map(|editor| recordings::save_files(editor.project(), &path)) {
                    Some(Err(why)) => self.prompt = Some(Prompt::Failure(why)),
                    _ => self.handle(ctx, Request::Status(format!("Saved the files in {}", path.display()))),
                }
            }
            Answer::Restore(left) => self.restore(ctx, left),
            Answer::Attach(game) => self.errand = Some(Errand::attach(ctx, game)),
            Answer::Done(what) => self.session.iter_mut().for_each(|session| session.status.clone_from(&what)),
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
                self.prompt = Some(Prompt::cast(ctx, path));
            }
            Answer::Depart { departure, saves_first } => {
                if !saves_first || self.session.as_mut().is_none_or(Session::save) {
                    self.leave(ctx, departure);
                }
            }
        }
    }

    fn dock(&mut self) -> &mut Dock {
        &mut self.docks[usize::from(self.session.as_ref().is_some_and(|session| session.workspace == Workspace::Debug))]
    }

    fn tidy_up(&mut self, ctx: &Context) {
        if let Some(field) = self.interrupted_field.take() {
            ctx.memory_mut(|memory| memory.request_focus(field));
        }
        let is_pointer_down = ctx.input(|input| input.pointer.any_down());
        if self.is_layout_unsaved && !is_pointer_down {
            self.is_layout_unsaved = false;
            [self.preferences.layout, self.preferences.debug_layout] = self.docks.each_ref().map(Dock::layout);
            self.preferences.save(&self.platform.config_folder);
        }
        if let Some(session) = &mut self.session {
            if !is_pointer_down {
                // A slider that vanished in the middle of a drag never says that it is done.
                session.editor.finish_gesture();
            }
            session.guard_unsaved_work();
            let now = Some(session.editor.revision());
            if self.seen != now {
                self.seen = now;
                self.fonts.cover(
                    ctx,
                    session.editor.project().documents().flat_map(|document| [&**document.text(), &**document.name()]),
                );
                ctx.request_repaint();
            }
        }
        let mark = if self.has_unsaved_work() { " •" } else { "" };
        let title =
            self.session.as_ref().map_or("Mien".to_owned(), |session| format!("{}{mark} – Mien", session.name()));
        if title != self.title {
            self.title.clone_from(&title);
            ctx.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}
