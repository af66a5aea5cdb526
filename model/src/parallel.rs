use std::{io, panic, thread};

use rayon::prelude::*;

/// Below this many people, handing work to other threads costs more than it saves.
const BATCH: usize = 128;

/// Calls `work` on each index's pair. No pair can see another, so the result is the same on any number of threads.
pub fn for_each_pair<A: Send, B: Send>(first: &mut [A], second: &mut [B], work: impl Fn(usize, &mut A, &mut B) + Sync) {
    if first.len() < 2 * BATCH {
        first.iter_mut().zip(second).enumerate().for_each(|(index, (a, b))| work(index, a, b));
    } else {
        first.par_iter_mut().zip(second).enumerate().with_min_len(BATCH).for_each(|(index, (a, b))| work(index, a, b));
    }
}

/// The same, for one list.
pub fn for_each<A: Send>(items: &mut [A], work: impl Fn(usize, &mut A) + Sync) {
    for_each_pair(items, &mut vec![(); items.len()], |index, item, ()| work(index, item));
}

/// Waits for work on a thread of its own. Making a temporary file gives a thread a handle which, on the main thread of a
/// game in C, is never freed, and which valgrind then reports.
pub fn elsewhere<T: Send + 'static>(work: impl FnOnce() -> io::Result<T> + Send + 'static) -> io::Result<T> {
    thread::Builder::new().spawn(work)?.join().unwrap_or_else(|why| panic::resume_unwind(why))
}
