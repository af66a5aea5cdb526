use std::sync::Arc;

use mien_base::ids::{AttitudeId, Id, MoodId, PersonId};
use mien_base::time::{TICKS_PER_SECOND, Tick, seconds};
use mien_replay::history::TickLog;
use mien_sim::mind::Minds;
use mien_sim::protocol::Party;
use mien_sim::scene::Migration;
use smallvec::SmallVec;

/// In a larger scene, only placed characters and the one in focus have a history.
pub(super) const MAX_PEOPLE: usize = 200;
const SAMPLE_EVERY: Tick = TICKS_PER_SECOND;

/// A sample keeps only so many attitudes, those farthest from rest.
const MAX_ATTITUDES: usize = 8;

/// One person's moods and attitudes over the last two minutes.
#[derive(Clone, Debug, Default)]
pub struct MoodHistory {
    samples: TickLog<MoodSample>,
}

#[derive(Clone, Debug)]
struct MoodSample {
    moods: SmallVec<[f32; 6]>,
    /// How far each was from rest.
    attitude_offsets: Box<[(AttitudeId, Party, f32)]>,
}

impl MoodHistory {
    pub(crate) const SPAN: Tick = 120 * TICKS_PER_SECOND;

    pub(super) fn is_due(tick: Tick) -> bool {
        tick.is_multiple_of(SAMPLE_EVERY)
    }

    pub(super) fn sample(&mut self, tick: Tick, minds: &Minds, person: PersonId) {
        self.samples.forget_before(tick.saturating_sub(Self::SPAN));
        let mut attitude_offsets: Vec<_> =
            minds.attitude_offsets(person, tick).map(|(id, toward, by)| (id, toward, by as f32)).collect();
        attitude_offsets.sort_by(|a, b| b.2.abs().total_cmp(&a.2.abs()));
        attitude_offsets.truncate(MAX_ATTITUDES);
        let moods = minds.moods(person).map(|mood| mood as f32).collect();
        self.samples.add(tick, MoodSample { moods, attitude_offsets: attitude_offsets.into() });
    }

    pub(super) fn migrate(history: &mut Arc<Self>, migration: &Migration<'_>) {
        // Most reloads move no id, and the samples can then stay shared with earlier snapshots.
        if migration.keeps_feelings() {
            return;
        }
        Arc::make_mut(history).samples.retain_from(0, |_, sample| {
            let mut moods = SmallVec::from_elem(0.0, migration.new.program.moods.len());
            migration.moods.carry(sample.moods.iter().copied(), &mut moods);
            let carried = |&(id, toward, by)| Some((migration.attitudes.get(id)?, migration.party(toward)?, by));
            *sample =
                MoodSample { moods, attitude_offsets: sample.attitude_offsets.iter().filter_map(carried).collect() };
            true
        });
    }

    pub(super) fn bytes(&self) -> usize {
        let latest = self.samples.iter().next_back().map_or(0, |(_, sample)| size_of_val(&*sample.attitude_offsets));
        self.samples.len() * (size_of::<(Tick, MoodSample)>() + latest)
    }

    /// Seconds and values.
    pub fn points(&self, mood: MoodId) -> impl Iterator<Item = [f64; 2]> {
        self.samples.iter().map(move |(tick, sample)| [seconds(tick), f64::from(sample.moods[mood.index()])])
    }

    /// Seconds and values, for an attitude that rests at `rest`.
    pub fn attitude_points(&self, attitude: AttitudeId, toward: Party, rest: f64) -> impl Iterator<Item = [f64; 2]> {
        self.samples.iter().map(move |(tick, sample)| {
            let attitude_offsets = sample
                .attitude_offsets
                .iter()
                .find(|attitude_offsets| (attitude_offsets.0, attitude_offsets.1) == (attitude, toward));
            [seconds(tick), rest + attitude_offsets.map_or(0.0, |attitude_offsets| f64::from(attitude_offsets.2))]
        })
    }
}
