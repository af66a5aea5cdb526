use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use mien_base::ids::Name;
use mien_base::time::{TICKS_PER_SECOND, Tick, seconds};
use mien_program::compile::{Watch, compile_watch};
use mien_program::defs::Program;
use mien_sim::simulation::Simulation;
use serde::{Deserialize, Serialize};

use super::snapshot_store::CHAPTER;

/// An expression to follow in one character.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WatchSpec {
    pub character: Name,
    pub expression: String,
}

/// A watch's values over time.
#[derive(Clone, Debug)]
pub struct Plot {
    pub watched: WatchSpec,
    /// A value after each tick, by chapter. Ticks that were not seen have none.
    chapters: BTreeMap<Tick, Arc<Vec<Option<f32>>>>,
    compiled: Option<(Arc<Program>, Option<Watch>)>,
}

impl Plot {
    /// So far to either side of the moment shown, a new watch is worked out for the past too.
    pub const REACH: Tick = 60 * TICKS_PER_SECOND;
    /// Values farther than this from the latest one seen are forgotten.
    const KEPT: Tick = 3600 * TICKS_PER_SECOND;

    pub(super) fn new(watched: WatchSpec) -> Self {
        Self { watched, chapters: BTreeMap::new(), compiled: None }
    }

    /// Takes the value after the tick that has just run. Where the expression or the character is not there, it is NaN.
    pub(super) fn follow(&mut self, simulation: &Simulation) {
        let (tick, program) = (simulation.report().tick, &simulation.scene().program);
        if self.has(tick) {
            return;
        }
        if self.compiled.as_ref().is_none_or(|(compiled_for, _)| !Arc::ptr_eq(compiled_for, program)) {
            self.compiled = Some((program.clone(), compile_watch(program, &self.watched.expression).ok()));
        }
        let watch = self.compiled.as_ref().and_then(|(_, watch)| watch.as_ref());
        let value = watch.and_then(|watch| simulation.watch(watch, Some(&self.watched.character)).pop());
        if !self.chapters.contains_key(&(tick / CHAPTER)) {
            self.chapters.retain(|chapter, _| (chapter * CHAPTER).abs_diff(tick) <= Self::KEPT);
        }
        let chapter = self.chapters.entry(tick / CHAPTER).or_insert_with(|| Arc::new(vec![None; CHAPTER as usize]));
        Arc::make_mut(chapter)[(tick % CHAPTER) as usize] =
            Some(value.map_or(f32::NAN, |(_, value)| (value as f32).clamp(f32::MIN, f32::MAX)));
    }

    fn seen(&self, tick: Tick) -> Option<f32> {
        self.chapters.get(&(tick / CHAPTER))?[(tick % CHAPTER) as usize]
    }

    pub(super) fn has(&self, tick: Tick) -> bool {
        self.seen(tick).is_some()
    }

    pub(super) fn cut_off_at(&mut self, tick: Tick) {
        self.chapters.split_off(&(tick / CHAPTER + 1));
        if let Some(chapter) = self.chapters.get_mut(&(tick / CHAPTER)) {
            Arc::make_mut(chapter)[(tick % CHAPTER) as usize..].fill(None);
        }
    }

    /// After this tick.
    pub fn value(&self, tick: Tick) -> Option<f64> {
        self.seen(tick).filter(|value| !value.is_nan()).map(f64::from)
    }

    /// Seconds and values.
    pub fn points(&self, ticks: Range<Tick>) -> impl Iterator<Item = [f64; 2]> {
        ticks.filter_map(|tick| Some([seconds(tick + 1), self.value(tick)?]))
    }
}
