//! A client's visits, and how they compare.

use std::collections::BTreeSet;

use egui::{Align, Label, Layout, Ui, vec2};
use mien_therapy::{Chart, Client, Journal, RecordError, VisitEvent, VisitRecord};
use mien_widgets::Icon;
use mien_widgets::controls::{MessageLevel, NumberedCard, banner, hint, toggle};
use mien_widgets::theme::space;

use super::parts;
use super::request::PageRequest;
use crate::window::shared::ui_helpers;

/// So many of the latest visits with ratings are compared at first.
const FIRST_COMPARED: usize = 3;

pub struct VisitHistory {
    pub records: Vec<VisitRecord>,
    /// What is damaged in these, and why the others cannot be read.
    failures: Vec<String>,
    compared: BTreeSet<u32>,
}

impl VisitHistory {
    pub fn of(client: &Client) -> Self {
        let (mut records, mut failures) = (Vec::new(), Vec::new());
        for visit in client.visits() {
            failures.extend(visit.as_ref().ok().and_then(VisitRecord::warning));
            visit.map_or_else(|error| failures.push(error.to_string()), |record| records.push(record));
        }
        let rated = records.iter().rev().filter(|record| !record.ratings().is_empty());
        Self { compared: rated.take(FIRST_COMPARED).map(|record| record.heading.visit).collect(), records, failures }
    }

    /// Names what is damaged, and offers the visits that were never finished.
    pub fn show_unfinished(&self, ui: &mut Ui, client: &Client) -> Option<PageRequest> {
        self.failures.iter().for_each(|why| _ = banner(ui, MessageLevel::Warning, why, &[]));
        let mut request = None;
        for record in self.records.iter().filter(|record| !record.is_finished()) {
            let (visit, date) = (record.heading.visit, record.heading.date());
            let words =
                format!("Visit {visit}, of {date}, was left unfinished. Everything that was entered in it is kept.");
            match banner(
                ui,
                MessageLevel::Info,
                &words,
                &[&format!("Go on with visit {visit}"), &format!("Finish visit {visit}")],
            ) {
                Some(0) => request = Some(PageRequest::Resume(client.clone(), record.clone())),
                Some(_) => {
                    request = Some(
                        finish(record)
                            .map_or_else(PageRequest::from, |()| PageRequest::Review(client.clone(), record.clone())),
                    )
                }
                None => {}
            }
        }
        request
    }

    pub fn show(&mut self, ui: &mut Ui, client: &Client) -> Option<PageRequest> {
        if self.records.is_empty() {
            parts::subtitle(ui, "Earlier visits");
            hint(ui, "There are none yet. Each visit is kept here, to replay, repeat and compare.");
            return None;
        }
        ui.spacing_mut().item_spacing.x = space::XL;
        ui.columns_const(|[left, right]| {
            let request = left.vertical(|ui| self.show_list(ui, client)).inner;
            right.vertical(|ui| self.show_comparison(ui));
            request
        })
    }

    fn show_list(&mut self, ui: &mut Ui, client: &Client) -> Option<PageRequest> {
        ui.spacing_mut().item_spacing = vec2(space::M, 6.0);
        ui_helpers::from_right(ui, |ui| {
            hint(ui, "Compare");
            ui_helpers::from_left(ui, |ui| parts::subtitle(ui, "Earlier visits"));
        });
        let mut request = None;
        for record in self.records.iter().rev() {
            let heading = &record.heading;
            let title = format!("{} · {}", heading.title, heading.began.strftime("%-d %b %Y"));
            let detail = Some(record.summary()).filter(|words| !words.is_empty()).unwrap_or("no ratings".to_owned());
            let warning = record.warning().or((!record.is_finished()).then(|| "This visit is unfinished.".to_owned()));
            let caveat = warning.as_deref().map(|why| (Icon::Warning, why));
            let card = NumberedCard {
                number: heading.visit as usize,
                title: &title,
                detail: &detail,
                is_selected: false,
                caveat,
            };
            let row = vec2(ui.available_width(), NumberedCard::HEIGHT);
            ui.allocate_ui_with_layout(row, Layout::left_to_right(Align::Center), |ui| {
                if ui.allocate_ui(row - vec2(54.0, 0.0), |ui| ui.add(card)).inner.clicked() {
                    request = Some(PageRequest::Review(client.clone(), record.clone()));
                }
                match toggle(ui, &format!("Compare visit {}", heading.visit), self.compared.contains(&heading.visit)) {
                    Some(true) => _ = self.compared.insert(heading.visit),
                    Some(false) => _ = self.compared.remove(&heading.visit),
                    None => {}
                }
            });
        }
        request
    }

    fn show_comparison(&self, ui: &mut Ui) {
        let compared: Vec<_> =
            self.records.iter().filter(|record| self.compared.contains(&record.heading.visit)).collect();
        ui.add_space(5.0);
        parts::subtitle(ui, "Distress, visit by visit");
        if compared.is_empty() {
            hint(ui, "Switch on the visits to compare.");
            return;
        }
        parts::ratings(&Chart::comparing(&compared)).show(ui, "Distress, compared", vec2(ui.available_width(), 210.0));
        hint(ui, "Time counts from the start of each scene.");
        ui.spacing_mut().item_spacing.y = 2.0;
        for record in compared {
            for (what, words) in [("expected", record.expectation()), ("learned", record.learned())] {
                if !words.is_empty() {
                    hint(ui, &format!("Visit {}, {what}", record.heading.visit));
                    ui.add(Label::new(words).wrap());
                    ui.add_space(space::XS);
                }
            }
        }
    }
}

fn finish(record: &VisitRecord) -> Result<(), RecordError> {
    let mut journal = Journal::open(record)?;
    journal.add_afterwards(VisitEvent::Finished);
    journal.saved()
}
