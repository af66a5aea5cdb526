//! What follows from a machine's odds.

mod feedback;
mod support;
