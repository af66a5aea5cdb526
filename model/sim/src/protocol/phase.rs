use mien_base::random::hash;
use mien_base::time::{TICKS_PER_SECOND, Tick};

/// A person's own tick within each two seconds. Regular work falls on it, so a crowd's work is spread evenly over the ticks.
/// It comes from their name, and so is the same whoever else is there.
#[derive(Clone, Copy, Debug)]
pub struct Phase(u8);

impl Phase {
    pub const PERIOD: Tick = 2 * TICKS_PER_SECOND;

    pub fn of(name: &str) -> Self {
        Self((hash(&[name, "phase"]) % Self::PERIOD) as u8)
    }

    /// Work is spread evenly if `every` divides [`Self::PERIOD`].
    #[inline]
    pub fn is_due(self, tick: Tick, every: Tick) -> bool {
        (tick + Tick::from(self.0)).is_multiple_of(every)
    }

    /// The first tick after this one that is due.
    #[inline]
    pub fn next_due(self, tick: Tick, every: Tick) -> Tick {
        tick + every - (tick + Tick::from(self.0)) % every
    }
}
