use crate::mind::game_state::GameState;
use crate::mind::schedule::Schedule;
use crate::saved::SavedGameState;
use crate::scene::Scene;

impl GameState {
    /// Nothing if all is as at the start. No command is left after a tick.
    pub(super) fn saved(game: Option<&Self>, schedule: &Schedule, scene: &Scene) -> Option<SavedGameState> {
        let (blank, actions) = (Self::default(), &scene.program.vocabulary.contract.actions);
        let &Self { ref results, is_suspended, is_performing, watches_view, .. } = game.unwrap_or(&blank);
        let named =
            results.iter().map(|&(id, result)| (actions.name(id).clone(), actions[id].results.name(result).clone()));
        let (results, thought_interval) = (named.collect(), schedule.thought_interval);
        let saved = SavedGameState { results, is_suspended, is_performing, watches_view, thought_interval };
        (saved != SavedGameState::default()).then_some(saved)
    }

    pub(super) fn restored(saved: &SavedGameState, scene: &Scene) -> Self {
        let actions = &scene.program.vocabulary.contract.actions;
        let results =
            actions.known(&saved.results).filter_map(|(id, result)| Some((id, actions[id].results.id(result)?)));
        let &SavedGameState { is_suspended, is_performing, watches_view, .. } = saved;
        Self { results: results.collect(), commands: Vec::new(), is_suspended, is_performing, watches_view }
    }
}
