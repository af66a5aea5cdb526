//! A machine as the canvas draws it, kept between frames.

use mien_base::ids::Id;
use mien_editor::machine::{MachineDocument, MachinePartKind};
use mien_interop::layout::place_missing;
use mien_program::defs::machine::Machine;
use mien_program::files::format::Asset;
use mien_program::files::project::Document;
use mien_replay::part::ProjectPart;
use mien_widgets::canvas::{MachineDiagram, Note, StateNode, TransitionEdge};

use super::heat::{HeatMode, HeatOverlay};
use crate::window::context::Cx;
use crate::window::context::debug_marks::DebugMarks;
use crate::window::editors::graph::{CanvasIds, point};

#[derive(Default)]
pub(super) struct MachineGraph {
    nodes: Vec<StateNode>,
    edges: Vec<TransitionEdge>,
    notes: Vec<Note>,
    overlay: HeatOverlay,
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
        Some(MachineDocument { document, machine, positions: self.nodes.iter().map(|node| node.pos.into()).collect() })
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
        for node in &mut self.nodes {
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
        let known = ids.known_places(&states, &file.layout, self.nodes.iter().map(|node| (node.id, node.pos)));
        let positions = known.iter().copied().collect::<Option<Vec<_>>>().unwrap_or_else(|| {
            let (widths, links, start) = shape_of(machine);
            place_missing(&widths, &links, start, &known)
        });
        let mut problems = ids.problems(cx, document);
        let nodes =
            machine.states.iter().zip(states).zip(positions).map(|(((state_id, name, state), id), at)| StateNode {
                id,
                name: name.to_string(),
                pos: point(at),
                problem: problems.remove(&id),
                is_start: machine.start == Some(state_id),
                is_end: state.is_end,
                tags: state.tags.iter().map(|tag| tag.to_string()).collect(),
                ..StateNode::default()
            });
        self.nodes = nodes.collect();
        let edges = machine.transitions.iter().map(|(_, name, transition)| {
            let id = ids.id((MachinePartKind::Transition, name.to_string()));
            TransitionEdge {
                id,
                from: transition.from.index(),
                to: transition.to.index(),
                name: name.to_string(),
                ..TransitionEdge::default()
            }
        });
        self.edges = edges.collect();
        self.notes = ids.notes(&file.notes);
    }
}

/// The input for automatic layout: each state's width, the links, and the start.
pub(super) fn shape_of(machine: &Machine) -> (Vec<f64>, Vec<(usize, usize)>, Option<usize>) {
    let widths = machine.states.names().map(|name| (40.0 + 8.0 * name.chars().count() as f64).clamp(120.0, 240.0));
    let links = machine.transitions.values().map(|transition| (transition.from.index(), transition.to.index()));
    (widths.collect(), links.collect(), machine.start.map(Id::index))
}
