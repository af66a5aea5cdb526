//! Runs the simulation beside the window.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use mien_model::unstable::runner::{Command, Runner, View};
use mien_model::unstable::simulation::Input;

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
        for command in merge_reloads(first.into_iter().chain(inbox.try_iter())) {
            runner.handle(command);
        }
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

/// A drag sends a reload in every frame. With a large crowd each takes longer than that, so only the latest of a run is made.
fn merge_reloads(commands: impl Iterator<Item = Command>) -> Vec<Command> {
    let mut merged = Vec::new();
    for command in commands {
        match (merged.last_mut(), command) {
            (
                Some(Command::Input(Input::Reload { program, renames })),
                Command::Input(Input::Reload { program: newer, renames: later }),
            ) => {
                *program = newer;
                renames.extend(later);
            }
            (_, command) => merged.push(command),
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use mien_model::unstable::compile::compile;
    use mien_model::unstable::program::{Renames, Space};
    use mien_model::unstable::project::Project;

    use super::*;

    #[test]
    fn merged_reloads_keep_the_last_program_and_every_rename() {
        let programs = [(); 3].map(|()| compile(&Project::default()).program);
        let reload = |index: usize, old, new| {
            Command::Input(Input::Reload {
                program: programs[index].clone(),
                renames: Renames::of(Space::Fact.of(old), new),
            })
        };
        let merged = merge_reloads(
            [reload(0, "a", "b"), reload(1, "b", "c"), Command::StepTick, reload(2, "c", "d")].into_iter(),
        );
        let [Command::Input(Input::Reload { program, renames }), Command::StepTick, _] = &merged[..] else {
            panic!("{merged:?}")
        };
        assert!(Arc::ptr_eq(program, &programs[1]));
        assert_eq!(renames.follow(Space::Fact.of("a")), Space::Fact.of("c"));
    }
}
