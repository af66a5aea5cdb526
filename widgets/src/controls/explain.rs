//! Widgets for explaining a weighted random choice.

use egui::{Align2, CursorIcon, Label, Rect, Response, RichText, Sense, Shape, Stroke, Ui, WidgetType, pos2, vec2};

use super::focus_ring;
use crate::input::accessibility;
use crate::theme::{font, space};
use crate::{Theme, text};

/// A bar from 0 to 1 with one segment per option, as wide as its chance, and a needle at the random number.
pub fn draw_strip(ui: &mut Ui, options: &[(&str, f32)], chosen: Option<usize>, roll: f32) -> Response {
    let (theme, words) = (Theme::of(ui.ctx()), format!("The draw was {roll:.3}"));
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 38.0), Sense::hover());
    let (painter, (above, strip)) = (ui.painter(), rect.split_top_bottom_at_y(rect.top() + 20.0));
    let mut left = strip.left();
    for (index, &(name, chance)) in options.iter().enumerate().filter(|(_, (_, chance))| *chance > 0.0) {
        let cell = strip.with_min_x(left).with_max_x(left + (strip.width() * chance - 1.0).max(1.0));
        let (fill, foreground) = if chosen == Some(index) {
            (theme.tint(theme.accent, 0.45), theme.text)
        } else {
            (theme.tint(theme.muted, 0.24), theme.muted)
        };
        painter.rect_filled(cell, 3.0, fill);
        if cell.width() > 30.0 {
            text::paint(painter, cell.shrink2(vec2(4.0, 0.0)), Align2::CENTER_CENTER, name, font::small(), foreground);
        }
        left += strip.width() * chance;
    }
    let x = strip.left() + strip.width() * roll.clamp(0.0, 1.0);
    let needle = vec![pos2(x - 4.5, strip.top() - 7.0), pos2(x + 4.5, strip.top() - 7.0), pos2(x, strip.top() + 2.0)];
    painter.add(Shape::convex_polygon(needle, theme.text, Stroke::NONE));
    let (room, align) = if roll < 0.5 {
        (above.with_min_x(x + space::S), Align2::LEFT_CENTER)
    } else {
        (above.with_max_x(x - space::S), Align2::RIGHT_CENTER)
    };
    text::paint(painter, room.translate(vec2(0.0, 1.5)), align, &words, font::small(), theme.muted);
    accessibility::label(&response, WidgetType::Label, &words);
    response
}

/// A clickable sentence that wraps.
pub fn sentence_link(ui: &mut Ui, sentence: &str, is_strong: bool) -> Response {
    let theme = Theme::of(ui.ctx());
    let words = RichText::new(sentence).font(if is_strong { font::strong() } else { font::body() }).color(theme.text);
    let response = ui
        .add(Label::new(words).wrap().selectable(false).sense(Sense::click()))
        .on_hover_cursor(CursorIcon::PointingHand);
    if response.hovered() {
        ui.painter().hline(response.rect.x_range(), response.rect.bottom(), Stroke::new(1.0, theme.accent));
    }
    focus_ring(ui.painter(), &response, Rect::expand(response.rect, 2.0), 3.0);
    accessibility::label(&response, WidgetType::Link, sentence);
    response
}
