//! Labels on the stage: names, speech, and the names of shapes.

use egui::{Align2, Color32, FontId, Painter, Rect, Vec2, pos2, vec2};

use super::paint_figures::VisibleFigure;
use super::{ShapeKind, Stage2dFrame, StageItem, StageShape};
use crate::paint::bubble;
use crate::paint::occupancy::Occupancy;
use crate::theme::font;
use crate::{Theme, text};

const MAX_NAMES: usize = 40;
const MAX_BUBBLES: usize = 12;
/// A shape that is smaller on screen has no label.
const LEAST_LABELLED: Vec2 = vec2(24.0, 14.0);

/// Which figures get labels first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum LabelPriority {
    /// The user, or a figure that is selected or pointed at.
    Prominent,
    Named,
    Speaking,
}

/// Places labels so that none overlaps another or leaves the stage.
struct LabelPlacer {
    taken: Occupancy,
    screen: Rect,
}

impl LabelPlacer {
    fn paint_name(&mut self, painter: &Painter, body: Rect, name: &str, font: FontId, color: Color32) {
        let galley = text::line(painter, name, font, 120.0);
        let sides = [Vec2::DOWN, Vec2::UP, Vec2::RIGHT, Vec2::LEFT];
        if let Some(rect) = self.beside(body, galley.size() + vec2(6.0, 1.0), &sides) {
            painter.rect_filled(rect, 4.0, Theme::of(painter.ctx()).ground.gamma_multiply(0.7));
            text::place(painter, rect.center(), Align2::CENTER_CENTER, galley, color);
        }
    }

    fn paint_bubble(&mut self, painter: &Painter, body: Rect, speech: &str) {
        let galley = text::wrapped(painter, speech, font::regular(11.0), 140.0, 3);
        let Some(rect) = self.beside(body, galley.size() + vec2(14.0, 12.0), &[Vec2::UP, Vec2::DOWN]) else { return };
        bubble::paint(painter, rect.shrink2(vec2(0.0, 2.0)), body.center(), galley);
    }

    /// Tries each side of `owner` in turn.
    fn beside(&mut self, owner: Rect, size: Vec2, sides: &[Vec2]) -> Option<Rect> {
        let inside = self.screen.shrink2(size / 2.0 + Vec2::splat(2.0));
        let place = |&side: &Vec2| {
            let center = owner.center() + side * (owner.size() + size) / 2.0;
            Rect::from_center_size(center.max(inside.min).min(inside.max), size)
        };
        self.taken.claim(sides.iter().map(place).filter(|rect| !rect.contains(owner.center())))
    }
}

impl Stage2dFrame<'_> {
    pub(super) fn paint_names(
        &self,
        painter: &Painter,
        theme: &Theme,
        seen: &[VisibleFigure<'_>],
        hovered: Option<StageItem>,
    ) {
        let mut room = LabelPlacer { taken: Occupancy::default(), screen: self.camera.screen };
        let rank = |seen: &VisibleFigure<'_>| match seen.figure {
            figure if hovered == Some(StageItem::Figure(figure.id)) || seen.is_selected || figure.is_user => {
                Some(LabelPriority::Prominent)
            }
            figure if figure.is_named => Some(LabelPriority::Named),
            figure if !figure.speech.is_empty() => Some(LabelPriority::Speaking),
            _ => None,
        };
        let mut notable: Vec<_> = seen.iter().filter_map(|seen| Some((rank(seen)?, seen))).collect();
        notable.sort_by_key(|&(rank, _)| rank);
        notable.truncate(MAX_NAMES);
        let body = |seen: &VisibleFigure<'_>| {
            Rect::from_center_size(seen.pos, Vec2::splat(2.0 * self.figure_radius().max(6.0) + 9.0))
        };
        for (_, seen) in notable.iter().filter(|&&(rank, _)| rank == LabelPriority::Prominent) {
            room.taken.insert(body(seen).shrink(5.0));
        }

        // Room goes first to the names that matter most, then to speech, then to the other names.
        for (_, seen) in notable.iter().filter(|&&(rank, _)| rank == LabelPriority::Prominent) {
            let name = if seen.figure.is_user { "You" } else { seen.figure.name };
            room.paint_name(painter, body(seen), name, font::semibold(11.0), theme.text);
        }
        // A small stage has room for few bubbles before they hide the people.
        let bubbles = ((self.camera.screen.area() / 30_000.0) as usize).clamp(1, MAX_BUBBLES);
        for (_, seen) in notable.iter().filter(|(_, seen)| !seen.figure.speech.is_empty()).take(bubbles) {
            room.paint_bubble(painter, body(seen), seen.figure.speech);
        }
        for (_, seen) in notable.iter().filter(|&&(rank, _)| rank == LabelPriority::Named) {
            room.paint_name(painter, body(seen), seen.figure.name, font::regular(11.0), theme.muted);
        }
        let may_fit = |shape: &StageShape<'_>| {
            let size_m = self.shown(StageItem::Shape(shape.id), shape.placement).size_m;
            shape.kind == ShapeKind::Point || (size_m * self.camera.zoom()).length_sq() >= LEAST_LABELLED.length_sq()
        };
        for shape in self.scene.shapes.iter().filter(|shape| !shape.label.is_empty() && may_fit(shape)) {
            self.paint_shape_label(painter, theme, shape, &mut room);
        }
    }

    /// A label goes inside its shape, and only if it fits. A point has its label beside it.
    fn paint_shape_label(&self, painter: &Painter, theme: &Theme, shape: &StageShape<'_>, room: &mut LabelPlacer) {
        let rect = self.shape_rect(shape);
        if shape.kind == ShapeKind::Point {
            return room.paint_name(painter, rect, shape.label, font::regular(10.5), theme.muted);
        }
        if rect.height() < LEAST_LABELLED.y
            || rect.width() < LEAST_LABELLED.x
            || !self.camera.screen.contains(rect.center())
        {
            return;
        }
        let galley = text::line(painter, shape.label, font::regular(10.5), f32::INFINITY);
        let is_solid = matches!(shape.kind, ShapeKind::Wall | ShapeKind::Object);
        let top = if is_solid { rect.center().y } else { (rect.top() + 12.0).min(rect.center().y) };
        let size = galley.size() + vec2(4.0, 0.0);
        let places =
            [0.0, 0.3, 1.0].map(|t| Rect::from_center_size(pos2(rect.center().x, top).lerp(rect.center(), t), size));
        let placement = self.shown(StageItem::Shape(shape.id), shape.placement);
        let is_inside = |pos| placement.contains(shape.outline, self.camera.unproject(pos), 0.0);
        let fits = |place: &Rect| {
            let corners = [place.left_top(), place.right_top(), place.left_bottom(), place.right_bottom()];
            corners.into_iter().all(is_inside) && self.camera.screen.contains_rect(*place)
        };
        if let Some(place) = room.taken.claim(places.into_iter().filter(fits)) {
            let color = if is_solid { theme.text.gamma_multiply(0.75) } else { theme.muted };
            text::place(painter, place.center(), Align2::CENTER_CENTER, galley, color);
        }
    }

    pub(super) fn shape_rect(&self, shape: &StageShape<'_>) -> Rect {
        Rect::from_points(
            &self.perimeter_on_screen(self.shown(StageItem::Shape(shape.id), shape.placement), shape.outline),
        )
    }
}
