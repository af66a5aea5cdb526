//! Reading and copying records, off the window's thread.

use std::path::PathBuf;
use std::task::Poll;

use egui::Context;

use super::parts;
use crate::therapy::{Client, Record, RecordError, Start, export_client, export_report};
use crate::window::task::{Report, Task};

const READING: &str = "Reading the visit";

pub struct Work {
    doing: &'static str,
    task: Task<Result<Done, RecordError>>,
}

pub enum Done {
    Begin(Client, Start),
    Resume(Client, Box<Record>, Start),
    Exported(PathBuf),
    Cancelled,
}

impl Work {
    fn start(
        ctx: &Context,
        doing: &'static str,
        work: impl FnOnce(Report<'_>) -> Result<Done, RecordError> + Send + 'static,
    ) -> Self {
        Self { doing, task: Task::start(ctx, move |report| Some(work(report))) }
    }

    pub fn resume(ctx: &Context, client: Client, record: Record) -> Self {
        Self::start(ctx, READING, move |report| {
            Start::like(&record, report).map(|start| Done::Resume(client, Box::new(record), start))
        })
    }

    pub fn repeat(ctx: &Context, client: Client, record: Record, is_varied: bool) -> Self {
        Self::start(ctx, READING, move |report| {
            Ok(Done::Begin(client, Start { is_varied, ..Start::like(&record, report)? }))
        })
    }

    /// With no record, it is all of the client's.
    pub fn export(ctx: &Context, client: Client, record: Option<Record>, folder: PathBuf) -> Self {
        Self::start(ctx, "Making the copy", move |_| match record {
            Some(record) => export_report(&client, &record, &folder).map(Done::Exported),
            None => export_client(&client, &folder).map(Done::Exported),
        })
    }

    pub fn show(&self, ctx: &Context) -> Option<Result<Done, RecordError>> {
        if let Poll::Ready(result) = self.task.poll() {
            return Some(result.unwrap_or(Ok(Done::Cancelled)));
        }
        parts::modal(ctx, "work on records", |ui| self.task.show(ui, self.doing)).inner.then_some(Ok(Done::Cancelled))
    }
}
