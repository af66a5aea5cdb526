//! Edits to a controller's file, as made on the canvas.

mod bends;
mod clipboard;
mod groups;
mod parts;
mod retype;
mod types;
mod unit;

use std::collections::BTreeSet;

pub(crate) use bends::renamed_bends;
use mien_base::ids::Name;
use mien_json::Edit;
use mien_program::defs::Program;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use serde_json::json;
pub use types::NodeType;
pub use unit::{ControllerUnit, Inlet, InletRole};

use super::{Change, ProjectEditor, assets};
use crate::graph_document::{GraphDocument, PartKind, PartSet, Position, removal_edits, set_position};

/// The kinds of item on a controller's canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ControllerPartKind {
    Node,
    Output,
    /// Named by [`ControllerUnit::wire`]. In the file, it is only an operand.
    Wire,
    Note,
    /// A frame round nodes and outputs.
    Group,
}

pub type ControllerPart = (ControllerPartKind, String);

/// Something that can be added to a controller.
#[derive(Clone, Debug, PartialEq)]
pub enum NewUnit {
    /// For a `controller` node, this also makes a new controller for it to run.
    Node(NodeType),
    Inner(Name),
    Output(String),
}

/// What a new node is wired to.
#[derive(Clone, Copy)]
pub enum NewUnitWiring<'a> {
    Reads(&'a str),
    Feeds(&'a Inlet),
}

/// A controller's file, with its nodes and outputs as drawn.
#[derive(Clone, Copy)]
pub struct ControllerDocument<'a> {
    pub editor: &'a ProjectEditor,
    pub document: &'a Document,
    pub units: &'a [ControllerUnit],
}

impl PartKind for ControllerPartKind {
    const NOTE: Self = Self::Note;
    const LISTED: [Self; 3] = [Self::Node, Self::Output, Self::Note];

    fn key(self) -> &'static str {
        match self {
            Self::Node | Self::Wire => "nodes",
            Self::Output => "outputs",
            Self::Note => "notes",
            Self::Group => "groups",
        }
    }

    /// Outputs get a leading dot. Node names cannot contain a dot, so the keys never collide.
    fn layout_key(self, name: &str) -> Option<String> {
        match self {
            Self::Node => Some(name.to_owned()),
            Self::Output => Some(format!(".{name}")),
            Self::Wire | Self::Note | Self::Group => None,
        }
    }
}

/// The nodes and then the outputs, each name once.
pub fn units_of(document: &Document, draft: &Program) -> Vec<ControllerUnit> {
    let (Some(root), mut seen) = (document.root(), BTreeSet::new()) else { return Vec::new() };
    let entries = [ControllerPartKind::Node, ControllerPartKind::Output]
        .into_iter()
        .flat_map(|kind| kind.entries(Some(root)).map(move |entry| (kind, &*entry.key)));
    entries
        .filter(|&part| seen.insert(part))
        .map(|(kind, name)| ControllerUnit::read(root, kind, name, draft))
        .collect()
}

/// The node in `node` or `node.part`.
pub fn node_of(source: &str) -> &str {
    source.split_once('.').map_or(source, |(node, _)| node)
}

impl<'a> ControllerDocument<'a> {
    pub fn unit(&self, (kind, name): &ControllerPart) -> Option<&'a ControllerUnit> {
        self.units.iter().find(|unit| unit.kind == *kind && unit.name == *name)
    }

    /// Every connected inlet, as its wire, its unit and its index in that unit.
    pub fn wires(&self) -> impl Iterator<Item = (ControllerPart, &'a ControllerUnit, usize)> {
        self.units.iter().flat_map(|unit| {
            let wired = (0..unit.inlets.len()).filter(|&index| unit.inlets[index].source.is_some());
            wired.map(move |index| (unit.wire(index), unit, index))
        })
    }

    fn inlets(&self) -> impl Iterator<Item = &'a Inlet> {
        self.units.iter().flat_map(|unit| &unit.inlets)
    }

    pub fn add(
        &self,
        new_unit: &NewUnit,
        at: Position,
        wiring: Option<NewUnitWiring<'_>>,
    ) -> Result<(Change, ControllerPart), String> {
        let (project, free) = (self.editor.project(), |wanted: &str| {
            self.unused_name(ControllerPartKind::Node, &wanted.replace('.', " "), &PartSet::new())
        });
        let source = if let Some(NewUnitWiring::Reads(source)) = wiring { Some(source) } else { None };
        let mut new_file = None;
        let (kind, name, value) = match new_unit {
            NewUnit::Output(name) => {
                (ControllerPartKind::Output, name.clone(), source.map_or(json!(0), |source| json!(source)))
            }
            NewUnit::Inner(inner) => {
                (ControllerPartKind::Node, free(inner), NodeType::Controller.template(None, inner))
            }
            NewUnit::Node(NodeType::Controller) => {
                let inner = assets::free_asset_name(project, Kind::Controller, "part");
                new_file = Some(assets::new_path(project, Kind::Controller, &inner)?);
                (ControllerPartKind::Node, free(&inner), NodeType::Controller.template(None, &inner))
            }
            NewUnit::Node(node_type) => {
                let name = free(node_type.word());
                let first = self
                    .units
                    .first()
                    .filter(|unit| unit.kind == ControllerPartKind::Node)
                    .map_or(&name, |unit| &unit.name);
                let node = node_type.template(source, first);
                (ControllerPartKind::Node, name, node)
            }
        };
        let mut edits = vec![Edit::Set(kind.pointer(&name), value)];
        edits.extend(set_position(kind, &name, at));
        if let Some(NewUnitWiring::Feeds(inlet)) = wiring {
            edits.push(inlet.set(json!(name)));
        }
        let change = self
            .change_with_layout(if kind == ControllerPartKind::Output { "Add an output" } else { "Add a node" }, edits);
        Ok((
            new_file.into_iter().fold(change, |change, path| change.write(&path, assets::template(Kind::Controller))),
            (kind, name),
        ))
    }

    /// `moved` is the wire that was detached to make this one. The caller has checked that it closes no cycle.
    pub fn connect(&self, source: &str, inlet: &Inlet, moved: Option<&ControllerPart>) -> Change {
        let old = self.wires().find(|(wire, ..)| Some(wire) == moved);
        let freed =
            old.filter(|&(_, unit, index)| unit.inlets[index].pointer != inlet.pointer).map(|(_, unit, index)| {
                let stays_in_term = unit.inlets[index].list_item() == inlet.list_item();
                if stays_in_term { unit.inlets[index].unwire() } else { disconnection(unit, index) }
            });
        let label = if moved.is_some() { "Reconnect" } else { "Connect" };
        let bends = self.without_bends(|unit, index| {
            unit.inlets[index].pointer != inlet.pointer && Some(&unit.wire(index)) != moved
        });
        self.change(label, freed.into_iter().chain([inlet.set(json!(source))]).chain(bends))
    }
}

/// Disconnecting a term or a factor removes it from its list, unless its weight is still wired.
fn disconnection(unit: &ControllerUnit, index: usize) -> Edit {
    let inlet = &unit.inlets[index];
    let has_wired_weight =
        unit.inlets.get(index + 1).is_some_and(|next| next.role == InletRole::Weight && next.source.is_some());
    let item = inlet.list_item().filter(|_| inlet.role != InletRole::Weight && !has_wired_weight);
    item.map_or_else(|| inlet.unwire(), Edit::Remove)
}

impl GraphDocument for ControllerDocument<'_> {
    type Kind = ControllerPartKind;
    const PASTE_ADVICE: &'static str = "Copy nodes, or outputs that this controller does not have yet.";

    fn document(&self) -> &Document {
        self.document
    }

    fn places(&self) -> impl Iterator<Item = (ControllerPartKind, &str, Position)> {
        self.units.iter().map(|unit| (unit.kind, unit.name.as_str(), unit.at))
    }

    fn arrange(&self, label: &str, moves: impl IntoIterator<Item = (ControllerPart, Position)>) -> Change {
        let moves = moves.into_iter().filter_map(|((kind, name), at)| set_position(kind, &name, at));
        self.change_with_layout(label, moves.chain(self.without_bends(|_, _| false)))
    }

    /// Inlets that read a deleted node get their default number.
    fn delete(&self, parts: &PartSet<ControllerPartKind>) -> Change {
        let parts = &self.with_members(parts);
        let loses_source = |inlet: &Inlet| {
            let node = inlet.source.as_deref().map(node_of);
            node.is_some_and(|node| parts.contains(&(ControllerPartKind::Node, node.to_owned())))
        };
        let mut edits = self.leaving_groups(parts);
        edits.extend(self.without_bends(|unit, index| {
            !(parts.contains(&unit.part()) || parts.contains(&unit.wire(index)) || loses_source(&unit.inlets[index]))
        }));
        for (wire, unit, index) in self.wires().filter(|(_, unit, _)| !parts.contains(&unit.part())) {
            let inlet = &unit.inlets[index];
            if loses_source(inlet) {
                edits.push(inlet.unwire());
            } else if parts.contains(&wire) {
                edits.push(disconnection(unit, index));
            }
        }
        let listed = parts.iter().filter(|(kind, _)| *kind != ControllerPartKind::Wire);
        edits.extend(listed.clone().flat_map(|(kind, name)| removal_edits(*kind, name)));
        self.change(if listed.count() == 0 { "Disconnect" } else { "Delete" }, edits)
    }

    fn copy(&self, parts: &PartSet<ControllerPartKind>) -> String {
        let parts = self.with_members(parts);
        let mut fragment = self.fragment(&parts);
        for (name, members) in self.groups().into_iter().filter(|(_, members)| members.is_subset(&parts)) {
            fragment[ControllerPartKind::Group.key()][name] = groups::listed(&members);
        }
        mien_json::pretty(&fragment)
    }

    fn paste(&self, label: &str, text: &str, at: Option<Position>) -> Option<(Change, PartSet<ControllerPartKind>)> {
        self.paste_fragment(label, text, at)
    }
}
