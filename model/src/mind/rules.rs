//! The feeling and goal rule bases, and the settling of moods and attitudes.

use std::sync::Arc;

use super::goals::Verdicts;
use super::state::Stir;
use super::temperament::Response;
use super::viewpoint::Roles;
use super::{SharedChange, Turn};
use crate::exchange::Happening;
use crate::expr::{Expr, Role, Scope, Var};
use crate::format::FactScope;
use crate::ids::Id;
use crate::program::{Character, Effect, Emit, FEELING_RANGE, FactChange, Rule};
use crate::time::{TICK_S, TICKS_PER_SECOND};
use crate::trace::{Aside, Base, Entry, Trial};

/// An attitude this near its resting value has settled.
const SETTLED: f64 = 0.005;
/// The most events that a mind emits in a tick. It bounds rules that trigger each other.
const MOST_EMITTED: usize = 8;

impl Turn<'_> {
    pub(super) fn feel(&mut self, character: &Character, notices: &[Happening]) {
        let mind = &mut *self.mind;
        for (mood, response) in mind.moods.iter_mut().zip(&mind.temperament.moods) {
            let left = (*mood - response.rest) * response.retained;
            // A tiny offset snaps to rest. Otherwise it would shrink into subnormal numbers, which are slow.
            *mood = if left.abs() < 1e-12 { response.rest } else { response.rest + left };
        }
        let tick = self.around.report.tick;
        // Settled attitudes are removed only once a second, so that a slow, steady push has time to build up.
        if tick.is_multiple_of(TICKS_PER_SECOND) {
            let responses = &mind.temperament.attitudes;
            mind.stirred.retain(|(_, attitude), stir| stir.left_at(tick, responses[attitude.index()]).abs() >= SETTLED);
        }
        self.run_base(Base::Feeling, &character.feeling_rules, notices);
    }

    pub(super) fn set_goals(&mut self, character: &Character, notices: &[Happening]) {
        self.take_up_standing_goals(character);
        self.run_base(Base::Goal, &character.goal_rules, notices);
    }

    fn run_base(&mut self, base: Base, rules: &[Arc<Rule>], notices: &[Happening]) {
        let mut verdicts = Verdicts::default();
        for rule in rules {
            let is_news = match rule.on {
                Some(event) => notices
                    .iter()
                    .filter(|notice| notice.event == event)
                    .fold(false, |fired, notice| self.try_rule(base, rule, Some(notice), true, &mut verdicts) | fired),
                None => {
                    let was_firing = self.mind.firing.contains(&rule.id);
                    let fires = self.try_rule(base, rule, None, !was_firing, &mut verdicts);
                    match (was_firing, fires) {
                        (false, true) => self.mind.firing.push(rule.id),
                        (true, false) => self.mind.firing.retain(|&id| id != rule.id),
                        _ => {}
                    }
                    fires && !was_firing
                }
            };
            self.mind.is_alerted |= is_news;
        }
        self.carry_out(&verdicts);
    }

    /// Says whether the rule fired for anyone.
    fn try_rule(
        &mut self,
        base: Base,
        rule: &Rule,
        event: Option<&Happening>,
        is_traced: bool,
        verdicts: &mut Verdicts,
    ) -> bool {
        let roles = event.map_or(Roles { strength: 1.0, ..Roles::default() }, Roles::witnessing);
        let percept = self.around.percept(self.me);
        let mut has_fired = false;
        let mut attempt = |roles: Roles| {
            self.aside(|turn| {
                let (file, name, condition) = (rule.file.clone(), rule.name.clone(), rule.condition.as_ref());
                let (blockage, held) = (turn.blockage(condition, roles), turn.held(condition, roles));
                Some(Aside::Tried(Trial {
                    base,
                    file,
                    name,
                    event: event.copied(),
                    other: roles.other,
                    blockage,
                    held,
                }))
            });
            if rule.condition.as_ref().is_none_or(|condition| condition.holds(&self.scope(roles))) {
                if is_traced && !has_fired {
                    self.record(Entry::Rule { base, file: rule.file.clone(), name: rule.name.clone() });
                }
                has_fired = true;
                let span = if rule.on.is_some() { 1.0 } else { TICK_S };
                rule.effects.iter().for_each(|effect| self.apply(effect, roles, span, verdicts));
            }
        };
        match rule.for_each {
            Some(sense) => percept.perceived(sense).for_each(|other| attempt(Roles { other: Some(other), ..roles })),
            None => attempt(roles),
        }
        has_fired
    }

    /// `span` scales pushes and additions: those of an every-tick rule are per second.
    fn apply(&mut self, effect: &Effect, roles: Roles, span: f64, verdicts: &mut Verdicts) {
        let scope = self.scope(roles);
        let pushed = |value: f64, response: Response, by: &Expr, sign: f64| {
            let push = sign * by.value(&scope) * span * roles.strength * response.gain;
            let is_felt = roles.strength >= response.threshold && !push.is_nan();
            if is_felt { (value + push).clamp(FEELING_RANGE[0], FEELING_RANGE[1]) } else { value }
        };
        match effect {
            Effect::PushMood { mood, by, sign } => {
                let response = self.mind.temperament.moods[mood.index()];
                let from = self.mind.moods[mood.index()];
                let to = pushed(from, response, by, *sign);
                self.mind.moods[mood.index()] = to;
                self.aside(|turn| {
                    Some(Aside::Felt {
                        feeling: turn.program().vocabulary.moods.name(*mood).clone(),
                        toward: None,
                        from,
                        to,
                    })
                });
            }
            Effect::PushAttitude { attitude, by, sign, toward } => {
                let Some(party) = scope.party(*toward) else { return };
                let before = scope.attitude(*attitude, party);
                let change = pushed(before, self.mind.temperament.attitudes[attitude.index()], by, *sign) - before;
                if change != 0.0 {
                    let since = self.around.report.tick;
                    let by = self.mind.stirred_at(since, *attitude, party) + change;
                    self.mind.stirred.insert((party, *attitude), Stir { by, since });
                }
                self.aside(|turn| {
                    let feeling = turn.program().vocabulary.attitudes.name(*attitude).clone();
                    Some(Aside::Felt { feeling, toward: Some(party), from: before, to: before + change })
                });
            }
            Effect::Activate { goal, target } => match target.map(|toward| scope.party(toward)) {
                Some(None) => {}
                target => self.activate(*goal, target.flatten(), verdicts),
            },
            Effect::Keep { goal, target } => verdicts.kept.extend(scope.aims_like(*goal, *target)),
            Effect::Drop { goal, target } => verdicts.dropped.extend(scope.aims_like(*goal, *target)),
            Effect::Emit(emit) => self.emit(emit, roles),
            Effect::Stack(change) => self.change_stack(*change),
            Effect::Change(change) => self.change_fact(change, roles, span),
        }
    }

    pub(super) fn emit(&mut self, emit: &Emit, roles: Roles) {
        let scope = self.scope(roles);
        let target = emit.target.and_then(|role| scope.person(role));
        self.send(Happening { event: emit.event, actor: Some(self.me), target, strength: emit.strength.value(&scope) });
    }

    pub(super) fn send(&mut self, happening: Happening) {
        if self.intent.emitted.len() < MOST_EMITTED && !self.intent.emitted.contains(&happening) {
            self.intent.emitted.push(happening);
        }
    }

    pub(super) fn change_fact(&mut self, change: &FactChange, roles: Roles, span: f64) {
        let (scope, id) = (self.scope(roles), change.fact);
        let fact = self.program().vocabulary.facts[id];
        let amount = change.value.value(&scope) * if change.adds { span } else { 1.0 };
        let changed = |var: Var| fact.clamped(if change.adds { scope.value(var) + amount } else { amount });
        let own = Var::Fact(Role::Me, id);
        match fact.scope {
            FactScope::World => {
                self.mind.shared_changes.push(SharedChange { fact: id, value: amount, adds: change.adds })
            }
            FactScope::Character => self.mind.facts[id.index()] = changed(own),
            FactScope::Pair => {
                let Some((toward, party)) = change.about.and_then(|toward| Some((toward, scope.party(toward)?))) else {
                    return;
                };
                match changed(Var::PairFact(id, toward)) {
                    value if value == fact.default => self.mind.pair_facts.remove(&(party, id)),
                    value => self.mind.pair_facts.insert((party, id), value),
                };
            }
            FactScope::Goal => {
                let value = changed(own);
                if let Some(pursuit) = roles.aim.and_then(|aim| self.mind.pursuit_mut(aim)) {
                    pursuit.facts.retain(|(fact, _)| *fact != id);
                    pursuit.facts.push((id, value));
                }
            }
        }
    }
}
