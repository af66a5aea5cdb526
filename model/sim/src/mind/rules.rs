//! The feeling and goal rule bases, and the settling of moods and attitudes.

use std::sync::Arc;

use mien_base::ids::Id;
use mien_base::time::{TICK_S, TICKS_PER_SECOND};
use mien_program::defs::expr::{Expr, ExprRole, Scope, Var};
use mien_program::defs::{CharacterDef, Effect, Emit, FEELING_RANGE, FactChange, Rule};
use mien_program::files::format::{FactScope, Holds};

use super::goals::GoalDecisions;
use super::mind_tick::{MindTick, Written};
use super::scope::RoleBindings;
use super::state::{AttitudeOffset, WorldFactChange};
use super::trait_settings::FeelingResponse;
use crate::protocol::{Party, WorldEvent};
use crate::trace::{ProbeEvent, RuleBase, RuleTest, TraceEntry, ValueId, WriteSource};

/// An attitude this near its resting value has settled.
const SETTLED: f64 = 0.005;
/// The most events that a mind emits in a tick. It bounds rules that trigger each other.
const MAX_EMITTED: usize = 8;

impl MindTick<'_> {
    pub(super) fn feel(&mut self, character: &CharacterDef, notices: &[WorldEvent]) {
        // Settled attitudes are removed only once a second, so that a slow, steady push has time to build up.
        if self.is_due(TICKS_PER_SECOND) {
            let (tick, mind) = (self.now(), &mut *self.mind);
            let responses = &mind.trait_settings.attitudes;
            mind.attitude_offsets
                .retain(|(_, attitude), offset| offset.left_at(tick, responses[attitude.index()]).abs() >= SETTLED);
        }
        self.run_base(RuleBase::Feeling, &character.feeling_rules, notices);
    }

    pub(super) fn set_goals(&mut self, character: &CharacterDef, notices: &[WorldEvent]) {
        self.take_up_standing_goals(character);
        self.run_base(RuleBase::Goal, &character.goal_rules, notices);
    }

    fn run_base(&mut self, base: RuleBase, rules: &[Arc<Rule>], notices: &[WorldEvent]) {
        if notices.is_empty() && !self.mind.has_standing_rules {
            return;
        }
        let mut decisions = GoalDecisions::default();
        let is_in_play =
            |rule: &&Arc<Rule>| rule.on.is_none_or(|event| notices.iter().any(|notice| notice.event == event));
        for rule in rules.iter().filter(is_in_play) {
            let is_news = match rule.on {
                Some(event) => notices
                    .iter()
                    .filter(|notice| notice.event == event)
                    .fold(false, |fired, notice| self.try_rule(base, rule, Some(notice), true, &mut decisions) | fired),
                None => {
                    let was_firing = self.mind.firing.has(rule.id.index());
                    let fires = self.try_rule(base, rule, None, !was_firing, &mut decisions);
                    if fires {
                        self.mind.firing.insert(rule.id.index());
                        self.wake_at(self.now() + 1);
                    } else if was_firing {
                        self.mind.firing.remove(rule.id.index());
                    }
                    fires && !was_firing
                }
            };
            self.mind.is_alerted |= is_news;
        }
        self.carry_out(&decisions);
    }

    /// Says whether the rule fired for anyone.
    fn try_rule(
        &mut self,
        base: RuleBase,
        rule: &Rule,
        event: Option<&WorldEvent>,
        is_traced: bool,
        decisions: &mut GoalDecisions,
    ) -> bool {
        let roles = event.map_or(RoleBindings { strength: 1.0, ..RoleBindings::default() }, |event| {
            RoleBindings::witnessing(event, self.me)
        });
        let others = rule.for_each.map(|sense| self.perceived_by_name(sense));
        if others.is_some() && event.is_none() {
            self.note_reads(|reads| reads.sightings = true);
        }
        let mut has_fired = false;
        let mut attempt = |roles: RoleBindings| {
            self.probe_event(|mind_tick| {
                let (file, name, condition) = (rule.file.clone(), rule.name.clone(), rule.condition.as_ref());
                let (failed_clause, held) =
                    (mind_tick.failed_clause(condition, roles), mind_tick.held(condition, roles));
                Some(ProbeEvent::Tried(RuleTest {
                    base,
                    file,
                    name,
                    event: event.copied(),
                    other: roles.other,
                    failed_clause,
                    held,
                }))
            });
            let scope = if event.is_some() { self.scope(roles) } else { self.watching_scope(roles) };
            if rule.condition.as_ref().is_none_or(|condition| condition.holds(&scope)) {
                if is_traced && !has_fired {
                    self.record(TraceEntry::Rule { base, file: rule.file.clone(), name: rule.name.clone() });
                }
                (has_fired, self.has_changed) = (true, true);
                let span = if rule.on.is_some() { 1.0 } else { TICK_S };
                for effect in &rule.effects {
                    let written = self.apply(effect, roles, span, decisions);
                    self.record_write(written, || WriteSource::Rule {
                        base,
                        file: rule.file.clone(),
                        name: rule.name.clone(),
                    });
                }
            }
        };
        match others {
            Some(others) => others.into_iter().for_each(|other| attempt(RoleBindings { other: Some(other), ..roles })),
            None => attempt(roles),
        }
        has_fired
    }

    /// `span` scales pushes and additions: those of a rule without `on` are per second.
    fn apply(&mut self, effect: &Effect, roles: RoleBindings, span: f64, decisions: &mut GoalDecisions) -> Written {
        let scope = self.scope(roles);
        let pushed = |value: f64, response: FeelingResponse, by: &Expr, sign: f64| {
            let push = sign * by.value(&scope) * span * roles.strength * response.gain;
            let is_felt = roles.strength >= response.threshold && !push.is_nan();
            if is_felt { (value + push).clamp(FEELING_RANGE[0], FEELING_RANGE[1]) } else { value }
        };
        match effect {
            Effect::PushMood { mood, by, sign } => {
                let response = self.mind.trait_settings.moods[mood.index()];
                let (now, from) = (self.now(), self.mind.moods[mood.index()].at(self.now()));
                let to = pushed(from, response, by, *sign);
                self.mind.moods[mood.index()].set(to, now);
                self.probe_event(|mind_tick| {
                    Some(ProbeEvent::Felt {
                        feeling: mind_tick.program().vocabulary.moods.name(*mood).clone(),
                        toward: None,
                        from,
                        to,
                    })
                });
                return (to != from).then_some((ValueId::Mood(*mood), None));
            }
            Effect::PushAttitude { attitude, by, sign, toward } => {
                let party = scope.party(*toward)?;
                let before = scope.attitude(*attitude, party);
                let change = pushed(before, self.mind.trait_settings.attitudes[attitude.index()], by, *sign) - before;
                if change != 0.0 {
                    let since = self.context.report.tick;
                    let by = self.mind.attitude_offset_at(since, *attitude, party) + change;
                    self.mind.attitude_offsets.insert((party, *attitude), AttitudeOffset { by, since });
                }
                self.probe_event(|mind_tick| {
                    let feeling = mind_tick.program().vocabulary.attitudes.name(*attitude).clone();
                    Some(ProbeEvent::Felt { feeling, toward: Some(party), from: before, to: before + change })
                });
                return (change != 0.0).then_some((ValueId::Attitude(*attitude, party), None));
            }
            Effect::Activate { goal, target } => match target.map(|toward| scope.party(toward)) {
                Some(None) => {}
                target => self.activate(*goal, target.flatten(), decisions),
            },
            Effect::Keep { goal, target } => decisions.kept.extend(scope.goal_keys_matching(*goal, *target)),
            Effect::Drop { goal, target } => decisions.dropped.extend(scope.goal_keys_matching(*goal, *target)),
            Effect::Emit(emit) => self.emit(emit, roles),
            Effect::Stack(change) => self.change_stack(*change),
            Effect::Change(change) => return self.change_fact(change, roles, span),
        }
        None
    }

    pub(super) fn emit(&mut self, emit: &Emit, roles: RoleBindings) {
        let scope = self.scope(roles);
        let target = emit.target.and_then(|target| scope.party(target)?.person());
        let at = emit.at.map(|at| scope.party(at).and_then(|party| scope.spot_of(party)));
        let goal = roles.goal_key.and_then(|goal_key| self.mind.active_goal(goal_key));
        // One that should happen at a spot, and has none, happens nowhere.
        if at != Some(None) {
            self.send(WorldEvent {
                event: emit.event,
                actor: at.is_none().then_some(self.me),
                target,
                strength: emit.strength.value(&scope),
                at: at.flatten(),
                is_echo: goal.is_some_and(|goal| goal.is_reacting_to(emit.event, self.program())),
            });
        }
    }

    pub(super) fn send(&mut self, world_event: WorldEvent) {
        if self.emitted.len() < MAX_EMITTED && !self.emitted.contains(&world_event) {
            self.emitted.push(world_event);
        }
    }

    pub(super) fn change_fact(&mut self, change: &FactChange, roles: RoleBindings, span: f64) -> Written {
        let (scope, id) = (self.scope(roles), change.fact);
        let fact = self.program().vocabulary.facts[id];
        let held = change.held.and_then(|party| match (fact.holds, scope.party(party)?) {
            (Holds::Where, person @ Party::Person(_)) => scope.spot_of(person).map(Party::Spot),
            (_, party) => Some(party),
        });
        let amount = match fact.holds {
            Holds::Number => change.value.value(&scope) * if change.adds { span } else { 1.0 },
            Holds::Who | Holds::Where => f64::from(held.is_some()),
        };
        let changed = |var: Var| fact.clamped(if change.adds { scope.value(var) + amount } else { amount });
        let own = Var::Fact(ExprRole::Me, id);
        let written = match fact.scope {
            FactScope::World => {
                self.fact_changes.push(WorldFactChange { fact: id, value: amount, adds: change.adds, held });
                ValueId::WorldFact(id)
            }
            FactScope::Character => {
                self.mind.facts[id.index()] = changed(own);
                self.mind.held.set(id, held);
                ValueId::OwnFact(id)
            }
            FactScope::Pair => {
                let (toward, party) = change.about.and_then(|toward| Some((toward, scope.party(toward)?)))?;
                match changed(Var::PairFact(id, toward)) {
                    value if value == fact.default => self.mind.pair_facts.remove(&(party, id)),
                    value => self.mind.pair_facts.insert((party, id), value),
                };
                ValueId::PairFact(id, party)
            }
            FactScope::Goal => {
                let (value, goal_key) = (changed(own), roles.goal_key?);
                let active_goal = self.mind.active_goal_mut(goal_key)?;
                active_goal.facts.retain(|(fact, _)| *fact != id);
                active_goal.facts.push((id, value));
                active_goal.held.set(id, held);
                ValueId::GoalFact(id, goal_key.goal, goal_key.target)
            }
        };
        Some((written, held))
    }
}
