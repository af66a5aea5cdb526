//! Characters with personality, for a game: Mien's minds, with no window and no command line.
//!
//! A game runs them through [`host`]. That, and the files that it reads, keep working in later releases.

pub mod host;
