//! `libmien`: [`mien_model::host`] for any game that can call C.
//!
//! The comments on public items become those of `include/mien.h`, so they speak of C, and the types have their C names.
//!
//! # Safety
//!
//! Every function asks the same of its caller. A pointer is null, or is good for the size and capacity that go with it.
//! Text ends with a zero byte. Handles are only looked up, so any value is safe.

#![allow(non_camel_case_types)]
#![allow(clippy::missing_safety_doc, reason = "it is the same for all, and is given above")]

mod handles;
mod pointers;
mod texts;

// The header has the order of these, which the blank lines keep.
mod status;

mod project;

mod game;

mod telling;

mod reading;

mod actions;

mod control;

mod expressions;

mod bodies;

mod filters;

mod senses;

mod saving;

mod threads;

mod debugging;

pub use actions::*;
pub use bodies::*;
pub use control::*;
pub use debugging::*;
pub use expressions::*;
pub use filters::*;
pub use game::*;
pub use project::*;
pub use reading::*;
pub use saving::*;
pub use senses::*;
pub use status::*;
pub use telling::*;
pub use threads::*;
