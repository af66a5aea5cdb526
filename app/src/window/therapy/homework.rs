//! Homework with its results, and the scores of questionnaires.

use egui::{Label, Ui};
use jiff::civil::Date;
use mien_therapy::{Course, Homework, Score, number};
use mien_widgets::Icon;
use mien_widgets::controls::{Button, MessageLevel, TextField, banner, card, hint};
use mien_widgets::theme::space;

use super::parts;
use crate::window::shared::ui_helpers;

const DATE: &str = "%-d %b %Y";

/// The score that is being typed.
#[derive(Default)]
pub struct ScoreForm {
    name: String,
    /// Empty for today.
    date: String,
    value: String,
    /// Why the last try was refused.
    refusal: Option<&'static str>,
}

/// The latest first.
pub fn show(ui: &mut Ui, homework: &mut Vec<Homework>, today: Date) {
    parts::subtitle(ui, "Homework");
    let added = parts::new_item(ui, "New homework", "Set a task for next time");
    let mut removed = None;
    for (index, Homework { set_on, task, result }) in homework.iter_mut().enumerate().rev() {
        let name = format!("homework {}", index + 1);
        card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = space::XS;
            ui_helpers::from_right(ui, |ui| {
                if ui.add(Button::icon(Icon::Trash, &format!("Remove {name}"))).clicked() {
                    removed = Some(index);
                }
                ui_helpers::from_left(ui, |ui| hint(ui, &format!("Set on {}", set_on.strftime(DATE))));
            });
            parts::edit(ui, TextField::new(&format!("Task of {name}"), &task.clone()).multiline(1), task);
            parts::edit(
                ui,
                TextField::new(&format!("Result of {name}"), &result.clone()).hint("How did it go?").multiline(2),
                result,
            );
        });
    }
    removed.into_iter().for_each(|index| _ = homework.remove(index));
    homework.extend(added.map(|task| Homework { set_on: today, task, result: String::new() }));
}

impl ScoreForm {
    pub fn show(&mut self, ui: &mut Ui, course: &mut Course, today: Date) {
        parts::subtitle(ui, "Questionnaire scores");
        let name_width = (ui.available_width() - 100.0 - 56.0 - 56.0 - 3.0 * space::S).max(60.0);
        let is_added = ui.horizontal(|ui| {
            let (_, is_named) = parts::line(ui, "Questionnaire", "Name", &mut self.name, name_width);
            let (_, is_dated) =
                parts::line(ui, "Date of the score", &today.strftime(DATE).to_string(), &mut self.date, 100.0);
            let (_, is_entered) = parts::line(ui, "Score", "Score", &mut self.value, 56.0);
            let is_corrected = (is_named || is_dated) && !self.value.trim().is_empty();
            ui.add(Button::secondary("Add").width(56.0)).clicked() || is_entered || is_corrected
        });
        if is_added.inner {
            self.refusal =
                self.score(today).map(|score| course.scores.push(score)).inspect(|()| self.value.clear()).err();
        }
        self.refusal.into_iter().for_each(|why| _ = banner(ui, MessageLevel::Warning, why, &[]));
        let mut removed = None;
        for scores in course.scores_by_name() {
            card(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                parts::subtitle(ui, &scores[0].name);
                for score in scores {
                    let date = score.date.strftime(DATE).to_string();
                    ui_helpers::from_right(ui, |ui| {
                        if ui.add(Button::icon(Icon::Trash, &format!("Remove {} of {date}", score.name))).clicked() {
                            removed = course.scores.iter().position(|other| other == score);
                        }
                        ui.add(Label::new(number(score.value)));
                        ui_helpers::from_left(ui, |ui| hint(ui, &date));
                    });
                }
            });
        }
        if course.scores.is_empty() {
            hint(
                ui,
                "Give a questionnaire as you always do, and keep its total here. The course report charts each over time.",
            );
        }
        removed.into_iter().for_each(|index| _ = course.scores.remove(index));
    }

    fn score(&self, today: Date) -> Result<Score, &'static str> {
        let name =
            Some(self.name.trim()).filter(|name| !name.is_empty()).ok_or("Type the questionnaire's name first.")?;
        // 3/4/2026 is refused, as it is a different day in different countries.
        let typed = ["%Y-%m-%d", "%d %B %Y", "%d %b %Y"]
            .into_iter()
            .find_map(|format| Date::strptime(format, self.date.trim()).ok());
        let date = if self.date.trim().is_empty() { Some(today) } else { typed.filter(|date| date.year() >= 1900) };
        let date = date.ok_or("Write the date as 9 March 2026 or as 2026-03-09, or leave it empty for today.")?;
        let value = self.value.trim().replace(',', ".").parse().ok().filter(|value: &f64| value.abs() < 1e6);
        Ok(Score { name: name.to_owned(), date, value: value.ok_or("A score is a number, such as 42.")? })
    }
}
