//! What the client is asked, by someone in the scene or for a rating, and the answers to choose from.

use egui::{Align2, Area, Frame, Id, Label, Rect, RichText, Ui, vec2};
use mien_therapy::{Act, Visit, number};
use mien_widgets::controls::{Button, hint};
use mien_widgets::theme::{font, space};
use mien_widgets::{Theme, text};

use crate::window::shared::question::PendingQuestion;

pub struct ClientPrompt {
    pub line: String,
    pub answers: Vec<(String, Act)>,
    pub is_rating: bool,
}

impl ClientPrompt {
    /// A question from the scene comes before a rating, since it does not wait, unless the client is choosing one.
    pub fn of(visit: &Visit, is_choosing_rating: bool) -> Option<Self> {
        let may_ask = visit.is_running() && !(is_choosing_rating && visit.is_rating_due());
        if let Some(asked) = PendingQuestion::nearest(visit.view()).filter(|_| may_ask) {
            let answers = asked
                .choices
                .iter()
                .enumerate()
                .map(|(index, words)| (words.to_string(), Act::Client(asked.answer(index))));
            return Some(Self { line: asked.line.to_owned(), answers: answers.collect(), is_rating: false });
        }
        let top = visit.record().heading.scale.top();
        let values = (0..=10).map(|step| f64::from(step) * top / 10.0);
        visit.is_rating_due().then(|| Self {
            line: format!("How distressed are you now? 0 is not at all, and {top} the most."),
            answers: values.map(|value| (number(value), Act::ClientRating(value))).collect(),
            is_rating: true,
        })
    }

    /// Over the foot of the stage. `pointed` is the answer that the gamepad or the keys would give.
    pub fn show(&self, ui: &Ui, stage: Rect, pointed: Option<usize>, is_clients_window: bool) -> Option<Act> {
        let (size, width, lift) = if is_clients_window { (22.0_f32, 800.0, space::XL) } else { (14.0, 560.0, 44.0) };
        let area = Area::new(Id::new(("client prompt", is_clients_window))).pivot(Align2::CENTER_BOTTOM);
        let answers = |ui: &mut Ui| {
            let mut chosen = None;
            for (index, (words, act)) in self.answers.iter().enumerate() {
                let button = if pointed == Some(index) { Button::primary(words) } else { Button::secondary(words) };
                if ui.add(if is_clients_window { button.large() } else { button }).clicked() {
                    chosen = Some(act.clone());
                }
            }
            chosen
        };
        let contents = |ui: &mut Ui| {
            let widths = self
                .answers
                .iter()
                .map(|(words, _)| text::width(ui.painter(), words, font::semibold(size.min(16.0))) + 34.0);
            let natural = widths.sum::<f32>().max(text::width(ui.painter(), &self.line, font::semibold(size)) + 2.0);
            ui.set_width(natural.min(width).min(stage.width() - 2.0 * space::XL));
            ui.spacing_mut().item_spacing = vec2(space::S, space::S);
            ui.add(
                Label::new(RichText::new(&self.line).font(font::semibold(size)).color(Theme::of(ui.ctx()).text)).wrap(),
            );
            let chosen = ui.horizontal_wrapped(answers).inner;
            if is_clients_window {
                hint(ui, "Click your answer, or use the left and right keys and Enter.");
            }
            chosen
        };
        let framed = |ui: &mut Ui| Frame::popup(ui.style()).inner_margin(size * 0.75).show(ui, contents).inner;
        area.fixed_pos(stage.center_bottom() - vec2(0.0, lift)).show(ui.ctx(), framed).inner
    }
}
