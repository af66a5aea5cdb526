//! The numbers that the tuner may change, and how it measures a change to one.
//!
//! Only the ratios of weights count, so a knob turns by the logarithm of its value: halving is as far as doubling.
//! A cushion under the value lets it reach 0, and leave it. At a turn of 0, it has the designer's value.

use super::{Tuner, WeightChange};
use crate::expr::{Role, Scope, Var};
use crate::format::{Asset, Kind, TransitionEntry};
use crate::ids::{Id, TransitionId};
use crate::limits;
use crate::machine::{Machine, Weight, WeightTerm, vars_of};
use crate::program::Dimension;

/// As a share of the mean weight in the knob's state.
const CUSHION: f64 = 0.1;
/// About a million times the designer's value.
pub const FURTHEST_TURN: f64 = 14.0;

pub struct Knobs {
    /// With a term of weight 0 for each that may be added.
    pub machine: Machine,
    /// Those of one transition stand together.
    pub list: Vec<Knob>,
}

pub struct Knob {
    pub transition: TransitionId,
    /// Its place among the terms, and its key in the file. Missing for the base.
    pub term: Option<(usize, String)>,
    /// Missing where the file does not name it.
    written: Option<f64>,
    /// What is written, but 1 in a state where everything is 0, which means the same or nearly so.
    anchor: f64,
    pub cushion: f64,
}

impl Knob {
    pub(crate) fn least_turn(&self) -> f64 {
        libm::log(self.cushion / (self.anchor + self.cushion))
    }

    /// How much of its value goes into its transition's weight.
    pub fn level(&self, machine: &Machine, scope: &impl Scope) -> f64 {
        let terms = machine.transitions[self.transition].choice.weight.terms();
        self.term.as_ref().map_or(1.0, |(index, _)| terms[*index].level(scope))
    }

    pub fn value(&self, turn: f64) -> f64 {
        let value = self.anchor + (self.anchor + self.cushion) * libm::expm1(turn);
        if turn <= self.least_turn() { 0.0 } else { value.clamp(0.0, limits::WEIGHT) }
    }

    /// To so many digits. A change too small to show in them is no change.
    fn rounded(&self, turn: f64, digits: i32) -> f64 {
        let value = self.value(turn);
        let exponent = libm::floor(libm::log10(value + self.cushion)) as i32 + 1 - digits;
        let steps = |value: f64| libm::round(value / libm::pow(10.0, f64::from(exponent)));
        let short = format!("{}e{exponent}", steps(value)).parse().unwrap_or(value);
        if value > 0.0 && steps(value - self.anchor) == 0.0 { self.anchor } else { f64::min(short, limits::WEIGHT) }
    }
}

impl Knobs {
    pub fn of(tuner: &Tuner<'_>, may_add: bool) -> Self {
        let (program, original) = (tuner.program, &tuner.program.machines[tuner.machine]);
        let mut knobs = Self { machine: original.clone(), list: Vec::new() };
        let document = program.source.find(Kind::Machine, program.machines.name(tuner.machine));
        let Some(Asset::Machine(file)) = document.and_then(|document| document.asset()) else { return knobs };
        let extras = if may_add { addable_terms(tuner) } else { Vec::new() };
        let means: Vec<_> = original.states.values().map(|state| mean_weight(original, &state.exits)).collect();
        for (name, entry) in file.transitions.iter().filter(|(_, entry)| !entry.locked) {
            let Some(id) = original.transitions.id(name) else { continue };
            let from = original.transitions[id].from;
            if original.states[from].exits.len() > 1 && !original.states[from].is_end {
                let weight = &mut knobs.machine.transitions[id].choice.weight;
                let is_new = |extra: &&WeightTerm| weight.terms().iter().all(|term| term.pole != extra.pole);
                let terms = weight.terms().iter().chain(extras.iter().filter(is_new)).cloned().collect();
                *weight = Weight::new(weight.base(), terms);
                knobs.add(tuner, id, entry, means[from.index()], may_add);
            }
        }
        knobs.machine.reads = vars_of(knobs.machine.transitions.values().map(|transition| &transition.choice));
        knobs
    }

    fn add(
        &mut self,
        tuner: &Tuner<'_>,
        transition: TransitionId,
        entry: &TransitionEntry,
        mean: Option<f64>,
        may_add: bool,
    ) {
        let weight = &self.machine.transitions[transition].choice.weight;
        let knob = |term: Option<(usize, String)>, written: Option<f64>| Knob {
            anchor: if mean.is_none() && (written.is_some() || term.is_none()) { 1.0 } else { written.unwrap_or(0.0) },
            cushion: (CUSHION * mean.unwrap_or(1.0)).max(1e-300),
            transition,
            term,
            written,
        };
        let base = (!entry.base.span.is_empty()).then_some(weight.base());
        self.list.extend((base.is_some() || may_add).then(|| knob(None, base)));
        for (index, term) in weight.terms().iter().enumerate() {
            let mut keys = entry.weights.iter().map(|(key, _)| key.as_str());
            let key =
                keys.find(|key| tuner.program.vocabulary.pole(key).map_or(*key, |pole| &pole.name) == &*term.pole);
            self.list.push(knob(Some((index, key.unwrap_or(&term.pole).to_owned())), key.map(|_| term.weight)));
        }
    }

    pub fn written(&self) -> Vec<f64> {
        self.list.iter().map(|knob| knob.written.unwrap_or(0.0)).collect()
    }

    pub fn values(&self, turns: &[f64]) -> Vec<f64> {
        self.list.iter().zip(turns).map(|(knob, &turn)| knob.value(turn)).collect()
    }

    pub fn rounded(&self, turns: &[f64], digits: i32) -> Vec<f64> {
        self.list.iter().zip(turns).map(|(knob, &turn)| knob.rounded(turn, digits)).collect()
    }

    /// Gives back what is written to each state in which no knob has turned.
    pub fn restored(&self, values: &[f64]) -> Vec<f64> {
        let state = |knob: &Knob| self.machine.transitions[knob.transition].from.index();
        let mut has_turned = vec![false; self.machine.states.len()];
        self.list.iter().zip(values).for_each(|(knob, &value)| has_turned[state(knob)] |= value != knob.anchor);
        let restored =
            |(knob, &value): (&Knob, &f64)| if has_turned[state(knob)] { value } else { knob.written.unwrap_or(0.0) };
        self.list.iter().zip(values).map(restored).collect()
    }

    /// The machine, with a value for each knob.
    pub fn set(&self, values: &[f64]) -> Machine {
        let (mut machine, mut values) = (self.machine.clone(), values.iter().copied());
        for knobs in self.list.chunk_by(|a, b| a.transition == b.transition) {
            let weight = &mut machine.transitions[knobs[0].transition].choice.weight;
            let (mut base, mut terms) = (weight.base(), weight.terms().to_vec());
            for (knob, value) in knobs.iter().zip(values.by_ref()) {
                *knob.term.as_ref().map_or(&mut base, |(index, _)| &mut terms[*index].weight) = value;
            }
            *weight = Weight::new(base, terms);
        }
        machine
    }

    pub fn changes(&self, values: &[f64]) -> Vec<WeightChange> {
        let changed = self.list.iter().zip(values).filter(|(knob, value)| knob.written.unwrap_or(0.0) != **value);
        let change = |(knob, &after): (&Knob, &f64)| WeightChange {
            transition: self.machine.transitions.name(knob.transition).clone(),
            pole: knob.term.as_ref().map(|(_, key)| key.clone()),
            before: knob.written,
            after,
        };
        changed.map(change).collect()
    }
}

/// Of those that are above 0.
fn mean_weight(machine: &Machine, exits: &[TransitionId]) -> Option<f64> {
    let weights = exits.iter().map(|&exit| &machine.transitions[exit].choice.weight);
    let numbers = weights.flat_map(|weight| weight.terms().iter().map(|term| term.weight).chain([weight.base()]));
    let (sum, count) =
        numbers.filter(|&number| number > 0.0).fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    (count > 0.0).then_some(sum / count)
}

/// Both poles of each trait in which the targets' people differ.
fn addable_terms(tuner: &Tuner<'_>) -> Vec<WeightTerm> {
    let terms = tuner.program.vocabulary.poles().filter_map(|pole| {
        let Dimension::Trait(id) = pole.dimension else { return None };
        let differs = tuner.targets.windows(2).any(|pair| pair[0].personality.get(id) != pair[1].personality.get(id));
        let (var, is_opposite) = (Var::Trait(Role::Me, id), pole.is_opposite);
        differs.then(|| WeightTerm { pole: pole.name.clone(), var, range: pole.range(), is_opposite, weight: 0.0 })
    });
    terms.collect()
}
