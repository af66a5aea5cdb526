//! What drawing a machine and drawing a controller have in common: places, notes and the clipboard.

use std::collections::BTreeSet;

use mien_model::unstable::ids::free_name;
use mien_model::unstable::json::{self, Edit, Member, Node, Pointer};
use mien_model::unstable::project::Document;
use serde_json::{Map, Value, json};

use super::Change;

pub type Position = [f32; 2];
/// Things on a canvas, each by its sort and name.
pub type Parts<S> = BTreeSet<(S, String)>;

/// The sorts of thing on a canvas.
pub trait PartSort: Copy + Ord + 'static {
    const NOTE: Self;
    /// Those that the file lists by name.
    const LISTED: [Self; 3];

    /// The key of its list.
    fn key(self) -> &'static str;

    /// Its key in `layout`, for a sort that has one.
    fn layout_key(self, name: &str) -> Option<String>;

    fn pointer(self, name: &str) -> Pointer {
        Pointer::to([self.key(), name])
    }

    /// Where its position is written.
    fn place(self, name: &str) -> Option<Pointer> {
        let in_layout = || Some(Pointer::to(["layout", &self.layout_key(name)?]));
        if self == Self::NOTE { Some(self.pointer(name).key("at")) } else { in_layout() }
    }

    /// The members of its list in a file or a fragment, but for a note about the list.
    fn entries(self, root: Option<&Node>) -> impl Iterator<Item = &Member> {
        let members = root.and_then(|root| root.get(self.key())).map_or(&[][..], Node::members);
        members.iter().filter(|member| &*member.key != "note" || member.value.text().is_none())
    }
}

/// A file that is drawn on a canvas. Each method gives the change that a gesture makes to it.
pub trait Sheet {
    type Sort: PartSort;
    /// What to copy, where the clipboard held nothing of use.
    const PASTE_ADVICE: &'static str;

    fn document(&self) -> &Document;
    /// Where each node is drawn now.
    fn places(&self) -> impl Iterator<Item = (Self::Sort, &str, Position)>;
    fn delete(&self, parts: &Parts<Self::Sort>) -> Change;
    /// The parts as a fragment of a file.
    fn copy(&self, parts: &Parts<Self::Sort>) -> String;
    /// Adds a fragment under free names, with its top left at `at`, or else beside where it was copied from.
    fn paste(&self, label: &str, text: &str, at: Option<Position>) -> Option<(Change, Parts<Self::Sort>)>;

    fn node(&self, pointer: &Pointer) -> Option<&Node> {
        self.document().root()?.at(pointer)
    }

    fn free(&self, sort: Self::Sort, wanted: &str, also_taken: &Parts<Self::Sort>) -> String {
        free_name(wanted, |name| {
            self.node(&sort.pointer(name)).is_some() || also_taken.contains(&(sort, name.to_owned()))
        })
    }

    fn change(&self, label: &str, edits: impl IntoIterator<Item = Edit>) -> Change {
        Change::new(label).edit(self.document().path(), edits)
    }

    /// Nodes that the file does not place are written down too, so that it opens as it looks now.
    fn placing(&self, label: &str, edits: impl IntoIterator<Item = Edit>) -> Change {
        let places = self.places().filter_map(|(sort, name, at)| Some((sort.place(name)?, at)));
        let unplaced = places.filter(|(place, _)| self.node(place).is_none());
        self.change(label, unplaced.map(|(place, at)| Edit::Set(place, point(at))).chain(edits))
    }

    fn move_parts(&self, label: &str, moves: impl IntoIterator<Item = ((Self::Sort, String), Position)>) -> Change {
        self.placing(label, moves.into_iter().filter_map(|((sort, name), at)| put(sort, &name, at)))
    }

    fn add_note(&self, text: &str, at: Position) -> (Change, (Self::Sort, String)) {
        let (sort, note) = (Self::Sort::NOTE, json!({"text": text, "at": point(at)}));
        let name = self.free(sort, "note 1", &Parts::new());
        (self.change("Add a note", [Edit::Set(sort.pointer(&name), note)]), (sort, name))
    }

    fn set(&self, label: &str, (sort, name): &(Self::Sort, String), key: &str, value: &str) -> Change {
        self.change(label, [Edit::Set(sort.pointer(name).key(key), json!(value))])
    }

    /// Exactly these parts, with their places.
    fn fragment(&self, parts: &Parts<Self::Sort>) -> String {
        let mut fragment = Map::new();
        for sort in Self::Sort::LISTED {
            let chosen =
                sort.entries(self.document().root()).filter(|entry| parts.contains(&(sort, entry.key.to_string())));
            fragment.insert(sort.key().to_owned(), chosen.map(|entry| (&*entry.key, entry.value.to_value())).collect());
        }
        let placed = self.places().filter(|&(sort, name, _)| parts.contains(&(sort, name.to_owned())));
        let layout = placed.filter_map(|(sort, name, at)| Some((sort.layout_key(name)?, point(at))));
        fragment.insert("layout".to_owned(), layout.collect());
        json::pretty(&fragment.into())
    }
}

/// The edit that moves a part, if it has a place of its own.
pub fn put(sort: impl PartSort, name: &str, at: Position) -> Option<Edit> {
    Some(Edit::Set(sort.place(name)?, point(at)))
}

/// The edits that take a part, and its place, out of the file.
pub fn removal(sort: impl PartSort, name: &str) -> impl Iterator<Item = Edit> {
    [sort.pointer(name)].into_iter().chain(sort.place(name)).map(Edit::Remove)
}

/// Every part of a fragment, and where it goes once the top left of them all is at `corner`.
pub fn unpack<S: PartSort>(fragment: &Node, corner: Option<Position>) -> Vec<(S, &Member, Position)> {
    let entries = S::LISTED.into_iter().flat_map(|sort| sort.entries(Some(fragment)).map(move |entry| (sort, entry)));
    let with_position = |(sort, entry): (S, _)| {
        let entry: &Member = entry;
        let pair = sort.place(&entry.key).map(|place| fragment.at(&place).map_or(&[][..], Node::items));
        let at = pair.map(|pair| {
            [0, 1].map(|axis| pair.get(axis).and_then(Node::number).unwrap_or_default().clamp(-1e7, 1e7) as f32)
        });
        (sort, entry, at)
    };
    let parts: Vec<_> = entries.map(with_position).collect();
    let old =
        parts.iter().filter_map(|part| part.2).reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]).unwrap_or_default();
    let shift = corner.map_or([40.0, 80.0], |new| [new[0] - old[0], new[1] - old[1]]);
    let shifted = |at: Option<Position>| at.map_or([0.0; 2], |[x, y]| [x + shift[0], y + shift[1]]);
    parts.into_iter().map(|(sort, entry, at)| (sort, entry, shifted(at))).collect()
}

fn point(at: Position) -> Value {
    at.iter().map(|&coordinate| json::number(f64::from(coordinate.round()))).collect()
}
