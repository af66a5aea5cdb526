//! Draws curves, with or without an arrowhead.

use egui::{Color32, Pos2};

use super::curve::Curve;
use super::paint_context::PaintContext;
use crate::paint::batch::{ShapeBatch, unit};

/// The total number of line segments shared by all visible curves.
const SEGMENT_BUDGET: usize = 5000;

/// How a line is drawn, in screen points.
#[derive(Clone, Copy)]
pub struct ArrowStyle {
    pub color: Color32,
    pub width: f32,
    pub is_dashed: bool,
    pub arrow_length: f32,
}

/// Draws arrows into one mesh.
pub struct ArrowBatch {
    pub batch: ShapeBatch,
    points: Vec<Pos2>,
    max_segments: usize,
}

impl ArrowBatch {
    pub(super) fn new(paint_cx: &PaintContext, count: usize) -> Self {
        let max_segments = (SEGMENT_BUDGET / count.max(1)).clamp(1, 48);
        Self { batch: ShapeBatch::new(&paint_cx.painter), points: Vec::new(), max_segments }
    }

    pub fn add(&mut self, mut curve: Curve, line: ArrowStyle) {
        if line.arrow_length >= 3.0 {
            // The line stops inside the head, or its blunt end would show through the tip.
            let speed = curve.velocity(1.0).length_sq().sqrt().max(1.0);
            let tip = curve.end();
            curve = curve.part(0.0, (1.0 - 0.8 * line.arrow_length / speed).max(0.5));
            self.batch.arrowhead(tip, unit(tip - curve.end()), line.arrow_length, line.color);
        }
        self.points.clear();
        self.points.extend(curve.points(self.max_segments));
        if line.is_dashed {
            self.batch.dashed_line(&self.points, line.width, line.color);
        } else {
            self.batch.line(&self.points, line.width, line.color);
        }
    }
}
