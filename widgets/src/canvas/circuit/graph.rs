//! The data from which the canvas draws a controller.

use std::collections::VecDeque;
use std::ops::Deref;

use egui::{Pos2, Vec2};

use crate::canvas::{EdgeEnd, Note, PortRef, RouteEdit};
use crate::controls::{MessageLevel, NumberEdit};

/// The most nodes of a cycle that the error message names.
const MAX_NAMED: usize = 8;

/// Nodes with ports, and wires without cycles. Keep the lists between frames: only the readings need to change.
#[derive(Clone, Copy)]
pub struct Circuit<'a> {
    pub cards: &'a [NodeCard],
    pub groups: &'a [NodeGroup],
    pub wires: &'a [CircuitWire],
    pub notes: &'a [Note],
    /// The node types that the search can add.
    pub offers: &'a [NodeOffer],
    pub readings: &'a dyn SignalReadings,
}

/// A frame round the cards that name it, which move with it. It is selected as a node, so no card may have its id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeGroup {
    pub id: u64,
    pub name: String,
    /// The point that lands on the grid when it is dragged.
    pub pos: Pos2,
}

/// Live values of signals, by index. Only visible signals are queried.
pub trait SignalReadings {
    fn now(&self, signal: usize) -> Option<f64>;
    /// Oldest first, at even intervals.
    fn past(&self, signal: usize) -> Vec<f32>;
    /// The number of samples in a full history.
    fn capacity(&self) -> usize;
}

/// A controller node. One without output ports is shown as an "output".
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeCard {
    pub id: u64,
    pub name: String,
    /// Its type, under the name.
    pub kind: &'static str,
    /// An extra line of text, such as an input node's expression.
    pub caption: String,
    /// The author's note, shown on hover.
    pub note: String,
    /// An index into the theme's palette.
    pub color: usize,
    /// The centre, in canvas units.
    pub pos: Pos2,
    /// An index into [`Circuit::groups`].
    pub group: Option<usize>,
    pub signal: Option<usize>,
    pub inputs: InputPorts,
    /// The first port is the node's value, and the rest are its named parts.
    pub outputs: Vec<OutputPort>,
    /// Whether a double click opens it.
    pub opens: bool,
    /// A marker, with its message on hover.
    pub problem: Option<(MessageLevel, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct InputPort {
    /// Unique on its card, such as "weight 2".
    pub name: String,
    /// Drawn before the value, such as "×".
    pub label: String,
    pub source: InputSource,
    pub place: PortPlacement,
}

#[derive(Clone, Debug, PartialEq)]
pub enum InputSource {
    /// Connected, with the name of the source.
    Wired(String),
    Number(f64),
    /// A number that no wire can replace.
    Setting(f64),
    /// Shows a placeholder word until a number is set. Dragging starts from the number here.
    Unset(&'static str, f64),
    /// Refers to a node that does not exist.
    Broken,
    /// A port that makes a new input when it is wired.
    Spare,
}

/// Where an input is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PortPlacement {
    Row,
    /// At the end of the previous row. Its port is visible only while a wire is being dragged.
    Beside,
    /// Only a port, beside the node's name.
    Header,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OutputPort {
    /// Empty for the node's main value.
    pub part: String,
    pub signal: Option<usize>,
}

/// Each end is an index into [`Circuit::cards`], and one into its outputs or inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CircuitWire {
    pub id: u64,
    pub from: (usize, usize),
    pub to: (usize, usize),
    /// How far its middle has been dragged.
    pub bend: Vec2,
}

/// A kind of node that can be added.
#[derive(Clone, Debug, Default)]
pub struct NodeOffer {
    pub label: String,
    pub detail: &'static str,
    pub has_input: bool,
    pub has_output: bool,
}

/// What a gesture asks of a controller.
#[derive(Clone, Debug, PartialEq)]
pub enum CircuitAction {
    /// `offer` is an index into [`Circuit::offers`]. `wired` is an existing port to connect the new node to, and which
    /// end of the wire that port is.
    Add {
        offer: usize,
        pos: Pos2,
        wired: Option<(PortRef, EdgeEnd)>,
    },
    /// Never closes a cycle. `moved` is the wire that was detached to make this connection.
    Connect {
        from: PortRef,
        to: PortRef,
        moved: Option<u64>,
    },
    Disconnect(u64),
    Bend(u64, RouteEdit),
    Number(PortRef, NumberEdit),
    Open(u64),
}

impl NodeCard {
    /// The operand that refers to an output port: `node` or `node.part`.
    pub(crate) fn output_name(&self, port: usize) -> String {
        match self.outputs.get(port).filter(|output| !output.part.is_empty()) {
            Some(output) => format!("{}.{}", self.name, output.part),
            None => self.name.clone(),
        }
    }
}

impl InputPort {
    pub(super) fn has_port(&self) -> bool {
        !matches!(self.source, InputSource::Setting(_))
    }

    /// The value in its number box, if it has one.
    pub(super) fn number(&self) -> Option<f64> {
        match self.source {
            InputSource::Number(number) | InputSource::Setting(number) | InputSource::Unset(_, number) => Some(number),
            InputSource::Broken => Some(0.0),
            InputSource::Wired(_) | InputSource::Spare => None,
        }
    }
}

impl Circuit<'_> {
    /// Breadth-first search from `origin`, along the wires or against them. Returns each card's predecessor: `origin`
    /// is its own, and an unreachable card has none.
    pub(crate) fn reached_from(&self, origin: usize, toward: EdgeEnd) -> Vec<Option<usize>> {
        let mut next = vec![Vec::new(); self.cards.len()];
        for wire in self.wires.iter().filter(|wire| wire.from.0.max(wire.to.0) < self.cards.len()) {
            let (near, far) = if toward == EdgeEnd::To { (wire.from.0, wire.to.0) } else { (wire.to.0, wire.from.0) };
            next[near].push(far);
        }
        let (mut before, mut pending) = (vec![None; self.cards.len()], VecDeque::from([(origin, origin)]));
        while let Some((card, previous)) = pending.pop_front() {
            if before.get(card) == Some(&None) {
                before[card] = Some(previous);
                pending.extend(next[card].iter().map(|&far| (far, card)));
            }
        }
        before
    }

    /// The error message if a wire between these two card indexes would close a cycle.
    pub fn refusal(&self, from: usize, to: usize) -> Option<String> {
        let after = self.reached_from(from, EdgeEnd::From);
        after.get(to).copied()??;
        let path = std::iter::successors(Some(to), |&card| after[card].filter(|&next| next != card));
        let mut names: Vec<_> = [from].into_iter().chain(path).map(|card| self.cards[card].name.as_str()).collect();
        if names.len() > MAX_NAMED {
            names.splice(MAX_NAMED - 2..names.len() - 1, ["…"]);
        }
        Some(format!("This wire would close a cycle: {}. A node cannot depend on itself.", names.join(" → ")))
    }

    pub(super) fn strength(&self, wire: &CircuitWire) -> Option<f64> {
        self.readings.now(self.cards.get(wire.from.0)?.outputs.get(wire.from.1)?.signal?)
    }
}

/// A card's inputs, with cached row counts, since a sum can have thousands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputPorts {
    all: Vec<InputPort>,
    /// The running total of rows, up to and including each input.
    pub(super) rows: Vec<usize>,
}

impl FromIterator<InputPort> for InputPorts {
    fn from_iter<I: IntoIterator<Item = InputPort>>(inputs: I) -> Self {
        let (all, mut count) = (Vec::from_iter(inputs), 0);
        let rows = all.iter().map(|input| {
            count += usize::from(input.place == PortPlacement::Row);
            count
        });
        Self { rows: rows.collect(), all }
    }
}

impl Deref for InputPorts {
    type Target = [InputPort];

    fn deref(&self) -> &[InputPort] {
        &self.all
    }
}
