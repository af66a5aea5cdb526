//! A look back at one visit: what was learned, its replay, its timeline and its report.

use std::io;
use std::sync::Arc;
use std::task::Poll;

use egui::Ui;
use mien_therapy::{Chart, Client, Entry, Event, Journal, Record, SceneHost, write_report};
use mien_widgets::charts::Ratings;
use mien_widgets::controls::{Button, MessageLevel, TextField, banner, hint, short_hint};
use mien_widgets::theme::space;
use mien_widgets::{Icon, text};

use super::Go;
use super::parts::{self, Places};
use super::replay::Replay;
use super::timeline::{self, Choice};
use crate::window::platform::FileDialogs;
use crate::window::shared::task::BackgroundTask;
use crate::window::shared::ui_helpers;

pub struct Review {
    pub client: Client,
    pub journal: Journal,
    pub replay: Replay,
    /// The entry that was last clicked.
    picked: Option<usize>,
    is_deleting: bool,
    opening: Option<BackgroundTask<io::Result<()>>>,
}

impl Review {
    pub fn new(client: Client, journal: Journal) -> Self {
        Self { client, journal, replay: Replay::default(), picked: None, is_deleting: false, opening: None }
    }

    fn record(&self) -> &Record {
        self.journal.record()
    }

    pub fn show(&mut self, ui: &mut Ui, host: &SceneHost, dialogs: &Arc<dyn FileDialogs>) -> Option<Go> {
        if parts::save_failure(ui, &self.journal) {
            self.journal.save();
        }
        let places = Places::of(ui);
        let go = parts::sheet(ui, "review", places.left, |ui| parts::scroll(ui, |ui| self.show_summary(ui, dialogs)));
        parts::within(ui, "replay", places.stage, |ui| self.replay.show(ui, self.journal.record(), host));
        let current = self.current();
        let nearest = parts::sheet(ui, "reviewed chart", places.chart, |ui| self.show_chart(ui, current));
        let chosen = parts::sheet(ui, "timeline", places.right, |ui| {
            ui_helpers::title(ui, "Timeline");
            hint(ui, "Click an entry to see that moment.");
            self.record().warning().into_iter().for_each(|words| _ = banner(ui, MessageLevel::Warning, &words, &[]));
            timeline::show(ui, self.record(), Some(current.unwrap_or_default()))
        });
        match chosen.or(nearest.map(Choice::Show)) {
            Some(Choice::Remove(entry)) => self.journal.remove(entry),
            Some(Choice::Show(index)) => {
                let Entry { round, tick, .. } = self.record().entries[index];
                self.replay.seek(round, tick);
                self.picked = Some(index);
                ui.ctx().request_repaint();
            }
            None => {}
        }
        go.or_else(|| self.hear_of_opening()).or_else(|| self.confirm_deleting(ui))
    }

    fn confirm_deleting(&mut self, ui: &Ui) -> Option<Go> {
        let visit = self.is_deleting.then(|| format!("visit {}", self.record().heading.visit))?;
        let is_deleted =
            parts::confirm_deleting(ui.ctx(), &visit, "This removes its ratings, notes, replay and report.")?;
        self.is_deleting = false;
        is_deleted.then_some(Go::Delete)
    }

    /// The latest entry that the replay has come to. Many can share a tick, and then it is the one picked.
    fn current(&self) -> Option<usize> {
        let (now, record) = (self.replay.moment()?, self.record());
        let picked = self.picked.filter(|&index| (record.entries[index].round, record.entries[index].tick) == now);
        picked.or_else(|| Some(record.timeline().into_iter().rfind(|(_, entry)| (entry.round, entry.tick) <= now)?.0))
    }

    /// Gives the entry nearest to a click.
    fn show_chart(&self, ui: &mut Ui, current: Option<usize>) -> Option<usize> {
        let (record, chart) = (self.record(), Chart::of(self.record()));
        ui.horizontal(|ui| {
            ui_helpers::title(ui, "Distress");
            short_hint(
                ui,
                &Some(record.summary()).filter(|words| !words.is_empty()).unwrap_or("No ratings were taken".to_owned()),
            );
        });
        let ratings = Ratings { cursor_s: current.map(|index| record.entries[index].at_s), ..parts::ratings(&chart) };
        let at_s = ratings.show(ui, "Distress over time", ui.available_size())?;
        let nearest =
            record.timeline().into_iter().min_by(|a, b| (a.1.at_s - at_s).abs().total_cmp(&(b.1.at_s - at_s).abs()));
        nearest.map(|(index, _)| index)
    }

    fn show_summary(&mut self, ui: &mut Ui, dialogs: &Arc<dyn FileDialogs>) -> Option<Go> {
        let (client, heading) = (self.client.clone(), self.record().heading.clone());
        let unsaved = self.journal.failure().map(|_| "The latest entries are not saved yet.");
        let mut go = ui
            .add(Button::link("All visits").with_icon(Icon::ChevronLeft).disabled(unsaved))
            .clicked()
            .then(|| Go::Home(client.clone()));
        ui_helpers::from_right(ui, |ui| {
            self.is_deleting |= ui.add(Button::icon(Icon::Trash, "Delete this visit…")).clicked();
            ui_helpers::from_left(ui, |ui| ui_helpers::title(ui, &format!("Visit {}", heading.visit)));
        });
        hint(ui, &format!("{}\n{} · lasted {}", heading.title, heading.date(), text::clock(self.record().length_s())));
        ui.add_space(space::XS);
        match parts::expectation(ui, self.record()) {
            Some(Ok(event)) => self.journal.add_afterwards(event),
            Some(Err(why)) => go = Some(Go::Say(MessageLevel::Warning, why)),
            None => {}
        }
        parts::subtitle(ui, "Afterwards");
        let learned = TextField::new("What was learned", self.record().learned()).hint("What did the client learn?");
        if let Some(text) = learned.multiline(4).show(ui) {
            self.journal.add_afterwards(Event::Learned { text });
        }

        ui.add_space(space::XS);
        if parts::wide(ui, Button::primary("Open the report").tooltip("In your browser, from where it can be printed"))
        {
            let dialogs = dialogs.clone();
            match write_report(&self.client, self.record()) {
                Ok(page) => self.opening = Some(BackgroundTask::start(ui.ctx(), move |_| Some(dialogs.open(&page)))),
                Err(error) => go = Some(error.into()),
            }
        }
        if parts::wide(
            ui,
            Button::secondary("Save the report and data…").tooltip("A page to print, and a table for a spreadsheet"),
        ) {
            go = Some(Go::Export(client.clone(), Some(self.record().clone())));
        }
        ui.add_space(space::XS);
        parts::subtitle(ui, "Begin a new visit like this one");
        let buttons = ["Repeat exactly", "Repeat, varied"].map(|label| Button::secondary(label).disabled(unsaved));
        parts::pair(ui, buttons)
            .map(|index| Go::Repeat { client, record: self.record().clone(), is_varied: index == 1 })
            .or(go)
    }

    fn hear_of_opening(&mut self) -> Option<Go> {
        let Poll::Ready(result) = self.opening.as_ref()?.poll() else { return None };
        self.opening = None;
        let words = "No browser opened. Use “Save the report and data”, and open the report from that folder.";
        result?.is_err().then(|| Go::Say(MessageLevel::Warning, words.to_owned()))
    }
}
