//! A read-only view of one mind. It draws no random numbers, so inspecting never changes a run.

use glam::DVec2;
use mien_base::ids::{AttitudeId, BehaviourId, FactId, GoalId, Id, MachineId, Name, PersonId, StateId};
use mien_base::time::Tick;
use mien_program::defs::Area;
use mien_program::defs::body::AnimationState;
use mien_program::defs::controller::Signals;
use mien_program::defs::expr::{ExprRole, Scope, Var};
use mien_program::defs::personality::Personality;
use mien_program::defs::profile::ProfileStack;
use mien_program::files::format::FactScope;

use super::Minds;
use super::goal_state::ActiveGoal;
use super::schedule::Schedule;
use super::scope::{EvalScope, RoleBindings, TickContext};
use crate::protocol::{Party, SenseCone, WorldReport};

#[derive(Clone, Debug)]
pub struct MindView {
    pub person: PersonId,
    /// The last tick in which the mind was awake.
    pub thought_at: Tick,
    /// The effective traits, after profiles and controls.
    pub personality: Personality,
    pub stack: ProfileStack,
    /// The partner that the posture responds to.
    pub focus: Option<PersonId>,
    /// Each partner, with their share of gaze.
    pub gaze_shares: Vec<(PersonId, f64)>,
    pub fields: Vec<SenseCone>,
    /// For each of the project's moods: its value, and its resting value.
    pub moods: Vec<(f64, f64)>,
    /// The attitudes that are away from their resting value.
    pub attitudes: Vec<AttitudeView>,
    /// The world's facts and the character's own.
    pub facts: Vec<(FactId, f64)>,
    /// What those of them that hold who or where hold.
    pub held: Vec<(FactId, Party)>,
    pub goals: Vec<GoalView>,
    pub doing: Option<(BehaviourId, Option<Party>)>,
    /// For each machine, the values that it would read now. Variables about a target are included only while the
    /// machine runs.
    pub readings: Vec<Vec<(Var, f64)>>,
}

/// A line in which someone waits.
#[derive(Clone, Debug, PartialEq)]
pub struct QueueView {
    pub object: Name,
    /// The object's middle, then each waiting place from the head.
    pub spots_m: Vec<DVec2>,
}

/// What anyone can see and hear of someone's body language.
#[derive(Clone, Copy, Debug)]
pub struct BodyLanguageView<'a> {
    pub animation_speed: f64,
    pub looks_at: Option<PersonId>,
    pub is_talking: bool,
    /// What they say in their turn of a conversation, or what the user typed.
    pub line: Option<&'a Name>,
    /// An id that all members of one conversation share.
    pub conversation: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
pub struct AttitudeView {
    pub attitude: AttitudeId,
    pub toward: Party,
    pub value: f64,
    pub rest: f64,
}

#[derive(Clone, Debug)]
pub struct GoalView {
    pub goal: GoalId,
    pub target: Option<Party>,
    pub priority: f64,
    /// The goal's chance of being drawn now. `None` if it cannot proceed.
    pub chance: Option<f64>,
    pub is_current: bool,
    /// The goal's machine, then those that it is running.
    pub machine_positions: Vec<MachinePosition>,
}

#[derive(Clone, Copy, Debug)]
pub struct MachinePosition {
    pub machine: MachineId,
    pub state: StateId,
}

impl Minds {
    /// Calls `look` with the tick context for `report`.
    pub(super) fn with_context<T>(&self, report: &WorldReport, look: impl FnOnce(&TickContext<'_>) -> T) -> T {
        look(&TickContext::new(
            &self.controls,
            report,
            &self.public_states,
            &self.conversations,
            &self.world_facts,
            &self.shared,
        ))
    }

    pub(super) fn eval_scope<'a>(&'a self, me: PersonId, context: &'a TickContext<'a>) -> EvalScope<'a> {
        EvalScope {
            mind: &self.minds[me.index()],
            me,
            context,
            roles: RoleBindings::default(),
            fact_changes: &[],
            reads: None,
        }
    }

    pub fn mind_view(&self, person: PersonId, report: &WorldReport) -> MindView {
        self.with_context(report, |context| self.eval_scope(person, context).mind_view())
    }

    pub fn queues(&self) -> Vec<QueueView> {
        let lines = self.shared.occupancy.iter().filter(|(_, usage)| !usage.line.is_empty());
        let view = |(area, waiting): (&Area, usize)| QueueView {
            object: area.name.clone(),
            spots_m: [area.shape.centre].into_iter().chain((0..waiting).map(|ahead| area.line_spot_m(ahead))).collect(),
        };
        lines.map(|(object, usage)| (self.scene.area(object), usage.line.len())).map(view).collect()
    }

    pub fn body_language(&self, person: PersonId) -> BodyLanguageView<'_> {
        let mind = &self.minds[person.index()];
        BodyLanguageView {
            animation_speed: mind.trait_settings.animation_speed,
            looks_at: mind.body_language.gaze.at,
            is_talking: self.conversations.is_talking(person, &self.public_states),
            line: mind.body_language.talk.line.as_ref(),
            conversation: self.conversations.of(person).map(|conversation| conversation.number),
        }
    }

    /// What someone's pose in the last tick follows from.
    pub fn animation_state(&self, person: PersonId) -> AnimationState {
        let body_language = &self.minds[person.index()].body_language;
        body_language.animation_state.later(body_language.pose_lag(self.ticks), self.schedules[person.index()].walk)
    }

    /// What it will be after the next tick, unless anything new happens.
    pub fn next_animation_state(&self, person: PersonId, report: &WorldReport) -> AnimationState {
        let (body_language, status) = (&self.minds[person.index()].body_language, &report.statuses[person.index()]);
        let Schedule { mut walk, stride_scale, .. } = self.schedules[person.index()];
        walk.advance(status.speed_m_per_s, status.is_seated, stride_scale);
        body_language.animation_state.later(body_language.pose_lag(self.ticks + 1), walk)
    }

    /// Everyone in someone's conversation, themselves included.
    pub fn company(&self, person: PersonId) -> impl Iterator<Item = PersonId> {
        self.conversations.of(person).into_iter().flat_map(|conversation| conversation.members())
    }

    /// The controller values that drive someone's posture, and the partner that they were computed for.
    pub fn signals(&self, person: PersonId) -> (&Signals, Option<PersonId>) {
        let partner = self.minds[person.index()].body_language.focused();
        (&partner.signals, partner.other)
    }

    /// The first `most` attitudes that are away from their resting value, each with the person who holds it.
    pub fn unsettled_attitudes(&self, report: &WorldReport, most: usize) -> Vec<(PersonId, AttitudeView)> {
        self.with_context(report, |context| {
            let of =
                |person| self.eval_scope(person, context).attitude_offsets().map(move |attitude| (person, attitude));
            self.scene.people.ids().flat_map(of).take(most).collect()
        })
    }
}

impl<'a> EvalScope<'a> {
    fn attitude_offsets(self) -> impl Iterator<Item = AttitudeView> + 'a {
        self.mind.attitude_offsets.keys().map(move |&(toward, attitude)| AttitudeView {
            attitude,
            toward,
            value: self.attitude(attitude, toward),
            rest: self.resting_attitude(attitude, toward),
        })
    }

    fn mind_view(self) -> MindView {
        let (mind, program) = (self.mind, &self.context.scene.program);
        let weighing =
            self.context.scene.character(self.me).map(|character| self.weigh_goals(character)).unwrap_or_default();
        let goals = mind.active_goals.iter().zip(weighing.chances()).map(|(active_goal, chance)| GoalView {
            goal: active_goal.goal_key.goal,
            target: active_goal.goal_key.target,
            priority: self.priority(active_goal.goal_key),
            chance,
            is_current: mind.current == Some(active_goal.goal_key),
            machine_positions: active_goal
                .frames
                .iter()
                .map(|f| MachinePosition { machine: f.machine, state: f.state })
                .collect(),
        });
        let facts = &program.vocabulary.facts;
        let lasting = || facts.ids().filter(|&id| matches!(facts[id].scope, FactScope::World | FactScope::Character));
        MindView {
            person: self.me,
            thought_at: mind.thought_until.saturating_sub(1),
            personality: mind.personality.clone(),
            stack: mind.body_language.stack.clone(),
            focus: mind.body_language.focused().other,
            gaze_shares: mind
                .body_language
                .partners
                .iter()
                .filter_map(|partner| Some((partner.other?, partner.gaze_share)))
                .collect(),
            fields: mind.trait_settings.fields.to_vec(),
            moods: mind
                .moods
                .iter()
                .zip(&mind.trait_settings.moods)
                .map(|(mood, response)| (mood.at(self.context.report.tick), response.rest))
                .collect(),
            attitudes: self.attitude_offsets().collect(),
            held: lasting().filter_map(|id| Some((id, self.held(id)?))).collect(),
            facts: lasting().map(|id| (id, self.value(Var::Fact(ExprRole::Me, id)))).collect(),
            goals: goals.collect(),
            doing: mind.activity.map(|activity| (program.shown_behaviour(activity.behaviour), activity.target)),
            readings: program.machines.ids().map(|machine| self.readings(machine)).collect(),
        }
    }

    fn readings(self, machine: MachineId) -> Vec<(Var, f64)> {
        let program = &self.context.scene.program;
        let runs_it = |active_goal: &&ActiveGoal| active_goal.frames.iter().any(|frame| frame.machine == machine);
        let running = self
            .mind
            .active_goals
            .iter()
            .filter(runs_it)
            .min_by_key(|active_goal| self.mind.current != Some(active_goal.goal_key));
        let scope = running.map_or(self, |active_goal| Self { roles: active_goal.roles(), ..self });
        let needs_a_run = |var: Var| match var {
            Var::Fact(ExprRole::Me, id) => program.vocabulary.facts[id].scope == FactScope::Goal,
            _ => matches!(var.role(), Some(ExprRole::Target | ExprRole::Actor)),
        };
        let known = program.machines[machine].reads.iter().filter(|&&var| running.is_some() || !needs_a_run(var));
        known.map(|&var| (var, scope.value(var))).collect()
    }
}
