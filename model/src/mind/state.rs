use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::manner::Manner;
use super::temperament::{Response, Temperament};
use super::{SharedChange, starting_facts};
use crate::controls::Shifts;
use crate::exchange::{Errand, Intent, Party, Sighting, USUAL_SIGHTINGS};
use crate::ids::{
    AttitudeId, BehaviourId, CharacterId, FactId, GoalId, Id, MachineId, Name, PersonId, RuleId, StateId, TransitionId,
};
use crate::personality::Personality;
use crate::program::{Colour, Program};
use crate::random::Stream;
use crate::scene::Scene;
use crate::time::Tick;
use crate::trace::Entry;

/// All that one character keeps from tick to tick.
#[derive(Clone, Debug)]
pub(super) struct Mind {
    /// `None` for the user.
    pub character: Option<CharacterId>,
    /// The effective traits: `own_personality`, overridden by profiles and shifted by the controls.
    pub personality: Personality,
    pub own_personality: Personality,
    pub shifts: Shifts,
    pub duty: Option<Duty>,
    pub temperament: Temperament,
    pub manner: Manner,
    pub moods: SmallVec<[f64; 6]>,
    /// How far each attitude is from its resting value. One that has settled is not here.
    pub stirred: BTreeMap<(Party, AttitudeId), Stir>,
    pub facts: SmallVec<[f64; 4]>,
    /// Only the pair facts that differ from their default.
    pub pair_facts: BTreeMap<(Party, FactId), f64>,
    pub pursuits: Vec<Pursuit>,
    pub current: Option<Aim>,
    /// When each finished goal may be taken up again.
    pub barred_until: BTreeMap<Aim, Tick>,
    pub activity: Option<Activity>,
    /// Whether something has happened that calls for a new draw of a goal.
    pub is_alerted: bool,
    pub sighted: SmallVec<[Sighting; USUAL_SIGHTINGS]>,
    /// The every-tick rules that fired in the last tick. The trace shows only when each begins to.
    pub firing: Vec<RuleId>,
    pub streams: Streams,
    pub looks: Looks,
    pub journal: Vec<Entry>,
    pub shared_changes: Vec<SharedChange>,
    /// The choices that the user has forced for this tick, as `(machine, option)`.
    pub forced: Vec<(Option<Name>, Name)>,
}

/// An attitude's offset from rest when it was last pushed. The decay is computed on reading, which saves work on every
/// tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stir {
    pub by: f64,
    pub since: Tick,
}

/// Identifies an active goal by its goal and target. A character has each key at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Aim {
    pub goal: GoalId,
    pub target: Option<Party>,
}

/// One run of a goal.
#[derive(Clone, Debug)]
pub(super) struct Pursuit {
    pub aim: Aim,
    pub since: Tick,
    pub is_standing: bool,
    pub has_begun: bool,
    /// The goal's machine, then those that it is running. Empty where action rules pursue the goal.
    pub frames: SmallVec<[Frame; 1]>,
    /// The step at which the innermost transition's behaviour was interrupted.
    pub resume_step: usize,
    /// What was left of that step, if it was a pause.
    pub resume_ticks: Option<Tick>,
    pub facts: Vec<(FactId, f64)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub machine: MachineId,
    pub state: StateId,
    /// The transition that has been drawn, and is not yet finished.
    pub taking: Option<TransitionId>,
}

/// The behaviour under way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Activity {
    pub behaviour: BehaviourId,
    pub step: usize,
    /// When that step ends, if it is a pause.
    pub pause_ends: Option<Tick>,
    pub target: Option<Party>,
    /// The goal that the behaviour serves. `None` while idle.
    pub aim: Option<Aim>,
    /// Whether its end achieves a goal that action rules pursue.
    pub achieves: bool,
    /// Whether its goal has ended, so that it stops as soon as it can be interrupted.
    pub is_abandoned: bool,
    /// Whether it is an idle behaviour that runs only until some goal can proceed.
    pub is_stopgap: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Streams {
    pub goals: Stream,
    pub idling: Stream,
    /// Draws lines of speech and durations.
    pub acting: Stream,
    pub machines: BTreeMap<MachineId, Stream>,
}

/// How a character appears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Looks {
    pub colour: Option<Colour>,
    pub tint: Option<Colour>,
    pub tint_amount: f32,
    pub opacity: f32,
}

impl Mind {
    pub fn new(scene: &Scene, person: PersonId, shifts: Shifts) -> Self {
        let (personality, character) = (scene.people[person].personality.clone(), scene.character(person));
        let temperament = Temperament::new(scene, person, &personality);
        let stream = |purpose| Stream::new(scene.luck, &[scene.people.name(person), purpose]);
        let mut mind = Self {
            character: scene.people[person].character,
            manner: Manner::new(scene, person),
            own_personality: personality.clone(),
            moods: SmallVec::new(),
            stirred: BTreeMap::new(),
            facts: starting_facts(&scene.program, character.map_or(&[], |character| &character.facts)).collect(),
            pair_facts: BTreeMap::new(),
            pursuits: Vec::new(),
            current: None,
            barred_until: BTreeMap::new(),
            activity: None,
            is_alerted: false,
            sighted: SmallVec::new(),
            firing: Vec::new(),
            streams: Streams {
                goals: stream("goals"),
                idling: stream("idling"),
                acting: stream("acting"),
                machines: BTreeMap::new(),
            },
            looks: Looks {
                colour: character.and_then(|character| character.colour),
                tint: None,
                tint_amount: 0.0,
                opacity: 1.0,
            },
            journal: Vec::new(),
            shared_changes: Vec::new(),
            forced: Vec::new(),
            duty: None,
            shifts,
            personality,
            temperament,
        };
        mind.restack(scene, person);
        mind.moods = mind.temperament.moods.iter().map(|mood| mood.rest).collect();
        mind
    }

    /// An intent that holds only the sense cones, so that the first report already has sightings.
    pub fn first_intent(&self) -> Intent {
        Intent { fields: self.temperament.fields.clone(), ..Intent::default() }
    }

    pub fn take_on(&mut self, scene: &Scene, person: PersonId, personality: Personality) {
        self.temperament = Temperament::new(scene, person, &personality);
        self.personality = personality;
    }

    pub fn pursuit(&self, aim: Aim) -> Option<&Pursuit> {
        self.pursuits.iter().find(|pursuit| pursuit.aim == aim)
    }

    pub fn pursuit_mut(&mut self, aim: Aim) -> Option<&mut Pursuit> {
        self.pursuits.iter_mut().find(|pursuit| pursuit.aim == aim)
    }

    /// One attitude's offset from rest, not counting attitudes toward the target's groups.
    pub fn stirred_at(&self, tick: Tick, attitude: AttitudeId, toward: Party) -> f64 {
        let stir = self.stirred.get(&(toward, attitude));
        stir.map_or(0.0, |stir| stir.left_at(tick, self.temperament.attitudes[attitude.index()]))
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        // Estimates: B-tree nodes are about half full, and every mind has several small collections.
        const ENTRY_BYTES: usize = 80;
        const SMALL_PARTS_BYTES: usize = 1200;
        let entries =
            self.stirred.len() + self.pair_facts.len() + self.barred_until.len() + self.streams.machines.len();
        // A controller's memory is about half the size of its values.
        let signals: usize =
            self.manner.regards.iter().map(|regard| size_of_val(regard.signals.values()) * 3 / 2).sum();
        size_of::<Self>() + SMALL_PARTS_BYTES + entries * ENTRY_BYTES + signals + size_of_val(&*self.pursuits)
    }

    pub fn is_busy(&self) -> bool {
        self.activity.is_some_and(|activity| activity.aim.is_some())
    }
}

impl Stir {
    pub fn left_at(self, tick: Tick, response: Response) -> f64 {
        self.by * libm::pow(response.retained, tick.saturating_sub(self.since) as f64)
    }
}

impl Pursuit {
    pub fn new(program: &Program, aim: Aim, since: Tick, is_standing: bool) -> Self {
        let frames = program.goals[aim.goal].machine.and_then(|machine| Frame::at_start(program, machine));
        Self {
            aim,
            since,
            is_standing,
            has_begun: false,
            frames: frames.into_iter().collect(),
            resume_step: 0,
            resume_ticks: None,
            facts: Vec::new(),
        }
    }
}

impl Frame {
    pub fn at_start(program: &Program, machine: MachineId) -> Option<Self> {
        Some(Self { machine, state: program.machines[machine].start?, taking: None })
    }

    /// Completes the transition that is being taken.
    pub fn arrive(&mut self, program: &Program) {
        if let Some(taken) = self.taking.take() {
            self.state = program.machines[self.machine].transitions[taken].to;
        }
    }
}

impl Activity {
    /// A behaviour at its first step, that serves no goal.
    pub fn idle(behaviour: BehaviourId) -> Self {
        Self {
            behaviour,
            step: 0,
            pause_ends: None,
            target: None,
            aim: None,
            achieves: false,
            is_abandoned: false,
            is_stopgap: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Duty {
    /// `ComeBack` is also used for a first arrival.
    pub errand: Errand,
    pub began: Option<Tick>,
}

impl Duty {
    pub fn new(errand: Errand) -> Self {
        Self { errand, began: None }
    }

    pub fn is_toward_user(self) -> bool {
        matches!(self.errand, Errand::ComeOver | Errand::Look)
    }
}
