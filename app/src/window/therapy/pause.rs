//! The pause key, and the fade that hides a paused scene.

use egui::{Color32, Id, Key, Ui};
use mien_widgets::Theme;

/// It only ever pauses, so pressing it twice does no harm.
pub const PAUSE_KEY: Key = Key::Escape;
const FADE_S: f32 = 0.3;

/// From 0 to 1.
pub fn fade(ui: &Ui, id: Id, is_faded: bool) -> f32 {
    ui.ctx().animate_bool_with_time(id, is_faded, FADE_S)
}

pub fn calm_color(ui: &Ui) -> Color32 {
    let theme = Theme::of(ui.ctx());
    theme.tint(theme.accent, 0.12)
}
