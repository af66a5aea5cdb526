//! What events, timers, failures and the steps of a whole scene can change of what a machine reads.

use indexmap::IndexSet;
use mien_base::ids::{BehaviourId, EventId};
use mien_program::defs::expr::{BuiltinPersonVar, ExprRole, PartyRef, Var};
use mien_program::defs::machine::{Machine, Transition};
use mien_program::defs::{AssumedScope, BehaviourStep, StateWrite};

use super::held::Changer;
use super::own_writes::{behaviour_name, writes_of};
use super::premises::Premises;
use super::survey::Survey;
use crate::stay::{draws_in, stated_for};

impl Survey<'_> {
    /// `timed` is what a run changes as time passes.
    pub fn reaction_changers(&self, scope: &AssumedScope<'_>, timed: &[Var]) -> Vec<(Var, Changer)> {
        let (program, mut found) = (self.program, Vec::new());
        // A goal that waits is not pursued, and nobody knows for how long.
        let moves = |var: &Var| {
            timed.contains(var)
                || self.writes.affects(StateWrite::UnknownTime, *var)
                || *var == Var::About(ExprRole::Me, BuiltinPersonVar::Busy)
        };
        let moving: Vec<_> = self.own.reads.iter().copied().filter(moves).collect();
        for machine in self.machines.iter().map(|&id| &program.machines[id]) {
            let waits = |it: &Transition| it.trigger.is_some() && it.event() != Some(EventId::FAILED);
            for (_, name, _) in machine.transitions.iter().filter(|(.., transition)| waits(transition)) {
                found.extend(moving.iter().map(|&var| (var, Changer::WaitFor(name.clone()))));
            }
            for behaviour in self.cut_short(machine, scope) {
                let (writes, name) = (self.writes.of(behaviour), behaviour_name(program, behaviour));
                let is_changed =
                    |var: &&Var| writes.iter().any(|&it| !it.takes_time() && self.writes.affects(it, **var));
                found.extend(
                    self.own.reads.iter().filter(is_changed).map(|&var| (var, Changer::CutShort(name.clone()))),
                );
            }
        }
        found
    }

    /// The behaviours that can be under way when a trigger comes by its stated chance.
    fn cut_short(&self, machine: &Machine, scope: &AssumedScope<'_>) -> IndexSet<BehaviourId> {
        let (program, mut exposed) = (self.program, IndexSet::new());
        for (id, _, state) in machine.states.iter().filter(|(.., state)| !state.reactions.is_empty()) {
            let coming = draws_in(machine, id).filter(|rivals| stated_for(machine, rivals, scope) > Some(0.0));
            let coming: Vec<_> = coming.take(2).collect();
            // A timer does not cut short what it has set off.
            let is_exposed = |id: &_| match &coming[..] {
                [] => false,
                [only] => !only.contains(id) || machine.transitions[*id].event().is_some(),
                _ => true,
            };
            exposed.extend(state.offered().filter(is_exposed));
        }
        let can_stop = |write: StateWrite<'_>| write.takes_time() || matches!(write, StateWrite::Target);
        let behaviours = exposed.into_iter().map(|id| &machine.transitions[id]).flat_map(|transition| {
            let inner = transition.inner.into_iter().flat_map(|inner| program.machines_within(inner));
            let within = inner.flat_map(|id| program.machines[id].transitions.values()).filter_map(|it| it.behaviour);
            let own =
                transition.behaviour.filter(|&id| transition.inner.is_some() || writes_of(program, id).any(can_stop));
            own.into_iter().chain(within)
        });
        behaviours.collect()
    }

    /// What follows from a new target, from a fact that holds who or where, and from leaving.
    pub fn scene_changers(&self, premises: &Premises<'_>) -> Vec<(Var, Changer)> {
        let (program, mut found) = (self.program, Vec::new());
        let outer = self.goals.iter().filter_map(|&goal| program.goals[goal].machine);
        let machines: IndexSet<_> =
            outer.flat_map(|id| program.machines_within(id)).chain(self.machines.clone()).collect();
        let transitions = || machines.iter().flat_map(|&id| program.machines[id].transitions.values());
        let retargets = |&id: &BehaviourId| writes_of(program, id).any(|write| matches!(write, StateWrite::Target));
        for picker in transitions().filter_map(|it| it.behaviour).filter(retargets).collect::<IndexSet<_>>() {
            // A write about the target lands on someone else.
            let misplaced = self.read_back().filter(|&(.., write)| {
                write.fact_change().and_then(|change| change.about?.role()) == Some(ExprRole::Target)
            });
            found.extend(misplaced.map(|(var, ..)| (var, self.own_behaviour(picker))));
            if !self.own.behaviours.contains(&picker) {
                let moved = self.own.reads.iter().filter(|&&var| StateWrite::Target.affects(var, program));
                found.extend(moved.map(|&var| (var, Changer::Behaviour(behaviour_name(program, picker)))));
            }
        }
        for (var, _, write) in self.read_back() {
            // There may be nobody to hold, and whoever is held may leave.
            let held = write.fact_change().and_then(|change| change.held);
            if held.is_some_and(|held| !matches!(held, PartyRef::Role(ExprRole::Me | ExprRole::User))) {
                found.extend(premises.left_to_world().into_iter().map(|changer| (var, changer)));
            }
        }
        for (position, machine) in self.machines.iter().map(|&id| &program.machines[id]).enumerate() {
            let is_last = |it: &&Transition| position == 0 && it.inner.is_none() && machine.states[it.to].is_end;
            for id in machine.transitions.values().filter(|it| !is_last(it)).filter_map(|it| it.behaviour) {
                if program.behaviours[id].steps.iter().any(|step| matches!(step.action, BehaviourStep::Leave)) {
                    let changer = Changer::Behaviour(behaviour_name(program, id));
                    found.extend(self.goals.iter().map(|&goal| (Var::HasGoal(goal), changer.clone())));
                }
            }
        }
        found
    }
}
