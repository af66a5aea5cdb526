//! What follows from a machine's odds.

mod agreement;
mod apart;
mod feedback;
mod shape;
mod studies;
mod support;
