//! What a drawing says of each transition: what sets it off, what it does, and how likely it is among its rivals.

use mien_analysis::stay::draws_in;
use mien_base::ids::{Id, TransitionId};
use mien_json::JsonNode;
use mien_program::defs::expr::Term;
use mien_program::defs::machine::{Machine, TriggerKind, Weighing};
use mien_program::defs::{AssumedScope, BehaviourOrigin};
use mien_program::files::format::Kind;

use super::MachineExport;

/// A transition among those that are drawn with it: the other exits, or those that wait for the same trigger.
#[derive(Clone, Copy)]
pub struct Standing {
    pub weight: f64,
    /// The least and the most, over the states that offer it.
    pub chances: [f64; 2],
    pub has_rivals: bool,
    /// Whether it, or one of its rivals, has other rivals in another state. Only weights then hold in all.
    pub needs_weight: bool,
}

/// `None` for a transition that is blocked, or that no run is offered.
pub fn standings(machine: &Machine, scope: &AssumedScope<'_>) -> Vec<Option<Standing>> {
    let mut draws: Vec<_> = machine.states.ids().flat_map(|state| draws_in(machine, state)).collect();
    draws.sort_unstable();
    draws.dedup();
    let mut counts = vec![0; machine.transitions.len()];
    draws.iter().flatten().for_each(|id| counts[id.index()] += 1);
    let (mut standings, mut weighing) = (vec![None; counts.len()], Weighing::default());
    for rivals in &draws {
        weighing.weigh(rivals.iter().map(|&id| &machine.transitions[id].choice), scope);
        let needs_weight = rivals.len() > 1 && rivals.iter().any(|id| counts[id.index()] > 1);
        for ((id, weight), chance) in rivals.iter().zip(weighing.weights()).zip(weighing.chances()) {
            let Some((weight, chance)) = weight.zip(chance) else { continue };
            let new = Standing { weight, chances: [chance; 2], has_rivals: false, needs_weight };
            let standing = standings[id.index()].get_or_insert(new);
            standing.chances = [standing.chances[0].min(chance), standing.chances[1].max(chance)];
            standing.has_rivals |= rivals.len() > 1;
            standing.needs_weight |= needs_weight;
        }
    }
    standings
}

impl MachineExport<'_> {
    /// Such as `noise` or `after 3 s`.
    pub(super) fn trigger(&self, id: TransitionId) -> Option<String> {
        Some(match &self.machine.transitions[id].trigger.as_ref()?.kind {
            TriggerKind::Event(event) => self.scope.program.vocabulary.events.name(*event).to_string(),
            TriggerKind::Timer(delay_s) => match delay_s.term() {
                Term::Number(delay_s) => format!("after {delay_s} s"),
                _ => format!("after ({}) s", delay_s.source()),
            },
        })
    }

    /// The types of the steps that are written in its `do`, such as `go_to, wait`.
    pub(super) fn steps_in_place(&self, id: TransitionId) -> Option<String> {
        let program = self.scope.program;
        self.machine.transitions[id]
            .behaviour
            .filter(|&it| program.behaviours[it].origin == BehaviourOrigin::InPlace)?;
        let file = program.source.find(Kind::Machine, self.name)?.root()?;
        let steps = file.get("transitions")?.get(self.machine.transitions.name(id))?.get("do")?.items();
        Some(steps.iter().filter_map(|step| step.get("type").and_then(JsonNode::text)).collect::<Vec<_>>().join(", "))
    }

    /// A reaction as `event [guard] / action`, and any other transition by its name.
    pub(super) fn title(&self, id: TransitionId) -> String {
        let (program, transition) = (self.scope.program, &self.machine.transitions[id]);
        let (trigger, steps) = (self.trigger(id), self.steps_in_place(id));
        let guard = transition.choice.condition.as_ref().filter(|_| trigger.is_some());
        let named = transition.behaviour.filter(|_| trigger.is_some());
        let action = steps.or(named.map(|it| program.behaviours.name(program.shown_behaviour(it)).to_string()));
        [
            trigger.unwrap_or_else(|| self.machine.transitions.name(id).to_string()),
            guard.map(|guard| format!(" [{}]", guard.source())).unwrap_or_default(),
            action.map(|action| format!(" / {action}")).unwrap_or_default(),
        ]
        .concat()
    }
}
