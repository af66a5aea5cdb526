//! A simulation that is driven and read by name.

use std::sync::Arc;

use glam::DVec2;
use mien_base::ids::{Id, PersonId};
use mien_base::time::ticks;
use mien_program::defs::profile::StackChange;
use mien_program::defs::{Program, Renames};
use mien_sim::controls::Controls;
use mien_sim::mind::{BodyLanguageView, MindView};
use mien_sim::protocol::Stimulus;
use mien_sim::scene::Setup;
use mien_sim::simulation::{Input, Simulation};
use mien_sim::world::Body;

use crate::files::Files;
use crate::trace::Trace;

pub struct Run(pub Simulation);

impl Files {
    #[track_caller]
    pub fn run(&self, seed: u64) -> Run {
        Run::new(self.program(), seed)
    }

    /// One run for each of the first `count` seeds.
    #[track_caller]
    pub fn runs(&self, count: u64) -> impl Iterator<Item = Run> + use<> {
        let program = self.program();
        (0..count).map(move |seed| Run::new(program.clone(), seed))
    }

    /// What happened in all those runs together.
    #[track_caller]
    pub fn traces(&self, count: u64, seconds: f64) -> Trace {
        Trace(self.runs(count).flat_map(|mut run| run.play(seconds).0).collect())
    }
}

impl Run {
    pub fn new(program: Arc<Program>, seed: u64) -> Self {
        Self(Simulation::new(program, Setup { seed: Some(seed), ..Setup::default() }))
    }

    pub fn with(files: &Files, setup: Setup) -> Self {
        Self(Simulation::new(files.program(), setup))
    }

    pub fn controls(&self) -> &Controls {
        self.0.minds().controls()
    }

    pub fn agreeableness(&self, name: &str) -> f64 {
        let id = self.0.scene().program.vocabulary.traits.id("agreeableness").expect("a built-in trait");
        self.mind_view(name).personality.get(id)
    }

    /// How many crowd members are in the world now.
    pub fn crowd(&self) -> usize {
        self.0.scene().people.iter().filter(|(id, _, person)| !person.is_placed && self.0.world().has(*id)).count()
    }

    pub fn play(&mut self, seconds: f64) -> Trace {
        let mut lines = Vec::new();
        for _ in 0..ticks(seconds) {
            self.0.step();
            lines.extend(self.0.trace());
        }
        Trace(lines)
    }

    /// What `read` gives after each tick.
    pub fn sample<T>(&mut self, seconds: f64, read: impl Fn(&Self) -> T) -> Vec<T> {
        let step = |_| {
            self.0.step();
            read(self)
        };
        (0..ticks(seconds)).map(step).collect()
    }

    pub fn apply(&mut self, stimulus: Stimulus) {
        self.0.apply(&Input::Stimulus(stimulus));
    }

    pub fn click(&mut self, name: &str) {
        self.apply(Stimulus::Touch { character: name.into() });
    }

    pub fn reload(&mut self, program: Arc<Program>) {
        self.0.apply(&reload_of(&self.0, program));
    }

    pub fn person(&self, name: &str) -> PersonId {
        self.0.scene().people.id(name).expect("someone of that name")
    }

    pub fn body(&self, name: &str) -> &Body {
        &self.0.world().bodies()[self.person(name).index()]
    }

    pub fn position(&self, name: &str) -> DVec2 {
        self.body(name).position_m
    }

    pub fn distance(&self, from: &str, to: &str) -> f64 {
        self.position(from).distance(self.position(to))
    }

    pub fn mind_view(&self, name: &str) -> MindView {
        self.0.mind_view(self.person(name))
    }

    pub fn bearing(&self, name: &str) -> BodyLanguageView<'_> {
        self.0.minds().body_language(self.person(name))
    }

    pub fn looks_at(&self, name: &str, other: &str) -> bool {
        self.bearing(name).looks_at == Some(self.person(other))
    }

    /// A node of the controller that someone's posture follows.
    pub fn node(&self, name: &str, node: &str) -> f64 {
        let slot = self.0.scene().controller(self.person(name)).and_then(|controller| controller.slots.id(node));
        self.0.minds().signals(self.person(name)).0.values()[slot.expect("a node").index()]
    }

    /// The profiles that are loaded, from the bottom.
    pub fn stack(&self, name: &str) -> Vec<String> {
        let (mind_view, profiles) = (self.mind_view(name), &self.0.scene().program.profiles);
        mind_view
            .stack
            .layers()
            .iter()
            .filter(|layer| !layer.is_off)
            .map(|layer| profiles.name(layer.profile).to_string())
            .collect()
    }

    pub fn change_stack(&mut self, name: &str, profile: &str, change: StackChange) {
        self.apply(Stimulus::Stack { character: name.into(), profile: profile.into(), toward: None, change });
    }

    pub fn say(&mut self, text: &str) {
        self.apply(Stimulus::Say { text: text.into(), to: None });
    }

    /// How far a mood is from its resting value.
    pub fn stirred_mood(&self, name: &str, mood: &str) -> f64 {
        let id = self.0.scene().program.vocabulary.moods.id(mood).expect("a mood");
        let (value, rest) = self.mind_view(name).moods[id.index()];
        value - rest
    }

    /// The value of an attitude that has not settled.
    pub fn attitude(&self, name: &str, attitude: &str, toward: &str) -> Option<f64> {
        let scene = self.0.scene();
        let id = scene.program.vocabulary.attitudes.id(attitude);
        let mut stirred = self.mind_view(name).attitudes.into_iter();
        stirred.find(|held| Some(held.attitude) == id && **scene.name_of(held.toward) == *toward).map(|held| held.value)
    }

    pub fn fact(&self, name: &str, fact: &str) -> f64 {
        let id = self.0.scene().program.vocabulary.facts.id(fact);
        self.mind_view(name).facts.iter().find(|(held, _)| Some(*held) == id).expect("a lasting fact").1
    }

    pub fn goals(&self, name: &str) -> Vec<String> {
        self.mind_view(name).goals.iter().map(|held| self.0.scene().program.goals.name(held.goal).to_string()).collect()
    }
}

/// The input that reloads `program` with inferred renames, as when a text editor has saved a file.
pub fn reload_of(simulation: &Simulation, program: Arc<Program>) -> Input {
    Input::Reload { renames: Renames::inferred(&simulation.scene().program, &program), program }
}
