use std::ffi::c_char;
use std::ptr::null;

use rustc_hash::FxHashMap;

use crate::pointers::OutList;
use crate::status::Fault;

/// A project's names fit in this many times over. Only traces and lines with facts in them come to more.
const KEPT_BYTES: usize = 1 << 18;

/// Texts with a zero byte after each, to lend to C. A game reads the same few in every frame, so each is copied once.
#[derive(Default)]
pub(crate) struct Texts {
    copies: FxHashMap<Box<str>, String>,
    bytes: usize,
}

impl Texts {
    /// It lasts until [`Self::tidy`].
    pub fn lend(&mut self, text: &str) -> *const c_char {
        if let Some(copy) = self.copies.get(text) {
            return copy.as_ptr().cast();
        }
        self.bytes += text.len();
        self.copies.entry(text.into()).or_insert(format!("{text}\0")).as_ptr().cast()
    }

    pub fn lend_if_any(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(null(), |text| self.lend(text))
    }

    /// Lists some texts.
    pub fn lend_all<'a>(
        &mut self,
        texts: impl Iterator<Item = &'a str>,
        list: OutList<*const c_char>,
    ) -> Result<usize, Fault> {
        list.fill(texts.map(|text| self.lend(text)))
    }

    pub fn tidy(&mut self) {
        if self.bytes > KEPT_BYTES {
            *self = Self::default();
        }
    }
}
