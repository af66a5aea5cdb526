//! The names that seed a scenario's people.

use std::collections::BTreeMap;

use mien_base::ids::Name;
use mien_json::Text;

use crate::files::format::ScenarioFile;

/// Each `seed_name` in a scenario, with the name of the first entry that gives it.
pub(super) struct SeedNames<'a>(BTreeMap<&'a str, &'a str>);

impl<'a> SeedNames<'a> {
    pub fn in_file(file: &'a ScenarioFile) -> Self {
        let placed = file.characters.iter().map(|(name, entry)| (name, &entry.seed_name));
        let crowds = file.crowds.iter().map(|(name, entry)| (name, &entry.seed_name));
        let arrivals = file.arrivals.iter().map(|(name, entry)| (name, &entry.seed_name));
        let mut owners = BTreeMap::new();
        for (name, given) in placed.chain(crowds).chain(arrivals) {
            if let Some(given) = given {
                owners.entry(given.as_str()).or_insert(name.as_str());
            }
        }
        Self(owners)
    }

    /// A copy of a renamed entry, or a new one with its old name, must not become its twin.
    pub fn of(&self, name: &Text, given: Option<&Text>) -> Name {
        let is_free = |seed_name: &String| self.0.get(seed_name.as_str()).is_none_or(|owner| *owner == name.as_str());
        let numbered = (2..).map(|number| format!("{} ({number})", name.as_str()));
        let mut choices = given.into_iter().chain([name]).map(|text| text.value.clone()).chain(numbered);
        choices.find(is_free).unwrap_or_default().into()
    }
}
