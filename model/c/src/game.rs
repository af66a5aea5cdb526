use std::ffi::c_char;

use mien_model::host::{Character, Game, Options};

use crate::filters::Filters;
use crate::handles::{HandleTable, Held};
use crate::pointers::{self, Out, OutList};
use crate::project::project_of;
use crate::status::{Fault, guarded};
use crate::texts::Texts;
use crate::{mien_project, mien_status};

/// The minds of a game's characters.
pub struct mien_game(());

/// Someone in a game. The number means nothing in another process, so put names in a saved game.
pub type mien_character = u64;

/// The mien_character that stands for none.
pub const MIEN_NOBODY: u64 = 0;

/// A game, with what it has lent.
pub(crate) struct Running {
    pub game: Game,
    pub texts: Texts,
    pub saved: Vec<u8>,
    pub saved_characters: Vec<Vec<u8>>,
    pub filters: Filters,
}

static GAMES: HandleTable<Running> = HandleTable::new();

impl Held for Running {
    const WORD: &str = "game";
}

/// Starts a game with nobody in it. The same seed and the same calls give the same decisions.
///
/// `scenario` may be null. If not, that scenario gives its walls, zones, facts, situations and timed events, and none of
/// its people.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_new(
    project: *const mien_project,
    seed: u64,
    scenario: *const c_char,
    game: *mut *mut mien_game,
) -> mien_status {
    guarded(|| {
        let (out, mut options) = (unsafe { Out::new(game, "game") }?, Options::seeded(seed));
        options.scenario = unsafe { pointers::text_if_any(scenario, "scenario") }?.map(str::to_owned);
        let game = Game::new(&project_of(project)?, &options)?;
        let (texts, filters) = Default::default();
        out.set(GAMES.insert(Running { game, texts, saved: Vec::new(), saved_characters: Vec::new(), filters })?)
    })
}

/// Lets go of any editor, and waits for any recording that is being written. `game` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_free(game: *mut mien_game) -> mien_status {
    guarded(|| GAMES.free(game))
}

/// Adds someone who is the project's `character`. Their `name` is theirs alone, and seeds their luck. Until they are
/// placed they perceive nobody, and nobody perceives them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_add(
    game: *mut mien_game,
    name: *const c_char,
    character: *const c_char,
    added: *mut mien_character,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let (name, character) =
            (unsafe { pointers::text(name, "name") }?, unsafe { pointers::text(character, "character") }?);
        unsafe { Out::new(added, "added") }?.set(game.add(name, character)?.to_bits())
    })
}

/// Takes someone out. The others forget them, and drop the goals that were about them. An event that names them, such as
/// a dying shout, is still noticed first.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_remove(game: *mut mien_game, character: mien_character) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.remove(who(character))?))
}

/// Gives the player, whom the project's files call `user`. Nobody perceives them until they are placed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_user(game: *mut mien_game, user: *mut mien_character) -> mien_status {
    with_game(game, |Running { game, .. }| unsafe { Out::new(user, "user") }?.set(game.user().to_bits()))
}

/// Gives whoever has this name, or MIEN_NOBODY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_find(
    game: *mut mien_game,
    name: *const c_char,
    found: *mut mien_character,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        unsafe { Out::new(found, "found") }?.set(number_of(game.find(unsafe { pointers::text(name, "name") }?)))
    })
}

/// Lends the name that someone was added with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_name(
    game: *mut mien_game,
    character: mien_character,
    name: *mut *const c_char,
) -> mien_status {
    with_game(game, |Running { game, texts, .. }| {
        unsafe { Out::new(name, "name") }?.set(texts.lend(game.name(who(character))?))
    })
}

/// Lends the name of someone's character file, or gives null for the user.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_character_type(
    game: *mut mien_game,
    character: mien_character,
    name: *mut *const c_char,
) -> mien_status {
    with_game(game, |Running { game, texts, .. }| {
        unsafe { Out::new(name, "name") }?.set(texts.lend_if_any(game.character_type(who(character))?))
    })
}

/// Lists everyone but the user, in the order of their names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_characters(
    game: *mut mien_game,
    characters: *mut mien_character,
    capacity: usize,
    count: *mut usize,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        let list = unsafe { OutList::plain(characters, capacity, "characters") }?;
        unsafe { Out::new(count, "count") }?.set(list.fill(game.characters().map(Character::to_bits))?)
    })
}

/// Goes on with another version of the project. Characters keep their feelings, and their place in each machine. A
/// version that lacks someone's character file is refused, and the last one goes on.
#[unsafe(no_mangle)]
pub extern "C" fn mien_game_reload(game: *mut mien_game, project: *const mien_project) -> mien_status {
    with_game(game, |Running { game, .. }| Ok(game.reload(&project_of(project)?)?))
}

/// Lets a frame of up to an hour pass, and gives how many ticks ran in it. `ticks` may be null. It never waits for an
/// editor: while one has the characters paused, it runs only the ticks that the editor steps. This ends the life of all
/// that the game has lent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_advance(game: *mut mien_game, seconds: f64, ticks: *mut u32) -> mien_status {
    with_game(game, |Running { game, texts, saved, saved_characters, filters }| {
        let ran = if filters.is_empty() { game.advance(seconds) } else { game.advance_with(seconds, filters) }?;
        texts.tidy();
        *saved = Vec::new();
        saved_characters.clear();
        if ticks.is_null() { Ok(()) } else { unsafe { Out::new(ticks, "ticks") }?.set(ran) }
    })
}

/// Gives how many ticks have run in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_ticks(game: *mut mien_game, ticks: *mut u64) -> mien_status {
    with_game(game, |Running { game, .. }| unsafe { Out::new(ticks, "ticks") }?.set(game.ticks()))
}

#[inline]
pub(crate) fn with_game(game: *mut mien_game, call: impl FnOnce(&mut Running) -> Result<(), Fault>) -> mien_status {
    guarded(|| GAMES.with(game, call))
}

pub(crate) fn who(character: mien_character) -> Character {
    Character::from_bits(character)
}

pub(crate) fn who_if_any(character: mien_character) -> Option<Character> {
    (character != MIEN_NOBODY).then(|| who(character))
}

pub(crate) fn number_of(character: Option<Character>) -> mien_character {
    character.map_or(MIEN_NOBODY, Character::to_bits)
}
