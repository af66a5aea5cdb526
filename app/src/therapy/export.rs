//! Reports on disk, and copies that leave the records' folder. The copies are as private as the records.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{Client, Record, RecordError, at, csv, private, report};

const REPORT: &str = "report.html";
const DATA: &str = "data.csv";

/// Writes the report and the data beside the record, and gives the report's path.
pub fn write_report(client: &Client, record: &Record) -> Result<PathBuf, RecordError> {
    let visits = client.visits();
    write_into(&record.folder, client, record, &visits.iter().flatten().collect::<Vec<_>>())
}

fn write_into(folder: &Path, client: &Client, record: &Record, visits: &[&Record]) -> Result<PathBuf, RecordError> {
    private::write(&folder.join(DATA), csv(&client.pseudonym, &[record]).as_bytes())?;
    private::write(&folder.join(REPORT), report(&client.pseudonym, record, visits).as_bytes())?;
    Ok(folder.join(REPORT))
}

/// Puts one visit's report and data in a new folder within `parent`, and gives that.
pub fn export_report(client: &Client, record: &Record, parent: &Path) -> Result<PathBuf, RecordError> {
    let (folder, visits) = (new_folder(client, parent, "mien-report")?, client.visits());
    write_into(&folder, client, record, &visits.iter().flatten().collect::<Vec<_>>()).map(|_| folder)
}

/// Copies all that is kept of a client to a new folder within `parent`, with fresh reports and one table of it all.
pub fn export_client(client: &Client, parent: &Path) -> Result<PathBuf, RecordError> {
    let (folder, visits) = (new_folder(client, parent, "mien-client")?, client.visits());
    let visits: Vec<_> = visits.iter().flatten().collect();
    copy_within(client.folder(), &folder)?;
    for record in &visits {
        write_into(&folder.join(record.folder.file_name().unwrap_or_default()), client, record, &visits)?;
    }
    private::write(&folder.join(DATA), csv(&client.pseudonym, &visits).as_bytes()).map(|()| folder)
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

fn copy_within(from: &Path, to: &Path) -> Result<(), RecordError> {
    for entry in fs::read_dir(from).map_err(at(from))? {
        let entry = entry.map_err(at(from))?;
        let (source, copy) = (entry.path(), to.join(entry.file_name()));
        if entry.file_type().map_err(at(&source))?.is_dir() {
            private::create_folder(&copy)?;
            copy_within(&source, &copy)?;
        } else if !entry.file_name().to_string_lossy().starts_with('.') {
            let (mut source, mut out) =
                (File::open(&source).map_err(at(&source))?, private::create(&copy).map_err(at(&copy))?);
            io::copy(&mut source, &mut out).and_then(|_| out.sync_all()).map_err(at(&copy))?;
        }
    }
    Ok(())
}
