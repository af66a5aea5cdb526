//! What the hand-painted widgets share in painting.

pub mod batch;
pub mod bubble;
pub mod dots;
pub mod occupancy;
