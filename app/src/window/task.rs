//! Long work on a thread of its own, behind a progress bar. The window never waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::task::Poll;
use std::time::{Duration, Instant};

use egui::{Context, Frame, Id, Modal, ProgressBar, Ui, WidgetInfo, WidgetType};
use mien_widgets::Theme;
use mien_widgets::controls::{Button, caption};

use super::pieces::from_right;

/// How often a progress bar is drawn again.
const REFRESH: Duration = Duration::from_millis(100);
/// Work that is done this soon shows in the very frame that asked for it.
const BRIEF_WAIT: Duration = Duration::from_millis(2);
/// Work that takes less than this needs no bar. Work for an outdated question is dropped once the new one is this old.
const MOMENT: Duration = Duration::from_millis(250);

/// Tells the window what share of the work is done, and says whether to go on.
pub type Report<'a> = &'a (dyn Fn(f32) -> bool + Sync);

/// Work under way. Dropping it cancels the work.
pub struct Task<T> {
    shared: Arc<Shared>,
    result: Receiver<T>,
    started: Instant,
}

#[derive(Default)]
struct Shared {
    done_bits: AtomicU32,
    is_cancelled: AtomicBool,
}

impl<T: Send + 'static> Task<T> {
    /// The window is redrawn when the work ends. Once its [`Report`] says to stop, `work` should give up.
    pub fn start(ctx: &Context, work: impl FnOnce(Report<'_>) -> Option<T> + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let task = Self { shared: Arc::default(), result, started: Instant::now() };
        let (ctx, shared) = (ctx.clone(), task.shared.clone());
        std::thread::spawn(move || {
            let report = |done: f32| {
                shared.done_bits.store(done.to_bits(), Relaxed);
                !shared.is_cancelled.load(Relaxed)
            };
            if let Some(result) = work(&report) {
                _ = sender.send(result);
            }
            drop(sender);
            ctx.request_repaint();
        });
        task
    }

    /// Gives the result once. It is ready with nothing where the work gave up.
    pub fn poll(&self) -> Poll<Option<T>> {
        self.wait(Duration::ZERO)
    }

    fn wait(&self, at_most: Duration) -> Poll<Option<T>> {
        match self.result.recv_timeout(at_most) {
            Err(RecvTimeoutError::Timeout) => Poll::Pending,
            result => Poll::Ready(result.ok()),
        }
    }

    /// A row with a progress bar and a button labelled "Cancel". Says whether that was clicked.
    #[must_use]
    pub fn show(&self, ui: &mut Ui, doing: &str) -> bool {
        ui.ctx().request_repaint_after(REFRESH);
        show_bar(ui, doing, f32::from_bits(self.shared.done_bits.load(Relaxed)))
    }
}

/// The same row, for work that is no task.
#[must_use]
pub fn show_bar(ui: &mut Ui, doing: &str, done: f32) -> bool {
    let row = |ui: &mut Ui| {
        caption(ui, doing);
        from_right(ui, |ui| {
            let is_cancelled = ui.add(Button::secondary("Cancel")).clicked();
            let bar = ui.add(ProgressBar::new(done).desired_height(8.0).fill(Theme::of(ui.ctx()).accent));
            let value = Some(f64::from(done * 100.0).floor());
            bar.widget_info(|| WidgetInfo { value, ..WidgetInfo::labeled(WidgetType::ProgressIndicator, true, doing) });
            is_cancelled
        })
    };
    ui.horizontal(row).inner
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.shared.is_cancelled.store(true, Relaxed);
    }
}

/// Work that holds the window's attention until it is done.
pub(super) struct ModalTask<T> {
    doing: &'static str,
    task: Task<T>,
}

impl<T: Send + 'static> ModalTask<T> {
    pub fn start(ctx: &Context, doing: &'static str, work: impl FnOnce(Report<'_>) -> T + Send + 'static) -> Self {
        Self { doing, task: Task::start(ctx, move |report| Some(work(report))) }
    }

    /// A bar in a dialog, until it is ready. It is ready with nothing where the user cancelled.
    pub fn show(&self, ctx: &Context, margin: f32) -> Poll<Option<T>> {
        if let ready @ Poll::Ready(_) = self.task.poll() {
            return ready;
        }
        let frame = Frame::popup(&ctx.global_style()).inner_margin(margin);
        let dialog = Modal::new(Id::new("modal task")).frame(frame).show(ctx, |ui| {
            ui.set_width(420.0);
            self.task.show(ui, self.doing)
        });
        if dialog.inner { Poll::Ready(None) } else { Poll::Pending }
    }
}

/// The answer to a question that keeps changing, as when a slider is dragged. The last answer stands until the next.
pub struct Latest<Question, T> {
    answer: Option<T>,
    task: Option<Task<T>>,
    /// What the task is for or, with no task, what was last answered or cancelled.
    begun: Option<Question>,
    /// A newer question, and since when it has waited.
    waiting: Option<(Question, Instant)>,
    was_cancelled: bool,
}

impl<Question, T> Default for Latest<Question, T> {
    fn default() -> Self {
        Self { answer: None, task: None, begun: None, waiting: None, was_cancelled: false }
    }
}

impl<Question: PartialEq, T: Send + 'static> Latest<Question, T> {
    /// Call it in every frame. `prepare` is called only where new work begins. Says whether the answer changed.
    pub fn follow<Work>(&mut self, ctx: &Context, question: Question, prepare: impl FnOnce() -> Work) -> bool
    where
        Work: FnOnce(Report<'_>) -> Option<T> + Send + 'static,
    {
        let has_changed = self.collect(Duration::ZERO);
        let waiting = self.waiting.take().filter(|(waiting, _)| *waiting == question);
        if self.begun.as_ref() == Some(&question) {
            return has_changed;
        }
        // Were the work begun anew for every change, a drag would never be answered.
        let since = waiting.map_or_else(Instant::now, |(_, since)| since);
        if self.task.is_some() && since.elapsed() < MOMENT {
            self.waiting = Some((question, since));
            ctx.request_repaint_after(MOMENT);
            return has_changed;
        }
        (self.begun, self.task, self.was_cancelled) = (Some(question), Some(Task::start(ctx, prepare())), false);
        self.collect(BRIEF_WAIT) || has_changed
    }

    pub fn answer(&self) -> Option<&T> {
        self.answer.as_ref()
    }

    /// Shows a bar where the work is slow, and a way to begin again where it was cancelled. Says whether it did.
    pub fn show_progress(&mut self, ui: &mut Ui, doing: &str) -> bool {
        match &self.task {
            Some(task) if task.started.elapsed() < MOMENT => {
                ui.ctx().request_repaint_after(REFRESH);
                return false;
            }
            Some(task) if task.show(ui, doing) => (self.task, self.answer, self.was_cancelled) = (None, None, true),
            Some(_) => {}
            None if !self.was_cancelled => return false,
            None if ui.add(Button::secondary("Work it out again")).clicked() => self.begun = None,
            None => {}
        }
        true
    }

    fn collect(&mut self, at_most: Duration) -> bool {
        let Some(Poll::Ready(answer)) = self.task.as_ref().map(|task| task.wait(at_most)) else { return false };
        (self.task, self.answer) = (None, answer);
        true
    }
}
