//! Checks that the place which a step names is of the kind that the step needs.

use mien_json::Text;
use mien_json::diagnostic::quoted;

use super::file_compiler::FileCompiler;
use crate::files::format::{AreaEntry, Asset, ScenarioFile};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SiteKind {
    Object,
    Path,
}

impl FileCompiler<'_, '_> {
    /// Warns where the scenarios have such a place, and only of other kinds. One that cannot be read may have the right one.
    pub fn check_site(&mut self, text: &Text, place: &str, kind: SiteKind) {
        let files = self.compiler.scenarios.values().map(|document| match document.asset() {
            Some(Asset::Scenario(file)) => Some(&**file),
            _ => None,
        });
        let files: Vec<_> = files.collect::<Option<_>>().unwrap_or_default();
        let is_it = |(own, area): (&Text, &AreaEntry)| area.tags.iter().chain([own]).any(|label| label.value == place);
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
