//! Reading and copying records, off the window's thread.

use std::path::PathBuf;

use egui::Context;
use jiff::civil::Date;
use mien_therapy::report::{ReportDocument, ReportKind};
use mien_therapy::{
    Client, Clients, EXPORT_WARNING, NewClinician, RecordError, VisitRecord, VisitStart, back_up, export_client,
    export_recovery_key, export_report,
};

use super::report_view::ReportView;
use crate::window::shared::task::ModalTask;

const READING: &str = "Reading the visit";

pub type RecordsTask = ModalTask<Result<RecordsOutcome, RecordError>>;

pub enum RecordsOutcome {
    Begin(Client, VisitStart),
    Resume(Client, Box<VisitRecord>, VisitStart),
    Report(Box<ReportView>),
    Saved { words: String, folder: PathBuf, problems: Vec<String> },
}

/// What waits for the user to pick a folder.
pub enum PendingCopy {
    Export(Box<Client>, Option<ReportKind>),
    Backup(Clients),
    RecoveryKey(NewClinician),
}

pub fn resume(ctx: &Context, client: Client, record: VisitRecord) -> RecordsTask {
    RecordsTask::start(ctx, READING, move |_| {
        VisitStart::like(&record).map(|start| RecordsOutcome::Resume(client, Box::new(record), start))
    })
}

pub fn repeat(ctx: &Context, client: Client, record: VisitRecord, is_varied: bool) -> RecordsTask {
    RecordsTask::start(ctx, READING, move |_| {
        Ok(RecordsOutcome::Begin(client, VisitStart { is_varied, ..VisitStart::like(&record)? }))
    })
}

pub fn report(ctx: &Context, client: Client, kind: ReportKind, today: Date) -> RecordsTask {
    RecordsTask::start(ctx, "Writing the report", move |_| {
        let report = ReportDocument::of(&client, &kind, today);
        Ok(RecordsOutcome::Report(Box::new(ReportView { pages: report.pages(), title: report.title, client, kind })))
    })
}

pub fn copy(ctx: &Context, pending: PendingCopy, folder: PathBuf, today: Date) -> RecordsTask {
    RecordsTask::start(ctx, "Making the copy", move |_| {
        let (words, folder, problems) = match pending {
            PendingCopy::Export(client, kind) => {
                let copy = match kind {
                    Some(kind) => export_report(&client, &kind, &folder, today)?,
                    None => export_client(&client, &folder, today)?,
                };
                (format!("The copy is in {}. {EXPORT_WARNING}", copy.path.display()), copy.path, copy.problems)
            }
            PendingCopy::Backup(clients) => {
                let file = back_up(&clients, &folder, today)?;
                let words = format!(
                    "The backup is {}. It opens with today's passphrase, or your recovery key.",
                    file.display()
                );
                // Whatever is damaged here is damaged in the backup too.
                (
                    words,
                    folder,
                    clients.all().into_iter().filter_map(|client| Some(client.err()?.to_string())).collect(),
                )
            }
            PendingCopy::RecoveryKey(clinician) => {
                let file = export_recovery_key(&clinician, &folder, today)?;
                let words = format!("The page is {}. Print it, and then delete the file.", file.display());
                (words, file.parent().unwrap_or(&folder).to_owned(), Vec::new())
            }
        };
        Ok(RecordsOutcome::Saved { words, folder, problems })
    })
}
