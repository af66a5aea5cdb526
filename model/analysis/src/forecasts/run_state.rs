//! What one run with no world has changed so far: facts, loaded profiles and the time.

use mien_base::ids::ProfileId;
use mien_base::time::{Tick, seconds, ticks};
use mien_program::defs::expr::{BuiltinVar, ExprRole, PartyRef, Scope, Var};
use mien_program::defs::machine::Transition;
use mien_program::defs::personality::Personality;
use mien_program::defs::profile::{LoadCause, ProfileLayer, ProfileStack, Setting, StackChange};
use mien_program::defs::{AssumedScope, FactChange, ProfileChange, Program, StateWrite};
use mien_program::files::format::FactScope;
use smallvec::SmallVec;

use super::dependencies::Dependencies;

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
}

/// Equal for two runs of one character that have the same future from the same state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct RunKey {
    facts: Vec<(Var, u64)>,
    profiles: Vec<(ProfileId, Option<Tick>)>,
    elapsed: Tick,
}

impl<'a> RunState<'a> {
    pub fn new(assumed: &AssumedScope<'a>, dependencies: &'a Dependencies<'a>) -> Self {
        Self { assumed: *assumed, dependencies, facts: SmallVec::new(), masked: None, elapsed: 0 }
    }

    pub fn program(&self) -> &'a Program {
        self.assumed.program
    }

    pub(super) fn key(&self) -> RunKey {
        let mut facts: Vec<_> = self.facts.iter().map(|&(var, value)| (var, value.to_bits())).collect();
        facts.sort_by_cached_key(|&(var, _)| self.program().vocabulary.spell(var));
        let profiles = self.layers().iter().map(|layer| (layer.profile, layer.ticks_left)).collect();
        RunKey { facts, profiles, elapsed: self.elapsed }
    }

    /// What has changed, such as `price 2, tipsy loaded`.
    pub fn describe(&self) -> String {
        let Program { vocabulary, profiles, .. } = self.program();
        let facts = self.facts.iter().map(|&(var, value)| format!("{} {value}", vocabulary.spell(var)));
        let loaded = self.layers().iter().map(|layer| format!("{} loaded", profiles.name(layer.profile)));
        let time = (self.elapsed > 0).then(|| format!("after {:.2} s", seconds(self.elapsed)));
        facts.chain(loaded).chain(time).collect::<Vec<_>>().join(", ")
    }

    /// Goes through the transition's behaviour, and says whether any step of it changed anything.
    pub(super) fn perform(&mut self, transition: &Transition) -> bool {
        let writes = transition.behaviour.map_or(&[][..], |id| self.dependencies.followed(id));
        writes.iter().fold(false, |has_changed, &write| self.apply(write) | has_changed)
    }

    fn apply(&mut self, write: StateWrite<'_>) -> bool {
        match write {
            StateWrite::Fact(change) => self.change_fact(change, |_| None),
            StateWrite::Answer(unanswered) => {
                let assumed = self.assumed;
                self.change_fact(unanswered, |var| assumed.given(var))
            }
            StateWrite::Stack(change) => {
                let (profile, change) = match change {
                    ProfileChange::Load(profile) => (profile, StackChange::Load),
                    ProfileChange::Unload(profile) => (profile, StackChange::Unload),
                };
                let mut stack = ProfileStack::of(self.layers().iter().copied(), &self.program().profiles);
                stack.change((profile, None), (change, LoadCause::Rule), &self.program().profiles, |_, _| {});
                self.apply_profiles(stack)
            }
            // A step that takes time takes at least a tick.
            StateWrite::Seconds(seconds) => self.let_pass(ticks(seconds.value(self)).max(1)),
            // These need a world, so `Dependencies` reports them and does not list them as followed.
            StateWrite::ConversationProfile(_)
            | StateWrite::Mood(_)
            | StateWrite::Attitude(_)
            | StateWrite::Goal(_)
            | StateWrite::UnknownTime
            | StateWrite::Movement
            | StateWrite::Speech => false,
        }
    }

    /// `answer` may give the new value in place of the change's own.
    fn change_fact(&mut self, change: &FactChange, answer: impl FnOnce(Var) -> Option<f64>) -> bool {
        let fact = self.program().vocabulary.facts[change.fact];
        let var = match (fact.scope, change.about) {
            (FactScope::Pair, Some(about)) if !self.assumed.is_nobody(about) => Var::PairFact(change.fact, about),
            (FactScope::Pair, _) => return false,
            (FactScope::World | FactScope::Character | FactScope::Goal, _) => Var::Fact(ExprRole::Me, change.fact),
        };
        let (old, place) = (self.value(var), self.place_of(var));
        let own = || fact.clamped(change.value.value(self) + if change.adds { old } else { 0.0 });
        let new = answer(var).unwrap_or_else(own);
        self.facts.retain(|(known, _)| *known != place);
        if new != self.assumed.value(var) {
            self.facts.push((place, new));
        }
        new != old
    }

    fn let_pass(&mut self, span: Tick) -> bool {
        if self.dependencies.reads_clock {
            self.elapsed = self.elapsed.saturating_add(span);
        }
        let aged = |layer: &ProfileLayer| match layer.ticks_left {
            Some(left) => Some(ProfileLayer { ticks_left: Some(left.checked_sub(span)?), ..*layer }),
            None => Some(*layer),
        };
        let stack = ProfileStack::of(self.layers().iter().filter_map(aged), &self.program().profiles);
        self.apply_profiles(stack) || self.dependencies.reads_clock
    }

    fn apply_profiles(&mut self, stack: ProfileStack) -> bool {
        if stack.layers() == self.layers() {
            return false;
        }
        let Program { vocabulary, profiles, .. } = self.program();
        let mask = |id| Some((id, stack.winner(profiles, Setting::Trait(id), None)?.1.value));
        let personality = self.assumed.personality.clone().with(vocabulary.traits.ids().filter_map(mask));
        self.masked = Some(Box::new((stack, personality)));
        true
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
            Var::Fact(..) | Var::PairFact(..) => {
                let place = self.place_of(var);
                let changed = self.facts.iter().find(|(known, _)| *known == place);
                changed.map_or_else(|| self.assumed.value(var), |&(_, value)| value)
            }
            Var::Trait(..) | Var::Attitude(..) => {
                AssumedScope { personality: self.personality(), ..self.assumed }.value(var)
            }
            Var::Own(BuiltinVar::Time | BuiltinVar::GoalAge) => self.assumed.value(var) + seconds(self.elapsed),
            _ => self.assumed.value(var),
        }
    }
}
