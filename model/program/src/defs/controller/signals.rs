use mien_base::ids::{Id, SlotId};
use mien_base::limits;
use mien_base::parallel::prefetch;
use mien_base::random::Rng;
use mien_base::time::decay;

use super::operation::along_curve;
use super::{Controller, Operand, Operation, PartnerInput, gaze_share};
use crate::defs::expr::Scope;
use crate::defs::profile::Setting;

/// The values of one running copy of a controller. They are always finite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signals {
    pub(super) values: Vec<f64>,
    pub(super) memory: Vec<f64>,
    /// False before the first evaluation, when a `smooth` node has no previous value to start from.
    pub(super) has_run: bool,
}

/// Whether time passes in an evaluation.
pub enum Timing<'a> {
    Elapsed(f64, &'a mut Rng),
    /// No time passes: no random numbers are drawn, and every `smooth` node jumps to its target.
    Settled,
}

impl Signals {
    /// With every parameter at its default.
    pub fn new(controller: &Controller) -> Self {
        let (values, memory) = (vec![0.0; controller.slots.len()], vec![0.0; controller.memory_size]);
        let mut signals = Self { values, memory, has_run: false };
        controller.mixes().for_each(|(_, mix)| mix.start(&mut signals.memory));
        signals.set_parameters(controller, |_| None);
        signals
    }

    #[inline]
    pub fn prefetch(&self) {
        prefetch(self.values.as_slice());
        prefetch(self.memory.as_slice());
    }

    /// One for each of the controller's slots.
    #[inline]
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    #[inline]
    pub fn of(&self, operand: Operand) -> f64 {
        operand.value(&self.values)
    }

    pub fn set_parameters(&mut self, controller: &Controller, given: impl Fn(Setting) -> Option<f64>) {
        for parameter in &controller.parameters {
            self.values[parameter.slot.index()] = finite(parameter.value(given(parameter.setting)));
        }
    }

    /// Adds to the values that the parameters have been given. Each stays within its range.
    pub fn shift_parameters(&mut self, controller: &Controller, shift: impl Fn(Setting) -> f64) {
        for parameter in &controller.parameters {
            let value = &mut self.values[parameter.slot.index()];
            *value = finite(parameter.value(Some(*value + shift(parameter.setting))));
        }
    }

    /// Evaluates the `input` nodes in `scope`, and gets each `other` node from `partner`.
    pub fn read(&mut self, controller: &Controller, scope: &impl Scope, partner: impl Fn(&PartnerInput) -> f64) {
        for (slot, input) in &controller.inputs {
            self.values[slot.index()] = input.value(scope).clamp(-limits::CONTROLLER_INPUT, limits::CONTROLLER_INPUT);
        }
        for partner_input in &controller.partner_inputs {
            self.values[partner_input.slot.index()] = finite(partner(partner_input));
        }
    }

    /// Evaluates the remaining nodes. Call [`Self::read`] first.
    pub fn evaluate(&mut self, controller: &Controller, mut timing: Timing<'_>) {
        for (slot, operation) in &controller.operations {
            let (at, values) = (slot.index(), &self.values);
            let of = |operand: &Operand| operand.value(values);
            self.values[at] = finite(match operation {
                Operation::Copy(operand) => of(operand),
                Operation::Sum(terms) => terms.iter().fold(0.0, |sum, [term, weight]| sum + of(term) * of(weight)),
                Operation::Product(factors) => factors.iter().map(of).product(),
                Operation::Positive(operand) => of(operand).max(0.0),
                Operation::Negative(operand) => (-of(operand)).max(0.0),
                Operation::Switch([condition, then, otherwise]) => {
                    of(if of(condition) != 0.0 { then } else { otherwise })
                }
                Operation::Clamp([operand, least, most]) => of(operand).max(of(least)).min(of(most)),
                Operation::Gaze(operands) => gaze_share(operands.each_ref().map(of)),
                Operation::Curve(operand, points) => along_curve(points, of(operand)),
                Operation::Smooth([operand, half_life_s]) => match (&timing, values[at] - of(operand)) {
                    // A tiny gap snaps to 0. Otherwise it would shrink into subnormal numbers, which are slow.
                    (Timing::Elapsed(elapsed_s, _), gap) if self.has_run && gap.abs() > 1e-9 => {
                        of(operand) + gap * decay(*elapsed_s, of(half_life_s))
                    }
                    _ => of(operand),
                },
                Operation::Mix(operand, mix) => {
                    let whole = of(operand);
                    if let Timing::Elapsed(elapsed_s, rng) = &mut timing {
                        mix.advance(&mut self.memory, *elapsed_s, rng);
                    }
                    mix.split(&self.memory, whole, &mut self.values[at + 1..]);
                    whole
                }
            });
        }
        self.has_run = true;
    }

    /// Carries these values over to a reloaded controller. `new_slot` maps each slot that still exists.
    #[must_use]
    pub fn migrated(&self, old: &Controller, new: &Controller, new_slot: impl Fn(SlotId) -> Option<SlotId>) -> Self {
        let mut fresh = Self { has_run: self.has_run, ..Self::new(new) };
        for (was, now) in old.slots.ids().filter_map(|was| Some((was, new_slot(was)?))) {
            fresh.values[now.index()] = self.values[was.index()];
        }
        let new_mixes: std::collections::BTreeMap<_, _> = new.mixes().collect();
        for (slot, was) in old.mixes() {
            let now = new_slot(slot).and_then(|slot| new_mixes.get(&slot));
            if let Some(now) = now.filter(|now| (now.parts, now.every_s) == (was.parts, was.every_s)) {
                fresh.memory[now.memory()].copy_from_slice(&self.memory[was.memory()]);
            }
        }
        fresh
    }
}

/// Replaces NaN by 0, and clamps infinities. Adding 0 also turns -0 into 0.
#[inline]
fn finite(value: f64) -> f64 {
    // A branch that is always predicted keeps the clamping off the chain from each node to the next.
    #[cold]
    fn replaced(value: f64) -> f64 {
        if value.is_nan() { 0.0 } else { f64::MAX.copysign(value) }
    }
    if value.is_finite() { value + 0.0 } else { replaced(value) }
}
