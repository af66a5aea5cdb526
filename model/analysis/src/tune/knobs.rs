//! Knobs: the weights that the tuner may change.
//!
//! Only the ratios of weights matter, so a change (a turn) is measured on a log scale: halving is as far as doubling.
//! An offset (the cushion) is added first, so that a weight can reach 0 and leave it. A turn of 0 is the designer's
//! value.

use mien_base::ids::{Id, TransitionId};
use mien_base::limits;
use mien_program::defs::Dimension;
use mien_program::defs::expr::{ExprRole, Scope, Var};
use mien_program::defs::machine::{Machine, Weight, WeightTerm, vars_of};
use mien_program::files::format::{Asset, Kind, TransitionEntry};

use super::rivals::RivalGroups;
use super::{Tuner, WeightChange};

/// The cushion, as a fraction of the mean weight among the knob's rivals.
const CUSHION: f64 = 0.1;
/// The most that a turn counts as adding to a state's total weight, as a multiple of it. Where the total is nearly 0, the
/// true slope is huge but holds only for a vanishing turn, and a step that trusted it would get nowhere.
const MAX_GROWTH: f64 = 2.0;
/// The largest turn, which gives about a million times the designer's value.
pub const FURTHEST_TURN: f64 = 14.0;

pub struct Knobs {
    /// A copy of the machine, with a zero-weight term for each term that may be added.
    pub machine: Machine,
    /// The knobs of one transition are adjacent.
    pub list: Vec<Knob>,
    rivals: RivalGroups,
}

pub struct Knob {
    pub transition: TransitionId,
    /// The term's index, and its key in the file. `None` for the base weight.
    pub term: Option<(usize, String)>,
    /// The value in the file. `None` if the file does not give one.
    written: Option<f64>,
    /// The value at a turn of 0. It is the written value, but 1 in a state whose weights are all 0, which gives about
    /// the same chances.
    anchor: f64,
    pub cushion: f64,
}

impl Knob {
    pub(crate) fn least_turn(&self) -> f64 {
        libm::log(self.cushion / (self.anchor + self.cushion))
    }

    /// How fast its transition's weight grows as it turns, where it has this value and its draw's weights come to `total`.
    pub fn growth(&self, value: f64, total: f64, machine: &Machine, scope: &impl Scope) -> f64 {
        let choice = &machine.transitions[self.transition].choice;
        let level = self.term.as_ref().map_or(1.0, |(index, _)| choice.weight.terms()[*index].level(scope));
        (level * choice.factor(scope) * (value + self.cushion)).min(MAX_GROWTH * total)
    }

    pub fn value(&self, turn: f64) -> f64 {
        let value = self.anchor + (self.anchor + self.cushion) * libm::expm1(turn);
        if turn <= self.least_turn() { 0.0 } else { value.clamp(0.0, limits::WEIGHT) }
    }

    /// The value at a turn, to `digits` significant digits. A change that is too small to show in them gives `anchor`.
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
        let mut knobs = Self { machine: original.clone(), list: Vec::new(), rivals: RivalGroups::of(original) };
        let document = program.source.find(Kind::Machine, program.machines.name(tuner.machine));
        let Some(Asset::Machine(file)) = document.and_then(|document| document.asset()) else { return knobs };
        let extras = if may_add { addable_terms(tuner) } else { Vec::new() };
        let means: Vec<_> = knobs.rivals.groups.iter().map(|group| mean_weight(original, group)).collect();
        for (name, entry) in file.transitions.iter().filter(|(_, entry)| !entry.locked) {
            let Some(id) = original.transitions.id(name) else { continue };
            if let Some(group) = knobs.rivals.group_of[id.index()] {
                let weight = &mut knobs.machine.transitions[id].choice.weight;
                let is_new = |extra: &&WeightTerm| weight.terms().iter().all(|term| term.pole != extra.pole);
                let terms = weight.terms().iter().chain(extras.iter().filter(is_new)).cloned().collect();
                *weight = Weight::new(weight.base(), terms);
                knobs.add(tuner, id, entry, means[group], may_add);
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

    /// Restores the written values in each group of rivals in which no knob has changed.
    pub fn restored(&self, values: &[f64]) -> Vec<f64> {
        let group = |knob: &Knob| self.rivals.group_of[knob.transition.index()].unwrap_or_default();
        let mut has_turned = vec![false; self.rivals.groups.len()];
        self.list.iter().zip(values).for_each(|(knob, &value)| has_turned[group(knob)] |= value != knob.anchor);
        let restored =
            |(knob, &value): (&Knob, &f64)| if has_turned[group(knob)] { value } else { knob.written.unwrap_or(0.0) };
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

/// For each transition, the places of its knobs.
pub fn knobs_by_transition(machine: &Machine, knobs: &[Knob]) -> Vec<Vec<usize>> {
    let mut places = vec![Vec::new(); machine.transitions.len()];
    knobs.iter().enumerate().for_each(|(index, knob)| places[knob.transition.index()].push(index));
    places
}

/// The mean of the exits' weights that are above 0.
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
        let (var, is_opposite) = (Var::Trait(ExprRole::Me, id), pole.is_opposite);
        differs.then(|| WeightTerm { pole: pole.name.clone(), var, range: pole.range(), is_opposite, weight: 0.0 })
    });
    terms.collect()
}
