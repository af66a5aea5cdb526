//! A controller as the canvas draws it, kept between frames.

use std::collections::BTreeMap;

use egui::Vec2;
use mien_base::ids::Id;
use mien_editor::controller::{
    ControllerDocument, ControllerPartKind, ControllerUnit, Inlet, InletRole, NewUnit, NodeType, units_of,
};
use mien_editor::graph_document::PartKind;
use mien_interop::layout::{FlowLayout, PortLink};
use mien_program::defs::controller::Controller;
use mien_program::files::format::Asset;
use mien_program::files::project::Document;
use mien_widgets::canvas::circuit::{
    Circuit, CircuitWire, InputPort, InputSource, NodeCard, NodeGroup, NodeOffer, OutputPort, PortPlacement,
    SignalReadings,
};
use mien_widgets::canvas::{EdgeEnd, Note};

use super::offers::offers;
use crate::window::context::Cx;
use crate::window::editors::forms::source;
use crate::window::editors::graph::{CanvasIds, offset, point};

/// A card's signal is the index of its slot in the draft. Outputs that are constants are numbered after the slots.
#[derive(Default)]
pub(super) struct ControllerGraph {
    /// Parallel to `cards`, as `new_units` is to `offers`.
    pub units: Vec<ControllerUnit>,
    pub cards: Vec<NodeCard>,
    pub new_units: Vec<NewUnit>,
    offers: Vec<NodeOffer>,
    groups: Vec<NodeGroup>,
    wires: Vec<CircuitWire>,
    notes: Vec<Note>,
}

/// The card and the output of every name that an operand can read.
type PortsByName = BTreeMap<String, (usize, usize)>;

impl ControllerGraph {
    pub fn shown<'a>(&'a self, readings: &'a dyn SignalReadings) -> Circuit<'a> {
        Circuit {
            cards: &self.cards,
            groups: &self.groups,
            wires: &self.wires,
            notes: &self.notes,
            offers: &self.offers,
            readings,
        }
    }

    pub fn graph_doc<'a>(&'a self, cx: Cx<'a>, document: &'a Document) -> ControllerDocument<'a> {
        ControllerDocument { editor: cx.editor, document, units: &self.units }
    }

    pub fn index_of(&self, id: u64) -> Option<usize> {
        self.cards.iter().position(|card| card.id == id)
    }

    /// Whether this is a group, or a card in one.
    pub fn is_grouped(&self, id: u64) -> bool {
        self.groups.iter().any(|group| group.id == id)
            || self.cards.iter().any(|card| card.id == id && card.group.is_some())
    }

    pub fn rebuild(
        &mut self,
        cx: Cx<'_>,
        document: &Document,
        controller: &Controller,
        ids: &mut CanvasIds<ControllerPartKind>,
    ) {
        let Some(Asset::Controller(file)) = document.asset() else { return };
        self.units = units_of(document, cx.draft());
        let card_ids: Vec<_> = self.units.iter().map(|unit| ids.id(unit.part())).collect();
        let known = ids.known_places(&card_ids, &file.layout, self.cards.iter().map(|card| (card.id, card.pos)));
        let (mut sources, mut problems) = (PortsByName::new(), ids.problems(cx, document));
        for (card, unit) in self.units.iter().enumerate() {
            sources.extend(unit.sources().enumerate().map(|(port, name)| (name, (card, port))));
        }
        let card =
            |(unit, id)| NodeCard { id, problem: problems.remove(&id), ..card(unit, document, controller, &sources) };
        self.cards = self.units.iter().zip(card_ids).map(card).collect();
        self.wires.clear();
        for (card, unit) in self.units.iter().enumerate() {
            let wired = unit
                .inlets
                .iter()
                .enumerate()
                .filter_map(|(port, inlet)| Some((port, *sources.get(inlet.source.as_ref()?)?)));
            self.wires.extend(wired.map(|(port, from)| CircuitWire {
                id: ids.id(unit.wire(port)),
                from,
                to: (card, port),
                bend: unit.bend_key(port).and_then(|key| file.layout.get(&key).copied()).map_or(Vec2::ZERO, offset),
            }));
        }
        let places = known.iter().copied().collect::<Option<_>>().unwrap_or_else(|| self.flow().place_missing(&known));
        for ((unit, card), at) in self.units.iter_mut().zip(&mut self.cards).zip(places) {
            card.pos = point(at);
            unit.at = card.pos.into();
        }
        self.groups.clear();
        for (name, members) in (ControllerDocument { editor: cx.editor, document, units: &self.units }).groups() {
            let id = ids.id((ControllerPartKind::Group, name.to_owned()));
            let mut group = NodeGroup { id, name: name.to_owned(), ..NodeGroup::default() };
            for (_, card) in self.units.iter().zip(&mut self.cards).filter(|(unit, _)| members.contains(&unit.part())) {
                (card.group, group.pos) = (Some(self.groups.len()), card.pos);
            }
            self.groups.push(group);
        }
        self.notes = ids.notes(&file.notes);
        (self.new_units, self.offers) = offers(cx, document, controller).unzip();
    }

    /// A new centre for each card.
    pub fn arranged(&self) -> Vec<[f64; 2]> {
        let members = |group| (0..self.cards.len()).filter(|&card| self.cards[card].group == Some(group)).collect();
        let groups: Vec<_> = (0..self.groups.len()).map(members).collect();
        self.flow().arrange_in_groups(&groups, [NodeGroup::MARGIN.x, NodeGroup::MARGIN.y].map(f64::from))
    }

    /// The input for automatic layout.
    fn flow(&self) -> FlowLayout {
        let sizes: Vec<_> = self.cards.iter().map(|card| <[f32; 2]>::from(card.size()).map(f64::from)).collect();
        let end = |(card, port): (usize, usize), end| {
            (card, f64::from(self.cards[card].port_y(port, end)) - sizes[card][1] / 2.0)
        };
        let links = self
            .wires
            .iter()
            .map(|wire| PortLink { from: end(wire.from, EdgeEnd::From), to: end(wire.to, EdgeEnd::To) });
        FlowLayout::new(&sizes, links.collect())
    }
}

fn card(unit: &ControllerUnit, document: &Document, controller: &Controller, sources: &PortsByName) -> NodeCard {
    let slot = |name: &str| controller.slots.id(name).map(Id::index);
    let field = |key: &str| {
        let value = document.root()?.at(&unit.kind.pointer(&unit.name))?.get(key)?;
        Some(source(value))
    };
    let caption = match unit.node_type {
        Some(NodeType::Input) => field("value"),
        Some(NodeType::Other) => field("node").map(|node| format!("the partner's {node}")),
        Some(NodeType::Controller) => field("controller").map(|inner| format!("runs {inner}")),
        _ => None,
    };
    let (kind, signal) = match (unit.kind, unit.inlets.first()) {
        (ControllerPartKind::Output, Some(inlet)) => {
            let constant = || controller.outputs.iter().position(|output| *output.name == unit.name);
            ("output", inlet.source.as_deref().map_or_else(|| Some(controller.slots.len() + constant()?), slot))
        }
        _ => (unit.node_type.map_or("unknown type", NodeType::word), slot(&unit.name)),
    };
    let parts = [String::new()].into_iter().chain(unit.parts.iter().cloned());
    NodeCard {
        name: unit.name.clone(),
        kind,
        caption: caption.unwrap_or_default(),
        note: field("note").unwrap_or_default(),
        color: color(unit.node_type),
        signal,
        inputs: unit.inlets.iter().map(|inlet| input(inlet, unit, sources)).collect(),
        outputs: unit.sources().zip(parts).map(|(name, part)| OutputPort { part, signal: slot(&name) }).collect(),
        opens: unit.node_type == Some(NodeType::Controller),
        ..NodeCard::default()
    }
}

/// The palette index for a node type. Related types share a colour.
pub(super) fn color(node_type: Option<NodeType>) -> usize {
    use NodeType::*;
    match node_type {
        Some(Sum | Product | Positive | Negative | Clamp | Curve) => 0,
        Some(Parameter) => 3,
        Some(Input | Other) => 2,
        Some(Switch | Gaze) => 6,
        Some(Mix | Smooth) => 4,
        Some(Controller) => 7,
        None => 5,
    }
}

fn input(inlet: &Inlet, unit: &ControllerUnit, sources: &PortsByName) -> InputPort {
    let source = match (&inlet.source, inlet.number, inlet.role) {
        _ if inlet.is_spare() => InputSource::Spare,
        (Some(source), ..) if sources.contains_key(source) => InputSource::Wired(source.clone()),
        (Some(_), ..) | (_, None, InletRole::Needed | InletRole::Term | InletRole::Factor) => InputSource::Broken,
        (_, None, InletRole::Binding) => InputSource::Unset("profile", inlet.resting),
        (_, number, InletRole::Setting) => InputSource::Setting(number.unwrap_or(inlet.resting)),
        (_, number, _) => InputSource::Number(number.unwrap_or(inlet.resting)),
    };
    let is_wired = matches!(source, InputSource::Wired(_));
    let (label, place) = match inlet.role {
        InletRole::Needed if is_wired && unit.inlets.len() == 1 => ("", PortPlacement::Header),
        InletRole::Weight if is_wired => ("    ×", PortPlacement::Row),
        InletRole::Weight => ("×", PortPlacement::Beside),
        InletRole::Term => ("+", PortPlacement::Row),
        InletRole::Factor => ("×", PortPlacement::Row),
        _ => (inlet.name.as_str(), PortPlacement::Row),
    };
    InputPort { name: inlet.name.clone(), label: label.to_owned(), source, place }
}
