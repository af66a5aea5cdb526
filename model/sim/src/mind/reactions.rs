//! Transitions with `on` and `after`: when they are offered, and what keeps them waiting.

use mien_base::ids::{EventId, TransitionId};
use mien_base::time::ticks;
use mien_program::defs::Program;
use smallvec::SmallVec;

use super::goal_state::{ActiveGoal, Activity, GoalKey};
use super::mind_tick::MindTick;
use super::reaction_state::{Cause, PendingEvent, Timer};
use super::scope::{EvalScope, RoleBindings};
use crate::protocol::{FailureReason, Spot, WorldEvent};
use crate::trace::DecisionTrigger;

/// The transitions that one event, or one moment, offers. At least one of them is enabled.
pub(super) struct Reaction {
    /// Their machine's place among the goal's frames.
    pub depth: usize,
    pub options: SmallVec<[TransitionId; 4]>,
    pub roles: RoleBindings,
    pub trigger: DecisionTrigger,
    /// The event's place among those that are pending.
    pending: Option<usize>,
}

impl ActiveGoal {
    /// Whether a transition on this event is being taken.
    pub(super) fn is_reacting_to(&self, event: EventId, program: &Program) -> bool {
        self.frames.iter().any(|frame| frame.transition(program).is_some_and(|taken| taken.event() == Some(event)))
    }

    /// Whether an event or a timer could move it on.
    pub(super) fn listens(&self, program: &Program) -> bool {
        self.frames.iter().any(|frame| !program.machines[frame.machine].states[frame.state].reactions.is_empty())
    }

    /// Whether nothing else could.
    pub(super) fn only_listens(&self, program: &Program) -> bool {
        let innermost = self.frames.last().map(|frame| &program.machines[frame.machine].states[frame.state]);
        innermost.is_some_and(|state| state.exits.is_empty()) && self.listens(program)
    }

    /// An echo is held back while the reaction that it would restart is under way.
    fn holds_back(&self, pending: &PendingEvent, program: &Program) -> bool {
        pending.is_echo && self.is_reacting_to(pending.event, program)
    }
}

impl EvalScope<'_> {
    /// The first pending event that some transition answers or, with none, the earliest timer that is due.
    pub fn reaction(&self, goal: &ActiveGoal) -> Option<Reaction> {
        if goal.reactions.is_idle() {
            return None;
        }
        let program = &self.context.scene.program;
        let mut pending = goal.reactions.pending.iter().enumerate().filter(|(_, each)| !goal.holds_back(each, program));
        pending.find_map(|(index, _)| self.reaction_to_event(goal, index)).or_else(|| self.reaction_to_timer(goal))
    }

    fn reaction_to_event(&self, goal: &ActiveGoal, index: usize) -> Option<Reaction> {
        let PendingEvent { event, cause, .. } = goal.reactions.pending[index];
        let scope = Self { roles: goal.roles().caused_by(cause), ..*self };
        let trigger = match goal.reactions.failure.filter(|_| event == EventId::FAILED) {
            Some(reason) => DecisionTrigger::Failure(reason),
            None => DecisionTrigger::Event { event, actor: cause.actor },
        };
        goal.frames.iter().enumerate().rev().find_map(|(depth, frame)| {
            let machine = &self.context.scene.program.machines[frame.machine];
            let offered = machine.states[frame.state].reactions.iter().copied();
            let options: SmallVec<_> = offered.filter(|&id| machine.transitions[id].event() == Some(event)).collect();
            let is_open = options.iter().any(|&id| machine.transitions[id].choice.is_enabled(&scope));
            is_open.then_some(Reaction { depth, options, roles: scope.roles, trigger, pending: Some(index) })
        })
    }

    fn reaction_to_timer(&self, goal: &ActiveGoal) -> Option<Reaction> {
        let (scope, now) = (Self { roles: goal.roles(), ..*self }, self.context.report.tick);
        let due =
            goal.reactions.timers.iter().filter(|timer| !timer.is_spent && timer.due.is_some_and(|due| due <= now));
        let is_open = |timer: &&Timer| {
            let machine = &self.context.scene.program.machines[goal.frames[timer.depth].machine];
            machine.transitions[timer.transition].choice.is_enabled(&scope)
        };
        let first = due.clone().filter(is_open).min_by_key(|timer| (timer.due, std::cmp::Reverse(timer.depth)))?;
        let together = due.filter(|timer| (timer.depth, timer.due) == (first.depth, first.due));
        let mut options: SmallVec<[_; 4]> = together.map(|timer| timer.transition).collect();
        options.sort_unstable();
        let trigger = DecisionTrigger::Timer(now.saturating_sub(first.since));
        Some(Reaction { depth: first.depth, options, roles: scope.roles, trigger, pending: None })
    }
}

impl MindTick<'_> {
    pub(super) fn reaction_of(&self, goal_key: GoalKey) -> Option<Reaction> {
        self.scope(RoleBindings::default()).reaction(self.mind.active_goal(goal_key)?)
    }

    /// Hands what was noticed to the goals whose machines wait for it. A goal that a rule has only just taken up was in
    /// no state when that happened.
    pub(super) fn offer_events(&mut self, notices: &[WorldEvent]) {
        let (program, context, now) = (self.program(), self.context, self.now());
        for notice in notices.iter().filter(|notice| notice.event != EventId::FAILED) {
            let is_listener = |goal: &&mut ActiveGoal| {
                let mut awaited = goal.frames.iter().map(|frame| &program.machines[frame.machine].awaited);
                (goal.since < now || goal.is_standing) && awaited.any(|events| events.contains(&notice.event))
            };
            for goal in self.mind.active_goals.iter_mut().filter(is_listener) {
                let spot = notice.at.or(notice.actor.map(|actor| Spot::at(context.status(actor).position_m)));
                let cause = Cause {
                    actor: notice.actor,
                    strength: notice.strength,
                    spot,
                    is_aimed_at_me: notice.target == Some(self.me),
                };
                goal.reactions.keep(PendingEvent { event: notice.event, cause, is_echo: notice.is_echo });
            }
        }
    }

    /// Returns whether a transition on `failed` will take the goal on.
    pub(super) fn catch_failure(&mut self, goal_key: GoalKey, reason: FailureReason) -> bool {
        let Some(goal) = self.mind.active_goal_mut(goal_key) else { return false };
        goal.reactions.failure = Some(reason);
        let failure = PendingEvent { event: EventId::FAILED, cause: goal.reactions.cause, is_echo: false };
        goal.reactions.pending.insert(0, failure);
        goal.frames.last_mut().into_iter().for_each(|frame| frame.taking = None);
        self.reaction_of(goal_key).is_some_and(|reaction| reaction.pending == Some(0))
    }

    /// Uses up what set a reaction off, and ends the machines within the one that reacts.
    pub(super) fn consume(&mut self, goal_key: GoalKey, reaction: &Reaction) {
        let program = self.program();
        let Some(goal) = self.mind.active_goal_mut(goal_key) else { return };
        if let Some(index) = reaction.pending {
            let mut earlier: Vec<_> = goal.reactions.pending.drain(..=index).collect();
            goal.reactions.cause = earlier[index].cause;
            earlier.truncate(index);
            earlier.retain(|pending| goal.holds_back(pending, program));
            goal.reactions.pending.splice(..0, earlier);
        }
        goal.frames.truncate(reaction.depth + 1);
        goal.reactions.timers.retain_mut(|timer| {
            timer.is_spent |= timer.depth == reaction.depth && reaction.options.contains(&timer.transition);
            timer.depth <= reaction.depth
        });
    }

    /// Works out when a goal's new timers fall due.
    pub(super) fn start_timers(&mut self, index: usize) {
        for place in 0..self.mind.active_goals[index].reactions.timers.len() {
            let goal = &self.mind.active_goals[index];
            let timer = goal.reactions.timers[place];
            let transition = &self.program().machines[goal.frames[timer.depth].machine].transitions[timer.transition];
            if let Some(delay_s) = transition.delay_s().filter(|_| timer.due.is_none()) {
                let due = timer.since.saturating_add(ticks(delay_s.value(&self.scope(goal.roles()))));
                self.mind.active_goals[index].reactions.timers[place].due = Some(due);
            }
        }
    }

    /// Calls for a draw of a goal if one that is not being pursued can now react.
    pub(super) fn alert_to_reactions(&mut self) {
        let pursued = self.mind.activity.and_then(|activity| activity.goal_key);
        for index in 0..self.mind.active_goals.len() {
            self.start_timers(index);
            let (goal, scope) = (&self.mind.active_goals[index], self.scope(RoleBindings::default()));
            let is_new = !goal.reactions.is_ready && Some(goal.goal_key) != pursued && scope.reaction(goal).is_some();
            self.mind.is_alerted |= is_new;
        }
    }

    /// Passes over the events that nothing answers, and sleeps no longer than the timers allow.
    pub(super) fn settle_reactions(&mut self) {
        let (program, now) = (self.program(), self.now());
        for index in 0..self.mind.active_goals.len() {
            let goal = &self.mind.active_goals[index];
            if goal.reactions.is_idle() {
                self.mind.active_goals[index].reactions.is_ready = false;
                continue;
            }
            let dues = goal.reactions.timers.iter().filter(|timer| !timer.is_spent).filter_map(|timer| timer.due);
            // A timer that is due waits for its condition.
            let is_watching = dues.clone().any(|due| due <= now);
            let roles = RoleBindings::default();
            let reaction = if is_watching { self.watching_scope(roles) } else { self.scope(roles) }.reaction(goal);
            let first = reaction.as_ref().and_then(|reaction| reaction.pending).unwrap_or(usize::MAX);
            let pending = goal.reactions.pending.iter().enumerate();
            let kept = pending.filter(|&(place, each)| place >= first || goal.holds_back(each, program));
            let (kept, next) = (kept.map(|(_, each)| *each).collect(), dues.filter(|&due| due > now).min());
            let can_cut_in = |activity: Activity| {
                activity.goal_key == Some(goal.goal_key) && program.behaviours[activity.behaviour].is_interruptible
            };
            // A tick's moves can run out before every reaction has been taken.
            let is_overdue = reaction.is_some() && self.mind.activity.is_some_and(can_cut_in);
            let state = &mut self.mind.active_goals[index].reactions;
            (state.pending, state.is_ready) = (kept, reaction.is_some());
            next.into_iter().chain(is_overdue.then_some(now + 1)).for_each(|tick| self.wake_at(tick));
        }
    }
}
