//! `action` steps: what they ask of a game, and how they end.

use std::sync::Arc;

use mien_base::ids::{ActionId, ResultId};
use mien_base::time::ticks;
use mien_program::defs::{ActionStep, ArgumentExpr, ArgumentValue, BehaviourStep};

use super::mind_tick::MindTick;
use super::scope::RoleBindings;
use crate::protocol::host_input::ActionCall;
use crate::protocol::{BodyAction, FailureReason, OrderOutcome};
use crate::trace::TraceEntry;

impl MindTick<'_> {
    pub(super) fn start_action(&mut self, step: &ActionStep, roles: RoleBindings) -> Result<BodyAction, FailureReason> {
        let (scope, actions) = (self.scope(roles), &self.program().vocabulary.contract.actions);
        let (action, target) = (&actions[step.action], scope.party(step.target));
        let arguments = action.arguments.iter().zip(&step.arguments).map(|((_, name, _), argument)| {
            let value = match argument {
                ArgumentExpr::Number(expr) => ArgumentValue::Number(expr.value(&scope)),
                ArgumentExpr::Text(text) => ArgumentValue::Text(text.clone()),
            };
            (name.clone(), value)
        });
        let call = ActionCall {
            action: actions.name(step.action).clone(),
            arguments: arguments.collect(),
            is_stand_in: false,
        };
        self.set_result(step.action, None);
        if step.needs_target && target.is_none() {
            return Err(FailureReason::NoTarget);
        }
        Ok(BodyAction::Call { call: Arc::new(call), target, ticks: ticks(action.seconds) })
    }

    /// Takes in the result that a game has given.
    pub(super) fn note_result(&mut self) {
        if let Some(OrderOutcome::Resolved { result, .. }) = self.context.report.outcome(self.me)
            && let Some(BehaviourStep::Action(step)) = self.step_under_way()
        {
            // A reload may have put another action in the step's place.
            let results = &self.program().vocabulary.contract.actions[step.action].results;
            self.set_result(step.action, result.filter(|&result| results.ids().any(|id| id == result)));
        }
    }

    /// Draws how an action's stand-in ends. Returns false if it fails.
    pub(super) fn end_stand_in(&mut self, id: ActionId) -> bool {
        let action = &self.program().vocabulary.contract.actions[id];
        let [failure_roll, roll] = [(); 2].map(|()| self.mind.rngs.acting.unit());
        let succeeds = failure_roll >= action.failure_chance;
        self.set_result(id, action.draw(roll).filter(|_| succeeds));
        succeeds
    }

    fn set_result(&mut self, action: ActionId, result: Option<ResultId>) {
        if result.is_some() || self.mind.game.is_some() {
            self.mind.game.get_or_insert_default().set_result(action, result);
        }
        result.into_iter().for_each(|result| self.record(TraceEntry::Result(action, result)));
    }
}
