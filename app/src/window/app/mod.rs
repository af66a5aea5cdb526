mod commands;
mod errands;
mod projects;

use std::path::PathBuf;
use std::task::Poll;

use egui::{CentralPanel, Context, Event, Frame, Ui, ViewportCommand};
use errands::Errand;
use mien_model::unstable::recording::is_recording;
use mien_model::unstable::runner::View;
use mien_therapy::Visit;
use mien_widgets::controls::CommandPalette;
use mien_widgets::theme::space;
use mien_widgets::{Theme, theme};

use super::command::Command;
use super::dock::Dock;
use super::fonts::FallbackFonts;
use super::preferences::Preferences;
use super::prompts::{Answer, Departure, ImportPrompt, Prompt};
use super::session::Session;
use super::tabs::asset_at;
use super::therapy::Therapy;
use super::workspace::Workspace;
use super::{Platform, Request, Wanted, menus, welcome};
use crate::editor::Editor;
use crate::editor::rescue::Left;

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
            self.take_answer(ctx, answer);
        }
        if let Some(Poll::Ready(done)) = self.errand.as_ref().map(|errand| errand.show(ctx, space::L)) {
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
        if let Some(Prompt::Import(prompt)) = &self.prompt {
            self.fonts.cover(ctx, prompt.previewed_names());
        }
        if let Some(path) = dropped.filter(|_| !self.therapy.is_open()) {
            let is_ours =
                path.is_dir() || asset_at(&path).is_some() || is_recording(&path) || ImportPrompt::takes(&path);
            self.take_answer(ctx, Answer::Picked(if is_ours { Wanted::Project } else { Wanted::Table }, path));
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
