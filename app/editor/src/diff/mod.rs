//! What differs between two versions of a project, value by value, and the changes that take it back.

mod revert;
mod words;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mien_json::{Content, JsonNode, Pointer};
use mien_program::files::format::Kind;
use mien_program::files::project::{Document, ProjectFiles};
pub use revert::{revert, revert_files};

/// A file that is not as it was.
#[derive(Debug)]
pub struct FileDiff {
    pub path: PathBuf,
    pub old: Option<Arc<Document>>,
    pub new: Option<Arc<Document>>,
    /// Empty if the file is new, deleted or unreadable, or if only its comments or spacing differ.
    pub differences: Vec<Difference>,
}

#[derive(Debug, PartialEq)]
pub struct Difference {
    pub pointer: Pointer,
    /// Such as "Transition greet › base".
    pub place: String,
    /// The values in words. `None` is no value.
    pub old: Option<String>,
    pub new: Option<String>,
    /// Whether this is about the order of the members at `pointer`, and not their values.
    is_order: bool,
}

/// The files that differ, by path. Line endings are no difference, since git may convert them.
pub fn compare(old: &ProjectFiles, new: &ProjectFiles) -> Vec<FileDiff> {
    let paths: BTreeSet<&Path> = old.documents().chain(new.documents()).map(|document| document.path()).collect();
    let diff = |path: &Path| {
        let (old, new, mut differences) = (old.get(path).cloned(), new.get(path).cloned(), Vec::new());
        if let Some((old, new)) = old.as_ref().zip(new.as_ref()) {
            if Arc::ptr_eq(old, new) || old.text().lines().eq(new.text().lines()) {
                return None;
            }
            differences = differences_between(old, new);
        }
        Some(FileDiff { path: path.to_owned(), old, new, differences })
    };
    paths.into_iter().filter_map(diff).collect()
}

impl FileDiff {
    /// What has happened to the file as a whole, if no difference says it.
    pub fn summary(&self) -> Option<&'static str> {
        match (&self.old, &self.new) {
            (None, _) => Some("New file"),
            (_, None) => Some("Deleted"),
            (Some(old), Some(new)) if old.root().is_none() || new.root().is_none() => {
                Some("The text differs, and one version cannot be read")
            }
            _ => self.differences.is_empty().then_some("Only comments or spacing differ"),
        }
    }
}

fn differences_between(old: &Document, new: &Document) -> Vec<Difference> {
    let mut comparison = Comparison { kind: new.kind(), found: Vec::new() };
    if let Some((old, new)) = old.root().zip(new.root()) {
        comparison.members(&Pointer::default(), old, new);
    }
    comparison.found
}

struct Comparison {
    kind: Kind,
    found: Vec<Difference>,
}

impl Comparison {
    fn add(&mut self, pointer: Pointer, old: Option<String>, new: Option<String>) {
        self.found.push(Difference { place: words::place(self.kind, &pointer), pointer, old, new, is_order: false });
    }

    fn values(&mut self, pointer: Pointer, old: Option<&JsonNode>, new: Option<&JsonNode>) {
        let is_object = |node: &JsonNode| matches!(node.content, Content::Object(_));
        // With another type, its fields mean other things, and could not be reverted one by one.
        let has_same_type = |old: &JsonNode, new: &JsonNode| {
            old.get("type").and_then(JsonNode::text) == new.get("type").and_then(JsonNode::text)
        };
        match (old, new) {
            (Some(old), Some(new)) if is_same(old, new) => {}
            // The first move writes every node's position, which would bury the rest.
            _ if pointer == Pointer::to(["layout"]) => {
                self.add(pointer, old.map(|_| "as it was".to_owned()), new.map(|_| "rearranged".to_owned()))
            }
            (Some(old), Some(new)) if is_object(old) && is_object(new) && has_same_type(old, new) => {
                self.members(&pointer, old, new)
            }
            (Some(old), Some(new)) if old.items().iter().chain(new.items()).any(|item| item.number().is_none()) => {
                self.items(pointer, old, new)
            }
            _ => self.add(pointer, old.map(words::value), new.map(words::value)),
        }
    }

    fn members(&mut self, pointer: &Pointer, old: &JsonNode, new: &JsonNode) {
        for member in new.members() {
            self.values(pointer.key(&member.key), old.get(&member.key), Some(&member.value));
        }
        for member in old.members().iter().filter(|member| new.get(&member.key).is_none()) {
            self.values(pointer.key(&member.key), Some(&member.value), None);
        }
        // Order matters among named things, such as rules, and not among the fields of one.
        let (before, after) = (shared_keys(old, new), shared_keys(new, old));
        if pointer.0.len() == 1 && before != after {
            let [old, new] = trimmed(&before, &after, |a, b| a == b).map(|keys| Some(keys.join(", ")));
            let place = format!("{} › order", words::place(self.kind, pointer));
            self.found.push(Difference { pointer: pointer.clone(), place, old, new, is_order: true });
        }
    }

    fn items(&mut self, pointer: Pointer, old: &JsonNode, new: &JsonNode) {
        let is_list = |node: &JsonNode| matches!(node.content, Content::List(_));
        if !is_list(old) || !is_list(new) {
            return self.add(pointer, Some(words::value(old)), Some(words::value(new)));
        }
        let [gone, come] = trimmed(old.items(), new.items(), is_same);
        let is_edited = || come.iter().any(|item| !gone.iter().any(|other| is_same(item, other)));
        if gone.len() == come.len() && is_edited() {
            for (index, (old, new)) in old.items().iter().zip(new.items()).enumerate() {
                self.values(pointer.index(index), Some(old), Some(new));
            }
        } else {
            let [old, new] = [gone, come].map(|items| (!items.is_empty()).then(|| words::items(items)));
            self.add(pointer, old, new);
        }
    }
}

fn shared_keys<'a>(of: &'a JsonNode, other: &JsonNode) -> Vec<&'a str> {
    of.members().iter().map(|member| &*member.key).filter(|key| other.get(key).is_some()).collect()
}

/// Both lists without their common start and end.
fn trimmed<'a, T>(old: &'a [T], new: &'a [T], is_same: impl Fn(&T, &T) -> bool) -> [&'a [T]; 2] {
    let start = old.iter().zip(new).take_while(|(a, b)| is_same(a, b)).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| is_same(a, b)).count();
    [old, new].map(|items| &items[..items.len() - end])
}

fn is_same(old: &JsonNode, new: &JsonNode) -> bool {
    match (&old.content, &new.content) {
        (Content::Null, Content::Null) => true,
        (Content::Truth(a), Content::Truth(b)) => a == b,
        (Content::Number(a), Content::Number(b)) => a == b,
        (Content::Text(a), Content::Text(b)) => a == b,
        (Content::List(a), Content::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Content::Object(a), Content::Object(b)) => {
            let (a, b) = (a.members(), b.members());
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.key == b.key && is_same(&a.value, &b.value))
        }
        _ => false,
    }
}
