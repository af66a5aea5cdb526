use std::collections::VecDeque;

use smallvec::SmallVec;

use crate::ids::{Id, MoodId};
use crate::time::{TICKS_PER_SECOND, Tick, seconds};

/// In a larger scene, only placed characters and the one in focus have a history.
pub(super) const MOST_PEOPLE: usize = 200;
const SAMPLE_EVERY: Tick = TICKS_PER_SECOND / 2;
const CAPACITY: usize = 240;

/// One person's moods over the last two minutes.
#[derive(Clone, Debug, Default)]
pub struct MoodHistory {
    samples: VecDeque<(Tick, SmallVec<[f32; 6]>)>,
}

impl MoodHistory {
    pub(super) fn is_due(tick: Tick) -> bool {
        tick.is_multiple_of(SAMPLE_EVERY)
    }

    pub(super) fn sample(&mut self, tick: Tick, moods: &[f64]) {
        if self.samples.len() == CAPACITY {
            self.samples.pop_front();
        }
        self.samples.push_back((tick, moods.iter().map(|&mood| mood as f32).collect()));
    }

    /// Seconds and values.
    pub fn points(&self, mood: MoodId) -> impl Iterator<Item = [f64; 2]> {
        self.samples
            .iter()
            .filter_map(move |(tick, moods)| Some([seconds(*tick), f64::from(*moods.get(mood.index())?)]))
    }
}
