//! What a machine's odds rest on, and what can change that: the machine itself, or the rest of the project.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use mien_base::ids::{BehaviourId, GoalId, Id, MachineId};
use mien_json::diagnostic::quoted;
use mien_program::defs::expr::{BuiltinPersonVar, BuiltinVar, Expr, ExprRole, PartyRef, Term, Var};
use mien_program::defs::machine::Machine;
use mien_program::defs::profile::Setting;
use mien_program::defs::{CharacterDef, ProfileChange, Program, StateWrite};
use mien_program::files::format::{FactScope, Priority, ProfileKind};

use super::feedback::{FactFeedback, affects_own, owner, writes_of};
use super::held::{Changer, HeldStill, Source, sources};

/// Odds are exact only where both `changes` and `held` are empty. The machines that a machine runs count too.
pub struct Dependencies<'a> {
    pub program: &'a Program,
    /// What the machine changes and then reads, as an author would write it. Runs follow these changes.
    pub changes: Vec<String>,
    pub held: Vec<HeldStill>,
    /// All that needs a value at the start of a run, but for the character's own traits.
    pub assumed: Vec<Var>,
    /// For each behaviour, the writes that a run follows, in order.
    followed: Vec<Vec<StateWrite<'a>>>,
    /// Whether a run needs the time for itself, and not only for its temporary profiles.
    pub(super) reads_clock: bool,
    /// The group or place that is always the target, which no assumption can say.
    pub(super) fixed_target: Option<PartyRef>,
}

impl<'a> Dependencies<'a> {
    pub fn of(program: &'a Program, id: MachineId) -> Self {
        Self::of_copy(program, id, &program.machines[id])
    }

    /// The same for a changed copy of one of the program's machines.
    pub fn of_copy(program: &'a Program, id: MachineId, machine: &Machine) -> Self {
        let mut survey = Survey::new(program, id, machine);
        let is_self_changing = !survey.changed().is_empty();
        if is_self_changing {
            survey.add_inputs();
        }
        let mut followed = vec![Vec::new(); program.behaviours.len()];
        for &behaviour in survey.own.behaviours.iter().filter(|_| is_self_changing) {
            followed[behaviour.index()] = writes_of(program, behaviour).filter(|&it| survey.matters(it)).collect();
        }
        let changed = survey.changed();
        let reads = survey.own.reads.iter().copied().filter(|var| !matches!(var, Var::Trait(ExprRole::Me, _)));
        let deciding = followed.iter().flatten().flat_map(|&write| survey.deciding_vars(write));
        let held = survey.changers().into_iter().map(|(var, changers)| HeldStill {
            var,
            name: spelling(program, var),
            changers: changers.into_iter().collect(),
            is_partly_followed: changed.contains(&var),
        });
        let changes = changed.iter().map(|&var| spelling(program, var));
        Self {
            program,
            changes: changes.collect::<IndexSet<_>>().into_iter().collect(),
            held: held.collect(),
            assumed: reads.chain(deciding).collect::<IndexSet<_>>().into_iter().collect(),
            reads_clock: survey.own.reads.iter().any(|&var| is_clock(var)),
            fixed_target: program.usual_target(id).flatten().filter(|target| target.role().is_none()),
            followed,
        }
    }

    pub fn is_self_changing(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Whether nothing in the project changes what the machine reads.
    pub fn is_constant(&self) -> bool {
        self.changes.is_empty() && self.held.is_empty()
    }

    /// The `changes`, in quotes and with commas between.
    pub fn quoted_changes(&self) -> String {
        self.changes.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn followed(&self, behaviour: BehaviourId) -> &[StateWrite<'a>] {
        &self.followed[behaviour.index()]
    }
}

struct Survey<'a> {
    program: &'a Program,
    own: FactFeedback,
    goals: BTreeSet<GoalId>,
    /// What the machine reads that a temporary profile of its own masks, and that so changes back in time.
    expiring: IndexSet<Var>,
}

impl<'a> Survey<'a> {
    fn new(program: &'a Program, id: MachineId, machine: &Machine) -> Self {
        let own = FactFeedback::of(program, machine);
        Self { program, own, goals: program.goals_running(id), expiring: IndexSet::new() }
    }

    fn own_writes(&self) -> impl Iterator<Item = (BehaviourId, StateWrite<'a>)> {
        self.own.behaviours.iter().flat_map(|&id| writes_of(self.program, id).map(move |write| (id, write)))
    }

    /// Each write whose change a run can go on to read.
    fn read_back(&self) -> impl Iterator<Item = (Var, BehaviourId, StateWrite<'a>)> {
        self.own.read_back.iter().flat_map(move |&(var, id)| {
            let writes = writes_of(self.program, id).filter(move |&write| affects_own(write, var, self.program));
            writes.map(move |write| (var, id, write))
        })
    }

    /// The variables that take new values in a run with no world.
    fn changed(&self) -> IndexSet<Var> {
        let is_idle = |write: StateWrite<'_>| {
            // The answer is the assumed value. With none assumed, the fact has its default before and after.
            let StateWrite::Answer(change) = write else { return false };
            let default = self.program.vocabulary.facts[change.fact].default;
            matches!(change.value.term(), Term::Number(unanswered) if *unanswered == default)
        };
        let changing = self.read_back().filter(|&(var, _, write)| can_follow(write, var) && !is_idle(write));
        changing.map(|(var, ..)| var).collect()
    }

    /// Whether a run must follow a write to get its reads right.
    fn matters(&self, write: StateWrite<'_>) -> bool {
        matches!(write, StateWrite::Seconds(_)) && !self.expiring.is_empty()
            || self.own.reads.iter().any(|&var| can_follow(write, var) && affects_own(write, var, self.program))
    }

    /// Adds what the writes that matter read in their turn. It counts as read at any time.
    fn add_inputs(&mut self) {
        loop {
            let (program, known) = (self.program, self.own.reads.len() + self.expiring.len());
            let writes: Vec<_> = self.own_writes().collect();
            for &(_, write) in &writes {
                if let StateWrite::Stack(ProfileChange::Load(id)) = write
                    && program.profiles[id].kind == ProfileKind::Temporary
                {
                    self.expiring.extend(self.own.reads.iter().filter(|&&var| affects_own(write, var, program)));
                }
                let formula = match write {
                    StateWrite::Seconds(seconds) => Some(seconds),
                    _ => write.fact_change().map(|change| &change.value),
                };
                for var in formula.filter(|_| self.matters(write)).map(Expr::vars).unwrap_or_default() {
                    self.own.reads.insert(var);
                    let changing = writes.iter().filter(|&&(_, write)| affects_own(write, var, program));
                    self.own.read_back.extend(changing.map(|&(behaviour, _)| (var, behaviour)));
                }
            }
            if self.own.reads.len() + self.expiring.len() == known {
                return;
            }
        }
    }

    /// The assumptions that settle whether a write lands on what is read under another name.
    fn deciding_vars(&self, write: StateWrite<'_>) -> Vec<Var> {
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
        self.own.reads.iter().copied().filter(|&var| affects_own(write, var, self.program)).flat_map(deciding).collect()
    }

    /// All that can change what is read, and that no run follows.
    fn changers(&self) -> IndexMap<Var, IndexSet<Changer>> {
        let everyone: Vec<_> = self.program.characters.values().collect();
        let runs_it = |character: &&CharacterDef| character.goals().any(|(goal, _)| self.goals.contains(&goal));
        let runners = Some(everyone.iter().copied().filter(runs_it).collect::<Vec<_>>()).filter(|all| !all.is_empty());
        let runners = runners.as_ref().unwrap_or(&everyone);
        let mut found = IndexMap::<_, IndexSet<_>>::new();
        for (var, changer) in [self.outer_changers(runners, &everyone), self.inner_changers(runners)].concat() {
            found.entry(var).or_default().insert(changer);
        }
        found
    }

    fn outer_changers(&self, runners: &[&'a CharacterDef], everyone: &[&'a CharacterDef]) -> Vec<(Var, Changer)> {
        let (program, mut found) = (self.program, Vec::new());
        let [near, all] = [runners, everyone].map(|characters| sources(program, characters, &self.own.behaviours));
        let shared = || all.iter().filter(|source| matches!(source.write, StateWrite::ConversationProfile(_)));
        for &var in &self.own.reads {
            let candidates: Vec<&Source<'_>> = match (var, owner(var, program)) {
                // It starts afresh with each run, and nothing else can reach it.
                (Var::Fact(_, id), _) if program.vocabulary.facts[id].scope == FactScope::Goal => continue,
                (_, Some(ExprRole::Me)) => near.iter().chain(shared()).collect(),
                _ => all.iter().collect(),
            };
            // What everyone shares is also changed by the others who run the machine.
            let is_mine = owner(var, program).map_or(everyone.is_empty(), |role| role == ExprRole::Me);
            let is_own = |source: &Source<'_>| {
                is_mine && source.behaviour.is_some_and(|behaviour| self.own.read_back.contains(&(var, behaviour)))
            };
            let changing =
                candidates.into_iter().filter(|source| source.write.affects(var, program) && !is_own(source));
            found.extend(changing.map(|source| (var, source.changer.clone())));
            if is_clock(var) && self.own.read_back.iter().all(|&(read, _)| read != var) {
                found.push((var, Changer::Time));
            }
        }
        found
    }

    fn inner_changers(&self, runners: &[&CharacterDef]) -> Vec<(Var, Changer)> {
        let (program, mut found) = (self.program, Vec::new());
        let name = |behaviour: BehaviourId| program.behaviours.name(behaviour).clone();
        for (var, behaviour, write) in self.read_back() {
            let is_for_conversation =
                write.profile().is_some_and(|id| program.profiles[id].kind == ProfileKind::Conversation);
            if let StateWrite::Answer(_) = write {
                found.push((var, Changer::Answer(name(behaviour))));
            } else if !can_follow(write, var) || is_for_conversation {
                found.push((var, Changer::OwnBehaviour(name(behaviour))));
            } else if let Var::Trait(_, id) = var {
                for main in runners.iter().filter_map(|character| character.body_language_def.profile) {
                    let given = program.profiles[main].values.get(&Setting::Trait(id));
                    if given.is_some_and(|given| given.priority == Priority::Required || write.profile() == Some(main))
                    {
                        found.push((var, Changer::MainProfile(program.profiles.name(main).clone())));
                    }
                }
            }
        }
        for (behaviour, write) in self.own_writes() {
            if let StateWrite::UnknownTime = write {
                found.extend(self.expiring.iter().map(|&var| (var, Changer::OwnBehaviour(name(behaviour)))));
            }
            for &goal in self.goals.iter().filter(|_| write.fact_change().is_some()) {
                let read = program.goals[goal].holds_while.iter().flat_map(Expr::vars);
                let ends = || Changer::EndsGoal { behaviour: name(behaviour), goal: program.goals.name(goal).clone() };
                found.extend(read.filter(|&var| affects_own(write, var, program)).map(|var| (var, ends())));
            }
        }
        found
    }
}

/// Whether a run with no world can work out what a write does to a variable that it affects.
fn can_follow(write: StateWrite<'_>, var: Var) -> bool {
    match write {
        StateWrite::Fact(_) | StateWrite::Answer(_) | StateWrite::Seconds(_) => true,
        // An attitude moves with its resting value at once. A mood only drifts toward its own.
        StateWrite::Stack(_) => matches!(var, Var::Trait(..) | Var::Attitude(..)),
        StateWrite::ConversationProfile(_)
        | StateWrite::Mood(_)
        | StateWrite::Attitude(_)
        | StateWrite::Goal(_)
        | StateWrite::UnknownTime
        | StateWrite::Movement
        | StateWrite::Speech => false,
    }
}

fn is_clock(var: Var) -> bool {
    matches!(var, Var::Own(BuiltinVar::Time | BuiltinVar::GoalAge))
}

/// A fact of the world or of the goal has one name, whoever is asked for it.
fn spelling(program: &Program, var: Var) -> String {
    program.vocabulary.spell(match var {
        Var::Fact(_, id) if program.vocabulary.facts[id].scope != FactScope::Character => Var::Fact(ExprRole::Me, id),
        _ => var,
    })
}
