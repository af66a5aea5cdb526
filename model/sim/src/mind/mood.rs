use mien_base::time::{Tick, decay, seconds};

use super::trait_settings::FeelingResponse;

/// A mood as of its last push. Its decay is worked out when it is read, so it costs nothing in between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Mood {
    pub value: f64,
    pub since: Tick,
    rest: f64,
    half_life_s: f64,
}

impl Mood {
    pub fn at_rest(response: &FeelingResponse) -> Self {
        Self { value: response.rest, since: 0, rest: response.rest, half_life_s: response.half_life_s }
    }

    #[inline]
    pub fn at(&self, tick: Tick) -> f64 {
        if self.value == self.rest || tick <= self.since {
            return self.value;
        }
        self.rest + (self.value - self.rest) * decay(seconds(tick - self.since), self.half_life_s)
    }

    pub fn set(&mut self, value: f64, tick: Tick) {
        (self.value, self.since) = (value, tick);
    }

    /// From now on it settles as `response` says, starting from where it is.
    pub fn follow(&mut self, response: &FeelingResponse, tick: Tick) {
        if (self.rest, self.half_life_s) != (response.rest, response.half_life_s) {
            *self = Self { value: self.at(tick), since: tick, ..Self::at_rest(response) };
        }
    }
}
