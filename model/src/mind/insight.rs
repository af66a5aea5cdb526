//! A read-only view of one mind. It draws no random numbers, so inspecting never changes a run.

use super::Minds;
use super::state::Pursuit;
use super::viewpoint::{Roles, Surroundings, Viewpoint};
use crate::body::Carriage;
use crate::controller::Signals;
use crate::exchange::{Field, Party, Report};
use crate::expr::{Role, Scope, Var};
use crate::format::FactScope;
use crate::ids::{AttitudeId, BehaviourId, FactId, GoalId, Id, MachineId, Name, PersonId, StateId};
use crate::personality::Personality;
use crate::profile::Stack;

#[derive(Clone, Debug)]
pub struct Insight {
    pub person: PersonId,
    /// The effective traits, after profiles and controls.
    pub personality: Personality,
    pub stack: Stack,
    /// The partner that the posture responds to.
    pub focus: Option<PersonId>,
    /// Each partner, with their share of gaze.
    pub gaze_shares: Vec<(PersonId, f64)>,
    pub fields: Vec<Field>,
    /// For each of the project's moods: its value, and its resting value.
    pub moods: Vec<(f64, f64)>,
    /// The attitudes that are away from their resting value.
    pub attitudes: Vec<AttitudeInsight>,
    /// The world's facts and the character's own.
    pub facts: Vec<(FactId, f64)>,
    pub goals: Vec<GoalInsight>,
    pub doing: Option<(BehaviourId, Option<Party>)>,
    /// For each machine, the values that it would read now. Variables about a target are included only while the
    /// machine runs.
    pub readings: Vec<Vec<(Var, f64)>>,
}

/// What anyone can see and hear of someone's body language.
#[derive(Clone, Copy, Debug)]
pub struct Bearing<'a> {
    pub carriage: &'a Carriage,
    pub animation_speed: f64,
    pub looks_at: Option<PersonId>,
    pub is_talking: bool,
    /// What they say in their turn of a conversation, or what the user typed.
    pub line: Option<&'a Name>,
    /// An id that all members of one conversation share.
    pub conversation: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
pub struct AttitudeInsight {
    pub attitude: AttitudeId,
    pub toward: Party,
    pub value: f64,
    pub rest: f64,
}

#[derive(Clone, Debug)]
pub struct GoalInsight {
    pub goal: GoalId,
    pub target: Option<Party>,
    pub priority: f64,
    /// The goal's chance of being drawn now. `None` if it cannot proceed.
    pub chance: Option<f64>,
    pub is_current: bool,
    /// The goal's machine, then those that it is running.
    pub whereabouts: Vec<Whereabouts>,
}

#[derive(Clone, Copy, Debug)]
pub struct Whereabouts {
    pub machine: MachineId,
    pub state: StateId,
}

impl Minds {
    /// Calls `look` with the tick context for `report`.
    pub(super) fn looking<T>(&self, report: &Report, look: impl FnOnce(&Surroundings<'_>) -> T) -> T {
        look(&Surroundings::new(&self.controls, report, &self.faces, &self.conversations, &self.world_facts))
    }

    pub(super) fn viewpoint<'a>(&'a self, me: PersonId, around: &'a Surroundings<'a>) -> Viewpoint<'a> {
        Viewpoint { mind: &self.minds[me.index()], me, around, roles: Roles::default() }
    }

    pub fn insight(&self, person: PersonId, report: &Report) -> Insight {
        self.looking(report, |around| self.viewpoint(person, around).insight())
    }

    pub fn bearing(&self, person: PersonId) -> Bearing<'_> {
        let (manner, face) = (&self.minds[person.index()].manner, &self.faces[person.index()]);
        Bearing {
            carriage: &manner.carriage,
            animation_speed: self.minds[person.index()].temperament.animation_speed,
            looks_at: manner.gaze.at,
            is_talking: face.is_talking,
            line: manner.talk.line.as_ref(),
            conversation: face.conversation,
        }
    }

    /// Everyone in someone's conversation, themselves included.
    pub fn company(&self, person: PersonId) -> impl Iterator<Item = PersonId> {
        self.conversations
            .get(self.faces[person.index()].conversation)
            .into_iter()
            .flat_map(|conversation| conversation.members())
    }

    /// The controller values that drive someone's posture, and the partner that they were computed for.
    pub fn signals(&self, person: PersonId) -> (&Signals, Option<PersonId>) {
        let regard = self.minds[person.index()].manner.focused();
        (&regard.signals, regard.other)
    }

    /// The first `most` attitudes that are away from their resting value, each with the person who holds it.
    pub(crate) fn stirred_attitudes(&self, report: &Report, most: usize) -> Vec<(PersonId, AttitudeInsight)> {
        self.looking(report, |around| {
            let of = |person| self.viewpoint(person, around).stirred().map(move |attitude| (person, attitude));
            self.scene.people.ids().flat_map(of).take(most).collect()
        })
    }
}

impl<'a> Viewpoint<'a> {
    fn stirred(self) -> impl Iterator<Item = AttitudeInsight> + 'a {
        self.mind.stirred.keys().map(move |&(toward, attitude)| AttitudeInsight {
            attitude,
            toward,
            value: self.attitude(attitude, toward),
            rest: self.resting_attitude(attitude, toward),
        })
    }

    fn insight(self) -> Insight {
        let (mind, program) = (self.mind, &self.around.scene.program);
        let weighing =
            self.around.scene.character(self.me).map(|character| self.weigh_goals(character)).unwrap_or_default();
        let goals = mind.pursuits.iter().zip(weighing.chances()).map(|(pursuit, chance)| GoalInsight {
            goal: pursuit.aim.goal,
            target: pursuit.aim.target,
            priority: self.priority(pursuit.aim),
            chance,
            is_current: mind.current == Some(pursuit.aim),
            whereabouts: pursuit.frames.iter().map(|f| Whereabouts { machine: f.machine, state: f.state }).collect(),
        });
        let lasting = program
            .vocabulary
            .facts
            .iter()
            .filter(|(.., fact)| matches!(fact.scope, FactScope::World | FactScope::Character));
        Insight {
            person: self.me,
            personality: mind.personality.clone(),
            stack: mind.manner.stack.clone(),
            focus: mind.manner.focused().other,
            gaze_shares: mind
                .manner
                .regards
                .iter()
                .filter_map(|regard| Some((regard.other?, regard.gaze_share)))
                .collect(),
            fields: mind.temperament.fields.to_vec(),
            moods: mind
                .moods
                .iter()
                .zip(&mind.temperament.moods)
                .map(|(&value, response)| (value, response.rest))
                .collect(),
            attitudes: self.stirred().collect(),
            facts: lasting.map(|(id, ..)| (id, self.value(Var::Fact(Role::Me, id)))).collect(),
            goals: goals.collect(),
            doing: mind.activity.map(|activity| (activity.behaviour, activity.target)),
            readings: program.machines.ids().map(|machine| self.readings(machine)).collect(),
        }
    }

    fn readings(self, machine: MachineId) -> Vec<(Var, f64)> {
        let program = &self.around.scene.program;
        let runs_it = |pursuit: &&Pursuit| pursuit.frames.iter().any(|frame| frame.machine == machine);
        let running =
            self.mind.pursuits.iter().filter(runs_it).min_by_key(|pursuit| self.mind.current != Some(pursuit.aim));
        let scope = running.map_or(self, |pursuit| self.pursuing(pursuit.aim));
        let needs_a_run = |var: Var| match var {
            Var::Fact(Role::Me, id) => program.vocabulary.facts[id].scope == FactScope::Goal,
            _ => var.role() == Some(Role::Target),
        };
        let known = program.machines[machine].reads.iter().filter(|&&var| running.is_some() || !needs_a_run(var));
        known.map(|&var| (var, scope.value(var))).collect()
    }
}
