//! Records the [`ProbeEvent`]s of a probed mind. This code only reads state, so a probe does not change the tick.

use super::Turn;
use super::state::{Aim, Pursuit};
use super::viewpoint::Roles;
use crate::expr::Expr;
use crate::ids::Name;
use crate::machine::Weighing;
use crate::program::Character;
use crate::trace::{Aside, Base, Clause, Entry, GoalWeight, Refusal, Trial};

impl Turn<'_> {
    #[inline]
    pub(super) fn aside(&mut self, make: impl FnOnce(&Self) -> Option<Aside>) {
        if self.is_probed
            && let Some(aside) = make(self)
        {
            self.record(Entry::Aside(Box::new(aside)));
        }
    }

    pub(super) fn blockage(&self, condition: Option<&Expr>, roles: Roles) -> Option<Clause> {
        Clause::failing(condition, &self.scope(roles), &self.program().vocabulary)
    }

    pub(super) fn held(&self, condition: Option<&Expr>, roles: Roles) -> Option<Clause> {
        Clause::holding(condition, &self.scope(roles), &self.program().vocabulary)
    }

    pub(super) fn unwanted(&self, aim: Aim) -> Option<Refusal> {
        self.blockage(self.program().goals[aim.goal].holds_while.as_ref(), Roles::pursuing(aim)).map(Refusal::Unwanted)
    }

    pub(super) fn tell_refusal(&mut self, aim: Aim, refusal: impl FnOnce(&Self) -> Option<Refusal>) {
        self.aside(|turn| Some(Aside::Refused { goal: aim.goal, target: aim.target, refusal: refusal(turn)? }));
    }

    pub(super) fn tell_goal_draw(
        &mut self,
        character: &Character,
        weighing: &Weighing,
        roll: Option<f64>,
        chosen: Option<usize>,
    ) {
        if !self.is_probed {
            return;
        }
        let trials: Vec<_> =
            self.mind.pursuits.iter().flat_map(|pursuit| self.action_trials(character, pursuit.aim)).collect();
        trials.into_iter().for_each(|trial| self.aside(|_| Some(Aside::Tried(trial))));
        self.aside(|turn| {
            let weighed = turn.mind.pursuits.iter().zip(weighing.weights()).zip(weighing.chances());
            let goals = weighed.map(|((pursuit, weight), chance)| GoalWeight {
                goal: pursuit.aim.goal,
                target: pursuit.aim.target,
                since: pursuit.since,
                is_current: turn.mind.current == Some(pursuit.aim),
                factors: turn.scope(Roles::default()).goal_factors(pursuit),
                weight: weight.zip(chance),
                blocked: turn.blocked_exits(pursuit),
                held: turn
                    .held(turn.program().goals[pursuit.aim.goal].holds_while.as_ref(), Roles::pursuing(pursuit.aim)),
            });
            Some(Aside::GoalDraw { goals: goals.collect(), roll, chosen })
        });
    }

    fn blocked_exits(&self, pursuit: &Pursuit) -> Vec<(Name, Clause)> {
        let Some(frame) = pursuit.frames.last() else { return Vec::new() };
        let machine = &self.program().machines[frame.machine];
        let blocked = |&exit| {
            let condition = machine.transitions[exit].choice.condition.as_ref();
            Some((machine.transitions.name(exit).clone(), self.blockage(condition, Roles::pursuing(pursuit.aim))?))
        };
        machine.states[frame.state].exits.iter().filter_map(blocked).collect()
    }

    fn action_trials(&self, character: &Character, aim: Aim) -> Vec<Trial> {
        let mut trials = Vec::new();
        for rule in character.action_rules.iter().filter(|rule| rule.goal == aim.goal) {
            let perceived = |sense| self.around.percept(self.me).perceived(sense).map(Some).collect();
            trials.extend(rule.for_each.map_or(vec![None], perceived).into_iter().map(|other| Trial {
                base: Base::Action,
                file: rule.file.clone(),
                name: rule.name.clone(),
                event: None,
                other,
                blockage: self.blockage(rule.condition.as_ref(), Roles { other, ..Roles::pursuing(aim) }),
                held: self.held(rule.condition.as_ref(), Roles { other, ..Roles::pursuing(aim) }),
            }));
        }
        trials
    }
}
