//! Plain copies that leave the records. Each goes into a new folder, so it never replaces anything.

use std::io;
use std::path::{Component, Path, PathBuf};

use jiff::civil::Date;

use crate::EXPORT_WARNING;
use crate::client::Client;
use crate::error::{RecordError, at, refused};
use crate::record::VisitRecord;
use crate::report::{ReportDocument, ReportKind};
use crate::spreadsheet::{csv, exposures_csv, scores_csv};
use crate::storage::private;
use crate::vault::NewClinician;

/// In letters, so that the name stays within 255 bytes in any script.
const LONGEST_NAME: usize = 40;

#[derive(Debug)]
pub struct ExportedFolder {
    pub path: PathBuf,
    /// What is damaged, and so is not whole in the copy.
    pub problems: Vec<String>,
}

/// One report as PDF and HTML and, unless it is the client's summary, its data.
pub fn export_report(
    client: &Client,
    kind: &ReportKind,
    parent: &Path,
    today: Date,
) -> Result<ExportedFolder, RecordError> {
    let (records, mut problems) = readable_visits(client);
    let all: Vec<_> = records.iter().collect();
    let (suffix, with_data) = match kind {
        ReportKind::Visit(record) => {
            problems = record.warning().into_iter().collect();
            (format!("visit-{}-{}", record.heading.visit, record.heading.began.date()), Some(vec![&**record]))
        }
        ReportKind::Course => (format!("course-{today}"), Some(all)),
        ReportKind::Summary => (format!("summary-{today}"), None),
    };
    export(client, parent, &suffix, problems, |folder, _| {
        write_report(folder, "report", &ReportDocument::of(client, kind, today))?;
        with_data.map_or(Ok(()), |records| write_data(folder, client, &records))
    })
}

/// All that stands of a client: the plan, every visit with its replays and report, and the reports of the course.
pub fn export_client(client: &Client, parent: &Path, today: Date) -> Result<ExportedFolder, RecordError> {
    let (records, problems) = readable_visits(client);
    let visits: Vec<_> = records.iter().collect();
    export(client, parent, &today.to_string(), problems, |folder, problems| {
        let mut stored = client.clone();
        stored.erased_visits.clear();
        private::write(&folder.join(Client::FILE), &stored.to_json())?;
        write_report(folder, "course", &ReportDocument::of(client, &ReportKind::Course, today))?;
        write_report(folder, "summary", &ReportDocument::of(client, &ReportKind::Summary, today))?;
        write_data(folder, client, &visits)?;
        private::write(&folder.join("scores.csv"), scores_csv(&client.pseudonym, &client.course).as_bytes())?;
        for record in &visits {
            let copy = new_folder(folder, &format!("visit-{}", record.heading.visit))?;
            private::write(&copy.join(VisitRecord::FILE), record.to_export().as_bytes())?;
            write_report(&copy, "report", &ReportDocument::of_visit(&client.pseudonym, record, &visits))?;
            write_data(&copy, client, &[record])?;
            for name in record.recorded_rounds().into_iter().map(VisitRecord::round_name) {
                let (bytes, is_whole) = record.folder.read_stream(&name)?;
                problems.extend((!is_whole).then(|| RecordError::Damaged(record.folder.file(&name)).to_string()));
                private::write(&copy.join(name), &bytes)?;
            }
        }
        for attachment in client.attachments() {
            match attachment {
                Ok((name, bytes)) => {
                    let parts = Path::new(&name).components().filter(|part| matches!(part, Component::Normal(_)));
                    let path = folder.join("other-files").join(parts.collect::<PathBuf>());
                    private::create_folders(private::parent(&path))?;
                    private::write(&path, &bytes)?;
                }
                Err(error) => problems.push(error.to_string()),
            }
        }
        Ok(())
    })
}

/// A page to print, in a new folder. Gives the file's path.
pub fn export_recovery_key(clinician: &NewClinician, parent: &Path, today: Date) -> Result<PathBuf, RecordError> {
    let pdf = ReportDocument::of_recovery_key(clinician.name(), &clinician.grouped_recovery_key(), today).to_pdf()?;
    private::create_folders(parent)?;
    let path = new_folder(parent, &format!("mien-recovery-key-{today}"))?.join("recovery-key.pdf");
    private::write(&path, &pdf).map(|()| path)
}

fn readable_visits(client: &Client) -> (Vec<VisitRecord>, Vec<String>) {
    let (mut records, mut problems) = (Vec::new(), Vec::new());
    for visit in client.visits() {
        problems.extend(visit.as_ref().map_or_else(|error| Some(error.to_string()), VisitRecord::warning));
        records.extend(visit);
    }
    (records, problems)
}

/// A copy that fails half way is removed.
fn export(
    client: &Client,
    parent: &Path,
    suffix: &str,
    mut problems: Vec<String>,
    fill: impl FnOnce(&Path, &mut Vec<String>) -> Result<(), RecordError>,
) -> Result<ExportedFolder, RecordError> {
    refuse_unsafe_place(client, parent)?;
    private::create_folders(parent)?;
    let words = client.pseudonym.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("-").chars().take(LONGEST_NAME).collect();
    let path = new_folder(parent, &format!("mien-{}-{suffix}", if name.is_empty() { "client" } else { &name }))?;
    let filled = fill(&path, &mut problems).and_then(|()| {
        let about = [format!("From Mien's records of {}.", client.pseudonym), EXPORT_WARNING.to_owned()];
        private::write(&path.join("README.txt"), ([&about[..], &problems].concat().join("\n") + "\n").as_bytes())
    });
    filled.inspect_err(|_| _ = std::fs::remove_dir_all(&path))?;
    Ok(ExportedFolder { path, problems })
}

fn refuse_unsafe_place(client: &Client, parent: &Path) -> Result<(), RecordError> {
    let absolute = std::path::absolute(parent).map_err(at(parent))?;
    let existing = absolute.ancestors().find_map(|folder| folder.canonicalize().ok()).unwrap_or_default();
    let is_within = |folder: PathBuf| folder.canonicalize().is_ok_and(|folder| existing.starts_with(folder));
    let place = if existing.ancestors().any(|folder| folder.join("mien.json").is_file()) {
        "a project, and projects get shared"
    } else if is_within(client.root.data_folder().to_owned()) {
        "Mien's own data folder"
    } else {
        return Ok(());
    };
    refused(format!("{} is inside {place}. Choose another folder.", parent.display()))
}

/// Adds "-2", "-3" and so on until the name is free.
fn new_folder(parent: &Path, name: &str) -> Result<PathBuf, RecordError> {
    let (mut path, mut count) = (parent.join(name), 1);
    loop {
        match private::create_folder(&path) {
            Err(RecordError::Disk(_, error)) if error.kind() == io::ErrorKind::AlreadyExists => count += 1,
            created => return created.map(|()| path),
        }
        path = parent.join(format!("{name}-{count}"));
    }
}

fn write_report(folder: &Path, name: &str, report: &ReportDocument) -> Result<(), RecordError> {
    private::write(&folder.join(format!("{name}.html")), report.to_html().as_bytes())?;
    private::write(&folder.join(format!("{name}.pdf")), &report.to_pdf()?)
}

fn write_data(folder: &Path, client: &Client, records: &[&VisitRecord]) -> Result<(), RecordError> {
    private::write(&folder.join("data.csv"), csv(&client.pseudonym, records).as_bytes())?;
    private::write(&folder.join("exposures.csv"), exposures_csv(&client.pseudonym, records).as_bytes())
}
