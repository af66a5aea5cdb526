//! Running projects: what characters sense, feel, want and do.

mod acting;
mod battle;
mod campus;
mod chances;
mod determinism;
mod feelings;
mod goals;
mod machines;
mod memory;
mod mishaps;
mod reloads;
mod senses;
mod shipped;
mod square;
mod support;
mod walking;
