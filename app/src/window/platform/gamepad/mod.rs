//! The client's gamepad.

#[cfg(feature = "gamepad")]
mod native;

use std::sync::Arc;

pub trait Gamepad: Send + Sync {
    /// The current state, or why no gamepad is available. Each press is returned once.
    fn read(&self) -> Result<GamepadState, &'static str>;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GamepadState {
    /// These three run from -1 to 1.
    pub ahead: f64,
    pub right: f64,
    pub turn: f64,
    pub presses: Vec<GamepadButton>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GamepadButton {
    Confirm,
    Previous,
    Next,
    Pause,
}

impl<F: Fn() -> Result<GamepadState, &'static str> + Send + Sync> Gamepad for F {
    fn read(&self) -> Result<GamepadState, &'static str> {
        self()
    }
}

#[cfg(feature = "gamepad")]
pub fn native() -> Arc<dyn Gamepad> {
    Arc::new(native::NativeGamepad::default())
}

#[cfg(not(feature = "gamepad"))]
pub fn native() -> Arc<dyn Gamepad> {
    Arc::new(|| Err("This copy of Mien was built without gamepads."))
}
