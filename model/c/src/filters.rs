//! A game's functions that refuse sightings.

use std::ffi::{c_char, c_void};

use mien_model::host::{SenseFilter, Sighting, SpotSighting};

use crate::handles::call_back;
use crate::mien_character;
use crate::texts::Texts;

/// Someone who is within the reach and angle of another's sense. It lasts only for the filter's call.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct mien_sighting {
    /// Whose sense it is.
    pub observer: mien_character,
    /// Whom it would perceive.
    pub other: mien_character,
    /// "view", "attention", or one that the project declares.
    pub sense: *const c_char,
    /// Whether the project lets that sense pass through walls, so that it needs no ray.
    pub through_walls: bool,
}

/// A thing, or the spot of an event, that is within the reach and angle of someone's sense. It lasts only for the filter's
/// call.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct mien_spot_sighting {
    /// Whose sense it is.
    pub observer: mien_character,
    /// Metres east and south.
    pub position_m: [f64; 2],
    /// "view", "attention", or one that the project declares.
    pub sense: *const c_char,
    /// Whether the project lets that sense pass through walls, so that it needs no ray.
    pub through_walls: bool,
}

/// Says whether a sighting stands. It is called within mien_game_advance, on that call's thread, and must return: no
/// exception or longjmp may leave it. Any call that it makes on its own game gives MIEN_ERROR_BUSY.
pub type mien_sense_filter = Option<unsafe extern "C" fn(context: *mut c_void, sighting: *const mien_sighting) -> bool>;

/// The same for a spot, under the same rules.
pub type mien_spot_filter =
    Option<unsafe extern "C" fn(context: *mut c_void, sighting: *const mien_spot_sighting) -> bool>;

#[derive(Default)]
pub(crate) struct Filters {
    pub people: Option<Filter<mien_sighting>>,
    pub spots: Option<Filter<mien_spot_sighting>>,
    senses: Texts,
}

pub(crate) struct Filter<T> {
    pub function: unsafe extern "C" fn(*mut c_void, *const T) -> bool,
    pub context: *mut c_void,
}

// SAFETY: the context is only handed back, on whichever thread its owner advances the game.
unsafe impl<T> Send for Filter<T> {}

impl<T> Filter<T> {
    fn allows(&self, sighting: &T) -> bool {
        call_back(|| unsafe { (self.function)(self.context, sighting) })
    }
}

impl Filters {
    pub fn is_empty(&self) -> bool {
        self.people.is_none() && self.spots.is_none()
    }
}

impl SenseFilter for Filters {
    fn allows(&mut self, Sighting { observer, other, sense, through_walls, .. }: Sighting<'_>) -> bool {
        let Some(filter) = &self.people else { return true };
        let (observer, other, sense) = (observer.to_bits(), other.to_bits(), self.senses.lend(sense));
        filter.allows(&mien_sighting { observer, other, sense, through_walls })
    }

    fn allows_spot(
        &mut self,
        SpotSighting { observer, position_m, sense, through_walls, .. }: SpotSighting<'_>,
    ) -> bool {
        let Some(filter) = &self.spots else { return true };
        let (observer, sense) = (observer.to_bits(), self.senses.lend(sense));
        filter.allows(&mien_spot_sighting { observer, position_m, sense, through_walls })
    }
}
