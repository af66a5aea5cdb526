//! What a scenario's editor keeps from one opening of a project to the next.

use super::entries::{ScenarioEntry, ScenarioEntryKind};
use super::{ScenarioEditor, ScenarioPage};
use crate::window::context::editor_state::EditorState;

impl ScenarioEditor {
    pub fn state(&self) -> EditorState {
        EditorState {
            view: self.editing.view.map(Into::into),
            selection: self.selection.iter().map(|thing| (thing.kind.key().to_owned(), thing.name.clone())).collect(),
            page: self.page as usize,
            stage: self.live.state(),
        }
    }

    pub fn restore(&mut self, state: &EditorState) {
        let pages = [ScenarioPage::Edit, ScenarioPage::Controls];
        self.page = pages.into_iter().find(|&page| page as usize == state.page).unwrap_or_default();
        self.editing.view = state.view.map(Into::into);
        self.live.restore(&state.stage);
        let entry = |(key, name): &(String, String)| Some(ScenarioEntry::new(ScenarioEntryKind::under(key)?, name));
        self.selection = state.selection.first().and_then(entry);
        self.focused.clone_from(&self.selection);
    }
}
