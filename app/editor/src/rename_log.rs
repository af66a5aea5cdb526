//! The list of renames in `mien.json`, which saved games follow.

use std::path::PathBuf;

use mien_base::ids::{Name, free_name};
use mien_json::{Edit, JsonNode, Pointer};
use mien_program::compile::uses_of;
use mien_program::defs::{Namespace, Renames, Symbol};
use mien_program::files::format::Kind;
use mien_program::files::project::{Document, ProjectFiles};
use serde_json::{Value, json};

use crate::history::FileVersion;

const KEY: &str = "renamed";

/// A symbol, and its new name.
type Rename = (Symbol, Name);

/// What some renames come to: each symbol as it was before them all, with its name after them all.
#[derive(Default)]
struct NetRenames(Vec<Rename>);

/// The renames that a manifest lists, or `None` if it cannot be read.
pub(super) fn listed(manifest: &Document) -> Option<Renames> {
    manifest.root().map(|_| entries(manifest).into_iter().flatten().collect())
}

/// The manifest that also lists `renames`, if it needs to change. `versions` are the files that come with them.
pub(super) fn record(
    renames: &Renames,
    versions: &[(PathBuf, FileVersion)],
    [project, on_disk]: [&ProjectFiles; 2],
) -> Result<Option<(PathBuf, FileVersion)>, String> {
    let current = project.manifest().filter(|_| renames.steps().any(|(symbol, _)| symbol.space.is_saved()));
    let manifest = current.and_then(|current| match versions.iter().find(|(path, _)| path == current.path()) {
        Some((path, version)) => version.document(path),
        None => Some(current.clone()),
    });
    let Some(manifest) = manifest else { return Ok(None) };
    let edits = edits_for(renames, &manifest, on_disk);
    if edits.is_empty() {
        return Ok(None);
    }
    let path = manifest.path();
    let text = manifest.edited(&edits).filter(|_| !manifest.is_locked()).ok_or_else(|| {
        format!("{} cannot be read, and must list the new name for saved games. Mend it first.", path.display())
    })?;
    Ok(Some((path.to_owned(), FileVersion::Text(text.into(), manifest.storage().after_edit()))))
}

fn edits_for(renames: &Renames, manifest: &Document, on_disk: &ProjectFiles) -> Vec<Edit> {
    let (old, saved) = (entries(manifest), on_disk.manifest());
    let (settled, undone) = settled_count(&old, saved.and_then(|saved| listed(saved)).unwrap_or_default());
    // After an undo past a save, the disk knows a thing by a later name.
    let is_on_disk = |symbol: &Symbol| {
        let later = undone.follow(symbol.clone());
        has(on_disk, symbol) || later != *symbol && has(on_disk, &later)
    };
    let mut net = NetRenames::default();
    old[settled..].iter().flatten().for_each(|rename| net.add(rename, |_| true));
    renames.steps().filter(|(symbol, _)| symbol.space.is_saved()).for_each(|rename| net.add(rename, is_on_disk));
    let new = net.in_order(is_on_disk);

    let list = Pointer::to([KEY]);
    let had_list = saved.and_then(|saved| saved.root()?.get(KEY)).is_some();
    if new.is_empty() && settled == 0 && !old.is_empty() && !had_list {
        return vec![Edit::Remove(list)];
    }
    let edit = |index: usize| match new.get(index - settled) {
        Some(rename) if old.get(index).and_then(Option::as_ref) == Some(rename) => None,
        Some(rename) => Some(Edit::Set(list.index(index), written(rename))),
        None => Some(Edit::Remove(list.index(index))),
    };
    (settled..old.len().max(settled + new.len())).filter_map(edit).collect()
}

/// How many entries must stay as they are: up to the last that is on disk or faulty. Also gives those of the disk's
/// that are not among them.
fn settled_count(entries: &[Option<Rename>], saved: Renames) -> (usize, Renames) {
    let (mut unmatched, mut count): (Vec<_>, _) = (saved.steps().cloned().collect(), 0);
    for (index, entry) in entries.iter().enumerate() {
        let twin = unmatched.iter().position(|saved| Some(saved) == entry.as_ref());
        if twin.map(|twin| unmatched.remove(twin)).is_some() || entry.is_none() {
            count = index + 1;
        }
    }
    (count, unmatched.into_iter().collect())
}

fn has(project: &ProjectFiles, symbol: &Symbol) -> bool {
    match symbol.space {
        Namespace::Asset(kind) => project.find(kind, &symbol.name).is_some(),
        _ => !uses_of(project, symbol).is_empty(),
    }
}

/// A faulty entry is `None`.
fn entries(manifest: &Document) -> Vec<Option<Rename>> {
    let entry = |entry: &JsonNode| {
        let text = |key| entry.get(key).and_then(JsonNode::text);
        let spaces = Namespace::all_within(text("within").map(Name::from).as_ref());
        let space = spaces.into_iter().find(|space| space.is_saved() && Some(space.word()) == text("kind"))?;
        Some((space.of(text("from")?), Name::from(text("to")?)))
    };
    manifest.root().and_then(|root| root.get(KEY)).map_or(&[][..], JsonNode::items).iter().map(entry).collect()
}

fn written((symbol, to): &Rename) -> Value {
    let (kind, from, to) = (symbol.space.word(), &*symbol.name, &**to);
    match symbol.space.owner() {
        Some(owner) => json!({"kind": kind, "within": &**owner, "from": from, "to": to}),
        None => json!({"kind": kind, "from": from, "to": to}),
    }
}

impl NetRenames {
    /// `existed` says whether there was such a symbol before them all.
    fn add(&mut self, (symbol, to): &Rename, existed: impl Fn(&Symbol) -> bool) {
        let Some(origin) = self.origin_of(symbol) else { return };
        match self.0.iter().position(|(known, _)| *known == origin) {
            Some(index) if origin.name == *to => _ = self.0.remove(index),
            Some(index) => self.0[index].1 = to.clone(),
            None if existed(&origin) => self.0.push((origin, to.clone())),
            None => {}
        }
    }

    /// What a symbol was called before them all. `None` for a new one, which has taken a name that was given up.
    fn origin_of(&self, Symbol { space, name }: &Symbol) -> Option<Symbol> {
        let former = |space: Namespace, owner: &Name| Some(self.origin_of(&space.of(owner))?.name);
        let space = match space {
            Namespace::State(owner) => Namespace::State(former(Namespace::Asset(Kind::Machine), owner)?),
            Namespace::Transition(owner) => Namespace::Transition(former(Namespace::Asset(Kind::Machine), owner)?),
            Namespace::Result(owner) => Namespace::Result(former(Namespace::Action, owner)?),
            _ => space.clone(),
        };
        let siblings: Vec<_> = self.0.iter().filter(|(origin, _)| origin.space == space).collect();
        match siblings.iter().rfind(|(_, now)| now == name) {
            Some((origin, _)) => Some(origin.clone()),
            None => siblings.iter().all(|(origin, _)| origin.name != *name).then(|| space.of(name)),
        }
    }

    /// An order in which they can be made one after another: parts before their owners, and no name taken before it is
    /// given up. A swap goes by way of a spare name.
    fn in_order(self, is_taken: impl Fn(&Symbol) -> bool) -> Vec<Rename> {
        let (parts, owners): (Vec<_>, Vec<_>) = self.0.into_iter().partition(|(it, _)| it.space.owner().is_some());
        let mut ordered = Vec::new();
        for mut waiting in [parts, owners] {
            while !waiting.is_empty() {
                let blocker = |(symbol, to): &Rename| {
                    waiting.iter().position(|(other, _)| other.space == symbol.space && other.name == *to)
                };
                if let Some(free) = waiting.iter().position(|rename| blocker(rename).is_none()) {
                    ordered.push(waiting.remove(free));
                } else if let Some(index) = waiting.last().and_then(blocker) {
                    let Symbol { space, name } = waiting[index].0.clone();
                    let spare = free_name(&format!("old {name}"), |name| {
                        let mut all = waiting.iter().chain(&ordered);
                        all.any(|(it, to)| *it.name == *name || **to == *name) || is_taken(&space.clone().of(name))
                    });
                    waiting[index].0.name = spare.as_str().into();
                    ordered.push((space.of(&name), spare.into()));
                }
            }
        }
        ordered
    }
}
