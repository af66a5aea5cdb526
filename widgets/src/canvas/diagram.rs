//! What the canvas needs to know of a kind of graph.

use std::hash::DefaultHasher;

use egui::{Context, Pos2, Rect, Vec2};

use super::Pass;
use super::geometry::{Hit, Shapes};
use super::gesture::LooseWire;
use super::measure::Ruler;
use super::paint::Brush;
use super::prompt::{Choice, Purpose};
use crate::controls::Edit;
use crate::controls::search::Row;

/// Something that can be selected, by its id. Ids need only be unique within their kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Item {
    Node(u64),
    Edge(u64),
    Note(u64),
}

/// A sticky note.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Note {
    pub id: u64,
    pub text: String,
    /// The centre, in canvas units.
    pub pos: Pos2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EdgeEnd {
    From,
    To,
}

/// Where an edge can end: a node's id, and one of its inputs or outputs. A state has only port 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Socket {
    pub node: u64,
    pub port: usize,
}

pub(super) struct NodeFacts<'a> {
    pub id: u64,
    pub name: &'a str,
    pub pos: Pos2,
    /// Whether it stands out on the minimap.
    pub is_lit: bool,
}

pub(super) struct EdgeFacts<'a> {
    pub id: u64,
    /// Each is a node's index, and a port.
    pub from: (usize, usize),
    pub to: (usize, usize),
    /// A wire has none.
    pub name: Option<&'a str>,
}

/// Nodes and edges are given by their index.
pub(super) trait Diagram: Copy {
    type Action;
    /// What one node is called.
    const NOUN: &'static str;
    /// Whether a graph that cannot be read as a whole opens close to its busiest node.
    const OPENS_READABLE: bool;
    /// The room that a new node needs.
    const NEW_NODE_SIZE: Vec2;

    fn node_count(&self) -> usize;
    fn edge_count(&self) -> usize;
    fn node(&self, index: usize) -> NodeFacts<'_>;
    fn edge(&self, index: usize) -> EdgeFacts<'_>;
    fn notes(&self) -> &[Note];

    /// Hashes all that [`Self::shapes`] reads, but for ids, names, positions and the ends of edges.
    fn hash_shapes(&self, hasher: &mut DefaultHasher);
    fn shapes(&self, ctx: &Context, ruler: &mut Ruler, centres: &[Pos2], notes: &[Rect]) -> Shapes;
    /// The least zoom for every label, and the least for the names of nodes.
    fn least_zooms(is_large: bool) -> (f32, f32);

    /// The node, port or label at a point in canvas units.
    fn hit(pass: &Pass<'_, Self>, pos: Pos2) -> Option<Hit>;
    /// Where the wire would attach, if it were dropped now.
    fn drop_target(pass: &Pass<'_, Self>, wire: &LooseWire) -> Option<Socket>;
    /// Attaches the wire's loose end. With no target, an edge was pulled off and let go.
    fn attach(pass: &mut Pass<'_, Self>, wire: &LooseWire, target: Option<Socket>);
    /// What a search offers, best first. `pos` is where a new thing would go.
    fn find(pass: &Pass<'_, Self>, purpose: Purpose, pos: Pos2, query: &str) -> Vec<(Choice<Self>, Row<'static>)>;

    /// What a double click on a node does in place of renaming it.
    fn open(&self, _index: usize) -> Option<Self::Action> {
        None
    }

    fn edit_number(_input: Socket, _edit: Edit) -> Option<Self::Action> {
        None
    }

    /// Paints the edges, the nodes and the legend.
    fn paint(pass: &Pass<'_, Self>, brush: &Brush);
    fn tooltip(pass: &Pass<'_, Self>, hit: Hit, brush: &Brush) -> Option<String>;
    /// The accessible label of a node or an edge, and what else can be seen of it.
    fn words_for(&self, item: Item, index: usize) -> (String, String);
    /// The parts of a node that can be pointed at, in canvas units, with their labels.
    fn handles(pass: &Pass<'_, Self>, index: usize, is_selected: bool) -> Vec<(String, Pos2)>;

    fn nodes(&self) -> impl Iterator<Item = NodeFacts<'_>> {
        (0..self.node_count()).map(|index| self.node(index))
    }

    fn edges(&self) -> impl Iterator<Item = EdgeFacts<'_>> {
        (0..self.edge_count()).map(|index| self.edge(index))
    }

    fn items(&self) -> impl Iterator<Item = Item> {
        let (nodes, edges) =
            (self.nodes().map(|node| Item::Node(node.id)), self.edges().map(|edge| Item::Edge(edge.id)));
        nodes.chain(edges).chain(self.notes().iter().map(|note| Item::Note(note.id)))
    }
}

impl EdgeEnd {
    #[must_use]
    pub fn opposite(self) -> Self {
        if self == Self::From { Self::To } else { Self::From }
    }
}
