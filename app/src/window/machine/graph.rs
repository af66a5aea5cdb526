//! A machine as the canvas draws it, kept between frames.

use mien_model::unstable::format::Asset;
use mien_model::unstable::ids::Id;
use mien_model::unstable::layout::place_missing;
use mien_model::unstable::machine::Machine;
use mien_model::unstable::part::Part;
use mien_model::unstable::project::Document;
use mien_widgets::canvas::{Edge, Graph, Node, Note};

use super::heat::{Heat, Heating};
use crate::editor::machine::{Drawing, Sort};
use crate::window::Cx;
use crate::window::board::{Ids, point};
use crate::window::debug::Marked;

#[derive(Default)]
pub(super) struct MachineGraph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    notes: Vec<Note>,
    heating: Heating,
}

impl MachineGraph {
    pub fn shown(&self) -> Graph<'_> {
        Graph { nodes: &self.nodes, edges: &self.edges, notes: &self.notes, hottest: self.heating.hottest() }
    }

    pub fn drawing<'a>(&mut self, cx: Cx<'a>, document: &'a Document, ids: &mut Ids<Sort>) -> Option<Drawing<'a>> {
        self.rebuild_if_stale(cx, document, ids);
        let machine = cx.draft().machines.get(document.name())?;
        Some(Drawing { document, machine, positions: self.nodes.iter().map(|node| node.pos.into()).collect() })
    }

    /// What the heat stands for, in words.
    pub fn legend(&self, cx: Cx<'_>, heat: Heat) -> String {
        self.heating.legend(heat, &cx.subject.name)
    }

    pub fn update(&mut self, ctx: &egui::Context, cx: Cx<'_>, document: &Document, ids: &mut Ids<Sort>, heat: Heat) {
        self.rebuild_if_stale(cx, document, ids);
        if let Some(id) = cx.draft().machines.id(document.name()) {
            self.heating.apply(ctx, cx, id, heat, &mut self.nodes, &mut self.edges);
        }
    }

    pub fn mark_breakpoints(&mut self, marked: &Marked, shown: &str) {
        for node in &mut self.nodes {
            node.breakpoint = marked
                .on(|part| matches!(part, Part::State { machine, name } if **name == node.name && **machine == *shown));
        }
        for edge in &mut self.edges {
            edge.breakpoint = marked.on(
                |part| matches!(part, Part::Transition { machine, name } if **name == edge.name && **machine == *shown),
            );
        }
    }

    fn rebuild_if_stale(&mut self, cx: Cx<'_>, document: &Document, ids: &mut Ids<Sort>) {
        let (Some(machine), Some(Asset::Machine(file))) = (cx.draft().machines.get(document.name()), document.asset())
        else {
            return;
        };
        if !ids.catch_up(cx, document) {
            return;
        }
        self.heating.start_afresh();
        let states: Vec<_> = machine.states.names().map(|name| ids.id((Sort::State, name.to_owned()))).collect();
        let known = ids.known_places(&states, &file.layout, self.nodes.iter().map(|node| (node.id, node.pos)));
        let positions = known.iter().copied().collect::<Option<Vec<_>>>().unwrap_or_else(|| {
            let (widths, links, start) = shape_of(machine);
            place_missing(&widths, &links, start, &known)
        });
        let mut problems = ids.problems(cx, document);
        let nodes = machine.states.iter().zip(states).zip(positions).map(|(((state_id, name, state), id), at)| Node {
            id,
            name: name.to_string(),
            pos: point(at),
            problem: problems.remove(&id),
            is_start: machine.start == Some(state_id),
            is_end: state.is_end,
            tags: state.tags.iter().map(|tag| tag.to_string()).collect(),
            ..Node::default()
        });
        self.nodes = nodes.collect();
        let edges = machine.transitions.iter().map(|(_, name, transition)| {
            let id = ids.id((Sort::Transition, name.to_string()));
            Edge {
                id,
                from: transition.from.index(),
                to: transition.to.index(),
                name: name.to_string(),
                ..Edge::default()
            }
        });
        self.edges = edges.collect();
        self.notes = ids.notes(&file.notes);
    }
}

/// What automatic layout needs: each state's width, the links, and the start.
pub(super) fn shape_of(machine: &Machine) -> (Vec<f64>, Vec<(usize, usize)>, Option<usize>) {
    let widths = machine.states.names().map(|name| (40.0 + 8.0 * name.chars().count() as f64).clamp(120.0, 240.0));
    let links = machine.transitions.values().map(|transition| (transition.from.index(), transition.to.index()));
    (widths.collect(), links.collect(), machine.start.map(Id::index))
}
