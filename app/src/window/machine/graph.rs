//! A machine as the canvas draws it, kept between frames.

use std::collections::BTreeMap;

use egui::{Pos2, pos2};
use mien_model::unstable::format::{Asset, Kind, MachineFile};
use mien_model::unstable::ids::{Id, Name};
use mien_model::unstable::layout::place_missing;
use mien_model::unstable::machine::Machine;
use mien_model::unstable::program::{Renames, Space};
use mien_model::unstable::project::Document;
use mien_widgets::canvas::{Edge, Graph, Item, Node, Note};

use super::heat::{Heat, Heating};
use super::space_of;
use crate::editor::machine::{Drawing, Part, Sort};
use crate::window::{Cx, words};

/// Past this many problems, marking each on the canvas would take long and say little.
const MOST_MARKED: usize = 300;

#[derive(Default)]
pub(super) struct MachineGraph {
    /// The machine's name, and the revision of the project that the lists were made from.
    made_from: Option<(Name, u64)>,
    /// A part's id is its place here. Ids follow renames, and are never saved.
    parts: Vec<Part>,
    ids: BTreeMap<Part, u64>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    notes: Vec<Note>,
    heating: Heating,
}

impl MachineGraph {
    pub fn shown(&self) -> Graph<'_> {
        Graph { nodes: &self.nodes, edges: &self.edges, notes: &self.notes }
    }

    fn id(&mut self, part: Part) -> u64 {
        *self.ids.entry(part).or_insert_with_key(|part| {
            self.parts.push(part.clone());
            self.parts.len() as u64 - 1
        })
    }

    /// The part need not exist yet.
    pub fn item(&mut self, part: Part) -> Item {
        match part.0 {
            Sort::State => Item::Node(self.id(part)),
            Sort::Transition => Item::Edge(self.id(part)),
            Sort::Note => Item::Note(self.id(part)),
        }
    }

    pub fn part(&self, item: Item) -> Option<&Part> {
        let (Item::Node(id) | Item::Edge(id) | Item::Note(id)) = item;
        self.parts.get(id as usize)
    }

    pub fn follow(&mut self, renames: &Renames) {
        let Some((machine, _)) = &mut self.made_from else { return };
        for (id, part) in (0..).zip(&mut self.parts).filter(|(_, (sort, _))| *sort != Sort::Note) {
            let name = renames.follow(space_of(part.0, machine).of(&part.1)).name;
            if *name != *part.1 && self.ids.get(part) == Some(&id) {
                self.ids.remove(part);
                part.1 = name.to_string();
                self.ids.insert(part.clone(), id);
            }
        }
        *machine = renames.follow(Space::Asset(Kind::Machine).of(machine)).name;
    }

    pub fn drawing<'a>(&mut self, cx: Cx<'a>, document: &'a Document) -> Option<Drawing<'a>> {
        self.rebuild_if_stale(cx, document);
        let machine = cx.draft().machines.get(document.name())?;
        Some(Drawing { document, machine, positions: self.nodes.iter().map(|node| node.pos.into()).collect() })
    }

    pub fn update(&mut self, cx: Cx<'_>, document: &Document, heat: Heat) {
        self.rebuild_if_stale(cx, document);
        if let Some(id) = cx.draft().machines.id(document.name()) {
            self.heating.apply(cx, id, heat, &mut self.nodes, &mut self.edges);
        }
    }

    fn rebuild_if_stale(&mut self, cx: Cx<'_>, document: &Document) {
        let source = Some((document.name().clone(), cx.editor.revision()));
        let (Some(machine), Some(Asset::Machine(file))) = (cx.draft().machines.get(document.name()), document.asset())
        else {
            return;
        };
        if self.made_from == source {
            return;
        }
        (self.made_from, self.heating) = (source, Heating::default());
        let ids: Vec<_> = machine.states.names().map(|name| self.id((Sort::State, name.to_owned()))).collect();
        let positions = self.positions(machine, file, &ids);
        let nodes = machine.states.iter().zip(ids).zip(positions).map(|(((state_id, name, state), id), pos)| Node {
            id,
            name: name.to_string(),
            pos,
            is_start: machine.start == Some(state_id),
            is_end: state.is_end,
            tags: state.tags.iter().map(|tag| tag.to_string()).collect(),
            ..Node::default()
        });
        self.nodes = nodes.collect();
        let edges = machine.transitions.iter().map(|(_, name, transition)| {
            let id = self.id((Sort::Transition, name.to_string()));
            Edge {
                id,
                from: transition.from.index(),
                to: transition.to.index(),
                name: name.to_string(),
                ..Edge::default()
            }
        });
        self.edges = edges.collect();
        let notes = file.notes.iter().map(|(name, note)| Note {
            id: self.id((Sort::Note, name.value.clone())),
            text: note.text.clone(),
            pos: point(note.at),
        });
        self.notes = notes.collect();
        self.mark_problems(cx, document, machine);
    }

    /// A state that the file does not place stays where it was last drawn, so an edit elsewhere never moves it.
    fn positions(&self, machine: &Machine, file: &MachineFile, ids: &[u64]) -> Vec<Pos2> {
        let drawn: BTreeMap<_, _> =
            self.nodes.iter().map(|node| (node.id, [node.pos.x, node.pos.y].map(f64::from))).collect();
        let mut known: Vec<_> = ids.iter().map(|id| drawn.get(id).copied()).collect();
        for (id, &at) in file.layout.iter().filter_map(|(name, at)| Some((machine.states.id(name)?, at))) {
            known[id.index()] = Some(at.map(|coordinate| coordinate.clamp(-1e7, 1e7)));
        }
        let complete: Option<Vec<_>> = known.iter().copied().collect();
        let positions = complete.unwrap_or_else(|| {
            let (widths, links, start) = shape_of(machine);
            place_missing(&widths, &links, start, &known)
        });
        positions.into_iter().map(point).collect()
    }

    fn mark_problems(&mut self, cx: Cx<'_>, document: &Document, machine: &Machine) {
        for diagnostic in cx.editor.diagnostics_in(document.path()).iter().take(MOST_MARKED) {
            let pointer = document.root().map(|root| root.pointer_to(diagnostic.span)).unwrap_or_default();
            let state = pointer
                .key_at(1)
                .filter(|_| pointer.key_at(0) == Some(Sort::State.key()))
                .and_then(|name| machine.states.id(name));
            if let Some(state) = state {
                self.nodes[state.index()].problem = Some((words::severity(diagnostic), words::message(diagnostic)));
            }
        }
    }
}

/// What automatic layout needs: each state's width, the links, and the start.
pub(super) fn shape_of(machine: &Machine) -> (Vec<f64>, Vec<(usize, usize)>, Option<usize>) {
    let widths = machine.states.names().map(|name| (40.0 + 8.0 * name.chars().count() as f64).clamp(120.0, 240.0));
    let links = machine.transitions.values().map(|transition| (transition.from.index(), transition.to.index()));
    (widths.collect(), links.collect(), machine.start.map(Id::index))
}

fn point([x, y]: [f64; 2]) -> Pos2 {
    pos2(x as f32, y as f32)
}
