//! The sizes of states and labels, in canvas units.

use egui::{Context, Vec2, vec2};

use super::{StateNode, TransitionEdge};
use crate::canvas::measure::{FINE_FONT, LABEL_FONT, NODE_FONT, TextMeasurer};

const NODE_HEIGHT: f32 = 44.0;
pub const LABEL_HEIGHT: f32 = 24.0;
pub const LABEL_PADDING: f32 = 10.0;
/// How far the start marker reaches to the left of its state.
pub const START_MARKER_LENGTH: f32 = 30.0;
pub const CAPTION_HEIGHT: f32 = 26.0;

impl TextMeasurer {
    pub fn node(&mut self, ctx: &Context, node: &StateNode) -> Vec2 {
        let name = self.text(ctx, &node.name, true) * NODE_FONT;
        vec2((name + 36.0).clamp(120.0, 240.0).round(), NODE_HEIGHT)
    }

    pub fn label(&mut self, ctx: &Context, edge: &TransitionEdge) -> Vec2 {
        let name = (self.text(ctx, &edge.name, false) * LABEL_FONT + 2.0).min(170.0);
        let first_row = name + value_width(&edge.value);

        let second_row = match &edge.blocked {
            Some(reason) => (self.text(ctx, reason, false) * FINE_FONT + 3.0).min(190.0),
            None => detail_width(&edge.detail),
        };
        let second_row = (!edge.second_row().is_empty()).then_some(second_row);
        let width = first_row.max(second_row.unwrap_or(0.0)) + 2.0 * LABEL_PADDING;
        vec2(width, LABEL_HEIGHT + second_row.map_or(0.0, |_| 14.0))
    }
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
