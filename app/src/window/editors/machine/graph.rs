//! A machine as the canvas draws it, kept between frames.

use std::collections::BTreeSet;

use mien_base::ids::Id;
use mien_editor::graph_document::PartKind;
use mien_editor::machine::{ANYWHERE, MachineDocument, MachinePartKind};
use mien_program::files::format::Asset;
use mien_program::files::project::Document;
use mien_replay::part::ProjectPart;
use mien_widgets::canvas::{CanvasItem, MachineDiagram, Note, StateKind, StateNode, TransitionEdge};

use super::heat::{HeatMode, HeatOverlay};
use super::{labels, placement};
use crate::window::context::Cx;
use crate::window::context::debug_marks::DebugMarks;
use crate::window::editors::graph::{CanvasIds, offset, point};

#[derive(Default)]
pub(super) struct MachineGraph {
    /// The machine's states in their order, and then the marker for anywhere if it is shown.
    nodes: Vec<StateNode>,
    edges: Vec<TransitionEdge>,
    notes: Vec<Note>,
    overlay: HeatOverlay,
    /// The ids of the parents that are folded. It is not saved.
    folded: BTreeSet<u64>,
}

impl MachineGraph {
    pub fn shown(&self) -> MachineDiagram<'_> {
        MachineDiagram { nodes: &self.nodes, edges: &self.edges, notes: &self.notes, hottest: self.overlay.hottest() }
    }

    pub fn graph_doc<'a>(
        &mut self,
        cx: Cx<'a>,
        document: &'a Document,
        ids: &mut CanvasIds<MachinePartKind>,
    ) -> Option<MachineDocument<'a>> {
        self.rebuild_if_stale(cx, document, ids);
        let machine = cx.draft().machines.get(document.name())?;
        let mut places = self.nodes.iter().map(|node| node.pos.into());
        let positions = places.by_ref().take(machine.states.len()).collect();
        Some(MachineDocument { document, machine, positions, anywhere: places.next() })
    }

    pub fn is_parent(&self, id: u64) -> bool {
        self.nodes.iter().any(|node| node.id == id && node.is_parent())
    }

    pub fn switch_fold(&mut self, id: u64) {
        if let Some(node) = self.nodes.iter_mut().find(|node| node.id == id && node.is_parent()) {
            node.kind = if node.kind == StateKind::Open { StateKind::Folded } else { StateKind::Open };
            self.folded = &self.folded ^ &BTreeSet::from([id]);
        }
    }

    /// Unfolds the parents that hide an item. Returns whether there were any.
    pub fn uncover(&mut self, item: CanvasItem) -> bool {
        if self.folded.is_empty() {
            return false;
        }
        let diagram = self.shown();
        let hidden: Vec<_> = match item {
            CanvasItem::Node(id) => self.nodes.iter().position(|node| node.id == id).into_iter().collect(),
            CanvasItem::Edge(id) => {
                let edge =
                    self.edges.iter().find(|edge| edge.id == id).filter(|edge| diagram.drawn_ends(edge).is_none());
                edge.into_iter().flat_map(|edge| [edge.from, edge.to]).collect()
            }
            CanvasItem::Note(_) => Vec::new(),
        };
        let parents =
            hidden.into_iter().flat_map(|index| diagram.lineage(index).skip(1)).map(|index| &self.nodes[index]);
        let folded: BTreeSet<_> = parents.filter(|node| node.kind == StateKind::Folded).map(|node| node.id).collect();
        folded.iter().for_each(|&id| self.switch_fold(id));
        !folded.is_empty()
    }

    /// What the heat stands for, in words.
    pub fn legend(&self, cx: Cx<'_>, heat: HeatMode) -> String {
        self.overlay.legend(heat, &cx.subject.name)
    }

    pub fn update(
        &mut self,
        ctx: &egui::Context,
        cx: Cx<'_>,
        document: &Document,
        ids: &mut CanvasIds<MachinePartKind>,
        heat: HeatMode,
    ) {
        self.rebuild_if_stale(cx, document, ids);
        if let Some(id) = cx.draft().machines.id(document.name()) {
            self.overlay.apply(ctx, cx, id, heat, &mut self.nodes, &mut self.edges);
        }
    }

    pub fn mark_breakpoints(&mut self, marks: &DebugMarks, shown: &str) {
        for node in self.nodes.iter_mut().filter(|node| node.kind != StateKind::Anywhere) {
            node.breakpoint = marks
                .on(|part| matches!(part, ProjectPart::State { machine, name } if **name == node.name && **machine == *shown));
        }
        for edge in &mut self.edges {
            edge.breakpoint = marks.on(
                |part| matches!(part, ProjectPart::Transition { machine, name } if **name == edge.name && **machine == *shown),
            );
        }
    }

    fn rebuild_if_stale(&mut self, cx: Cx<'_>, document: &Document, ids: &mut CanvasIds<MachinePartKind>) {
        let (Some(machine), Some(Asset::Machine(file))) = (cx.draft().machines.get(document.name()), document.asset())
        else {
            return;
        };
        if !ids.refresh_if_stale(cx, document) {
            return;
        }
        self.overlay.reset();
        let states: Vec<_> =
            machine.states.names().map(|name| ids.id((MachinePartKind::State, name.to_owned()))).collect();
        let drawn = || self.nodes.iter().map(|node| (node.id, node.pos));
        let positions = placement::completed(machine, &ids.known_places(&states, &file.layout, drawn()));
        let has_marker =
            file.layout.get(ANYWHERE).is_some() || machine.transitions.values().any(|each| each.from.is_none());
        let marker = has_marker.then(|| {
            let id = ids.id((MachinePartKind::Anywhere, ANYWHERE.to_owned()));
            let pos = ids.known_places(&[id], &file.layout, drawn())[0]
                .map_or_else(|| placement::marker(machine, &positions), point);
            StateNode { id, name: "anywhere".to_owned(), kind: StateKind::Anywhere, pos, ..StateNode::default() }
        });
        let mut problems = ids.problems(cx, document);
        let start = machine.states.id(&file.start);
        let inner_starts: BTreeSet<_> = machine.states.values().filter_map(|state| state.start).collect();
        let nodes =
            machine.states.iter().zip(states).zip(positions).map(|(((state_id, name, state), id), pos)| StateNode {
                id,
                name: name.to_string(),
                kind: match state.is_parent {
                    true if self.folded.contains(&id) => StateKind::Folded,
                    true => StateKind::Open,
                    false => StateKind::Plain,
                },
                parent: state.parent.map(Id::index),
                pos,
                problem: problems.remove(&id),
                is_start: start == Some(state_id),
                is_inner_start: inner_starts.contains(&state_id),
                is_end: state.is_end,
                tags: state.tags.iter().map(|tag| tag.to_string()).collect(),
                ..StateNode::default()
            });
        self.nodes = nodes.chain(marker).collect();
        self.folded = self.nodes.iter().filter(|node| node.kind == StateKind::Folded).map(|node| node.id).collect();
        let entries = document.root().and_then(|root| root.get(MachinePartKind::Transition.key()));
        let edges = machine.transitions.iter().map(|(_, name, transition)| {
            let entry = entries.and_then(|entries| entries.get(name));
            let route = file.routes.get(name);
            TransitionEdge {
                bend: route.and_then(|route| route.bend).map(offset),
                label_offset: route.and_then(|route| route.label).map(offset),
                id: ids.id((MachinePartKind::Transition, name.to_string())),
                from: transition.from.map_or(machine.states.len(), Id::index),
                to: transition.named_to.index(),
                name: name.to_string(),
                trigger: entry.and_then(labels::trigger),
                action: entry.map(labels::action).unwrap_or_default(),
                ..TransitionEdge::default()
            }
        });
        self.edges = edges.collect();
        self.notes = ids.notes(&file.notes);
    }
}
