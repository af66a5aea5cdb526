use std::{io, panic, ptr, thread};

use smallvec::{SmallVec, smallvec};

use crate::threads;

/// Below this many people, handing work to other threads costs more than it saves.
const BATCH: usize = 128;
/// Most people have nothing to do in a tick, so a chunk of them is larger than a batch.
const CHUNK: usize = 512;

/// Calls `work` on each item with its index. No item can see another, so the result is the same on any number of threads.
pub fn for_each<A: Send>(items: &mut [A], work: impl Fn(usize, &mut A) + Sync) {
    if items.len() < 2 * BATCH {
        items.iter_mut().enumerate().for_each(|(index, item)| work(index, item));
    } else {
        threads::map(items.chunks_mut(BATCH).collect(), |number, batch| {
            (number * BATCH..).zip(batch).for_each(|(index, item)| work(index, item));
        });
    }
}

/// Lists of one length, which are cut into chunks together.
pub trait Columns: Sized + Send {
    fn rows(&self) -> usize;
    fn split_rows(self, at: usize) -> (Self, Self);
}

impl<T: Send> Columns for &mut [T] {
    fn rows(&self) -> usize {
        self.len()
    }

    fn split_rows(self, at: usize) -> (Self, Self) {
        self.split_at_mut(at)
    }
}

macro_rules! columns_for_tuple {
    ($($column:ident $place:tt),*) => {
        impl<$($column: Columns),*> Columns for ($($column,)*) {
            fn rows(&self) -> usize {
                self.0.rows()
            }

            fn split_rows(self, at: usize) -> (Self, Self) {
                let halves = ($(self.$place.split_rows(at),)*);
                (($(halves.$place.0,)*), ($(halves.$place.1,)*))
            }
        }
    };
}

columns_for_tuple!(A 0, B 1);
columns_for_tuple!(A 0, B 1, C 2);
columns_for_tuple!(A 0, B 1, C 2, D 3);

/// Calls `work` with each chunk of rows and the index of its first, and gives the results in order. The chunks are the
/// same on any number of threads.
pub fn map_chunks<C: Columns, R: Send>(columns: C, work: impl Fn(usize, C) -> R + Sync) -> Vec<R> {
    map_chunks_of(CHUNK, columns, work)
}

/// Like [`map_chunks`], for rows that each take long.
pub fn map_chunks_of<C: Columns, R: Send>(size: usize, mut columns: C, work: impl Fn(usize, C) -> R + Sync) -> Vec<R> {
    if columns.rows() <= size {
        return vec![work(0, columns)];
    }
    let mut chunks = Vec::with_capacity(columns.rows().div_ceil(size));
    while columns.rows() > size {
        let (chunk, rest) = columns.split_rows(size);
        chunks.push(chunk);
        columns = rest;
    }
    chunks.push(columns);
    threads::map(chunks, |number, chunk| work(number * size, chunk))
}

/// Does two things that concern so many people: at once, if they are more than a chunk.
pub fn join(people: usize, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if people <= CHUNK || !threads::are_own() {
        first();
        second();
    } else {
        rayon::join(first, second);
    }
}

/// Runs `work` on one of the pool's threads, if it concerns more than a chunk of people. Its parallel parts then need
/// not each put the calling thread to sleep.
pub fn in_pool(people: usize, work: impl FnOnce() + Send) {
    if people <= CHUNK || !threads::are_own() { work() } else { rayon::scope(|_| work()) }
}

/// The rows that pass a test. It takes no branch, so it suits a test that no processor could predict.
#[inline(always)]
pub fn rows_where(count: usize, mut passes: impl FnMut(usize) -> bool) -> SmallVec<[usize; CHUNK]> {
    let mut rows = if count <= CHUNK { SmallVec::from_buf([0; CHUNK]) } else { smallvec![0; count] };
    let (places, mut kept) = (&mut rows[..], 0);
    for row in 0..count {
        places[kept] = row;
        kept += usize::from(passes(row));
    }
    rows.truncate(kept);
    rows
}

/// Asks the processor to bring a value into its cache, without waiting for it.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    const CACHE_LINE: usize = 64;
    const NEAREST_CACHE: i32 = 0;
    let start = ptr::from_ref(value).cast::<u8>();
    for line in 0..size_of_val(value).div_ceil(CACHE_LINE) {
        branches::prefetch_read_data::<_, NEAREST_CACHE>(start.wrapping_add(line * CACHE_LINE));
    }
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
    fn chunks_keep_each_row_with_its_index() {
        for count in [0, 1, CHUNK, CHUNK + 1, 5 * CHUNK + 3] {
            let (mut places, mut sums): (Vec<_>, _) = ((0..count).collect(), vec![0; count]);
            let firsts = map_chunks((&mut places[..], &mut sums[..]), |first, (places, sums)| {
                (first..).zip(places).zip(sums).for_each(|((index, place), sum)| *sum += index + *place);
                first
            });
            assert!(sums.into_iter().eq((0..count).map(|index| 2 * index)));
            assert!(firsts.into_iter().eq((0..count.max(1)).step_by(CHUNK)));
        }
    }
}
