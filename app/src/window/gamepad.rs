//! The client's gamepad.

#[cfg(feature = "gamepad")]
mod native;

use std::sync::Arc;

pub trait Gamepad: Send + Sync {
    /// The pad as it is now, or why there is none. Each press is given once.
    fn read(&self) -> Result<Pad, &'static str>;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pad {
    /// These three run from -1 to 1.
    pub ahead: f64,
    pub right: f64,
    pub turn: f64,
    pub presses: Vec<Press>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Press {
    Confirm,
    Previous,
    Next,
    Pause,
}

impl<F: Fn() -> Result<Pad, &'static str> + Send + Sync> Gamepad for F {
    fn read(&self) -> Result<Pad, &'static str> {
        self()
    }
}

#[cfg(feature = "gamepad")]
pub fn native() -> Arc<dyn Gamepad> {
    Arc::new(native::Native::default())
}

#[cfg(not(feature = "gamepad"))]
pub fn native() -> Arc<dyn Gamepad> {
    Arc::new(|| Err("This copy of Mien was built without gamepads."))
}
