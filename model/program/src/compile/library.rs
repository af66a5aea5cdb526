//! The files of the postures and gestures that every project has.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use crate::files::project::{Document, ProjectFiles};

static FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/library");

static FILES: LazyLock<ProjectFiles> =
    LazyLock::new(|| FOLDER.files().filter_map(|file| Document::from_bytes(file.path(), file.contents())).collect());

/// The files of the built-in postures and gestures.
pub fn built_in_files() -> &'static ProjectFiles {
    &FILES
}
