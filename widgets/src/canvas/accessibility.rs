//! Tells assistive technology what is on the canvas, and where.

use egui::{Rect, Vec2, WidgetType};

use super::{CanvasFrame, CanvasGraph, CanvasItem};
use crate::input::accessibility::{self, MAX_EXPOSED};

impl<D: CanvasGraph> CanvasFrame<'_, D> {
    pub(super) fn expose_accessibility(&mut self) {
        accessibility::label(&self.response, WidgetType::Other, "Canvas");
        if !accessibility::is_on(&self.response) {
            return;
        }
        self.ui.ctx().accesskit_node_builder(self.response.id, |node| node.set_role(egui::accesskit::Role::Canvas));
        let has_labels = self.state.geometry.detail(&self.camera).has_labels;
        let sole = self.state.sole_selection();
        let mut counts = [0; 3];
        let (geometry, graph) = (&self.state.geometry, self.graph);
        let edge_rects = geometry.routes.iter().map(|route| match route {
            Some(route) if has_labels => route.label,
            Some(route) => Rect::from_center_size(route.anchor, Vec2::splat(8.0 / self.camera.zoom())),
            None => Rect::NOTHING,
        });
        let rects = geometry.nodes.iter().copied().chain(edge_rects).chain(geometry.notes.iter().copied());
        let visible = self.camera.visible();

        let mut requested = None;
        for (item, rect) in graph.items().zip(rects).filter(|(_, rect)| rect.is_finite() && rect.intersects(visible)) {
            let count = &mut counts[match item {
                CanvasItem::Node(_) => 0,
                CanvasItem::Edge(_) => 1,
                CanvasItem::Note(_) => 2,
            }];
            *count += 1;
            if *count > MAX_EXPOSED && sole != Some(item) {
                continue;
            }
            let Some(index) = geometry.index_of(item) else { continue };
            let (id, rect) = (self.response.id.with(item), self.camera.project_rect(rect));
            let (label, description) = match item {
                CanvasItem::Note(_) => (format!("Note {}", graph.notes()[index].text), String::new()),
                _ => graph.accessible_text(item, index),
            };
            if accessibility::expose_part(self.ui, id, rect, &label, self.state.selection.contains(&item)) {
                requested = Some(item);
            }
            self.ui.ctx().accesskit_node_builder(id, |node| node.set_description(description));
            self.expose_handles(item, index, sole == Some(item));
            if sole == Some(item) {
                let canvas = self.response.id;
                self.ui.ctx().accesskit_node_builder(canvas, |node| node.set_active_descendant(id.accesskit_id()));
            }
        }
        if let Some(item) = requested {
            self.state.select(item);
            self.response.request_focus();
        }
    }

    fn expose_handles(&self, item: CanvasItem, index: usize, is_selected: bool) {
        let handles = match (item, self.state.geometry.routes.get(index)) {
            (CanvasItem::Node(_), _) => D::handles(self, index, is_selected),
            (CanvasItem::Edge(_), Some(Some(route))) if is_selected => {
                let ends = [("Source handle".into(), route.curve.start()), ("Target handle".into(), route.curve.end())];
                let bend = route.bend_handle().filter(|_| self.graph.edge(index).name.is_some());
                ends.into_iter().chain(bend.map(|pos| ("Bend handle".into(), pos))).collect()
            }
            _ => Vec::new(),
        };
        for (place, (label, pos)) in handles.into_iter().enumerate() {
            let rect = Rect::from_center_size(self.camera.project(pos), Vec2::splat(10.0));
            accessibility::expose_part(self.ui, self.response.id.with((item, place)), rect, &label, false);
        }
    }
}

/// Joins the non-empty parts with `separator`.
pub fn joined(separator: &str, parts: &[&str]) -> String {
    parts.iter().filter(|part| !part.is_empty()).copied().collect::<Vec<_>>().join(separator)
}
