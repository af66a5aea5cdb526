//! The minds: sense, feel, set goals, decide, act and express. They know the world only through its reports.

mod act;
mod attend;
mod body_language;
mod conversation;
mod decide;
mod express;
mod gaze;
mod goals;
mod instruction;
mod migrate;
mod partner;
mod probe;
mod public_state;
mod rules;
mod saving;
mod scope;
mod sense;
mod state;
mod talk;
mod talk_intent;
mod talk_state;
mod trait_settings;
mod view;
mod watching;

use std::sync::Arc;

use conversation::Conversations;
pub use conversation::{EARSHOT_M, LINGER};
pub use decide::INSTANT_MOVES;
use mien_base::ids::{AttitudeId, FactId, Id, Name, PersonId};
use mien_base::parallel::{for_each_pair, for_each_pair_looking_ahead, prefetch};
use mien_base::time::Tick;
use mien_program::defs::profile::LoadCause;
use mien_program::defs::{CharacterDef, Fact, Program};
use mien_program::files::format::FactScope;
use public_state::PublicState;
use scope::{EvalScope, RoleBindings, TickContext};
pub use state::Appearance;
use state::Mind;
pub use talk::reading_time_s;
pub use view::{AttitudeView, BodyLanguageView, GoalView, MachinePosition, MindView};

use crate::controls::Controls;
use crate::protocol::{Instruction, Intent, Party, Stimulus, WorldReport};
use crate::scene::Scene;
use crate::trace::{Probe, ProbeEvent, Stage, TraceEntry, TraceRecord};

/// Every character's mind, and the facts that they share.
#[derive(Clone, Debug)]
pub struct Minds {
    scene: Arc<Scene>,
    minds: Vec<Mind>,
    /// What others can read of each mind, as of the end of the last tick.
    public_states: Vec<PublicState>,
    world_facts: Vec<f64>,
    controls: Arc<Controls>,
    intents: Vec<Intent>,
    conversations: Conversations,
    /// How many of the next report's stimuli have already been applied.
    applied: usize,
}

/// The working state for running one mind through one tick.
struct MindTick<'a> {
    mind: &'a mut Mind,
    intent: &'a mut Intent,
    me: PersonId,
    context: &'a TickContext<'a>,
    is_probed: bool,
    last_stage: Stage,
}

/// A change to a world fact. It waits for the end of the tick, so that the order of characters has no effect.
#[derive(Clone, Copy, Debug)]
struct WorldFactChange {
    fact: FactId,
    value: f64,
    adds: bool,
}

impl WorldFactChange {
    fn applied(self, value: f64, fact: Fact) -> f64 {
        fact.clamped(if self.adds { value + self.value } else { self.value })
    }
}

impl Minds {
    pub fn new(scene: Arc<Scene>) -> Self {
        Self::under(Controls::new(scene))
    }

    fn under(controls: Controls) -> Self {
        let scene = controls.scene().clone();
        let minds: Vec<_> =
            scene.people.ids().map(|person| Mind::new(&scene, person, controls.shifts(person))).collect();
        let mut fresh = Self {
            controls: Arc::new(controls),
            public_states: scene
                .people
                .ids()
                .zip(&minds)
                .map(|(person, mind)| PublicState::of(mind, scene.controller(person)))
                .collect(),
            conversations: Conversations::default(),
            applied: 0,
            world_facts: starting_facts(&scene.program, &scene.scenario.facts).collect(),
            intents: minds.iter().map(Mind::first_intent).collect(),
            minds,
            scene,
        };
        fresh.hold_facts();
        fresh
    }

    /// Runs one tick, and adds what happened to `records`. `report` must have a percept for each person.
    pub fn step(&mut self, report: &WorldReport, records: &mut Vec<TraceRecord>) {
        self.step_probed(report, records, Probe::NONE);
    }

    /// Like [`Self::step`], with a probe. Minds that stop before the last stage may be inspected, but not stepped
    /// again.
    pub fn step_probed(&mut self, report: &WorldReport, records: &mut Vec<TraceRecord>, probe: Probe) {
        report.stimuli.iter().skip(self.applied).for_each(|stimulus| self.apply(stimulus));
        self.applied = 0;
        records.extend(report.stimuli.iter().cloned().map(TraceRecord::Stimulus));
        self.tick_each(report, probe, |mind_tick| mind_tick.run());
        self.conversations.advance(report.tick, &self.scene, &report.percepts, &mut self.public_states);
        let facts = &self.scene.program.vocabulary.facts;
        for (index, mind) in self.minds.iter_mut().enumerate() {
            records.extend(mind.journal.drain(..).map(|entry| TraceRecord::Of(PersonId::new(index), entry)));
            for change in mind.shared_changes.drain(..) {
                let shared = &mut self.world_facts[change.fact.index()];
                *shared = change.applied(*shared, facts[change.fact]);
            }
        }
        self.hold_facts();
    }

    /// Runs `take` for every mind, and only then updates the public states, so that the order of minds has no effect.
    fn tick_each(&mut self, report: &WorldReport, probe: Probe, take: impl Fn(&mut MindTick<'_>) + Sync) {
        let context =
            TickContext::new(&self.controls, report, &self.public_states, &self.conversations, &self.world_facts);
        let look_ahead = |index, mind: &Mind| prefetch_mind(mind, PersonId::new(index), &context);
        for_each_pair_looking_ahead(&mut self.minds, &mut self.intents, look_ahead, |index, mind, intent| {
            let (me, Probe { person, last_stage }) = (PersonId::new(index), probe);
            take(&mut MindTick { mind, intent, me, context: &context, is_probed: person == Some(me), last_stage })
        });
        for_each_pair(&mut self.minds, &mut self.public_states, |index, mind, public_state| {
            public_state.follow(mind, self.scene.controller(PersonId::new(index)))
        });
    }

    /// A copy whose body language reflects the latest inputs, for display while the run is paused.
    #[must_use]
    pub fn previewed(&self, report: &WorldReport) -> Self {
        // One round for a character's own change, one for the partner's response, and one for the response to that.
        const ROUNDS: usize = 3;
        let mut copy = self.clone();
        for _ in 0..ROUNDS {
            copy.tick_each(report, Probe::NONE, |mind_tick| mind_tick.preview());
            copy.conversations.show(&mut copy.public_states);
        }
        copy
    }

    /// Applies one of the next report's stimuli before its tick. They must be applied in that report's order.
    pub fn apply(&mut self, stimulus: &Stimulus) {
        self.applied += 1;
        if self.controls.refuses(stimulus) {
            return;
        }
        if let Some(controls) = self.controls.after(stimulus) {
            return self.set_controls(controls);
        }
        let person = |name: &Option<Name>| self.scene.people.id(name.as_ref()?);
        let vocabulary = &self.scene.program.vocabulary;
        match stimulus {
            Stimulus::SetTrait { character, name, value } => {
                if let Some((person, (id, value))) =
                    self.scene.people.id(character).zip(vocabulary.trait_value(name, *value))
                {
                    let mind = &mut self.minds[person.index()];
                    mind.own_personality.set(id, value);
                    mind.apply_profiles(&self.scene, person);
                    self.public_states[person.index()].personality.clone_from(&mind.personality);
                    self.intents[person.index()].fields.clone_from(&mind.trait_settings.fields);
                }
            }
            Stimulus::SetFact { character, name, value } => {
                let Some(id) = vocabulary.facts.id(name) else { return };
                let fact = vocabulary.facts[id];
                match (fact.scope, person(character)) {
                    (FactScope::World, _) => {
                        self.world_facts[id.index()] = fact.clamped(*value);
                        self.hold_facts();
                    }
                    (FactScope::Character, Some(person)) => {
                        self.minds[person.index()].facts[id.index()] = fact.clamped(*value)
                    }
                    _ => {}
                }
            }
            Stimulus::Force { character, machine, option } => {
                if let Some(person) = self.scene.people.id(character) {
                    self.minds[person.index()].forced.push((machine.clone(), option.clone()));
                }
            }
            Stimulus::Say { text, to } => {
                self.minds[self.scene.user.index()].take_chat_line(&self.scene, text, person(to))
            }
            Stimulus::Stack { character, profile, toward, change } => {
                if let Some((me, profile)) =
                    self.scene.people.id(character).zip(self.scene.program.profiles.id(profile))
                {
                    self.minds[me.index()].change_stack(
                        &self.scene,
                        me,
                        (profile, person(toward)),
                        (*change, LoadCause::User),
                    );
                }
            }
            Stimulus::Send { character, instruction: instruction @ (Instruction::ComeOver | Instruction::Look) } => {
                if let Some(person) =
                    self.scene.people.id(character).filter(|_| self.controls.objection(stimulus).is_none())
                {
                    self.send(person, *instruction);
                }
            }
            // The rest are for the world, or for the controls.
            _ => {}
        }
    }

    /// What each mind asked of its body in the last tick.
    pub fn intents(&self) -> &[Intent] {
        &self.intents
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        self.minds.iter().map(Mind::bytes).sum::<usize>()
            + self.minds.len() * (size_of::<PublicState>() + size_of::<Intent>())
    }

    pub fn appearance(&self, person: PersonId) -> Appearance {
        self.minds[person.index()].appearance
    }

    /// Each attitude that is away from rest, whom it is about, and its offset.
    pub fn attitude_offsets(&self, person: PersonId, tick: Tick) -> impl Iterator<Item = (AttitudeId, Party, f64)> {
        let mind = &self.minds[person.index()];
        mind.attitude_offsets
            .keys()
            .map(move |&(toward, attitude)| (attitude, toward, mind.attitude_offset_at(tick, attitude, toward)))
    }

    /// A person's value for each of the project's moods.
    pub fn moods(&self, person: PersonId) -> &[f64] {
        &self.minds[person.index()].moods
    }
}

impl<'a> MindTick<'a> {
    fn run(&mut self) {
        self.intent.order = None;
        self.intent.emitted.clear();
        self.intent.wants_in = false;
        if self.context.percept(self.me).is_absent {
            return self.wait_outside();
        }
        self.enter(Stage::Sense);
        self.attend(true);
        match self.mind.character.map(|id| &self.program().characters[id]) {
            Some(character) => self.think(character),
            // The user is perceived like anyone, but decides for themselves.
            None => self.speak_for_user(),
        }
        if self.enter(Stage::Express) {
            self.express();
        }
        if self.intent.fields != self.mind.trait_settings.fields {
            self.intent.fields.clone_from(&self.mind.trait_settings.fields);
        }
        self.mind.forced.clear();
    }

    fn think(&mut self, character: &CharacterDef) {
        let notices = self.sense(character);
        if self.enter(Stage::Feel) {
            self.feel(character, &notices);
        }
        if self.enter(Stage::Goals) && self.sync_with_controls() {
            self.set_goals(character, &notices);
        }
        if self.enter(Stage::Decide) && !self.follow_instruction() {
            self.decide(character, !notices.is_empty());
        }
        if self.enter(Stage::Act) {
            self.update_pace_and_appearance(character);
            self.update_talk_intent();
        }
    }

    /// Begins a stage. Returns false if the probe stops the tick before it.
    fn enter(&mut self, stage: Stage) -> bool {
        let is_reached = stage <= self.last_stage;
        self.probe_event(|_| is_reached.then_some(ProbeEvent::Stage(stage)));
        is_reached
    }

    fn program(&self) -> &'a Program {
        &self.context.scene.program
    }

    fn scope(&self, roles: RoleBindings) -> EvalScope<'_> {
        EvalScope { mind: self.mind, me: self.me, context: self.context, roles }
    }

    fn record(&mut self, entry: TraceEntry) {
        self.mind.journal.push(entry);
    }
}

/// Prefetches the scattered data that a mind's tick will read. Cache misses take much of the time in a large crowd.
fn prefetch_mind(mind: &Mind, me: PersonId, context: &TickContext<'_>) {
    prefetch(context.percept(me).sightings.as_slice());
    prefetch(mind.active_goals.as_slice());
    prefetch(context.public_state(me));
    for partner in &mind.body_language.partners {
        partner.signals.prefetch();
        if let Some(other) = partner.other {
            prefetch(context.public_state(other));
            prefetch(context.percept(other));
        }
    }
}

/// A value for every fact: the last one given, or else its default.
fn starting_facts(program: &Program, given: &[(FactId, f64)]) -> impl Iterator<Item = f64> {
    let facts = program.vocabulary.facts.iter();
    facts.map(|(id, _, fact)| given.iter().rfind(|(given, _)| *given == id).map_or(fact.default, |&(_, value)| value))
}
