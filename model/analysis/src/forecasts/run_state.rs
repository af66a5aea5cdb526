//! What one run with no world has changed so far: facts, feelings, loaded profiles and the time.

use std::mem;

use mien_base::ids::{ActionId, EventId, Id, ProfileId, ResultId, StateId};
use mien_base::time::{Tick, decay, seconds, ticks};
use mien_program::defs::expr::{BuiltinVar, ExprRole, PartyRef, Scope, Var};
use mien_program::defs::machine::{Machine, Transition};
use mien_program::defs::personality::Personality;
use mien_program::defs::profile::{LoadCause, ProfileLayer, ProfileStack, Setting, StackChange};
use mien_program::defs::{
    AssumedScope, Effect, FEELING_RANGE, FactChange, Feeling, GameAction, ProfileChange, Program, SpeechLine,
    SpeechPart, StateWrite,
};
use mien_program::files::format::FactScope;
use mien_sim::mind::{LINGER, reading_time_s};
use smallvec::SmallVec;

use super::dependencies::Dependencies;
use super::own_writes::{GuardedWrite, role_in_response};
use super::pauses::awaited_ways;
use crate::stay::StatedChances;

/// A run that is blocked for longer than this, which is over a month, is stuck.
const LONGEST_WAIT: Tick = 1 << 27;
/// Rules that answer each other's events without end are followed for this many ticks of a step.
const MAX_ECHOES: Tick = 300;
/// A feeling this near its resting value has settled.
const SETTLED: f64 = 1e-12;

/// The assumptions, under the changes that one run has made.
#[derive(Clone)]
pub struct RunState<'a> {
    assumed: AssumedScope<'a>,
    dependencies: &'a Dependencies<'a>,
    /// Those that differ from the assumed, by their canonical names.
    facts: SmallVec<[(Var, f64); 2]>,
    /// Missing until a profile is loaded.
    masked: Option<Box<(ProfileStack, Personality)>>,
    elapsed: Tick,
    /// How far each of the feelings that are followed is from rest.
    offsets: SmallVec<[f64; 2]>,
    /// What the character has emitted to itself in this tick, each with its strength.
    events: Vec<(EventId, f64)>,
    is_dropped: bool,
}

/// A run after a transition, for one way in which its actions can end.
pub(super) struct Ending<'a> {
    pub run: RunState<'a>,
    pub chance: f64,
    pub has_changed: bool,
}

/// Equal for two runs of one character that have the same future from the same state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct RunKey {
    facts: Vec<(Var, u64)>,
    profiles: Vec<(ProfileId, Option<Tick>)>,
    elapsed: Tick,
    offsets: Vec<u64>,
    events: Vec<(EventId, u64)>,
    is_dropped: bool,
}

impl<'a> RunState<'a> {
    pub fn new(assumed: &AssumedScope<'a>, dependencies: &'a Dependencies<'a>) -> Self {
        Self {
            assumed: *assumed,
            dependencies,
            facts: SmallVec::new(),
            masked: None,
            elapsed: 0,
            offsets: dependencies.feelings.iter().map(|&var| assumed.value(var) - assumed.resting(var)).collect(),
            events: Vec::new(),
            is_dropped: false,
        }
    }

    pub fn program(&self) -> &'a Program {
        self.assumed.program
    }

    pub(super) fn key(&self) -> RunKey {
        let mut facts: Vec<_> = self.facts.iter().map(|&(var, value)| (var, value.to_bits())).collect();
        facts.sort_by_cached_key(|&(var, _)| self.program().vocabulary.spell(var));
        let profiles = self.layers().iter().map(|layer| (layer.profile, layer.ticks_left)).collect();
        let offsets = self.offsets.iter().map(|offset| offset.to_bits()).collect();
        let events = self.events.iter().map(|&(event, strength)| (event, strength.to_bits())).collect();
        RunKey { facts, profiles, elapsed: self.elapsed, offsets, events, is_dropped: self.is_dropped }
    }

    /// Whether a rule has dropped the goal, which stops the run where it is.
    pub(super) fn is_dropped(&self) -> bool {
        self.is_dropped
    }

    /// What has changed, such as `price 2, tipsy loaded`.
    pub fn describe(&self) -> String {
        let Program { vocabulary, profiles, .. } = self.program();
        let facts = self.facts.iter().map(|&(var, value)| format!("{} {value}", vocabulary.spell(var)));
        let loaded = self.layers().iter().map(|layer| format!("{} loaded", profiles.name(layer.profile)));
        let time = (self.elapsed > 0).then(|| format!("after {:.2} s", seconds(self.elapsed)));
        let feelings = self.dependencies.feelings.iter().zip(&self.offsets).filter(|(_, offset)| **offset != 0.0);
        let feelings = feelings.map(|(&var, _)| format!("{} {:.3}", vocabulary.spell(var), self.value(var)));
        let dropped = self.is_dropped.then(|| "goal dropped".to_owned());
        facts.chain(feelings).chain(loaded).chain(time).chain(dropped).collect::<Vec<_>>().join(", ")
    }

    /// Goes through the transition's behaviour, and says whether any step of it changed anything. `choose` gives the
    /// result of each action that is followed.
    pub(super) fn perform(
        &mut self,
        transition: &Transition,
        mut choose: impl FnMut(&GameAction) -> Option<ResultId>,
    ) -> bool {
        let actions = &self.program().vocabulary.contract.actions;
        self.writes_of(transition).iter().fold(false, |has_changed, &(write, until)| {
            if let StateWrite::Result { action, .. } = write {
                return self.set_result(action, choose(&actions[action])) | has_changed;
            }
            // A step that takes time goes on until its `until` holds, which takes a world.
            let is_skipped = !write.takes_time() && until.is_some_and(|until| until.holds(self));
            (!is_skipped && self.apply(write)) | has_changed
        })
    }

    /// Each way in which the stand-ins of a transition's actions can end, in an order that is the same for any run.
    pub(super) fn endings(&self, transition: &Transition) -> SmallVec<[Ending<'a>; 1]> {
        let mut ways = vec![(Vec::new(), 1.0)];
        for &(write, _) in self.writes_of(transition) {
            let StateWrite::Result { action, .. } = write else { continue };
            let weighing = self.program().vocabulary.contract.actions[action].weighing();
            let results = (0..).map(ResultId).zip(weighing.chances().flatten()).filter(|&(_, chance)| chance > 0.0);
            let longer = results.flat_map(|(result, chance)| {
                ways.iter().map(move |(earlier, share)| ([&earlier[..], &[result]].concat(), share * chance))
            });
            ways = longer.collect();
        }
        let ending = |(results, chance): (Vec<ResultId>, f64)| {
            let (mut run, mut results) = (self.clone(), results.into_iter());
            let has_changed = run.perform(transition, |_| results.next());
            Ending { run, chance, has_changed }
        };
        ways.into_iter().map(ending).collect()
    }

    fn writes_of(&self, transition: &Transition) -> &'a [GuardedWrite<'a>] {
        transition.behaviour.map_or(&[][..], |id| self.dependencies.followed(id))
    }

    fn set_result(&mut self, action: ActionId, result: Option<ResultId>) -> bool {
        let mut has_changed = false;
        for id in self.program().vocabulary.contract.actions[action].results.ids() {
            let (var, value) = (Var::Result(action, id), f64::from(Some(id) == result));
            has_changed |= self.value(var) != value;
            self.facts.retain(|(known, _)| *known != var);
            self.facts.extend((value != self.assumed.value(var)).then_some((var, value)));
        }
        has_changed
    }

    /// Lets time pass until an exit of `state` is enabled, as a blocked goal does. If none ever is, nothing changes.
    pub(super) fn wait_for_exit(&mut self, machine: &Machine, state: StateId) {
        let is_open = |run: &Self| awaited_ways(machine, state).any(|way| way.choice.is_enabled(run));
        if !self.dependencies.may_wait || machine.states[state].is_end || is_open(self) {
            return;
        }
        // The steps grow with the wait, and shrink again to find the very tick.
        let (mut run, mut waited, mut longest_step) = (self.clone(), 0, Tick::MAX);
        while waited < LONGEST_WAIT {
            let (mut later, step) = (run.clone(), (waited / 8).clamp(1, longest_step));
            if !later.let_pass(step) || later.is_dropped {
                break;
            } else if !is_open(&later) {
                (run, waited) = (later, waited + step);
            } else if step > 1 {
                longest_step = step / 2;
            } else {
                *self = later;
                return;
            }
        }
    }

    fn apply(&mut self, write: StateWrite<'_>) -> bool {
        match write {
            StateWrite::Fact(change) if change.held.is_some_and(|held| self.assumed.is_nobody(held)) => {
                self.change_fact(change, change.about, 0.0, |_| None)
            }
            StateWrite::Fact(change) => self.change_fact(change, change.about, change.value.value(self), |_| None),
            StateWrite::Answer(unanswered) => {
                let assumed = self.assumed;
                self.change_fact(unanswered, unanswered.about, unanswered.value.value(self), |var| assumed.given(var))
            }
            StateWrite::Stack(change) => self.change_profiles(change),
            StateWrite::ConversationProfile(profile) => self.leave_conversation(profile),
            // A step that takes time takes at least a tick.
            StateWrite::Seconds(seconds) => self.let_pass(ticks(seconds.value(self)).max(1)),
            StateWrite::Reading(lines) => self.let_pass(mean_reading_time(lines).max(1)),
            StateWrite::UnknownTime => !self.events.is_empty() && self.let_pass(1),
            StateWrite::Event(emit) => self.emit(emit.event, emit.strength.value(self)),
            // A result is chosen by the caller. No step pushes a feeling or sets a goal, and the rest need a world.
            StateWrite::Result { .. }
            | StateWrite::Mood(_)
            | StateWrite::Attitude(_)
            | StateWrite::Goal(_)
            | StateWrite::Movement
            | StateWrite::Speech
            | StateWrite::Target
            | StateWrite::Occupancy => false,
        }
    }

    fn emit(&mut self, event: EventId, strength: f64) -> bool {
        let is_answered = self.dependencies.responses.iter().any(|(rule, _)| rule.on == Some(event));
        let is_new = is_answered && !self.events.contains(&(event, strength));
        self.events.extend(is_new.then_some((event, strength)));
        is_new
    }

    /// Runs the rules on the last tick's events.
    fn respond(&mut self) {
        let (events, dependencies) = (mem::take(&mut self.events), self.dependencies);
        for (rule, effects) in &dependencies.responses {
            for &(_, strength) in events.iter().filter(|(event, _)| rule.on == Some(*event)) {
                if rule.condition.as_ref().is_none_or(|it| it.holds(&ResponseScope { run: self, strength })) {
                    effects.iter().for_each(|effect| self.take_effect(effect, strength));
                }
            }
        }
    }

    fn take_effect(&mut self, effect: &Effect, strength: f64) {
        let scope = ResponseScope { run: self, strength };
        match effect {
            Effect::PushMood { mood, by, sign } => {
                self.push(Var::Mood(ExprRole::Me, *mood), sign * by.value(&scope), strength);
            }
            Effect::PushAttitude { attitude, by, sign, toward } => {
                self.push(
                    Var::Attitude(*attitude, toward.with_roles(role_in_response)),
                    sign * by.value(&scope),
                    strength,
                );
            }
            Effect::Change(change) => {
                let about = change.about.map(|about| about.with_roles(role_in_response));
                self.change_fact(change, about, change.value.value(&scope), |_| None);
            }
            Effect::Stack(change) => _ = self.change_profiles(*change),
            Effect::Emit(emit) => _ = self.emit(emit.event, emit.strength.value(&scope)),
            Effect::Drop { .. } => self.is_dropped = true,
            Effect::Activate { .. } | Effect::Keep { .. } => {}
        }
    }

    fn push(&mut self, pushed: Var, amount: f64, strength: f64) {
        for (index, &var) in self.dependencies.feelings.iter().enumerate() {
            let is_pushed = self.assumed.canonical(var) == self.assumed.canonical(pushed);
            let Some(feeling) = self.feeling(var).filter(|_| is_pushed) else { continue };
            let push = amount * strength * feeling.gain.value(self);
            if strength >= feeling.threshold.value(self) && !push.is_nan() {
                let value = (self.value(var) + push).clamp(FEELING_RANGE[0], FEELING_RANGE[1]);
                self.offsets[index] = value - self.masked_scope().resting(var);
            }
        }
    }

    /// `answer` may give the new value in place of the change's own.
    fn change_fact(
        &mut self,
        change: &FactChange,
        about: Option<PartyRef>,
        amount: f64,
        answer: impl FnOnce(Var) -> Option<f64>,
    ) -> bool {
        let fact = self.program().vocabulary.facts[change.fact];
        let var = match (fact.scope, about) {
            (FactScope::Pair, Some(about)) if !self.assumed.is_nobody(about) => Var::PairFact(change.fact, about),
            (FactScope::Pair, _) => return false,
            (FactScope::World | FactScope::Character | FactScope::Goal, _) => Var::Fact(ExprRole::Me, change.fact),
        };
        let (old, place) = (self.value(var), self.place_of(var));
        let new = answer(var).unwrap_or_else(|| fact.clamped(amount + if change.adds { old } else { 0.0 }));
        self.facts.retain(|(known, _)| *known != place);
        if new != self.assumed.value(var) {
            self.facts.push((place, new));
        }
        new != old
    }

    /// Stops at each tick in which a rule responds or a profile runs out, since that changes how feelings go on.
    fn let_pass(&mut self, span: Tick) -> bool {
        let (mut passed, mut has_changed) = (0, self.dependencies.reads_clock);
        while passed < span {
            let is_responding = !self.events.is_empty() && passed < MAX_ECHOES;
            let lasting = self.layers().iter().filter_map(|layer| layer.ticks_left).fold(span - passed, Tick::min);
            let part = if is_responding { 1 } else { lasting.max(1) };
            passed += part;
            if self.dependencies.reads_clock {
                self.elapsed = self.elapsed.saturating_add(part);
            }
            has_changed |= self.age_profiles(part) | self.fade(part) | is_responding;
            if is_responding {
                self.respond();
            }
        }
        has_changed
    }

    fn fade(&mut self, span: Tick) -> bool {
        let before = self.offsets.clone();
        for (index, &var) in self.dependencies.feelings.iter().enumerate() {
            let Some(feeling) = self.feeling(var) else { continue };
            let left = before[index] * decay(seconds(span), feeling.half_life_s.value(self));
            self.offsets[index] = if left.abs() < SETTLED { 0.0 } else { left };
        }
        self.offsets != before
    }

    fn age_profiles(&mut self, span: Tick) -> bool {
        let aged = |layer: &ProfileLayer| match layer.ticks_left {
            Some(left) => Some(ProfileLayer { ticks_left: Some(left.checked_sub(span)?), ..*layer }),
            None => Some(*layer),
        };
        self.apply_profiles(ProfileStack::of(self.layers().iter().filter_map(aged), &self.program().profiles))
    }

    fn change_profiles(&mut self, change: ProfileChange) -> bool {
        let (profile, change) = match change {
            ProfileChange::Load(profile) => (profile, StackChange::Load),
            ProfileChange::Unload(profile) => (profile, StackChange::Unload),
        };
        let mut stack = ProfileStack::of(self.layers().iter().copied(), &self.program().profiles);
        stack.change((profile, None), (change, LoadCause::Rule), &self.program().profiles, |_, _| {});
        self.apply_profiles(stack)
    }

    /// A conversation's profile stays for as long as the character lingers. There was one if the target is a person.
    fn leave_conversation(&mut self, profile: ProfileId) -> bool {
        let target = PartyRef::Role(ExprRole::Target);
        let is_alone = self.assumed.is_nobody(target) || self.assumed.party(target) == PartyRef::Role(ExprRole::Me);
        if is_alone || self.dependencies.fixed_target.is_some() {
            return false;
        }
        let layer = ProfileLayer { profile, cause: LoadCause::Conversation, is_off: false, ticks_left: Some(LINGER) };
        let others = self.layers().iter().filter(|other| (other.profile, other.cause) != (profile, layer.cause));
        self.apply_profiles(ProfileStack::of(others.copied().chain([layer]), &self.program().profiles))
    }

    fn apply_profiles(&mut self, stack: ProfileStack) -> bool {
        if stack.layers() == self.layers() {
            return false;
        }
        let Program { vocabulary, profiles, .. } = self.program();
        let mask = |id| Some((id, stack.winner(profiles, Setting::Trait(id), None)?.1.value));
        let personality = self.assumed.personality.clone().with(vocabulary.traits.ids().filter_map(mask));
        // An attitude moves with its resting value at once. A mood stays where it is, and drifts from there.
        for (index, &var) in self.dependencies.feelings.iter().enumerate() {
            if let Var::Mood(..) = var {
                let rest = AssumedScope { personality: &personality, ..self.assumed }.resting(var);
                self.offsets[index] += self.masked_scope().resting(var) - rest;
            }
        }
        self.masked = Some(Box::new((stack, personality)));
        true
    }

    fn masked_scope(&self) -> AssumedScope<'_> {
        AssumedScope { personality: self.personality(), ..self.assumed }
    }

    fn feeling(&self, var: Var) -> Option<&'a Feeling> {
        match var {
            Var::Mood(_, id) => Some(&self.program().moods[id.index()]),
            Var::Attitude(id, toward) if !self.assumed.is_nobody(toward) => Some(&self.program().attitudes[id.index()]),
            _ => None,
        }
    }

    fn layers(&self) -> &[ProfileLayer] {
        self.masked.as_ref().map_or(&[], |masked| masked.0.layers())
    }

    fn place_of(&self, var: Var) -> Var {
        match (self.assumed.canonical(var), self.dependencies.fixed_target) {
            (Var::PairFact(id, PartyRef::Role(ExprRole::Target)), Some(target))
            | (Var::PairFact(id, PartyRef::GroupOf(ExprRole::Target)), Some(target @ PartyRef::Group(_))) => {
                Var::PairFact(id, target)
            }
            (place, _) => place,
        }
    }
}

impl Scope for RunState<'_> {
    #[inline]
    fn personality(&self) -> &Personality {
        self.masked.as_ref().map_or(self.assumed.personality, |masked| &masked.1)
    }

    fn value(&self, var: Var) -> f64 {
        match var {
            Var::Fact(..) | Var::PairFact(..) | Var::Result(..) => {
                let place = self.place_of(var);
                let changed = self.facts.iter().find(|(known, _)| *known == place);
                changed.map_or_else(|| self.assumed.value(var), |&(_, value)| value)
            }
            Var::Trait(..) => self.masked_scope().value(var),
            Var::Mood(..) | Var::Attitude(..) => {
                let is_it = |&other: &Var| self.assumed.canonical(other) == self.assumed.canonical(var);
                match self.dependencies.feelings.iter().position(is_it) {
                    Some(index) => (self.masked_scope().resting(var) + self.offsets[index])
                        .clamp(FEELING_RANGE[0], FEELING_RANGE[1]),
                    None => self.assumed.value(var),
                }
            }
            Var::Own(BuiltinVar::Time | BuiltinVar::GoalAge) => self.assumed.value(var) + seconds(self.elapsed),
            _ => self.assumed.value(var),
        }
    }
}

impl StatedChances for RunState<'_> {
    fn stated(&self, chance: Var) -> Option<f64> {
        self.assumed.stated(chance)
    }
}

/// What a rule reads as it answers the character's own event.
struct ResponseScope<'a> {
    run: &'a RunState<'a>,
    strength: f64,
}

impl Scope for ResponseScope<'_> {
    fn personality(&self) -> &Personality {
        self.run.personality()
    }

    fn value(&self, var: Var) -> f64 {
        if var == Var::Own(BuiltinVar::Strength) {
            self.strength
        } else {
            self.run.value(var.with_roles(role_in_response))
        }
    }
}

/// Names and values that are filled in count for nothing.
fn mean_reading_time(lines: &[SpeechLine]) -> Tick {
    let text = |line: &SpeechLine| -> String {
        line.parts
            .iter()
            .filter_map(|part| if let SpeechPart::Text(text) = part { Some(&**text) } else { None })
            .collect()
    };
    ticks(lines.iter().map(|line| reading_time_s(&text(line))).sum::<f64>() / lines.len().max(1) as f64)
}
