//! The words of the stage: names, speech and labels on screen, and the same for assistive technology.

use egui::{Align2, Painter, Rect, Stroke, StrokeKind, Vec2, WidgetType, vec2};

use super::gesture::Grip;
use super::paint_figures::Seen;
use super::{Action, Mode, Pass, Shape, ShapeKind, Thing};
use crate::access::{self, MAX_EXPOSED};
use crate::occupancy::Occupancy;
use crate::theme::font;
use crate::{Theme, text};

const MAX_NAMES: usize = 40;
const MAX_BUBBLES: usize = 12;

/// Hands out room for text, so that none of it overlaps or leaves the stage.
struct Room {
    taken: Occupancy,
    screen: Rect,
}

impl Room {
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

impl Pass<'_> {
    pub(super) fn paint_names(&self, painter: &Painter, theme: &Theme, hovered: Option<Thing>) {
        let mut room = Room { taken: Occupancy::default(), screen: self.camera.screen };
        let rank = |seen: &Seen<'_>| match seen.figure {
            figure if hovered == Some(Thing::Figure(figure.id)) || seen.is_selected || figure.is_user => Some(0),
            figure if figure.is_named => Some(1),
            figure if !figure.speech.is_empty() => Some(2),
            _ => None,
        };
        let mut notable: Vec<_> = self.figures_in_view().filter_map(|seen| Some((rank(&seen)?, seen))).collect();
        notable.sort_by_key(|&(rank, _)| rank);
        notable.truncate(MAX_NAMES);
        let body =
            |seen: &Seen<'_>| Rect::from_center_size(seen.pos, Vec2::splat(2.0 * self.figure_radius().max(6.0) + 9.0));
        for (_, seen) in notable.iter().filter(|&&(rank, _)| rank == 0) {
            room.taken.insert(body(seen).shrink(5.0));
        }

        for (rank, seen) in notable.iter().filter(|&&(rank, _)| rank < 2) {
            let name = if seen.figure.is_user { "You" } else { seen.figure.name };
            let (font, color) =
                if *rank == 0 { (font::semibold(11.0), theme.text) } else { (font::regular(11.0), theme.muted) };
            let galley = text::line(painter, name, font, 120.0);
            let sides = [Vec2::DOWN, Vec2::UP, Vec2::RIGHT, Vec2::LEFT];
            if let Some(rect) = room.beside(body(seen), galley.size() + vec2(6.0, 1.0), &sides) {
                painter.rect_filled(rect, 4.0, theme.ground.gamma_multiply(0.7));
                text::place(painter, rect.center(), Align2::CENTER_CENTER, galley, color);
            }
        }
        // A small stage has room for few bubbles before they hide the people.
        let bubbles = ((self.camera.screen.area() / 30_000.0) as usize).clamp(1, MAX_BUBBLES);
        for (_, seen) in notable.iter().filter(|(_, seen)| !seen.figure.speech.is_empty()).take(bubbles) {
            let galley = text::wrapped(painter, seen.figure.speech, font::regular(11.0), 140.0, 3);
            let Some(rect) = room.beside(body(seen), galley.size() + vec2(14.0, 12.0), &[Vec2::UP]) else { continue };
            let bubble = rect.with_max_y(rect.bottom() - 4.0);
            painter.rect(bubble, 7.0, theme.popup, Stroke::new(1.0, theme.border_strong), StrokeKind::Inside);
            let root = bubble.shrink2(vec2(9.0, 1.5)).clamp(seen.pos);
            let tail = vec![root - vec2(4.0, 0.0), root + vec2(4.0, 0.0), root + vec2(0.0, 7.0)];
            painter.add(egui::Shape::convex_polygon(tail.clone(), theme.popup, Stroke::NONE));
            painter
                .line(vec![tail[0] + Vec2::DOWN, tail[2], tail[1] + Vec2::DOWN], Stroke::new(1.0, theme.border_strong));
            text::place(painter, bubble.center(), Align2::CENTER_CENTER, galley, theme.text);
        }
        for shape in self.scene.shapes.iter().filter(|shape| !shape.label.is_empty()) {
            self.paint_shape_label(painter, theme, shape, &mut room);
        }
    }

    /// A label goes inside its shape, and only if it fits.
    fn paint_shape_label(&self, painter: &Painter, theme: &Theme, shape: &Shape<'_>, room: &mut Room) {
        let rect = self.shape_rect(shape);
        if rect.height() < 14.0 || rect.width() < 24.0 || !self.camera.screen.contains(rect.center()) {
            return;
        }
        let galley = text::line(painter, shape.label, font::regular(10.5), f32::INFINITY);
        let is_solid = matches!(shape.kind, ShapeKind::Wall | ShapeKind::Object);
        let high = rect.center() - vec2(0.0, (rect.height() / 2.0 - 12.0).max(0.0));
        let centers = if is_solid { [rect.center(); 2] } else { [high, rect.center()] };
        let places = centers.map(|center| Rect::from_center_size(center, galley.size() + vec2(4.0, 0.0)));
        let fits = |place: &Rect| rect.contains_rect(*place) && self.camera.screen.contains_rect(*place);
        if let Some(place) = room.taken.claim(places.into_iter().filter(fits)) {
            let color = if is_solid { theme.text.gamma_multiply(0.75) } else { theme.muted };
            text::place(painter, place.center(), Align2::CENTER_CENTER, galley, color);
        }
    }

    fn shape_rect(&self, shape: &Shape<'_>) -> Rect {
        Rect::from_points(&self.perimeter_on_screen(self.shown(Thing::Shape(shape.id), shape.placement), shape.outline))
    }

    pub(super) fn expose(&mut self) {
        access::label(&self.response, WidgetType::Other, "Stage");
        if !access::is_on(&self.response) {
            return;
        }
        let size = Vec2::splat(2.0 * self.figure_radius().max(4.0));
        let is_notable = |seen: &Seen<'_>| seen.is_selected || seen.figure.is_user || seen.figure.is_named;
        let seen = self.figures_in_view();
        let mut notable: Vec<_> = seen.clone().filter(is_notable).collect();
        notable.sort_by_key(|seen| !(seen.is_selected || seen.figure.is_user));
        let figures = notable.into_iter().chain(seen.filter(|seen| !is_notable(seen))).take(MAX_EXPOSED).map(|seen| {
            let label = if seen.figure.is_user { "You".to_owned() } else { format!("Character {}", seen.figure.name) };
            (Thing::Figure(seen.figure.id), Rect::from_center_size(seen.pos, size), label)
        });
        let shapes = self.scene.shapes.iter().map(|shape| (shape, self.shape_rect(shape)));
        let shapes =
            shapes.filter(|(_, rect)| rect.intersects(self.camera.screen)).take(MAX_EXPOSED).map(|(shape, rect)| {
                (Thing::Shape(shape.id), rect, format!("{:?} {}", shape.kind, shape.label).trim_end().to_owned())
            });

        let mut requested = None;
        for (thing, rect, label) in shapes.chain(figures) {
            if access::expose_part(
                self.ui,
                self.response.id.with(thing),
                rect,
                &label,
                self.state.selection == Some(thing),
            ) {
                requested = Some(thing);
            }
        }
        for (index, (grip, pos)) in self.handles().into_iter().enumerate() {
            let label = if grip == Grip::Turn { "Turn handle".to_owned() } else { format!("Resize handle {index}") };
            let rect = Rect::from_center_size(pos, Vec2::splat(10.0));
            access::expose_part(self.ui, self.response.id.with(index), rect, &label, false);
        }
        match (self.mode, requested) {
            (Mode::Live, Some(Thing::Figure(id))) if self.user().is_none_or(|user| user.id != id) => {
                self.state.selection = requested;
                self.actions.push(Action::ClickFigure(id));
            }
            (Mode::Edit, Some(_)) => self.select(requested),
            _ => {}
        }
    }
}
