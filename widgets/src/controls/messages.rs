//! Messages under a field, which never move the form under the pointer.

use std::fmt::Debug;
use std::hash::Hash;

use egui::{Rect, Sense, Ui, Vec2, WidgetType, pos2, vec2};

use super::MessageLevel;
use crate::Theme;
use crate::input::accessibility;
use crate::theme::{font, space};

/// Shows messages about the row above. Call it in every frame, even with none.
///
/// While the pointer is in the panel, their room keeps its height. Problems that do not fit are then a badge on the
/// row, with a tooltip. Returns whether the messages are written out.
pub fn field_messages(ui: &mut Ui, id_salt: impl Hash + Debug, messages: &[(MessageLevel, String)]) -> bool {
    let (theme, id, pass) = (Theme::of(ui.ctx()), ui.id().with(("messages", id_salt)), ui.ctx().cumulative_pass_nr());
    let lay_out = |(level, text): &(MessageLevel, String)| {
        let color = if *level == MessageLevel::Info { theme.muted } else { level.color(theme) };
        ui.painter().layout(text.clone(), font::regular(12.0), color, ui.available_width())
    };
    let galleys: Vec<_> = messages.iter().map(lay_out).collect();
    let needed: f32 = galleys.iter().map(|galley| galley.size().y).sum();
    let is_pointed_at = ui.ctx().pointer_latest_pos().is_some_and(|pos| ui.clip_rect().contains(pos));
    let held = ui.data(|data| data.get_temp::<(f32, u64)>(id)).filter(|(_, last)| is_pointed_at && last + 1 >= pass);
    let height = held.map_or(needed, |(height, _)| height);
    ui.data_mut(|data| data.insert_temp(id, (height, pass)));

    let (mut corner, width) = (ui.cursor().min, ui.available_width());
    if height > 0.0 {
        // Unlike a widget, this leaves the ids of the widgets after it as they are.
        ui.add_space(height + ui.spacing().item_spacing.y);
    }
    if needed <= height {
        for (index, galley) in galleys.into_iter().enumerate() {
            let rect = Rect::from_min_size(corner, galley.size());
            accessibility::label(&ui.interact(rect, id.with(index), Sense::hover()), WidgetType::Label, galley.text());
            ui.painter().galley(corner, galley, theme.text);
            corner = rect.left_bottom();
        }
        return true;
    }
    if let Some(level) = messages.iter().map(|&(level, _)| level).max().filter(|&level| level != MessageLevel::Info) {
        let centre = pos2(corner.x + width, corner.y - ui.spacing().item_spacing.y) - vec2(3.0, space::CONTROL - 3.0);
        ui.painter().circle_filled(centre, 8.0, theme.panel);
        level.icon().paint(ui.painter(), centre, 14.0, level.color(theme));
        let text = messages.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join("\n");
        let response = ui.interact(Rect::from_center_size(centre, Vec2::splat(18.0)), id, Sense::hover());
        accessibility::label(&response, WidgetType::Label, &text);
        response.on_hover_text(text);
    }
    false
}
