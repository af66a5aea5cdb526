//! Finds the weights that meet a designer's targets.
