//! Whose threads run the work that [`parallel`](crate::parallel) divides.

use std::cell::RefCell;
use std::fmt;
use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

/// A game's job system.
pub trait Jobs: Send + Sync {
    /// Calls `job` once with each number below `count`, in any order and on any threads, and returns when all are done.
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync));
}

/// Where a tick's work runs. The characters decide the same on any of them.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum Threads {
    /// A pool of Mien's own, which starts once there are 256 people.
    #[default]
    Own,
    /// Only the thread that calls.
    Caller,
    /// The game's job system.
    Game(Arc<dyn Jobs>),
}

thread_local! {
    // A thread-local with a destructor would keep a game from unloading the library.
    static CURRENT: RefCell<ManuallyDrop<Threads>> = const { RefCell::new(ManuallyDrop::new(Threads::Own)) };
}

/// Puts the earlier threads back, also after a panic.
struct Earlier(Threads);

impl Drop for Earlier {
    fn drop(&mut self) {
        CURRENT.with_borrow_mut(|current| std::mem::swap(&mut **current, &mut self.0));
    }
}

impl Threads {
    /// Runs `work`, and whatever it divides on these threads.
    pub fn install<R>(&self, work: impl FnOnce() -> R) -> R {
        let _earlier = Earlier(CURRENT.with_borrow_mut(|current| std::mem::replace(&mut **current, self.clone())));
        work()
    }
}

impl fmt::Debug for Threads {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Own => "Own",
            Self::Caller => "Caller",
            Self::Game(_) => "Game",
        })
    }
}

pub(crate) fn are_own() -> bool {
    CURRENT.with_borrow(|current| matches!(**current, Threads::Own))
}

/// Calls `work` on each item with its index, on the installed threads, and gives the results in order.
pub(crate) fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(usize, T) -> R + Sync) -> Vec<R> {
    match CURRENT.with_borrow(|current| Threads::clone(current)) {
        Threads::Own => items.into_par_iter().enumerate().map(|(index, item)| work(index, item)).collect(),
        Threads::Caller => items.into_iter().enumerate().map(|(index, item)| work(index, item)).collect(),
        Threads::Game(jobs) => map_by(&*jobs, items, work),
    }
}

fn map_by<T: Send, R: Send>(jobs: &dyn Jobs, items: Vec<T>, work: impl Fn(usize, T) -> R + Sync) -> Vec<R> {
    let slots: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    let job = |index: usize| {
        if let Some(Ok(mut slot)) = slots.get(index).map(Mutex::lock)
            && let Some(item) = slot.0.take()
        {
            // A panic must not unwind into the game's threads.
            slot.1 = Some(panic::catch_unwind(AssertUnwindSafe(|| Threads::Caller.install(|| work(index, item)))));
        }
    };
    jobs.run(slots.len(), &job);
    // The job system may have left some out.
    (0..slots.len()).for_each(job);
    let results = slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1);
    results.map(|result| result.unwrap_or_else(|why| panic::resume_unwind(why))).collect()
}
