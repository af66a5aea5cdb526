use std::ops::Range;

use mien_base::random::Rng;

/// The longest time that the shares take to blend to newly drawn values.
const SHIFT_S: f64 = 1.0;

/// A `mix` node: shares that always sum to 1, and are redrawn at random intervals.
#[derive(Clone, Copy, Debug)]
pub struct Mix {
    pub(super) parts: usize,
    pub(super) every_s: [f64; 2],
    pub(super) memory_start: usize,
}

impl Mix {
    /// The node's range in the controller's memory: the time since the last draw, the interval to the next, the old
    /// shares, and the new shares.
    pub(super) fn memory(self) -> Range<usize> {
        self.memory_start..self.memory_start + 2 + 2 * self.parts
    }

    /// Until the first draw, the shares are equal.
    pub(super) fn start(self, memory: &mut [f64]) {
        let (times, shares) = memory[self.memory()].split_at_mut(2);
        times.fill(0.0);
        shares.fill(1.0 / self.parts as f64);
    }

    pub(super) fn advance(self, memory: &mut [f64], elapsed_s: f64, rng: &mut Rng) {
        let [since_s, wait_s, shares @ ..] = &mut memory[self.memory()] else { return };
        *since_s += elapsed_s;
        if *since_s < *wait_s {
            return;
        }
        (*since_s, *wait_s) = (0.0, rng.between(self.every_s[0], self.every_s[1]));
        let (old, new) = shares.split_at_mut(self.parts);
        old.copy_from_slice(new);
        // Cubing makes one part dominate, which looks better than an even blend.
        let cubed = |share: f64| share * (share * share);
        new.fill_with(|| cubed(1.0 - rng.unit()));
        let total: f64 = new.iter().sum();
        new.iter_mut().for_each(|share| *share /= total);
    }

    pub(super) fn split(self, memory: &[f64], whole: f64, parts: &mut [f64]) {
        let [since_s, wait_s, shares @ ..] = &memory[self.memory()] else { return };
        let shift_s = wait_s.min(SHIFT_S);
        let done = if *since_s < shift_s { since_s / shift_s } else { 1.0 };
        let eased = done * done * (3.0 - 2.0 * done);
        let (old, new) = shares.split_at(self.parts);
        for ((part, old), new) in parts.iter_mut().zip(old).zip(new) {
            *part = whole * (old + (new - old) * eased).min(1.0);
        }
    }
}
