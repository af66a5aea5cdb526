//! Edits to the parts that operands name as `node.part`: a mix's parts, and an inner controller's outputs.

use mien_json::diagnostic::quoted;
use mien_json::{Edit, JsonNode, Pointer};
use mien_program::files::format::Kind;
use serde_json::json;

use super::{ControllerDocument, ControllerPartKind, ControllerUnit, NodeType, renamed_bends, units_of};
use crate::Change;
use crate::graph_document::{GraphDocument, PartKind, set_position};

impl ControllerDocument<'_> {
    pub fn rename_part(&self, mix: &ControllerUnit, index: usize, name: &str) -> Result<Change, String> {
        check_name(name, "a part", mix.parts.iter().any(|part| part == name))?;
        let mut edits = vec![Edit::Set(part_pointer(mix, index), json!(name))];
        let [old, new] = [&mix.parts[index], name].map(|part| format!("{}.{part}", mix.name));
        edits.extend(redirect(self.document.root(), self.units, &old, &new));
        Ok(self.change(&format!("Rename {}", mix.parts[index]), edits))
    }

    pub fn remove_part(&self, mix: &ControllerUnit, index: usize) -> Change {
        let source = format!("{}.{}", mix.name, mix.parts[index]);
        let readers = self.inlets().filter(|inlet| inlet.source.as_ref() == Some(&source)).map(|inlet| inlet.unwire());
        self.change(&format!("Remove {}", mix.parts[index]), readers.chain([Edit::Remove(part_pointer(mix, index))]))
    }

    /// Moves an output to another channel, and updates the controllers that use this one.
    pub fn rename_output(&self, output: &ControllerUnit, name: &str) -> Result<Change, String> {
        check_name(
            name,
            "an output",
            name == "note" || self.node(&ControllerPartKind::Output.pointer(name)).is_some(),
        )?;
        if name.starts_with('.') {
            return Err("An output's name cannot begin with a dot. Leave it out.".to_owned());
        }
        let mut edits = vec![Edit::RenameKey(ControllerPartKind::Output.pointer(&output.name), name.to_owned())];
        edits.extend(ControllerPartKind::Output.place(&output.name).map(Edit::Remove).into_iter().chain(set_position(
            ControllerPartKind::Output,
            name,
            output.at,
        )));
        edits.extend(self.staying_in_group(&output.part(), name));
        edits.extend(renamed_bends(
            self.document.root(),
            self.units,
            &format!(".{}", output.name),
            &format!(".{name}"),
        ));
        let mut change = self.change_with_layout(&format!("Rename {}", output.name), edits);
        for outer in
            self.editor.project().of_kind(Kind::Controller).filter(|outer| outer.path() != self.document.path())
        {
            let units = units_of(outer, self.editor.draft());
            let users =
                units.iter().filter(|unit| text_of(outer.root(), unit, "controller") == Some(self.document.name()));
            let renames = users.map(|user| [&output.name, name].map(|part| format!("{}.{part}", user.name)));
            let edits: Vec<_> = renames.flat_map(|[old, new]| redirect(outer.root(), &units, &old, &new)).collect();
            if !edits.is_empty() {
                change = change.edit(outer.path(), edits);
            }
        }
        Ok(change)
    }
}

pub(super) fn check_name(name: &str, noun: &str, is_taken: bool) -> Result<(), String> {
    match name {
        "" => Err("Type a name.".to_owned()),
        _ if is_taken => Err(format!("There is already {noun} called {}. Choose another name.", quoted(name))),
        _ => Ok(()),
    }
}

fn part_pointer(mix: &ControllerUnit, index: usize) -> Pointer {
    ControllerPartKind::Node.pointer(&mix.name).key("parts").index(index)
}

fn text_of<'a>(root: Option<&'a JsonNode>, unit: &ControllerUnit, key: &str) -> Option<&'a str> {
    root?.at(&unit.kind.pointer(&unit.name))?.get(key)?.text()
}

/// Replaces every reference to the node or part `old` with `new`, including in `other` nodes.
pub(super) fn redirect(root: Option<&JsonNode>, units: &[ControllerUnit], old: &str, new: &str) -> Vec<Edit> {
    let readers = units.iter().flat_map(|unit| &unit.inlets).filter(|inlet| inlet.source.as_deref() == Some(old));
    let is_echo =
        |unit: &&ControllerUnit| unit.node_type == Some(NodeType::Other) && text_of(root, unit, "node") == Some(old);
    let echoes = units.iter().filter(is_echo).map(|unit| ControllerPartKind::Node.pointer(&unit.name).key("node"));
    let uses = readers.map(|inlet| inlet.pointer.clone()).chain(echoes);
    uses.map(|pointer| Edit::Set(pointer, json!(new))).chain(renamed_bends(root, units, old, new)).collect()
}
