use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::time::Duration;

use gilrs::{Axis, Button, EventType, Gilrs};

use super::{Gamepad, GamepadButton, GamepadState};

const NONE: &str = "No gamepad is connected.";
const LONGEST_WAIT: Duration = Duration::from_millis(250);

type SharedGamepadState = Mutex<Result<GamepadState, &'static str>>;

/// Listens on a thread of its own, from the first time that it is read.
#[derive(Default)]
pub struct NativeGamepad(OnceLock<Arc<SharedGamepadState>>);

impl Gamepad for NativeGamepad {
    fn read(&self) -> Result<GamepadState, &'static str> {
        let shared = self.0.get_or_init(|| {
            let shared = Arc::new(Mutex::new(Err(NONE)));
            let weak = Arc::downgrade(&shared);
            std::thread::spawn(move || listen(&weak));
            shared
        });
        let mut latest = shared.lock().unwrap_or_else(PoisonError::into_inner);
        let pad = latest.as_mut().map_err(|why| *why)?;
        Ok(GamepadState { presses: std::mem::take(&mut pad.presses), ..*pad })
    }
}

fn listen(shared: &Weak<SharedGamepadState>) -> Option<()> {
    let (mut gilrs, mut last_used) = (Gilrs::new().ok()?, None);
    loop {
        let event = gilrs.next_event_blocking(Some(LONGEST_WAIT));
        last_used = event.map(|event| event.id).or(last_used);
        let pad = last_used.and_then(|id| gilrs.connected_gamepad(id)).or_else(|| Some(gilrs.gamepads().next()?.1));
        let shared = shared.upgrade()?;
        let mut latest = shared.lock().unwrap_or_else(PoisonError::into_inner);
        let mut presses = latest.as_mut().map(|pad| std::mem::take(&mut pad.presses)).unwrap_or_default();
        presses.extend(event.and_then(|event| press(event.event)));
        *latest = pad.ok_or(NONE).map(|pad| {
            let [ahead, right, turn] =
                [Axis::LeftStickY, Axis::LeftStickX, Axis::RightStickX].map(|axis| pad.value(axis).into());
            GamepadState { ahead, right, turn, presses }
        });
    }
}

fn press(event: EventType) -> Option<GamepadButton> {
    let EventType::ButtonPressed(button, _) = event else { return None };
    match button {
        Button::South => Some(GamepadButton::Confirm),
        Button::DPadLeft | Button::DPadUp => Some(GamepadButton::Previous),
        Button::DPadRight | Button::DPadDown => Some(GamepadButton::Next),
        Button::Start | Button::East => Some(GamepadButton::Pause),
        _ => None,
    }
}
