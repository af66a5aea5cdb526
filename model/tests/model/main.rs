//! The model, tested from outside.

mod analysis;
mod body;
mod debug;
mod files;
mod foreign;
mod run;
mod tune;
