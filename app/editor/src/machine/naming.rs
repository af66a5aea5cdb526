//! The names that transitions get until the designer gives them one.

use mien_json::{Edit, JsonNode};
use mien_program::compile::uses_of;
use mien_program::defs::{Namespace, Renames};
use mien_program::files::project::ProjectFiles;

use super::{MachineDocument, MachinePartKind, routes};
use crate::Change;
use crate::graph_document::{GraphDocument, PartKind, PartSet};

/// `from` is `None` for a transition from anywhere.
fn by_both_ends(from: Option<&str>, to: &str) -> String {
    if from == Some(to) { format!("stay in {to}") } else { format!("{} to {to}", from.unwrap_or("anywhere")) }
}

impl MachineDocument<'_> {
    fn is_free(&self, name: &str) -> bool {
        name != "note" && self.node(&MachinePartKind::Transition.pointer(name)).is_none() && !self.has_route(name)
    }

    /// The first way into a state is "to" that state. Any other is named by both its ends.
    pub(super) fn new_transition_name(&self, from: Option<&str>, to: &str) -> String {
        let short = Some(format!("to {to}")).filter(|name| from != Some(to) && self.is_free(name));
        short.unwrap_or_else(|| self.unused_name(MachinePartKind::Transition, &by_both_ends(from, to), &PartSet::new()))
    }

    /// Adds edits of a transition to a change. If it is still named by both its ends, and nothing refers to it, it is
    /// also named `purpose`: its new behaviour or trigger.
    pub fn edit_and_name(
        &self,
        project: &ProjectFiles,
        change: Change,
        transition: &str,
        mut edits: Vec<Edit>,
        purpose: Option<&str>,
    ) -> Change {
        let symbol = Namespace::Transition(self.document.name().clone()).of(transition);
        let is_unused = |_: &String| uses_of(project, &symbol).len() <= 1 + usize::from(self.has_route(transition));
        let Some(name) = purpose.and_then(|purpose| self.better_name(transition, purpose)).filter(is_unused) else {
            return change.edit(self.document.path(), edits);
        };
        edits.push(Edit::RenameKey(MachinePartKind::Transition.pointer(transition), name.clone()));
        change.edit(self.document.path(), routes::following(edits)).renaming(Renames::of(symbol, &name))
    }

    fn better_name(&self, transition: &str, purpose: &str) -> Option<String> {
        let entry = self.node(&MachinePartKind::Transition.pointer(transition))?;
        let [from, to] = ["from", "to"].map(|end| entry.get(end).and_then(JsonNode::text));
        let number = transition.strip_prefix(&by_both_ends(from, to?))?;
        let is_automatic = number.is_empty() || number.strip_prefix(' ')?.parse::<u32>().is_ok();
        let purpose = purpose.replace('_', " ");
        let longer = format!("{purpose} from {}", from.unwrap_or("anywhere"));
        [purpose, longer].into_iter().find(|name| is_automatic && self.is_free(name))
    }
}
