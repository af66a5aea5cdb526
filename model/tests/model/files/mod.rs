//! Files: reading them, editing them, and what they compile to.

mod edits;
mod random_edits;
mod renames;
