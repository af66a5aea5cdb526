use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use mien_base::ids::Name;
use mien_base::time::{TICKS_PER_SECOND, Tick, seconds};
use mien_program::compile::{Watch, compile_watch};
use mien_program::defs::Program;
use mien_sim::simulation::Simulation;
use serde::{Deserialize, Serialize};

use super::snapshot_store::SNAPSHOT_INTERVAL;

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
    /// The value after each tick, in blocks of one snapshot interval. A tick that was not sampled has none.
    blocks: BTreeMap<Tick, Arc<Vec<Option<f32>>>>,
    compiled: Option<(Arc<Program>, Option<Watch>)>,
}

impl Plot {
    /// A new watch is filled in this far to either side of the tick shown.
    pub const REACH: Tick = 60 * TICKS_PER_SECOND;
    /// Values farther than this from the latest one seen are forgotten.
    const KEPT: Tick = 3600 * TICKS_PER_SECOND;

    pub(super) fn new(watched: WatchSpec) -> Self {
        Self { watched, blocks: BTreeMap::new(), compiled: None }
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
        if !self.blocks.contains_key(&(tick / SNAPSHOT_INTERVAL)) {
            self.blocks.retain(|block, _| (block * SNAPSHOT_INTERVAL).abs_diff(tick) <= Self::KEPT);
        }
        let block = self
            .blocks
            .entry(tick / SNAPSHOT_INTERVAL)
            .or_insert_with(|| Arc::new(vec![None; SNAPSHOT_INTERVAL as usize]));
        Arc::make_mut(block)[(tick % SNAPSHOT_INTERVAL) as usize] =
            Some(value.map_or(f32::NAN, |(_, value)| (value as f32).clamp(f32::MIN, f32::MAX)));
    }

    fn seen(&self, tick: Tick) -> Option<f32> {
        self.blocks.get(&(tick / SNAPSHOT_INTERVAL))?[(tick % SNAPSHOT_INTERVAL) as usize]
    }

    pub(super) fn has(&self, tick: Tick) -> bool {
        self.seen(tick).is_some()
    }

    pub(super) fn cut_off_at(&mut self, tick: Tick) {
        self.blocks.split_off(&(tick / SNAPSHOT_INTERVAL + 1));
        if let Some(block) = self.blocks.get_mut(&(tick / SNAPSHOT_INTERVAL)) {
            Arc::make_mut(block)[(tick % SNAPSHOT_INTERVAL) as usize..].fill(None);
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
