use mien_base::ids::Name;
use smallvec::SmallVec;

use crate::mind::state::{ActiveGoal, Activity, GoalKey, MachineFrame, Mind};
use crate::saved::{SavedActivity, SavedGoal, SavedGoalKey, SavedMind};
use crate::scene::Scene;

impl Mind {
    pub(super) fn restore_goals(&mut self, saved: &SavedMind, scene: &Scene) {
        let program = &scene.program;
        self.activity = saved.activity.as_ref().and_then(|activity| Activity::restored(activity, scene));
        let frame = |(machine, state, taking): &(Name, Name, Option<Name>)| {
            let id = program.machines.id(machine)?;
            let taking = taking.as_ref().and_then(|name| program.machines[id].transitions.id(name));
            Some(MachineFrame { machine: id, state: program.machines[id].states.id(state)?, taking })
        };
        for goal in &saved.goals {
            let Some(goal_key) = GoalKey::restored(&goal.goal_key, scene) else { continue };
            let active_goal = ActiveGoal {
                goal_key,
                since: goal.since,
                is_standing: goal.is_standing,
                has_begun: goal.has_begun,
                frames: SmallVec::new(),
                resume_step: goal.resume_step as usize,
                resume_ticks: goal.resume_ticks,
                facts: program.vocabulary.facts.known(&goal.facts).map(|(id, &value)| (id, value)).collect(),
            };
            self.resume(active_goal, goal.machines.iter().map(frame).collect(), scene);
        }
        let current = saved.current.as_ref().and_then(|goal_key| GoalKey::restored(goal_key, scene));
        self.current = current.filter(|&goal_key| self.active_goal(goal_key).is_some());
        self.barred_until.extend(
            saved
                .barred_until
                .iter()
                .filter_map(|(goal_key, until)| Some((GoalKey::restored(goal_key, scene)?, *until))),
        );
    }
}

impl GoalKey {
    pub(super) fn saved(self, scene: &Scene) -> SavedGoalKey {
        SavedGoalKey {
            goal: scene.program.goals.name(self.goal).clone(),
            target: self.target.map(|party| scene.named(party)),
        }
    }

    fn restored(saved: &SavedGoalKey, scene: &Scene) -> Option<Self> {
        Some(Self {
            goal: scene.program.goals.id(&saved.goal)?,
            target: if_any(&saved.target, |party| scene.party(party))?,
        })
    }
}

impl ActiveGoal {
    pub(super) fn saved(&self, scene: &Scene) -> SavedGoal {
        let (machines, facts) = (&scene.program.machines, &scene.program.vocabulary.facts);
        let frame = |&MachineFrame { machine: id, state, taking }: &MachineFrame| {
            let taking = taking.map(|taking| machines[id].transitions.name(taking).clone());
            (machines.name(id).clone(), machines[id].states.name(state).clone(), taking)
        };
        SavedGoal {
            goal_key: self.goal_key.saved(scene),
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
    pub(super) fn saved(self, scene: &Scene) -> SavedActivity {
        let Self { behaviour, step, pause_ends, target, goal_key, achieves, is_abandoned, is_stopgap } = self;
        SavedActivity {
            behaviour: scene.program.behaviours.name(behaviour).clone(),
            step: step as u32,
            target: target.map(|party| scene.named(party)),
            goal_key: goal_key.map(|goal_key| goal_key.saved(scene)),
            pause_ends,
            achieves,
            is_abandoned,
            is_stopgap,
        }
    }

    fn restored(saved: &SavedActivity, scene: &Scene) -> Option<Self> {
        let &SavedActivity { step, pause_ends, achieves, is_abandoned, is_stopgap, .. } = saved;
        Some(Self {
            behaviour: scene.program.behaviours.id(&saved.behaviour)?,
            step: step as usize,
            target: if_any(&saved.target, |party| scene.party(party))?,
            goal_key: if_any(&saved.goal_key, |goal_key| GoalKey::restored(goal_key, scene))?,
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
