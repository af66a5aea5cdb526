//! What the hand-painted widgets share in handling the pointer, the keyboard and assistive technology.

pub mod accessibility;
pub mod keys;
pub mod pan_zoom;
pub mod pointer;
pub mod table;
