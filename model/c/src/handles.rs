//! What the handles stand for. A handle is a slot's index under a serial number, so a stale one matches nothing.
//!
//! The slots never move, and so a call takes only the lock of its own game.

use std::cell::Cell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

use crate::mien_status::*;
use crate::status::Fault;

/// How many of one kind can live at once.
const SLOTS: usize = 4096;

/// One count for all tables, so that a project is no game.
static SERIALS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static IS_CALLED_BACK: Cell<bool> = const { Cell::new(false) };
}

pub(crate) struct HandleTable<T>([Slot<T>; SLOTS]);

struct Slot<T> {
    /// 0 while it is free. Only the lock orders anything, so this is read again under it.
    handle: AtomicUsize,
    value: Mutex<Option<Box<T>>>,
}

type Locked<'a, T> = MutexGuard<'a, Option<Box<T>>>;

pub(crate) trait Held {
    /// What a message calls it.
    const WORD: &str;
}

impl<T: Held> HandleTable<T> {
    pub const fn new() -> Self {
        Self([const { Slot { handle: AtomicUsize::new(0), value: Mutex::new(None) } }; SLOTS])
    }

    pub fn insert<H>(&self, value: T) -> Result<*mut H, Fault> {
        let serial = SERIALS.fetch_add(1, Relaxed) % (usize::MAX / SLOTS - 1) + 1;
        for (slot, handle) in self.0.iter().zip(serial * SLOTS..) {
            if slot.handle.compare_exchange(0, handle, Relaxed, Relaxed).is_ok() {
                *slot.value.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(value));
                return Ok(std::ptr::without_provenance_mut(handle));
            }
        }
        Err(Fault::new(
            MIEN_ERROR_INVALID,
            format!("There are {SLOTS} {}s, which is the limit. Free some first.", T::WORD),
        ))
    }

    #[inline]
    pub fn with<H, R>(&self, handle: *const H, call: impl FnOnce(&mut T) -> Result<R, Fault>) -> Result<R, Fault> {
        let (slot, mut value) = self.lock(handle.addr())?;
        if slot.value.is_poisoned() {
            let message = format!("An earlier call met a bug in Mien, and left this {} unsound. Free it.", T::WORD);
            return Err(Fault::new(MIEN_ERROR_INTERNAL, message));
        }
        call(value.as_mut().ok_or_else(Self::stale)?)
    }

    /// As with C's `free`, null is let pass.
    pub fn free<H>(&self, handle: *mut H) -> Result<(), Fault> {
        if handle.is_null() {
            return Ok(());
        }
        let (slot, mut value) = self.lock(handle.addr())?;
        let freed = value.take().ok_or_else(Self::stale)?;
        slot.value.clear_poison();
        slot.handle.store(0, Relaxed);
        // A game may wait for its threads as it goes, and need not hold up the slot's next owner.
        drop(value);
        drop(freed);
        Ok(())
    }

    #[inline]
    fn lock(&self, handle: usize) -> Result<(&Slot<T>, Locked<'_, T>), Fault> {
        if handle == 0 {
            return Err(Fault::new(MIEN_ERROR_NULL, format!("The {} is null. Make one first.", T::WORD)));
        }
        let slot = &self.0[handle % SLOTS];
        let is_current = || (slot.handle.load(Relaxed) == handle).then_some(()).ok_or_else(Self::stale);
        is_current()?;
        let value = match slot.value.try_lock() {
            Ok(value) => value,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            // This very thread may hold the lock.
            Err(TryLockError::WouldBlock) if IS_CALLED_BACK.get() => {
                let message =
                    format!("This {} is in a call, so a callback cannot use it. Ask before advancing.", T::WORD);
                return Err(Fault::new(MIEN_ERROR_BUSY, message));
            }
            Err(TryLockError::WouldBlock) => slot.value.lock().unwrap_or_else(PoisonError::into_inner),
        };
        is_current().map(|()| (slot, value))
    }

    fn stale() -> Fault {
        Fault::new(MIEN_ERROR_STALE, format!("That {} has been freed, or never was one. Make another.", T::WORD))
    }
}

/// Runs the game's own code, which may call the library again.
pub(crate) fn call_back<R>(callback: impl FnOnce() -> R) -> R {
    let was_called_back = IS_CALLED_BACK.replace(true);
    let result = callback();
    IS_CALLED_BACK.set(was_called_back);
    result
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::mien_error_message;
    use crate::status::guarded;

    impl Held for u8 {
        const WORD: &str = "byte";
    }

    #[test]
    fn a_panic_becomes_an_error_and_spoils_only_its_own_handle() {
        let table = HandleTable::<u8>::new();
        let [spoiled, other]: [*mut (); 2] = [1, 2].map(|byte| table.insert(byte).unwrap());
        assert_eq!(guarded(|| table.with(spoiled, |byte| panic!("byte {byte}"))), MIEN_ERROR_INTERNAL);
        assert!(unsafe { CStr::from_ptr(mien_error_message()) }.to_str().unwrap().contains("byte 1"));
        let status = |handle: *mut ()| guarded(|| table.with(handle, |_| Ok(())));
        assert_eq!([spoiled, other].map(status), [MIEN_ERROR_INTERNAL, MIEN_OK]);

        table.free(spoiled).unwrap();
        assert_eq!([spoiled, table.insert(3).unwrap()].map(status), [MIEN_ERROR_STALE, MIEN_OK]);
    }

    #[test]
    fn a_full_table_refuses_more_until_one_is_freed() {
        let table = HandleTable::<u8>::new();
        let handles: Vec<*mut ()> = (0..SLOTS).map(|_| table.insert(0).unwrap()).collect();
        assert_eq!(guarded(|| table.insert::<()>(0).map(drop)), MIEN_ERROR_INVALID);
        table.free(handles[77]).unwrap();
        assert!(!handles.contains(&table.insert(0).unwrap()));
    }
}
