//! The numbers in which a tuned project differs from the one that it came from.

use std::path::PathBuf;
use std::sync::Arc;

use mien_json::{Content, JsonNode, Pointer, Segment};
use mien_program::files::project::ProjectFiles;

#[derive(Clone, Debug, PartialEq)]
pub struct NumberChange {
    pub file: PathBuf,
    pub pointer: Pointer,
    /// `None` for a weight that is added.
    pub before: Option<f64>,
    pub after: f64,
}

impl NumberChange {
    pub(super) fn between(old: &ProjectFiles, new: &ProjectFiles) -> Vec<Self> {
        let mut changes = Vec::new();
        for (old, new) in old.documents().zip(new.documents()).filter(|(old, new)| !Arc::ptr_eq(old, new)) {
            let mut add =
                |pointer, before, after| changes.push(Self { file: new.path().to_owned(), pointer, before, after });
            new.root().into_iter().for_each(|root| compare(old.root(), root, Pointer::default(), &mut add));
        }
        changes
    }

    /// Where it is within its file, such as `pick a fight: antagonism`.
    pub fn place(&self) -> String {
        self.words().join(": ")
    }

    /// All of [`Self::place`] but the number's own name.
    pub fn owner(&self) -> String {
        self.words().split_last().map(|(_, owner)| owner.join(": ")).unwrap_or_default()
    }

    pub fn name(&self) -> String {
        self.words().pop().unwrap_or_default()
    }

    fn words(&self) -> Vec<String> {
        let word = |(depth, segment): (usize, &Segment)| match segment {
            Segment::Key(key) if matches!((depth, &**key), (0, "transitions" | "idle") | (2, "weights")) => None,
            Segment::Key(key) => Some(key.clone()),
            Segment::Index(index) => Some((index + 1).to_string()),
        };
        self.pointer.0.iter().enumerate().filter_map(word).collect()
    }
}

fn compare(old: Option<&JsonNode>, new: &JsonNode, at: Pointer, add: &mut impl FnMut(Pointer, Option<f64>, f64)) {
    for member in new.members() {
        compare(old.and_then(|old| old.get(&member.key)), &member.value, at.key(&member.key), add);
    }
    for (index, item) in new.items().iter().enumerate() {
        compare(old.and_then(|old| old.items().get(index)), item, at.index(index), add);
    }
    let before = old.and_then(JsonNode::number);
    if let Content::Number(after) = new.content
        && before != Some(after)
    {
        add(at, before, after);
    }
}
