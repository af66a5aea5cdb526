//! JSON with comments: a tree that knows where each value stands, typed reading, and edits that splice the text.
//!
//! This crate is internal to Mien, and may change in any release. Games use `mien_model::host`.

mod decode;
pub mod diagnostic;
mod edit;
mod parse;
mod patch;
mod pointer;
mod print;
#[cfg(feature = "schema")]
mod schema;
pub mod text;
mod tree;
pub mod tunable;
mod values;

pub use decode::decode;
pub use edit::{Edit, Splice, apply, splice};
pub use parse::parse;
pub use pointer::{Pointer, Segment};
pub use print::{inline, number, pretty};
pub use tree::{Content, JsonNode, Member, Object};
pub use values::{Either, Formula, Named, Scalar, Shorthand, Spanned, Text};
