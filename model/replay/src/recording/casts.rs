//! A cast can hold real people's data, and recordings get shared. So a recording holds only the people that its run
//! uses.

use std::sync::Arc;

use mien_base::ids::{Id, Name};
use mien_json::{Edit, Pointer};
use mien_program::defs::{Cast, Program};
use mien_program::files::format::{Asset, FORMAT, Kind};
use mien_program::files::project::{Document, ProjectFiles, Storage};
use mien_sim::scene::Setup;
use serde_json::{Map, Value, json};

const NOTE: &str = "Only the people whom the recorded run used.";

/// The people of [`Setup::cast`] whom the run uses.
pub(super) fn used_of(setup: &Setup) -> Option<Cast> {
    let people = setup.cast.as_ref()?.people.iter().take(setup.crowd.unwrap_or(usize::MAX));
    Some(Cast { people: people.cloned().collect() })
}

/// The program's files, with each cast written anew from the names and traits that a run of `setup` uses. They give the
/// same run.
pub(crate) fn shareable_files(program: &Program, setup: &Setup) -> ProjectFiles {
    let (mut files, used) = (program.source.clone(), setup.people_used_per_cast(program));
    for document in program.source.of_kind(Kind::Cast) {
        let people = program.casts.id(document.name()).map(|id| &program.casts[id].people[..used[id.index()]]);
        let text = cast_text(program, &Cast { people: people.unwrap_or_default().to_vec() });
        replace(&mut files, document, text);
    }

    // A crowd with no `count` takes its size from its cast. That size sets its share of all crowds and the size of the
    // ground, so it is written out where the cast was shortened.
    let scenario = setup.scenario_in(program).map(|id| (program.scenarios.name(id), &program.scenarios[id]));
    if let Some((name, scenario)) = scenario
        && let Some(document) = program.source.find(Kind::Scenario, name)
        && let Some(Asset::Scenario(file)) = document.asset()
    {
        let is_uncounted = |name: &Name| file.crowds.get(name).is_some_and(|entry| entry.count.is_none());
        let shortened = scenario.crowds.iter().filter(|crowd| {
            is_uncounted(&crowd.name) && crowd.cast.is_some_and(|id| used[id.index()] < program.casts[id].people.len())
        });
        let edits: Vec<_> = shortened
            .map(|crowd| Edit::Set(Pointer::to(["crowds", &crowd.name, "count"]), json!(crowd.count)))
            .collect();
        if let Some(text) = (!edits.is_empty()).then(|| document.edited(&edits)).flatten() {
            replace(&mut files, document, text);
        }
    }
    files
}

fn replace(files: &mut ProjectFiles, document: &Document, text: String) {
    if let Some(document) = Document::from_text(document.path(), Arc::from(text), Storage::Plain) {
        files.insert(document);
    }
}

fn cast_text(program: &Program, cast: &Cast) -> String {
    let mut people = Map::new();
    for (name, traits) in &cast.people {
        let traits = traits.iter().map(|&(id, value)| (program.vocabulary.traits.name(id).to_string(), json!(value)));
        people.insert(name.to_string(), Value::Object(traits.collect()));
    }
    mien_json::pretty(&json!({"format": FORMAT, "note": NOTE, "people": people}))
}
