//! The minds: sense, feel, set goals, decide and act. They know the world only through its reports.

mod act;
mod decide;
mod goals;
mod insight;
mod migrate;
mod rules;
mod sense;
mod state;
mod temperament;
mod viewpoint;

use std::sync::Arc;

pub use insight::{AttitudeInsight, GoalInsight, Insight, Whereabouts};
pub use state::Looks;
use state::{Face, Mind};
use viewpoint::{Roles, Surroundings, Viewpoint};

use crate::exchange::{Intent, Party, Report, Stimulus};
use crate::format::FactScope;
use crate::ids::{AttitudeId, FactId, Id, PersonId};
use crate::parallel::for_each_pair;
use crate::program::{Fact, Program};
use crate::scene::Scene;
use crate::time::Tick;
use crate::trace::{Entry, Record};

/// Every character's mind, and the facts that they share.
#[derive(Clone, Debug)]
pub struct Minds {
    scene: Arc<Scene>,
    minds: Vec<Mind>,
    /// What others can read of each, as it stood at the end of the last tick.
    faces: Vec<Face>,
    world_facts: Vec<f64>,
    intents: Vec<Intent>,
}

/// One character's part in one tick.
struct Turn<'a> {
    mind: &'a mut Mind,
    intent: &'a mut Intent,
    me: PersonId,
    around: &'a Surroundings<'a>,
}

/// A change to a world fact. It waits for the end of the tick, so that the order of characters has no effect.
#[derive(Clone, Copy, Debug)]
struct SharedChange {
    fact: FactId,
    value: f64,
    adds: bool,
}

impl SharedChange {
    fn applied(self, value: f64, fact: Fact) -> f64 {
        fact.clamped(if self.adds { value + self.value } else { self.value })
    }
}

impl Minds {
    pub fn new(scene: Arc<Scene>) -> Self {
        let minds: Vec<_> = scene.people.ids().map(|person| Mind::new(&scene, person)).collect();
        Self {
            faces: minds.iter().map(Face::of).collect(),
            world_facts: starting_facts(&scene.program, &scene.scenario.facts).collect(),
            intents: minds.iter().map(Mind::first_intent).collect(),
            minds,
            scene,
        }
    }

    /// Runs one tick, and adds what happened to `records`. `report` must have a percept for each person.
    pub fn step(&mut self, report: &Report, records: &mut Vec<Record>) {
        for stimulus in &report.stimuli {
            self.apply(stimulus);
            records.push(Record::Stimulus(stimulus.clone()));
        }
        let around = Surroundings::new(&self.scene, report, &self.faces, &self.world_facts);
        for_each_pair(&mut self.minds, &mut self.intents, |index, mind, intent| {
            Turn { mind, intent, me: PersonId::new(index), around: &around }.run();
        });
        let facts = &self.scene.program.vocabulary.facts;
        for (index, (mind, face)) in self.minds.iter_mut().zip(&mut self.faces).enumerate() {
            face.follow(mind);
            records.extend(mind.journal.drain(..).map(|entry| Record::Of(PersonId::new(index), entry)));
            for change in mind.shared_changes.drain(..) {
                let shared = &mut self.world_facts[change.fact.index()];
                *shared = change.applied(*shared, facts[change.fact]);
            }
        }
    }

    /// Takes in a trait or a fact from outside. Doing so twice is the same as once.
    pub fn apply(&mut self, stimulus: &Stimulus) {
        let vocabulary = &self.scene.program.vocabulary;
        match stimulus {
            Stimulus::SetTrait { character, name, value } => {
                if let Some((person, (id, value))) =
                    self.scene.people.id(character).zip(vocabulary.trait_value(name, *value))
                {
                    let mind = &mut self.minds[person.index()];
                    mind.set_personality(&self.scene, person, mind.personality.clone().with([(id, value)]));
                    self.faces[person.index()] = Face::of(mind);
                    self.intents[person.index()].fields.clone_from(&mind.temperament.fields);
                }
            }
            Stimulus::SetFact { character, name, value } => {
                let Some(id) = vocabulary.facts.id(name) else { return };
                let fact = vocabulary.facts[id];
                match (fact.scope, character.as_ref().and_then(|name| self.scene.people.id(name))) {
                    (FactScope::World, _) => self.world_facts[id.index()] = fact.clamped(*value),
                    (FactScope::Character, Some(person)) => {
                        self.minds[person.index()].facts[id.index()] = fact.clamped(*value)
                    }
                    _ => {}
                }
            }
            Stimulus::MoveUser { .. }
            | Stimulus::WalkUser { .. }
            | Stimulus::Touch { .. }
            | Stimulus::Answer { .. } => {}
        }
    }

    /// What each mind asked of its body in the last tick.
    pub fn intents(&self) -> &[Intent] {
        &self.intents
    }

    pub fn looks(&self, person: PersonId) -> Looks {
        self.minds[person.index()].looks
    }

    /// Each attitude that has not settled, whom it is about, and how far it is from rest.
    pub fn stirred(&self, person: PersonId, tick: Tick) -> impl Iterator<Item = (AttitudeId, Party, f64)> {
        let mind = &self.minds[person.index()];
        mind.stirred.keys().map(move |&(toward, attitude)| (attitude, toward, mind.stirred_at(tick, attitude, toward)))
    }

    /// Each of the project's moods.
    pub fn moods(&self, person: PersonId) -> &[f64] {
        &self.minds[person.index()].moods
    }
}

impl<'a> Turn<'a> {
    fn run(mut self) {
        self.intent.order = None;
        self.intent.emitted.clear();
        // The user is perceived like anyone, but decides for themselves.
        let Some(character) = self.mind.character.map(|id| &self.program().characters[id]) else { return };
        let notices = self.sense(character);
        self.feel(character, &notices);
        self.set_goals(character, &notices);
        self.decide(character, !notices.is_empty());
        self.carry_self(character);
    }

    fn program(&self) -> &'a Program {
        &self.around.scene.program
    }

    fn scope(&self, roles: Roles) -> Viewpoint<'_> {
        Viewpoint { mind: self.mind, me: self.me, around: self.around, roles }
    }

    fn record(&mut self, entry: Entry) {
        self.mind.journal.push(entry);
    }
}

/// A value for every fact: the last one given, or else its default.
fn starting_facts(program: &Program, given: &[(FactId, f64)]) -> impl Iterator<Item = f64> {
    let facts = program.vocabulary.facts.iter();
    facts.map(|(id, _, fact)| given.iter().rfind(|(given, _)| *given == id).map_or(fact.default, |&(_, value)| value))
}
