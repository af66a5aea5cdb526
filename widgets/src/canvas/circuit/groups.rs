//! The frames round groups of cards. Among the canvas's nodes, the groups follow the cards.

use egui::{Align2, CornerRadius, Rect, StrokeKind, Vec2, vec2};

use super::{Circuit, NodeGroup};
use crate::canvas::measure::font_size;
use crate::canvas::paint_context::PaintContext;
use crate::canvas::{CanvasFrame, CanvasItem};
use crate::text;
use crate::theme::font;

const PADDING: f32 = 18.0;
const TITLE_HEIGHT: f32 = 32.0;

pub fn title(frame: Rect) -> Rect {
    if frame.is_finite() { frame.with_max_y(frame.top() + TITLE_HEIGHT) } else { Rect::NOTHING }
}

impl NodeGroup {
    /// The most that a frame reaches beyond its cards.
    pub const MARGIN: Vec2 = vec2(PADDING, PADDING + TITLE_HEIGHT);
}

impl<'a> Circuit<'a> {
    /// The group that is the canvas's node at `index`.
    pub(super) fn group_at(&self, index: usize) -> Option<&'a NodeGroup> {
        self.groups.get(index.checked_sub(self.cards.len())?)
    }

    /// Each group's frame, from the cards' rectangles. One with no cards is not finite.
    pub(super) fn frames(&self, rects: &[Rect]) -> Vec<Rect> {
        let mut frames = vec![Rect::NOTHING; self.groups.len()];
        for (card, rect) in self.cards.iter().zip(rects) {
            if let Some(frame) = card.group.and_then(|group| frames.get_mut(group)) {
                *frame = frame.union(rect.expand(PADDING).with_min_y(rect.top() - PADDING - TITLE_HEIGHT));
            }
        }
        frames
    }
}

impl CanvasFrame<'_, Circuit<'_>> {
    pub(super) fn paint_groups(&self, paint_cx: &PaintContext) {
        let PaintContext { painter, theme, zoom, .. } = paint_cx;
        for &(index, frame) in &self.state.geometry.boxes {
            let Some(group) = self.graph.group_at(index) else { continue };
            let ([frame, title], radius) =
                ([frame, title(frame)].map(|rect| self.camera.project_rect(rect)), 12.0 * zoom);
            painter.rect_filled(frame, radius, theme.raised.gamma_multiply(0.35));
            painter.rect_filled(title, CornerRadius { sw: 0, se: 0, ..radius.into() }, theme.raised);
            let outline = self.outline(paint_cx, CanvasItem::Node(group.id), theme.border_strong);
            painter.rect_stroke(frame, radius, outline, StrokeKind::Inside);
            if paint_cx.detail.has_names {
                let (room, font) = (title.shrink2(vec2(PADDING * zoom, 0.0)), font::semibold(font_size(15.0, *zoom)));
                text::paint(painter, room, Align2::LEFT_CENTER, &group.name, font, theme.text);
            }
        }
    }
}
