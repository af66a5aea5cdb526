//! The postures and gestures of a program, and finding one by name.

use mien_base::ids::{Catalog, MotionId};

use super::Motion;

/// Every posture and gesture that a project can use.
pub type MotionLibrary = Catalog<MotionId, Motion>;

/// Finds the motion for a behaviour's animation name. If there is no exact match, spaces match underscores.
pub fn animation_named(library: &MotionLibrary, name: &str) -> Option<MotionId> {
    let plain = |byte: u8| if byte == b'_' { b' ' } else { byte };
    let is_alike = |other: &str| other.bytes().map(plain).eq(name.bytes().map(plain));
    library.id(name).or_else(|| library.iter().find(|(_, other, _)| is_alike(other)).map(|(id, ..)| id))
}
