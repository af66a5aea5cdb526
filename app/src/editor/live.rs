//! Runs the simulation beside the window.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use mien_model::unstable::runner::{Command, Runner, View};

/// At high speed, ticks are run in batches this long, so that commands are heard and views are not made in vain.
const BATCH: Duration = Duration::from_millis(16);

pub enum Live {
    Threaded {
        commands: Sender<Command>,
        latest: Arc<Mutex<Arc<View>>>,
    },
    /// Time passes only by [`Live::advance`].
    ByHand(Box<Runner>, Arc<View>),
}

impl Live {
    /// `wake` is called whenever there is a new view. The thread ends when this is dropped.
    pub fn threaded(runner: Runner, wake: impl Fn() + Send + 'static) -> Self {
        let (commands, inbox) = mpsc::channel();
        let latest = Arc::new(Mutex::new(Arc::new(runner.view())));
        let shared = latest.clone();
        std::thread::spawn(move || {
            serve(runner, &inbox, |view| {
                *shared.lock().unwrap_or_else(PoisonError::into_inner) = Arc::new(view);
                wake();
            });
        });
        Self::Threaded { commands, latest }
    }

    pub fn by_hand(runner: Runner) -> Self {
        let view = Arc::new(runner.view());
        Self::ByHand(Box::new(runner), view)
    }

    pub fn send(&mut self, command: Command) {
        match self {
            Self::Threaded { commands, .. } => _ = commands.send(command),
            Self::ByHand(runner, view) => {
                runner.handle(command);
                *view = Arc::new(runner.view());
            }
        }
    }

    /// Lets real time pass for a run that has no thread.
    pub fn advance(&mut self, real_s: f64) {
        let Self::ByHand(runner, view) = self else { return };
        for _ in 0..(real_s / BATCH.as_secs_f64()).ceil() as u64 {
            runner.elapse(BATCH.as_secs_f64());
            while runner.run_due_tick() {}
        }
        *view = Arc::new(runner.view());
    }

    pub fn view(&self) -> Arc<View> {
        match self {
            Self::Threaded { latest, .. } => latest.lock().unwrap_or_else(PoisonError::into_inner).clone(),
            Self::ByHand(_, view) => view.clone(),
        }
    }
}

fn serve(mut runner: Runner, inbox: &Receiver<Command>, publish: impl Fn(View)) {
    let mut clock = Instant::now();
    loop {
        let batch_left = BATCH.saturating_sub(clock.elapsed());
        let first = match runner.next_tick_in_s() {
            Some(due_in_s) => inbox.recv_timeout(Duration::from_secs_f64(due_in_s).max(batch_left)),
            None => inbox.recv().map_err(|_| RecvTimeoutError::Disconnected),
        };
        if matches!(first, Err(RecvTimeoutError::Disconnected)) {
            return;
        }
        runner.elapse(std::mem::replace(&mut clock, Instant::now()).elapsed().as_secs_f64());
        let mut has_changed = first.is_ok();
        first.into_iter().chain(inbox.try_iter()).for_each(|command| runner.handle(command));
        while runner.run_due_tick() {
            has_changed = true;
            if clock.elapsed() >= BATCH {
                break;
            }
        }
        if has_changed {
            publish(runner.view());
        }
    }
}
