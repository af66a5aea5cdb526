//! The scenes that are measured, and how each is run.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use mien_analysis::expect::OutcomeForecaster;
use mien_base::time::{Tick, ticks};
use mien_program::compile::compile;
use mien_program::defs::Program;
use mien_program::files::project::Location;
use mien_sim::controls::Controls;
use mien_sim::protocol::Stimulus;
use mien_sim::scene::{Scene, Setup};
use mien_sim::simulation::{Input, Simulation};
use mien_testing::example_folders;
use rayon::prelude::*;

use crate::figures::{Estimate, Figures};
use crate::tally::{self, Observer, Tally};

const RUNS: u64 = 16;
/// Long enough for every example's scheduled events.
const SCENARIO_S: f64 = 180.0;
const THERAPY_S: f64 = 60.0;
const TOUCH_EVERY_S: f64 = 30.0;
/// Most of this crowd is far from the user, which nobody is in the examples as they ship.
const WIDE_CROWD: usize = 400;

pub struct MeasuredScene {
    pub name: String,
    pub runs: u64,
    program: Arc<Program>,
    setup: Setup,
    ticks: Tick,
}

/// Every example's scenarios. One that has levels is run at its first, its middle and its last.
pub fn all() -> Vec<MeasuredScene> {
    let mut scenes = Vec::new();
    for folder in example_folders() {
        let program = compile(&Location::of(&folder).expect("an example").load()).program;
        for (_, scenario, def) in program.scenarios.iter() {
            let name = format!("{}/{scenario}", folder.file_name().unwrap_or_default().display());
            let setup = Setup { scenario: Some(scenario.clone()), ..Setup::default() };
            let mut add = |name, setup, runs, ticks| {
                scenes.push(MeasuredScene { name, runs, program: program.clone(), setup, ticks });
            };
            match def.exposure.levels.len() {
                0 => add(name.clone(), setup.clone(), RUNS, ticks(SCENARIO_S)),
                last => {
                    let length = def.exposure.outcomes.values().map(|it| it.ticks).fold(ticks(THERAPY_S), Tick::max);
                    for level in BTreeSet::from([1, last.div_ceil(2), last]) {
                        let setup = Setup { level: Some(level), ..setup.clone() };
                        add(format!("{name} level {level}"), setup, RUNS, length);
                    }
                }
            }
            if name == "square/square" {
                let setup = Setup { crowd: Some(WIDE_CROWD), ..setup };
                add(format!("{name} crowd {WIDE_CROWD}"), setup, RUNS / 4, ticks(SCENARIO_S / 2.0));
            }
        }
    }
    scenes
}

impl MeasuredScene {
    pub fn measure(&self, seeds: Range<u64>) -> Figures {
        let seeds = seeds.into_par_iter();
        if self.setup.level.is_none() {
            return tally::figures(&seeds.map(|seed| self.run(seed)).collect::<Vec<_>>());
        }
        let controls = Controls::new(Arc::new(Scene::new(self.program.clone(), &self.setup)));
        let forecaster = OutcomeForecaster::new(self.setup.clone(), Arc::new(controls));
        let mut figures = tally::figures(&seeds.map(|seed| self.trial(&forecaster, seed)).collect::<Vec<_>>());
        for outcome in forecaster.exact().into_iter().flat_map(|group| group.figures) {
            let estimate = Estimate { value: outcome.share, margin: 0.0 };
            figures.insert(format!("forecast of \"{}\": exact", outcome.name), estimate);
        }
        figures
    }

    /// The user stands still, and now and then clicks on whoever is nearest.
    fn run(&self, seed: u64) -> Tally {
        let mut simulation = Simulation::new(self.program.clone(), Setup { seed: Some(seed), ..self.setup.clone() });
        let mut observer = Observer::new(&self.program);
        for tick in 1..=self.ticks {
            if tick.is_multiple_of(ticks(TOUCH_EVERY_S))
                && let Some(character) = observer.nearest_to_user(&simulation)
            {
                simulation.apply(&Input::Stimulus(Stimulus::Touch { character }));
            }
            simulation.step();
            observer.observe(&simulation);
        }
        observer.tally
    }

    /// One of a forecast's trial runs: the scenario's own people, and the client on the route.
    fn trial(&self, forecaster: &OutcomeForecaster, variation: u64) -> Tally {
        let (mut trial, mut observer) = (forecaster.trial(variation), Observer::new(&self.program));
        for _ in 0..self.ticks {
            trial.run(1);
            observer.observe(&trial.simulation);
        }
        for (id, name, _) in trial.simulation.scene().scenario.exposure.outcomes.iter() {
            let (whole, count) = (format!("forecast of \"{name}\""), trial.count(id));
            observer.tally.add_to_whole(&whole, count.of as f64);
            observer.tally.add(&whole, "in trial runs", count.hits as f64);
        }
        observer.tally
    }
}
