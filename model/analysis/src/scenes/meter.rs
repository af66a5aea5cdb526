//! Measures one target in one run.

use std::collections::BTreeMap;

use mien_base::ids::Name;
use mien_base::time::{TICK_S, Tick};
use mien_program::compile::SceneTarget;
use mien_program::defs::Scenario;
use mien_program::files::format::Measure;
use mien_sim::simulation::Simulation;

/// Over many runs, a target's figure is the total of the sums divided by the total of the counts.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Reading {
    pub sum: f64,
    pub count: f64,
    /// When the expression first held and for whom or, if it is about the world, who made it so.
    pub first: Option<(Tick, Option<Name>)>,
}

pub(super) struct Meter<'a> {
    target: &'a SceneTarget,
    /// The last tick's values that were not 0. By name, since a newcomer may get the id of someone who has left.
    last: BTreeMap<Name, f64>,
    pub reading: Reading,
}

impl<'a> Meter<'a> {
    pub fn new(target: &'a SceneTarget) -> Self {
        let count = f64::from(!matches!(target.measure, Measure::Lasts | Measure::Mean));
        Self { target, last: BTreeMap::new(), reading: Reading { count, ..Reading::default() } }
    }

    /// Takes in the tick that has just run, and returns whether later ones can change the reading.
    pub fn read(&mut self, simulation: &Simulation) -> bool {
        let (target, reading) = (self.target, &mut self.reading);
        let whom = if target.watch.is_impersonal { Some(Scenario::USER) } else { target.character.as_deref() };
        let last = std::mem::take(&mut self.last);
        for (person, value) in simulation.watch(&target.watch, whom) {
            if target.measure == Measure::Mean {
                reading.sum += value / target.ticks as f64;
                reading.count += 1.0 / target.ticks as f64;
            }
            let name = simulation.scene().people.name(person);
            if value != 0.0 && reading.first.is_none() {
                let behind = simulation.person_behind(&target.watch, &[person]);
                reading.first =
                    Some((simulation.report().tick, behind.map(|id| simulation.scene().people.name(id).clone())));
            }
            match target.measure {
                Measure::Happens | Measure::Never if value != 0.0 => reading.sum = 1.0,
                Measure::Count => reading.sum += (value - last.get(name).unwrap_or(&0.0)).max(0.0),
                Measure::Lasts if value != 0.0 => {
                    reading.sum += TICK_S;
                    reading.count += f64::from(!last.contains_key(name));
                }
                _ => {}
            }
            if value != 0.0 && target.measure != Measure::Mean {
                self.last.insert(name.clone(), value);
            }
        }
        simulation.tick() < target.ticks && !(target.measure.is_chance() && reading.first.is_some())
    }
}

impl Reading {
    /// The figure for this run alone. There is none for how long something lasts if it never held.
    pub fn value(&self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }
}
