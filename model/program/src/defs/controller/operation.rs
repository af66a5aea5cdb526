use mien_base::ids::{Id, SlotId};

use super::mix::Mix;
use crate::defs::expr::Operator::{Add, Divide, Multiply};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Number(f64),
    Slot(SlotId),
}

/// How a node's value is computed from earlier nodes.
#[derive(Clone, Debug)]
pub enum Operation {
    Copy(Operand),
    /// Each term, and its weight.
    Sum(Box<[[Operand; 2]]>),
    Product(Box<[Operand]>),
    Positive(Operand),
    Negative(Operand),
    /// If, then, else.
    Switch([Operand; 3]),
    /// The value, the least and the most.
    Clamp([Operand; 3]),
    /// The operands are in the order of [`gaze_share`]'s arguments.
    Gaze(Box<[Operand; 5]>),
    /// The points are sorted by their first number.
    Curve(Operand, Box<[[f64; 2]]>),
    /// The value, and its half-life in seconds.
    Smooth([Operand; 2]),
    /// The node's parts are in the slots that follow its own.
    Mix(Operand, Mix),
}

impl Operand {
    #[inline]
    pub fn value(self, values: &[f64]) -> f64 {
        match self {
            Self::Number(number) => number,
            Self::Slot(slot) => values[slot.index()],
        }
    }

    /// This operand with its slot moved up by `slots`, for inlining into another controller.
    #[must_use]
    pub fn shifted(self, slots: usize) -> Self {
        if let Self::Slot(slot) = self { Self::Slot(SlotId::new(slot.index() + slots)) } else { self }
    }
}

impl Operation {
    /// Builds a `mix` operation whose memory begins at `memory_start`. Also returns the size of that memory.
    pub fn mix(of: Operand, parts: usize, every_s: [f64; 2], memory_start: usize) -> (Self, usize) {
        let mix = Mix { parts, every_s, memory_start };
        (Self::Mix(of, mix), mix.memory().len())
    }

    /// This operation with its slots and memory moved up, for inlining into another controller.
    #[must_use]
    pub fn shifted(mut self, slots: usize, memory: usize) -> Self {
        let operands: &mut [Operand] = match &mut self {
            Self::Copy(of) | Self::Positive(of) | Self::Negative(of) | Self::Curve(of, _) => std::slice::from_mut(of),
            Self::Sum(terms) => terms.as_flattened_mut(),
            Self::Product(factors) => factors,
            Self::Switch(operands) | Self::Clamp(operands) => operands,
            Self::Gaze(operands) => &mut **operands,
            Self::Smooth(operands) => operands,
            Self::Mix(of, mix) => {
                mix.memory_start += memory;
                std::slice::from_mut(of)
            }
        };
        operands.iter_mut().for_each(|operand| *operand = operand.shifted(slots));
        self
    }
}

/// Demeanour's gaze formula. It divides by zero as expressions do.
pub fn gaze_share([base, close, distant, close_max, distant_max]: [f64; 5]) -> f64 {
    let part = |share: f64, value: f64, most: f64| Multiply.apply(share, Divide.apply(value, most));
    Add.apply(base - part(base, distant, distant_max), part(1.0 - base, close, close_max)).clamp(0.0, 1.0)
}

pub(super) fn along_curve(points: &[[f64; 2]], x: f64) -> f64 {
    let after = points.partition_point(|point| point[0] <= x);
    match (points[..after].last(), points.get(after)) {
        (Some([x0, y0]), Some([x1, y1])) => y0 + (y1 - y0) * ((x - x0) / (x1 - x0)),
        (Some([_, y]), None) | (None, Some([_, y])) => *y,
        (None, None) => x,
    }
}
