//! Compiles the links between controllers: one used inside another, and one that reads a partner's node.

use std::collections::BTreeSet;

use mien_base::ids::{Catalog, ControllerId, SharedId};
use mien_json::diagnostic::{quoted, suggest};

use super::Compiler;
use super::order::parts_first;
use crate::defs::body::MotionLibrary;
use crate::defs::controller::{Channel, Controller};
use crate::files::format::{Asset, ControllerFile, NodeEntry};
use crate::files::project::Document;

impl Compiler<'_> {
    /// Compiles each controller after those that it uses as nodes.
    pub(super) fn controllers(&mut self, motions: &MotionLibrary) -> Catalog<ControllerId, Controller> {
        let documents = self.controllers.clone();
        let mut controllers: Catalog<ControllerId, _> =
            documents.names().map(|name| (name, Controller::default())).collect();
        for (id, is_too_deep) in parts_first(&documents) {
            let Some(file) = file_of(documents[id]) else { continue };
            let inner = (!is_too_deep).then_some(&controllers);
            controllers[id] = self.source(documents[id]).controller(file, inner, motions);
        }
        let inner: BTreeSet<_> = documents.values().flat_map(|document| document.parts()).collect();
        for (id, name, _) in documents.iter() {
            self.check_partners(documents[id], &controllers);
            if !inner.contains(&**name) {
                self.check_channels(documents[id], &controllers[id], motions);
            }
        }
        share_nodes(&mut controllers);
        controllers
    }

    fn check_partners(&mut self, document: &Document, controllers: &Catalog<ControllerId, Controller>) {
        for (_, entry) in file_of(document).into_iter().flat_map(|file| file.nodes.iter()) {
            let NodeEntry::Other(other) = &entry.value else { continue };
            if !other.node.span.is_empty() && controllers.values().all(|any| any.slots.id(&other.node).is_none()) {
                let known = controllers.values().flat_map(Controller::own_slots).map(|(_, name)| &**name);
                let remedy = suggest(&other.node, known, "name a node of the partner's controller.");
                let cause = format!("No controller has a node {}, so this is always 0", quoted(&other.node));
                self.source(document).warning(other.node.span, cause, remedy);
            }
        }
    }

    /// Warns of outputs that drive no part of the body. It is not an error, since a game may read them.
    fn check_channels(&mut self, document: &Document, controller: &Controller, motions: &MotionLibrary) {
        let names = file_of(document).into_iter().flat_map(|file| file.outputs.iter().map(|(name, _)| name));
        for (name, _) in names.zip(&controller.outputs).filter(|(_, output)| output.channel == Channel::Unbound) {
            let known = motions.names().chain(Channel::BUILT_IN.map(|(name, _)| name));
            let remedy = suggest(name, known, "add a posture or a gesture of this name.");
            self.source(document).warning(name.span, format!("No part of the body follows {}", quoted(name)), remedy);
        }
    }
}

pub(super) fn file_of(document: &Document) -> Option<&ControllerFile> {
    if let Some(Asset::Controller(file)) = document.asset() { Some(file) } else { None }
}

/// Assigns a `SharedId` to each node name that is read from a partner, since the partner may run any controller.
fn share_nodes(controllers: &mut Catalog<ControllerId, Controller>) {
    let mut shared = Catalog::<SharedId, ()>::default();
    for id in controllers.ids() {
        controllers[id]
            .partner_inputs
            .iter_mut()
            .for_each(|partner_input| partner_input.shared = shared.insert(partner_input.node.clone(), ()));
    }
    for id in controllers.ids() {
        controllers[id].shared = shared.names().map(|name| controllers[id].slots.id(name)).collect();
    }
}
