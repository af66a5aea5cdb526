//! Checks that the place which a step names is of the kind that the step needs.

use mien_base::ids::PlaceId;
use mien_json::Text;
use mien_json::diagnostic::quoted;

use super::file_compiler::FileCompiler;
use crate::files::format::{AreaEntry, Asset, ScenarioFile};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SiteKind {
    Object,
    Path,
}

impl<'a> FileCompiler<'_, 'a> {
    /// None if one cannot be read, since that may have the right place.
    fn scenario_files(&self) -> Vec<&'a ScenarioFile> {
        let files = self.compiler.scenarios.values().map(|&document| match document.asset() {
            Some(Asset::Scenario(file)) => Some(&**file),
            _ => None,
        });
        files.collect::<Option<_>>().unwrap_or_default()
    }

    /// Warns where the scenarios have such a place, and none with anywhere to sit.
    pub fn seating_named(&mut self, name: &Text) -> PlaceId {
        let areas = self.scenario_files().into_iter().flat_map(|file| file.zones.iter().chain(file.objects.iter()));
        if areas.filter(|&area| is_called(area, name)).map(|(_, area)| area.places.len()).max() == Some(0) {
            let cause = format!("{} has no places to sit on", quoted(name));
            self.warning(name.span, cause, "Give the object \"places\", like [[0, 0]].");
        }
        self.place_named(name)
    }

    /// Warns where the scenarios have such a place, and only of other kinds.
    pub fn check_site(&mut self, text: &Text, place: &str, kind: SiteKind) {
        let files = self.scenario_files();
        let is_it = |area: (&Text, &AreaEntry)| is_called(area, place);
        let has_object = |file: &&ScenarioFile| file.objects.iter().any(is_it);
        let has_path = |file: &&ScenarioFile| file.paths.get(place).is_some();
        let has_zone = |file: &&ScenarioFile| file.zones.iter().any(is_it);
        let [is_object, is_path, is_zone] =
            [files.iter().any(has_object), files.iter().any(has_path), files.iter().any(has_zone)];
        let (wanted, list) = match kind {
            SiteKind::Object if !is_object && (is_path || is_zone) => ("an object", "objects"),
            SiteKind::Path if !is_path && (is_object || is_zone) => ("a path", "paths"),
            _ => return,
        };
        let cause = format!("{} is not {wanted}, so this step always fails", quoted(place));
        self.warning(text.span, cause, format!("Name one from the scenario's {}.", quoted(list)));
    }
}

fn is_called((own, area): (&Text, &AreaEntry), place: &str) -> bool {
    area.tags.iter().chain([own]).any(|label| label.value == place)
}
