use mien_base::random::hash;
use mien_base::time::{TICKS_PER_SECOND, Tick};

/// A person's own tick within each second. Regular work falls on it, so a crowd's work is spread evenly over the ticks.
/// It comes from their name, and so is the same whoever else is there.
#[derive(Clone, Copy, Debug)]
pub struct Phase(u8);

impl Phase {
    pub fn of(name: &str) -> Self {
        Self((hash(&[name, "phase"]) % TICKS_PER_SECOND) as u8)
    }

    /// `every` divides a second.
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
