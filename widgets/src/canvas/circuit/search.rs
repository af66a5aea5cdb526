//! The search results on a controller's canvas.

use egui::{Pos2, Vec2};

use super::{Circuit, CircuitAction, labels};
use crate::Icon;
use crate::canvas::diagram::{CanvasGraph, SearchChoice};
use crate::canvas::pending_edge::{PendingEdge, SearchPurpose};
use crate::canvas::prompt::MAX_FOUND;
use crate::canvas::{CanvasAction, CanvasFrame, EdgeEnd, PortRef};
use crate::controls::search::{SearchRow, rank};

type SearchResults<'a> = Vec<(SearchChoice<Circuit<'a>>, SearchRow<'static>)>;

impl<'a> CanvasFrame<'_, Circuit<'a>> {
    pub(super) fn find(&self, purpose: SearchPurpose, pos: Pos2, query: &str) -> SearchResults<'a> {
        let lists = match purpose {
            SearchPurpose::Add => {
                vec![self.offer_new(None, pos, query), self.offer_nodes(None, query), vec![self.offer_note(pos, query)]]
            }
            SearchPurpose::Extend(wire) => {
                // The new node's port goes where the wire was dropped, so that it does not cover the wire's other end.
                let onward = if wire.loose_end == EdgeEnd::To { Vec2::RIGHT } else { Vec2::LEFT };
                let middle = pos + onward * Circuit::NEW_NODE_SIZE.x / 2.0;
                vec![self.offer_new(Some(wire), middle, query), self.offer_ports(&[wire], query)]
            }
            SearchPurpose::Connect(wire) if wire.rewires.is_some() => vec![self.offer_ports(&[wire], query)],
            SearchPurpose::Connect(wire) => {
                // The keyboard shortcut picks no port, so every port of the node is offered. An output node can only be
                // wired backwards.
                let Some(card) = self.index_of_node(wire.fixed.node).and_then(|index| self.graph.cards.get(index))
                else {
                    return Vec::new();
                };
                let loose_end = if card.outputs.is_empty() { EdgeEnd::From } else { wire.loose_end };
                let from_port = |port| PendingEdge { fixed: PortRef { port, ..wire.fixed }, loose_end, ..wire };
                let wires: Vec<_> = card.ports(loose_end.opposite()).map(from_port).collect();
                let fresh = wires.first().map(|&wire| self.offer_new(Some(wire), pos, query));
                vec![self.offer_ports(&wires, query), fresh.unwrap_or_default()]
            }
        };
        lists.into_iter().flatten().collect()
    }

    fn offer_new(&self, wire: Option<PendingEdge>, pos: Pos2, query: &str) -> SearchResults<'a> {
        let (offers, wired) = (self.graph.offers, wire.map(|wire| (wire.fixed, wire.loose_end.opposite())));
        let fits = |&index: &usize| match wire.map(|wire| wire.loose_end) {
            Some(EdgeEnd::To) => offers[index].has_input,
            Some(EdgeEnd::From) => offers[index].has_output,
            None => true,
        };
        let row = |offer: usize| {
            let row = SearchRow {
                detail: offers[offer].detail,
                ..SearchRow::new(offers[offer].label.clone(), Some(Icon::Plus))
            };
            (SearchChoice::Act(CanvasAction::Own(CircuitAction::Add { offer, pos, wired })), row)
        };
        rank(query, offers.iter().map(|offer| &offer.label)).into_iter().filter(fits).map(row).collect()
    }

    /// The ports that these wires, all from one node, could be attached to.
    fn offer_ports(&self, wires: &[PendingEdge], query: &str) -> SearchResults<'a> {
        let cards = self.graph.cards;
        let Some((first, own)) = wires.first().and_then(|wire| Some((wire, self.index_of_node(wire.fixed.node)?)))
        else {
            return Vec::new();
        };
        let end = first.loose_end;
        let name = |card: usize, port: usize, end| match cards[card].inputs.get(port).filter(|_| end == EdgeEnd::To) {
            Some(input) => format!("{}, {}", labels::title(&cards[card]), input.name),
            None => cards[card].output_name(port),
        };
        let others = (0..cards.len()).filter(|&card| card != own);
        let targets = others.flat_map(|card| cards[card].ports(end).map(move |port| (card, port)));
        let labelled = |(card, port): (usize, usize), wire: &PendingEdge| {
            let (near, far) = (name(own, wire.fixed.port, end.opposite()), name(card, port, end));
            let (from, to) = wire.ends(&near, &far);
            (if wires.len() > 1 { format!("{from} → {to}") } else { far.clone() }, *wire, card, port)
        };
        let all: Vec<_> = targets.flat_map(|target| wires.iter().map(move |wire| labelled(target, wire))).collect();
        let closes_cycle = self.graph.reached_from(own, end.opposite());
        let row = |index: usize| {
            let (label, wire, card, port) = all[index].clone();
            let disabled_reason = closes_cycle[card].map(|_| "would close a cycle");
            let row = SearchRow { disabled_reason, ..SearchRow::new(label, Some(Icon::Transition)) };
            (SearchChoice::Attach(wire, PortRef { node: cards[card].id, port }), row)
        };
        rank(query, all.iter().map(|(label, ..)| label)).into_iter().take(MAX_FOUND).map(row).collect()
    }
}
