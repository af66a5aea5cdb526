//! What follows from a machine's odds.

mod accuracy;
mod actions;
mod agreement;
mod apart;
mod feedback;
mod reacting;
mod shape;
mod simulated;
mod studies;
mod support;
