//! Paints people from above, with less detail the smaller and the more they are.

use std::f32::consts::TAU;

use egui::{Color32, Mesh, Painter, Pos2, Rect, Stroke, Vec2};

use super::{Outline, ShapeTransform, Stage2dFrame, StageFigure, StageItem, ViewCone};
use crate::Theme;
use crate::input::pan_zoom::sanitize_pos;
use crate::paint::batch::{ShapeBatch, unit};
use crate::paint::dots;

/// With more than this in view, people are dots.
const MAX_DETAILED: usize = 500;

/// A figure in view.
#[derive(Clone, Copy)]
pub(super) struct VisibleFigure<'a> {
    pub figure: &'a StageFigure<'a>,
    pub pos: Pos2,
    facing: Vec2,
    pub is_selected: bool,
}

impl<'a> Stage2dFrame<'a> {
    pub(super) fn figures_in_view(&self) -> impl Iterator<Item = VisibleFigure<'a>> + Clone {
        let screen = self.camera.screen.expand(self.figure_radius());
        self.scene.figures.iter().map(|figure| self.see(figure)).filter(move |seen| screen.contains(seen.pos))
    }

    fn see(&self, figure: &'a StageFigure<'a>) -> VisibleFigure<'a> {
        let item = StageItem::Figure(figure.id);
        let (pos_m, facing) = match self.preview {
            Some((previewed, placement)) if previewed == item => {
                (placement.center_m, Vec2::angled(placement.rotation_rad))
            }
            _ => (figure.pos_m, figure.facing),
        };
        let (pos, is_selected) = (self.camera.project(sanitize_pos(pos_m)), self.state.selection == Some(item));
        VisibleFigure { figure, pos, facing, is_selected }
    }

    pub(super) fn paint_figures(
        &self,
        painter: &Painter,
        theme: &Theme,
        seen: &[VisibleFigure<'_>],
        hovered: Option<StageItem>,
    ) {
        let selected =
            self.scene.figures.iter().find(|figure| self.state.selection == Some(StageItem::Figure(figure.id)));
        for (field, opacity) in [(self.scene.view_field, 0.13), (self.scene.attention_field, 0.17)] {
            if let Some((figure, field)) = selected.zip(field) {
                self.paint_field(painter, self.see(figure), field, theme.accent.gamma_multiply(opacity));
            }
        }

        let radius = self.figure_radius();
        let is_detailed = radius >= 4.0 && seen.len() <= MAX_DETAILED;
        let mut batch = ShapeBatch::new(painter);
        self.add_lines(&mut batch, theme, seen, is_detailed);
        let stands_out = |seen: &VisibleFigure<'_>| {
            seen.is_selected || seen.figure.is_user || hovered == Some(StageItem::Figure(seen.figure.id))
        };
        let circle: [Vec2; 16] = std::array::from_fn(|step| Vec2::angled(step as f32 * TAU / 16.0));
        let crowd = seen.iter().filter(|seen| !stands_out(seen));
        if is_detailed {
            crowd.for_each(|seen| add_person(&mut batch, &circle, seen, radius, seen.color(theme), theme));
            batch.paint(painter);
        } else {
            batch.paint(painter);
            dots::paint(painter, (radius * 0.8).max(0.85), seen.len(), crowd.map(|seen| (seen.pos, seen.color(theme))));
        }

        let radius = radius.max(6.0);
        for seen in seen.iter().filter(|seen| stands_out(seen)) {
            let ring = if seen.figure.is_user && !seen.is_selected { theme.text } else { theme.accent };
            let stroke = Stroke::new(1.5, ring.gamma_multiply(if seen.is_selected { 1.0 } else { 0.55 }));
            painter.circle(seen.pos, radius + 3.5, ring.gamma_multiply(0.12), stroke);
            let mut batch = ShapeBatch::new(painter);
            add_person(&mut batch, &circle, seen, radius, seen.color(theme), theme);
            batch.paint(painter);
        }
    }

    fn add_lines(&self, batch: &mut ShapeBatch, theme: &Theme, seen: &[VisibleFigure<'_>], is_detailed: bool) {
        for seen in seen.iter().filter(|seen| is_detailed || seen.is_selected) {
            if let Some(target_m) = seen.figure.attends_to_m {
                let line = [seen.pos, self.camera.project(sanitize_pos(target_m))];
                if seen.is_selected {
                    batch.dashed_line(&line, 1.5, theme.accent);
                } else {
                    batch.line(&line, 1.0, theme.muted.gamma_multiply(0.3));
                }
            }
        }
        let clearance = self.figure_radius() + 3.0;
        for relation in self.scene.relations {
            let [from, to] = [relation.from_m, relation.to_m].map(|pos_m| self.camera.project(sanitize_pos(pos_m)));
            if from.distance(to) > 2.0 * clearance + 7.0 && Rect::from_two_pos(from, to).intersects(self.camera.screen)
            {
                // Set to one side, so that what two people feel about each other makes two arrows.
                let along = unit(to - from);
                let (from, to) = (from + along.rot90() * 2.5, to + along.rot90() * 2.5);
                batch.line(&[from + along * clearance, to - along * (clearance + 5.0)], 1.5, relation.color);
                batch.arrowhead(to - along * clearance, along, 7.0, relation.color);
            }
        }
    }

    fn paint_field(&self, painter: &Painter, seen: VisibleFigure<'_>, field: ViewCone, color: Color32) {
        const STEPS: u32 = 160;
        if !(field.angle_rad > 0.0 && field.reach_m > 0.0) {
            return;
        }
        let (angle, reach) = (field.angle_rad.min(TAU), (field.reach_m * self.camera.zoom()).min(1.0e5));
        let spoke = |step: u32| Vec2::angled(seen.facing_rad() + angle * (step as f32 / STEPS as f32 - 0.5));
        let barriers = self.sight_barriers(seen.pos, reach);
        let clear =
            |along: Vec2| barriers.iter().filter_map(|&side| distance_to(seen.pos, along, side)).fold(reach, f32::min);
        let arc: Vec<_> = (0..=STEPS).map(spoke).map(|along| seen.pos + along * clear(along)).collect();
        // A triangle fan, because a sector of more than half a turn is not convex.
        let mut fan = Mesh::default();
        fan.colored_vertex(seen.pos, color.gamma_multiply(1.5));
        arc.iter()
            .for_each(|&pos| fan.colored_vertex(pos, color.gamma_multiply(1.5 - 0.9 * pos.distance(seen.pos) / reach)));
        (1..=STEPS).for_each(|step| fan.add_triangle(0, step, step + 1));
        painter.add(fan);
        let edge = arc.into_iter().chain((angle < TAU).then_some(seen.pos)).collect();
        painter.add(egui::Shape::closed_line(edge, Stroke::new(1.0, color.gamma_multiply(1.5))));
    }

    /// The sides of the ground, and of the walls near a point, on screen.
    fn sight_barriers(&self, pos: Pos2, reach: f32) -> Vec<[Pos2; 2]> {
        let is_near = |placement: ShapeTransform| {
            self.camera.project(placement.center_m).distance(pos)
                < reach + placement.size_m.length() * self.camera.zoom()
        };
        let walls = self.scene.shapes.iter().filter(|shape| shape.blocks_sight && is_near(shape.placement));
        let ground =
            ShapeTransform { center_m: self.ground_m.center(), size_m: self.ground_m.size(), rotation_rad: 0.0 };
        let outlines =
            walls.map(|wall| (wall.placement.sanitized(), wall.outline)).chain([(ground, Outline::Rectangle)]);
        let sides =
            |corners: Vec<Pos2>| (0..corners.len()).map(move |at| [corners[at], corners[(at + 1) % corners.len()]]);
        outlines.flat_map(|(placement, outline)| sides(self.perimeter_on_screen(placement, outline))).collect()
    }
}

/// How far a ray along a unit vector goes before it meets a segment.
fn distance_to(from: Pos2, along: Vec2, [start, end]: [Pos2; 2]) -> Option<f32> {
    let (offset, side) = (start - from, end - start);
    let across = along.rot90().dot(side);
    let (distance, share) = (offset.rot90().dot(side) / across, offset.rot90().dot(along) / across);
    (distance > 0.0 && (0.0..=1.0).contains(&share)).then_some(distance)
}

impl VisibleFigure<'_> {
    fn facing_rad(&self) -> f32 {
        if self.facing.is_finite() { self.facing.angle() } else { 0.0 }
    }

    fn color(&self, theme: &Theme) -> Color32 {
        let plain = match self.figure {
            StageFigure { is_user: true, .. } => theme.text,
            _ if self.is_selected => theme.accent,
            _ => theme.figure,
        };
        let opacity = self.figure.opacity.filter(|opacity| !opacity.is_nan()).unwrap_or(1.0);
        let color = self.figure.tint.unwrap_or(plain);
        if opacity >= 1.0 { color } else { color.gamma_multiply(opacity.max(0.0)) }
    }
}

/// Shoulders, a head a little in front of them, and a nose.
fn add_person(
    batch: &mut ShapeBatch,
    circle: &[Vec2],
    seen: &VisibleFigure<'_>,
    radius: f32,
    color: Color32,
    theme: &Theme,
) {
    let forward = Vec2::angled(seen.facing_rad()) * radius;
    let mut ellipse = |ahead: f32, depth: f32, breadth: f32, color| {
        let center = seen.pos + forward * ahead;
        let rim = circle.iter().map(|spoke| center + forward * spoke.x * depth + forward.rot90() * spoke.y * breadth);
        batch.convex(center, rim, color);
    };
    let opacity = f32::from(color.a()) / 255.0;
    let head = color.lerp_to_gamma(theme.knob.gamma_multiply(opacity), 0.45);
    ellipse(-0.12, 0.52, 1.0, color);
    ellipse(0.12, 0.56, 0.56, theme.shadow.gamma_multiply(opacity));
    ellipse(0.62, 0.3, 0.17, if theme.is_dark { head } else { color });
    ellipse(0.12, 0.45, 0.45, head);
}
