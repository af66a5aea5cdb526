//! A number before and after tuning.

use egui::{Align2, Sense, Ui, WidgetInfo, WidgetType, vec2};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme, text};

pub fn change_row(ui: &mut Ui, owner: &str, name: &str, before: Option<f64>, after: f64) {
    const NUMBER_WIDTH: f32 = 66.0;
    let theme = Theme::of(ui.ctx());
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::hover());
    let is_raised = after > before.unwrap_or(0.0);
    let (before, after) = (before.map_or("new".to_owned(), |before| before.to_string()), after.to_string());
    let (icon, color) = if is_raised { (Icon::ArrowUp, theme.positive) } else { (Icon::ArrowDown, theme.negative) };
    let (rest, after_room) = rect.split_left_right_at_x(rect.right() - NUMBER_WIDTH);
    let (rest, icon_room) = rest.split_left_right_at_x(rest.right() - space::XL);
    let (name_room, before_room) = rest.split_left_right_at_x(rest.right() - NUMBER_WIDTH);
    let painter = ui.painter();
    text::paint(
        painter,
        name_room.with_min_x(rect.left() + space::M),
        Align2::LEFT_CENTER,
        name,
        font::body(),
        theme.muted,
    );
    text::paint(painter, before_room, Align2::RIGHT_CENTER, &before, font::body(), theme.muted);
    icon.paint(painter, icon_room.center(), 13.0, color);
    text::paint(painter, after_room, Align2::LEFT_CENTER, &after, font::strong(), theme.text);
    let label = format!("{owner}, {name}: {before} → {after}");
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &label));
    response.on_hover_text(label);
}
