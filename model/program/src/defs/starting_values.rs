//! Who runs a machine, and what the project gives every run of it to start with.

use mien_base::ids::{CharacterId, FactId, MachineId, ScenarioId};

use super::{Program, Scenario};
use crate::defs::expr::{BuiltinPersonVar, ExprRole, Var};

impl Program {
    /// The characters that can take up a goal which runs the machine. If some of them are in a scenario, only those:
    /// the others are usually there for characters to be `like`.
    pub fn characters_running(&self, machine: MachineId) -> Vec<CharacterId> {
        let goals = self.goals_running(machine);
        let runs_it = |&id: &CharacterId| self.characters[id].goals().any(|(goal, _)| goals.contains(&goal));
        let is_placed = |&id: &CharacterId| self.scenarios.values().any(|scenario| has_character(scenario, id));
        let (placed, others): (Vec<_>, _) = self.characters.ids().filter(runs_it).partition(is_placed);
        if placed.is_empty() { others } else { placed }
    }

    /// The scenarios that have any of these characters or, if none has, all of them.
    pub fn scenarios_for(&self, characters: &[CharacterId]) -> Vec<ScenarioId> {
        let has_one = |&id: &ScenarioId| characters.iter().any(|&who| has_character(&self.scenarios[id], who));
        let (found, others): (Vec<_>, _) = self.scenarios.ids().partition(has_one);
        if found.is_empty() { others } else { found }
    }

    /// The value at which a fact starts, given a scenario's or a character's `facts`.
    pub fn starting_fact(&self, facts: &[(FactId, f64)], id: FactId) -> f64 {
        facts.iter().rfind(|(given, _)| *given == id).map_or(self.vocabulary.facts[id].default, |&(_, value)| value)
    }

    /// What is the same in every run of the machine: starting facts, groups, and that a goal is being pursued.
    pub(super) fn starting_values(&self, machine: MachineId) -> Vec<(Var, f64)> {
        let (ids, mut values) = (self.characters_running(machine), Vec::new());
        let characters = || ids.iter().map(|&id| &self.characters[id]);
        let of_world = self.scenarios_for(&ids).into_iter().map(|id| &self.scenarios[id].facts).collect::<Vec<_>>();
        for lists in [of_world, characters().map(|character| &character.facts).collect()] {
            let given = lists.first().into_iter().copied().flatten();
            let shared = given.filter(|&&(id, value)| lists.iter().all(|list| self.starting_fact(list, id) == value));
            values.extend(shared.map(|&(id, value)| (Var::Fact(ExprRole::Me, id), value)));
        }
        let groups = characters().next().map(|character| &character.groups);
        if let Some(groups) = groups.filter(|&groups| characters().all(|character| character.groups == *groups)) {
            // Their own come first and in order, since `self_group` is the first.
            let all = groups.iter().copied().chain(self.vocabulary.groups.ids().filter(|id| !groups.contains(id)));
            values.extend(all.map(|id| (Var::Member(ExprRole::Me, id), f64::from(groups.contains(&id)))));
        }
        let goals = self.goals_running(machine);
        if let Some(&goal) = goals.first() {
            values.push((Var::About(ExprRole::Me, BuiltinPersonVar::Busy), 1.0));
            values.extend((goals.len() == 1).then_some((Var::HasGoal(goal), 1.0)));
        }
        values
    }
}

fn has_character(scenario: &Scenario, id: CharacterId) -> bool {
    scenario.characters().any(|character| character == id)
}
