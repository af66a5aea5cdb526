//! The model, tested from outside.

mod files;
mod run;
