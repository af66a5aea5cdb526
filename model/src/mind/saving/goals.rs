use smallvec::SmallVec;

use crate::ids::{Name, PersonId};
use crate::mind::state::{Activity, Aim, Frame, Mind, Pursuit};
use crate::saved;
use crate::scene::Scene;

impl Mind {
    pub(super) fn restore_goals(&mut self, saved: &saved::Mind, scene: &Scene, me: PersonId) {
        let program = &scene.program;
        self.activity = saved.activity.as_ref().and_then(|activity| Activity::restored(activity, scene));
        let frame = |(machine, state, taking): &(Name, Name, Option<Name>)| {
            let id = program.machines.id(machine)?;
            let taking = taking.as_ref().and_then(|name| program.machines[id].transitions.id(name));
            Some(Frame { machine: id, state: program.machines[id].states.id(state)?, taking })
        };
        for goal in &saved.goals {
            let Some(aim) = Aim::restored(&goal.aim, scene) else { continue };
            let pursuit = Pursuit {
                aim,
                since: goal.since,
                is_standing: goal.is_standing,
                has_begun: goal.has_begun,
                frames: SmallVec::new(),
                resume_step: goal.resume_step as usize,
                resume_ticks: goal.resume_ticks,
                facts: program.vocabulary.facts.known(&goal.facts).map(|(id, &value)| (id, value)).collect(),
            };
            self.resume(pursuit, goal.machines.iter().map(frame).collect(), scene, me);
        }
        let current = saved.current.as_ref().and_then(|aim| Aim::restored(aim, scene));
        self.current = current.filter(|&aim| self.pursuit(aim).is_some());
        self.barred_until
            .extend(saved.barred_until.iter().filter_map(|(aim, until)| Some((Aim::restored(aim, scene)?, *until))));
    }
}

impl Aim {
    pub(super) fn saved(self, scene: &Scene) -> saved::Aim {
        saved::Aim {
            goal: scene.program.goals.name(self.goal).clone(),
            target: self.target.map(|party| scene.named(party)),
        }
    }

    fn restored(saved: &saved::Aim, scene: &Scene) -> Option<Self> {
        Some(Self {
            goal: scene.program.goals.id(&saved.goal)?,
            target: if_any(&saved.target, |party| scene.party(party))?,
        })
    }
}

impl Pursuit {
    pub(super) fn saved(&self, scene: &Scene) -> saved::Goal {
        let (machines, facts) = (&scene.program.machines, &scene.program.vocabulary.facts);
        let frame = |&Frame { machine: id, state, taking }: &Frame| {
            let taking = taking.map(|taking| machines[id].transitions.name(taking).clone());
            (machines.name(id).clone(), machines[id].states.name(state).clone(), taking)
        };
        saved::Goal {
            aim: self.aim.saved(scene),
            since: self.since,
            is_standing: self.is_standing,
            has_begun: self.has_begun,
            machines: self.frames.iter().map(frame).collect(),
            resume_step: self.resume_step as u32,
            resume_ticks: self.resume_ticks,
            facts: self.facts.iter().map(|&(id, value)| (facts.name(id).clone(), value)).collect(),
        }
    }
}

impl Activity {
    pub(super) fn saved(self, scene: &Scene) -> saved::Activity {
        let Self { behaviour, step, pause_ends, target, aim, achieves, is_abandoned, is_stopgap } = self;
        saved::Activity {
            behaviour: scene.program.behaviours.name(behaviour).clone(),
            step: step as u32,
            target: target.map(|party| scene.named(party)),
            aim: aim.map(|aim| aim.saved(scene)),
            pause_ends,
            achieves,
            is_abandoned,
            is_stopgap,
        }
    }

    fn restored(saved: &saved::Activity, scene: &Scene) -> Option<Self> {
        let &saved::Activity { step, pause_ends, achieves, is_abandoned, is_stopgap, .. } = saved;
        Some(Self {
            behaviour: scene.program.behaviours.id(&saved.behaviour)?,
            step: step as usize,
            target: if_any(&saved.target, |party| scene.party(party))?,
            aim: if_any(&saved.aim, |aim| Aim::restored(aim, scene))?,
            pause_ends,
            achieves,
            is_abandoned,
            is_stopgap,
        })
    }
}

/// Looks up an optional name. `None` means that it no longer exists, and `Some(None)` that there was no name.
pub(super) fn if_any<S, T>(saved: &Option<S>, find: impl FnOnce(&S) -> Option<T>) -> Option<Option<T>> {
    saved.as_ref().map_or(Some(None), |saved| find(saved).map(Some))
}
