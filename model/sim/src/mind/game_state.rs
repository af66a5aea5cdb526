//! What a mind keeps only for a game, or for the stand-ins of its actions.

use mien_base::ids::{ActionId, ResultId};

use crate::protocol::host_input::Command;
use crate::scene::Migration;

#[derive(Clone, Debug, Default)]
pub(super) struct GameState {
    /// How each action's last try ended.
    pub results: Vec<(ActionId, ResultId)>,
    /// For the next tick. They go by names.
    pub commands: Vec<Command>,
    pub is_suspended: bool,
    /// Whether the behaviour under way is one that the game asked for.
    pub is_performing: bool,
    /// Whether the game has given it a goal that waits for someone to enter or leave view.
    pub watches_view: bool,
}

impl GameState {
    pub fn set_result(&mut self, action: ActionId, result: Option<ResultId>) {
        self.results.retain(|&(own, _)| own != action);
        self.results.extend(result.map(|result| (action, result)));
    }

    #[must_use]
    pub fn migrated(&self, migration: &Migration<'_>) -> Self {
        let results = self.results.iter().filter_map(|&(action, result)| migration.result(action, result));
        Self { results: results.collect(), ..self.clone() }
    }
}
