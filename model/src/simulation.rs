//! The minds and the built-in world, run together.

use std::sync::Arc;

use serde_json::Value;

use crate::compile::Watch;
use crate::exchange::{Percept, Report, Sighting, Stimulus};
use crate::format::Kind;
use crate::ids::PersonId;
use crate::mind::{Insight, Minds};
use crate::program::{Program, Renames, Space};
use crate::scene::{Migration, Scene, Setup};
use crate::time::Tick;
use crate::trace::{Probe, Record, Stage};
use crate::world::{Body, World};

/// A route, and a place in the index of positions.
const BODY_HEAP_BYTES: usize = 200;

/// The same program, setup and inputs always give the same run.
#[derive(Clone, Debug)]
pub struct Simulation {
    setup: Setup,
    scene: Arc<Scene>,
    minds: Minds,
    world: World,
    /// The next to run.
    tick: Tick,
    report: Report,
    /// Applied since the last tick, and so stamped with the next.
    stimuli: Vec<Stimulus>,
    /// Reloads since the last tick, and the stimuli that came before them.
    overtaken: Vec<Record>,
    records: Vec<Record>,
}

/// Anything from outside.
#[derive(Clone, Debug)]
pub enum Input {
    Stimulus(Stimulus),
    Reload { program: Arc<Program>, renames: Renames },
}

impl Simulation {
    pub fn new(program: Arc<Program>, setup: Setup) -> Self {
        let scene = Arc::new(Scene::new(program, &setup));
        let mut simulation = Self {
            minds: Minds::new(scene.clone()),
            world: World::new(scene.clone()),
            tick: 0,
            report: Report::default(),
            stimuli: Vec::new(),
            overtaken: Vec::new(),
            records: Vec::new(),
            setup,
            scene,
        };
        simulation.world.observe(simulation.minds.intents(), &mut simulation.report);
        simulation
    }

    /// Takes effect at once, which is the same as at the start of the next tick. Gives that tick, the input's stamp.
    pub fn apply(&mut self, input: &Input) -> Tick {
        match input {
            Input::Stimulus(stimulus) => {
                self.world.apply(stimulus);
                self.minds.apply(stimulus);
                self.stimuli.push(stimulus.clone());
            }
            Input::Reload { program, renames } => self.reload(program.clone(), renames),
        }
        // So that a paused run shows the change too.
        self.world.observe(self.minds.intents(), &mut self.report);
        self.tick
    }

    fn reload(&mut self, program: Arc<Program>, renames: &Renames) {
        let controls = Space::Control(self.scene.scenario_name.clone().unwrap_or_default());
        for values in [&mut self.setup.controls, &mut self.setup.ceiling] {
            *values =
                values.iter().map(|(name, &value)| (renames.follow(controls.clone().of(name)).name, value)).collect();
        }
        if let Some(name) = &mut self.setup.scenario {
            *name = renames.follow(Space::Asset(Kind::Scenario).of(name)).name;
        }
        let old = std::mem::replace(&mut self.scene, Arc::new(Scene::new(program, &self.setup)));
        let migration = Migration::new(&old, &self.scene, renames);
        self.minds.migrate(self.scene.clone(), &migration);
        self.world.migrate(self.scene.clone(), &migration);
        self.report.events.clear();
        self.records.clear();
        // The next report must not repeat these: they would undo what the new files say.
        self.overtaken.extend(self.stimuli.drain(..).map(Record::Stimulus));
        if self.overtaken.last() != Some(&Record::Reload) {
            self.overtaken.push(Record::Reload);
        }
    }

    /// Runs one tick, and gives what happened in it.
    pub fn step(&mut self) -> &[Record] {
        self.step_probed(Probe::NONE)
    }

    /// A simulation that stops before the last stage is only to be looked at.
    pub fn step_probed(&mut self, probe: Probe) -> &[Record] {
        self.records.clear();
        self.records.append(&mut self.overtaken);
        self.report.tick = self.tick;
        self.report.stimuli = std::mem::take(&mut self.stimuli);
        self.world.report(self.minds.intents(), &mut self.report);
        self.minds.step_probed(&self.report, &mut self.records, probe);
        if probe.last_stage == Stage::Express {
            self.world.advance(self.tick, self.minds.intents());
            self.tick += 1;
        }
        &self.records
    }

    /// How many ticks have run.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Whether no tick has run since the start, or since the last input.
    pub fn has_fresh_inputs(&self) -> bool {
        self.tick == 0 || !self.stimuli.is_empty() || !self.overtaken.is_empty()
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    pub fn minds(&self) -> &Minds {
        &self.minds
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// What the world told the minds in the last tick.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// What happened in the last tick. Nothing after a reload, whose ids are others.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The last tick's lines of a trace.
    pub fn trace(&self) -> impl Iterator<Item = Value> {
        self.records.iter().filter_map(|record| record.to_json(self.report.tick, &self.scene))
    }

    /// A watch's value for the person of this name or, with none, for each character who is there.
    pub fn watch(&self, watch: &Watch, whom: Option<&str>) -> Vec<(PersonId, f64)> {
        let people: Vec<_> = match whom {
            Some(name) => self.scene.people.id(name).into_iter().collect(),
            None => {
                self.scene.people.ids().filter(|&person| person != self.scene.user && self.world.has(person)).collect()
            }
        };
        let values = self.minds.watch(watch, people.iter().copied(), &self.report, &self.records);
        people.into_iter().zip(values).collect()
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        let sightings: usize = self.report.percepts.iter().map(|percept| percept.sightings.len()).sum();
        let bodies = self.scene.people.len() * (size_of::<Body>() + size_of::<Percept>() + BODY_HEAP_BYTES);
        self.minds.bytes() + bodies + sightings * size_of::<Sighting>()
    }

    pub fn insight(&self, person: PersonId) -> Insight {
        self.minds.insight(person, &self.report)
    }
}
