//! What the canvas is given to draw.

use egui::Pos2;

use crate::controls::Severity;

/// A state machine, as the canvas sees it.
///
/// The caller may keep the lists between frames and change them in place. The canvas notices by itself when its
/// cached geometry is out of date; a change of heat, pulse, badge or tooltip costs it nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Graph<'a> {
    pub nodes: &'a [Node],
    pub edges: &'a [Edge],
    pub notes: &'a [Note],
}

/// A state. Empty text is not drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub id: u64,
    pub name: String,
    /// The centre, in canvas units. A state is 44 high and from 120 to 240 wide.
    pub pos: Pos2,
    pub is_start: bool,
    pub is_end: bool,
    pub tags: Vec<String>,
    /// Under the state, such as "ends here 61%".
    pub caption: String,
    /// Who is in the state, such as "Anna". Makes it glow.
    pub badge: String,
    /// A marker, with its message on hover.
    pub problem: Option<(Severity, String)>,
}

/// A transition. Empty text is not drawn, and nor is a transition whose ends are not both in [`Graph::nodes`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edge {
    pub id: u64,
    /// An index into [`Graph::nodes`].
    pub from: usize,
    /// An index into [`Graph::nodes`].
    pub to: usize,
    pub name: String,
    /// From 0 to 1. Sets the colour and the width.
    pub heat: Option<f32>,
    /// After the name, such as "80%".
    pub value: String,
    /// Under the name, such as how many draws the value rests on.
    pub detail: String,
    /// What blocks the transition, such as "needs target_sees_me". Makes it dashed.
    pub blocked: Option<String>,
    pub tooltip: String,
    /// 1 when the transition has just been taken. The caller fades it to 0.
    pub pulse: f32,
}

/// A sticky note.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Note {
    pub id: u64,
    pub text: String,
    /// The centre, in canvas units.
    pub pos: Pos2,
}

/// Something that can be selected, by its id. Ids need only be unique within their kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Item {
    Node(u64),
    Edge(u64),
    Note(u64),
}

impl Edge {
    /// What stands under the name: what blocks it, or else its detail.
    pub(super) fn second_row(&self) -> &str {
        self.blocked.as_deref().unwrap_or(&self.detail)
    }
}

impl<'a> Graph<'a> {
    pub(super) fn items(self) -> impl Iterator<Item = Item> + 'a {
        let nodes = self.nodes.iter().map(|node| Item::Node(node.id));
        let edges = self.edges.iter().map(|edge| Item::Edge(edge.id));
        nodes.chain(edges).chain(self.notes.iter().map(|note| Item::Note(note.id)))
    }
}
