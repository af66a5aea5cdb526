//! Imports a personality table as a cast, and uses it for a scenario's crowd.

use mien_base::limits;
use mien_interop::table::Table;
use mien_json::{Edit, JsonNode, Pointer, number};
use mien_program::defs::personality::BIG_FIVE;
use mien_program::files::format::Kind;
use serde_json::{Map, Value, json};

use super::assets::{file_text, free_asset_name, new_path, template};
use super::{Change, ProjectEditor};

/// The minimum crowd size that a scenario's ground is assumed to have room for.
const DEFAULT_CROWD: usize = 20;

/// How many of a table's people go on the stage.
#[derive(Clone, Copy)]
pub struct CrowdOptions {
    pub count: usize,
    /// Whether the ground is tiled, so that the crowd is no denser than before.
    pub grows_ground: bool,
}

/// Adds the whole table as a cast, and fills the first crowd of `scenario` from it.
pub fn import(
    editor: &ProjectEditor,
    source: &str,
    table: &Table,
    scenario: Option<&str>,
    staging: CrowdOptions,
) -> Result<Change, String> {
    let project = editor.project();
    let name = free_asset_name(project, Kind::Cast, source.rsplit_once('.').map_or(source, |(stem, _)| stem));
    let note = format!("Read from {source}: {}, on the scale {}.", table.form, table.scale_name());
    let content = json!({"note": note, "people": people(table)});
    let mut change = Change::new("Import a cast").write(&new_path(project, Kind::Cast, &name)?, file_text(content));
    let Some((scenario, document)) =
        scenario.and_then(|name| editor.draft().scenarios.get(name).zip(project.find(Kind::Scenario, name)))
    else {
        return Ok(change);
    };
    let crowds = document.root().and_then(|root| root.get("crowds")).map_or(&[][..], JsonNode::members);
    let crowd = Pointer::to(["crowds", crowds.first().map_or("crowd", |first| &first.key)]);
    let mut edits =
        vec![Edit::Set(crowd.key("cast"), json!(name)), Edit::Set(crowd.key("count"), json!(staging.count))];
    if crowds.is_empty() {
        let character = editor.draft().characters.names().next().unwrap_or("person");
        if project.find(Kind::Character, character).is_none() {
            change = change.write(&new_path(project, Kind::Character, character)?, template(Kind::Character));
        }
        edits.push(Edit::Set(crowd.key("types").key(character), json!(1)));
    }
    let drawn_for: usize = scenario.crowds.iter().map(|crowd| crowd.count).sum();
    let room = Pointer::to(["room_for"]);
    edits.push(if staging.grows_ground {
        Edit::Set(room, json!(scenario.room_for.unwrap_or(drawn_for.max(DEFAULT_CROWD))))
    } else {
        Edit::Remove(room)
    });
    Ok(change.edit(document.path(), edits))
}

fn people(table: &Table) -> Map<String, Value> {
    let mut people = Map::new();
    for (row, person) in table.people.iter().take(limits::CHARACTERS).enumerate() {
        let mut name =
            if table.columns.name.is_some() { person.name.clone() } else { format!("Person {}", person.name) };
        while people.contains_key(&name) {
            name = format!("{name} ({})", row + 1);
        }
        // Two decimals are finer than any questionnaire, and keep the file readable.
        let traits = BIG_FIVE
            .iter()
            .zip(person.traits)
            .map(|((name, _), value)| (*name, number((value * 100.0).round() / 100.0)));
        people.insert(name, traits.collect());
    }
    people
}
