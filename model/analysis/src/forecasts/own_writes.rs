//! What a character changes by running a behaviour: through its steps, and through the rules that answer its events.

use indexmap::IndexSet;
use mien_base::ids::{BehaviourId, EventId, Id, Name};
use mien_program::defs::expr::{BuiltinPersonVar, Expr, ExprRole, PartyRef, Scope, Var};
use mien_program::defs::{AssumedScope, CharacterDef, Effect, Emit, Program, Rule, StateWrite};
use mien_program::files::format::FactScope;

/// The results of a behaviour's actions are followed until they can fall in more ways than this.
const MAX_WAYS: usize = 1024;

pub(super) struct OwnWrites<'a> {
    pub program: &'a Program,
    /// The rules on events that everyone who runs the machine has, and that need no world. In the order of a tick.
    rules: Vec<&'a Rule>,
    is_own_target: bool,
    /// The moods and attitudes that are given a value away from rest, so that they fade.
    fading: Vec<Var>,
}

impl<'a> OwnWrites<'a> {
    pub fn new(program: &'a Program, runners: &[&'a CharacterDef], scope: &AssumedScope<'_>, reads: &[Var]) -> Self {
        let is_shared = |rule: &Rule| runners.iter().all(|runner| rules_of(runner).any(|own| own.id == rule.id));
        let rules = runners.first().into_iter().flat_map(|runner| rules_of(runner));
        let is_fading = |&var: &Var| {
            let rest = match var {
                Var::Mood(_, id) => &program.moods[id.index()].rest,
                Var::Attitude(id, _) => &program.attitudes[id.index()].rest,
                _ => return false,
            };
            // A resting value that reads traits differs from person to person.
            let is_off_rest = |value: f64| !rest.vars().is_empty() || value != rest.value(scope);
            let is_it = |given: Var| scope.canonical(given) == scope.canonical(var);
            scope.values.iter().any(|&(given, value)| is_it(given) && is_off_rest(value))
        };
        Self {
            program,
            rules: rules.filter(|rule| rule.on.is_some() && rule.for_each.is_none() && is_shared(rule)).collect(),
            is_own_target: scope.value(Var::About(ExprRole::Target, BuiltinPersonVar::IsMe)) != 0.0,
            fading: reads.iter().copied().filter(is_fading).collect(),
        }
    }

    /// Those of its steps, then those of the rules that respond.
    pub fn of(&self, behaviour: BehaviourId) -> Vec<StateWrite<'a>> {
        let effects = self.responses_to(behaviour).into_iter().flat_map(|rule| &rule.effects);
        writes_of(self.program, behaviour).chain(effects.filter_map(Effect::write)).collect()
    }

    /// The rules that a behaviour's events set off, directly or through further events.
    pub fn responses_to(&self, behaviour: BehaviourId) -> Vec<&'a Rule> {
        let own = writes_of(self.program, behaviour).filter_map(|write| match write {
            StateWrite::Event(emit) if self.reaches_self(emit) => Some(emit.event),
            _ => None,
        });
        let (mut events, mut searched) = (own.collect::<IndexSet<EventId>>(), 0);
        while let Some(&event) = events.get_index(searched) {
            let effects = self.rules.iter().filter(|rule| rule.on == Some(event)).flat_map(|rule| &rule.effects);
            events.extend(effects.filter_map(echo).map(|emit| emit.event));
            searched += 1;
        }
        self.rules.iter().copied().filter(|rule| rule.on.is_some_and(|event| events.contains(&event))).collect()
    }

    pub fn rules(&self) -> &[&'a Rule] {
        &self.rules
    }

    /// Whether a step's event is sure to be noticed by the character that emits it, as its own.
    pub fn reaches_self(&self, emit: &Emit) -> bool {
        let is_for = |role| emit.target == Some(PartyRef::Role(role));
        let needs_world = emit.at.is_some() || self.program.vocabulary.events[emit.event].sense.is_some();
        !needs_world && (is_for(ExprRole::Me) || is_for(ExprRole::Target) && self.is_own_target)
    }

    /// Whether a character's own write can change what it reads. It may be its own target, but is never the user.
    pub fn affects(&self, write: StateWrite<'_>, var: Var) -> bool {
        write.takes_time() && self.is_fading(var)
            || owner(var, self.program) != Some(ExprRole::User) && write.affects(var, self.program)
    }

    pub fn is_fading(&self, var: Var) -> bool {
        self.fading.contains(&var)
    }
}

pub(super) fn writes_of(program: &Program, behaviour: BehaviourId) -> impl Iterator<Item = StateWrite<'_>> {
    guarded_writes_of(program, behaviour).map(|(write, _)| write)
}

/// A write, with the `until` of its step, which skips it.
pub(super) type GuardedWrite<'a> = (StateWrite<'a>, Option<&'a Expr>);

pub(super) fn guarded_writes_of(program: &Program, behaviour: BehaviourId) -> impl Iterator<Item = GuardedWrite<'_>> {
    let steps = program.behaviours[behaviour].steps.iter();
    let writes = steps.flat_map(|step| step.writes().into_iter().map(|write| (write, step.until.as_ref())));
    writes.scan(1_usize, |ways, (mut write, until)| {
        if let StateWrite::Result { action, is_sure } = &mut write {
            *ways = ways.saturating_mul(program.vocabulary.contract.actions[*action].results.len().max(1));
            *is_sure = until.is_none() && *ways <= MAX_WAYS;
        }
        Some((write, until))
    })
}

pub(super) fn behaviour_name(program: &Program, behaviour: BehaviourId) -> Name {
    program.behaviours.name(program.shown_behaviour(behaviour)).clone()
}

pub(super) fn rules_of(character: &CharacterDef) -> impl Iterator<Item = &Rule> {
    character.feeling_rules.iter().chain(&character.goal_rules).map(|rule| &**rule)
}

/// Who has a role in a rule that answers the character's own event. It is both the actor and the target.
pub(super) fn role_in_response(role: ExprRole) -> ExprRole {
    if matches!(role, ExprRole::Actor | ExprRole::Target) { ExprRole::Me } else { role }
}

/// The event that such a rule sends to the character again.
pub(super) fn echo(effect: &Effect) -> Option<&Emit> {
    let Effect::Emit(emit) = effect else { return None };
    let target = emit.target?.with_roles(role_in_response);
    (target == PartyRef::Role(ExprRole::Me) && emit.at.is_none()).then_some(emit)
}

/// Whose mind holds a variable. Nothing for one that everyone shares.
pub(super) fn owner(var: Var, program: &Program) -> Option<ExprRole> {
    match var {
        Var::Trait(role, _) | Var::Mood(role, _) => Some(role),
        Var::Fact(role, id) => match program.vocabulary.facts[id].scope {
            FactScope::World => None,
            FactScope::Character => Some(role),
            FactScope::Goal | FactScope::Pair => Some(ExprRole::Me),
        },
        Var::Attitude(..) | Var::PairFact(..) | Var::HasGoal(_) | Var::Result(..) => Some(ExprRole::Me),
        Var::About(..) | Var::Own(_) | Var::Member(..) | Var::Inside(..) => None,
        Var::Of(..) | Var::Failed(_) | Var::Chance(_) => None,
    }
}
