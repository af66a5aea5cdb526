use smallvec::SmallVec;

/// A set of small numbers.
#[derive(Clone, Debug, Default)]
pub(super) struct BitSet(SmallVec<[u64; 2]>);

impl BitSet {
    #[inline]
    pub fn has(&self, number: usize) -> bool {
        self.0.get(number / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn insert(&mut self, number: usize) {
        if self.0.len() <= number / 64 {
            self.0.resize(number / 64 + 1, 0);
        }
        self.0[number / 64] |= 1 << (number % 64);
    }

    pub fn remove(&mut self, number: usize) {
        self.0.get_mut(number / 64).into_iter().for_each(|word| *word &= !(1 << (number % 64)));
    }
}
