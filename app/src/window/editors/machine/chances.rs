//! The chance of a transition, which several states may offer and a trigger may set off.

use mien_base::ids::{Id, StateId, TransitionId};
use mien_base::time::ticks;
use mien_program::defs::AssumedScope;
use mien_program::defs::machine::{Machine, TriggerKind, Weighing};

/// A transition's least and greatest chance over the states that offer it, or `None` if it is blocked.
pub(super) type ChanceRange = Option<[f64; 2]>;

/// The transitions of `state` that are drawn together with `id`, itself included: those with no trigger, those on the
/// same event, or those whose timers run out at the same time.
pub(super) fn rivals(
    machine: &Machine,
    state: StateId,
    id: TransitionId,
    scope: &AssumedScope<'_>,
) -> Vec<TransitionId> {
    let offering = &machine.states[state];
    let kind = |id: TransitionId| machine.transitions[id].trigger.as_ref().map(|trigger| &trigger.kind);
    let is_rival = |&other: &TransitionId| match (kind(id), kind(other)) {
        (Some(TriggerKind::Event(own)), Some(TriggerKind::Event(theirs))) => own == theirs,
        (Some(TriggerKind::Timer(own)), Some(TriggerKind::Timer(theirs))) => {
            ticks(own.value(scope)) == ticks(theirs.value(scope))
        }
        _ => false,
    };
    match kind(id) {
        _ if offering.is_end => Vec::new(),
        Some(_) => offering.reactions.iter().copied().filter(is_rival).collect(),
        None => offering.exits.clone(),
    }
}

/// A transition's weight and chance in one state. `weighing` is left with its rivals' weights.
pub(super) fn weigh_in(
    machine: &Machine,
    state: StateId,
    id: TransitionId,
    scope: &AssumedScope<'_>,
    weighing: &mut Weighing,
) -> Option<(f64, f64)> {
    let rivals = rivals(machine, state, id, scope);
    weighing.weigh(rivals.iter().map(|&rival| &machine.transitions[rival].choice), scope);
    let position = rivals.binary_search(&id).ok()?;
    weighing.weights()[position].zip(weighing.chances().nth(position)?)
}

/// The states in which a run can be offered a transition.
fn offering_states(machine: &Machine, id: TransitionId) -> impl Iterator<Item = StateId> {
    let sole = machine.transitions[id].from.filter(|&from| !machine.states[from].is_parent);
    let others = machine.states.ids().take(if sole.is_some() { 0 } else { usize::MAX });
    sole.into_iter().chain(others).filter(move |&state| !machine.states[state].is_end && machine.offers_in(state, id))
}

/// Whether a transition is drawn among other rivals in some state than in `state`, so that its chance depends on which.
pub(super) fn varies(machine: &Machine, id: TransitionId, state: StateId, scope: &AssumedScope<'_>) -> bool {
    let own = rivals(machine, state, id, scope);
    offering_states(machine, id).any(|other| rivals(machine, other, id, scope) != own)
}

/// The state for which to give a transition's chance: `current` if that offers it, or else the first that does.
pub(super) fn state_for(machine: &Machine, id: TransitionId, current: Option<StateId>) -> Option<StateId> {
    current.filter(|&state| machine.offers_in(state, id)).or_else(|| offering_states(machine, id).next())
}

/// For each transition, its chance in `current` if that offers it, or else its range.
pub(super) fn chance_ranges(machine: &Machine, scope: &AssumedScope<'_>, current: Option<StateId>) -> Vec<ChanceRange> {
    let weights: Vec<_> = machine.transitions.values().map(|transition| transition.choice.weighed(scope)).collect();
    let (mut ranges, mut weighing) = (vec![None; weights.len()], Weighing::default());
    let mut draw = |state: StateId, options: &[TransitionId]| {
        weighing.fill(options.iter().map(|option| weights[option.index()]));
        for (&option, chance) in options.iter().zip(weighing.chances()) {
            let is_shown = current.is_none_or(|current| current == state || !machine.offers_in(current, option));
            if let Some(chance) = chance.filter(|_| is_shown) {
                let range: &mut ChanceRange = &mut ranges[option.index()];
                *range = Some(range.map_or([chance; 2], |[low, high]| [low.min(chance), high.max(chance)]));
            }
        }
    };
    for (id, _, state) in machine.states.iter().filter(|(.., state)| !state.is_end) {
        draw(id, &state.exits);
        for &reaction in &state.reactions {
            let options = rivals(machine, id, reaction, scope);
            if options.first() == Some(&reaction) {
                draw(id, &options);
            }
        }
    }
    ranges
}
