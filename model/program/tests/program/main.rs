//! Files, what they compile to, and bodies.

mod body;
mod files;
