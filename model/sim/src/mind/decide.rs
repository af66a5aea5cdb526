//! Draws a goal, then a transition, or else an idle behaviour.

use mien_base::ids::{GoalId, MachineId, Name, StateId, TransitionId};
use mien_base::random::Rng;
use mien_base::time::{TICKS_PER_SECOND, Tick};
use mien_program::defs::CharacterDef;
use mien_program::defs::expr::Scope;
use mien_program::defs::machine::{Transition, Weighing, WeightedChoice, vars_of};

use super::goal_state::{Activity, GoalKey, MachineFrame};
use super::mind_tick::MindTick;
use super::scope::RoleBindings;
use crate::protocol::Party;
use crate::trace::{
    Candidate, Decision, DecisionTrigger, GoalChange, ProbeEvent, RuleBase, TraceEntry, WeightBreakdown,
};

/// How many moves that take no time a character makes in one tick, before it idles instead.
pub const INSTANT_MOVES: usize = 16;
/// How often an idle character checks whether a blocked goal can now proceed.
const RETRY_EVERY: Tick = TICKS_PER_SECOND / 2;

impl MindTick<'_> {
    pub(super) fn decide(&mut self, character: &CharacterDef, has_noticed: bool) {
        self.advance_step();
        self.alert_to_reactions();
        self.check_waiting();
        if let Some(activity) = self.mind.activity {
            let may_change = self.mind.is_alerted
                || activity.is_abandoned
                || self.is_blocked(activity) && self.is_due(RETRY_EVERY)
                || has_noticed && activity.goal_key.is_none();
            if may_change && self.program().behaviours[activity.behaviour].is_interruptible {
                self.reconsider(character);
            }
        }
        for _ in 0..INSTANT_MOVES {
            let goal_key = match self.mind.activity {
                Some(activity) if self.is_cut_short(activity) => self.mind.activity.take().and(activity.goal_key),
                Some(_) => return,
                None => self.draw_goal(character),
            };
            let Some(goal_key) = goal_key else { return self.idle(character, true) };
            self.pursue(goal_key, character);
        }
        if self.mind.activity.is_none() {
            self.idle(character, false);
        }
    }

    /// Whether an event or a timer of the behaviour's own goal ends it now.
    fn is_cut_short(&self, activity: Activity) -> bool {
        activity.goal_key.is_some_and(|goal_key| self.reaction_of(goal_key).is_some())
            && self.program().behaviours[activity.behaviour].is_interruptible
    }

    /// Whether the character idles only because conditions block a goal, which no event will tell it the end of.
    fn is_blocked(&self, activity: Activity) -> bool {
        activity.is_stopgap && self.mind.active_goals.iter().any(|goal| !goal.only_listens(self.program()))
    }

    /// Stops standing about once no goal is left to wait for. That takes no draw, so their `while` is watched.
    fn check_waiting(&mut self) {
        let program = self.program();
        if self.mind.activity.is_some_and(|activity| activity.behaviour == program.waiting) {
            let scope = self.watching_scope(RoleBindings::default());
            let mut goals = self.mind.active_goals.iter();
            if !(goals.clone().all(|goal| scope.still_wants(goal.goal_key)) && goals.any(|goal| goal.listens(program)))
            {
                self.mind.activity = None;
            }
        }
    }

    /// Wakes the mind for the next decision that nothing in a report would bring about.
    pub(super) fn set_decision_timer(&mut self) {
        let now = self.now();
        self.settle_reactions();
        let Some(activity) = self.mind.activity else { return self.wake_at(now + 1) };
        if self.mind.is_alerted || activity.is_abandoned {
            if self.program().behaviours[activity.behaviour].is_interruptible {
                self.wake_at(now + 1);
            }
        } else if self.is_blocked(activity) {
            self.wake_at(self.schedule.phase.next_due(now, RETRY_EVERY));
        }
        if activity.behaviour == self.program().waiting {
            self.note_reads(|reads| reads.has_conditions = true);
        }
        self.left_alone_at().into_iter().for_each(|tick| self.wake_at(tick));
    }

    /// Redraws the goal after an event, and interrupts the current behaviour if another goal wins.
    fn reconsider(&mut self, character: &CharacterDef) {
        let drawn = self.draw_goal(character);
        let must_stop =
            |activity: &mut Activity| activity.is_abandoned || drawn.is_some() && drawn != activity.goal_key;
        let Some(activity) = self.mind.activity.take_if(must_stop) else { return };
        self.note_interruption(activity);
        drawn.into_iter().for_each(|goal_key| self.pursue(goal_key, character));
    }

    pub(super) fn note_interruption(&mut self, activity: Activity) {
        if let Some(active_goal) = activity.goal_key.and_then(|goal_key| self.mind.active_goal_mut(goal_key)) {
            active_goal.resume_step = activity.step;
            active_goal.resume_ticks = activity.pause_ends.map(|end| end.saturating_sub(self.context.report.tick));
        }
    }

    fn draw_goal(&mut self, character: &CharacterDef) -> Option<GoalKey> {
        self.mind.is_alerted = false;
        self.drop_unwanted_goals();
        let weighing = self.scope(RoleBindings::default()).weigh_goals(character);
        let roll = weighing.has_enabled().then(|| self.mind.rngs.goals.unit());
        let drawn = roll.and_then(|roll| weighing.draw(roll));
        self.record_goal_draw(character, &weighing, roll, drawn);
        let drawn = drawn?;
        let goal_key = self.mind.active_goals[drawn].goal_key;
        if self.mind.current.replace(goal_key) != Some(goal_key) {
            let chance = weighing.chances().nth(drawn).flatten().unwrap_or_default();
            self.record(TraceEntry::Goal {
                goal: goal_key.goal,
                target: goal_key.target,
                change: GoalChange::Chosen { chance },
            });
        }
        Some(goal_key)
    }

    fn pursue(&mut self, goal_key: GoalKey, character: &CharacterDef) {
        let Some(active_goal) = self.mind.active_goal_mut(goal_key) else { return };
        active_goal.has_begun = true;
        let (resume_step, resume_ticks) =
            (std::mem::take(&mut active_goal.resume_step), active_goal.resume_ticks.take());
        let roles = active_goal.roles();
        let Some(frame) = active_goal.frames.last().copied() else {
            return self.follow_action_rule(roles, character);
        };
        let machine = &self.program().machines[frame.machine];
        if machine.states[frame.state].is_end {
            return self.leave_ended_machines(goal_key);
        }
        if let Some(reaction) = self.reaction_of(goal_key) {
            self.consume(goal_key, &reaction);
            return self.draw_transition(goal_key, &reaction.options, reaction.roles, Some(reaction.trigger));
        }
        // An interrupted transition is not redrawn, which would skew the odds. A reaction's condition was about its event.
        let is_open = |taken: &&Transition| taken.trigger.is_some() || taken.choice.is_enabled(&self.scope(roles));
        match frame.transition(self.program()).filter(is_open) {
            Some(taken) => self.take(taken, roles, Some((resume_step, resume_ticks))),
            None => self.draw_transition(goal_key, &machine.states[frame.state].exits, roles, None),
        }
    }

    /// `resumed` is the step at which it was interrupted, and what was left of that.
    fn take(&mut self, transition: &Transition, roles: RoleBindings, resumed: Option<(usize, Option<Tick>)>) {
        let (goal_key, target, (step, left)) = (roles.goal_key, roles.target, resumed.unwrap_or_default());
        match transition.behaviour {
            Some(behaviour) => {
                let pause_ends = left.map(|ticks| self.now().saturating_add(ticks));
                self.begin(
                    Activity { step, pause_ends, goal_key, target, ..Activity::idle(behaviour) },
                    resumed.is_some(),
                );
            }
            None => goal_key.into_iter().for_each(|goal_key| self.finish_transition(goal_key)),
        }
    }

    /// Draws among transitions of the goal's innermost machine, and takes the winner.
    fn draw_transition(
        &mut self,
        goal_key: GoalKey,
        offered: &[TransitionId],
        roles: RoleBindings,
        trigger: Option<DecisionTrigger>,
    ) {
        let (scene, me) = (self.context.scene, self.me);
        let Some(&frame) = self.mind.active_goal(goal_key).and_then(|goal| goal.frames.last()) else { return };
        let (machines, machine) = (&scene.program.machines, &scene.program.machines[frame.machine]);
        let own_rng =
            || Rng::new(scene.run_seed, &[scene.people.seed_name(me), "machine", machines.name(frame.machine)]);
        let roll = self.mind.rngs.machines.get_or_insert_with(frame.machine, own_rng).unit();
        let options =
            offered.iter().map(|&id| (machine.transitions.name(id), Some(id), &machine.transitions[id].choice));
        let site = Some((goal_key.goal, frame.machine, frame.state));
        let Some(taken) = self.draw(options, roll, roles, site, trigger).map(|drawn| offered[drawn]) else { return };
        if let Some(frame) = self.mind.active_goal_mut(goal_key).and_then(|goal| goal.frames.last_mut()) {
            frame.taking = Some(taken);
        }
        self.take(&machine.transitions[taken], roles, None);
    }

    /// Draws one of `options`, and records the draw with all that went into it.
    fn draw<'o>(
        &mut self,
        options: impl Iterator<Item = (&'o Name, Option<TransitionId>, &'o WeightedChoice)> + Clone,
        roll: f64,
        roles: RoleBindings,
        site: Option<(GoalId, MachineId, StateId)>,
        trigger: Option<DecisionTrigger>,
    ) -> Option<usize> {
        let (scope, choices) = (self.scope(roles), options.clone().map(|(.., choice)| choice));
        let mut weighing = Weighing::default();
        weighing.weigh(choices.clone(), &scope);
        let machine = site.map(|(_, machine, _)| self.program().machines.name(machine));
        let is_forced =
            |name: &Name| self.mind.forced.iter().any(|(of, option)| of.as_ref() == machine && option == name);
        let forced = options.clone().position(|(name, ..)| is_forced(name));
        let chosen = forced.or_else(|| weighing.draw(roll))?;
        let inputs = vars_of(choices.clone()).into_iter().map(|var| (var, scope.value(var))).collect();
        let weighed = options.zip(weighing.weights()).zip(weighing.chances());
        let options = weighed.map(|(((name, transition, _), &weight), chance)| Candidate {
            name: name.clone(),
            transition,
            weight,
            chance: chance.unwrap_or(0.0),
        });
        let decision = Decision {
            site,
            target: roles.target,
            trigger,
            inputs,
            options: options.collect(),
            roll,
            chosen,
            is_forced: forced.is_some(),
        };
        self.mind.forced.retain(|(of, option)| of.as_ref() != machine || *option != decision.options[chosen].name);
        self.probe_event(|mind_tick| {
            let breakdown =
                |choice| WeightBreakdown::of(choice, &mind_tick.scope(roles), &mind_tick.program().vocabulary);
            Some(ProbeEvent::Weighed(choices.map(breakdown).collect()))
        });
        self.record(TraceEntry::Decision(Box::new(decision)));
        Some(chosen)
    }

    fn follow_action_rule(&mut self, roles: RoleBindings, character: &CharacterDef) {
        let Some((rule, other)) = self.scope(roles).action_rule(character) else { return };
        self.probe_event(|mind_tick| {
            mind_tick.held(rule.condition.as_ref(), RoleBindings { other, ..roles }).map(ProbeEvent::Held)
        });
        self.record(TraceEntry::Rule { base: RuleBase::Action, file: rule.file.clone(), name: rule.name.clone() });
        let (goal_key, target) = (roles.goal_key, other.map(Party::Person).or(roles.target));
        self.begin(Activity { goal_key, target, achieves: rule.achieves, ..Activity::idle(rule.behaviour) }, false);
    }

    fn idle(&mut self, character: &CharacterDef, is_stopgap: bool) {
        self.mind.current = None;
        let (program, roll) = (self.program(), self.mind.rngs.idling.unit());
        let options = character.idle.iter().map(|idle| (&idle.name, None, &idle.choice));
        if let Some(drawn) = self.draw(options, roll, RoleBindings::default(), None, None) {
            self.begin(Activity { is_stopgap, ..Activity::idle(character.idle[drawn].behaviour) }, false);
        }
        if self.mind.activity.is_some() {
            return;
        }
        if is_stopgap && self.mind.active_goals.iter().any(|goal| goal.listens(program)) {
            // An idle behaviour that is blocked now may be open later.
            let pause_ends = (!character.idle.is_empty()).then(|| self.now() + TICKS_PER_SECOND);
            self.begin(Activity { is_stopgap, pause_ends, ..Activity::idle(program.waiting) }, false);
        } else {
            self.begin(Activity { is_stopgap, ..Activity::idle(program.fallback) }, false);
        }
    }

    /// The behaviour of the innermost transition is over. Runs its inner machine, or moves on to its state.
    pub(super) fn finish_transition(&mut self, goal_key: GoalKey) {
        let (program, now) = (self.program(), self.now());
        let Some(goal) = self.mind.active_goal_mut(goal_key) else { return };
        let Some(transition) = goal.frames.last().and_then(|frame| frame.transition(program)) else { return };
        let left = match transition.inner.and_then(|inner| MachineFrame::at_start(program, inner, now)) {
            Some(inner) => {
                goal.frames.push(inner);
                goal.fit_timers(program);
                None
            }
            None => goal.arrive(program, now),
        };
        self.note_arrival(goal_key, left);
        self.leave_ended_machines(goal_key);
    }

    /// Records the state that the innermost machine has come to, after each parent that `left` was not within.
    pub(super) fn note_arrival(&mut self, goal_key: GoalKey, left: Option<StateId>) {
        let Some(index) = self.mind.active_goals.iter().rposition(|goal| goal.goal_key == goal_key) else { return };
        let Some(&MachineFrame { machine: id, state, .. }) = self.mind.active_goals[index].frames.last() else {
            return;
        };
        let (machine, known) = (&self.program().machines[id], self.mind.journal.len());
        let is_new = |&each: &StateId| each == state || left.is_none_or(|left| !machine.is_within(left, each));
        self.mind.journal.extend(machine.lineage(state).take_while(is_new).map(|each| TraceEntry::Arrived(id, each)));
        self.mind.journal[known..].reverse();
        self.start_timers(index);
    }

    fn leave_ended_machines(&mut self, goal_key: GoalKey) {
        let (program, now) = (self.program(), self.now());
        while let Some(goal) = self.mind.active_goal_mut(goal_key)
            && goal.frames.last().is_some_and(|frame| program.machines[frame.machine].states[frame.state].is_end)
        {
            goal.frames.pop();
            if goal.frames.is_empty() {
                return self.end_goal(goal_key, GoalChange::Achieved);
            }
            goal.fit_timers(program);
            let left = goal.arrive(program, now);
            self.note_arrival(goal_key, left);
        }
    }
}
