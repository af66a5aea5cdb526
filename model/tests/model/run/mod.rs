//! Running projects: what characters sense, feel, want and do.

mod acting;
mod battle;
mod body_language;
mod cafe;
mod campus;
mod chances;
mod conversations;
mod determinism;
mod endurance;
mod feelings;
mod goals;
mod infinities;
mod machines;
mod memory;
mod mishaps;
mod profiles;
mod reloads;
mod senses;
mod shipped;
mod square;
pub mod support;
mod walking;
