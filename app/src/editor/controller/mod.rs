//! The changes that drawing a controller makes to its file.

mod clipboard;
mod parts;
mod retype;
mod types;
mod unit;

use std::collections::BTreeSet;

use mien_model::unstable::format::Kind;
use mien_model::unstable::ids::Name;
use mien_model::unstable::json::Edit;
use mien_model::unstable::program::Program;
use mien_model::unstable::project::Document;
use serde_json::json;
pub use types::NodeType;
pub use unit::{Inlet, Role, Unit};

use super::sheet::{PartSort, Parts, Position, Sheet, put, removal};
use super::{Change, Editor, assets};

/// The sorts of thing on a controller's canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Node,
    Output,
    /// Named by [`Unit::wire`]. In the file, it is only an operand.
    Wire,
    Note,
}

pub type Part = (Sort, String);

/// Something that can be added to a controller.
#[derive(Clone, Debug, PartialEq)]
pub enum Addition {
    /// For a `controller` node, this also makes a new controller for it to run.
    Node(NodeType),
    Inner(Name),
    Output(String),
}

/// What a new node is wired to.
#[derive(Clone, Copy)]
pub enum Hookup<'a> {
    Reads(&'a str),
    Feeds(&'a Inlet),
}

/// A controller's file, and its nodes and outputs as they are drawn.
#[derive(Clone, Copy)]
pub struct Drawing<'a> {
    pub editor: &'a Editor,
    pub document: &'a Document,
    pub units: &'a [Unit],
}

impl PartSort for Sort {
    const NOTE: Self = Self::Note;
    const LISTED: [Self; 3] = [Self::Node, Self::Output, Self::Note];

    fn key(self) -> &'static str {
        match self {
            Self::Node | Self::Wire => "nodes",
            Self::Output => "outputs",
            Self::Note => "notes",
        }
    }

    /// No node's name holds a dot, so an output's key cannot be taken for one.
    fn layout_key(self, name: &str) -> Option<String> {
        match self {
            Self::Node => Some(name.to_owned()),
            Self::Output => Some(format!(".{name}")),
            Self::Wire | Self::Note => None,
        }
    }
}

/// The nodes and then the outputs, each name once.
pub fn units_of(document: &Document, draft: &Program) -> Vec<Unit> {
    let (Some(root), mut seen) = (document.root(), BTreeSet::new()) else { return Vec::new() };
    let entries = [Sort::Node, Sort::Output]
        .into_iter()
        .flat_map(|sort| sort.entries(Some(root)).map(move |entry| (sort, &*entry.key)));
    entries.filter(|&part| seen.insert(part)).map(|(sort, name)| Unit::read(root, sort, name, draft)).collect()
}

/// The node in `node` or `node.part`.
pub fn node_of(source: &str) -> &str {
    source.split_once('.').map_or(source, |(node, _)| node)
}

impl<'a> Drawing<'a> {
    pub fn unit(&self, (sort, name): &Part) -> Option<&'a Unit> {
        self.units.iter().find(|unit| unit.sort == *sort && unit.name == *name)
    }

    /// Each inlet that reads something: its wire, its node, and its place there.
    pub fn wires(&self) -> impl Iterator<Item = (Part, &'a Unit, usize)> {
        self.units.iter().flat_map(|unit| {
            let wired = (0..unit.inlets.len()).filter(|&index| unit.inlets[index].source.is_some());
            wired.map(move |index| (unit.wire(index), unit, index))
        })
    }

    fn inlets(&self) -> impl Iterator<Item = &'a Inlet> {
        self.units.iter().flat_map(|unit| &unit.inlets)
    }

    pub fn add(&self, addition: &Addition, at: Position, hookup: Option<Hookup<'_>>) -> Result<(Change, Part), String> {
        let (project, free) =
            (self.editor.project(), |wanted: &str| self.free(Sort::Node, &wanted.replace('.', " "), &Parts::new()));
        let source = if let Some(Hookup::Reads(source)) = hookup { Some(source) } else { None };
        let mut new_file = None;
        let (sort, name, value) = match addition {
            Addition::Output(name) => (Sort::Output, name.clone(), source.map_or(json!(0), |source| json!(source))),
            Addition::Inner(inner) => (Sort::Node, free(inner), NodeType::Controller.template(None, inner)),
            Addition::Node(NodeType::Controller) => {
                let inner = assets::free_asset_name(project, Kind::Controller, "part");
                new_file = Some(assets::new_path(project, Kind::Controller, &inner)?);
                (Sort::Node, free(&inner), NodeType::Controller.template(None, &inner))
            }
            Addition::Node(node_type) => {
                let name = free(node_type.word());
                let first = self.units.first().filter(|unit| unit.sort == Sort::Node).map_or(&name, |unit| &unit.name);
                let node = node_type.template(source, first);
                (Sort::Node, name, node)
            }
        };
        let mut edits = vec![Edit::Set(sort.pointer(&name), value)];
        edits.extend(put(sort, &name, at));
        if let Some(Hookup::Feeds(inlet)) = hookup {
            edits.push(inlet.set(json!(name)));
        }
        let change = self.placing(if sort == Sort::Output { "Add an output" } else { "Add a node" }, edits);
        Ok((
            new_file.into_iter().fold(change, |change, path| change.write(&path, assets::template(Kind::Controller))),
            (sort, name),
        ))
    }

    /// `moved` is the wire that was pulled off to make this one. The caller has checked that it closes no cycle.
    pub fn connect(&self, source: &str, inlet: &Inlet, moved: Option<&Part>) -> Change {
        let old = self.wires().find(|(wire, ..)| Some(wire) == moved);
        let freed =
            old.filter(|&(_, unit, index)| unit.inlets[index].pointer != inlet.pointer).map(|(_, unit, index)| {
                let stays_in_term = unit.inlets[index].list_item() == inlet.list_item();
                if stays_in_term { unit.inlets[index].unwire() } else { disconnection(unit, index) }
            });
        let label = if moved.is_some() { "Reconnect" } else { "Connect" };
        self.change(label, freed.into_iter().chain([inlet.set(json!(source))]))
    }
}

/// A term or a factor goes with its wire, as it came with it, unless another wire still leads to its weight.
fn disconnection(unit: &Unit, index: usize) -> Edit {
    let inlet = &unit.inlets[index];
    let has_wired_weight =
        unit.inlets.get(index + 1).is_some_and(|next| next.role == Role::Weight && next.source.is_some());
    let item = inlet.list_item().filter(|_| inlet.role != Role::Weight && !has_wired_weight);
    item.map_or_else(|| inlet.unwire(), Edit::Remove)
}

impl Sheet for Drawing<'_> {
    type Sort = Sort;
    const PASTE_ADVICE: &'static str = "Copy nodes, or outputs that this controller does not have yet.";

    fn document(&self) -> &Document {
        self.document
    }

    fn places(&self) -> impl Iterator<Item = (Sort, &str, Position)> {
        self.units.iter().map(|unit| (unit.sort, unit.name.as_str(), unit.at))
    }

    /// What read a deleted node is left with a number.
    fn delete(&self, parts: &Parts<Sort>) -> Change {
        let mut edits = Vec::new();
        for (wire, unit, index) in self.wires().filter(|(_, unit, _)| !parts.contains(&unit.part())) {
            let inlet = &unit.inlets[index];
            if inlet.source.as_deref().is_some_and(|source| parts.contains(&(Sort::Node, node_of(source).to_owned()))) {
                edits.push(inlet.unwire());
            } else if parts.contains(&wire) {
                edits.push(disconnection(unit, index));
            }
        }
        let listed = parts.iter().filter(|(sort, _)| *sort != Sort::Wire);
        edits.extend(listed.clone().flat_map(|(sort, name)| removal(*sort, name)));
        self.change(if listed.count() == 0 { "Disconnect" } else { "Delete" }, edits)
    }

    fn copy(&self, parts: &Parts<Sort>) -> String {
        self.fragment(parts)
    }

    fn paste(&self, label: &str, text: &str, at: Option<Position>) -> Option<(Change, Parts<Sort>)> {
        self.paste_fragment(label, text, at)
    }
}
