//! The triggers of transitions, and the chances that a machine's `assume` gives them.

use mien_json::{Edit, JsonNode, Pointer};
use mien_program::defs::expr::{Var, written};
use mien_program::files::project::Document;
use serde_json::Value;

use super::{MachineDocument, MachinePartKind};
use crate::graph_document::{GraphDocument, PartKind};

/// The key under which `assume` has the chance of an event or a timer, if it has one.
pub fn assumption_key(document: &Document, trigger: &str) -> Option<String> {
    let assumed = document.root()?.get("assume")?;
    [format!("chance({})", written(trigger)), trigger.to_owned()].into_iter().find(|key| assumed.get(key).is_some())
}

impl MachineDocument<'_> {
    /// The edits that replace the `on` or `after` of each transition by this key and value.
    pub fn trigger_edits(&self, transitions: &[&str], trigger: Option<(&str, Value)>) -> Vec<Edit> {
        let mut edits = self.unused_assumptions(|each| transitions.contains(&each));
        for entry in transitions.iter().map(|name| MachinePartKind::Transition.pointer(name)) {
            edits.extend(["on", "after"].map(|key| Edit::Remove(entry.key(key))));
            edits.extend(trigger.clone().map(|(key, value)| Edit::Set(entry.key(key), value)));
        }
        edits
    }

    /// Removes the chances that are left without a transition, once those that `is_gone` names have lost their triggers.
    /// They would be errors.
    pub fn unused_assumptions(&self, is_gone: impl Fn(&str) -> bool) -> Vec<Edit> {
        let triggers =
            self.machine.transitions.iter().filter_map(|(_, name, each)| Some((name, each.trigger.as_ref()?.chance)));
        let (gone, kept): (Vec<_>, Vec<_>) = triggers.partition(|(name, _)| is_gone(name));
        let is_unused = |chance: &Var| {
            kept.iter().all(|(_, other)| other != chance) && self.machine.assumed.iter().any(|(var, _)| var == chance)
        };
        let keys = gone.into_iter().filter(|(_, chance)| is_unused(chance)).filter_map(|(name, _)| {
            // A timer goes by its transition's name.
            let event = self.node(&MachinePartKind::Transition.pointer(name).key("on")).and_then(JsonNode::text);
            assumption_key(self.document, event.unwrap_or(name))
        });
        keys.map(|key| Edit::Remove(Pointer::to(["assume", &key]))).collect()
    }
}
