//! The levels of detail of a figure.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lod {
    Fine,
    Fair,
    Coarse,
}

impl Lod {
    /// One of three values, from fine to coarse.
    pub(super) fn of(self, values: [usize; 3]) -> usize {
        values[self as usize]
    }
}
