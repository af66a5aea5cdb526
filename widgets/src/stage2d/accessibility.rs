//! Tells assistive technology who and what is on the stage, and where.

use egui::{Rect, Vec2, WidgetType};

use super::gesture::DragHandle;
use super::paint_figures::VisibleFigure;
use super::{Stage2dFrame, StageItem, StageMode};
use crate::input::accessibility::{self, MAX_EXPOSED};

impl Stage2dFrame<'_> {
    pub(super) fn expose_accessibility(&mut self) {
        accessibility::label(&self.response, WidgetType::Other, "Stage");
        if !accessibility::is_on(&self.response) {
            return;
        }
        let size = Vec2::splat(2.0 * self.figure_radius().max(4.0));
        let is_notable = |seen: &VisibleFigure<'_>| seen.is_selected || seen.figure.is_user || seen.figure.is_named;
        let seen = self.figures_in_view();
        let mut notable: Vec<_> = seen.clone().filter(is_notable).collect();
        notable.sort_by_key(|seen| !(seen.is_selected || seen.figure.is_user));
        let figures = notable.into_iter().chain(seen.filter(|seen| !is_notable(seen))).take(MAX_EXPOSED).map(|seen| {
            let label = if seen.figure.is_user { "You".to_owned() } else { format!("Character {}", seen.figure.name) };
            (StageItem::Figure(seen.figure.id), Rect::from_center_size(seen.pos, size), label)
        });
        let shapes = self.scene.shapes.iter().map(|shape| (shape, self.shape_rect(shape)));
        let shapes =
            shapes.filter(|(_, rect)| rect.intersects(self.camera.screen)).take(MAX_EXPOSED).map(|(shape, rect)| {
                (StageItem::Shape(shape.id), rect, format!("{:?} {}", shape.kind, shape.label).trim_end().to_owned())
            });

        let mut requested = None;
        for (item, rect, label) in shapes.chain(figures) {
            if accessibility::expose_part(
                self.ui,
                self.response.id.with(item),
                rect,
                &label,
                self.state.selection == Some(item),
            ) {
                requested = Some(item);
            }
        }
        for (index, (handle_kind, pos)) in self.handles().into_iter().enumerate() {
            let label = if handle_kind == DragHandle::Turn {
                "Turn handle".to_owned()
            } else {
                format!("Resize handle {index}")
            };
            let rect = Rect::from_center_size(pos, Vec2::splat(10.0));
            accessibility::expose_part(self.ui, self.response.id.with(index), rect, &label, false);
        }
        if self.scene.route_m.len() > 1 {
            let length_m: f32 = self.scene.route_m.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
            let (rect, label) = (Rect::from_points(&self.route_on_screen()), format!("Route of {length_m:.0} m"));
            accessibility::expose_part(self.ui, self.response.id.with("route"), rect, &label, false);
        }
        self.expose_queues();
        match (self.mode, requested) {
            (StageMode::Live, Some(StageItem::Figure(id))) => self.click_figure(id),
            (StageMode::Edit, Some(_)) => self.select(requested),
            _ => {}
        }
    }
}
