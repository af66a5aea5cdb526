//! The nodes, inner controllers and outputs that can be added to a controller.

use std::collections::{BTreeSet, VecDeque};

use mien_editor::controller::{NewUnit, NodeType};
use mien_json::diagnostic::capitalised;
use mien_program::defs::Program;
use mien_program::defs::controller::{Channel, Controller};
use mien_program::files::format::{Asset, Kind, NodeEntry};
use mien_program::files::project::{Document, ProjectFiles};
use mien_widgets::canvas::circuit::NodeOffer;

use crate::window::context::Cx;

pub fn offers<'a>(
    cx: Cx<'a>,
    document: &'a Document,
    controller: &'a Controller,
) -> impl Iterator<Item = (NewUnit, NodeOffer)> {
    let nodes = NodeType::ALL.into_iter().map(|(node_type, word, meaning)| {
        let detail = if node_type == NodeType::Controller { "a new controller, as one node" } else { meaning };
        let offer = NodeOffer { label: capitalised(word), detail, has_input: node_type.takes_wire(), has_output: true };
        (NewUnit::Node(node_type), offer)
    });
    let project = cx.editor.project();
    let usable = project
        .of_kind(Kind::Controller)
        .filter(move |other| slot_prefix(project, other.name(), document.name()).is_none());
    let inner = usable.map(|other| {
        let offer = NodeOffer {
            label: format!("Controller {}", other.name()),
            detail: "as one node",
            has_input: false,
            has_output: true,
        };
        (NewUnit::Inner(other.name().clone()), offer)
    });
    let outputs = free_channels(cx.draft(), controller).map(|name| {
        let offer = NodeOffer {
            label: format!("Output {name}"),
            detail: "drives the body",
            has_input: true,
            has_output: false,
        };
        (NewUnit::Output(name.to_owned()), offer)
    });
    nodes.chain(inner).chain(outputs)
}

/// The body's channels that the controller does not drive yet.
pub fn free_channels<'a>(draft: &'a Program, controller: &'a Controller) -> impl Iterator<Item = &'a str> {
    let channels = Channel::BUILT_IN.into_iter().map(|(name, _)| name).chain(draft.motions.names());
    channels.filter(|&name| controller.outputs.iter().all(|output| *output.name != *name))
}

/// The prefix of `inner`'s slot names in `outer`, by the shortest nesting. It is empty if they are the same controller,
/// and `None` if `outer` does not contain `inner`.
pub fn slot_prefix(project: &ProjectFiles, outer: &str, inner: &str) -> Option<String> {
    let (mut pending, mut seen) = (VecDeque::from([(outer, String::new())]), BTreeSet::from([outer]));
    while let Some((name, way)) = pending.pop_front() {
        if name == inner {
            return Some(way);
        }
        let Some(Asset::Controller(file)) = project.find(Kind::Controller, name).and_then(|found| found.asset()) else {
            continue;
        };
        for (node, entry) in file.nodes.iter() {
            if let NodeEntry::Controller(within) = &entry.value
                && seen.insert(within.controller.as_str())
            {
                pending.push_back((within.controller.as_str(), [&way, node.as_str(), Controller::WITHIN].concat()));
            }
        }
    }
    None
}
