//! The chance of each way in which one stay in a state can end.
//!
//! A state makes one draw among its exits, and one for each trigger among the transitions that wait for it. Weights
//! decide within a draw. Which draw is made depends on the world, so it follows the chances that are stated.

use mien_base::ids::{EventId, StateId, TransitionId};
use mien_program::defs::AssumedScope;
use mien_program::defs::expr::{Scope, Var};
use mien_program::defs::machine::{Machine, Transition, TriggerKind, Weighing};
use smallvec::SmallVec;

/// Chances that are written to sum to 1 can miss it by this much.
pub(crate) const ROUNDING: f64 = 1e-12;

/// A scope that can tell a chance of 0 from none.
pub trait StatedChances: Scope {
    fn stated(&self, chance: Var) -> Option<f64>;
}

impl StatedChances for AssumedScope<'_> {
    fn stated(&self, chance: Var) -> Option<f64> {
        self.given(chance).map(|chance| chance.clamp(0.0, 1.0))
    }
}

/// The transitions that a state offers, weighed. Their order does not depend on the weights.
#[derive(Default)]
pub struct Stay {
    ways: Vec<Way>,
    /// That of the exits comes first.
    draws: Vec<Draw>,
    weighing: Weighing,
}

#[derive(Clone, Copy)]
pub struct Way {
    pub transition: TransitionId,
    /// `None` if it is blocked.
    pub weight: Option<f64>,
    /// Its chance once its draw is made.
    pub chance_in_draw: f64,
    /// The chance that its draw is made.
    pub share: f64,
    /// The sum of the weights in its draw.
    pub total: f64,
}

struct Draw {
    len: usize,
    kind: DrawKind,
    is_open: bool,
    stated: Option<f64>,
    share: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum DrawKind {
    Exits,
    Event,
    Failure,
    Timer { delay_s: f64 },
}

impl Way {
    /// `None` if it is blocked.
    pub fn chance(&self) -> Option<f64> {
        self.weight.map(|_| self.share * self.chance_in_draw)
    }

    /// Goes by the weight, since a chance can round to 0.
    pub fn can_be_taken(&self) -> bool {
        self.share > 0.0 && self.weight.is_some_and(|weight| weight > 0.0 || self.total <= 0.0)
    }
}

impl Stay {
    /// An end offers nothing.
    pub fn weigh(&mut self, machine: &Machine, id: StateId, scope: &impl StatedChances) {
        self.ways.clear();
        self.draws.clear();
        let state = &machine.states[id];
        if state.is_end {
            return;
        }
        self.add_ways(machine, &state.exits, scope);
        if state.reactions.is_empty() {
            return;
        }
        let is_open = self.weighing.has_enabled();
        self.draws.push(Draw { len: state.exits.len(), kind: DrawKind::Exits, is_open, stated: None, share: 0.0 });
        let (can_fail, is_left_at_once) = (can_fail(machine, id), is_left_at_once(machine, id));
        for rivals in reactions_by_trigger(machine, id) {
            self.add_ways(machine, &rivals, scope);
            let (transitions, first) =
                (rivals.iter().map(|&id| &machine.transitions[id]), &machine.transitions[rivals[0]]);
            let kind = match first.delay_s() {
                Some(delay_s) => DrawKind::Timer { delay_s: delay_s.value(scope) },
                None if first.event() == Some(EventId::FAILED) => DrawKind::Failure,
                None => DrawKind::Event,
            };
            let can_come = if kind == DrawKind::Failure { can_fail } else { !is_left_at_once };
            let is_open =
                self.weighing.has_enabled() && (can_come || transitions.clone().any(|it| it.from == Some(id)));
            self.draws.push(Draw {
                len: rivals.len(),
                kind,
                is_open,
                stated: stated_for(machine, &rivals, scope),
                share: 0.0,
            });
        }
        self.share_out();
        let shares = self.draws.iter().flat_map(|draw| std::iter::repeat_n(draw.share, draw.len));
        self.ways.iter_mut().zip(shares).for_each(|(way, share)| way.share = share);
    }

    fn add_ways(&mut self, machine: &Machine, rivals: &[TransitionId], scope: &impl Scope) {
        self.weighing.weigh(rivals.iter().map(|&id| &machine.transitions[id].choice), scope);
        let (weighed, total) = (self.weighing.weights().iter().zip(self.weighing.chances()), self.weighing.total());
        self.ways.extend(rivals.iter().zip(weighed).map(|(&transition, (&weight, chance))| Way {
            transition,
            weight,
            chance_in_draw: chance.unwrap_or_default(),
            share: 1.0,
            total,
        }));
    }

    fn share_out(&mut self) {
        let draws = &mut self.draws;
        draws.iter_mut().filter(|draw| draw.is_open).for_each(|draw| draw.share = draw.stated.unwrap_or_default());
        let sum = |is_failure: bool| -> f64 {
            draws.iter().filter(|draw| (draw.kind == DrawKind::Failure) == is_failure).map(|draw| draw.share).sum()
        };
        let (awaited, failing) = (sum(false), sum(true));
        // With no exit to take, a timer is sure to run out unless something comes first.
        let timers = draws.iter().enumerate().filter_map(|(index, draw)| match draw.kind {
            DrawKind::Timer { delay_s } if draw.is_open && (draw.stated.is_none() || awaited == 0.0) => {
                Some((index, delay_s))
            }
            _ => None,
        });
        let otherwise =
            if draws[0].is_open { Some(0) } else { timers.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0) };
        match otherwise {
            Some(index) if awaited + failing < 1.0 - ROUNDING => draws[index].share = 1.0 - awaited - failing,
            Some(_) => draws.iter_mut().for_each(|draw| draw.share /= awaited + failing),
            None if awaited > 0.0 => {
                let waiting = draws.iter_mut().filter(|draw| draw.kind != DrawKind::Failure);
                waiting.for_each(|draw| draw.share = draw.share / awaited * (1.0 - failing));
            }
            None => draws.iter_mut().for_each(|draw| draw.share = 0.0),
        }
    }

    pub fn ways(&self) -> &[Way] {
        &self.ways
    }

    /// Whether a run can leave the state.
    pub fn can_end(&self) -> bool {
        self.ways.iter().any(Way::can_be_taken)
    }

    /// Draws the transition that ends a stay in `state`, with `roll` from 0 to 1.
    pub fn step(
        &mut self,
        machine: &Machine,
        state: StateId,
        scope: &impl StatedChances,
        roll: f64,
    ) -> Option<TransitionId> {
        if machine.states[state].reactions.is_empty() {
            return machine.step(state, scope, roll, &mut self.weighing);
        }
        self.weigh(machine, state, scope);
        self.weighing.fill(self.ways.iter().map(|way| way.chance().filter(|_| way.can_be_taken())));
        Some(self.ways[self.weighing.draw(roll)?].transition)
    }

    /// For each way that is not blocked, by how much the prospect after it beats that of its whole draw, times the
    /// chance of that draw. `before` is the prospect of the state, and `after` takes a way's position.
    pub fn gains(&self, before: f64, after: impl Fn(usize) -> f64, mut give: impl FnMut(&Way, f64)) {
        let mut start = 0;
        for len in self.draws.iter().map(|draw| draw.len).chain(self.draws.is_empty().then_some(self.ways.len())) {
            let open = || (start..start + len).map(|at| (at, &self.ways[at])).filter(|(_, way)| way.weight.is_some());
            let mean = || open().map(|(at, way)| way.chance_in_draw * after(at)).sum();
            let before = if self.draws.is_empty() { before } else { mean() };
            open().for_each(|(at, way)| give(way, way.share * (after(at) - before)));
            start += len;
        }
    }
}

/// The transitions of each draw that a state can make.
pub fn draws_in(machine: &Machine, id: StateId) -> impl Iterator<Item = SmallVec<[TransitionId; 4]>> {
    let state = &machine.states[id];
    let all = [state.exits.iter().copied().collect()].into_iter().chain(reactions_by_trigger(machine, id));
    all.filter(|rivals| !rivals.is_empty() && !state.is_end)
}

/// Timers are one trigger if they are written alike and count from the same moment.
fn reactions_by_trigger(machine: &Machine, state: StateId) -> SmallVec<[SmallVec<[TransitionId; 4]>; 4]> {
    let key = |&id: &TransitionId| {
        let Transition { trigger, from, .. } = &machine.transitions[id];
        trigger.as_ref().map(|trigger| match &trigger.kind {
            TriggerKind::Event(event) => Ok(*event),
            TriggerKind::Timer(delay_s) => Err((from.unwrap_or(state), delay_s.source())),
        })
    };
    let mut reactions: SmallVec<[_; 8]> = machine.states[state].reactions.iter().copied().collect();
    reactions.sort_by_key(key);
    reactions.chunk_by(|a, b| key(a) == key(b)).map(|rivals| rivals.iter().copied().collect()).collect()
}

/// The chance of the trigger that these transitions wait for. Each timer has its own name, so theirs add up.
pub(crate) fn stated_for(machine: &Machine, rivals: &[TransitionId], scope: &impl StatedChances) -> Option<f64> {
    let named = if machine.transitions[rivals[0]].event().is_some() { &rivals[..1] } else { rivals };
    let stated = named.iter().filter_map(|&id| scope.stated(machine.transitions[id].trigger.as_ref()?.chance));
    stated.reduce(|sum, chance| sum + chance)
}

pub(crate) fn has_work(transition: &Transition) -> bool {
    transition.behaviour.is_some() || transition.inner.is_some()
}

fn can_fail(machine: &Machine, state: StateId) -> bool {
    let mut offered = machine.states[state].offered().map(|id| &machine.transitions[id]);
    offered.any(|transition| has_work(transition) && transition.event() != Some(EventId::FAILED))
}

fn is_left_at_once(machine: &Machine, state: StateId) -> bool {
    let exits = || machine.states[state].exits.iter().map(|&id| &machine.transitions[id]);
    !exits().any(has_work) && exits().any(|exit| exit.choice.condition.is_none())
}
