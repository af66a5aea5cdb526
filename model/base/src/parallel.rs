use std::{io, panic, ptr, thread};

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

/// Like [`for_each_pair`], for more items than the cache holds. Before each item is processed, `look_ahead` gets the
/// next, so that it can [`prefetch`] the data that it points to.
pub fn for_each_pair_looking_ahead<A: Send, B: Send>(
    first: &mut [A],
    second: &mut [B],
    look_ahead: impl Fn(usize, &A) + Sync,
    work: impl Fn(usize, &mut A, &mut B) + Sync,
) {
    let work_through = |(batch, (first, second)): (usize, (&mut [A], &mut [B]))| {
        for (place, b) in second.iter_mut().enumerate().take(first.len()) {
            let index = batch * BATCH + place;
            first.get(place + 2).into_iter().for_each(prefetch);
            first.get(place + 1).into_iter().for_each(|next| look_ahead(index + 1, next));
            work(index, &mut first[place], b);
        }
    };
    if first.len() < 2 * BATCH {
        work_through((0, (first, second)));
    } else {
        first.par_chunks_mut(BATCH).zip(second.par_chunks_mut(BATCH)).enumerate().for_each(work_through);
    }
}

/// Asks the processor to bring a value into its cache, without waiting for it.
pub fn prefetch<T: ?Sized>(value: &T) {
    const CACHE_LINE: usize = 64;
    const NEAREST_CACHE: i32 = 0;
    let start = ptr::from_ref(value).cast::<u8>();
    for offset in (0..size_of_val(value)).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<_, NEAREST_CACHE>(start.wrapping_add(offset));
    }
}

/// Like [`for_each_pair`], for one list.
pub fn for_each<A: Send>(items: &mut [A], work: impl Fn(usize, &mut A) + Sync) {
    for_each_pair(items, &mut vec![(); items.len()], |index, item, ()| work(index, item));
}

/// Runs `work` on a new thread, and waits for it. Creating a temporary file allocates a handle for the calling thread.
/// On the main thread of a C program that is never freed, and valgrind reports it.
pub fn on_own_thread<T: Send + 'static>(work: impl FnOnce() -> io::Result<T> + Send + 'static) -> io::Result<T> {
    thread::Builder::new().spawn(work)?.join().unwrap_or_else(|why| panic::resume_unwind(why))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn looking_ahead_keeps_each_pair_with_its_index() {
        for count in [0, 1, 2 * BATCH - 1, 2 * BATCH, 5 * BATCH + 3] {
            let (mut places, mut sums): (Vec<_>, _) = ((0..count).collect(), vec![0; count]);
            let look_ahead = |index, next: &usize| assert_eq!(index, *next);
            for_each_pair_looking_ahead(&mut places, &mut sums, look_ahead, |index, place, sum| *sum += index + *place);
            assert!(sums.into_iter().eq((0..count).map(|index| 2 * index)));
        }
    }
}
