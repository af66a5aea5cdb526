//! The caller's pointers, checked before anything is done. `name` is always the argument's, for the message.

use std::ffi::{CStr, c_char};
use std::ptr::NonNull;

use crate::mien_status::*;
use crate::status::Fault;

/// Where one value goes. The caller's type may be an older or a newer version of ours.
pub(crate) struct Out<T> {
    place: NonNull<T>,
    size: usize,
}

/// Where a list goes.
pub(crate) struct OutList<T> {
    first: Out<T>,
    capacity: usize,
}

impl<T> Out<T> {
    pub unsafe fn new(place: *mut T, name: &str) -> Result<Self, Fault> {
        unsafe { Self::sized(place, size_of::<T>(), name) }
    }

    #[inline]
    pub unsafe fn sized(place: *mut T, size: usize, name: &str) -> Result<Self, Fault> {
        let place = NonNull::new(place).ok_or_else(|| null(name))?;
        if size == 0 {
            return Err(Fault::new(MIEN_ERROR_INVALID, format!("The size of `{name}` is 0. Give its sizeof.")));
        }
        Ok(Self { place, size })
    }

    #[inline]
    pub fn set(self, value: T) -> Result<(), Fault> {
        let (place, shared) = (self.place.as_ptr(), self.size.min(size_of::<T>()));
        // SAFETY: whoever made this vouched for `size` bytes. Nothing here needs them aligned.
        unsafe {
            if self.size == size_of::<T>() {
                place.write_unaligned(value);
            } else {
                place.cast::<u8>().copy_from_nonoverlapping((&raw const value).cast(), shared);
                place.cast::<u8>().add(shared).write_bytes(0, self.size - shared);
            }
        }
        Ok(())
    }
}

impl<T> OutList<T> {
    /// For items that will not grow.
    pub unsafe fn plain(first: *mut T, capacity: usize, name: &str) -> Result<Self, Fault> {
        unsafe { Self::new(first, size_of::<T>(), capacity, name) }
    }

    pub unsafe fn new(first: *mut T, size: usize, capacity: usize, name: &str) -> Result<Self, Fault> {
        let first = if capacity == 0 {
            Out { place: NonNull::dangling(), size }
        } else {
            unsafe { Out::sized(first, size, name) }?
        };
        Ok(Self { first, capacity })
    }

    /// Writes those that fit, and gives how many there are.
    pub fn fill(self, mut items: impl Iterator<Item = T>) -> Result<usize, Fault> {
        let (Out { place, size }, mut written) = (self.first, 0);
        for item in items.by_ref().take(self.capacity) {
            // SAFETY: whoever made this vouched for `capacity` items of `size` bytes.
            Out { place: unsafe { place.byte_add(written * size) }, size }.set(item)?;
            written += 1;
        }
        Ok(written + items.count())
    }
}

pub(crate) unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str, Fault> {
    unsafe { text_if_any(text, name) }?.ok_or_else(|| null(name))
}

pub(crate) unsafe fn text_if_any<'a>(text: *const c_char, name: &str) -> Result<Option<&'a str>, Fault> {
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str()).transpose().map_err(|error| {
        let message = format!("`{name}` is not UTF-8 from its byte {}. Convert it first.", error.valid_up_to());
        Fault::new(MIEN_ERROR_UTF8, message)
    })
}

pub(crate) unsafe fn texts<'a>(first: *const *const c_char, count: usize, name: &str) -> Result<Vec<&'a str>, Fault> {
    let pointers = unsafe { slice(first, count, name) }?.iter().enumerate();
    // Only a fault is worth the making of a name.
    let read = |(index, &each)| unsafe { text(each, name).or_else(|_| text(each, &format!("{name}[{index}]"))) };
    pointers.map(read).collect()
}

pub(crate) unsafe fn slice<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T], Fault> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(null(name)),
        // As when -1 is passed for a size.
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(Fault::new(MIEN_ERROR_INVALID, format!("`{name}` cannot be {count} long. Give its true length.")))
        }
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

/// Reads `count` structs of `size` bytes, which may be a newer version of ours.
pub(crate) unsafe fn structs<T: Copy>(
    first: *const T,
    size: usize,
    count: usize,
    name: &str,
) -> Result<impl Iterator<Item = T> + use<T>, Fault> {
    let ours = size_of::<T>();
    if count > 0 && size < ours {
        let message = format!("The size of `{name}` is {size}, which is less than {ours}. Give the sizeof of one.");
        return Err(Fault::new(MIEN_ERROR_INVALID, message));
    }
    let items = unsafe { slice(first.cast::<u8>(), size.saturating_mul(count), name) }?.chunks_exact(size.max(ours));
    if size > ours && items.clone().any(|item| item[ours..].iter().any(|&byte| byte != 0)) {
        let message = format!("`{name}` sets a field that this version of Mien lacks. Use a newer library.");
        return Err(Fault::new(MIEN_ERROR_INVALID, message));
    }
    // SAFETY: each item has at least the bytes of a `T`.
    Ok(items.map(|item| unsafe { item.as_ptr().cast::<T>().read_unaligned() }))
}

#[cold]
fn null(name: &str) -> Fault {
    Fault::new(MIEN_ERROR_NULL, format!("`{name}` is null. Give a pointer."))
}
