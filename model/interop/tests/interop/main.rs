//! Diagrams and tables.

mod diagrams;
mod tables;
