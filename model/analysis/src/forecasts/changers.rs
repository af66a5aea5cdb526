//! Finds all that can change what a machine reads, and that no run follows.

use indexmap::{IndexMap, IndexSet};
use mien_base::ids::{BehaviourId, EventId};
use mien_program::defs::expr::{BuiltinPersonVar, Expr, ExprRole, Var};
use mien_program::defs::profile::Setting;
use mien_program::defs::{AssumedScope, Rule, StateWrite};
use mien_program::files::format::{FactScope, Priority, ProfileKind};

use super::held::{Changer, Source, sources};
use super::own_writes::{behaviour_name, owner, rules_of, writes_of};
use super::pauses::is_clock;
use super::premises::Premises;
use super::survey::{Survey, is_feeling, may_drop};

impl Survey<'_> {
    /// `timed` is what a run changes as time passes.
    pub fn changers(
        &self,
        scope: &AssumedScope<'_>,
        premises: &Premises<'_>,
        timed: &[Var],
    ) -> IndexMap<Var, IndexSet<Changer>> {
        let starts = self.own.reads.iter().flat_map(|&var| premises.doubts(var).into_iter().map(move |it| (var, it)));
        let lists = [
            self.outer_changers(),
            self.inner_changers(),
            self.timing_changers(premises, timed),
            self.alias_changers(scope, premises),
            self.goal_changers(),
            self.reaction_changers(scope, timed),
            self.scene_changers(premises),
            starts.collect(),
        ];
        // A time that only holds runs up does not need to be known, unless a fact is set from it.
        let records_time = self
            .own_writes()
            .any(|(_, write)| write.fact_change().is_some_and(|change| change.value.vars().into_iter().any(is_clock)));
        let is_delay = self.pauses.does_clock_only_delay && !records_time && self.responses().is_empty();
        let mut found = IndexMap::<_, IndexSet<_>>::new();
        for (var, changer) in lists.into_iter().flatten() {
            if !(is_delay && is_clock(var) && self.pauses.awaited.contains(&var)) {
                found.entry(var).or_default().insert(changer);
            }
        }
        found
    }

    /// Whether a run can wait in a state until time opens an exit.
    pub fn may_wait(&self, timed: &[Var]) -> bool {
        timed.iter().any(|var| self.pauses.awaited.contains(var))
    }

    fn outer_changers(&self) -> Vec<(Var, Changer)> {
        let (program, mut found) = (self.program, Vec::new());
        let everyone: Vec<_> = program.characters.values().collect();
        let [near, all] = [&self.runners, &everyone].map(|who| sources(program, who, &self.own.behaviours));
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
            for source in candidates.into_iter().filter(|it| it.write.affects(var, program) && !is_own(it)) {
                let prompted = source.rule.filter(|rule| self.prompts_unfollowed(rule, is_mine));
                let changer = prompted.map(|it| Changer::PromptedRule { file: it.file.clone(), name: it.name.clone() });
                found.push((var, changer.unwrap_or_else(|| source.changer.clone())));
            }
            if matches!(var, Var::Fact(_, id) | Var::PairFact(id, _) if program.vocabulary.contract.facts.contains(&id))
            {
                found.push((var, Changer::Game));
            }
            if is_clock(var) && self.own.read_back.iter().all(|&(read, _)| read != var) {
                found.push((var, Changer::Time));
            }
        }
        found
    }

    /// Whether the machine's own steps can set a rule off, in a way that runs do not follow. With `is_own_mind`, only
    /// the running character's copy of the rule counts.
    fn prompts_unfollowed(&self, rule: &Rule, is_own_mind: bool) -> bool {
        let mut steps = self.own.behaviours.iter().flat_map(|&id| writes_of(self.program, id));
        if rule.on.is_none() {
            let reads: Vec<_> = rule.condition.iter().flat_map(Expr::vars).collect();
            return steps.any(|write| write.is_mental() && reads.iter().any(|&var| write.affects(var, self.program)));
        }
        let is_followed = self.writes.rules().iter().any(|followed| followed.id == rule.id);
        steps.any(|write| match write {
            StateWrite::Event(emit) if Some(emit.event) == rule.on => {
                if self.writes.reaches_self(emit) {
                    !is_followed
                } else {
                    !is_own_mind
                }
            }
            _ => false,
        })
    }

    fn inner_changers(&self) -> Vec<(Var, Changer)> {
        let (program, mut found) = (self.program, Vec::new());
        for (var, behaviour, write) in self.read_back() {
            // Only the world knows whether a conversation takes place, and how long it lasts.
            let is_for_conversation = matches!(write, StateWrite::ConversationProfile(_))
                || write.profile().is_some_and(|id| program.profiles[id].kind == ProfileKind::Conversation);
            if let StateWrite::Answer(_) = write {
                found.push((var, Changer::Answer(behaviour_name(program, behaviour))));
            } else if write.takes_time() && is_feeling(var) && !self.can_follow(write, var) {
                found.push((var, Changer::Time));
            } else if !self.can_follow(write, var) || is_for_conversation {
                found.push((var, self.own_behaviour(behaviour)));
            } else if let (StateWrite::Stack(_), Var::Trait(..) | Var::Mood(..) | Var::Attitude(..)) = (write, var) {
                let masked = write.profile().into_iter().flat_map(|id| program.profiles[id].values.keys());
                let masked: Vec<_> =
                    masked.filter(|&&it| !matches!(var, Var::Trait(_, id) if it != Setting::Trait(id))).collect();
                for main in self.runners.iter().filter_map(|character| character.body_language_def.profile) {
                    let mut given = masked.iter().filter_map(|&setting| program.profiles[main].values.get(setting));
                    if given.any(|given| given.priority == Priority::Required || write.profile() == Some(main)) {
                        found.push((var, Changer::MainProfile(program.profiles.name(main).clone())));
                    }
                }
            }
        }
        found
    }

    /// What depends on a length of time that only the world knows.
    fn timing_changers(&self, premises: &Premises<'_>, timed: &[Var]) -> Vec<(Var, Changer)> {
        let mut found = Vec::new();
        let lasting = || timed.iter().copied().filter(|&var| is_feeling(var) || self.expiring.contains(&var));
        for (behaviour, _) in self.own_writes().filter(|(_, write)| matches!(write, StateWrite::UnknownTime)) {
            let fading = lasting().filter(|var| matches!(var, Var::Mood(..)) || self.expiring.contains(var));
            found.extend(fading.map(|var| (var, self.own_behaviour(behaviour))));
        }
        if self.may_wait(timed) || self.pauses.may_idle {
            let clocks = timed.iter().copied().filter(|&var| is_clock(var));
            found.extend(clocks.chain(lasting()).map(|var| (var, Changer::Waiting)));
        }
        // Nobody is busy until a behaviour has taken time, or while they idle.
        let (busy, pauses) = (Var::About(ExprRole::Me, BuiltinPersonVar::Busy), &self.pauses);
        let may_rest = pauses.read_at_once.contains(&busy) || pauses.may_idle || !pauses.awaited.is_empty();
        if may_rest && self.own.reads.contains(&busy) {
            found.extend(premises.left_to_world().into_iter().map(|changer| (busy, changer)));
        }
        found
    }

    /// Pair facts that are written under one name and read under another, where the two are the same in only some runs.
    fn alias_changers(&self, scope: &AssumedScope<'_>, premises: &Premises<'_>) -> Vec<(Var, Changer)> {
        let is_in_doubt = |&(var, _, write): &(Var, BehaviourId, StateWrite<'_>)| {
            let (Var::PairFact(_, read), Some(written)) = (var, write.fact_change().and_then(|it| it.about)) else {
                return false;
            };
            let deciding = self.deciding_vars(write);
            let is_decided = !deciding.is_empty() && deciding.iter().all(|&var| scope.given(var).is_some());
            read != written && (premises.is_open(read) || premises.is_open(written)) && !is_decided
        };
        self.read_back().filter(is_in_doubt).map(|(var, behaviour, _)| (var, self.own_behaviour(behaviour))).collect()
    }

    /// What can end the goal before its machine ends.
    fn goal_changers(&self) -> Vec<(Var, Changer)> {
        let (program, mut found) = (self.program, Vec::new());
        for &goal in &self.goals {
            let (name, condition, known) = (program.goals.name(goal), &program.goals[goal].holds_while, found.len());
            for (id, write) in self.own_writes().filter(|(_, write)| write.fact_change().is_some()) {
                let ends = || Changer::EndsGoal { behaviour: behaviour_name(program, id), goal: name.clone() };
                let reads = condition.iter().flat_map(Expr::vars);
                found.extend(reads.filter(|&var| self.writes.affects(write, var)).map(|var| (var, ends())));
            }
            if condition.is_some() && found.len() == known {
                found.push((Var::HasGoal(goal), Changer::GoalCondition(name.clone())));
            }
            for runner in self.runners.iter().filter(|runner| runner.goals().any(|(own, _)| own == goal)) {
                // A click is the user's interruption, and no part of what the project does by itself.
                let rules = rules_of(runner).filter(|rule| rule.on != Some(EventId::TOUCHED));
                for rule in rules.filter(|rule| rule.effects.iter().any(|effect| may_drop(effect, goal, runner))) {
                    let changer = Changer::DroppingRule { file: rule.file.clone(), name: rule.name.clone() };
                    found.push((Var::HasGoal(goal), changer));
                }
            }
        }
        found
    }

    pub fn own_behaviour(&self, id: BehaviourId) -> Changer {
        Changer::OwnBehaviour(behaviour_name(self.program, id))
    }
}
