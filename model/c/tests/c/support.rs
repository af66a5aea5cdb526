use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};
use std::ptr::null;

use mien::mien_status::MIEN_OK;
use mien::*;

pub fn shipped(project: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../projects").join(project)
}

pub fn c(text: impl AsRef<Path>) -> CString {
    CString::new(text.as_ref().to_str().expect("UTF-8")).expect("no zero byte")
}

pub fn text(text: *const c_char) -> Option<String> {
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str().expect("UTF-8").to_owned())
}

pub fn message() -> String {
    text(mien_error_message()).expect("a message")
}

#[track_caller]
pub fn ok(status: mien_status) {
    assert_eq!(status, MIEN_OK, "{}", message());
}

/// What a call writes to its output.
#[track_caller]
pub fn got<T>(call: impl FnOnce(*mut T) -> mien_status) -> T {
    let mut value = MaybeUninit::uninit();
    ok(call(value.as_mut_ptr()));
    unsafe { value.assume_init() }
}

/// Asks for the count, and then for that many.
#[track_caller]
pub fn listed<T>(call: impl Fn(*mut T, usize, *mut usize) -> mien_status) -> Vec<T> {
    let count = got(|count| call(std::ptr::null_mut(), 0, count));
    let mut items = Vec::with_capacity(count);
    assert_eq!(got(|again| call(items.as_mut_ptr(), count, again)), count);
    unsafe { items.set_len(count) };
    items
}

pub fn load(project: &str) -> *mut mien_project {
    got(|out| unsafe { mien_project_load(c(shipped(project)).as_ptr(), out) })
}

/// Two citizens who face each other, after their first tick.
pub fn pair(project: *mut mien_project) -> (*mut mien_game, [mien_character; 2]) {
    let game = got(|out| unsafe { mien_game_new(project, 1, null(), out) });
    let people = [(c"Ada", 0.0, 0.0), (c"Bo", 2.0, 180.0)].map(|(name, east, facing)| {
        let character = got(|out| unsafe { mien_game_add(game, name.as_ptr(), c"citizen".as_ptr(), out) });
        ok(mien_game_place(game, character, east, 0.0, facing));
        character
    });
    assert_eq!(got(|out| unsafe { mien_game_advance(game, 0.04, out) }), 1);
    (game, people)
}
