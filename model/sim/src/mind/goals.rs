//! Activating, weighing and dropping goals.

use mien_base::ids::{GoalId, Id, PersonId};
use mien_base::limits;
use mien_base::time::{TICKS_PER_SECOND, Tick, decay, seconds};
use mien_program::defs::expr::PartyRef;
use mien_program::defs::machine::Weighing;
use mien_program::defs::{ActionRule, CharacterDef};
use smallvec::SmallVec;

use super::bit_set::BitSet;
use super::goal_state::{ActiveGoal, GoalKey};
use super::mind_tick::MindTick;
use super::scope::{EvalScope, RoleBindings};
use crate::protocol::Party;
use crate::trace::{GoalChange, GoalRefusal, TraceEntry};

/// A goal that was dropped or has failed waits at least this long, so that a rule cannot bring it back every tick.
const MIN_PAUSE: Tick = TICKS_PER_SECOND;

/// The goals that one rule base keeps and drops. Drops are applied after its last rule, so that any rule in it can keep
/// a goal.
#[derive(Default)]
pub(super) struct GoalDecisions {
    pub kept: Vec<GoalKey>,
    pub dropped: Vec<GoalKey>,
}

impl MindTick<'_> {
    pub(super) fn take_up_standing_goals(&mut self, character: &CharacterDef) {
        if character.standing_goals.is_empty() {
            return;
        }
        self.note_reads(|reads| reads.has_conditions = true);
        let mut held = BitSet::default();
        let untargeted = self.mind.active_goals.iter().filter(|active_goal| active_goal.goal_key.target.is_none());
        untargeted.for_each(|active_goal| held.insert(active_goal.goal_key.goal.index()));
        for &goal in &character.standing_goals {
            let goal_key = GoalKey { goal, target: None };
            if !held.has(goal.index()) && self.may_take_up(goal_key, true) {
                held.insert(goal.index());
                self.take_up(goal_key, true);
            }
        }
    }

    /// For a standing goal, the mind wakes when the answer may have changed.
    fn may_take_up(&mut self, goal_key: GoalKey, is_standing: bool) -> bool {
        let barred_until = self.mind.barred_until.get(&goal_key).copied().filter(|&until| self.now() < until);
        self.record_refusal(goal_key, |mind_tick| {
            barred_until.map(GoalRefusal::BarredUntil).or_else(|| mind_tick.unwanted(goal_key))
        });
        let roles = RoleBindings::default();
        match (barred_until, is_standing) {
            (None, true) => self.watching_scope(roles).still_wants(goal_key),
            (None, false) => self.scope(roles).still_wants(goal_key),
            (Some(until), true) => {
                self.wake_at(until);
                false
            }
            (Some(_), false) => false,
        }
    }

    pub(super) fn take_up(&mut self, goal_key: GoalKey, is_standing: bool) {
        let active_goal = ActiveGoal::new(self.program(), goal_key, self.context.report.tick, is_standing);
        // Most minds never hold more than one or two, and a list would begin with room for four.
        if self.mind.active_goals.len() < 4 {
            self.mind.active_goals.reserve_exact(1);
        }
        self.mind.active_goals.push(active_goal);
        self.mind.is_alerted = true;
        self.record(TraceEntry::Goal { goal: goal_key.goal, target: goal_key.target, change: GoalChange::Activated });
        self.note_arrival(goal_key, None);
    }

    pub(super) fn activate(&mut self, goal: GoalId, target: Option<Party>, decisions: &mut GoalDecisions) {
        let goal_key = GoalKey { goal, target };
        if self.mind.active_goal(goal_key).is_some() {
            decisions.dropped.retain(|&dropped| dropped != goal_key);
            return;
        }
        if !self.may_take_up(goal_key, false) {
            return;
        }
        let scope = self.scope(RoleBindings::default());
        let counted = self
            .mind
            .active_goals
            .iter()
            .filter(|active_goal| !active_goal.is_standing)
            .map(|active_goal| active_goal.goal_key);
        if counted.clone().count() >= self.mind.trait_settings.goal_limit {
            // Picks the goal to drop: urgent goals go last, and among equal priorities the oldest goes first and the
            // current one last.
            let rank = |goal_key: &GoalKey| {
                (
                    self.program().goals[goal_key.goal].is_urgent,
                    scope.priority(*goal_key),
                    self.mind.current == Some(*goal_key),
                )
            };
            let candidates = counted.filter(|goal_key| !decisions.kept.contains(goal_key));
            let lowest = candidates.reduce(|lowest, next| if rank(&next) < rank(&lowest) { next } else { lowest });
            match lowest.filter(|lowest| rank(lowest) <= rank(&goal_key)) {
                Some(lowest) => self.end_goal(lowest, GoalChange::Dropped),
                None => {
                    return self.record_refusal(goal_key, |mind_tick| {
                        Some(GoalRefusal::Full(mind_tick.mind.trait_settings.goal_limit))
                    });
                }
            }
        }
        self.take_up(goal_key, false);
    }

    pub(super) fn carry_out(&mut self, decisions: &GoalDecisions) {
        for &goal_key in decisions.dropped.iter().filter(|goal_key| !decisions.kept.contains(goal_key)) {
            self.end_goal(goal_key, GoalChange::Dropped);
        }
    }

    pub(super) fn drop_unwanted_goals(&mut self) {
        // Dropping one goal can make another unwanted, through `has_goal`.
        loop {
            let held: SmallVec<[_; 8]> =
                self.mind.active_goals.iter().map(|active_goal| active_goal.goal_key).collect();
            for &goal_key in &held {
                if !self.scope(RoleBindings::default()).still_wants(goal_key) {
                    self.record_refusal(goal_key, |mind_tick| mind_tick.unwanted(goal_key));
                    self.end_goal(goal_key, GoalChange::Dropped);
                }
            }
            if self.mind.active_goals.len() == held.len() {
                return;
            }
        }
    }

    pub(super) fn end_goal(&mut self, goal_key: GoalKey, change: GoalChange) {
        let Some(index) = self.mind.active_goals.iter().position(|active_goal| active_goal.goal_key == goal_key) else {
            return;
        };
        let active_goal = self.mind.active_goals.remove(index);
        // A goal that was dropped before its first step has not been done, so its `repeat` cooldown does not apply.
        let remembered = if active_goal.has_begun { self.program().goals[goal_key.goal].pause } else { 0 };
        let pause = remembered.max(if change == GoalChange::Achieved { 0 } else { MIN_PAUSE });
        let now = self.context.report.tick;
        self.mind.barred_until.retain(|_, until| *until > now);
        self.mind.barred_until.insert(goal_key, now.saturating_add(pause));
        self.mind.current.take_if(|current| *current == goal_key);
        if let Some(activity) = self.mind.activity.as_mut().filter(|activity| activity.goal_key == Some(goal_key)) {
            // The current behaviour may have to finish, but it no longer counts toward this goal or a new run of it.
            (activity.goal_key, activity.is_abandoned) = (None, true);
        }
        self.record(TraceEntry::Goal { goal: goal_key.goal, target: goal_key.target, change });
    }
}

impl EvalScope<'_> {
    pub fn pursuing(&self, goal_key: GoalKey) -> Self {
        Self { roles: RoleBindings::pursuing(goal_key), ..*self }
    }

    pub fn priority(&self, goal_key: GoalKey) -> f64 {
        self.context.scene.program.goals[goal_key.goal]
            .priority
            .value(&self.pursuing(goal_key))
            .clamp(0.0, limits::WEIGHT)
    }

    pub fn still_wants(&self, goal_key: GoalKey) -> bool {
        let holds_while = self.context.scene.program.goals[goal_key.goal].holds_while.as_ref();
        let has_left =
            goal_key.target.and_then(Party::person).is_some_and(|target| self.context.status(target).is_absent);
        !has_left && holds_while.is_none_or(|condition| condition.holds(&self.pursuing(goal_key)))
    }

    /// The active goals that an effect refers to. With no goal named, that is all except the standing goals.
    pub fn goal_keys_matching(&self, goal: Option<GoalId>, target: Option<PartyRef>) -> impl Iterator<Item = GoalKey> {
        let target = target.map(|toward| self.party(toward));
        let named = move |active_goal: &&ActiveGoal| {
            goal.map_or(!active_goal.is_standing, |goal| goal == active_goal.goal_key.goal)
                && target.is_none_or(|party| party == active_goal.goal_key.target)
        };
        self.mind.active_goals.iter().filter(named).map(|active_goal| active_goal.goal_key)
    }

    /// A weight for each active goal, or `None` if it cannot proceed. If an urgent goal can proceed, the others get 0.
    pub fn weigh_goals(&self, character: &CharacterDef) -> Weighing {
        let goals = &self.context.scene.program.goals;
        let weight = |active_goal: &ActiveGoal| self.goal_factors(active_goal).iter().product::<f64>();
        let weights: Vec<_> =
            self.mind.active_goals.iter().map(|p| self.can_move(p, character).then(|| weight(p))).collect();
        let movable =
            self.mind.active_goals.iter().zip(&weights).filter(|(_, weight)| weight.is_some()).map(|(p, _)| p.goal_key);
        let rank = |goal_key: GoalKey| (self.priority(goal_key), self.mind.current == Some(goal_key));
        let urgent = movable
            .filter(|goal_key| goals[goal_key.goal].is_urgent)
            .reduce(|best, next| if rank(next) > rank(best) { next } else { best });
        let mut weighing = Weighing::default();
        weighing.fill(self.mind.active_goals.iter().zip(weights).map(|(active_goal, weight)| {
            weight.map(|weight| urgent.map_or(weight, |urgent| f64::from(urgent == active_goal.goal_key)))
        }));
        weighing
    }

    /// The factors of a goal's weight: priority, novelty and persistence.
    pub fn goal_factors(&self, active_goal: &ActiveGoal) -> [f64; 3] {
        let trait_settings = &self.mind.trait_settings;
        let age_s = seconds(self.context.report.tick.saturating_sub(active_goal.since));
        let novelty = trait_settings.novelty * decay(age_s, trait_settings.novelty_half_life_s);
        let persistence =
            if self.mind.current == Some(active_goal.goal_key) { trait_settings.persistence } else { 0.0 };
        [self.priority(active_goal.goal_key), 1.0 + novelty, 1.0 + persistence]
    }

    fn can_move(&self, active_goal: &ActiveGoal, character: &CharacterDef) -> bool {
        let (program, scope) = (&self.context.scene.program, Self { roles: active_goal.roles(), ..*self });
        if self.mind.activity.is_some_and(|activity| activity.goal_key == Some(active_goal.goal_key)) {
            return true;
        }
        let Some(frame) = active_goal.frames.last() else { return scope.action_rule(character).is_some() };
        let machine = &program.machines[frame.machine];
        let state = &machine.states[frame.state];
        state.is_end
            || state.exits.iter().any(|&exit| machine.transitions[exit].choice.is_enabled(&scope))
            || frame.transition(program).is_some_and(|taken| taken.trigger.is_some())
            || self.reaction(active_goal).is_some()
    }

    /// The first action rule that holds for the goal at hand, and the nearest other for whom it does.
    pub fn action_rule<'c>(&self, character: &'c CharacterDef) -> Option<(&'c ActionRule, Option<PersonId>)> {
        let goal = self
            .roles
            .goal_key
            .map(|goal_key| goal_key.goal)
            .filter(|&goal| self.context.scene.program.goals[goal].machine.is_none())?;
        character.action_rules.iter().filter(|rule| rule.goal == goal).find_map(|rule| {
            let holds_for = |other: Option<PersonId>| {
                let scope = Self { roles: RoleBindings { other, ..self.roles }, ..*self };
                rule.condition.as_ref().is_none_or(|condition| condition.holds(&scope))
            };
            let Some(sense) = rule.for_each else { return holds_for(None).then_some((&**rule, None)) };
            let others = self.context.perceived(self.me, sense).into_iter();
            let nearest = self.context.nearest(self.me, others.filter(|&other| holds_for(Some(other))));
            nearest.map(|other| (&**rule, Some(other)))
        })
    }
}
