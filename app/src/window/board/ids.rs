//! The ids by which a canvas knows the parts of a file, and what else every canvas takes from that file.

use std::collections::BTreeMap;

use egui::{Pos2, pos2};
use mien_model::unstable::format::{Kind, NoteEntry};
use mien_model::unstable::ids::Name;
use mien_model::unstable::json::{Named, Pointer};
use mien_model::unstable::program::{Renames, Space};
use mien_model::unstable::project::Document;
use mien_widgets::canvas::{Item, Note};
use mien_widgets::controls::Severity;

use crate::editor::sheet::PartSort;
use crate::window::{Cx, words};

/// Past this many problems, marking each on the canvas would take long and say little.
const MOST_MARKED: usize = 300;

/// How the sorts of part in one kind of file appear in the window.
pub trait Drawn: PartSort {
    const KIND: Kind;
    const HAS_NAMED_EDGES: bool;

    fn item(self, id: u64) -> Item;
    /// Where other files refer to it by name. `owner` is the name of its own.
    fn space(self, owner: &str) -> Option<Space>;

    /// The part that a place in the file lies in.
    fn part_at(pointer: &Pointer) -> Option<(Self, String)> {
        let sort = Self::LISTED.into_iter().find(|sort| pointer.key_at(0) == Some(sort.key()));
        sort.zip(pointer.key_at(1).map(str::to_owned))
    }
}

/// Ids follow renames, and are never saved.
pub struct Ids<S> {
    /// The file's name, and the revision of the project that the canvas's lists were made from.
    made_from: Option<(Name, u64)>,
    /// A part's id is its place here.
    parts: Vec<(S, String)>,
    ids: BTreeMap<(S, String), u64>,
}

impl<S> Default for Ids<S> {
    fn default() -> Self {
        Self { made_from: None, parts: Vec::new(), ids: BTreeMap::new() }
    }
}

impl<S: Drawn> Ids<S> {
    /// Says whether the project has changed since this was last asked.
    pub fn catch_up(&mut self, cx: Cx<'_>, document: &Document) -> bool {
        let source = (document.name().clone(), cx.editor.revision());
        self.made_from.replace(source.clone()) != Some(source)
    }

    /// The part need not exist yet.
    pub fn id(&mut self, part: (S, String)) -> u64 {
        *self.ids.entry(part).or_insert_with_key(|part| {
            self.parts.push(part.clone());
            self.parts.len() as u64 - 1
        })
    }

    pub fn item(&mut self, part: (S, String)) -> Item {
        part.0.item(self.id(part))
    }

    pub fn part(&self, item: Item) -> Option<&(S, String)> {
        let (Item::Node(id) | Item::Edge(id) | Item::Note(id)) = item;
        self.parts.get(id as usize)
    }

    pub fn follow(&mut self, renames: &Renames) {
        let Some((owner, _)) = &mut self.made_from else { return };
        for (id, part) in (0..).zip(&mut self.parts) {
            let Some(space) = part.0.space(owner) else { continue };
            let name = renames.follow(space.of(&part.1)).name;
            if *name != *part.1 && self.ids.get(part) == Some(&id) {
                self.ids.remove(part);
                part.1 = name.to_string();
                self.ids.insert(part.clone(), id);
            }
        }
        *owner = renames.follow(Space::Asset(S::KIND).of(owner)).name;
    }

    pub fn notes(&mut self, notes: &Named<NoteEntry>) -> Vec<Note> {
        let ids: Vec<_> = notes.iter().map(|(name, _)| self.id((S::NOTE, name.value.clone()))).collect();
        notes.iter().zip(ids).map(|((_, note), id)| Note { id, text: note.text.clone(), pos: point(note.at) }).collect()
    }

    /// The worst problem within each part that has one, by the part's id.
    pub fn problems(&mut self, cx: Cx<'_>, document: &Document) -> BTreeMap<u64, (Severity, String)> {
        let mut problems = BTreeMap::<_, (Severity, String)>::new();
        for diagnostic in cx.editor.diagnostics_in(document.path()).iter().take(MOST_MARKED) {
            let Some(part) = document.root().and_then(|root| S::part_at(&root.pointer_to(diagnostic.span))) else {
                continue;
            };
            let (id, severity) = (self.id(part), words::severity(diagnostic));
            if problems.get(&id).is_none_or(|(known, _)| *known < severity) {
                problems.insert(id, (severity, words::message(diagnostic)));
            }
        }
        problems
    }

    /// Where each node is known to be. One that the file does not place stays where it was last drawn, so that an edit
    /// elsewhere never moves it.
    pub fn known_places(
        &self,
        nodes: &[u64],
        layout: &Named<[f64; 2]>,
        drawn: impl Iterator<Item = (u64, Pos2)>,
    ) -> Vec<Option<[f64; 2]>> {
        let (drawn, written): (BTreeMap<_, _>, BTreeMap<_, _>) =
            (drawn.collect(), layout.iter().map(|(key, at)| (key.as_str(), at)).collect());
        let place = |&id: &u64| {
            let (sort, name) = &self.parts[id as usize];
            let written = sort.layout_key(name).and_then(|key| written.get(key.as_str()).copied());
            let written = written.map(|at| at.map(|coordinate| coordinate.clamp(-1e7, 1e7)));
            written.or_else(|| drawn.get(&id).map(|pos| [pos.x, pos.y].map(f64::from)))
        };
        nodes.iter().map(place).collect()
    }
}

pub fn point([x, y]: [f64; 2]) -> Pos2 {
    pos2(x as f32, y as f32)
}
