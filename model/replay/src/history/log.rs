use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use mien_base::time::Tick;

const CHUNK: usize = 16;

/// Items in tick order. Clones share their unchanged chunks, so views and snapshots are cheap.
#[derive(Clone, Debug)]
pub struct TickLog<T> {
    /// No chunk is empty.
    chunks: VecDeque<Arc<Vec<(Tick, T)>>>,
    len: usize,
}

impl<T> Default for TickLog<T> {
    fn default() -> Self {
        Self { chunks: VecDeque::new(), len: 0 }
    }
}

impl<T: Clone> TickLog<T> {
    /// Inserts an item after all others of the same tick.
    pub fn add(&mut self, tick: Tick, item: T) {
        self.len += 1;
        let after = self.chunks.partition_point(|chunk| chunk[0].0 <= tick);
        match self.chunks.get_mut(after.saturating_sub(1)) {
            Some(chunk) if chunk.len() < CHUNK || tick < last_tick(chunk) => {
                let place = chunk.partition_point(|(other, _)| *other <= tick);
                Arc::make_mut(chunk).insert(place, (tick, item));
            }
            _ => self.chunks.insert(after, Arc::new(vec![(tick, item)])),
        }
    }

    pub fn within(&self, ticks: Range<Tick>) -> impl DoubleEndedIterator<Item = (Tick, &T)> + Clone {
        let first = self.chunks.partition_point(|chunk| last_tick(chunk) < ticks.start);
        let end = self.chunks.partition_point(|chunk| chunk[0].0 < ticks.end).max(first);
        let items = self.chunks.range(first..end).flat_map(|chunk| chunk.iter());
        items.filter(move |(tick, _)| ticks.contains(tick)).map(|(tick, item)| (*tick, item))
    }

    pub fn at(&self, tick: Tick) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.within(tick..tick.saturating_add(1)).map(|(_, item)| item)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Tick, &T)> + Clone {
        self.within(0..Tick::MAX)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Like `retain_mut`, for the items from tick `first` on.
    pub fn retain_from(&mut self, first: Tick, mut keeps: impl FnMut(Tick, &mut T) -> bool) {
        for chunk in self.chunks.iter_mut().filter(|chunk| last_tick(chunk) >= first) {
            let before = chunk.len();
            Arc::make_mut(chunk).retain_mut(|(tick, item)| *tick < first || keeps(*tick, item));
            self.len -= before - chunk.len();
        }
        self.chunks.retain(|chunk| !chunk.is_empty());
    }

    /// Removes and returns the last item of one tick.
    pub fn pop_at(&mut self, tick: Tick) -> Option<T> {
        let index = self.chunks.partition_point(|chunk| chunk[0].0 <= tick).checked_sub(1)?;
        let place = self.chunks[index].iter().rposition(|(other, _)| *other == tick)?;
        let (_, item) = Arc::make_mut(&mut self.chunks[index]).remove(place);
        if self.chunks[index].is_empty() {
            self.chunks.remove(index);
        }
        self.len -= 1;
        Some(item)
    }

    /// Drops items before `tick`. Only whole chunks are dropped, so a few older items may remain.
    pub fn forget_before(&mut self, tick: Tick) {
        while let Some(chunk) = self.chunks.pop_front_if(|chunk| last_tick(chunk) < tick) {
            self.len -= chunk.len();
        }
    }
}

fn last_tick<T>(chunk: &[(Tick, T)]) -> Tick {
    chunk[chunk.len() - 1].0
}

#[cfg(test)]
mod tests {
    use mien_base::random::Rng;

    use super::*;

    #[test]
    fn it_agrees_with_a_sorted_list() {
        let (mut rng, mut log, mut list) = (Rng::new(1, &[]), TickLog::default(), Vec::<(Tick, usize)>::new());
        for item in 0..3000 {
            let tick = if item % 3 == 0 { rng.below(200) } else { item / 15 } as Tick;
            match rng.below(20) {
                0 => assert_eq!(
                    log.pop_at(tick),
                    list.iter().rposition(|held| held.0 == tick).map(|at| list.remove(at).1)
                ),
                1 => {
                    log.retain_from(tick, |_, item| *item % 7 != 0);
                    list.retain(|held| held.0 < tick || held.1 % 7 != 0);
                }
                _ => {
                    log.add(tick, item);
                    list.insert(list.partition_point(|held| held.0 <= tick), (tick, item));
                }
            }
            let wanted = list.iter().filter(|held| (tick..tick + 9).contains(&held.0)).map(|held| (held.0, &held.1));
            assert!(log.within(tick..tick + 9).eq(wanted) && log.len() == list.len());
        }
    }
}
