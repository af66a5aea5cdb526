//! Paints transitions and their labels.

use egui::{Align2, Color32, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};

use super::curve::Curve;
use super::gesture::Gesture;
use super::measure::{self, font_size};
use super::paint::Brush;
use super::prompt::{Prompt, Purpose};
use super::{Edge, EdgeEnd, Item, Pass, route};
use crate::ink::{Ink, unit};
use crate::text;
use crate::theme::font;

/// How many straight segments all the curves in view may share.
const SEGMENT_BUDGET: usize = 5000;

/// How a line is drawn, in screen points.
#[derive(Clone, Copy)]
struct Line {
    color: Color32,
    width: f32,
    is_dashed: bool,
    arrow_length: f32,
}

/// Draws arrows into one mesh.
struct Arrows {
    ink: Ink,
    points: Vec<Pos2>,
    max_segments: usize,
}

impl Arrows {
    fn new(brush: &Brush, count: usize) -> Self {
        let max_segments = (SEGMENT_BUDGET / count.max(1)).clamp(1, 48);
        Self { ink: Ink::new(&brush.painter), points: Vec::new(), max_segments }
    }

    fn add(&mut self, mut curve: Curve, line: Line) {
        if line.arrow_length >= 3.0 {
            // The line stops inside the head, or its blunt end would show through the tip.
            let speed = curve.velocity(1.0).length_sq().sqrt().max(1.0);
            let tip = curve.end();
            curve = curve.part(0.0, (1.0 - 0.8 * line.arrow_length / speed).max(0.5));
            self.ink.arrowhead(tip, unit(tip - curve.end()), line.arrow_length, line.color);
        }
        self.points.clear();
        self.points.extend(curve.points(self.max_segments));
        if line.is_dashed {
            self.ink.dashed_line(&self.points, line.width, line.color);
        } else {
            self.ink.line(&self.points, line.width, line.color);
        }
    }
}

impl Pass<'_> {
    pub(super) fn paint_edges(&self, brush: &Brush) {
        let visible = self.camera.visible().expand(20.0);
        let mut arrows = Arrows::new(brush, brush.detail.visible_edges);
        let rewired = match self.state.gesture {
            Gesture::Wire { rewires: Some((edge, _)), .. } => Some(edge),
            _ => None,
        };
        for (edge, route) in self.graph.edges.iter().zip(&self.state.geometry.routes) {
            let Some(route) = route.as_ref().filter(|route| route.bounds.intersects(visible)) else { continue };
            let (curve, item) = (route.curve.map(|pos| self.camera.project(pos)), Item::Edge(edge.id));
            let mut line = brush.line_for(edge);
            if rewired == Some(edge.id) {
                line.color = line.color.gamma_multiply(0.25);
            }
            let is_selected = self.state.selection.contains(&item);
            let pulse = if edge.pulse > 0.0 { edge.pulse.min(1.0) } else { 0.0 };
            if is_selected || brush.hovered == Some(item) || pulse > 0.0 {
                let color = if is_selected { brush.theme.accent } else { line.color };
                let (color, width) = (color.gamma_multiply(0.22 + 0.2 * pulse), line.width + 6.0 * brush.zoom.min(1.0));
                arrows.add(curve, Line { color, width, is_dashed: false, arrow_length: 0.0 });
            }
            arrows.add(curve, line);
            if pulse > 0.0 && brush.detail.has_names {
                let (center, radius) = (curve.at(1.0 - pulse), line.width / 2.0 + 2.5 * brush.zoom);
                let rim =
                    (0..12).map(|step| center + Vec2::angled(step as f32 * std::f32::consts::TAU / 12.0) * radius);
                arrows.ink.convex(center, rim, brush.theme.text);
            }
            if brush.detail.has_labels && !route.label.contains(route.anchor) {
                let leader = [route.anchor, route.label.center()].map(|pos| self.camera.project(pos));
                arrows.ink.line(&leader, 1.0, line.color.gamma_multiply(0.7));
            }
        }
        arrows.ink.paint(&brush.painter);
    }

    pub(super) fn paint_labels(&self, brush: &Brush) {
        if !brush.detail.has_labels {
            return;
        }
        let visible = self.camera.visible();
        for (edge, route) in self.graph.edges.iter().zip(&self.state.geometry.routes) {
            if let Some(route) = route.as_ref().filter(|route| route.label.intersects(visible)) {
                let outline = self.outline(brush, Item::Edge(edge.id), brush.theme.border);
                brush.label(edge, self.camera.project_rect(route.label), outline);
            }
        }
    }

    /// The line that follows the pointer, and stays while the state at its end is being named.
    pub(super) fn paint_wire(&self, brush: &Brush) {
        let (fixed, loose, end) = match (&self.state.gesture, &self.state.prompt) {
            (Gesture::Wire { fixed, loose, rewires }, _) => (*fixed, *loose, rewires.map(|(_, end)| end)),
            (_, Some(Prompt::Search { purpose: Purpose::Extend(from) | Purpose::Connect(from), pos, .. })) => {
                (*from, *pos, None)
            }
            _ => return,
        };
        let Some(fixed) = self.state.geometry.rect_of(Item::Node(fixed)) else { return };
        let loose = self.drop_target(loose).map_or(Rect::from_pos(loose), |index| self.state.geometry.nodes[index]);
        let (from, to) = if end == Some(EdgeEnd::From) { (loose, fixed) } else { (fixed, loose) };
        let curve = if from == to {
            route::self_loop(from, 0)
        } else {
            Curve::arc(from.center(), to.center(), Vec2::ZERO).between(from, to)
        };
        let mut arrows = Arrows::new(brush, 1);
        let line = Line { color: brush.theme.accent, width: 2.0, is_dashed: false, arrow_length: 12.0 };
        arrows.add(curve.map(|pos| self.camera.project(pos)), line);
        arrows.ink.paint(&brush.painter);
    }
}

impl Brush {
    fn line_for(&self, edge: &Edge) -> Line {
        let (color, width) = match edge.heat.filter(|heat| !heat.is_nan()) {
            _ if edge.blocked.is_some() => (self.theme.border_strong.lerp_to_gamma(self.theme.muted, 0.5), 1.5),
            Some(heat) => (self.theme.heat(heat), 1.6 + 4.4 * heat.clamp(0.0, 1.0)),
            None => (self.theme.muted, 1.8),
        };
        let is_crowded = self.detail.visible_edges > 1200;
        Line {
            color,
            width: (width * self.zoom).max(1.0),
            is_dashed: edge.blocked.is_some() && self.detail.visible_edges < 600,
            arrow_length: if is_crowded { 0.0 } else { (9.0 + 1.3 * width) * self.zoom },
        }
    }

    fn label(&self, edge: &Edge, rect: Rect, outline: Stroke) {
        let Self { painter, theme, zoom, .. } = self;
        painter.rect(rect, measure::LABEL_HEIGHT / 2.0 * zoom, theme.panel, outline, StrokeKind::Inside);
        let inner = rect.shrink2(vec2((measure::LABEL_PADDING - 1.0) * zoom, 0.0));
        let (mut first_row, second_row) = inner.split_top_bottom_at_y(rect.top() + measure::LABEL_HEIGHT * zoom);
        let size = font_size(measure::LABEL_FONT, *zoom);
        let color = if edge.blocked.is_some() { theme.muted } else { theme.text };
        let mut align = Align2::CENTER_CENTER;
        if !edge.value.is_empty() {
            let value = text::paint(painter, first_row, Align2::RIGHT_CENTER, &edge.value, font::semibold(size), color);
            first_row.max.x = value.left() - 2.0 * zoom;
            align = Align2::LEFT_CENTER;
        }
        text::paint(painter, first_row, align, &edge.name, font::regular(size), color);
        if !edge.second_row().is_empty() {
            let color = if edge.blocked.is_some() { theme.warning } else { theme.muted };
            let (row, font) = (second_row.translate(vec2(0.0, -3.5 * zoom)), font_size(measure::FINE_FONT, *zoom));
            text::paint(painter, row, Align2::CENTER_CENTER, edge.second_row(), font::regular(font), color);
        }
    }
}
