use std::ffi::c_char;

use mien_model::host::Project;

use crate::handles::{HandleTable, Held};
use crate::mien_status;
use crate::pointers::{self, Out};
use crate::status::{Fault, guarded};

/// A project's files, checked and ready to run. Any number of games can use one, and it may be freed before them.
pub struct mien_project(());

struct Loaded {
    project: Project,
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

/// The same from `count` files, for a game that packs its assets. Their paths are from the project's folder.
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

/// Gives the problems that do not keep it from running, a line for each. The text lasts until the project is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_project_warnings(
    project: *const mien_project,
    warnings: *mut *const c_char,
) -> mien_status {
    guarded(|| {
        PROJECTS.with(project, |loaded| unsafe { Out::new(warnings, "warnings") }?.set(loaded.warnings.as_ptr().cast()))
    })
}

/// `project` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn mien_project_free(project: *mut mien_project) -> mien_status {
    guarded(|| PROJECTS.free(project))
}

fn keep(project: Project) -> Result<*mut mien_project, Fault> {
    let warnings = project.warnings().iter().flat_map(|warning| [warning, "\n"]).chain(["\0"]).collect();
    PROJECTS.insert(Loaded { project, warnings })
}

pub(crate) fn project_of(project: *const mien_project) -> Result<Project, Fault> {
    PROJECTS.with(project, |loaded| Ok(loaded.project.clone()))
}
