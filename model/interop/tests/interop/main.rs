//! Diagrams and tables.

mod diagrams;
// So that its helpers may unwrap, as tests may.
#[cfg(test)]
mod tables;
