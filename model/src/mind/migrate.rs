//! Carries the minds across a reload.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Minds;
use super::face::Face;
use super::state::{Activity, Aim, Frame, Mind, Pursuit, Streams};
use crate::exchange::Sighting;
use crate::ids::{FactId, GoalId, Id, PersonId};
use crate::program::Program;
use crate::scene::{Migration, Scene};
use crate::trace::{Entry, GoalChange};

type Frames = SmallVec<[Frame; 1]>;

impl Minds {
    /// `scene` must be the migration's new scene.
    pub fn migrate(&mut self, scene: Arc<Scene>, migration: &Migration<'_>) {
        let at_old_start = Self::new(self.scene.clone());
        let mut fresh = Self::under(self.controls.migrated(scene, migration));
        carry_facts(&self.world_facts, &at_old_start.world_facts, &mut fresh.world_facts, migration);
        for (old, new) in migration.people.pairs() {
            let mind = &mut fresh.minds[new.index()];
            mind.manner.inherit(&self.minds[old.index()].manner, [old, new], migration);
            mind.inherit(&self.minds[old.index()], &at_old_start.minds[old.index()], new, migration);
            fresh.faces[new.index()] = Face::of(mind, migration.new.controller(new));
            fresh.intents[new.index()] = mind.first_intent();
        }
        fresh.hold_facts();
        fresh.conversations = self.conversations.migrated(migration);
        fresh.conversations.show(&mut fresh.faces);
        *self = fresh;
    }

    /// The goals that reloads since the last tick have sent back to their start.
    pub fn restarted(&self) -> impl Iterator<Item = (PersonId, GoalId)> {
        self.scene.people.ids().zip(&self.minds).flat_map(|(person, mind)| {
            mind.journal.iter().filter_map(move |entry| match entry {
                Entry::Goal { goal, change: GoalChange::Restarted, .. } => Some((person, *goal)),
                _ => None,
            })
        })
    }
}

/// A fact keeps its current value, unless the reload changed its starting value.
fn carry_facts(running: &[f64], old_start: &[f64], fresh: &mut [f64], migration: &Migration<'_>) {
    for (old, new) in migration.facts.pairs() {
        if fresh[new.index()] == old_start[old.index()] {
            fresh[new.index()] = migration.new.program.vocabulary.facts[new].clamped(running[old.index()]);
        }
    }
}

/// The fact's range may have narrowed.
fn carried_fact(old: FactId, value: f64, migration: &Migration<'_>) -> Option<(FactId, f64)> {
    let new = migration.facts.get(old)?;
    Some((new, migration.new.program.vocabulary.facts[new].clamped(value)))
}

impl Mind {
    fn inherit(&mut self, old: &Mind, old_start: &Mind, me: PersonId, migration: &Migration<'_>) {
        let unedited = migration
            .traits
            .pairs()
            .filter(|&(was, now)| old_start.own_personality.get(was) == self.own_personality.get(now));
        self.own_personality =
            self.own_personality.clone().with(unedited.map(|(was, now)| (now, old.own_personality.get(was))));
        self.restack(migration.new, me);
        migration.moods.carry(old.moods.iter().copied(), &mut self.moods);
        carry_facts(&old.facts, &old_start.facts, &mut self.facts, migration);
        let stirred = old.stirred.iter();
        self.stirred = stirred
            .filter_map(|(&(party, id), &by)| Some(((migration.party(party)?, migration.attitudes.get(id)?), by)))
            .collect();
        let pairs = old.pair_facts.iter();
        self.pair_facts = pairs
            .filter_map(|(&(party, id), &value)| {
                let (id, value) = carried_fact(id, value, migration)?;
                Some(((migration.party(party)?, id), value))
            })
            .collect();
        self.barred_until =
            old.barred_until.iter().filter_map(|(aim, &until)| Some((aim.migrated(migration)?, until))).collect();
        self.sighted = old.sighted.iter().filter_map(|sighting| migrated_sighting(*sighting, migration)).collect();
        self.sighted.sort_by_key(|sighting| sighting.person);
        let machines =
            old.streams.machines.iter().filter_map(|(&id, stream)| Some((migration.machines.get(id)?, stream.clone())));
        self.streams = Streams { machines: machines.collect(), ..old.streams.clone() };
        self.firing.clone_from(&old.firing);
        self.forced.clone_from(&old.forced);
        self.is_alerted = old.is_alerted;
        self.looks = old.looks;
        self.duty = old.duty;
        // While a run is paused, the entries from an earlier reload are still waiting to be reported.
        self.journal.extend(old.journal.iter().filter_map(|entry| {
            let &Entry::Goal { goal, target, change } = entry else { return None };
            let Aim { goal, target } = Aim { goal, target }.migrated(migration)?;
            Some(Entry::Goal { goal, target, change })
        }));
        self.inherit_goals(old, me, migration);
    }

    fn inherit_goals(&mut self, old: &Mind, me: PersonId, migration: &Migration<'_>) {
        self.activity = old.activity.and_then(|activity| {
            let (behaviour, target) =
                (migration.behaviours.get(activity.behaviour)?, migration.target(activity.target)?);
            let aim = activity.aim.map_or(Some(None), |aim| aim.migrated(migration).map(Some))?;
            Some(Activity { behaviour, target, aim, ..activity })
        });
        let frame = |old: &Frame| {
            Some(Frame {
                machine: migration.machines.get(old.machine)?,
                state: migration.states(old.machine).get(old.state)?,
                taking: old.taking.and_then(|id| migration.transitions(old.machine).get(id)),
            })
        };
        for pursuit in &old.pursuits {
            let Some(aim) = pursuit.aim.migrated(migration) else { continue };
            let facts = pursuit.facts.iter().filter_map(|&(id, value)| carried_fact(id, value, migration));
            let carried = Pursuit { aim, frames: SmallVec::new(), facts: facts.collect(), ..*pursuit };
            self.resume(carried, pursuit.frames.iter().map(frame).collect(), migration.new, me);
        }
        self.current = old.current.and_then(|aim| aim.migrated(migration)).filter(|&aim| self.pursuit(aim).is_some());
    }

    /// Resumes a goal from another version of the project. `frames` is `None` if one of its machines or states is gone.
    pub(super) fn resume(&mut self, pursuit: Pursuit, frames: Option<Frames>, scene: &Scene, me: PersonId) {
        let (aim, standing) = (pursuit.aim, scene.character(me).map_or(&[][..], |character| &character.standing_goals));
        let frames = frames.and_then(|frames| fitted(frames, aim.goal, &scene.program));
        let is_under_way =
            frames.as_ref().is_some_and(|frames| frames.last().is_none_or(|frame| frame.taking.is_some()));
        let is_wanted = !pursuit.is_standing || standing.contains(&aim.goal);
        self.activity.take_if(|activity| activity.aim == Some(aim) && !(is_under_way && is_wanted));
        match frames {
            _ if !is_wanted => {}
            Some(frames) => self.pursuits.push(Pursuit { frames, ..pursuit }),
            None => {
                self.pursuits.push(Pursuit::new(&scene.program, aim, pursuit.since, pursuit.is_standing));
                self.journal.push(Entry::Goal { goal: aim.goal, target: aim.target, change: GoalChange::Restarted });
            }
        }
    }
}

impl Aim {
    fn migrated(self, migration: &Migration<'_>) -> Option<Self> {
        Some(Self { goal: migration.goals.get(self.goal)?, target: migration.target(self.target)? })
    }
}

/// Checks a goal's frames against the new program. `None` if the goal must restart because its machines have changed.
fn fitted(mut frames: Frames, goal: GoalId, program: &Program) -> Option<Frames> {
    let mut expected = program.goals[goal].machine.filter(|&machine| program.machines[machine].start.is_some());
    if frames.is_empty() {
        return expected.is_none().then_some(frames);
    }
    for frame in &mut frames {
        let transitions = &program.machines[expected.filter(|&machine| machine == frame.machine)?].transitions;
        frame.taking = frame.taking.filter(|&id| transitions[id].from == frame.state);
        expected = frame.taking.and_then(|id| transitions[id].inner);
    }
    Some(frames)
}

fn migrated_sighting(old: Sighting, migration: &Migration<'_>) -> Option<Sighting> {
    let senses =
        migration.senses.pairs().filter(|&(was, _)| old.by(was)).fold(0, |senses, (_, now)| senses | 1 << now.0);
    Some(Sighting { person: migration.people.get(old.person)?, senses })
}
