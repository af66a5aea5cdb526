//! Tells assistive technology what is on the canvas, and where.

use egui::{Rect, Vec2, WidgetType};

use super::{Item, Pass};
use crate::access::{self, MAX_EXPOSED};

impl Pass<'_> {
    pub(super) fn expose(&mut self) {
        access::label(&self.response, WidgetType::Other, "Canvas");
        if !access::is_on(&self.response) {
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
                Item::Node(_) => 0,
                Item::Edge(_) => 1,
                Item::Note(_) => 2,
            }];
            *count += 1;
            if *count > MAX_EXPOSED && sole != Some(item) {
                continue;
            }
            let Some(index) = geometry.index_of(item) else { continue };
            let (id, rect) = (self.response.id.with(item), self.camera.project_rect(rect));
            let (label, description) = self.words_for(item, index);
            if access::expose_part(self.ui, id, rect, &label, self.state.selection.contains(&item)) {
                requested = Some(item);
            }
            self.ui.ctx().accesskit_node_builder(id, |node| node.set_description(description));
            if sole == Some(item) {
                self.expose_handles(item, index);
                let canvas = self.response.id;
                self.ui.ctx().accesskit_node_builder(canvas, |node| node.set_active_descendant(id.accesskit_id()));
            }
        }
        if let Some(item) = requested {
            self.state.select(item);
            self.response.request_focus();
        }
    }

    /// The label of an item, and what else can be seen of it.
    fn words_for(&self, item: Item, index: usize) -> (String, String) {
        let sentences =
            |parts: &[&str]| parts.iter().filter(|part| !part.is_empty()).copied().collect::<Vec<_>>().join(". ");
        match item {
            Item::Node(_) => {
                let node = &self.graph.nodes[index];
                let start = if node.is_start { "Start" } else { "" };
                let end = if node.is_end { "End" } else { "" };
                let problem = node.problem.as_ref().map_or("", |(_, message)| message);
                let description = sentences(&[start, end, &node.tags.join(", "), &node.caption, &node.badge, problem]);
                (format!("State {}", node.name), description)
            }
            Item::Edge(_) => {
                let edge = &self.graph.edges[index];
                let comma = if edge.value.is_empty() { "" } else { ", " };
                let ends = format!("From {} to {}", self.node_name(edge.from), self.node_name(edge.to));
                let description = sentences(&[&ends, edge.second_row()]);
                (format!("Transition {}{comma}{}", edge.name, edge.value), description)
            }
            Item::Note(_) => (format!("Note {}", self.graph.notes[index].text), String::new()),
        }
    }

    fn expose_handles(&self, item: Item, index: usize) {
        let geometry = &self.state.geometry;
        let handles = match (item, geometry.routes.get(index)) {
            (Item::Node(_), _) => vec![("Connection handle", geometry.nodes[index].right_center())],
            (Item::Edge(_), Some(Some(route))) => {
                vec![("Source handle", route.curve.start()), ("Target handle", route.curve.end())]
            }
            _ => Vec::new(),
        };
        for (label, pos) in handles {
            let rect = Rect::from_center_size(self.camera.project(pos), Vec2::splat(10.0));
            access::expose_part(self.ui, self.response.id.with(label), rect, label, false);
        }
    }
}
