//! The model, tested from outside.

mod body;
mod files;
mod run;
