//! The Therapy workspace: the clients, a visit under way, and a look back at one. It shows no graph, file or formula.

mod adjust;
mod distress;
mod expect;
mod history;
mod home;
mod levels;
mod parts;
mod pause;
mod question;
mod replay;
mod review;
mod room;
mod scenes;
mod second_screen;
mod stage;
mod steering;
mod timeline;
mod visit;
mod work;

use std::path::PathBuf;
use std::sync::Arc;
use std::task::Poll;

use egui::{CentralPanel, Context, Frame, Panel, Ui};
use home::Home;
use mien_program::defs::Program;
use mien_therapy::{Act, Client, Clients, Journal, Record, RecordError, SceneHost, Start, Visit};
use mien_widgets::Theme;
use mien_widgets::controls::{MessageLevel, banner};
use mien_widgets::theme::space;
use review::Review;
use scenes::Scenes;
use visit::VisitPage;
use work::{Done, Work};

use crate::window::platform::Platform;
use crate::window::platform::fonts::FallbackFonts;

pub struct Therapy {
    is_open: bool,
    platform: Platform,
    host: SceneHost,
    clients: Clients,
    scenes: Scenes,
    /// Missing until the workspace is first opened.
    page: Option<Page>,
    /// Whether a visit that was cut short has yet to be offered.
    has_interrupted: bool,
    /// What waits for a folder: a client's records, or one visit's report.
    export: Option<(Client, Option<Record>)>,
    work: Option<Work>,
    message: Option<(MessageLevel, String)>,
}

enum Page {
    Home(Box<Home>),
    Visit(Box<VisitPage>),
    Review(Box<Review>),
}

/// What a page asks of the workspace.
enum Go {
    Home(Client),
    Begin(Client, Start),
    Resume(Client, Record),
    Repeat {
        client: Client,
        record: Record,
        is_varied: bool,
    },
    Finish,
    /// The visit that is open.
    Delete,
    Review(Client, PathBuf),
    Export(Client, Option<Record>),
    Say(MessageLevel, String),
}

impl From<RecordError> for Go {
    fn from(error: RecordError) -> Self {
        Self::Say(MessageLevel::Error, error.to_string())
    }
}

impl Therapy {
    pub fn new(ctx: &Context, platform: &Platform) -> Self {
        let (clients, ctx) = (Clients::within(&platform.data_folder), ctx.clone());
        Self {
            is_open: false,
            platform: platform.clone(),
            host: platform.host(move || room::wake(&ctx)),
            has_interrupted: !clients.interrupted().is_empty(),
            clients,
            scenes: Scenes::default(),
            page: None,
            export: None,
            work: None,
            message: None,
        }
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// The scenes of `project` are offered beside the built-in ones.
    pub fn open(&mut self, project: Option<&Arc<Program>>) {
        (self.is_open, self.has_interrupted) = (true, false);
        self.scenes.offer(project);
        if self.page.is_none() {
            self.message = self.clients.purge().err().map(|error| (MessageLevel::Error, error.to_string()));
            self.page = Some(Page::Home(Box::new(Home::new(&self.clients, None))));
        }
    }

    /// A scene never runs while its pause button is out of sight.
    pub fn close(&mut self) {
        self.is_open = false;
        self.visit_page().into_iter().for_each(|page| page.room().visit.act(Act::Pause));
    }

    fn visit_page(&self) -> Option<&VisitPage> {
        if let Some(Page::Visit(page)) = &self.page { Some(page) } else { None }
    }

    pub fn visit<T>(&self, look: impl FnOnce(&Visit) -> T) -> Option<T> {
        self.visit_page().map(|page| look(&page.room().visit))
    }

    pub fn status(&self) -> String {
        let about = |client: &Client, journal: &Journal| {
            let state = if journal.failure().is_some() { "not saved" } else { "saved" };
            format!("{} · visit {} · {state}", client.pseudonym, journal.record().heading.visit)
        };
        match &self.page {
            Some(Page::Review(review)) => about(&review.client, &review.journal),
            _ => self.visit(|visit| about(visit.client(), visit.journal())).unwrap_or_default(),
        }
    }

    pub fn advance(&mut self, seconds: f64) {
        match &mut self.page {
            Some(Page::Visit(page)) => page.room().visit.advance(seconds),
            Some(Page::Review(review)) => review.replay.advance(seconds),
            _ => {}
        }
    }

    pub fn poll_updates(&mut self, ctx: &Context) {
        if self.is_open && ctx.input(|input| input.viewport().close_requested()) {
            // Leaving a field commits it.
            ctx.memory_mut(egui::Memory::stop_text_input);
        }
        if let Some(Page::Visit(page)) = &mut self.page {
            page.poll_updates(ctx);
        }
    }

    /// A line over the other workspaces, which names no client. Says whether it was followed.
    pub fn offer_interrupted(&mut self, ui: &mut Ui) -> bool {
        if !self.has_interrupted {
            return false;
        }
        let words = "A therapy visit was left unfinished. Everything that was entered in it is kept.";
        let frame = Frame::new().fill(Theme::of(ui.ctx()).panel).inner_margin(space::S);
        let offer = |ui: &mut Ui| banner(ui, MessageLevel::Info, words, &["Show the visit", "Later"]);
        let choice = Panel::top("interrupted visit").frame(frame).show(ui, offer).inner;
        self.has_interrupted = choice.is_none();
        choice == Some(0)
    }

    /// Says whether a folder is to be asked for, and given to [`Self::export_to`].
    pub fn show(&mut self, ui: &mut Ui, fonts: &mut FallbackFonts) -> bool {
        let ctx = &ui.ctx().clone();
        let frame = Frame::new().fill(Theme::of(ctx).canvas).inner_margin(space::M);
        let go = CentralPanel::default().frame(frame).show(ui, |ui| {
            if let Some((severity, words)) = &self.message
                && banner(ui, *severity, words, &["Dismiss"]).is_some()
            {
                self.message = None;
            }
            match self.page.as_mut()? {
                Page::Home(home) => home.show(ui, &self.clients, &mut self.scenes, fonts),
                Page::Visit(page) => page.show(ui),
                Page::Review(review) => review.show(ui, &self.host, &self.platform.dialogs),
            }
        });
        let wants_folder = matches!(go.inner, Some(Go::Export(..)));
        let outcome = match (go.inner, self.work.as_ref().map(|work| work.show(ctx, parts::MODAL_MARGIN))) {
            (_, Some(Poll::Ready(done))) => {
                self.work = None;
                done.map_or(Ok(()), |done| self.take(done?))
            }
            (Some(go), _) => self.go(ctx, go),
            (None, _) => return false,
        };
        if let Err(error) = outcome {
            self.message = Some((MessageLevel::Error, error.to_string()));
        }
        ctx.request_repaint();
        wants_folder
    }

    /// It stays, faded, while another workspace is shown, so that the client never sees what lies behind it.
    pub fn show_second_screen(&self, ctx: &Context) {
        self.visit_page().into_iter().for_each(|page| page.show_second_screen(ctx));
    }

    pub fn export_to(&mut self, ctx: &Context, folder: PathBuf) {
        self.work = self.export.take().map(|(client, record)| work::export(ctx, client, record, folder));
    }

    fn go(&mut self, ctx: &Context, go: Go) -> Result<(), RecordError> {
        self.message = None;
        match go {
            Go::Home(client) => self.page = Some(Page::Home(Box::new(Home::new(&self.clients, Some(&client))))),
            Go::Begin(client, start) => return self.take(Done::Begin(client, start)),
            Go::Resume(client, record) => self.work = Some(work::resume(ctx, client, record)),
            Go::Repeat { client, record, is_varied } => self.work = Some(work::repeat(ctx, client, record, is_varied)),
            Go::Finish => return self.finish(),
            Go::Delete => {
                self.finish().ok();
                if let Some(Page::Review(review)) = &self.page {
                    review.client.delete_visit(&review.journal)?;
                    return self.go(ctx, Go::Home(review.client.clone()));
                }
            }
            Go::Review(client, folder) => {
                self.page = Some(Page::Review(Box::new(Review::new(client, Journal::open(&folder)?))))
            }
            Go::Export(client, record) => self.export = Some((client, record)),
            Go::Say(severity, words) => self.message = Some((severity, words)),
        }
        Ok(())
    }

    fn take(&mut self, done: Done) -> Result<(), RecordError> {
        let visit = match done {
            Done::Begin(client, start) => Visit::begin(client, &start, (self.platform.now)(), self.host.clone())?,
            Done::Resume(client, record, start) => Visit::resume(client, &record, &start, self.host.clone())?,
            Done::Exported(folder) => {
                self.message = Some((MessageLevel::Info, format!("The copy is in {}.", folder.display())));
                return Ok(());
            }
        };
        self.page = Some(Page::Visit(Box::new(VisitPage::new(visit, self.platform.gamepad.clone()))));
        Ok(())
    }

    fn finish(&mut self) -> Result<(), RecordError> {
        let Some(Page::Visit(page)) = self.page.take_if(|page| matches!(page, Page::Visit(_))) else { return Ok(()) };
        let Some((client, journal, failure)) = page.into_visit().map(Visit::finish) else { return Ok(()) };
        self.page = Some(Page::Review(Box::new(Review::new(client, journal))));
        failure.map_or(Ok(()), Err)
    }
}
