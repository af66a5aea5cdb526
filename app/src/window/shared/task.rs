//! Long work on a thread of its own, behind a progress bar. The window never waits for it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::task::Poll;
use std::time::{Duration, Instant};

use egui::{Context, Frame, Id, Modal, ProgressBar, Ui, WidgetInfo, WidgetType};
use mien_base::progress::Progress;
use mien_widgets::Theme;
use mien_widgets::controls::{Button, caption};

use super::ui_helpers::from_right;

/// How often a progress bar is drawn again.
const REFRESH: Duration = Duration::from_millis(100);
/// How long a frame waits for new work, so that a quick result shows in the same frame.
const BRIEF_WAIT: Duration = Duration::from_millis(2);
/// Work that takes less than this shows no progress bar. Outdated work is cancelled once its successor has waited this
/// long.
const MOMENT: Duration = Duration::from_millis(250);

/// Work under way. Dropping it cancels the work.
pub struct BackgroundTask<T> {
    shared: Arc<TaskStatus>,
    result: Receiver<T>,
    started: Instant,
}

#[derive(Default)]
struct TaskStatus {
    done_bits: AtomicU32,
    is_cancelled: AtomicBool,
}

impl<T: Send + 'static> BackgroundTask<T> {
    /// Starts `work` on a new thread, and repaints when it ends. `work` should stop once its progress callback returns
    /// false.
    pub fn start(ctx: &Context, work: impl FnOnce(Progress<'_>) -> Option<T> + Send + 'static) -> Self {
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

    /// Returns the result once. `Ready(None)` means that the work gave up.
    pub fn poll(&self) -> Poll<Option<T>> {
        self.wait(Duration::ZERO)
    }

    fn wait(&self, at_most: Duration) -> Poll<Option<T>> {
        match self.result.recv_timeout(at_most) {
            Err(RecvTimeoutError::Timeout) => Poll::Pending,
            result => Poll::Ready(result.ok()),
        }
    }

    /// A row with a progress bar and a button labelled "Cancel". Returns whether that was clicked.
    #[must_use]
    pub fn show(&self, ui: &mut Ui, doing: &str) -> bool {
        ui.ctx().request_repaint_after(REFRESH);
        show_bar(ui, doing, f32::from_bits(self.shared.done_bits.load(Relaxed)))
    }
}

/// A progress row like that of [`BackgroundTask::show`], for work that runs elsewhere.
#[must_use]
pub fn show_bar(ui: &mut Ui, doing: &str, done: f32) -> bool {
    let row = |ui: &mut Ui| {
        caption(ui, doing);
        from_right(ui, |ui| {
            let is_cancelled = ui.add(Button::secondary("Cancel")).clicked();
            // Left to itself, it has a least width that covers the caption in a narrow panel.
            let bar = ProgressBar::new(done).desired_width(ui.available_width()).desired_height(8.0);
            let bar = ui.add(bar.fill(Theme::of(ui.ctx()).accent));
            let value = Some(f64::from(done * 100.0).floor());
            bar.widget_info(|| WidgetInfo { value, ..WidgetInfo::labeled(WidgetType::ProgressIndicator, true, doing) });
            is_cancelled
        })
    };
    ui.horizontal(row).inner
}

impl<T> Drop for BackgroundTask<T> {
    fn drop(&mut self) {
        self.shared.is_cancelled.store(true, Relaxed);
    }
}

/// Runs work that simulates many seeds in a pool of its own. In the shared one, the live simulation would wait for whole
/// seeds to finish.
pub fn in_own_pool<T: Send>(work: impl FnOnce() -> Option<T> + Send) -> Option<T> {
    rayon::ThreadPoolBuilder::new().build().ok()?.install(work)
}

/// A task behind a modal progress dialog.
pub(crate) struct ModalTask<T> {
    doing: &'static str,
    task: BackgroundTask<T>,
}

impl<T: Send + 'static> ModalTask<T> {
    pub fn start(ctx: &Context, doing: &'static str, work: impl FnOnce(Progress<'_>) -> T + Send + 'static) -> Self {
        Self { doing, task: BackgroundTask::start(ctx, move |report| Some(work(report))) }
    }

    /// Shows the dialog until the task is ready. `Ready(None)` means that the user cancelled.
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

/// Recomputes a result in the background whenever its input changes, as during a drag. The last result is kept until
/// the next is ready.
pub struct LatestTask<Question, T> {
    answer: Option<T>,
    task: Option<BackgroundTask<T>>,
    /// The input of the running task or, with none, of the last one to finish or be cancelled.
    begun: Option<Question>,
    /// A newer input, and since when it has waited.
    waiting: Option<(Question, Instant)>,
    was_cancelled: bool,
}

impl<Question, T> Default for LatestTask<Question, T> {
    fn default() -> Self {
        Self { answer: None, task: None, begun: None, waiting: None, was_cancelled: false }
    }
}

impl<Question: PartialEq, T: Send + 'static> LatestTask<Question, T> {
    /// Call this in every frame. `prepare` is called only when new work starts. Returns whether the result changed.
    pub fn follow<Work>(&mut self, ctx: &Context, question: Question, prepare: impl FnOnce() -> Work) -> bool
    where
        Work: FnOnce(Progress<'_>) -> Option<T> + Send + 'static,
    {
        let has_changed = self.collect(Duration::ZERO);
        let waiting = self.waiting.take().filter(|(waiting, _)| *waiting == question);
        if self.begun.as_ref() == Some(&question) {
            return has_changed;
        }
        // Restarting on every change would mean that no result ever arrives during a drag.
        let since = waiting.map_or_else(Instant::now, |(_, since)| since);
        if self.task.is_some() && since.elapsed() < MOMENT {
            self.waiting = Some((question, since));
            ctx.request_repaint_after(MOMENT);
            return has_changed;
        }
        (self.begun, self.task, self.was_cancelled) =
            (Some(question), Some(BackgroundTask::start(ctx, prepare())), false);
        self.collect(BRIEF_WAIT) || has_changed
    }

    pub fn answer(&self) -> Option<&T> {
        self.answer.as_ref()
    }

    /// Shows a progress bar for slow work, or a retry button after a cancel. Returns whether it showed either.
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
