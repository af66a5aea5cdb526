//! Under the stage: the chart or the timeline, and the fields for ratings and notes.

use egui::Ui;
use mien_therapy::{Act, Chart, RatingScale, Visit, VisitEvent};
use mien_widgets::controls::{Button, segmented, short_hint};
use mien_widgets::theme::space;

use super::parts;
use super::timeline::{self, TimelineChoice};
use crate::window::shared::ui_helpers;

#[derive(Default)]
pub struct Distress {
    shows_timeline: bool,
    rating: String,
    note: String,
}

impl Distress {
    pub fn show(&mut self, ui: &mut Ui, visit: &Visit, acts: &mut Vec<Act>) {
        let record = visit.record();
        ui_helpers::from_right(ui, |ui| {
            let size = egui::vec2(150.0, space::CONTROL);
            let switch = ui.allocate_ui(size, |ui| segmented(ui, &["Chart", "Timeline"], self.shows_timeline.into()));
            self.shows_timeline ^= switch.inner.is_some();
            ui_helpers::from_left(ui, |ui| {
                ui_helpers::title(ui, "Distress");
                short_hint(
                    ui,
                    &Some(record.summary())
                        .filter(|words| !words.is_empty())
                        .unwrap_or("Ratings are optional".to_owned()),
                );
            });
        });
        let room = ui.available_rect_before_wrap();
        let (upper, lower) = room.split_top_bottom_at_y(room.bottom() - space::CONTROL);
        parts::within(ui, "chart", upper.with_max_y(upper.bottom() - space::S), |ui| {
            if !self.shows_timeline {
                let chart = Chart { end_s: (visit.elapsed_s() / 60.0).floor() * 60.0 + 60.0, ..Chart::of(record) };
                parts::ratings(&chart).show(ui, "Distress over time", ui.available_size());
            } else if let Some(TimelineChoice::Remove(entry)) = timeline::show(ui, record, None) {
                acts.push(Act::Remove(entry));
            }
        });
        parts::within(ui, "entry", lower, |ui| ui.horizontal(|ui| self.show_fields(ui, visit, acts)));
    }

    fn show_fields(&mut self, ui: &mut Ui, visit: &Visit, acts: &mut Vec<Act>) {
        let scale = visit.record().heading.scale;
        let (field, is_entered) = parts::line(ui, "Rating", &format!("0–{}", scale.top()), &mut self.rating, 60.0);
        if ui.add(Button::primary("Add rating")).clicked() || is_entered {
            match scale.parse(&self.rating) {
                Ok(value) => {
                    acts.extend((visit.notice() == Some(&scale.refusal())).then_some(Act::Notify(None)));
                    acts.push(Act::Write(VisitEvent::Rating { value }));
                    self.rating.clear();
                }
                Err(why) => {
                    acts.extend((!self.rating.trim().is_empty()).then_some(Act::Notify(Some(why))));
                    field.request_focus();
                }
            }
        }
        ui.add_space(space::S);
        let (field, is_entered) = parts::line(ui, "Note", "Type a note", &mut self.note, ui.available_width() - 96.0);
        acts.extend(field.changed().then(|| Act::TypeNote(self.note.clone())));
        if ui.add(Button::secondary("Add note").width(ui.available_width())).clicked() || is_entered {
            acts.extend(self.take_note().map(Act::Write));
            field.request_focus();
        }
    }

    fn take_note(&mut self) -> Option<VisitEvent> {
        Some(std::mem::take(&mut self.note))
            .filter(|text| !text.trim().is_empty())
            .map(|text| VisitEvent::Note { text })
    }

    /// What was typed and never added.
    pub fn take_unsent(&mut self, scale: RatingScale) -> impl Iterator<Item = VisitEvent> + use<> {
        let rating = scale.parse(&std::mem::take(&mut self.rating)).ok().map(|value| VisitEvent::Rating { value });
        rating.into_iter().chain(self.take_note())
    }
}
