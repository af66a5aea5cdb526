//! The model, tested from outside.

mod analysis;
mod body;
mod debug;
mod diagrams;
mod exposure;
mod files;
#[cfg(test)]
mod fuzz;
mod golden;
// So that its helpers may unwrap, as tests may.
#[cfg(test)]
mod host;
mod run;
#[cfg(test)]
mod tables;
mod tune;
