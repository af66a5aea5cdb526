//! What a canvas keeps from one opening of a project to the next.

use mien_widgets::canvas::CanvasState;

use super::{CanvasPartKind, GraphEditor};
use crate::window::context::editor_state::EditorState;

impl<S: CanvasPartKind> GraphEditor<S> {
    pub fn state(&self) -> EditorState {
        let listed = self.selected().into_iter().filter(|(kind, _)| S::LISTED.contains(kind));
        EditorState {
            view: self.canvas.chosen_view().map(Into::into),
            selection: listed.map(|(kind, name)| (kind.key().to_owned(), name)).collect(),
            ..EditorState::default()
        }
    }

    pub fn restore(&mut self, state: &EditorState) {
        if let Some(view) = state.view {
            self.canvas = CanvasState::with_view(view.into());
        }
        let kind = |key: &str| S::LISTED.into_iter().find(|kind| kind.key() == key);
        self.select(state.selection.iter().filter_map(|(key, name)| Some((kind(key)?, name.clone()))));
    }
}
