//! Tells assistive technology who and what is on the stage, and where.

use egui::{Rect, Vec2, WidgetType};

use super::gesture::Grip;
use super::paint_figures::Seen;
use super::{Mode, Pass, Thing};
use crate::access::{self, MAX_EXPOSED};

impl Pass<'_> {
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
            (Mode::Live, Some(Thing::Figure(id))) => self.click_figure(id),
            (Mode::Edit, Some(_)) => self.select(requested),
            _ => {}
        }
    }
}
