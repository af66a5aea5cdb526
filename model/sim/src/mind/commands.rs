//! Direct control by a game's scripts and cutscenes. Rules go on meanwhile, and goals keep their events for later.

use mien_base::ids::{GoalId, Id, SenseId};
use mien_program::defs::{Dimension, FEELING_RANGE};

use super::game_state::GameState;
use super::goal_state::{Activity, GoalKey};
use super::mind_tick::MindTick;
use super::scope::RoleBindings;
use super::state::AttitudeOffset;
use crate::protocol::Party;
use crate::protocol::host_input::{Command, NamedParty};
use crate::trace::{GoalChange, ValueId, WriteSource};

impl MindTick<'_> {
    pub(super) fn obey_commands(&mut self) {
        let commands = self.mind.game.as_mut().map(|game| std::mem::take(&mut game.commands));
        commands.into_iter().flatten().for_each(|command| _ = self.obey(&command));
    }

    /// Gives nothing if the command names someone or something that is not there.
    fn obey(&mut self, command: &Command) -> Option<()> {
        let (scene, now) = (self.context.scene, self.now());
        let party = |named: &Option<NamedParty>| named.as_ref().map_or(Some(None), |it| scene.party(it).map(Some));
        let (program, words) = (&scene.program, &scene.program.vocabulary);
        match command {
            Command::Perform { behaviour, target } => {
                let (behaviour, target) = (program.behaviours.id(behaviour)?, party(target)?);
                self.set_aside();
                self.game().is_performing = true;
                self.mind.activity = Some(Activity::pending(Activity { target, ..Activity::idle(behaviour) }));
            }
            Command::TakeGoal { goal, target } => {
                let goal_key = GoalKey { goal: program.goals.id(goal)?, target: party(target)? };
                self.watch_view_for(goal_key.goal);
                if self.mind.active_goal(goal_key).is_none() {
                    self.take_up(goal_key, false);
                }
            }
            Command::DropGoal { goal } => {
                let goal = program.goals.id(goal)?;
                while let Some(held) = self.mind.active_goals.iter().find(|held| held.goal_key.goal == goal) {
                    self.end_goal(held.goal_key, GoalChange::Dropped);
                }
            }
            Command::Suspend => {
                if !self.is_under_control() {
                    self.set_aside();
                }
                self.game().is_suspended = true;
            }
            Command::Resume => {
                if std::mem::take(&mut self.game().is_suspended) && !self.game().is_performing {
                    self.mind.activity = None;
                }
            }
            Command::SetFeeling { pole, toward, value } => {
                let pole = words.pole(pole)?;
                let value = pole.oriented(*value).clamp(FEELING_RANGE[0], FEELING_RANGE[1]);
                let written = match pole.dimension {
                    Dimension::Mood(id) => {
                        self.mind.moods[id.index()].set(value, now);
                        ValueId::Mood(id)
                    }
                    Dimension::Attitude(id) => {
                        let toward = Party::Person(scene.people.id(toward.as_ref()?)?);
                        self.mind.attitude_offsets.insert((toward, id), AttitudeOffset { by: 0.0, since: now });
                        let by = value - self.scope(RoleBindings::default()).unclamped_attitude(id, toward);
                        self.mind.attitude_offsets.insert((toward, id), AttitudeOffset { by, since: now });
                        ValueId::Attitude(id, toward)
                    }
                    Dimension::Trait(_) => return None,
                };
                self.record_write(Some((written, None)), || WriteSource::Game);
            }
            Command::SetPairFact { fact, about, value } => {
                let (id, about) = (words.facts.id(fact)?, Party::Person(scene.people.id(about)?));
                match words.facts[id].clamped(*value) {
                    value if value == words.facts[id].default => self.mind.pair_facts.remove(&(about, id)),
                    value => self.mind.pair_facts.insert((about, id), value),
                };
                self.record_write(Some((ValueId::PairFact(id, about), None)), || WriteSource::Game);
            }
        }
        self.has_changed = true;
        Some(())
    }

    /// Goes on with what the game asks for. Returns true if that replaces this tick's decision.
    pub(super) fn follow_commands(&mut self) -> bool {
        if !self.is_under_control() {
            return false;
        }
        if self.game().is_performing {
            match self.mind.activity.take_if(|activity| activity.step == 0 && activity.is_pending()) {
                Some(activity) => self.begin(Activity { progress: None, ..activity }, false),
                None => self.advance_step(),
            }
            self.game().is_performing = self.mind.activity.is_some();
        }
        if self.game().is_suspended && self.mind.activity.is_none() {
            self.begin(Activity::idle(self.program().waiting), false);
        }
        let is_under_control = self.is_under_control();
        if is_under_control {
            self.settle_reactions();
        }
        is_under_control
    }

    fn is_under_control(&self) -> bool {
        self.mind.game.as_ref().is_some_and(|game| game.is_suspended || game.is_performing)
    }

    fn game(&mut self) -> &mut GameState {
        self.mind.game.get_or_insert_default()
    }

    /// Interrupts the behaviour under way, so that its goal can later go on with it.
    fn set_aside(&mut self) {
        let Some(mut activity) = self.mind.activity.take() else { return };
        // A step that has just ended must not be done again.
        if self.context.report.outcome(self.me).is_some() && activity.progress.is_none() {
            // A stand-in that fails is tried again.
            if self.end_step(&activity) {
                (activity.step, activity.pause_ends) = (activity.step + 1, None);
            }
        }
        self.note_interruption(activity);
    }

    fn watch_view_for(&mut self, goal: GoalId) {
        let program = self.program();
        let machines = program.goals[goal].machine.into_iter().flat_map(|outer| program.machines_within(outer));
        let mut awaited = machines.flat_map(|id| &program.machines[id].awaited);
        if awaited.any(|event| program.vocabulary.senses[SenseId::VIEW].contains(event)) {
            (self.game().watches_view, self.mind.has_view_rules) = (true, true);
        }
    }
}
