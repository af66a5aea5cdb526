//! What someone asks the client, and the answers to choose from.

use egui::{Align2, Area, Frame, Id, Label, Rect, RichText, Ui, vec2};
use mien_therapy::Act;
use mien_widgets::controls::Button;
use mien_widgets::theme::{font, space};
use mien_widgets::{Theme, text};

use crate::window::shared::question::PendingQuestion;

/// Over the foot of the stage. `pointed` is the answer that a gamepad would give.
pub fn show(ui: &Ui, asked: &PendingQuestion<'_>, stage: Rect, pointed: Option<usize>, is_large: bool) -> Option<Act> {
    let (size, width, lift) = if is_large { (22.0_f32, 760.0, 2.0 * space::XL) } else { (14.0, 480.0, 44.0) };
    let area = Area::new(Id::new(("question", is_large))).pivot(Align2::CENTER_BOTTOM);
    let answers = |ui: &mut Ui| {
        let mut chosen = None;
        for (index, words) in asked.choices.iter().enumerate() {
            let button = if pointed == Some(index) { Button::primary(words) } else { Button::secondary(words) };
            if ui.add(if is_large { button.large() } else { button }).clicked() {
                chosen = Some(Act::Client(asked.answer(index)));
            }
        }
        chosen
    };
    let contents = |ui: &mut Ui| {
        let widths =
            asked.choices.iter().map(|words| text::width(ui.painter(), words, font::semibold(size.min(16.0))) + 34.0);
        let natural = widths.sum::<f32>().max(text::width(ui.painter(), asked.line, font::semibold(size)) + 2.0);
        ui.set_width(natural.min(width).min(stage.width() - 2.0 * space::XL));
        ui.spacing_mut().item_spacing = vec2(space::S, space::S);
        ui.add(Label::new(RichText::new(asked.line).font(font::semibold(size)).color(Theme::of(ui.ctx()).text)).wrap());
        ui.horizontal_wrapped(answers).inner
    };
    let framed = |ui: &mut Ui| Frame::popup(ui.style()).inner_margin(size * 0.75).show(ui, contents).inner;
    area.fixed_pos(stage.center_bottom() - vec2(0.0, lift)).show(ui.ctx(), framed).inner
}
