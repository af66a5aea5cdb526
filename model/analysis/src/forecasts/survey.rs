//! Works out which of a machine's own changes a run with no world must follow.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use mien_base::ids::{BehaviourId, GoalId, MachineId};
use mien_program::defs::expr::{BuiltinPersonVar, BuiltinVar, Expr, ExprRole, PartyRef, Term, Var};
use mien_program::defs::machine::Machine;
use mien_program::defs::{AssumedScope, CharacterDef, Effect, ProfileChange, Program, Rule, StateWrite};
use mien_program::files::format::ProfileKind;

use super::feedback::FactFeedback;
use super::own_writes::{GuardedWrite, OwnWrites, echo, guarded_writes_of, owner, role_in_response, rules_of};
use super::pauses::{Pauses, is_clock};

pub(super) struct Survey<'a> {
    pub program: &'a Program,
    /// The machine, then those that it runs.
    pub machines: Vec<MachineId>,
    /// The characters that can run the machine or, if none can, all of them.
    pub runners: Vec<&'a CharacterDef>,
    pub goals: BTreeSet<GoalId>,
    pub writes: OwnWrites<'a>,
    pub own: FactFeedback,
    pub pauses: Pauses,
    /// What the machine reads that a passing profile of its own masks, and that so changes back in time.
    pub expiring: IndexSet<Var>,
    /// Whether the machine changes anything that it reads.
    pub is_self_changing: bool,
}

impl<'a> Survey<'a> {
    pub fn new(program: &'a Program, id: MachineId, machine: &Machine, scope: &AssumedScope<'_>) -> Self {
        let goals = program.goals_running(id);
        let runs_it = |character: &&CharacterDef| character.goals().any(|(goal, _)| goals.contains(&goal));
        let (runners, others): (Vec<_>, _) = program.characters.values().partition(runs_it);
        let runners = if runners.is_empty() { others } else { runners };
        let ids = program.machines_within(id);
        let inner = ids.iter().skip(1).map(|&id| &program.machines[id]);
        let machines: Vec<_> = [machine].into_iter().chain(inner).collect();
        let reads: Vec<_> = machines.iter().flat_map(|machine| machine.reads.iter().copied()).collect();
        let writes = OwnWrites::new(program, &runners, scope, &reads);
        let (own, pauses) = (FactFeedback::of(&writes, machine), Pauses::of(program, &machines));
        let expiring = IndexSet::new();
        let mut survey =
            Self { program, machines: ids, runners, goals, writes, own, pauses, expiring, is_self_changing: false };
        survey.is_self_changing = !survey.changed().is_empty();
        if survey.is_self_changing {
            survey.add_inputs();
        }
        survey
    }

    pub fn own_writes(&self) -> impl Iterator<Item = (BehaviourId, StateWrite<'a>)> {
        self.own.behaviours.iter().flat_map(|&id| self.writes.of(id).into_iter().map(move |write| (id, write)))
    }

    /// Each write whose change a run can go on to read.
    pub fn read_back(&self) -> impl Iterator<Item = (Var, BehaviourId, StateWrite<'a>)> {
        self.own.read_back.iter().flat_map(move |&(var, id)| {
            let writes = self.writes.of(id).into_iter().filter(move |&write| self.writes.affects(write, var));
            writes.map(move |write| (var, id, write))
        })
    }

    /// The variables that take new values in a run with no world. A goal that the run drops counts as one.
    pub fn changed(&self) -> IndexSet<Var> {
        let is_idle = |write: StateWrite<'_>| {
            // The answer is the assumed value. With none assumed, the fact has its default before and after.
            let StateWrite::Answer(change) = write else { return false };
            let default = self.program.vocabulary.facts[change.fact].default;
            matches!(change.value.term(), Term::Number(unanswered) if *unanswered == default)
        };
        let changing = self.read_back().filter(|&(var, _, write)| self.can_follow(write, var) && !is_idle(write));
        let awaited = self.pauses.awaited.iter().copied().filter(|&var| is_clock(var) || self.is_fading_followed(var));
        let is_dropped = self.responses().into_iter().flat_map(|rule| &rule.effects).any(|it| self.ends_run(it));
        let goals = self.goals.iter().filter(|_| is_dropped).map(|&goal| Var::HasGoal(goal));
        changing.map(|(var, ..)| var).chain(awaited).chain(goals).collect()
    }

    /// The rules that the machine's own events set off, in the order of a tick.
    pub fn responses(&self) -> Vec<&'a Rule> {
        let responses = self.own.behaviours.iter().flat_map(|&id| self.writes.responses_to(id));
        let ids: IndexSet<_> = responses.map(|rule| rule.id).collect();
        self.writes.rules().iter().copied().filter(|rule| ids.contains(&rule.id)).collect()
    }

    /// The writes of a behaviour's steps that a run follows, in order.
    pub fn followed_steps(&self, behaviour: BehaviourId) -> Vec<GuardedWrite<'a>> {
        let is_timed = self.is_timed();
        guarded_writes_of(self.program, behaviour).filter(|&(write, _)| self.must_follow(write, is_timed)).collect()
    }

    /// The effects of a response that a run follows.
    pub fn followed_effects(&self, rule: &'a Rule) -> Vec<&'a Effect> {
        let has_effect = self.has_response_that_matters();
        let is_followed = |effect: &&Effect| self.effect_matters(effect) || has_effect && echo(effect).is_some();
        rule.effects.iter().filter(is_followed).collect()
    }

    /// Whether a run with no world can work out what a write does to a variable that it affects.
    pub fn can_follow(&self, write: StateWrite<'_>, var: Var) -> bool {
        let is_mine = owner(var, self.program) == Some(ExprRole::Me);
        match write {
            // What is read through a fact that holds who or where is about someone unknown.
            StateWrite::Fact(change) | StateWrite::Answer(change) => {
                matches!(var, Var::Fact(_, id) | Var::PairFact(id, _) if id == change.fact)
            }
            StateWrite::Seconds(_) | StateWrite::Reading(_) => is_clock(var) || self.is_fading_followed(var),
            StateWrite::Stack(_) => matches!(var, Var::Trait(..)) || is_mine && is_feeling(var),
            StateWrite::ConversationProfile(_) | StateWrite::Mood(_) | StateWrite::Attitude(_) => is_mine,
            StateWrite::Result { is_sure, .. } => is_sure,
            StateWrite::Goal(_)
            | StateWrite::UnknownTime
            | StateWrite::Movement
            | StateWrite::Speech
            | StateWrite::Target
            | StateWrite::Occupancy
            | StateWrite::Event(_) => false,
        }
    }

    /// Whether an effect is sure to drop the goal that runs the machine.
    pub fn ends_run(&self, effect: &Effect) -> bool {
        let effects = || self.runners.iter().flat_map(|runner| rules_of(runner)).flat_map(|rule| &rule.effects);
        let is_kept = |goal: GoalId| {
            effects().any(|it| matches!(*it, Effect::Keep { goal: kept, .. } if kept.is_none_or(|kept| kept == goal)))
        };
        let is_dropped = |&goal: &GoalId| self.runners.iter().all(|it| may_drop(effect, goal, it)) && !is_kept(goal);
        matches!(effect, Effect::Drop { target: None, .. })
            && !self.goals.is_empty()
            && self.goals.iter().all(is_dropped)
    }

    /// A feeling that rules push from outside the run has no course of its own, so it is held still instead.
    fn is_fading_followed(&self, var: Var) -> bool {
        let pushes = |rule: &Rule| {
            let mut writes = rule.effects.iter().filter_map(Effect::write);
            writes
                .any(|it| matches!(it, StateWrite::Mood(_) | StateWrite::Attitude(_)) && it.affects(var, self.program))
        };
        self.writes.is_fading(var)
            && owner(var, self.program) == Some(ExprRole::Me)
            && !self.runners.iter().flat_map(|runner| rules_of(runner)).any(pushes)
    }

    fn changes_a_read(&self, write: StateWrite<'_>) -> bool {
        self.own.reads.iter().any(|&var| self.writes.affects(write, var) && self.can_follow(write, var))
    }

    fn effect_matters(&self, effect: &Effect) -> bool {
        self.ends_run(effect) || effect.write().is_some_and(|write| self.changes_a_read(write))
    }

    fn has_response_that_matters(&self) -> bool {
        self.responses().into_iter().flat_map(|rule| &rule.effects).any(|effect| self.effect_matters(effect))
    }

    /// Whether time must be followed for something other than the clock.
    fn is_timed(&self) -> bool {
        !self.expiring.is_empty()
            || self.has_response_that_matters()
            || self.read_back().any(|(var, _, write)| is_feeling(var) && self.can_follow(write, var))
    }

    fn must_follow(&self, write: StateWrite<'_>, is_timed: bool) -> bool {
        match write {
            StateWrite::Event(emit) => self.writes.reaches_self(emit) && self.has_response_that_matters(),
            _ => write.takes_time() && is_timed || self.changes_a_read(write),
        }
    }

    /// Adds what the writes that are followed read in their turn. It counts as read at any time.
    fn add_inputs(&mut self) {
        let writes: Vec<_> = self.own_writes().collect();
        loop {
            let known = self.own.reads.len() + self.expiring.len();
            for &(_, write) in writes.iter().filter(|&&(_, write)| is_passing(write, self.program)) {
                self.expiring.extend(self.own.reads.iter().filter(|&&var| self.writes.affects(write, var)));
            }
            for var in self.inputs() {
                self.own.reads.insert(var);
                let changing = writes.iter().filter(|&&(_, write)| self.writes.affects(write, var));
                self.own.read_back.extend(changing.map(|&(behaviour, _)| (var, behaviour)));
            }
            if self.own.reads.len() + self.expiring.len() == known {
                return;
            }
        }
    }

    fn inputs(&self) -> IndexSet<Var> {
        let steps = self.own.behaviours.iter().flat_map(|&id| self.followed_steps(id));
        let formulas = steps.flat_map(|(write, until)| [formula_of(write), until.filter(|_| !write.takes_time())]);
        let mut inputs: IndexSet<_> = formulas.flatten().flat_map(Expr::vars).collect();
        for rule in self.responses() {
            let effects = self.followed_effects(rule);
            let amounts = effects.iter().filter_map(|&effect| match effect {
                Effect::PushMood { by, .. } | Effect::PushAttitude { by, .. } => Some(by),
                _ => formula_of(effect.write()?),
            });
            let formulas = rule.condition.iter().filter(|_| !effects.is_empty()).chain(amounts);
            let vars = formulas.flat_map(Expr::vars).map(|var| var.with_roles(role_in_response));
            inputs.extend(vars.filter(|&var| !is_known_in_response(var)));
        }
        inputs
    }

    /// The assumptions that settle whether a write lands on what is read under another name.
    pub fn deciding_vars(&self, write: StateWrite<'_>) -> Vec<Var> {
        let about_target = |aspect| vec![Var::About(ExprRole::Target, aspect)];
        let written = write.fact_change().and_then(|change| change.about);
        let deciding = |read: Var| match (read, written) {
            (Var::PairFact(_, read), Some(written)) => {
                let pair = if matches!(read, PartyRef::Role(ExprRole::Target) | PartyRef::GroupOf(_)) {
                    [read, written]
                } else {
                    [written, read]
                };
                match pair {
                    [PartyRef::Role(ExprRole::Target), PartyRef::Role(ExprRole::Target)] => {
                        about_target(BuiltinPersonVar::Exists)
                    }
                    [PartyRef::Role(ExprRole::Target), PartyRef::Role(ExprRole::User)] => {
                        about_target(BuiltinPersonVar::IsUser)
                    }
                    [PartyRef::Role(ExprRole::Target), PartyRef::Role(ExprRole::Me)] => {
                        about_target(BuiltinPersonVar::IsMe)
                    }
                    [PartyRef::GroupOf(role), PartyRef::Group(group)] => vec![Var::Member(role, group)],
                    _ => Vec::new(),
                }
            }
            _ if owner(read, self.program) == Some(ExprRole::Target) => about_target(BuiltinPersonVar::IsMe),
            _ => Vec::new(),
        };
        self.own.reads.iter().copied().filter(|&var| self.writes.affects(write, var)).flat_map(deciding).collect()
    }
}

/// Whether an effect can drop a goal of this character. One that names no goal spares the standing ones.
pub(super) fn may_drop(effect: &Effect, goal: GoalId, character: &CharacterDef) -> bool {
    let Effect::Drop { goal: named, .. } = *effect else { return false };
    named.map_or(!character.standing_goals.contains(&goal), |named| named == goal)
}

pub(super) fn is_feeling(var: Var) -> bool {
    matches!(var, Var::Mood(..) | Var::Attitude(..))
}

/// Whether it loads a profile that unloads by itself.
fn is_passing(write: StateWrite<'_>, program: &Program) -> bool {
    match write {
        StateWrite::Stack(ProfileChange::Load(id)) => program.profiles[id].kind == ProfileKind::Temporary,
        _ => matches!(write, StateWrite::ConversationProfile(_)),
    }
}

fn formula_of(write: StateWrite<'_>) -> Option<&Expr> {
    match write {
        StateWrite::Seconds(seconds) => Some(seconds),
        StateWrite::Event(emit) => Some(&emit.strength),
        _ => write.fact_change().map(|change| &change.value),
    }
}

fn is_known_in_response(var: Var) -> bool {
    use BuiltinPersonVar::{Distance, Exists, IsMe, IsUser};
    matches!(var, Var::Own(BuiltinVar::Strength) | Var::About(ExprRole::Me, Distance | Exists | IsMe | IsUser))
}
