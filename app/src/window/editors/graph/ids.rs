//! Maps the parts of a file to canvas ids, and reads the notes, problems and positions that every canvas shows.

use std::collections::BTreeMap;

use egui::{Pos2, pos2};
use mien_base::ids::Name;
use mien_editor::graph_document::PartKind;
use mien_json::{Named, Pointer};
use mien_program::defs::{Namespace, Renames};
use mien_program::files::format::{Kind, NoteEntry};
use mien_program::files::project::Document;
use mien_widgets::canvas::{CanvasItem, Note};
use mien_widgets::controls::MessageLevel;

use crate::window::context::Cx;
use crate::window::shared::display;

/// Past this many problems, marking each on the canvas would take long and say little.
const MAX_MARKED: usize = 300;

/// How the part kinds of one type of file map to canvas items and to renameable symbols.
pub trait CanvasPartKind: PartKind {
    const KIND: Kind;
    const HAS_NAMED_EDGES: bool;

    fn item(self, id: u64) -> CanvasItem;
    /// The namespace in which other files refer to parts of this kind. `owner` is the name of the part's file.
    fn space(self, owner: &str) -> Option<Namespace>;

    /// The part that contains a place in the file.
    fn part_at(pointer: &Pointer) -> Option<(Self, String)> {
        let kind = Self::LISTED.into_iter().find(|kind| pointer.key_at(0) == Some(kind.key()));
        kind.zip(pointer.key_at(1).map(str::to_owned))
    }
}

/// Canvas ids for the parts of one file. They survive renames, and are never saved.
pub struct CanvasIds<S> {
    /// The file's name, and the revision of the project that the canvas's lists were made from.
    made_from: Option<(Name, u64)>,
    /// A part's id is its index here.
    parts: Vec<(S, String)>,
    ids: BTreeMap<(S, String), u64>,
}

impl<S> Default for CanvasIds<S> {
    fn default() -> Self {
        Self { made_from: None, parts: Vec::new(), ids: BTreeMap::new() }
    }
}

impl<S: CanvasPartKind> CanvasIds<S> {
    /// Returns whether the file or the project's revision has changed since the last call.
    pub fn refresh_if_stale(&mut self, cx: Cx<'_>, document: &Document) -> bool {
        let source = (document.name().clone(), cx.editor.revision());
        self.made_from.replace(source.clone()) != Some(source)
    }

    /// The id of a part, assigned on first use. The part need not exist in the file yet.
    pub fn id(&mut self, part: (S, String)) -> u64 {
        *self.ids.entry(part).or_insert_with_key(|part| {
            self.parts.push(part.clone());
            self.parts.len() as u64 - 1
        })
    }

    pub fn item(&mut self, part: (S, String)) -> CanvasItem {
        part.0.item(self.id(part))
    }

    pub fn part(&self, item: CanvasItem) -> Option<&(S, String)> {
        let (CanvasItem::Node(id) | CanvasItem::Edge(id) | CanvasItem::Note(id)) = item;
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
        *owner = renames.follow(Namespace::Asset(S::KIND).of(owner)).name;
    }

    pub fn notes(&mut self, notes: &Named<NoteEntry>) -> Vec<Note> {
        let ids: Vec<_> = notes.iter().map(|(name, _)| self.id((S::NOTE, name.value.clone()))).collect();
        notes.iter().zip(ids).map(|((_, note), id)| Note { id, text: note.text.clone(), pos: point(note.at) }).collect()
    }

    /// The worst problem within each part that has one, by the part's id.
    pub fn problems(&mut self, cx: Cx<'_>, document: &Document) -> BTreeMap<u64, (MessageLevel, String)> {
        let mut problems = BTreeMap::<_, (MessageLevel, String)>::new();
        for diagnostic in cx.editor.diagnostics_in(document.path()).iter().take(MAX_MARKED) {
            let Some(part) = document.root().and_then(|root| S::part_at(&root.pointer_to(diagnostic.span))) else {
                continue;
            };
            let (id, severity) = (self.id(part), display::severity(diagnostic));
            if problems.get(&id).is_none_or(|(known, _)| *known < severity) {
                problems.insert(id, (severity, display::message(diagnostic)));
            }
        }
        problems
    }

    /// Each node's position from the file or, failing that, where it was last drawn, so that an edit elsewhere never
    /// moves it.
    pub fn known_places(
        &self,
        nodes: &[u64],
        layout: &Named<[f64; 2]>,
        drawn: impl Iterator<Item = (u64, Pos2)>,
    ) -> Vec<Option<[f64; 2]>> {
        let (drawn, written): (BTreeMap<_, _>, BTreeMap<_, _>) =
            (drawn.collect(), layout.iter().map(|(key, at)| (key.as_str(), at)).collect());
        let place = |&id: &u64| {
            let (kind, name) = &self.parts[id as usize];
            let written = kind.layout_key(name).and_then(|key| written.get(key.as_str()).copied());
            let written = written.map(|at| at.map(|coordinate| coordinate.clamp(-1e7, 1e7)));
            written.or_else(|| drawn.get(&id).map(|pos| [pos.x, pos.y].map(f64::from)))
        };
        nodes.iter().map(place).collect()
    }
}

pub fn point([x, y]: [f64; 2]) -> Pos2 {
    pos2(x as f32, y as f32)
}

/// The offset of a bend or a label, kept to what can be drawn.
pub fn offset(by: [f64; 2]) -> egui::Vec2 {
    const FURTHEST: f64 = 1e5;
    point(by.map(|along| along.clamp(-FURTHEST, FURTHEST))).to_vec2()
}
