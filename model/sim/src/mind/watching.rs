//! What a watch reads: all that a character's own expressions can, and what it is doing.

use std::collections::BTreeMap;

use mien_base::ids::{FactId, Id, PersonId};
use mien_program::compile::{Watch, WatchVar};
use mien_program::defs::expr::{Expr, Scope, Var};
use mien_program::defs::personality::Personality;

use super::Minds;
use super::scope::{EvalScope, RoleBindings, TickContext};
use crate::protocol::WorldReport;
use crate::trace::{TraceEntry, TraceRecord, entries_of};

struct WatchScope<'a> {
    eval_scope: EvalScope<'a>,
    watch: &'a Watch,
    records: &'a [TraceRecord],
    /// World facts to read as they were before a change.
    earlier_facts: BTreeMap<FactId, f64>,
}

impl Minds {
    /// Whether a condition of the scene holds.
    pub(crate) fn holds_in_world(&self, condition: &Expr, report: &WorldReport) -> bool {
        self.with_context(report, |context| condition.holds(&self.eval_scope(self.scene.user, context)))
    }

    /// A watch's value for each of some people. `records` are the last tick's, and show what came and went within it.
    pub fn watch(
        &self,
        watch: &Watch,
        people: impl Iterator<Item = PersonId>,
        report: &WorldReport,
        records: &[TraceRecord],
    ) -> Vec<f64> {
        self.with_context(report, |context| {
            people.map(|person| watch.expr.value(&self.watch_scope(watch, person, context, records))).collect()
        })
    }

    /// Whose change to a world fact in the last tick made a watch true for `holder`, if anyone's did.
    pub(crate) fn maker_of(
        &self,
        watch: &Watch,
        holder: PersonId,
        report: &WorldReport,
        records: &[TraceRecord],
    ) -> Option<PersonId> {
        self.with_context(report, |context| {
            let mut scope = self.watch_scope(watch, holder, context, records);
            let decisive = self.world_fact_writes.iter().rev().find(|&&(_, fact, before)| {
                scope.earlier_facts.insert(fact, before);
                !watch.expr.holds(&scope)
            });
            decisive.map(|&(writer, ..)| writer)
        })
    }

    fn watch_scope<'a>(
        &'a self,
        watch: &'a Watch,
        person: PersonId,
        context: &'a TickContext<'a>,
        records: &'a [TraceRecord],
    ) -> WatchScope<'a> {
        let plain = self.eval_scope(person, context);
        let (mind, goal_key) = (plain.mind, plain.mind.current);
        let goal = goal_key.and_then(|goal_key| mind.active_goal(goal_key));
        let target = mind.activity.and_then(|activity| activity.target).or(goal.and_then(|goal| goal.target));
        let roles =
            RoleBindings { goal_key, target, other: mind.body_language.focused().other, ..RoleBindings::default() };
        WatchScope { eval_scope: EvalScope { roles, ..plain }, watch, records, earlier_facts: BTreeMap::new() }
    }
}

impl WatchScope<'_> {
    fn read(&self, watch_var: &WatchVar) -> f64 {
        let EvalScope { mind, me, context, .. } = self.eval_scope;
        let (mut frames, mut entries) = (
            mind.active_goals.iter().flat_map(|active_goal| &active_goal.frames),
            entries_of(self.records, me, context.scene),
        );
        f64::from(match *watch_var {
            WatchVar::At(machine, state) => {
                frames.any(|frame| frame.machine == machine && context.scene.program.machines[machine].is_within(frame.state, state))
                    || entries.any(|entry| *entry == TraceEntry::Arrived(machine, state))
            }
            WatchVar::Taking(machine, transition) => {
                frames.any(|frame| (frame.machine, frame.taking) == (machine, Some(transition)))
                    || entries.any(|entry| {
                        matches!(entry, TraceEntry::Decision(decision) if decision.taken() == Some((machine, transition)))
                    })
            }
            WatchVar::Doing(id) => {
                mind.activity.is_some_and(|activity| context.scene.program.shown_behaviour(activity.behaviour) == id)
                    || entries.any(|entry| matches!(entry, TraceEntry::Act { behaviour, .. } if *behaviour == id))
            }
            WatchVar::Loaded(id) => mind.body_language.stack.layers().iter().any(|layer| layer.profile == id && !layer.is_off),
            WatchVar::Node(ref name) => {
                let slot = context.scene.controller(me).and_then(|controller| controller.slots.id(name));
                return slot.map_or(0.0, |slot| mind.body_language.focused().signals.values()[slot.index()]);
            }
        })
    }
}

impl Scope for WatchScope<'_> {
    fn personality(&self) -> &Personality {
        self.eval_scope.personality()
    }

    fn value(&self, var: Var) -> f64 {
        if let Var::Fact(_, id) = var
            && let Some(&earlier) = self.earlier_facts.get(&id)
        {
            return earlier;
        }
        self.watch.watch_var(var).map_or_else(|| self.eval_scope.value(var), |watch_var| self.read(watch_var))
    }
}
