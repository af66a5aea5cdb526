//! What machine and controller files share as graphs: positions, notes and the clipboard.

use std::collections::BTreeSet;

use mien_base::ids::free_name;
use mien_json::{Edit, JsonNode, Member, Pointer};
use mien_program::files::project::Document;
use serde_json::{Map, Value, json};

use super::Change;

pub type Position = [f32; 2];
/// A set of canvas items, each as its kind and name.
pub type PartSet<S> = BTreeSet<(S, String)>;

/// The kinds of item in one type of graph, such as states, transitions and notes.
pub trait PartKind: Copy + Ord + 'static {
    const NOTE: Self;
    /// The kinds that the file stores in maps by name.
    const LISTED: [Self; 3];

    /// The key of the map that holds items of this kind.
    fn key(self) -> &'static str;

    /// An item's key in `layout`, if this kind has positions there.
    fn layout_key(self, name: &str) -> Option<String>;

    fn pointer(self, name: &str) -> Pointer {
        Pointer::to([self.key(), name])
    }

    /// The pointer to an item's position in the file.
    fn place(self, name: &str) -> Option<Pointer> {
        let in_layout = || Some(Pointer::to(["layout", &self.layout_key(name)?]));
        if self == Self::NOTE { Some(self.pointer(name).key("at")) } else { in_layout() }
    }

    /// The items of this kind in a file or a fragment, skipping a `note` about the map itself.
    fn entries(self, root: Option<&JsonNode>) -> impl Iterator<Item = &Member> {
        let members = root.and_then(|root| root.get(self.key())).map_or(&[][..], JsonNode::members);
        members.iter().filter(|member| &*member.key != "note" || member.value.text().is_none())
    }
}

/// A file that is drawn as a graph. Each method returns the change for one gesture.
pub trait GraphDocument {
    type Kind: PartKind;
    /// The advice shown when the clipboard holds nothing that can be pasted.
    const PASTE_ADVICE: &'static str;

    fn document(&self) -> &Document;
    /// Where each node is drawn now.
    fn places(&self) -> impl Iterator<Item = (Self::Kind, &str, Position)>;
    fn delete(&self, parts: &PartSet<Self::Kind>) -> Change;
    /// The parts as a fragment of a file.
    fn copy(&self, parts: &PartSet<Self::Kind>) -> String;
    /// Adds a fragment under free names, with its top left at `at`, or else beside where it was copied from.
    fn paste(&self, label: &str, text: &str, at: Option<Position>) -> Option<(Change, PartSet<Self::Kind>)>;

    fn node(&self, pointer: &Pointer) -> Option<&JsonNode> {
        self.document().root()?.at(pointer)
    }

    fn unused_name(&self, kind: Self::Kind, wanted: &str, also_taken: &PartSet<Self::Kind>) -> String {
        free_name(wanted, |name| {
            self.node(&kind.pointer(name)).is_some() || also_taken.contains(&(kind, name.to_owned()))
        })
    }

    fn change(&self, label: &str, edits: impl IntoIterator<Item = Edit>) -> Change {
        Change::new(label).edit(self.document().path(), edits)
    }

    /// Like [`Self::change`], but also stores the positions of automatically placed nodes, so that the file reopens as
    /// it looks now.
    fn change_with_layout(&self, label: &str, edits: impl IntoIterator<Item = Edit>) -> Change {
        let places = self.places().filter_map(|(kind, name, at)| Some((kind.place(name)?, at)));
        let unplaced = places.filter(|(place, _)| self.node(place).is_none());
        self.change(label, unplaced.map(|(place, at)| Edit::Set(place, point(at))).chain(edits))
    }

    fn move_parts(&self, label: &str, moves: impl IntoIterator<Item = ((Self::Kind, String), Position)>) -> Change {
        self.change_with_layout(label, moves.into_iter().filter_map(|((kind, name), at)| set_position(kind, &name, at)))
    }

    /// Like [`Self::move_parts`], for a layout that is made afresh.
    fn arrange(&self, label: &str, moves: impl IntoIterator<Item = ((Self::Kind, String), Position)>) -> Change {
        self.move_parts(label, moves)
    }

    fn add_note(&self, text: &str, at: Position) -> (Change, (Self::Kind, String)) {
        let (kind, note) = (Self::Kind::NOTE, json!({"text": text, "at": point(at)}));
        let name = self.unused_name(kind, "note 1", &PartSet::new());
        (self.change("Add a note", [Edit::Set(kind.pointer(&name), note)]), (kind, name))
    }

    fn set(&self, label: &str, (kind, name): &(Self::Kind, String), key: &str, value: &str) -> Change {
        self.change(label, [Edit::Set(kind.pointer(name).key(key), json!(value))])
    }

    /// The JSON of exactly these parts, with their positions.
    fn fragment(&self, parts: &PartSet<Self::Kind>) -> Value {
        let mut fragment = Map::new();
        for kind in Self::Kind::LISTED {
            let chosen =
                kind.entries(self.document().root()).filter(|entry| parts.contains(&(kind, entry.key.to_string())));
            fragment.insert(kind.key().to_owned(), chosen.map(|entry| (&*entry.key, entry.value.to_value())).collect());
        }
        let placed = self.places().filter(|&(kind, name, _)| parts.contains(&(kind, name.to_owned())));
        let layout = placed.filter_map(|(kind, name, at)| Some((kind.layout_key(name)?, point(at))));
        fragment.insert("layout".to_owned(), layout.collect());
        fragment.into()
    }
}

/// The edit that moves a part, if its kind has a position.
pub fn set_position(kind: impl PartKind, name: &str, at: Position) -> Option<Edit> {
    Some(Edit::Set(kind.place(name)?, point(at)))
}

/// The edits that remove a part and its position from the file.
pub fn removal_edits(kind: impl PartKind, name: &str) -> impl Iterator<Item = Edit> {
    [kind.pointer(name)].into_iter().chain(kind.place(name)).map(Edit::Remove)
}

/// Every part of a fragment, with positions shifted so that their top left is at `corner`.
pub fn unpack<S: PartKind>(fragment: &JsonNode, corner: Option<Position>) -> Vec<(S, &Member, Position)> {
    let entries = S::LISTED.into_iter().flat_map(|kind| kind.entries(Some(fragment)).map(move |entry| (kind, entry)));
    let with_position = |(kind, entry): (S, _)| {
        let entry: &Member = entry;
        let pair = kind.place(&entry.key).map(|place| fragment.at(&place).map_or(&[][..], JsonNode::items));
        let at = pair.map(|pair| {
            [0, 1].map(|axis| pair.get(axis).and_then(JsonNode::number).unwrap_or_default().clamp(-1e7, 1e7) as f32)
        });
        (kind, entry, at)
    };
    let parts: Vec<_> = entries.map(with_position).collect();
    let old =
        parts.iter().filter_map(|part| part.2).reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]).unwrap_or_default();
    let shift = corner.map_or([40.0, 80.0], |new| [new[0] - old[0], new[1] - old[1]]);
    let shifted = |at: Option<Position>| at.map_or([0.0; 2], |[x, y]| [x + shift[0], y + shift[1]]);
    parts.into_iter().map(|(kind, entry, at)| (kind, entry, shifted(at))).collect()
}

pub(crate) fn point(at: Position) -> Value {
    at.iter().map(|&coordinate| mien_json::number(f64::from(coordinate.round()))).collect()
}
