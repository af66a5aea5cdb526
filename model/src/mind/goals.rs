//! Activating, weighing and dropping goals.

use super::Turn;
use super::state::{Aim, Pursuit};
use super::viewpoint::{Roles, Viewpoint};
use crate::exchange::Party;
use crate::expr::Toward;
use crate::ids::{GoalId, PersonId};
use crate::limits;
use crate::machine::Weighing;
use crate::program::{ActionRule, Character};
use crate::time::{TICKS_PER_SECOND, Tick, decay, seconds};
use crate::trace::{Entry, GoalChange, Refusal};

/// A goal that was dropped or has failed waits at least this long, so that a rule cannot bring it back every tick.
const LEAST_PAUSE: Tick = TICKS_PER_SECOND;

/// The goals that one rule base keeps and drops. Drops are applied after its last rule, so that any rule in it can keep
/// a goal.
#[derive(Default)]
pub(super) struct Verdicts {
    pub kept: Vec<Aim>,
    pub dropped: Vec<Aim>,
}

impl Turn<'_> {
    pub(super) fn take_up_standing_goals(&mut self, character: &Character) {
        for aim in character.standing_goals.iter().map(|&goal| Aim { goal, target: None }) {
            if self.mind.pursuit(aim).is_none() && self.may_take_up(aim) {
                self.take_up(aim, true);
            }
        }
    }

    fn may_take_up(&mut self, aim: Aim) -> bool {
        let barred_until = self.mind.barred_until.get(&aim).copied().filter(|&until| self.around.report.tick < until);
        self.tell_refusal(aim, |turn| barred_until.map(Refusal::BarredUntil).or_else(|| turn.unwanted(aim)));
        barred_until.is_none() && self.scope(Roles::default()).still_wants(aim)
    }

    fn take_up(&mut self, aim: Aim, is_standing: bool) {
        let pursuit = Pursuit::new(self.program(), aim, self.around.report.tick, is_standing);
        self.mind.pursuits.push(pursuit);
        self.mind.is_alerted = true;
        self.record(Entry::Goal { goal: aim.goal, target: aim.target, change: GoalChange::Activated });
        self.record_arrival(aim);
    }

    pub(super) fn activate(&mut self, goal: GoalId, target: Option<Party>, verdicts: &mut Verdicts) {
        let aim = Aim { goal, target };
        if self.mind.pursuit(aim).is_some() {
            verdicts.dropped.retain(|&dropped| dropped != aim);
            return;
        }
        if !self.may_take_up(aim) {
            return;
        }
        let scope = self.scope(Roles::default());
        let counted = self.mind.pursuits.iter().filter(|pursuit| !pursuit.is_standing).map(|pursuit| pursuit.aim);
        if counted.clone().count() >= self.mind.temperament.goal_limit {
            // Picks the goal to drop: urgent goals go last, and among equal priorities the oldest goes first and the
            // current one last.
            let rank = |aim: &Aim| {
                (self.program().goals[aim.goal].is_urgent, scope.priority(*aim), self.mind.current == Some(*aim))
            };
            let candidates = counted.filter(|aim| !verdicts.kept.contains(aim));
            let lowest = candidates.reduce(|lowest, next| if rank(&next) < rank(&lowest) { next } else { lowest });
            match lowest.filter(|lowest| rank(lowest) <= rank(&aim)) {
                Some(lowest) => self.end_goal(lowest, GoalChange::Dropped),
                None => return self.tell_refusal(aim, |turn| Some(Refusal::Full(turn.mind.temperament.goal_limit))),
            }
        }
        self.take_up(aim, false);
    }

    pub(super) fn carry_out(&mut self, verdicts: &Verdicts) {
        for &aim in verdicts.dropped.iter().filter(|aim| !verdicts.kept.contains(aim)) {
            self.end_goal(aim, GoalChange::Dropped);
        }
    }

    pub(super) fn drop_unwanted_goals(&mut self) {
        while let Some(aim) =
            self.mind.pursuits.iter().map(|p| p.aim).find(|&aim| !self.scope(Roles::default()).still_wants(aim))
        {
            self.tell_refusal(aim, |turn| turn.unwanted(aim));
            self.end_goal(aim, GoalChange::Dropped);
        }
    }

    pub(super) fn end_goal(&mut self, aim: Aim, change: GoalChange) {
        let Some(index) = self.mind.pursuits.iter().position(|pursuit| pursuit.aim == aim) else { return };
        let pursuit = self.mind.pursuits.remove(index);
        // A goal that was dropped before its first step has not been done, so its `repeat` cooldown does not apply.
        let remembered = if pursuit.has_begun { self.program().goals[aim.goal].pause } else { 0 };
        let pause = remembered.max(if change == GoalChange::Achieved { 0 } else { LEAST_PAUSE });
        let now = self.around.report.tick;
        self.mind.barred_until.retain(|_, until| *until > now);
        self.mind.barred_until.insert(aim, now.saturating_add(pause));
        self.mind.current.take_if(|current| *current == aim);
        if let Some(activity) = self.mind.activity.as_mut().filter(|activity| activity.aim == Some(aim)) {
            // The current behaviour may have to finish, but it no longer counts toward this goal or a new run of it.
            (activity.aim, activity.is_abandoned) = (None, true);
        }
        self.record(Entry::Goal { goal: aim.goal, target: aim.target, change });
    }
}

impl Viewpoint<'_> {
    pub fn pursuing(&self, aim: Aim) -> Self {
        Self { roles: Roles::pursuing(aim), ..*self }
    }

    pub fn priority(&self, aim: Aim) -> f64 {
        self.around.scene.program.goals[aim.goal].priority.value(&self.pursuing(aim)).clamp(0.0, limits::WEIGHT)
    }

    fn still_wants(&self, aim: Aim) -> bool {
        let holds_while = self.around.scene.program.goals[aim.goal].holds_while.as_ref();
        let has_left = aim.target.and_then(Party::person).is_some_and(|target| self.around.percept(target).is_absent);
        !has_left && holds_while.is_none_or(|condition| condition.holds(&self.pursuing(aim)))
    }

    /// The active goals that an effect refers to. With no goal named, that is all except the standing goals.
    pub fn aims_like(&self, goal: Option<GoalId>, target: Option<Toward>) -> impl Iterator<Item = Aim> {
        let target = target.map(|toward| self.party(toward));
        let named = move |pursuit: &&Pursuit| {
            goal.map_or(!pursuit.is_standing, |goal| goal == pursuit.aim.goal)
                && target.is_none_or(|party| party == pursuit.aim.target)
        };
        self.mind.pursuits.iter().filter(named).map(|pursuit| pursuit.aim)
    }

    /// A weight for each active goal, or `None` if it cannot proceed. If an urgent goal can proceed, the others get 0.
    pub fn weigh_goals(&self, character: &Character) -> Weighing {
        let goals = &self.around.scene.program.goals;
        let weight = |pursuit: &Pursuit| self.goal_factors(pursuit).iter().product::<f64>();
        let weights: Vec<_> =
            self.mind.pursuits.iter().map(|p| self.can_move(p, character).then(|| weight(p))).collect();
        let movable =
            self.mind.pursuits.iter().zip(&weights).filter(|(_, weight)| weight.is_some()).map(|(p, _)| p.aim);
        let rank = |aim: Aim| (self.priority(aim), self.mind.current == Some(aim));
        let urgent = movable
            .filter(|aim| goals[aim.goal].is_urgent)
            .reduce(|best, next| if rank(next) > rank(best) { next } else { best });
        let mut weighing = Weighing::default();
        weighing.fill(self.mind.pursuits.iter().zip(weights).map(|(pursuit, weight)| {
            weight.map(|weight| urgent.map_or(weight, |urgent| f64::from(urgent == pursuit.aim)))
        }));
        weighing
    }

    /// The factors of a goal's weight: priority, novelty and persistence.
    pub fn goal_factors(&self, pursuit: &Pursuit) -> [f64; 3] {
        let temperament = &self.mind.temperament;
        let age_s = seconds(self.around.report.tick.saturating_sub(pursuit.since));
        let novelty = temperament.novelty * decay(age_s, temperament.novelty_half_life_s);
        let persistence = if self.mind.current == Some(pursuit.aim) { temperament.persistence } else { 0.0 };
        [self.priority(pursuit.aim), 1.0 + novelty, 1.0 + persistence]
    }

    fn can_move(&self, pursuit: &Pursuit, character: &Character) -> bool {
        let (program, scope) = (&self.around.scene.program, self.pursuing(pursuit.aim));
        if self.mind.activity.is_some_and(|activity| activity.aim == Some(pursuit.aim)) {
            return true;
        }
        let Some(frame) = pursuit.frames.last() else { return scope.action_rule(character).is_some() };
        let machine = &program.machines[frame.machine];
        let state = &machine.states[frame.state];
        state.is_end || state.exits.iter().any(|&exit| machine.transitions[exit].choice.is_enabled(&scope))
    }

    /// The first action rule that holds for the goal at hand, and the nearest other for whom it does.
    pub fn action_rule<'c>(&self, character: &'c Character) -> Option<(&'c ActionRule, Option<PersonId>)> {
        let goal = self
            .roles
            .aim
            .map(|aim| aim.goal)
            .filter(|&goal| self.around.scene.program.goals[goal].machine.is_none())?;
        let own = self.around.percept(self.me);

        character.action_rules.iter().filter(|rule| rule.goal == goal).find_map(|rule| {
            let holds_for = |other: Option<PersonId>| {
                let scope = Self { roles: Roles { other, ..self.roles }, ..*self };
                rule.condition.as_ref().is_none_or(|condition| condition.holds(&scope))
            };
            let Some(sense) = rule.for_each else { return holds_for(None).then_some((&**rule, None)) };
            let nearest = self.around.nearest(self.me, own.perceived(sense).filter(|&other| holds_for(Some(other))));
            nearest.map(|other| (&**rule, Some(other)))
        })
    }
}
