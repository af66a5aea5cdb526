//! Drives a [`Runner`] in real time, on a thread of its own.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use mien_sim::simulation::Input;

use super::{Command, Runner, View, WorkProgress};

/// At high speed, ticks are run in batches this long, so that commands are still read and few views are built.
const BATCH: Duration = Duration::from_millis(16);
/// Work that is over sooner shows no progress bar, and is never dropped for a newer seek: scrubbing would show nothing.
const SHORT_WORK: Duration = Duration::from_millis(150);

pub enum LiveRunner {
    Threaded {
        commands: Sender<Command>,
        latest: Arc<Mutex<RunnerOutput>>,
    },
    /// Time passes only by [`LiveRunner::advance`].
    Manual(Box<Runner>, Arc<View>, RetiredViews),
}

pub struct RunnerOutput {
    view: Arc<View>,
    progress: Option<WorkProgress>,
}

/// Views that are replaced, but which the window may still hold. A large crowd's takes as long to free as to draw, so the
/// runner keeps each until the window has let go, and frees it outside the frame.
#[derive(Default)]
pub struct RetiredViews(Vec<Arc<View>>);

/// The runner's thread.
struct RunnerThread<W> {
    inbox: Receiver<Command>,
    /// Commands that were received and are not yet carried out.
    waiting: VecDeque<Command>,
    latest: Arc<Mutex<RunnerOutput>>,
    retired: RetiredViews,
    wake: W,
}

impl LiveRunner {
    /// `wake` is called whenever there is a new view. The thread ends when this is dropped.
    pub fn threaded(runner: Runner, wake: impl Fn() + Send + 'static) -> Self {
        let (commands, inbox) = mpsc::channel();
        let latest = Arc::new(Mutex::new(RunnerOutput { view: Arc::new(runner.view()), progress: None }));
        let (waiting, retired) = Default::default();
        let server = RunnerThread { inbox, waiting, latest: latest.clone(), retired, wake };
        std::thread::spawn(move || server.serve(runner));
        Self::Threaded { commands, latest }
    }

    pub fn by_hand(runner: Runner) -> Self {
        let view = Arc::new(runner.view());
        Self::Manual(Box::new(runner), view, RetiredViews::default())
    }

    pub fn send(&mut self, command: Command) {
        match self {
            Self::Threaded { commands, .. } => _ = commands.send(command),
            Self::Manual(runner, view, retired) => {
                runner.handle(command);
                retired.add(std::mem::replace(view, Arc::new(runner.view())));
            }
        }
    }

    /// Lets real time pass for a run that has no thread.
    pub fn advance(&mut self, real_s: f64) {
        let Self::Manual(runner, view, retired) = self else { return };
        for _ in 0..(real_s / BATCH.as_secs_f64()).ceil() as u64 {
            runner.elapse(BATCH.as_secs_f64());
            while runner.run_due_tick() {}
        }
        runner.do_idle_work(&mut |_| true);
        retired.add(std::mem::replace(view, Arc::new(runner.view())));
    }

    pub fn view(&self) -> Arc<View> {
        match self {
            Self::Threaded { latest, .. } => locked(latest).view.clone(),
            Self::Manual(_, view, _) => view.clone(),
        }
    }

    /// How far a long seek or search has come.
    pub fn progress(&self) -> Option<WorkProgress> {
        match self {
            Self::Threaded { latest, .. } => locked(latest).progress,
            Self::Manual(..) => None,
        }
    }
}

impl RetiredViews {
    fn add(&mut self, view: Arc<View>) {
        self.0.push(view);
        self.0.retain(|view| Arc::strong_count(view) > 1);
    }
}

fn locked(latest: &Mutex<RunnerOutput>) -> MutexGuard<'_, RunnerOutput> {
    latest.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<W: Fn()> RunnerThread<W> {
    fn serve(mut self, mut runner: Runner) {
        let mut clock = Instant::now();
        loop {
            // A game may have news at any time.
            let first = match (self.waiting.is_empty(), runner.next_tick_in_s().or(runner.is_attached().then_some(0.0)))
            {
                (false, _) => Err(RecvTimeoutError::Timeout),
                (_, Some(due_in_s)) => self
                    .inbox
                    .recv_timeout(Duration::from_secs_f64(due_in_s).max(BATCH.saturating_sub(clock.elapsed()))),
                (_, None) => self.inbox.recv().map_err(|_| RecvTimeoutError::Disconnected),
            };
            if matches!(first, Err(RecvTimeoutError::Disconnected)) {
                return;
            }
            runner.elapse(std::mem::replace(&mut clock, Instant::now()).elapsed().as_secs_f64());
            let commands = merged(self.waiting.drain(..).chain(first).chain(self.inbox.try_iter()));
            let (mut has_changed, is_cancelled) =
                (!commands.is_empty(), matches!(commands.last(), Some(Command::Cancel)));
            for command in commands {
                runner.obey(command, &mut self.on_progress(|command, is_long| is_long && command.supersedes()));
            }
            while runner.run_due_tick() {
                has_changed = true;
                if clock.elapsed() >= BATCH {
                    break;
                }
            }
            if has_changed {
                self.publish(Some(runner.view()), None);
            }
            if self.waiting.is_empty() && !is_cancelled && runner.next_tick_in_s().is_none() {
                let has_found = runner.do_idle_work(&mut self.on_progress(|_, _| true));
                self.publish(has_found.then(|| runner.view()), None);
            }
        }
    }

    /// Shows how far long work has come, and gives it up for a command that `interrupts`, or when the window is gone.
    fn on_progress(&mut self, interrupts: fn(&Command, bool) -> bool) -> impl FnMut(WorkProgress) -> bool {
        let start = Instant::now();
        let mut shown = start;
        move |progress| {
            let is_long = start.elapsed() >= SHORT_WORK;
            if shown.elapsed() >= SHORT_WORK {
                shown = Instant::now();
                self.publish(None, Some(progress));
            }
            loop {
                match self.inbox.try_recv() {
                    Ok(command) => self.waiting.push_back(command),
                    Err(TryRecvError::Disconnected) => return false,
                    Err(TryRecvError::Empty) => {
                        return !self.waiting.iter().any(|command| interrupts(command, is_long));
                    }
                }
            }
        }
    }

    fn publish(&mut self, view: Option<View>, progress: Option<WorkProgress>) {
        let mut latest = locked(&self.latest);
        let is_news = view.is_some() || latest.progress != progress;
        latest.progress = progress;
        let replaced = view.map(|view| std::mem::replace(&mut latest.view, Arc::new(view)));
        drop(latest);
        if is_news {
            (self.wake)();
        }
        replaced.into_iter().for_each(|view| self.retired.add(view));
    }
}

/// A drag sends a reload or a seek in every frame. With a large crowd each takes longer than that, so only the latest of
/// a run is made.
fn merged(commands: impl Iterator<Item = Command>) -> Vec<Command> {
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
            (Some(Command::Seek(tick)), Command::Seek(later)) => *tick = later,
            (_, command) => merged.push(command),
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use mien_program::compile::compile;
    use mien_program::defs::{Namespace, Renames};
    use mien_program::files::project::ProjectFiles;

    use super::*;

    #[test]
    fn the_runner_frees_a_view_once_the_window_has_let_go() {
        let mut live = LiveRunner::by_hand(Runner::new(compile(&ProjectFiles::default()).program, Default::default()));
        let shown = live.view();
        let watched = Arc::downgrade(&shown);
        live.advance(0.1);
        drop(shown);
        assert_eq!(watched.strong_count(), 1);
        live.advance(0.1);
        assert_eq!(watched.strong_count(), 0);
    }

    #[test]
    fn merged_reloads_keep_the_last_program_and_every_rename() {
        let programs = [(); 3].map(|()| compile(&ProjectFiles::default()).program);
        let reload = |index: usize, old, new| {
            Command::Input(Input::Reload {
                program: programs[index].clone(),
                renames: Renames::of(Namespace::Fact.of(old), new),
            })
        };
        let merged =
            merged([reload(0, "a", "b"), reload(1, "b", "c"), Command::Cancel, reload(2, "c", "d")].into_iter());
        let [Command::Input(Input::Reload { program, renames }), Command::Cancel, _] = &merged[..] else {
            panic!("{merged:?}")
        };
        assert!(Arc::ptr_eq(program, &programs[1]));
        assert_eq!(renames.follow(Namespace::Fact.of("a")), Namespace::Fact.of("c"));
    }
}
