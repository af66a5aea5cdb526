//! Reads single facts and feelings, and what a mind has under way. It is for the debugger: no tick uses it.

use mien_base::ids::{BehaviourId, FactId, GoalId, Id, MachineId, PersonId, RuleId};
use mien_program::defs::expr::{ExprRole, Scope, Var};

use super::Minds;
use super::goal_state::GoalKey;
use super::scope::{EvalScope, RoleBindings};
use crate::protocol::{Party, WorldReport};
use crate::trace::ValueId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub value: f64,
    /// A fact's default, or where a feeling rests.
    pub rest: f64,
    /// What a fact that holds who or where holds.
    pub held: Option<Party>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Undertaking {
    Goal(GoalId),
    Machine(MachineId),
    Behaviour(BehaviourId),
    /// A rule without `on`, which fired in the last tick.
    Rule(RuleId),
}

impl Minds {
    /// A value as the person's own expressions would read it now.
    pub fn read(&self, person: PersonId, value: ValueId, report: &WorldReport) -> Reading {
        self.with_context(report, |context| self.eval_scope(person, context).reading(value))
    }

    /// A goal fact as the current goal has it, or else as the first does that has set it. `None` if none has.
    pub fn goal_fact(&self, person: PersonId, fact: FactId) -> Option<ValueId> {
        let mind = &self.minds[person.index()];
        let holders = mind.active_goals.iter().filter(|goal| goal.facts.iter().any(|&(id, _)| id == fact));
        let GoalKey { goal, target } = holders.min_by_key(|goal| mind.current != Some(goal.goal_key))?.goal_key;
        Some(ValueId::GoalFact(fact, goal, target))
    }

    /// Whether a pair fact differs from its default about anyone.
    pub fn has_pair_fact(&self, person: PersonId, fact: FactId) -> bool {
        self.minds[person.index()].pair_facts.keys().any(|&(_, id)| id == fact)
    }

    /// Someone's active goals with their machines, their behaviour and their firing rules. There may be repeats.
    pub fn undertakings(&self, person: PersonId) -> impl Iterator<Item = Undertaking> {
        let mind = &self.minds[person.index()];
        let goals = mind.active_goals.iter().flat_map(|goal| {
            let machines = goal.frames.iter().map(|frame| Undertaking::Machine(frame.machine));
            machines.chain([Undertaking::Goal(goal.goal_key.goal)])
        });
        let behaviour = mind.activity.map(|activity| self.scene.program.shown_behaviour(activity.behaviour));
        let character = self.scene.character(person).filter(|_| mind.has_standing_rules);
        let rules = character.into_iter().flat_map(|own| own.feeling_rules.iter().chain(&own.goal_rules));
        let firing = rules.filter(|rule| rule.on.is_none() && mind.firing.has(rule.id.index()));
        goals.chain(behaviour.map(Undertaking::Behaviour)).chain(firing.map(|rule| Undertaking::Rule(rule.id)))
    }
}

impl EvalScope<'_> {
    fn reading(self, value: ValueId) -> Reading {
        let facts = &self.context.scene.program.vocabulary.facts;
        let number = |value, rest| Reading { value, rest, held: None };
        let fact = |scope: Self, id: FactId| Reading {
            value: scope.value(Var::Fact(ExprRole::Me, id)),
            rest: facts[id].default,
            held: scope.held(id),
        };
        match value {
            ValueId::WorldFact(id) | ValueId::OwnFact(id) => fact(self, id),
            ValueId::GoalFact(id, goal, target) => {
                fact(Self { roles: RoleBindings::pursuing(GoalKey { goal, target }), ..self }, id)
            }
            ValueId::PairFact(id, party) => {
                number(self.mind.pair_facts.get(&(party, id)).copied().unwrap_or(facts[id].default), facts[id].default)
            }
            ValueId::Mood(id) => {
                number(self.value(Var::Mood(ExprRole::Me, id)), self.mind.trait_settings.moods[id.index()].rest)
            }
            ValueId::Attitude(id, party) => number(self.attitude(id, party), self.resting_attitude(id, party)),
        }
    }
}
