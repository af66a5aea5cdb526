//! A speech bubble.

use std::sync::Arc;

use egui::{Align2, Galley, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};

use crate::{Theme, text};

/// Its tail is on the side that faces the speaker.
pub fn paint(painter: &Painter, bubble: Rect, speaker: Pos2, galley: Arc<Galley>) {
    let theme = Theme::of(painter.ctx());
    let outline = Stroke::new(1.0, theme.border_strong);
    painter.rect(bubble, 7.0, theme.popup, outline, StrokeKind::Inside);
    let beyond = speaker - bubble.clamp(speaker);
    let (toward, margin) = if beyond.x.abs() > beyond.y.abs() {
        (Vec2::RIGHT * beyond.x.signum(), vec2(1.5, (bubble.height() / 2.0).min(11.0)))
    } else {
        (Vec2::DOWN * beyond.y.signum(), vec2((bubble.width() / 2.0).min(11.0), 1.5))
    };
    let root = bubble.shrink2(margin).clamp(speaker);
    let [left, tip, right] = [root + toward.rot90() * 4.0, root + toward * 7.0, root - toward.rot90() * 4.0];
    painter.add(Shape::convex_polygon(vec![left, tip, right], theme.popup, Stroke::NONE));
    painter.line(vec![left + toward, tip, right + toward], outline);
    text::place(painter, bubble.center(), Align2::CENTER_CENTER, galley, theme.text);
}
