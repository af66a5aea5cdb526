use mien_base::parallel::prefetch;

/// A map in one sorted list. A mind's maps hold a few entries, and a B-tree's smallest node has room for eleven.
#[derive(Clone, Debug)]
pub(super) struct SortedMap<K, V>(Vec<(K, V)>);

impl<K: Ord, V> SortedMap<K, V> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.0.iter().map(|(key, _)| key)
    }

    /// Fetches the first few entries, which as a rule are all.
    pub fn prefetch(&self) {
        prefetch(&self.0[..self.0.len().min(6)]);
    }

    fn search(&self, key: &K) -> Result<usize, usize> {
        self.0.binary_search_by(|(own, _)| own.cmp(key))
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.search(key).ok().map(|place| &self.0[place].1)
    }

    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let place = self.search(&key).unwrap_or_else(|place| {
            self.0.insert(place, (key, make()));
            place
        });
        &mut self.0[place].1
    }

    pub fn insert(&mut self, key: K, value: V) {
        match self.search(&key) {
            Ok(place) => self.0[place].1 = value,
            Err(place) => self.0.insert(place, (key, value)),
        }
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&K, &mut V) -> bool) {
        self.0.retain_mut(|(key, value)| is_kept(key, value));
    }
}

impl<K: Ord, V> Extend<(K, V)> for SortedMap<K, V> {
    /// Of entries with one key, the last is kept.
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        self.0.extend(entries);
        self.0.reverse();
        self.0.sort_by(|a, b| a.0.cmp(&b.0));
        self.0.dedup_by(|a, b| a.0 == b.0);
    }
}

impl<K: Ord, V> FromIterator<(K, V)> for SortedMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::new();
        map.extend(entries);
        map
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use mien_base::random::Rng;

    use super::*;

    #[test]
    fn it_agrees_with_a_b_tree() {
        let (mut rng, mut map, mut tree) = (Rng::new(1, &[]), SortedMap::new(), BTreeMap::new());
        for round in 0..1000 {
            let (key, more) = (rng.below(30), [0, 1, 2].map(|index| (rng.below(30), round + index)));
            match rng.below(4) {
                0 => _ = (map.insert(key, round), tree.insert(key, round)),
                1 => _ = (map.extend(more), tree.extend(more)),
                2 => _ = (map.retain(|own, _| own % 3 != key % 3), tree.retain(|own, _| own % 3 != key % 3)),
                _ => assert_eq!(map.get_or_insert_with(key, || round), tree.entry(key).or_insert(round)),
            }
            assert!(map.iter().eq(&tree) && map.get(&key) == tree.get(&key));
        }
    }
}
