//! The cached layout of the graph in canvas units, and hit testing.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use egui::{Context, Pos2, Rect, Vec2, vec2};

use super::hit::CanvasHit;
use super::measure::TextMeasurer;
use super::shapes::{EdgeRoute, GraphShapes, ZoomDetail};
use super::{CanvasFrame, CanvasGraph, CanvasItem, EdgeEnd, Note};
use crate::input::pan_zoom::{Camera2d, sanitize_pos};

/// How near the pointer must come to a line or a handle, in screen points.
pub const REACH: f32 = 8.0;
/// Below this zoom, edges cannot be connected with the pointer.
pub const MIN_HANDLE_ZOOM: f32 = 0.3;

/// The shapes of a graph, in the order of its lists. Cached until their inputs change.
#[derive(Default)]
pub struct Geometry {
    pub nodes: Vec<Rect>,
    pub boxes: Vec<(usize, Rect)>,
    pub routes: Vec<Option<EdgeRoute>>,
    pub notes: Vec<Rect>,
    pub bounds: Option<Rect>,
    indexes: HashMap<CanvasItem, usize>,
    /// The minimum zoom for all labels, and for node names.
    pub min_zooms: (f32, f32),
    fingerprint: u64,
    measurer: TextMeasurer,
}

impl Geometry {
    /// Lays the graph out, with some items displaced by a drag. Returns whether anything had changed.
    pub fn update<D: CanvasGraph>(
        &mut self,
        ctx: &Context,
        graph: &D,
        displaced: Option<(&BTreeSet<CanvasItem>, Vec2)>,
    ) -> bool {
        let offset = |is_carried: &dyn Fn(&BTreeSet<CanvasItem>) -> bool| match displaced {
            Some((items, offset)) if is_carried(items) => offset,
            _ => Vec2::ZERO,
        };
        let node_centre = |index| sanitize_pos(graph.node(index).pos) + offset(&|items| graph.is_carried(index, items));
        let note_centre =
            |note: &Note| sanitize_pos(note.pos) + offset(&|items| items.contains(&CanvasItem::Note(note.id)));
        let fingerprint = fingerprint(graph, node_centre, note_centre);
        if std::mem::replace(&mut self.fingerprint, fingerprint) == fingerprint {
            return false;
        }

        let note_rect = |note: &Note| Rect::from_center_size(note_centre(note), self.measurer.note(ctx, note));
        self.notes = graph.notes().iter().map(note_rect).collect();
        let centres: Vec<_> = (0..graph.node_count()).map(node_centre).collect();
        let GraphShapes { nodes, boxes, routes, bounds } = graph.shapes(ctx, &mut self.measurer, &centres, &self.notes);
        self.bounds = self.notes.iter().copied().chain(bounds).reduce(Rect::union);
        self.min_zooms = D::min_zooms(nodes.len() + routes.len() > 500);
        (self.nodes, self.boxes, self.routes) = (nodes, boxes, routes);

        let positions = (0..self.nodes.len()).chain(0..self.routes.len()).chain(0..self.notes.len());
        self.indexes.clear();
        self.indexes.extend(graph.items().zip(positions));
        true
    }

    /// The item's position in its list.
    pub fn index_of(&self, item: CanvasItem) -> Option<usize> {
        self.indexes.get(&item).copied()
    }

    pub(crate) fn route_of(&self, edge: u64) -> Option<&EdgeRoute> {
        self.routes[self.index_of(CanvasItem::Edge(edge))?].as_ref()
    }

    /// The rectangle of a node, a note, or an edge's label. `None` if it is hidden.
    pub(crate) fn rect_of(&self, item: CanvasItem) -> Option<Rect> {
        match item {
            CanvasItem::Node(_) => Some(self.nodes[self.index_of(item)?]).filter(Rect::is_finite),
            CanvasItem::Note(_) => Some(self.notes[self.index_of(item)?]),
            CanvasItem::Edge(id) => Some(self.route_of(id)?.label),
        }
    }

    /// `pos`, or else the first place below it where a new node would cover no other.
    pub(crate) fn free_place_near(&self, pos: Pos2, size: Vec2) -> Pos2 {
        let is_free = |pos: &Pos2| {
            let wanted = Rect::from_center_size(*pos, size);
            self.nodes.iter().chain(&self.notes).all(|taken| !taken.intersects(wanted))
        };
        (0..40).map(|step| pos + vec2(0.0, step as f32 * 60.0)).find(is_free).unwrap_or(pos)
    }

    pub fn detail(&self, camera: &Camera2d) -> ZoomDetail {
        let visible = camera.visible();
        let routes = self.routes.iter().flatten().filter(|route| route.bounds.intersects(visible));
        let labels = routes.clone().filter(|route| route.label.intersects(visible)).count();
        let names = self.nodes.iter().filter(|rect| rect.intersects(visible)).count();
        // The zoom decides, so that text does not flicker during a pan. The counts only guard against very dense
        // graphs.
        let (label_zoom, name_zoom) = self.min_zooms;
        ZoomDetail {
            has_labels: camera.zoom() >= label_zoom && labels <= 1000,
            has_names: camera.zoom() >= name_zoom && names <= 1200,
            visible_edges: routes.count(),
        }
    }

    /// The index of the topmost node within `margin` of a point.
    pub(crate) fn node_at(&self, pos: Pos2, margin: f32) -> Option<usize> {
        let within = |margin| self.nodes.iter().rposition(|rect| rect.expand(margin).contains(pos));
        within(0.0).or_else(|| within(margin))
    }

    /// A node's whole shape, where its rectangle is only the title of a box.
    pub(crate) fn outline_of(&self, node: usize) -> Rect {
        self.boxes.iter().find(|&&(index, _)| index == node).map_or(self.nodes[node], |&(_, rect)| rect)
    }

    /// The nodes whose boxes hold a point, from the innermost.
    pub(crate) fn boxes_at(&self, pos: Pos2) -> impl Iterator<Item = usize> {
        self.boxes.iter().rev().filter(move |(_, rect)| rect.contains(pos)).map(|&(index, _)| index)
    }

    pub(crate) fn box_rim_at(&self, pos: Pos2, reach: f32) -> Option<usize> {
        self.boxes.iter().rfind(|(_, rect)| rect.signed_distance_to_pos(pos).abs() <= reach).map(|&(index, _)| index)
    }

    fn nearest_curve(&self, pos: Pos2, reach: f32) -> Option<usize> {
        let distance = |(index, route): (usize, &Option<EdgeRoute>)| {
            let route = route.as_ref().filter(|route| route.bounds.expand(reach).contains(pos))?;
            Some((index, route.curve.distance_to(pos))).filter(|&(_, distance)| distance <= reach)
        };
        self.routes.iter().enumerate().filter_map(distance).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }
}

impl<D: CanvasGraph> CanvasFrame<'_, D> {
    pub(super) fn hit(&self, pos_on_screen: Pos2) -> Option<CanvasHit> {
        let (pos, geometry) = (self.camera.unproject(pos_on_screen), &self.state.geometry);
        let reach = REACH / self.camera.zoom();
        let handle = || {
            let CanvasItem::Edge(id) = self.state.sole_selection()? else { return None };
            let curve = geometry.route_of(id).filter(|_| self.camera.zoom() >= MIN_HANDLE_ZOOM)?.curve;
            let ends = [(EdgeEnd::To, curve.end()), (EdgeEnd::From, curve.start())];
            ends.into_iter()
                .find(|(_, handle)| handle.distance(pos) <= reach)
                .map(|(end, _)| CanvasHit::EdgeEnd(id, end))
        };
        let note = || {
            Some(CanvasItem::Note(self.graph.notes()[geometry.notes.iter().rposition(|rect| rect.contains(pos))?].id))
        };
        let edge = || Some(CanvasItem::Edge(self.graph.edge(geometry.nearest_curve(pos, reach * 0.75)?).id));
        handle().or_else(|| D::hit(self, pos)).or_else(|| note().or_else(edge).map(CanvasHit::Item))
    }
}

/// A hash of everything that the geometry depends on.
fn fingerprint(
    graph: &impl CanvasGraph,
    node_centre: impl Fn(usize) -> Pos2,
    note_centre: impl Fn(&Note) -> Pos2,
) -> u64 {
    let bits = |pos: Pos2| [pos.x.to_bits(), pos.y.to_bits()];
    let mut hasher = DefaultHasher::new();
    (graph.node_count(), graph.edge_count()).hash(&mut hasher);
    for (index, node) in graph.nodes().enumerate() {
        (node.id, node.name, bits(node_centre(index))).hash(&mut hasher);
    }
    for edge in graph.edges() {
        (edge.id, edge.from, edge.to, edge.name).hash(&mut hasher);
    }
    for note in graph.notes() {
        (note.id, &note.text, bits(note_centre(note))).hash(&mut hasher);
    }
    graph.hash_shapes(&mut hasher);
    hasher.finish()
}
