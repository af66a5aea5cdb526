//! Where everything is, in canvas units, and what lies under a point.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use egui::{Context, Pos2, Rect, Vec2, vec2};

use super::curve::Curve;
use super::measure::Ruler;
use super::{Diagram, EdgeEnd, Item, Note, Pass, Socket};
use crate::view::{Camera, tame};

/// How near the pointer must come to a line or a handle, in screen points.
pub const REACH: f32 = 8.0;
/// Further out than this, nothing can be connected by the pointer.
pub const LEAST_HANDLE_ZOOM: f32 = 0.3;

/// The shapes of a graph, in the order of its lists. They are kept until something that they depend on changes.
#[derive(Default)]
pub struct Geometry {
    pub nodes: Vec<Rect>,
    pub routes: Vec<Option<Route>>,
    pub notes: Vec<Rect>,
    pub bounds: Option<Rect>,
    indexes: HashMap<Item, usize>,
    /// For every label, and for the names of nodes.
    pub least_zooms: (f32, f32),
    fingerprint: u64,
    ruler: Ruler,
}

/// What a diagram makes of its nodes and edges.
pub struct Shapes {
    pub nodes: Vec<Rect>,
    pub routes: Vec<Option<Route>>,
    /// Holds all of them.
    pub bounds: Option<Rect>,
}

/// Where an edge runs, in canvas units.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    /// From rim to rim.
    pub curve: Curve,
    pub label: Rect,
    /// The point of the curve that the label belongs to.
    pub anchor: Pos2,
    /// Holds the curve and the label.
    pub bounds: Rect,
}

/// How much is drawn at the present zoom.
#[derive(Clone, Copy, Debug)]
pub struct Detail {
    pub has_labels: bool,
    pub has_names: bool,
    pub visible_edges: usize,
}

/// What lies under the pointer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hit {
    Item(Item),
    /// A port, or the rim of a state: the place for this end of a new edge.
    Socket(Socket, EdgeEnd),
    /// An end of an edge that can be pulled off.
    EdgeEnd(u64, EdgeEnd),
    Number(NumberBox),
}

/// A number on a node, which can be dragged or typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberBox {
    pub input: Socket,
    pub rect: Rect,
    pub value: f64,
}

impl Hit {
    pub fn item(self) -> Item {
        match self {
            Self::Item(item) => item,
            Self::Socket(socket, _) | Self::Number(NumberBox { input: socket, .. }) => Item::Node(socket.node),
            Self::EdgeEnd(id, _) => Item::Edge(id),
        }
    }
}

impl Geometry {
    /// Lays the graph out, with some items displaced by a drag. Returns whether anything had changed.
    pub fn update<D: Diagram>(&mut self, ctx: &Context, graph: &D, displaced: Option<(&BTreeSet<Item>, Vec2)>) -> bool {
        let place = |item: Item, pos: Pos2| match displaced {
            Some((items, offset)) if items.contains(&item) => tame(pos) + offset,
            _ => tame(pos),
        };
        let fingerprint = fingerprint(graph, place);
        if std::mem::replace(&mut self.fingerprint, fingerprint) == fingerprint {
            return false;
        }

        let note_rect =
            |note: &Note| Rect::from_center_size(place(Item::Note(note.id), note.pos), self.ruler.note(ctx, note));
        self.notes = graph.notes().iter().map(note_rect).collect();
        let centres: Vec<_> = graph.nodes().map(|node| place(Item::Node(node.id), node.pos)).collect();
        let Shapes { nodes, routes, bounds } = graph.shapes(ctx, &mut self.ruler, &centres, &self.notes);
        self.bounds = self.notes.iter().copied().chain(bounds).reduce(Rect::union);
        self.least_zooms = D::least_zooms(nodes.len() + routes.len() > 500);
        (self.nodes, self.routes) = (nodes, routes);

        let positions = (0..self.nodes.len()).chain(0..self.routes.len()).chain(0..self.notes.len());
        self.indexes.clear();
        self.indexes.extend(graph.items().zip(positions));
        true
    }

    /// The item's position in its list.
    pub fn index_of(&self, item: Item) -> Option<usize> {
        self.indexes.get(&item).copied()
    }

    pub(crate) fn route_of(&self, edge: u64) -> Option<&Route> {
        self.routes[self.index_of(Item::Edge(edge))?].as_ref()
    }

    /// The rectangle of a node, a note, or an edge's label.
    pub(crate) fn rect_of(&self, item: Item) -> Option<Rect> {
        match item {
            Item::Node(_) => Some(self.nodes[self.index_of(item)?]),
            Item::Note(_) => Some(self.notes[self.index_of(item)?]),
            Item::Edge(id) => Some(self.route_of(id)?.label),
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

    pub fn detail(&self, camera: &Camera) -> Detail {
        let visible = camera.visible();
        let routes = self.routes.iter().flatten().filter(|route| route.bounds.intersects(visible));
        let labels = routes.clone().filter(|route| route.label.intersects(visible)).count();
        let names = self.nodes.iter().filter(|rect| rect.intersects(visible)).count();
        // The zoom decides, so that text does not flicker during a pan. The counts only guard against a heap.
        let (label_zoom, name_zoom) = self.least_zooms;
        Detail {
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

    fn nearest_curve(&self, pos: Pos2, reach: f32) -> Option<usize> {
        let distance = |(index, route): (usize, &Option<Route>)| {
            let route = route.as_ref().filter(|route| route.bounds.expand(reach).contains(pos))?;
            Some((index, route.curve.distance_to(pos))).filter(|&(_, distance)| distance <= reach)
        };
        self.routes.iter().enumerate().filter_map(distance).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }
}

impl<D: Diagram> Pass<'_, D> {
    pub(super) fn hit(&self, pos_on_screen: Pos2) -> Option<Hit> {
        let (pos, geometry) = (self.camera.unproject(pos_on_screen), &self.state.geometry);
        let reach = REACH / self.camera.zoom();
        let handle = || {
            let Item::Edge(id) = self.state.sole_selection()? else { return None };
            let curve = geometry.route_of(id).filter(|_| self.camera.zoom() >= LEAST_HANDLE_ZOOM)?.curve;
            let ends = [(EdgeEnd::To, curve.end()), (EdgeEnd::From, curve.start())];
            ends.into_iter().find(|(_, handle)| handle.distance(pos) <= reach).map(|(end, _)| Hit::EdgeEnd(id, end))
        };
        let note =
            || Some(Item::Note(self.graph.notes()[geometry.notes.iter().rposition(|rect| rect.contains(pos))?].id));
        let edge = || Some(Item::Edge(self.graph.edge(geometry.nearest_curve(pos, reach * 0.75)?).id));
        handle().or_else(|| D::hit(self, pos)).or_else(|| note().or_else(edge).map(Hit::Item))
    }
}

/// A hash of everything that the geometry depends on.
fn fingerprint(graph: &impl Diagram, place: impl Fn(Item, Pos2) -> Pos2) -> u64 {
    let bits = |pos: Pos2| [pos.x.to_bits(), pos.y.to_bits()];
    let mut hasher = DefaultHasher::new();
    (graph.node_count(), graph.edge_count()).hash(&mut hasher);
    for node in graph.nodes() {
        (node.id, node.name, bits(place(Item::Node(node.id), node.pos))).hash(&mut hasher);
    }
    for edge in graph.edges() {
        (edge.id, edge.from, edge.to, edge.name).hash(&mut hasher);
    }
    for note in graph.notes() {
        (note.id, &note.text, bits(place(Item::Note(note.id), note.pos))).hash(&mut hasher);
    }
    graph.hash_shapes(&mut hasher);
    hasher.finish()
}
