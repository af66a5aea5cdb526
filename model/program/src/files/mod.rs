//! What is on disk: the types of the files, the documents that hold their text, and the rule for outputs.

pub mod format;
pub mod output;
pub mod project;
