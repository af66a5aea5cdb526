//! Whose threads run a tick.

use std::ffi::c_void;
use std::sync::Arc;

use mien_model::host::{Jobs, Threads};

use crate::game::{Running, with_game};
use crate::handles::call_back;
use crate::status::Fault;
use crate::{mien_game, mien_status};

/// A pool of Mien's own, which starts once there are 256 people. A new game has this.
pub const MIEN_THREADS_OWN: i32 = 0;
/// Only the thread that calls.
pub const MIEN_THREADS_CALLER: i32 = 1;
/// The game's job system.
pub const MIEN_THREADS_GAME: i32 = 2;

/// One part of a tick's work.
pub type mien_job = Option<unsafe extern "C" fn(batch: *mut c_void, index: usize)>;

/// Calls `job(batch, index)` once for each index below `count`, in any order and on any threads, and returns when all are
/// done. Mien runs any that it has left out. It is called within mien_game_advance, on that call's thread, and no exception
/// or longjmp may leave it. It must not wait for a thread that calls the same game.
pub type mien_parallel_for =
    Option<unsafe extern "C" fn(context: *mut c_void, count: usize, job: mien_job, batch: *mut c_void)>;

struct GameJobs {
    parallel_for: unsafe extern "C" fn(*mut c_void, usize, mien_job, *mut c_void),
    context: *mut c_void,
}

// SAFETY: the context is only handed back, on whichever thread its owner advances the game.
unsafe impl Send for GameJobs {}
unsafe impl Sync for GameJobs {}

impl Jobs for GameJobs {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        /// The job catches its own panics.
        unsafe extern "C" fn run_one(batch: *mut c_void, index: usize) {
            // SAFETY: `batch` is the pointer below, which is good until `parallel_for` returns.
            let job = unsafe { *batch.cast::<&(dyn Fn(usize) + Sync)>() };
            job(index);
        }
        let batch = (&raw const job).cast_mut().cast();
        call_back(|| unsafe { (self.parallel_for)(self.context, count, Some(run_one), batch) });
    }
}

/// Says where the work of a tick runs. The characters decide the same wherever that is. `threads` is one of the
/// MIEN_THREADS_ values. MIEN_THREADS_GAME needs a `parallel_for`, and the others need it null. `context` is yours, may be
/// null, and is only handed to that function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mien_game_set_threads(
    game: *mut mien_game,
    threads: i32,
    parallel_for: mien_parallel_for,
    context: *mut c_void,
) -> mien_status {
    with_game(game, |Running { game, .. }| {
        game.set_threads(match (threads, parallel_for) {
            (MIEN_THREADS_OWN, None) => Threads::Own,
            (MIEN_THREADS_CALLER, None) => Threads::Caller,
            (MIEN_THREADS_GAME, Some(parallel_for)) => Threads::Game(Arc::new(GameJobs { parallel_for, context })),
            (MIEN_THREADS_GAME, None) => {
                return Err(Fault::new(mien_status::MIEN_ERROR_NULL, "`parallel_for` is null. Give a function."));
            }
            (MIEN_THREADS_OWN | MIEN_THREADS_CALLER, Some(_)) => {
                return Err(Fault::invalid("Only MIEN_THREADS_GAME calls `parallel_for`. Give that, or null."));
            }
            _ => return Err(Fault::invalid(format!("`threads` is {threads}. Give one of the MIEN_THREADS_ values."))),
        });
        Ok(())
    })
}
