//! What a game tells in bulk. Unlike a stimulus, it is left out of the trace.

use mien_base::ids::Name;
use serde::{Deserialize, Serialize};

use crate::protocol::Spot;
use crate::protocol::host_input::{NamedPercept, PackedTransform};
use crate::saved::{SavedMemory, SavedPerson};

/// A number for a person is their index among everyone, sorted by name.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HostBatch {
    /// Each new person's name, and the name of their character file.
    Added(Vec<(Name, Name)>),
    Removed(Vec<Name>),
    /// People who have just been added take up the state with which they were saved.
    Returned(Vec<(Name, SavedPerson)>),
    Remembered(Vec<SavedMemory>),
    Moved(Vec<(u32, PackedTransform)>),
    /// Whom each observer perceives from now on. With nothing, they go back to their cones.
    Perceived(Vec<(Name, Option<Vec<NamedPercept>>)>),
    /// Sightings that the game's sense filter refused in this tick: the observer, the other, and a bit for each sense.
    Hidden(Vec<(u32, u32, u16)>),
    /// The same for spots.
    HiddenSpots(Vec<(u32, Spot, u16)>),
    /// The two ends of each wall. They are only drawn.
    Walls(Vec<[Spot; 2]>),
}

impl HostBatch {
    pub fn bytes(&self) -> usize {
        const NAME_BYTES: usize = 48;
        // Estimates, with what each has on the heap.
        const PERSON_BYTES: usize = 8192;
        const MEMORY_BYTES: usize = 512;
        let percepts = |own: &Option<Vec<NamedPercept>>| 2 * NAME_BYTES * (1 + own.as_ref().map_or(0, Vec::len));
        size_of::<Self>()
            + match self {
                Self::Added(people) => 2 * NAME_BYTES * people.len(),
                Self::Removed(people) => NAME_BYTES * people.len(),
                Self::Returned(people) => PERSON_BYTES * people.len(),
                Self::Remembered(memories) => MEMORY_BYTES * memories.len(),
                Self::Moved(moves) => size_of_val(&**moves),
                Self::Perceived(observers) => observers.iter().map(|(_, own)| percepts(own)).sum(),
                Self::Hidden(pairs) => size_of_val(&**pairs),
                Self::HiddenSpots(pairs) => size_of_val(&**pairs),
                Self::Walls(walls) => size_of_val(&**walls),
            }
    }
}
