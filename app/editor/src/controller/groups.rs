//! Named groups of nodes and outputs. They are only drawn.

use mien_json::{Edit, JsonNode};
use serde_json::Value;

use super::parts::check_name;
use super::{ControllerDocument, ControllerPart, ControllerPartKind};
use crate::Change;
use crate::graph_document::{GraphDocument, PartKind, PartSet};

const GROUP: ControllerPartKind = ControllerPartKind::Group;

type Members = PartSet<ControllerPartKind>;

/// The node or output that an item of a group's list names.
pub(super) fn member(item: &JsonNode) -> Option<ControllerPart> {
    let key = item.text()?;
    Some(match key.strip_prefix('.') {
        Some(output) => (ControllerPartKind::Output, output.to_owned()),
        None => (ControllerPartKind::Node, key.to_owned()),
    })
}

pub(super) fn listed(members: &Members) -> Value {
    members.iter().filter_map(|(kind, name)| kind.layout_key(name)).collect()
}

impl<'a> ControllerDocument<'a> {
    /// The groups that have members. A node that several list is in the first.
    pub fn groups(&self) -> Vec<(&'a str, Members)> {
        let mut free: Members = self.units.iter().map(|unit| unit.part()).collect();
        let groups = GROUP.entries(self.document.root()).map(|entry| {
            let members = entry.value.items().iter().filter_map(member).filter(|part| free.remove(part));
            (&*entry.key, members.collect::<Members>())
        });
        groups.filter(|(_, members)| !members.is_empty()).collect()
    }

    /// `parts`, and the members of the groups among them.
    pub(super) fn with_members(&self, parts: &Members) -> Members {
        let chosen = self.groups().into_iter().filter(|(name, _)| parts.contains(&(GROUP, (*name).to_owned())));
        chosen.flat_map(|(_, members)| members).chain(parts.iter().cloned()).collect()
    }

    /// The edits that take parts out of their groups. A group that is left empty goes.
    pub(super) fn leaving_groups(&self, parts: &Members) -> Vec<Edit> {
        let touched = self.groups().into_iter().filter(|(_, members)| !members.is_disjoint(parts));
        let edit = |(name, members): (&str, Members)| match &members - parts {
            rest if rest.is_empty() => Edit::Remove(GROUP.pointer(name)),
            rest => Edit::Set(GROUP.pointer(name), listed(&rest)),
        };
        touched.map(edit).collect()
    }

    /// The edit that keeps a renamed part in its group.
    pub(super) fn staying_in_group(&self, old: &ControllerPart, name: &str) -> Option<Edit> {
        let (group, mut members) = self.groups().into_iter().find(|(_, members)| members.contains(old))?;
        members.remove(old);
        members.insert((old.0, name.to_owned()));
        Some(Edit::Set(GROUP.pointer(group), listed(&members)))
    }

    /// Makes a group of the nodes and outputs among `parts`. If a group is among them, they join that.
    pub fn group(&self, parts: &Members) -> Option<(Change, ControllerPart)> {
        let mut members = self.with_members(parts);
        members.retain(|part| self.unit(part).is_some());
        let joined = parts.iter().find(|(kind, _)| *kind == GROUP).map(|(_, name)| name.clone());
        let name = joined.unwrap_or_else(|| self.unused_name(GROUP, "group 1", &PartSet::new()));
        let mut edits = self.leaving_groups(&members);
        edits.push(Edit::Set(GROUP.pointer(&name), listed(&members)));
        (!members.is_empty()).then(|| (self.change_with_layout("Group", edits), (GROUP, name)))
    }

    /// Removes the groups among `parts`, and takes the other parts out of theirs. Returns all that were freed.
    pub fn ungroup(&self, parts: &Members) -> (Change, Members) {
        let mut members = self.with_members(parts);
        members.retain(|part| self.unit(part).is_some());
        (self.change("Ungroup", self.leaving_groups(&members)), members)
    }

    pub fn rename_group(&self, old: &str, name: &str) -> Result<Change, String> {
        check_name(name, "a group", name == "note" || self.node(&GROUP.pointer(name)).is_some())?;
        Ok(self.change(&format!("Rename {old}"), [Edit::RenameKey(GROUP.pointer(old), name.to_owned())]))
    }
}
