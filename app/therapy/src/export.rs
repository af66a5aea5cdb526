//! Reports on disk, and copies that leave the records' folder. The copies are as private as the records.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use crate::{Client, Record, RecordError, at, csv, private, report};

/// Writes the report and the data beside the record, and gives the report's path.
pub fn write_report(client: &Client, record: &Record) -> Result<PathBuf, RecordError> {
    let visits = client.visits();
    write_into(&record.folder, client, record, &visits.iter().flatten().collect::<Vec<_>>())
}

fn write_into(folder: &Path, client: &Client, record: &Record, visits: &[&Record]) -> Result<PathBuf, RecordError> {
    private::write(&folder.join(Record::DATA), csv(&client.pseudonym, &[record]).as_bytes())?;
    private::write(&folder.join(Record::REPORT), report(&client.pseudonym, record, visits).as_bytes())?;
    Ok(folder.join(Record::REPORT))
}

/// Puts one visit's report and data in a new folder within `parent`, and gives that.
pub fn export_report(client: &Client, record: &Record, parent: &Path) -> Result<PathBuf, RecordError> {
    let (folder, visits) = (new_folder(client, parent, "mien-report")?, client.visits());
    write_into(&folder, client, record, &visits.iter().flatten().collect::<Vec<_>>()).map(|_| folder)
}

/// Writes all that stands of a client to a new folder within `parent`, with reports and one table of it all.
pub fn export_client(client: &Client, parent: &Path) -> Result<PathBuf, RecordError> {
    // A copy that silently lacks a visit would pass for a whole one.
    let visits = client.visits().into_iter().collect::<Result<Vec<_>, _>>()?;
    let (folder, visits) = (new_folder(client, parent, "mien-client")?, visits.iter().collect::<Vec<_>>());
    private::write(&folder.join("client.json"), format!("{:#}\n", serde_json::json!(client)).as_bytes())?;
    for record in &visits {
        let copy = folder.join(format!("visit-{}", record.heading.visit));
        private::create_folder(&copy)?;
        private::write(&copy.join(Record::FILE), record.to_export().as_bytes())?;
        for (round, _) in private::numbered(&record.folder, "round") {
            let source = record.round_file(round);
            let target = copy.join(source.file_name().unwrap_or_default());
            private::replace(&target, |file| io::copy(&mut File::open(&source)?, file))?;
        }
        write_into(&copy, client, record, &visits)?;
    }
    private::write(&folder.join(Record::DATA), csv(&client.pseudonym, &visits).as_bytes()).map(|()| folder)
}

fn new_folder(client: &Client, parent: &Path, prefix: &str) -> Result<PathBuf, RecordError> {
    let parent = parent.canonicalize().map_err(at(parent))?;
    let clients = client.folder().canonicalize().map_err(at(client.folder()))?;
    let place = if parent.ancestors().any(|folder| folder.join("mien.json").is_file()) {
        "a project, and projects get shared"
    } else if clients.parent().is_some_and(|clients| parent.starts_with(clients)) {
        "the records themselves"
    } else {
        return private::next_folder(&parent, prefix).map(|(_, folder)| folder);
    };
    Err(RecordError::Refused(format!("{} is inside {place}. Choose another folder.", parent.display())))
}
