use std::collections::VecDeque;

use smallvec::SmallVec;

use crate::exchange::Party;
use crate::ids::{AttitudeId, Id, MoodId, PersonId};
use crate::mind::Minds;
use crate::scene::Migration;
use crate::time::{TICKS_PER_SECOND, Tick, seconds};

/// In a larger scene, only placed characters and the one in focus have a history.
pub(super) const MOST_PEOPLE: usize = 200;
const SAMPLE_EVERY: Tick = TICKS_PER_SECOND / 2;
const CAPACITY: usize = 240;
/// A sample keeps only so many attitudes, those farthest from rest.
const MOST_ATTITUDES: usize = 8;

/// One person's moods and attitudes over the last two minutes.
#[derive(Clone, Debug, Default)]
pub struct MoodHistory {
    samples: VecDeque<Sample>,
}

#[derive(Clone, Debug)]
struct Sample {
    tick: Tick,
    moods: SmallVec<[f32; 6]>,
    /// How far each was from rest.
    stirred: Vec<(AttitudeId, Party, f32)>,
}

impl MoodHistory {
    pub(super) fn is_due(tick: Tick) -> bool {
        tick.is_multiple_of(SAMPLE_EVERY)
    }

    pub(super) fn sample(&mut self, tick: Tick, minds: &Minds, person: PersonId) {
        if self.samples.len() == CAPACITY {
            self.samples.pop_front();
        }
        let mut stirred: Vec<_> = minds.stirred(person, tick).map(|(id, toward, by)| (id, toward, by as f32)).collect();
        stirred.sort_by(|a, b| b.2.abs().total_cmp(&a.2.abs()));
        stirred.truncate(MOST_ATTITUDES);
        let moods = minds.moods(person).iter().map(|&mood| mood as f32).collect();
        self.samples.push_back(Sample { tick, moods, stirred });
    }

    pub(super) fn migrate(&mut self, migration: &Migration<'_>) {
        for sample in &mut self.samples {
            let mut moods = SmallVec::from_elem(0.0, migration.new.program.moods.len());
            migration.moods.carry(sample.moods.iter().copied(), &mut moods);
            sample.moods = moods;
            sample.stirred.retain_mut(|(id, toward, _)| {
                migration.attitudes.get(*id).zip(migration.party(*toward)).map(|new| (*id, *toward) = new).is_some()
            });
        }
    }

    /// Seconds and values.
    pub fn points(&self, mood: MoodId) -> impl Iterator<Item = [f64; 2]> {
        self.samples.iter().map(move |sample| [seconds(sample.tick), f64::from(sample.moods[mood.index()])])
    }

    /// Seconds and values, for an attitude that rests at `rest`.
    pub fn attitude_points(&self, attitude: AttitudeId, toward: Party, rest: f64) -> impl Iterator<Item = [f64; 2]> {
        self.samples.iter().map(move |sample| {
            let stirred = sample.stirred.iter().find(|stirred| (stirred.0, stirred.1) == (attitude, toward));
            [seconds(sample.tick), rest + stirred.map_or(0.0, |stirred| f64::from(stirred.2))]
        })
    }
}
