//! Where everything is, in canvas units, and what lies under a point.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use egui::{Context, Pos2, Rect, Vec2, vec2};

use super::measure::{self, Ruler};
use super::route::{self, Route};
use super::{EdgeEnd, Graph, Item};
use crate::occupancy::Occupancy;
use crate::view::{Camera, tame};

/// How far the start marker reaches to the left of its state.
pub const START_MARKER_LENGTH: f32 = 30.0;
pub const CAPTION_HEIGHT: f32 = 26.0;
/// How near the pointer must come to a line or a handle, in screen points.
const REACH: f32 = 8.0;

/// The shapes of a graph, in the order of its lists. They are kept until something that they depend on changes.
#[derive(Default)]
pub struct Geometry {
    pub nodes: Vec<Rect>,
    pub routes: Vec<Option<Route>>,
    pub notes: Vec<Rect>,
    pub bounds: Option<Rect>,
    indexes: HashMap<Item, usize>,
    fingerprint: u64,
    ruler: Ruler,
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
    /// The edge of a state, from which a connection starts.
    Rim(u64),
    /// A handle of the selected transition.
    EdgeEnd(u64, EdgeEnd),
}

impl Hit {
    pub fn item(self) -> Item {
        match self {
            Self::Item(item) => item,
            Self::Rim(id) => Item::Node(id),
            Self::EdgeEnd(id, _) => Item::Edge(id),
        }
    }
}

impl Geometry {
    /// Lays the graph out, with some items displaced by a drag. Returns whether anything had changed.
    pub fn update(&mut self, ctx: &Context, graph: Graph<'_>, displaced: Option<(&BTreeSet<Item>, Vec2)>) -> bool {
        let place = |item: Item, pos: Pos2| match displaced {
            Some((items, offset)) if items.contains(&item) => tame(pos) + offset,
            _ => tame(pos),
        };
        let fingerprint = fingerprint(graph, place);
        if std::mem::replace(&mut self.fingerprint, fingerprint) == fingerprint {
            return false;
        }

        let ruler = &mut self.ruler;
        let rect = |item, pos, size| Rect::from_center_size(place(item, pos), size);
        self.nodes =
            graph.nodes.iter().map(|node| rect(Item::Node(node.id), node.pos, ruler.node(ctx, node))).collect();
        self.notes =
            graph.notes.iter().map(|note| rect(Item::Note(note.id), note.pos, ruler.note(ctx, note))).collect();
        let label_sizes: Vec<_> = graph.edges.iter().map(|edge| ruler.label(ctx, edge)).collect();

        let footprints = graph.nodes.iter().zip(&self.nodes).map(|(node, &(mut rect))| {
            rect.min.x -= if node.is_start { START_MARKER_LENGTH } else { 0.0 };
            rect.max.y += if node.caption.is_empty() { 0.0 } else { CAPTION_HEIGHT };
            rect
        });
        let obstacles = footprints.chain(self.notes.iter().copied());
        let mut taken = Occupancy::default();
        obstacles.clone().for_each(|rect| taken.insert(rect));
        self.routes = route::route_all(graph.edges, &label_sizes, &self.nodes, taken);
        self.bounds = obstacles.chain(self.routes.iter().flatten().map(|route| route.label)).reduce(Rect::union);

        let positions = (0..graph.nodes.len()).chain(0..graph.edges.len()).chain(0..graph.notes.len());
        self.indexes.clear();
        self.indexes.extend(graph.items().zip(positions));
        true
    }

    /// The item's position in its list.
    pub fn index_of(&self, item: Item) -> Option<usize> {
        self.indexes.get(&item).copied()
    }

    pub fn route_of(&self, edge: u64) -> Option<&Route> {
        self.routes[self.index_of(Item::Edge(edge))?].as_ref()
    }

    /// The rectangle of a state, a note, or a transition's label.
    pub fn rect_of(&self, item: Item) -> Option<Rect> {
        match item {
            Item::Node(_) => Some(self.nodes[self.index_of(item)?]),
            Item::Note(_) => Some(self.notes[self.index_of(item)?]),
            Item::Edge(id) => Some(self.route_of(id)?.label),
        }
    }

    /// `pos`, or else the first place below it where a new state would cover no other.
    pub fn free_place_near(&self, pos: Pos2) -> Pos2 {
        let is_free = |pos: &Pos2| {
            let wanted = Rect::from_center_size(*pos, vec2(140.0, 64.0));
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
        let is_large = self.nodes.len() + self.routes.len() > 500;
        let (label_zoom, name_zoom) = if is_large { (0.75, 0.4) } else { (0.4, 0.33) };
        Detail {
            has_labels: camera.zoom() >= label_zoom && labels <= 1000,
            has_names: camera.zoom() >= name_zoom && names <= 1200,
            visible_edges: routes.count(),
        }
    }

    /// The index of the topmost state within `margin` of a point.
    pub fn node_at(&self, pos: Pos2, margin: f32) -> Option<usize> {
        let within = |margin| self.nodes.iter().rposition(|rect| rect.expand(margin).contains(pos));
        within(0.0).or_else(|| within(margin))
    }

    pub fn hit(&self, graph: Graph<'_>, camera: &Camera, selected: Option<Item>, pos: Pos2) -> Option<Hit> {
        let reach = REACH / camera.zoom();
        let has_handles = camera.zoom() >= 0.3;
        if has_handles
            && let Some(Item::Edge(id)) = selected
            && let Some(route) = self.route_of(id)
        {
            let ends = [(EdgeEnd::To, route.curve.end()), (EdgeEnd::From, route.curve.start())];
            if let Some((end, _)) = ends.into_iter().find(|(_, handle)| handle.distance(pos) <= reach) {
                return Some(Hit::EdgeEnd(id, end));
            }
        }
        let edge = |index: usize| Hit::Item(Item::Edge(graph.edges[index].id));
        let body = self.node_at(pos, 0.0).map(|index| {
            let is_on_rim = has_handles && !self.nodes[index].shrink(4.0).contains(pos);
            if is_on_rim { Hit::Rim(graph.nodes[index].id) } else { Hit::Item(Item::Node(graph.nodes[index].id)) }
        });
        let label = || {
            let index = self.routes.iter().rposition(|route| route.is_some_and(|route| route.label.contains(pos)))?;
            self.detail(camera).has_labels.then(|| edge(index))
        };
        let rim = || self.node_at(pos, reach).filter(|_| has_handles).map(|index| Hit::Rim(graph.nodes[index].id));
        let note = || {
            let index = self.notes.iter().rposition(|rect| rect.contains(pos))?;
            Some(Hit::Item(Item::Note(graph.notes[index].id)))
        };
        body.or_else(label).or_else(rim).or_else(note).or_else(|| self.nearest_curve(pos, reach * 0.75).map(edge))
    }

    fn nearest_curve(&self, pos: Pos2, reach: f32) -> Option<usize> {
        let distance = |(index, route): (usize, &Option<Route>)| {
            let route = route.as_ref().filter(|route| route.bounds.expand(reach).contains(pos))?;
            Some((index, route.curve.distance_to(pos))).filter(|&(_, distance)| distance <= reach)
        };
        self.routes.iter().enumerate().filter_map(distance).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }
}

/// A hash of everything that the geometry depends on.
fn fingerprint(graph: Graph<'_>, place: impl Fn(Item, Pos2) -> Pos2) -> u64 {
    let bits = |pos: Pos2| [pos.x.to_bits(), pos.y.to_bits()];
    let mut hasher = DefaultHasher::new();
    (graph.nodes.len(), graph.edges.len()).hash(&mut hasher);
    for node in graph.nodes {
        let pos = bits(place(Item::Node(node.id), node.pos));
        (node.id, &node.name, pos, node.is_start, node.caption.is_empty()).hash(&mut hasher);
    }
    for edge in graph.edges {
        let widths = [measure::value_width(&edge.value), measure::detail_width(&edge.detail)].map(f32::to_bits);
        (edge.id, edge.from, edge.to, &edge.name, widths, &edge.blocked).hash(&mut hasher);
    }
    for note in graph.notes {
        (note.id, &note.text, bits(place(Item::Note(note.id), note.pos))).hash(&mut hasher);
    }
    hasher.finish()
}
