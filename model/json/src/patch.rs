use indexmap::IndexMap;
use serde_json::Value;

use crate::{Edit, Segment};

/// A batch of edits as a tree, so that each container's commas are fixed only once.
#[derive(Default)]
pub(super) struct Patch<'a> {
    pub value: Option<&'a Value>,
    pub new_key: Option<&'a str>,
    pub removed: bool,
    pub moved_up: bool,
    pub children: IndexMap<&'a Segment, Patch<'a>>,
}

impl<'a> Patch<'a> {
    pub fn add(&mut self, edit: &'a Edit) {
        let (Edit::Set(pointer, _) | Edit::Remove(pointer) | Edit::RenameKey(pointer, _) | Edit::MoveUp(pointer)) =
            edit;
        let patch = pointer.0.iter().fold(self, |patch, segment| patch.children.entry(segment).or_default());
        match edit {
            Edit::Set(_, value) => {
                (patch.value, patch.removed) = (Some(value), false);
                patch.children.clear();
            }
            Edit::Remove(_) => patch.removed = true,
            Edit::RenameKey(_, key) => patch.new_key = Some(key),
            Edit::MoveUp(_) => patch.moved_up = true,
        }
    }

    /// The value that this patch creates if nothing is there yet.
    pub fn created(&self) -> Option<Value> {
        self.laid_over(None)
    }

    /// Applies this patch to a new value. Later edits in a batch may change a value that an earlier one sets.
    fn laid_over(&self, under: Option<&Value>) -> Option<Value> {
        if self.removed {
            return None;
        }
        let mut value = self.value.or(under).cloned();
        for (segment, child) in &self.children {
            match (segment, &mut value) {
                (Segment::Key(key), Some(Value::Object(members))) => match child.laid_over(members.get(key)) {
                    Some(member) => drop(members.insert(key.clone(), member)),
                    None => drop(members.shift_remove(key)),
                },
                (Segment::Index(index), Some(Value::Array(items))) => {
                    match (child.laid_over(items.get(*index)), items.get_mut(*index)) {
                        (Some(item), Some(slot)) => *slot = item,
                        (item, _) => items.extend(item),
                    }
                }
                (Segment::Key(key), _) => {
                    value = child.created().map(|member| Value::from_iter([(key.clone(), member)])).or(value);
                }
                (Segment::Index(_), _) => value = child.created().map(|item| Value::from_iter([item])).or(value),
            }
        }
        value
    }
}
