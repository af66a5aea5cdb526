//! Diagrams and tables.

mod diagrams;
// So that their helpers may unwrap, as tests may.
#[cfg(test)]
mod lines;
mod outputs;
#[cfg(test)]
mod tables;
