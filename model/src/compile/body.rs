use super::Compiler;
use crate::body::Library;

impl Compiler<'_> {
    /// The built-in postures and gestures, and the project's own.
    pub(super) fn motions(&mut self) -> Library {
        Library::default()
    }
}
