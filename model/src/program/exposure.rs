use std::collections::BTreeMap;

use glam::DVec2;

use super::Whom;
use crate::ids::{BehaviourId, Catalog, ControlId, FactId, MachineId, Name, OutcomeId};
use crate::profile::Setting;
use crate::time::Tick;

/// Values by the name of their control, so that they mean the same in every version of a project.
pub type ControlValues = BTreeMap<Name, f64>;

/// What a scenario offers to someone who runs it for a client.
#[derive(Clone, Debug, Default)]
pub struct Exposure {
    pub title: Option<Name>,
    pub controls: Catalog<ControlId, Control>,
    pub levels: Vec<Level>,
    pub outcomes: Catalog<OutcomeId, Outcome>,
    pub route: Vec<Stop>,
    /// Where people arrive and leave.
    pub doors: Vec<(Name, DVec2)>,
    /// What a record says when someone begins each of these.
    pub notable: Vec<(BehaviourId, Name)>,
    /// These two take the place of the built-in behaviours.
    pub come_over: Option<BehaviourId>,
    pub look: Option<BehaviourId>,
}

/// Each pair is for its low end, then its high end.
#[derive(Clone, Debug)]
pub struct Control {
    pub title: Name,
    pub ends: [Name; 2],
    pub range: [f64; 2],
    pub default: f64,
    pub is_harder_high: bool,
    pub crowd: Option<Name>,
    pub who: Option<Whom>,
    /// With its adjectives summed in.
    pub shifts: Vec<(Setting, [f64; 2])>,
    pub facts: Vec<(FactId, [f64; 2])>,
    /// The values that sending one person on these errands counts as.
    pub come_over: Option<f64>,
    pub look: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Level {
    pub name: Name,
    pub about: Name,
    /// One for every control.
    pub values: ControlValues,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub among: Name,
    pub who: Option<Whom>,
    pub counted: Counted,
    /// How long a sampled run is watched for it.
    pub ticks: Tick,
    pub control: Option<ControlId>,
}

#[derive(Clone, Debug)]
pub enum Counted {
    /// Those runs of a machine that get to a marked state.
    Runs { machine: MachineId, marked: Vec<bool> },
    /// Those people who begin a behaviour.
    People(BehaviourId),
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub name: Name,
    pub at_m: DVec2,
    pub wait: Tick,
    pub facing_rad: Option<f64>,
}

/// The built-in behaviours of those who are told what to do.
#[derive(Clone, Copy, Debug)]
pub struct Duties {
    pub arrive: BehaviourId,
    pub leave: BehaviourId,
    pub come_over: BehaviourId,
    pub look: BehaviourId,
}

impl Outcome {
    pub const USUAL_AMONG: &str = "people here";
    pub const USUAL_SECONDS: f64 = 60.0;
    pub const SECONDS_RANGE: [f64; 2] = [1.0, 3600.0];
}

impl Control {
    pub(crate) const USUAL_RANGE: [f64; 2] = [0.0, 10.0];

    /// The least change that a slider need offer: one person, or a round number near a hundredth of the range.
    pub fn step(&self) -> f64 {
        let hundredth = (self.range[1] - self.range[0]) / 100.0;
        if self.crowd.is_some() { 1.0 } else { libm::pow(10.0, libm::log10(hundredth).round()) }
    }

    pub fn easiest(&self) -> f64 {
        self.range[usize::from(!self.is_harder_high)]
    }

    pub fn hardest(&self) -> f64 {
        self.range[usize::from(self.is_harder_high)]
    }

    /// The part of its range that a ceiling leaves. One that is no number leaves only the easiest value.
    pub(crate) fn range_under(&self, ceiling: Option<f64>) -> [f64; 2] {
        let [low, high] = self.range;
        let limit = ceiling.map_or(self.hardest(), |limit| if limit.is_nan() { self.easiest() } else { limit });
        match (self.is_harder_high, self.crowd.is_some(), limit.clamp(low, high)) {
            (true, true, limit) => [low, limit.floor().max(low)],
            (true, false, limit) => [low, limit],
            (false, true, limit) => [limit.ceil().min(high), high],
            (false, false, limit) => [limit, high],
        }
    }

    /// The nearest value that it can have.
    pub fn within(&self, value: f64, ceiling: Option<f64>) -> f64 {
        let ([low, high], value) = (self.range_under(ceiling), if value.is_nan() { self.easiest() } else { value });
        if self.crowd.is_some() { value.round() } else { value }.clamp(low, high)
    }

    /// What one of its pairs comes to at a value.
    pub fn between(&self, [at_low, at_high]: [f64; 2], value: f64) -> f64 {
        let share = (value - self.range[0]) / (self.range[1] - self.range[0]);
        at_low * (1.0 - share) + at_high * share
    }
}
