//! Records the [`ProbeEvent`]s of a probed mind. This code only reads state, so a probe does not change the tick.

use mien_base::ids::Name;
use mien_program::defs::CharacterDef;
use mien_program::defs::expr::Expr;
use mien_program::defs::machine::Weighing;

use super::goal_state::{ActiveGoal, GoalKey};
use super::mind_tick::MindTick;
use super::scope::RoleBindings;
use crate::trace::{Clause, GoalRefusal, GoalWeight, ProbeEvent, RuleBase, RuleTest};

impl MindTick<'_> {
    pub(super) fn failed_clause(&self, condition: Option<&Expr>, roles: RoleBindings) -> Option<Clause> {
        Clause::failing(condition, &self.scope(roles), &self.program().vocabulary)
    }

    pub(super) fn held(&self, condition: Option<&Expr>, roles: RoleBindings) -> Option<Clause> {
        Clause::holding(condition, &self.scope(roles), &self.program().vocabulary)
    }

    pub(super) fn unwanted(&self, goal_key: GoalKey) -> Option<GoalRefusal> {
        self.failed_clause(self.program().goals[goal_key.goal].holds_while.as_ref(), RoleBindings::pursuing(goal_key))
            .map(GoalRefusal::Unwanted)
    }

    pub(super) fn record_refusal(&mut self, goal_key: GoalKey, refusal: impl FnOnce(&Self) -> Option<GoalRefusal>) {
        self.probe_event(|mind_tick| {
            Some(ProbeEvent::Refused { goal: goal_key.goal, target: goal_key.target, refusal: refusal(mind_tick)? })
        });
    }

    pub(super) fn record_goal_draw(
        &mut self,
        character: &CharacterDef,
        weighing: &Weighing,
        roll: Option<f64>,
        chosen: Option<usize>,
    ) {
        if !self.is_probed {
            return;
        }
        let trials: Vec<_> = self
            .mind
            .active_goals
            .iter()
            .flat_map(|active_goal| self.action_trials(character, active_goal.goal_key))
            .collect();
        trials.into_iter().for_each(|trial| self.probe_event(|_| Some(ProbeEvent::Tried(trial))));
        self.probe_event(|mind_tick| {
            let weighed = mind_tick.mind.active_goals.iter().zip(weighing.weights()).zip(weighing.chances());
            let goals = weighed.map(|((active_goal, weight), chance)| GoalWeight {
                goal: active_goal.goal_key.goal,
                target: active_goal.goal_key.target,
                since: active_goal.since,
                is_current: mind_tick.mind.current == Some(active_goal.goal_key),
                factors: mind_tick.scope(RoleBindings::default()).goal_factors(active_goal),
                weight: weight.zip(chance),
                blocked: mind_tick.blocked_exits(active_goal),
                is_listening: active_goal.listens(mind_tick.program()),
                held: mind_tick.held(
                    mind_tick.program().goals[active_goal.goal_key.goal].holds_while.as_ref(),
                    RoleBindings::pursuing(active_goal.goal_key),
                ),
            });
            Some(ProbeEvent::GoalDraw { goals: goals.collect(), roll, chosen })
        });
    }

    fn blocked_exits(&self, active_goal: &ActiveGoal) -> Vec<(Name, Clause)> {
        let Some(frame) = active_goal.frames.last() else { return Vec::new() };
        let machine = &self.program().machines[frame.machine];
        let blocked = |&exit| {
            let condition = machine.transitions[exit].choice.condition.as_ref();
            Some((machine.transitions.name(exit).clone(), self.failed_clause(condition, active_goal.roles())?))
        };
        machine.states[frame.state].exits.iter().filter_map(blocked).collect()
    }

    fn action_trials(&self, character: &CharacterDef, goal_key: GoalKey) -> Vec<RuleTest> {
        let mut trials = Vec::new();
        for rule in character.action_rules.iter().filter(|rule| rule.goal == goal_key.goal) {
            let perceived = |sense| self.perceived_by_name(sense).into_iter().map(Some).collect();
            trials.extend(rule.for_each.map_or(vec![None], perceived).into_iter().map(|other| RuleTest {
                base: RuleBase::Action,
                file: rule.file.clone(),
                name: rule.name.clone(),
                event: None,
                other,
                failed_clause:
                    self.failed_clause(
                        rule.condition.as_ref(),
                        RoleBindings { other, ..RoleBindings::pursuing(goal_key) },
                    ),
                held: self.held(rule.condition.as_ref(), RoleBindings { other, ..RoleBindings::pursuing(goal_key) }),
            }));
        }
        trials
    }
}
