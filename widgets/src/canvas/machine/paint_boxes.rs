//! Paints the boxes of open parents, and the marker for anywhere.

use egui::{Align2, CornerRadius, Rect, Stroke, StrokeKind, vec2};

use super::measure::{TITLE_HEIGHT, fold_button};
use super::{MachineDiagram, StateKind, StateNode};
use crate::canvas::measure::{self, font_size};
use crate::canvas::paint_context::PaintContext;
use crate::canvas::{CanvasFrame, CanvasItem};
use crate::theme::font;
use crate::{Icon, text};

impl CanvasFrame<'_, MachineDiagram<'_>> {
    /// The boxes lie under everything else. Their titles are painted with the states, over the transitions.
    pub(super) fn paint_boxes(&self, paint_cx: &PaintContext) {
        let PaintContext { painter, theme, zoom, .. } = paint_cx;
        let visible = self.camera.visible().expand(40.0);
        for &(index, rect) in self.state.geometry.boxes.iter().filter(|(_, rect)| rect.intersects(visible)) {
            let (rect, radius) = (self.camera.project_rect(rect), 12.0 * zoom);
            painter.rect_filled(rect, radius, theme.raised.gamma_multiply(0.35));
            let title = rect.with_max_y(rect.top() + TITLE_HEIGHT * zoom);
            painter.rect_filled(title, CornerRadius { sw: 0, se: 0, ..radius.into() }, theme.raised);
            let outline = self.outline(paint_cx, CanvasItem::Node(self.graph.nodes[index].id), theme.border_strong);
            painter.rect_stroke(rect, radius, outline, StrokeKind::Inside);
        }
    }
}

impl PaintContext {
    pub(super) fn box_title(&self, node: &StateNode, title: Rect) {
        let Self { painter, theme, zoom, .. } = self;
        let room = self.fold_button(node, title).with_max_x(title.right() - 24.0 * zoom);
        let galley =
            text::line(painter, &node.name, font::semibold(font_size(measure::NODE_FONT, *zoom)), room.width());
        let used = Align2::LEFT_CENTER.anchor_size(room.left_center(), galley.size());
        // A transition may pass under the name.
        painter.rect_filled(used.expand2(vec2(2.0 * zoom, 0.0)), 3.0 * zoom, theme.raised);
        text::place(painter, used.min, Align2::LEFT_TOP, galley, theme.text);
        let (rest, fine) = (room.with_min_x(used.right() + 10.0 * zoom), font_size(measure::FINE_FONT, *zoom));
        text::paint(painter, rest, Align2::LEFT_CENTER, &node.tags.join(" · "), font::regular(fine), theme.muted);
        self.start_marker(node, title);
        self.marks(node, title, title.right_center() - vec2(14.0 * zoom, 0.0));
    }

    /// Returns what is left of `title`.
    pub(super) fn fold_button(&self, node: &StateNode, title: Rect) -> Rect {
        let button = fold_button(title, self.zoom);
        let icon = if node.kind == StateKind::Open { Icon::ChevronDown } else { Icon::ChevronRight };
        icon.paint(
            &self.painter,
            button.center() + vec2(2.0 * self.zoom, 0.0),
            font_size(16.0, self.zoom),
            self.theme.muted,
        );
        title.with_min_x(button.right())
    }

    pub(super) fn anywhere(&self, node: &StateNode, rect: Rect, outline: Stroke) {
        let Self { painter, theme, zoom, .. } = self;
        painter.rect(rect, rect.height() / 2.0, theme.tint(theme.accent, 0.16), outline, StrokeKind::Inside);
        let font = font::regular(font_size(measure::NODE_FONT, *zoom));
        text::paint(painter, rect, Align2::CENTER_CENTER, &node.name, font, theme.text);
    }
}
