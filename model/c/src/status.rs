//! Errors, and the one door through which every call passes.

use std::cell::RefCell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mien_model::host::{Error, ErrorKind};
use mien_status::*;

/// How a call went. Later versions may add errors.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum mien_status {
    /// It succeeded.
    MIEN_OK = 0,
    /// A pointer is null, and may not be.
    MIEN_ERROR_NULL = 1,
    /// The project, game or expression has been freed, or the character has been removed or is of another game.
    MIEN_ERROR_STALE = 2,
    /// Some text is not UTF-8.
    MIEN_ERROR_UTF8 = 3,
    /// A value is out of range, or the call makes no sense now.
    MIEN_ERROR_INVALID = 4,
    /// The project has nothing of that name.
    MIEN_ERROR_UNKNOWN_NAME = 5,
    /// A project cannot be read, or has errors.
    MIEN_ERROR_PROJECT = 6,
    /// The bytes are no saved game, are of a newer format, or need a character file that is gone.
    MIEN_ERROR_SAVED_GAME = 7,
    /// A file or a socket failed.
    MIEN_ERROR_IO = 8,
    /// A callback has called a game that is in the middle of a call.
    MIEN_ERROR_BUSY = 9,
    /// A bug in Mien. The game or project in which it happened can then only be freed.
    MIEN_ERROR_INTERNAL = 10,
}

#[derive(Debug)]
pub(crate) struct Fault {
    status: mien_status,
    message: String,
}

thread_local! {
    /// With its zero byte, once a call has failed.
    static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Why this thread's last failed call failed, and what to do. It is never null, and lasts until another call fails there.
#[unsafe(no_mangle)]
pub extern "C" fn mien_error_message() -> *const c_char {
    let message =
        MESSAGE.try_with(|message| Some(message.borrow()).filter(|text| !text.is_empty()).map(|text| text.as_ptr()));
    message.ok().flatten().map_or(c"".as_ptr(), |text| text.cast())
}

/// The library's version, such as "0.1.0". It lasts for ever.
#[unsafe(no_mangle)]
pub extern "C" fn mien_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Turns a fault or a panic into a status and a message.
#[inline]
pub(crate) fn guarded(call: impl FnOnce() -> Result<(), Fault>) -> mien_status {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => MIEN_OK,
        Ok(Err(fault)) => fault.report(),
        Err(panic) => {
            let why = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let message = format!("Mien has met a bug of its own: {}. Please report it.", why.unwrap_or("a panic"));
            Fault::new(MIEN_ERROR_INTERNAL, message).report()
        }
    }
}

impl Fault {
    #[cold]
    pub fn new(status: mien_status, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    #[cold]
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(MIEN_ERROR_INVALID, message)
    }

    #[cold]
    fn report(self) -> mien_status {
        // A thread that is ending has nowhere to keep it.
        _ = MESSAGE.try_with(|message| message.replace(self.message + "\0"));
        self.status
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Project => MIEN_ERROR_PROJECT,
            ErrorKind::UnknownName => MIEN_ERROR_UNKNOWN_NAME,
            ErrorKind::Stale => MIEN_ERROR_STALE,
            ErrorKind::SavedGame => MIEN_ERROR_SAVED_GAME,
            ErrorKind::Io => MIEN_ERROR_IO,
            _ => MIEN_ERROR_INVALID,
        };
        Self::new(status, error.to_string())
    }
}
