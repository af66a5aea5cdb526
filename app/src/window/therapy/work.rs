//! Reading and copying records, off the window's thread.

use std::path::PathBuf;

use egui::Context;
use mien_therapy::{Client, Record, RecordError, Start, export_client, export_report};

use crate::window::shared::task::ModalTask;

const READING: &str = "Reading the visit";

pub type Work = ModalTask<Result<Done, RecordError>>;

pub enum Done {
    Begin(Client, Start),
    Resume(Client, Box<Record>, Start),
    Exported(PathBuf),
}

pub fn resume(ctx: &Context, client: Client, record: Record) -> Work {
    Work::start(ctx, READING, move |report| {
        Start::like(&record, report).map(|start| Done::Resume(client, Box::new(record), start))
    })
}

pub fn repeat(ctx: &Context, client: Client, record: Record, is_varied: bool) -> Work {
    Work::start(ctx, READING, move |report| {
        Ok(Done::Begin(client, Start { is_varied, ..Start::like(&record, report)? }))
    })
}

/// With no record, it is all of the client's.
pub fn export(ctx: &Context, client: Client, record: Option<Record>, folder: PathBuf) -> Work {
    Work::start(ctx, "Making the copy", move |_| match record {
        Some(record) => export_report(&client, &record, &folder).map(Done::Exported),
        None => export_client(&client, &folder).map(Done::Exported),
    })
}
