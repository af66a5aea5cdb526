use std::ffi::c_char;

use mien_model::host::Project;

use crate::handles::{HandleTable, Held};
use crate::mien_status;
use crate::pointers::{self, Out, OutList};
use crate::status::{Fault, guarded};
use crate::texts::Texts;

/// A project's files, checked and ready to run. Any number of games can use one, and it may be freed before them.
pub struct mien_project(());

/// A project's character files.
pub const MIEN_NAMES_CHARACTERS: i32 = 0;
/// Its scenarios.
pub const MIEN_NAMES_SCENARIOS: i32 = 1;
/// Its behaviour files.
pub const MIEN_NAMES_BEHAVIOURS: i32 = 2;
/// Its goals.
pub const MIEN_NAMES_GOALS: i32 = 3;
/// Its events, the built-in ones included.
pub const MIEN_NAMES_EVENTS: i32 = 4;
/// The names and tags of its places.
pub const MIEN_NAMES_PLACES: i32 = 5;
/// "view", "attention", and the senses that it declares.
pub const MIEN_NAMES_SENSES: i32 = 6;
/// The actions that its contract asks of the game.
pub const MIEN_NAMES_ACTIONS: i32 = 7;
/// The Big Five, and the traits that it declares.
pub const MIEN_NAMES_TRAITS: i32 = 8;

struct Loaded {
    project: Project,
    /// Never tidied, since they are lent until the project is freed.
    names: Texts,
    /// With a zero byte.
    warnings: String,
}

static PROJECTS: HandleTable<Loaded> = HandleTable::new();

impl Held for Loaded {
    const WORD: &str = "project";
}

/// Reads the project in a folder. One with errors is refused, and the message has a line for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_project_load(folder: *const c_char, project: *mut *mut mien_project) -> mien_status {
    guarded(|| {
        unsafe { Out::new(project, "project") }?
            .set(keep(Project::load(unsafe { pointers::text(folder, "folder") }?)?)?)
    })
}

/// The same from `count` files, for a game that packs its assets. A path may have slashes or backslashes.
/// Files that are not Mien's are ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_project_from_files(
    paths: *const *const c_char,
    texts: *const *const c_char,
    count: usize,
    project: *mut *mut mien_project,
) -> mien_status {
    guarded(|| {
        let paths = unsafe { pointers::texts(paths, count, "paths") }?;
        let texts = unsafe { pointers::texts(texts, count, "texts") }?;
        unsafe { Out::new(project, "project") }?.set(keep(Project::from_files(paths.into_iter().zip(texts))?)?)
    })
}

/// The same from the bytes of the files as they are on a disk, in any encoding that mien_project_load reads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_project_from_bytes(
    paths: *const *const c_char,
    bytes: *const *const u8,
    lengths: *const usize,
    count: usize,
    project: *mut *mut mien_project,
) -> mien_status {
    guarded(|| {
        let (out, paths) =
            (unsafe { Out::new(project, "project") }?, unsafe { pointers::texts(paths, count, "paths") }?);
        let bytes = unsafe { pointers::slice(bytes, count, "bytes") }?;
        let lengths = unsafe { pointers::slice(lengths, count, "lengths") }?;
        let file = |index: usize| {
            Ok((paths[index], unsafe { pointers::slice(bytes[index], lengths[index], &format!("bytes[{index}]")) }?))
        };
        let files = (0..count).map(file).collect::<Result<Vec<_>, Fault>>()?;
        out.set(keep(Project::from_bytes(files)?)?)
    })
}

/// Gives a second project, which also names the folder that the files came from. An attached editor opens that folder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_project_with_folder(
    project: *const mien_project,
    folder: *const c_char,
    copy: *mut *mut mien_project,
) -> mien_status {
    guarded(|| {
        let (out, folder) = (unsafe { Out::new(copy, "copy") }?, unsafe { pointers::text(folder, "folder") }?);
        out.set(keep(project_of(project)?.with_folder(folder))?)
    })
}

/// Gives the problems that do not keep it from running, a line for each. The text lasts until the project is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_project_warnings(
    project: *const mien_project,
    warnings: *mut *const c_char,
) -> mien_status {
    with_project(project, |loaded| unsafe { Out::new(warnings, "warnings") }?.set(loaded.warnings.as_ptr().cast()))
}

/// Lists the names of one `kind`, which is one of the MIEN_NAMES_ values. They last until the project is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_project_names(
    project: *const mien_project,
    kind: i32,
    names: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
) -> mien_status {
    with_project(project, |Loaded { project, names: texts, .. }| {
        let (list, count) =
            (unsafe { OutList::plain(names, capacity, "names") }?, unsafe { Out::new(count, "count") }?);
        count.set(match kind {
            MIEN_NAMES_CHARACTERS => texts.lend_all(project.characters(), list),
            MIEN_NAMES_SCENARIOS => texts.lend_all(project.scenarios(), list),
            MIEN_NAMES_BEHAVIOURS => texts.lend_all(project.behaviours(), list),
            MIEN_NAMES_GOALS => texts.lend_all(project.goals(), list),
            MIEN_NAMES_EVENTS => texts.lend_all(project.events(), list),
            MIEN_NAMES_PLACES => texts.lend_all(project.places(), list),
            MIEN_NAMES_SENSES => texts.lend_all(project.senses(), list),
            MIEN_NAMES_ACTIONS => texts.lend_all(project.actions(), list),
            MIEN_NAMES_TRAITS => texts.lend_all(project.traits(), list),
            _ => Err(Fault::invalid(format!("There is no kind {kind}. Give one of the MIEN_NAMES_ values."))),
        }?)
    })
}

/// Lists the results with which one of the game's actions can end. They last until the project is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_project_results(
    project: *const mien_project,
    action: *const c_char,
    results: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
) -> mien_status {
    with_project(project, |Loaded { project, names, .. }| {
        let (list, count) =
            (unsafe { OutList::plain(results, capacity, "results") }?, unsafe { Out::new(count, "count") }?);
        count.set(names.lend_all(project.results(unsafe { pointers::text(action, "action") }?)?, list)?)
    })
}

/// Gives the value from 0 to 100 that a character file gives a trait, by either of its poles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_project_trait_of(
    project: *const mien_project,
    character: *const c_char,
    pole: *const c_char,
    value: *mut f64,
) -> mien_status {
    with_project(project, |Loaded { project, .. }| {
        let (character, pole) =
            (unsafe { pointers::text(character, "character") }?, unsafe { pointers::text(pole, "pole") }?);
        unsafe { Out::new(value, "value") }?.set(project.trait_of(character, pole)?)
    })
}

/// `project` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn mien_project_free(project: *mut mien_project) -> mien_status {
    guarded(|| PROJECTS.free(project))
}

fn with_project(project: *const mien_project, call: impl FnOnce(&mut Loaded) -> Result<(), Fault>) -> mien_status {
    guarded(|| PROJECTS.with(project, call))
}

fn keep(project: Project) -> Result<*mut mien_project, Fault> {
    let warnings = project.warnings().iter().flat_map(|warning| [warning, "\n"]).chain(["\0"]).collect();
    PROJECTS.insert(Loaded { project, names: Texts::default(), warnings })
}

pub(crate) fn project_of(project: *const mien_project) -> Result<Project, Fault> {
    PROJECTS.with(project, |loaded| Ok(loaded.project.clone()))
}
