//! A look back at one visit: what was learned, its exposures, its replay and its timeline. It can be amended here.

use egui::Ui;
use jiff::civil::DateTime;
use mien_base::time::clock;
use mien_therapy::report::ReportKind;
use mien_therapy::{
    Amendment, Chart, Client, Clients, Journal, SceneHost, VisitEntry, VisitEvent, VisitRecord, number,
};
use mien_widgets::Icon;
use mien_widgets::charts::Ratings;
use mien_widgets::controls::{Button, MessageLevel, TextField, banner, hint, segmented, short_hint};
use mien_widgets::theme::space;

use super::exposure::ExposureForm;
use super::parts::{self, PageLayout};
use super::replay::Replay;
use super::request::PageRequest;
use super::timeline::{self, TimelineChoice};
use crate::window::shared::ui_helpers;

pub struct Review {
    pub client: Client,
    pub journal: Journal,
    pub author: Author,
    pub replay: Replay,
    /// Writing up a visit straight after it is no amendment.
    is_just_finished: bool,
    shows_exposures: bool,
    exposure: ExposureForm,
    /// The entry that was last clicked.
    picked: Option<usize>,
    /// The entries that were taken back here, for undoing that.
    removed: Vec<(usize, VisitEntry)>,
    dialog: Option<VisitDialog>,
}

/// Who is at work on the record.
pub struct Author {
    pub name: String,
    pub now: fn() -> DateTime,
}

enum VisitDialog {
    Erase,
    /// With the other clients, and the place of the one who is picked.
    Move(Vec<Client>, Option<usize>),
}

impl Author {
    pub fn amendment(&self, text: &str) -> Amendment {
        let now = (self.now)();
        Amendment { on: now.date().at(now.hour(), now.minute(), 0, 0), by: self.name.clone(), text: text.to_owned() }
    }
}

impl Review {
    pub fn new(client: Client, journal: Journal, author: Author, is_just_finished: bool) -> Self {
        let (replay, shows_exposures, exposure, picked, removed, dialog) = Default::default();
        Self { client, journal, author, replay, is_just_finished, shows_exposures, exposure, picked, removed, dialog }
    }

    fn record(&self) -> &VisitRecord {
        self.journal.record()
    }

    /// Notes the amendment before it is made, so that a crash leaves none unmarked.
    fn amend(&mut self, what: &str) -> &mut Journal {
        let amended = VisitEvent::Amended(self.author.amendment(what));
        let is_noted = self.record().entries.iter().any(|entry| entry.event == amended);
        if !self.is_just_finished && self.record().is_finished() && !is_noted {
            self.journal.add_afterwards(amended);
        }
        &mut self.journal
    }

    fn write(&mut self, change: Option<Result<VisitEvent, String>>) -> Option<PageRequest> {
        let event = match change? {
            Ok(event) => event,
            Err(why) => return Some(PageRequest::Say(MessageLevel::Warning, why)),
        };
        let what = match &event {
            VisitEvent::Note { .. } => "A note was added".to_owned(),
            VisitEvent::Learned { .. } => "What was learned was changed".to_owned(),
            VisitEvent::Belief(belief) => format!("The exposure of round {} was changed", belief.of_round),
            _ => "What the client expected was changed".to_owned(),
        };
        self.amend(&what).add_afterwards(event);
        None
    }

    pub fn show(&mut self, ui: &mut Ui, host: &SceneHost, store: &Clients) -> Option<PageRequest> {
        if parts::save_failure(ui, &self.journal) {
            self.journal.save();
        }
        let places = PageLayout::of(ui);
        let request = parts::sheet(ui, "review", places.left, |ui| self.show_left(ui, store));
        parts::within(ui, "replay", places.stage, |ui| self.replay.show(ui, self.journal.record(), host));
        let current = self.current();
        let nearest = parts::sheet(ui, "reviewed chart", places.chart, |ui| self.show_chart(ui, current));
        let (chosen, refusal) = parts::sheet(ui, "timeline", places.right, |ui| self.show_timeline(ui, current));
        match chosen.or(nearest.map(TimelineChoice::Show)) {
            Some(TimelineChoice::Remove(index)) => {
                let what = format!("{} was taken back", named(&self.record().entries[index]));
                let entry = self.amend(&what).remove(index);
                self.removed.extend(entry.map(|entry| (index, entry)));
            }
            Some(TimelineChoice::Show(index)) => {
                let VisitEntry { round, tick, .. } = self.record().entries[index];
                self.replay.seek(round, tick);
                self.picked = Some(index);
                ui.ctx().request_repaint();
            }
            None => {}
        }
        request.or(refusal).or_else(|| self.show_dialog(ui))
    }

    fn show_timeline(&mut self, ui: &mut Ui, current: Option<usize>) -> (Option<TimelineChoice>, Option<PageRequest>) {
        ui_helpers::title(ui, "Timeline");
        hint(ui, "Click an entry to see that moment, or to correct it.");
        self.record().warning().into_iter().for_each(|words| _ = banner(ui, MessageLevel::Warning, &words, &[]));
        let undo = self.removed.last().and_then(|(_, entry)| {
            banner(ui, MessageLevel::Info, &format!("{} is taken back.", named(entry)), &["Undo"])
        });
        if let Some((index, entry)) = self.removed.pop_if(|_| undo.is_some()) {
            self.amend(&format!("{} was put back", named(&entry))).replace(index, entry);
        }
        let room = ui.available_rect_before_wrap();
        let (upper, lower) = room.split_top_bottom_at_y(room.bottom() - 2.0 * space::CONTROL - space::S);
        let list = |ui: &mut Ui| timeline::show(ui, self.record(), Some(current.unwrap_or_default()));
        let chosen = parts::within(ui, "entries", upper.with_max_y(upper.bottom() - space::S), list);
        let refusal = parts::within(ui, "amend", lower, |ui| {
            let refusal = self.show_correction(ui);
            let note = parts::new_item(ui, "Later note", "Add a note").map(|text| Ok(VisitEvent::Note { text }));
            self.write(note).or(refusal)
        });
        (chosen, refusal)
    }

    /// A field for the rating or the note that is picked. With none, its room stays empty.
    fn show_correction(&mut self, ui: &mut Ui) -> Option<PageRequest> {
        let picked = self.picked.map(|index| (index, self.record().entries[index].clone()));
        let shown = picked.and_then(|(index, entry)| match &entry.event {
            VisitEvent::Note { text } => Some((index, text.clone(), entry)),
            event => Some((index, number(event.rating()?), entry)),
        });
        let Some((index, words, entry)) = shown else {
            ui.allocate_space(egui::vec2(0.0, space::CONTROL));
            return None;
        };
        let typed = ui_helpers::from_right(ui, |ui| {
            let width = ui.available_width() - 58.0;
            let typed = ui.push_id(index, |ui| TextField::new("Correction", &words).width(width).show(ui)).inner;
            ui_helpers::from_left(ui, |ui| hint(ui, "Correct"));
            typed
        });
        let typed = typed.filter(|typed| !typed.trim().is_empty())?;
        let event = match entry.event {
            VisitEvent::Note { .. } => VisitEvent::Note { text: typed },
            // Once the therapist has changed it, it is no longer the client's own.
            _ => match self.record().heading.scale.parse(&typed) {
                Ok(value) => VisitEvent::Rating { value },
                Err(why) => return Some(PageRequest::Say(MessageLevel::Warning, why)),
            },
        };
        self.amend(&format!("{} was corrected", named(&entry))).replace(index, VisitEntry { event, ..entry });
        None
    }

    fn show_dialog(&mut self, ui: &Ui) -> Option<PageRequest> {
        let visit = format!("visit {}", self.record().heading.visit);
        let request = match self.dialog.as_mut()? {
            VisitDialog::Erase => {
                let is_erased =
                    parts::confirm_erasing(ui.ctx(), &visit, "This removes its ratings, notes and replays.")?;
                is_erased.then_some(PageRequest::EraseVisit)
            }
            VisitDialog::Move(others, picked) => {
                let about = "It becomes that client's next visit, with its ratings, notes and replays, and nothing of it stays here.";
                let names = parts::distinct(others.iter().map(|client| &*client.pseudonym));
                let chosen = parts::confirm_recipient(
                    ui.ctx(),
                    [&format!("Move {visit} to another client?"), about, "Move"],
                    &names,
                    picked,
                )?;
                chosen.map(|index| PageRequest::MoveVisit(others[index].clone()))
            }
        };
        self.dialog = None;
        request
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

    fn show_left(&mut self, ui: &mut Ui, store: &Clients) -> Option<PageRequest> {
        let heading = self.record().heading.clone();
        let unsaved = self.journal.failure().map(|_| "The latest entries are not saved yet.");
        let is_left = ui.add(Button::link("All visits").with_icon(Icon::ChevronLeft).disabled(unsaved)).clicked();
        ui_helpers::from_right(ui, |ui| {
            if ui.add(Button::icon(Icon::Trash, "Erase this visit…")).clicked() {
                self.dialog = Some(VisitDialog::Erase);
            }
            let refusal = store.clinician().is_none().then_some("Set a passphrase first.");
            if ui.add(Button::icon(Icon::User, "Move to another client…").disabled(refusal)).clicked() {
                let others = store.all().into_iter().flatten().filter(|other| other.path() != self.client.path());
                self.dialog = Some(VisitDialog::Move(others.collect(), None));
            }
            ui_helpers::from_left(ui, |ui| ui_helpers::title(ui, &format!("Visit {}", heading.visit)));
        });
        hint(ui, &format!("{}\n{} · lasted {}", heading.title, heading.date(), clock(self.record().duration_s())));
        let is_switched = segmented(ui, &["Summary", "Exposures"], self.shows_exposures.into()).is_some();
        let request = ui.push_id(self.shows_exposures, |ui| parts::scroll(ui, |ui| self.show_tab(ui, unsaved))).inner;
        // Only now, so that the field that the click has left is still there to be committed.
        self.shows_exposures ^= is_switched;
        request.or(is_left.then(|| PageRequest::Home(self.client.clone())))
    }

    fn show_tab(&mut self, ui: &mut Ui, unsaved: Option<&str>) -> Option<PageRequest> {
        if !self.is_just_finished && self.record().is_finished() {
            hint(ui, "A change is marked as an amendment, with today's date and your name.");
        }
        if self.shows_exposures {
            let change = self.exposure.show(ui, self.journal.record(), None, &self.client.course.safety_behaviours);
            return self.write(change);
        }
        let expected = parts::expectation(ui, self.record());
        parts::subtitle(ui, "Afterwards");
        let learned = TextField::new("What was learned", self.record().learned()).hint("What did the client learn?");
        let learned = learned.multiline(3).show(ui).map(|text| Ok(VisitEvent::Learned { text }));
        let mut request = self.write(expected).or(self.write(learned));

        ui.add_space(space::XS);
        let report = || ReportKind::Visit(Box::new(self.record().clone()));
        if parts::wide(ui, Button::primary("Open the report")) {
            request = Some(PageRequest::ShowReport(self.client.clone(), report()));
        }
        let save = Button::secondary("Save the report and data…")
            .tooltip("As PDF and HTML, with tables for a spreadsheet. None is encrypted.");
        if parts::wide(ui, save) {
            request = Some(PageRequest::Export(self.client.clone(), Some(report())));
        }
        ui.add_space(space::XS);
        parts::subtitle(ui, "Begin a new visit like this one");
        let buttons = ["Repeat exactly", "Repeat, varied"].map(|label| Button::secondary(label).disabled(unsaved));
        let repeat = |index| PageRequest::Repeat {
            client: self.client.clone(),
            record: self.record().clone(),
            is_varied: index == 1,
        };
        parts::pair(ui, buttons).map(repeat).or(request)
    }
}

/// Such as "The note at 0:42". It never quotes the entry.
fn named(entry: &VisitEntry) -> String {
    format!("The {} at {}", if entry.event.rating().is_some() { "rating" } else { "note" }, clock(entry.at_s))
}
