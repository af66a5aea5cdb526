//! The game's own say in who perceives whom.

use std::ffi::{c_char, c_void};

use mien_model::host::Sighting;

use crate::game::{Running, with_game};
use crate::handles::call_back;
use crate::texts::Texts;
use crate::{mien_character, mien_game, mien_status};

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
}

/// Says whether a sighting stands. It is called within mien_game_advance, on that call's thread, and must return: no
/// exception or longjmp may leave it. Any call that it makes on its own game gives MIEN_ERROR_BUSY.
pub type mien_sense_filter = Option<unsafe extern "C" fn(context: *mut c_void, sighting: *const mien_sighting) -> bool>;

struct Filter {
    function: unsafe extern "C" fn(*mut c_void, *const mien_sighting) -> bool,
    context: *mut c_void,
    senses: Texts,
}

// SAFETY: the context is only handed back, on whichever thread its owner advances the game.
unsafe impl Send for Filter {}

impl Filter {
    fn lets_stand(&mut self, Sighting { observer, other, sense, .. }: Sighting<'_>) -> bool {
        let sighting =
            mien_sighting { observer: observer.to_bits(), other: other.to_bits(), sense: self.senses.lend(sense) };
        call_back(|| unsafe { (self.function)(self.context, &sighting) })
    }
}

/// Lets the game refuse sightings, as for its own walls or darkness. Whenever a character looks round, which is at
/// least every 0.2 s, `filter` is asked about every sense that has someone within its reach and angle. Whoever is not in
/// view has no attention either. `context` is yours, may be null, and is only handed to the filter. A null filter lets
/// every sighting stand again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_set_sense_filter(
    game: *mut mien_game,
    filter: mien_sense_filter,
    context: *mut c_void,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        match filter.map(|function| Filter { function, context, senses: Texts::default() }) {
            Some(mut filter) => game.set_sense_filter(move |sighting| filter.lets_stand(sighting)),
            None => game.clear_sense_filter(),
        }
        Ok(())
    })
}
