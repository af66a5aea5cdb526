//! The sizes of states and labels, in canvas units.

use egui::{Context, Rect, Vec2, vec2};

use super::{StateKind, StateNode, TransitionEdge};
use crate::canvas::measure::{FINE_FONT, LABEL_FONT, NODE_FONT, TextMeasurer};

const NODE_HEIGHT: f32 = 44.0;
pub const LABEL_HEIGHT: f32 = 24.0;
pub const LABEL_PADDING: f32 = 10.0;
/// How far the start marker reaches to the left of its state.
pub const START_MARKER_LENGTH: f32 = 30.0;
pub const CAPTION_HEIGHT: f32 = 26.0;
/// The height of each row under a label's first.
pub const ROW_HEIGHT: f32 = 14.0;
/// The room for the icon that begins a row.
pub const ROW_ICON_WIDTH: f32 = 14.0;
const WIDEST_ROW: f32 = 220.0;
pub const TITLE_HEIGHT: f32 = 30.0;
pub const BOX_PADDING: f32 = 18.0;
/// The width of the button that folds a parent.
pub const FOLD_WIDTH: f32 = 28.0;

impl TextMeasurer {
    pub fn node(&mut self, ctx: &Context, node: &StateNode) -> Vec2 {
        let name = self.text(ctx, &node.name, true) * NODE_FONT;
        match node.kind {
            StateKind::Plain => vec2((name + 36.0).clamp(120.0, 240.0).round(), NODE_HEIGHT),
            StateKind::Open | StateKind::Folded => {
                vec2((name + 36.0 + FOLD_WIDTH).clamp(140.0, 240.0).round(), NODE_HEIGHT)
            }
            StateKind::Anywhere => vec2((name + 32.0).round(), 32.0),
        }
    }

    pub fn label(&mut self, ctx: &Context, edge: &TransitionEdge) -> Vec2 {
        let name = (self.text(ctx, &edge.name, false) * LABEL_FONT + 2.0).min(170.0);
        let mut size = vec2(name + value_width(&edge.value), LABEL_HEIGHT);
        let mut width = |text: &str, is_semibold, icon: f32| {
            (self.text(ctx, text, is_semibold) * FINE_FONT + 3.0 + icon).min(WIDEST_ROW)
        };
        let rows = [
            edge.trigger.as_ref().map(|trigger| width(&trigger.text, true, ROW_ICON_WIDTH)),
            (!edge.action.is_empty()).then(|| width(&edge.action, false, ROW_ICON_WIDTH)),
            (!edge.remark().is_empty()).then(|| match &edge.blocked {
                Some(reason) => width(reason, false, 0.0),
                None => detail_width(&edge.detail),
            }),
        ];
        for row in rows.into_iter().flatten() {
            size = vec2(size.x.max(row), size.y + ROW_HEIGHT);
        }
        size + vec2(2.0 * LABEL_PADDING, 0.0)
    }
}

/// The button at the left of a parent's title.
pub fn fold_button(title: Rect, zoom: f32) -> Rect {
    title.with_max_x(title.left() + FOLD_WIDTH * zoom)
}

/// The room kept for a value. It depends only on the length, so that nothing shifts as the digits change.
pub fn value_width(value: &str) -> f32 {
    match value.chars().count() {
        0 => 0.0,
        letters => 9.0 + 7.0 * letters.clamp(4, 30) as f32,
    }
}

/// The room kept for a detail, in coarse steps for the same reason.
pub fn detail_width(detail: &str) -> f32 {
    5.7 * detail.chars().count().next_multiple_of(4).min(48) as f32
}
