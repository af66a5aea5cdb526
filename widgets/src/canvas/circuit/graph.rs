//! What the canvas is given to draw of a controller.

use std::collections::VecDeque;

use egui::Pos2;

use super::Inputs;
use crate::canvas::{EdgeEnd, Note, Socket};
use crate::controls::{Edit, Severity};

/// How many of a cycle's nodes a refusal names.
const MOST_NAMED: usize = 8;

/// Nodes with ports, and wires without cycles. Keep the lists between frames: only the readings need to change.
#[derive(Clone, Copy)]
pub struct Circuit<'a> {
    pub cards: &'a [Card],
    pub wires: &'a [Wire],
    pub notes: &'a [Note],
    /// What the search can add.
    pub offers: &'a [Offer],
    pub readings: &'a dyn Readings,
}

/// The values of numbered signals. Only those in view are asked for.
pub trait Readings {
    fn now(&self, signal: usize) -> Option<f64>;
    /// Oldest first, at even intervals.
    fn past(&self, signal: usize) -> Vec<f32>;
    /// How long a whole history is.
    fn capacity(&self) -> usize;
}

/// A node. One without outputs is a sink, and is called an output.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Card {
    pub id: u64,
    pub name: String,
    /// Its type, under the name.
    pub kind: &'static str,
    /// A line of its own, such as an input's expression.
    pub caption: String,
    /// What its author says of it, on hover.
    pub note: String,
    /// An index into the theme's palette.
    pub color: usize,
    /// The centre, in canvas units.
    pub pos: Pos2,
    pub signal: Option<usize>,
    pub inputs: Inputs,
    /// The first is the node's own, and the others are its parts.
    pub outputs: Vec<Output>,
    /// Whether a double click opens it.
    pub opens: bool,
    /// A marker, with its message on hover.
    pub problem: Option<(Severity, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// Unique on its card, such as "weight 2".
    pub name: String,
    /// What stands before its value, such as "×".
    pub label: String,
    pub feed: Feed,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Feed {
    /// With the name of what it reads.
    Wired(String),
    Number(f64),
    /// A number that no wire can replace.
    Setting(f64),
    /// Shows a word until it is given a number. Dragging starts from the one here.
    Unset(&'static str, f64),
    /// It reads something that is not there.
    Broken,
    /// A port that makes a new input when it is wired.
    Spare,
}

/// Where an input is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Row,
    /// At the end of the row before. Its port shows only while a wire is on its way.
    Beside,
    /// Only a port, by the name.
    Header,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    /// Empty for the node's own.
    pub part: String,
    pub signal: Option<usize>,
}

/// Each end is an index into [`Circuit::cards`], and one into its outputs or inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wire {
    pub id: u64,
    pub from: (usize, usize),
    pub to: (usize, usize),
}

/// A kind of node that can be added.
#[derive(Clone, Debug, Default)]
pub struct Offer {
    pub label: String,
    pub detail: &'static str,
    pub has_input: bool,
    pub has_output: bool,
}

/// What a gesture asks of a controller.
#[derive(Clone, Debug, PartialEq)]
pub enum CircuitAction {
    /// `offer` is an index into [`Circuit::offers`]. `wired` is the socket that is to be this end of a wire to the node.
    Add {
        offer: usize,
        pos: Pos2,
        wired: Option<(Socket, EdgeEnd)>,
    },
    /// It closes no cycle. `moved` is the wire that was pulled off to make it.
    Connect {
        from: Socket,
        to: Socket,
        moved: Option<u64>,
    },
    Disconnect(u64),
    Number(Socket, Edit),
    Open(u64),
}

impl Card {
    /// What an operand calls one of its outputs.
    pub(crate) fn output_name(&self, port: usize) -> String {
        match self.outputs.get(port).filter(|output| !output.part.is_empty()) {
            Some(output) => format!("{}.{}", self.name, output.part),
            None => self.name.clone(),
        }
    }
}

impl Input {
    pub(super) fn has_port(&self) -> bool {
        !matches!(self.feed, Feed::Setting(_))
    }

    /// The number that typing or dragging starts from, if it has a box for one.
    pub(super) fn number(&self) -> Option<f64> {
        match self.feed {
            Feed::Number(number) | Feed::Setting(number) | Feed::Unset(_, number) => Some(number),
            Feed::Broken => Some(0.0),
            Feed::Wired(_) | Feed::Spare => None,
        }
    }
}

impl Circuit<'_> {
    /// For each card, the card before it on a shortest way along the wires from `origin`, or against them.
    /// `origin` has itself, and a card that cannot be reached has none.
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

    /// Why there can be no wire from one card to another, each given by its index.
    pub fn refusal(&self, from: usize, to: usize) -> Option<String> {
        let after = self.reached_from(from, EdgeEnd::From);
        after.get(to).copied()??;
        let path = std::iter::successors(Some(to), |&card| after[card].filter(|&next| next != card));
        let mut names: Vec<_> = [from].into_iter().chain(path).map(|card| self.cards[card].name.as_str()).collect();
        if names.len() > MOST_NAMED {
            names.splice(MOST_NAMED - 2..names.len() - 1, ["…"]);
        }
        Some(format!("This wire would close a cycle: {}. A node cannot depend on itself.", names.join(" → ")))
    }

    pub(super) fn strength(&self, wire: &Wire) -> Option<f64> {
        self.readings.now(self.cards.get(wire.from.0)?.outputs.get(wire.from.1)?.signal?)
    }
}
