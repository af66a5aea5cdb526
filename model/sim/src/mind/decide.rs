//! Draws a goal, then a transition, or else an idle behaviour.

use mien_base::ids::{GoalId, MachineId, Name, StateId, TransitionId};
use mien_base::random::Rng;
use mien_base::time::{TICKS_PER_SECOND, Tick};
use mien_program::defs::CharacterDef;
use mien_program::defs::expr::Scope;
use mien_program::defs::machine::{Weighing, WeightedChoice, vars_of};

use super::mind_tick::MindTick;
use super::scope::RoleBindings;
use super::state::{ActiveGoal, Activity, GoalKey, MachineFrame};
use crate::protocol::{OrderOutcome, Party};
use crate::trace::{Candidate, Decision, GoalChange, ProbeEvent, RuleBase, TraceEntry, WeightBreakdown};

/// How many moves that take no time a character makes in one tick, before it idles instead.
pub const INSTANT_MOVES: usize = 16;
/// How often an idle character checks whether a blocked goal can now proceed.
const RETRY_EVERY: Tick = TICKS_PER_SECOND / 2;

impl MindTick<'_> {
    pub(super) fn decide(&mut self, character: &CharacterDef, has_noticed: bool) {
        self.outcome().into_iter().for_each(|outcome| self.conclude_step(outcome));
        if let Some(activity) = self.mind.activity {
            let may_change = self.mind.is_alerted
                || activity.is_abandoned
                || self.is_waiting(activity) && self.is_due(RETRY_EVERY)
                || has_noticed && activity.goal_key.is_none();
            if !(may_change && self.program().behaviours[activity.behaviour].is_interruptible) {
                return;
            }
            self.reconsider(character);
        }
        for _ in 0..INSTANT_MOVES {
            if self.mind.activity.is_some() {
                return;
            }
            let Some(goal_key) = self.draw_goal(character) else { return self.idle(character, true) };
            self.pursue(goal_key, character);
        }
        if self.mind.activity.is_none() {
            self.idle(character, false);
        }
    }

    /// How the step under way has ended, if it has.
    pub(super) fn outcome(&self) -> Option<OrderOutcome> {
        self.context.report.outcome(self.me).or_else(|| self.is_left_alone().then_some(OrderOutcome::Done))
    }

    /// Whether the character idles only because no goal can proceed.
    fn is_waiting(&self, activity: Activity) -> bool {
        activity.is_stopgap && !self.mind.active_goals.is_empty()
    }

    /// Wakes the mind for the next decision that nothing in a report would bring about.
    pub(super) fn set_decision_timer(&mut self) {
        let now = self.now();
        let Some(activity) = self.mind.activity else { return self.wake_at(now + 1) };
        if self.mind.is_alerted || activity.is_abandoned {
            if self.program().behaviours[activity.behaviour].is_interruptible {
                self.wake_at(now + 1);
            }
        } else if self.is_waiting(activity) {
            self.wake_at(self.schedule.phase.next_due(now, RETRY_EVERY));
        }
        self.left_alone_at().into_iter().for_each(|tick| self.wake_at(tick));
    }

    /// Redraws the goal after an event, and interrupts the current behaviour if another goal wins.
    fn reconsider(&mut self, character: &CharacterDef) {
        let drawn = self.draw_goal(character);
        let must_stop =
            |activity: &mut Activity| activity.is_abandoned || drawn.is_some() && drawn != activity.goal_key;
        let Some(activity) = self.mind.activity.take_if(must_stop) else { return };
        if let Some(active_goal) = activity.goal_key.and_then(|goal_key| self.mind.active_goal_mut(goal_key)) {
            active_goal.resume_step = activity.step;
            active_goal.resume_ticks = activity.pause_ends.map(|end| end.saturating_sub(self.context.report.tick));
        }
        drawn.into_iter().for_each(|goal_key| self.pursue(goal_key, character));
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
        let Some(frame) = active_goal.frames.last().copied() else {
            return self.follow_action_rule(goal_key, character);
        };
        let machine = &self.program().machines[frame.machine];
        if machine.states[frame.state].is_end {
            return self.leave_ended_machines(goal_key);
        }
        // An interrupted transition is not redrawn, which would skew the odds.
        let resumed = frame
            .taking
            .filter(|&id| machine.transitions[id].choice.is_enabled(&self.scope(RoleBindings::pursuing(goal_key))));
        let Some(taken) = resumed.or_else(|| self.draw_transition(goal_key, frame)) else { return };
        if let Some(frame) = self.mind.active_goal_mut(goal_key).and_then(|active_goal| active_goal.frames.last_mut()) {
            frame.taking = Some(taken);
        }
        match machine.transitions[taken].behaviour {
            Some(behaviour) => {
                let (step, left) = if resumed.is_some() { (resume_step, resume_ticks) } else { (0, None) };
                let pause_ends = left.map(|ticks| self.context.report.tick.saturating_add(ticks));
                self.begin(
                    Activity {
                        step,
                        pause_ends,
                        goal_key: Some(goal_key),
                        target: goal_key.target,
                        ..Activity::idle(behaviour)
                    },
                    resumed.is_some(),
                );
            }
            None => self.finish_transition(goal_key),
        }
    }

    fn draw_transition(&mut self, goal_key: GoalKey, frame: MachineFrame) -> Option<TransitionId> {
        let (scene, me) = (self.context.scene, self.me);
        let (machines, machine) = (&scene.program.machines, &scene.program.machines[frame.machine]);
        let own_rng = || Rng::new(scene.run_seed, &[scene.people.name(me), "machine", machines.name(frame.machine)]);
        let roll = self.mind.rngs.machines.entry(frame.machine).or_insert_with(own_rng).unit();
        let exits = &machine.states[frame.state].exits;
        let options = exits.iter().map(|&exit| (machine.transitions.name(exit), &machine.transitions[exit].choice));
        self.draw(options, roll, RoleBindings::pursuing(goal_key), Some((goal_key.goal, frame.machine, frame.state)))
            .map(|drawn| exits[drawn])
    }

    /// Draws one of `options`, and records the draw with all that went into it.
    fn draw<'o>(
        &mut self,
        options: impl Iterator<Item = (&'o Name, &'o WeightedChoice)> + Clone,
        roll: f64,
        roles: RoleBindings,
        site: Option<(GoalId, MachineId, StateId)>,
    ) -> Option<usize> {
        let (scope, choices) = (self.scope(roles), options.clone().map(|(_, choice)| choice));
        let mut weighing = Weighing::default();
        weighing.weigh(choices.clone(), &scope);
        let machine = site.map(|(_, machine, _)| self.program().machines.name(machine));
        let is_forced =
            |name: &Name| self.mind.forced.iter().any(|(of, option)| of.as_ref() == machine && option == name);
        let forced = options.clone().position(|(name, _)| is_forced(name));
        let chosen = forced.or_else(|| weighing.draw(roll))?;
        let inputs = vars_of(choices.clone()).into_iter().map(|var| (var, scope.value(var))).collect();
        let weighed = options.zip(weighing.weights()).zip(weighing.chances());
        let options = weighed.map(|(((name, _), &weight), chance)| Candidate {
            name: name.clone(),
            weight,
            chance: chance.unwrap_or(0.0),
        });
        let decision = Decision {
            site,
            target: roles.target,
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

    fn follow_action_rule(&mut self, goal_key: GoalKey, character: &CharacterDef) {
        let Some((rule, other)) = self.scope(RoleBindings::pursuing(goal_key)).action_rule(character) else { return };
        self.probe_event(|mind_tick| {
            mind_tick
                .held(rule.condition.as_ref(), RoleBindings { other, ..RoleBindings::pursuing(goal_key) })
                .map(ProbeEvent::Held)
        });
        self.record(TraceEntry::Rule { base: RuleBase::Action, file: rule.file.clone(), name: rule.name.clone() });
        let target = other.map(Party::Person).or(goal_key.target);
        self.begin(
            Activity { goal_key: Some(goal_key), target, achieves: rule.achieves, ..Activity::idle(rule.behaviour) },
            false,
        );
    }

    fn idle(&mut self, character: &CharacterDef, is_stopgap: bool) {
        self.mind.current = None;
        let roll = self.mind.rngs.idling.unit();
        if let Some(drawn) =
            self.draw(character.idle.iter().map(|idle| (&idle.name, &idle.choice)), roll, RoleBindings::default(), None)
        {
            self.begin(Activity { is_stopgap, ..Activity::idle(character.idle[drawn].behaviour) }, false);
        }
        if self.mind.activity.is_none() {
            self.begin(Activity { is_stopgap, ..Activity::idle(self.program().fallback) }, false);
        }
    }

    /// The behaviour of the innermost transition is over. Runs its inner machine, or moves on to its state.
    pub(super) fn finish_transition(&mut self, goal_key: GoalKey) {
        let program = self.program();
        let Some(frames) = self.mind.active_goal_mut(goal_key).map(|active_goal| &mut active_goal.frames) else {
            return;
        };
        let Some(frame) = frames.last_mut() else { return };
        let Some(transition) = frame.taking.map(|id| &program.machines[frame.machine].transitions[id]) else { return };
        match transition.inner.and_then(|inner| MachineFrame::at_start(program, inner)) {
            Some(inner) => frames.push(inner),
            None => frame.arrive(program),
        }
        self.record_arrival(goal_key);
        self.leave_ended_machines(goal_key);
    }

    pub(super) fn record_arrival(&mut self, goal_key: GoalKey) {
        if let Some(frame) = self.mind.active_goal(goal_key).and_then(|active_goal| active_goal.frames.last()) {
            self.record(TraceEntry::Arrived(frame.machine, frame.state));
        }
    }

    fn leave_ended_machines(&mut self, goal_key: GoalKey) {
        let program = self.program();
        let Some(ActiveGoal { frames, .. }) =
            self.mind.active_goals.iter_mut().find(|active_goal| active_goal.goal_key == goal_key)
        else {
            return;
        };
        while frames.last().is_some_and(|frame| program.machines[frame.machine].states[frame.state].is_end) {
            frames.pop();
            match frames.last_mut() {
                Some(outer) => {
                    outer.arrive(program);
                    let arrival = TraceEntry::Arrived(outer.machine, outer.state);
                    self.mind.journal.push(arrival);
                }
                None => return self.end_goal(goal_key, GoalChange::Achieved),
            }
        }
    }
}
