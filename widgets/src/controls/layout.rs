//! Headings, rows, cards and other things that hold a form together.

use egui::text::{LayoutJob, TextFormat, TextWrapping};
use egui::{Align, Align2, Frame, InnerResponse, Label, Layout, Rect, Response, RichText, Sense, Ui, WidgetType, vec2};

use super::Button;
use crate::input::accessibility;
use crate::theme::{font, space};
use crate::{Icon, Theme, text};

const HINT_SIZE: f32 = 12.0;

/// The title of a form, followed by a muted `detail` that may be empty.
pub fn heading(ui: &mut Ui, title: &str, detail: &str) -> Response {
    let theme = Theme::of(ui.ctx());
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), space::CONTROL), Sense::hover());
    let used = text::paint(ui.painter(), rect, Align2::LEFT_CENTER, title, font::heading(), theme.text);
    let rest = rect.with_min_x(used.right() + space::S).translate(vec2(0.0, 1.0));
    text::paint(ui.painter(), rest, Align2::LEFT_CENTER, detail, font::regular(12.0), theme.muted);
    accessibility::label(&response, WidgetType::Label, format!("{title} {detail}").trim_end());
    response
}

/// A small heading in capitals, with room above it.
pub fn section(ui: &mut Ui, title: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), space::XL), Sense::hover());
    let color = Theme::of(ui.ctx()).muted;
    text::paint(ui.painter(), rect, Align2::LEFT_BOTTOM, &title.to_uppercase(), font::semibold(10.5), color);
    accessibility::label(&response, WidgetType::Label, title);
    response
}

/// A sentence of explanation in muted text, wrapped to the panel.
pub fn hint(ui: &mut Ui, sentence: &str) -> Response {
    ui.add(quiet_label(ui, sentence).wrap())
}

/// A hint that keeps to the height of a toolbar: on one line, or else on two smaller ones.
pub fn short_hint(ui: &mut Ui, sentence: &str) -> Response {
    let room = ui.available_width();
    if text::width(ui.painter(), sentence, font::regular(HINT_SIZE)) <= room {
        return ui.add(quiet_label(ui, sentence).truncate());
    }
    let (font_id, color) = (font::small(), Theme::of(ui.ctx()).muted);
    let format = TextFormat { font_id, color, line_height: Some(space::CONTROL / 2.0), ..TextFormat::default() };
    let mut job = LayoutJob::single_section(sentence.to_owned(), format);
    job.wrap = TextWrapping { max_width: room, max_rows: 2, ..TextWrapping::default() };
    ui.add(Label::new(ui.painter().layout_job(job)))
}

fn quiet_label(ui: &Ui, sentence: &str) -> Label {
    Label::new(RichText::new(sentence).size(HINT_SIZE).color(Theme::of(ui.ctx()).muted))
}

/// A muted label before a field in a toolbar.
pub fn caption(ui: &mut Ui, label: &str) {
    let width = text::width(ui.painter(), label, font::body()).ceil() + 1.0;
    labelled_space(ui, label, width, Theme::of(ui.ctx()).muted);
}

/// A label, and fields laid out from left to right beside it. Rows of the same width line up.
pub fn row<R>(ui: &mut Ui, label: &str, add_fields: impl FnOnce(&mut Ui) -> R) -> R {
    let width = (ui.available_width() * 0.35).clamp(64.0, 170.0).round();
    labelled(ui, label, width, Theme::of(ui.ctx()).muted, add_fields)
}

pub(super) fn labelled<R>(
    ui: &mut Ui,
    label: &str,
    label_width: f32,
    color: egui::Color32,
    add_fields: impl FnOnce(&mut Ui) -> R,
) -> R {
    let add_row = |ui: &mut Ui| {
        labelled_space(ui, label, label_width, color);
        add_fields(ui)
    };
    let size = vec2(ui.available_width(), space::CONTROL);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Min), add_row).inner
}

fn labelled_space(ui: &mut Ui, label: &str, label_width: f32, color: egui::Color32) {
    let (rect, response) = ui.allocate_exact_size(vec2(label_width, space::CONTROL), Sense::hover());
    let galley = text::line(ui.painter(), label, font::body(), label_width);
    // The colon keeps this accessible label distinct from the field's own.
    accessibility::label(&response, WidgetType::Label, &format!("{label}:"));
    if galley.elided {
        response.on_hover_text(label);
    }
    text::place(ui.painter(), rect.left_center(), Align2::LEFT_CENTER, galley, color);
}

/// The label column of sliders and bars: wide enough for "Conscientiousness" in a narrow panel.
pub(super) fn wide_label_width(ui: &Ui) -> f32 {
    let available = ui.available_width();
    (available * 0.36).clamp(118.0, 170.0).min(available * 0.5).round()
}

/// A scrolling form that fills its panel. The scroll position is stored under the `Ui`'s id.
pub fn scrolling(ui: &mut Ui, add_contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.set_max_width((ui.available_width() - space::S).max(0.0));
        ui.spacing_mut().item_spacing.y = space::XS;
        add_contents(ui);
    });
}

/// A rounded group, as wide as the panel.
pub fn card<R>(ui: &mut Ui, add_contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    let frame = Frame::new().fill(Theme::of(ui.ctx()).card).corner_radius(space::RADIUS_LARGE).inner_margin(10);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.vertical(add_contents).inner
    })
}

/// Fills an empty panel with what to do next. Returns whether the button was clicked.
pub fn empty_state(ui: &mut Ui, icon: Icon, sentence: &str, button: Option<&str>) -> bool {
    let theme = Theme::of(ui.ctx());
    let add_contents = |ui: &mut Ui| {
        ui.add_space(((ui.available_height() - 130.0) * 0.4).clamp(space::S, 280.0));
        let (rect, _) = ui.allocate_exact_size(vec2(44.0, 44.0), Sense::hover());
        ui.painter().circle_filled(rect.center(), 22.0, theme.tint(theme.accent, 0.14));
        icon.paint(ui.painter(), rect.center(), 22.0, theme.accent);
        let size = vec2((ui.available_width() - space::XL).clamp(0.0, 320.0), 0.0);
        ui.allocate_ui(size, |ui| ui.add(Label::new(RichText::new(sentence).color(theme.muted)).wrap()));
        ui.add_space(space::XS);
        button.is_some_and(|label| ui.add(Button::primary(label)).clicked())
    };
    ui.vertical_centered(add_contents).inner
}

/// A name, a bar in the colour of its heat, and a percentage. Its accessible label is "NAME, 80%".
pub fn chance_bar(ui: &mut Ui, name: &str, chance: f32) -> Response {
    let theme = Theme::of(ui.ctx());
    let label_width = wide_label_width(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::hover());
    let (painter, percent) = (ui.painter(), text::percent(chance));
    let (name_rect, rest) = rect.split_left_right_at_x(rect.left() + label_width);
    text::paint(painter, name_rect, Align2::LEFT_CENTER, name, font::body(), theme.text);
    text::paint(painter, rest, Align2::RIGHT_CENTER, &percent, font::strong(), theme.text);
    let width = (rest.width() - space::S - 46.0).max(0.0);
    let track = Rect::from_min_size(rest.left_center() + vec2(space::S, -3.0), vec2(width, 6.0));
    painter.rect_filled(track, 3.0, theme.border);
    if chance > 0.0 {
        let filled = track.with_max_x(track.left() + (width * chance.min(1.0)).max(2.0));
        painter.rect_filled(filled, 3.0, theme.heat(chance));
    }
    accessibility::label(&response, WidgetType::Label, &format!("{name}, {percent}"));
    response
}
