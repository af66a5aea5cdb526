//! The postures and gestures that every project has, and finding one by name.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use super::Motion;
use crate::ids::{Catalog, MotionId};
use crate::project::{Document, Project};

static FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/library");
static FILES: LazyLock<Project> =
    LazyLock::new(|| FOLDER.files().filter_map(|file| Document::from_bytes(file.path(), file.contents())).collect());

/// Every posture and gesture that a project can use.
pub type Library = Catalog<MotionId, Motion>;

/// The files of the built-in postures and gestures.
pub fn built_in_files() -> &'static Project {
    &FILES
}

/// What a behaviour means by an animation's name. Failing an exact match, spaces and underscores are alike.
pub fn animation_named(library: &Library, name: &str) -> Option<MotionId> {
    let plain = |byte: u8| if byte == b'_' { b' ' } else { byte };
    let is_alike = |other: &str| other.bytes().map(plain).eq(name.bytes().map(plain));
    library.id(name).or_else(|| library.iter().find(|(_, other, _)| is_alike(other)).map(|(id, ..)| id))
}
