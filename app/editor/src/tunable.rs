//! Marks numbers as ones that the tuner may move.

use std::path::{Path, PathBuf};

use mien_json::tunable::{self, Tunable};
use mien_json::{Content, Edit, JsonNode, Pointer, Segment};
use mien_program::files::format::Kind;
use mien_program::files::project::{Document, ProjectFiles};
use serde_json::json;

use super::Change;

/// The kinds of file whose numbers shape what happens in a scene.
const KINDS: [Kind; 7] =
    [Kind::Scenario, Kind::Machine, Kind::Behaviour, Kind::Character, Kind::Goal, Kind::Rules, Kind::Manifest];
/// Weights move anyway, and the rest have no effect that could be tuned.
const SKIPPED: [&str; 8] = ["format", "seed", "layout", "notes", "assume", "base", "weights", tunable::KEY];

/// A number in a project's file.
#[derive(Clone, Debug, PartialEq)]
pub struct NumberPlace {
    pub file: PathBuf,
    pub pointer: Pointer,
    /// Such as `tavern: walk-in: every`.
    pub label: String,
}

impl NumberPlace {
    fn new(document: &Document, pointer: Pointer) -> Self {
        // The key of the list that holds a named thing adds nothing to its name.
        let segments = pointer.0.iter().skip(usize::from(pointer.0.len() > 2));
        let words = segments.filter_map(|segment| match segment {
            Segment::Key(key) => (key != "do").then(|| key.replace('_', " ")),
            Segment::Index(index) => Some(format!("step {}", index + 1)),
        });
        let label = [document.name().to_string()].into_iter().chain(words).collect::<Vec<_>>().join(": ");
        Self { file: document.path().to_owned(), pointer, label }
    }
}

pub fn marked(project: &ProjectFiles) -> Vec<(NumberPlace, Tunable)> {
    let of_file = |document: &'_ std::sync::Arc<Document>| {
        let marks = document.root().filter(|_| document.kind() != Kind::Cast).map(tunable::all_in).unwrap_or_default();
        Vec::from_iter(marks.into_iter().map(|mark| (NumberPlace::new(document, mark.pointer.clone()), mark)))
    };
    project.documents().flat_map(of_file).collect()
}

/// The first `most` numbers that could be marked, and are not.
pub fn unmarked(project: &ProjectFiles, most: usize) -> Vec<NumberPlace> {
    fn gather(node: &JsonNode, at: &Pointer, found: &mut Vec<Pointer>) {
        for member in node.members().iter().filter(|member| !SKIPPED.contains(&&*member.key)) {
            match member.value.content {
                Content::Number(_) => found.push(at.key(&member.key)),
                _ => gather(&member.value, &at.key(&member.key), found),
            }
        }
        node.items().iter().enumerate().for_each(|(index, item)| gather(item, &at.index(index), found));
    }
    let taken = marked(project);
    let places = KINDS.into_iter().flat_map(|kind| project.of_kind(kind)).flat_map(|document| {
        let mut found = Vec::new();
        document.root().into_iter().for_each(|root| gather(root, &Pointer::default(), &mut found));
        found.into_iter().map(|pointer| NumberPlace::new(document, pointer))
    });
    places.filter(|place| taken.iter().all(|(known, _)| known != place)).take(most).collect()
}

/// Marks a number, with a range from half of it to twice it.
pub fn mark(project: &ProjectFiles, place: &NumberPlace) -> Result<Change, String> {
    let refusal = || format!("{} cannot be marked as tunable.", place.label);
    let document = project.get(&place.file).ok_or_else(refusal)?;
    let value = document.root().and_then(|root| root.at(&place.pointer)?.number()).ok_or_else(refusal)?;
    let [half, twice] = [if value.fract() == 0.0 { (value / 2.0).trunc() } else { value / 2.0 }, value * 2.0];
    let twice = if place.pointer.0.contains(&Segment::Key("traits".to_owned())) { twice.min(100.0) } else { twice };
    let range = if value == 0.0 { [0.0, 1.0] } else { [half.min(twice), half.max(twice)] }.map(mien_json::number);
    // A mark goes beside its number, unless that is in a list of names, where it would be read as one more.
    let edit = |levels: usize| {
        let (owner, keys) = place.pointer.0.split_at(place.pointer.0.len().checked_sub(levels)?);
        let keys = Pointer(keys.to_vec());
        let name = (0..levels).map(|depth| keys.key_at(depth)).collect::<Option<Vec<_>>>()?.join(".");
        let edit = Edit::Set(Pointer(owner.to_vec()).key(tunable::KEY).key(&name), json!(range));
        let edited = project.edited([(&*place.file, edit.clone())]);
        (edited.get(&place.file)?.problems().len() <= document.problems().len()).then_some(edit)
    };
    let edit = edit(1).or_else(|| edit(2)).ok_or_else(refusal)?;
    Ok(Change::new(format!("Let the tuner move {}", place.label)).edit(&place.file, [edit]))
}

pub fn unmark(project: &ProjectFiles, file: &Path, tunable: &Tunable) -> Change {
    let marks = Pointer(tunable.mark.0[..tunable.mark.0.len() - 1].to_vec());
    let is_last =
        project.get(file).and_then(|document| document.root()?.at(&marks)).is_some_and(|it| it.members().len() == 1);
    Change::new("Keep the tuner from a number")
        .edit(file, [Edit::Remove(if is_last { marks } else { tunable.mark.clone() })])
}
