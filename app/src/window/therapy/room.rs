use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::second_screen::SecondScreen;
use super::steering::Steering;
use crate::therapy::Visit;
use crate::window::Gamepad;

/// What the two windows share. Each is drawn by itself, so that the client's goes on, and can pause the scene, while the
/// therapist's is hidden.
pub struct Room {
    pub visit: Visit,
    pub steering: Steering,
    /// Missing while the client's window is closed.
    pub second_screen: Option<SecondScreen>,
}

impl Room {
    pub fn shared(visit: Visit, gamepad: Arc<dyn Gamepad>) -> Arc<Mutex<Self>> {
        Arc::new(Mutex::new(Self { visit, steering: Steering::new(gamepad), second_screen: None }))
    }

    pub fn keep_up(&mut self) {
        self.visit.keep_up();
        self.steering.read(&self.visit).into_iter().for_each(|act| self.visit.act(act));
    }
}

pub fn locked(room: &Mutex<Room>) -> MutexGuard<'_, Room> {
    room.lock().unwrap_or_else(PoisonError::into_inner)
}
