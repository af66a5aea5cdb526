//! Draws a goal, then a transition, or else an idle behaviour.

use super::Turn;
use super::state::{Activity, Aim, Frame, Pursuit};
use super::viewpoint::Roles;
use crate::exchange::{Outcome, Party};
use crate::expr::Scope;
use crate::ids::{GoalId, MachineId, Name, StateId, TransitionId};
use crate::machine::{Choice, Weighing, vars_of};
use crate::program::Character;
use crate::random::Stream;
use crate::time::{TICKS_PER_SECOND, Tick};
use crate::trace::{Aside, Base, Breakdown, Candidate, Decision, Entry, GoalChange};

/// How many moves that take no time a character makes in one tick, before it idles instead.
const INSTANT_MOVES: usize = 16;
/// How often an idle character checks whether a blocked goal can now proceed.
const RETRY_EVERY: Tick = TICKS_PER_SECOND / 2;

impl Turn<'_> {
    pub(super) fn decide(&mut self, character: &Character, has_noticed: bool) {
        if let Some(outcome) =
            self.around.percept(self.me).outcome.or_else(|| self.is_left_alone().then_some(Outcome::Done))
        {
            self.conclude_step(outcome);
        }
        if let Some(activity) = self.mind.activity {
            let is_waiting = activity.is_stopgap
                && !self.mind.pursuits.is_empty()
                && self.around.report.tick.is_multiple_of(RETRY_EVERY);
            let may_change =
                self.mind.is_alerted || activity.is_abandoned || is_waiting || has_noticed && activity.aim.is_none();
            if !(may_change && self.program().behaviours[activity.behaviour].is_interruptible) {
                return;
            }
            self.reconsider(character);
        }
        for _ in 0..INSTANT_MOVES {
            if self.mind.activity.is_some() {
                return;
            }
            let Some(aim) = self.draw_goal(character) else { return self.idle(character, true) };
            self.pursue(aim, character);
        }
        if self.mind.activity.is_none() {
            self.idle(character, false);
        }
    }

    /// Redraws the goal after an event, and interrupts the current behaviour if another goal wins.
    fn reconsider(&mut self, character: &Character) {
        let drawn = self.draw_goal(character);
        let must_stop = |activity: &mut Activity| activity.is_abandoned || drawn.is_some() && drawn != activity.aim;
        let Some(activity) = self.mind.activity.take_if(must_stop) else { return };
        if let Some(pursuit) = activity.aim.and_then(|aim| self.mind.pursuit_mut(aim)) {
            pursuit.resume_step = activity.step;
            pursuit.resume_ticks = activity.pause_ends.map(|end| end.saturating_sub(self.around.report.tick));
        }
        drawn.into_iter().for_each(|aim| self.pursue(aim, character));
    }

    fn draw_goal(&mut self, character: &Character) -> Option<Aim> {
        self.mind.is_alerted = false;
        self.drop_unwanted_goals();
        let weighing = self.scope(Roles::default()).weigh_goals(character);
        let roll = weighing.has_enabled().then(|| self.mind.streams.goals.unit());
        let drawn = roll.and_then(|roll| weighing.draw(roll));
        self.tell_goal_draw(character, &weighing, roll, drawn);
        let drawn = drawn?;
        let aim = self.mind.pursuits[drawn].aim;
        if self.mind.current.replace(aim) != Some(aim) {
            let chance = weighing.chances().nth(drawn).flatten().unwrap_or_default();
            self.record(Entry::Goal { goal: aim.goal, target: aim.target, change: GoalChange::Chosen { chance } });
        }
        Some(aim)
    }

    fn pursue(&mut self, aim: Aim, character: &Character) {
        let Some(pursuit) = self.mind.pursuit_mut(aim) else { return };
        pursuit.has_begun = true;
        let (resume_step, resume_ticks) = (std::mem::take(&mut pursuit.resume_step), pursuit.resume_ticks.take());
        let Some(frame) = pursuit.frames.last().copied() else { return self.follow_action_rule(aim, character) };
        let machine = &self.program().machines[frame.machine];
        if machine.states[frame.state].is_end {
            return self.leave_ended_machines(aim);
        }
        // An interrupted transition is not redrawn, which would skew the odds.
        let resumed =
            frame.taking.filter(|&id| machine.transitions[id].choice.is_enabled(&self.scope(Roles::pursuing(aim))));
        let Some(taken) = resumed.or_else(|| self.draw_transition(aim, frame)) else { return };
        if let Some(frame) = self.mind.pursuit_mut(aim).and_then(|pursuit| pursuit.frames.last_mut()) {
            frame.taking = Some(taken);
        }
        match machine.transitions[taken].behaviour {
            Some(behaviour) => {
                let (step, left) = if resumed.is_some() { (resume_step, resume_ticks) } else { (0, None) };
                let pause_ends = left.map(|ticks| self.around.report.tick.saturating_add(ticks));
                self.begin(
                    Activity { step, pause_ends, aim: Some(aim), target: aim.target, ..Activity::idle(behaviour) },
                    resumed.is_some(),
                );
            }
            None => self.finish_transition(aim),
        }
    }

    fn draw_transition(&mut self, aim: Aim, frame: Frame) -> Option<TransitionId> {
        let (scene, me) = (self.around.scene, self.me);
        let (machines, machine) = (&scene.program.machines, &scene.program.machines[frame.machine]);
        let own_stream = || Stream::new(scene.luck, &[scene.people.name(me), "machine", machines.name(frame.machine)]);
        let roll = self.mind.streams.machines.entry(frame.machine).or_insert_with(own_stream).unit();
        let exits = &machine.states[frame.state].exits;
        let options = exits.iter().map(|&exit| (machine.transitions.name(exit), &machine.transitions[exit].choice));
        self.draw(options, roll, Roles::pursuing(aim), Some((aim.goal, frame.machine, frame.state)))
            .map(|drawn| exits[drawn])
    }

    /// Draws one of `options`, and records the draw with all that went into it.
    fn draw<'o>(
        &mut self,
        options: impl Iterator<Item = (&'o Name, &'o Choice)> + Clone,
        roll: f64,
        roles: Roles,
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
        self.aside(|turn| {
            let breakdown = |choice| Breakdown::of(choice, &turn.scope(roles), &turn.program().vocabulary);
            Some(Aside::Weighed(choices.map(breakdown).collect()))
        });
        self.record(Entry::Decision(Box::new(decision)));
        Some(chosen)
    }

    fn follow_action_rule(&mut self, aim: Aim, character: &Character) {
        let Some((rule, other)) = self.scope(Roles::pursuing(aim)).action_rule(character) else { return };
        self.aside(|turn| turn.held(rule.condition.as_ref(), Roles { other, ..Roles::pursuing(aim) }).map(Aside::Held));
        self.record(Entry::Rule { base: Base::Action, file: rule.file.clone(), name: rule.name.clone() });
        let target = other.map(Party::Person).or(aim.target);
        self.begin(
            Activity { aim: Some(aim), target, achieves: rule.achieves, ..Activity::idle(rule.behaviour) },
            false,
        );
    }

    fn idle(&mut self, character: &Character, is_stopgap: bool) {
        self.mind.current = None;
        let roll = self.mind.streams.idling.unit();
        if let Some(drawn) =
            self.draw(character.idle.iter().map(|idle| (&idle.name, &idle.choice)), roll, Roles::default(), None)
        {
            self.begin(Activity { is_stopgap, ..Activity::idle(character.idle[drawn].behaviour) }, false);
        }
        if self.mind.activity.is_none() {
            self.begin(Activity { is_stopgap, ..Activity::idle(self.program().fallback) }, false);
        }
    }

    /// The behaviour of the innermost transition is over. Runs its inner machine, or moves on to its state.
    pub(super) fn finish_transition(&mut self, aim: Aim) {
        let program = self.program();
        let Some(frames) = self.mind.pursuit_mut(aim).map(|pursuit| &mut pursuit.frames) else { return };
        let Some(frame) = frames.last_mut() else { return };
        let Some(transition) = frame.taking.map(|id| &program.machines[frame.machine].transitions[id]) else { return };
        match transition.inner.and_then(|inner| Frame::at_start(program, inner)) {
            Some(inner) => frames.push(inner),
            None => frame.arrive(program),
        }
        self.record_arrival(aim);
        self.leave_ended_machines(aim);
    }

    pub(super) fn record_arrival(&mut self, aim: Aim) {
        if let Some(frame) = self.mind.pursuit(aim).and_then(|pursuit| pursuit.frames.last()) {
            self.record(Entry::Arrived(frame.machine, frame.state));
        }
    }

    fn leave_ended_machines(&mut self, aim: Aim) {
        let program = self.program();
        let Some(Pursuit { frames, .. }) = self.mind.pursuits.iter_mut().find(|pursuit| pursuit.aim == aim) else {
            return;
        };
        while frames.last().is_some_and(|frame| program.machines[frame.machine].states[frame.state].is_end) {
            frames.pop();
            match frames.last_mut() {
                Some(outer) => {
                    outer.arrive(program);
                    let arrival = Entry::Arrived(outer.machine, outer.state);
                    self.mind.journal.push(arrival);
                }
                None => return self.end_goal(aim, GoalChange::Achieved),
            }
        }
    }
}
