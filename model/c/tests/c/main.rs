//! The C library's tests, in one binary.

#[cfg(target_os = "linux")]
mod building;
mod contract;
mod csharp;
mod face;
mod guards;
mod header;
#[cfg(target_os = "linux")]
mod hosts;
mod support;
