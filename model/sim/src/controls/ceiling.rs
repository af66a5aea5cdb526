//! Applies a client's ceiling. A ceiling limits controls, and other changes are limited by comparing them with what the
//! controls could do.

use std::collections::BTreeMap;

use mien_base::ids::{ControlId, Name, PersonId};
use mien_program::defs::profile::Setting;
use mien_program::defs::{Control, ControlValues};

use super::Controls;
use crate::protocol::{Instruction, Stimulus};

impl Controls {
    pub fn ceiling(&self) -> &ControlValues {
        &self.ceiling
    }

    /// The part of a control's range that the ceiling allows.
    pub fn range(&self, id: ControlId) -> [f64; 2] {
        self.all()[id].range_under(self.ceiling.get(self.all().name(id)).copied())
    }

    /// Each control that the ceiling limits, with the hardest value that it allows.
    pub(super) fn limited(&self) -> impl Iterator<Item = (ControlId, &Control, f64)> {
        let limits = self
            .all()
            .iter()
            .map(|(id, _, control)| (id, control, self.range(id)[usize::from(control.is_harder_high)]));
        limits.filter(|(_, control, limit)| *limit != control.hardest())
    }

    /// How far down and up one person's setting may be shifted: as far as the most limited control could still shift
    /// everyone's.
    pub(super) fn allowed_shift(&self, setting: Setting) -> [f64; 2] {
        let mut allowed_shift = [f64::INFINITY; 2];
        for (id, control, limit) in self.limited() {
            for &(_, pair) in control.shifts.iter().filter(|(shifted, pair)| *shifted == setting && pair[0] != pair[1])
            {
                let is_harder_up = (pair[1] > pair[0]) == control.is_harder_high;
                let left = control.between(pair, limit) - control.between(pair, self.value(id));
                let side = &mut allowed_shift[usize::from(is_harder_up)];
                *side = side.min(left.abs());
            }
        }
        [-allowed_shift[0], allowed_shift[1]]
    }

    /// The range within which a trait or an adjective of one person may be adjusted. It always includes 0.
    pub fn room(&self, person: PersonId, name: &str) -> [f64; 2] {
        let (all, now) = (self.own_shifts(person), self.adjustment(person, name));
        let narrowed = |[least, most]: [f64; 2], (setting, unit): (Setting, f64)| {
            let others = all.of(setting) - unit * now;
            let [a, b] = self.allowed_shift(setting).map(|bound| (bound - others) / unit);
            [least.max(a.min(b)), most.min(a.max(b))]
        };
        let units = self.units_of(name).into_iter().filter(|&(_, unit)| unit != 0.0);
        let [least, most] = units.fold(self.whole_range(name), narrowed);
        [least.min(0.0), most.max(0.0)]
    }

    pub(super) fn adjustments_in_room(&self) -> BTreeMap<(PersonId, Name), f64> {
        let held = |((person, name), by): (&(PersonId, Name), &f64)| {
            let [least, most] = self.room(*person, name);
            ((*person, name.clone()), by.clamp(least, most))
        };
        self.adjustments.iter().map(held).collect()
    }

    /// The control whose ceiling forbids an instruction. If the designer has tied the instruction to no control, any
    /// ceiling forbids it.
    pub(crate) fn forbidding_control(&self, instruction: Instruction) -> Option<&Control> {
        let counts_as = |control: &Control| match instruction {
            Instruction::ComeOver => control.come_over,
            Instruction::Look => control.look,
            Instruction::Leave | Instruction::ComeBack => Some(control.easiest()),
        };
        let is_tied = self.all().values().any(|control| counts_as(control).is_some());
        let forbids = |&(id, control, _): &(ControlId, &Control, f64)| {
            let [low, high] = self.range(id);
            counts_as(control).map_or(!is_tied, |value| !(low..=high).contains(&value))
        };
        self.limited().find(forbids).map(|(_, control, _)| control)
    }

    /// Whether the ceiling limits any control. If so, only one person at a time may follow an instruction, since
    /// several would add up to more than it allows.
    pub(crate) fn has_ceiling(&self) -> bool {
        self.limited().next().is_some()
    }

    /// Whether a ceiling refuses this stimulus outright. That is so for the debugger's inputs, whose effect cannot be
    /// compared with any control's.
    pub fn refuses(&self, stimulus: &Stimulus) -> bool {
        let is_unmeasured = match stimulus {
            Stimulus::SetTrait { .. } | Stimulus::SetFact { .. } | Stimulus::Force { .. } => true,
            Stimulus::Stack { character, .. } => self.character(character).is_some(),
            _ => false,
        };
        is_unmeasured && self.has_ceiling()
    }
}
