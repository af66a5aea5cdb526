//! Diagrams and tables.

mod diagrams;
mod outputs;
// So that its helpers may unwrap, as tests may.
#[cfg(test)]
mod tables;
