//! Encrypts format 1's clients, one at a time. A kill at any moment leaves each whole in at least one of the two places.
//!
//! 1. The name of the encrypted folder is noted in the plain one.
//! 2. The encrypted folder is built aside, and renamed into place.
//! 3. It is read back and compared with the plain files. Only then are those removed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::client::{ATTACHMENT, Client};
use crate::clients::Clients;
use crate::error::{RecordError, at, refused};
use crate::journal::{self, STORED_REPORTS};
use crate::record::VisitRecord;
use crate::storage::{FileLock, Keyring, Lines, RecordFolder, Root, chunks, private, random_id};

/// In a plain folder, it holds the id of the encrypted one.
const TARGET_NOTE: &str = ".migrating-to";

/// One file of the encrypted folder.
struct MigratedFile {
    /// Its visit's number, and whether that is finished.
    visit: Option<(u32, bool)>,
    name: String,
    lines: Lines,
}

/// A client who cannot be migrated stays as they are, with a warning.
pub fn run(root: &Root, keyring: &Keyring) -> Result<(), RecordError> {
    if !root.plain_clients().exists() {
        return Ok(());
    }
    let _lock = root.lock()?;
    [root.plain_clients(), root.clients()].iter().try_for_each(|folder| private::clean(folder))?;
    for folder in plain_folders(root) {
        if let Err(error) = migrate(root, keyring, &folder) {
            root.warn(format!("{} is not encrypted yet. Mien tries again at each unlock. {error}", folder.display()));
        }
    }
    let unmigrated = plain_folders(root);
    for path in private::entries(&root.plain_clients()).into_iter().filter(|path| !unmigrated.contains(path)) {
        if !remove_if_empty(&path) && !private::name_of(&path).starts_with('.') {
            root.warn(format!(
                "{} is not a client of Mien's, and stays unencrypted. Move it or remove it.",
                path.display()
            ));
        }
    }
    // It fails, rightly, where anything is left in the folder.
    std::fs::remove_dir(root.plain_clients()).ok();
    Ok(())
}

/// Removes a folder that holds nothing but empty folders. Says whether it did.
fn remove_if_empty(folder: &Path) -> bool {
    let walk = walkdir::WalkDir::new(folder).follow_root_links(false).contents_first(true);
    walk.into_iter().all(|entry| entry.is_ok_and(|entry| std::fs::remove_dir(entry.path()).is_ok()))
}

/// Format 1's own, and the copies that someone made of them under any name, or in a folder beside them.
fn plain_folders(root: &Root) -> BTreeSet<PathBuf> {
    let mut folders = BTreeSet::from_iter(Clients { root: root.clone(), keyring: None }.folders());
    let mut walk = walkdir::WalkDir::new(root.plain_clients()).min_depth(1).into_iter();
    while let Some(entry) = walk.next() {
        let Some(folder) = entry.ok().filter(|entry| entry.file_type().is_dir()).map(walkdir::DirEntry::into_path)
        else {
            continue;
        };
        let has_record = |(_, visit): &(u32, PathBuf)| visit.join(VisitRecord::FILE).is_file();
        if private::is_leftover(&folder) || folders.contains(&folder) {
            walk.skip_current_dir();
        } else if folder.join(Client::FILE).is_file() || private::numbered(&folder, "visit").iter().any(has_record) {
            folders.insert(folder);
            walk.skip_current_dir();
        }
    }
    folders
}

/// The path within format 1's folder, unless it is one that format 1 gave.
fn name_of_copy(root: &Root, plain: &Path) -> Option<String> {
    let name = plain.strip_prefix(root.plain_clients()).ok()?.to_string_lossy().replace('\\', "/");
    name.strip_prefix("client-").is_none_or(|number| number.parse::<u32>().is_err()).then_some(name)
}

fn migrate(root: &Root, keyring: &Keyring, plain: &Path) -> Result<(), RecordError> {
    let visit_locks = FileLock::of_visits(plain)?;
    let (client, files) = read_plain(root, plain)?;
    let is_whole = |id: &str| holds(root, keyring, id, &client, &files);
    let noted = std::fs::read_to_string(plain.join(TARGET_NOTE)).ok();
    if !noted.is_some_and(|id| is_whole(&id)) {
        let id = random_id();
        private::write(&plain.join(TARGET_NOTE), id.as_bytes())?;
        write_encrypted(root, keyring, &id, &client, &files)?;
        if !is_whole(&id) {
            private::remove_folder(&target(root, &id))?;
            return refused("Its encrypted copy did not read back as it was written. Check the disk.");
        }
    }
    // Windows cannot rename a folder that holds an open file.
    drop(visit_locks);
    private::remove_folder(plain)
}

fn target(root: &Root, id: &str) -> PathBuf {
    root.clients().join(format!("client-{id}"))
}

/// What is damaged, or is not Mien's, is kept byte for byte as an attachment.
fn read_plain(root: &Root, plain: &Path) -> Result<(Client, Vec<MigratedFile>), RecordError> {
    let folder = RecordFolder::new(plain.to_owned(), None);
    let (mut files, mut taken) = (Vec::new(), BTreeSet::from([plain.join(TARGET_NOTE)]));
    let client = match Client::read(root, folder.clone()) {
        Ok(mut client) => {
            taken.insert(folder.file(Client::FILE));
            if let Some(name) = name_of_copy(root, plain) {
                client.pseudonym = format!("{} ({name})", client.pseudonym);
                root.warn(format!(
                    "{} was copied or renamed by hand. That client is now called “{}”.",
                    plain.display(),
                    client.pseudonym
                ));
            }
            client
        }
        Err(RecordError::Damaged(path)) => {
            let pseudonym = format!("Recovered {}", folder.name());
            root.warn(format!("{} was damaged. That client is now called “{pseudonym}”.", path.display()));
            Client::new(root, folder, pseudonym)
        }
        Err(error) => return Err(error),
    };
    let (mut numbers, mut visit_folders) = (BTreeSet::new(), Vec::new());
    for visit in client.visits() {
        let record = match visit {
            // A visit's folder that someone copied by hand has the same number.
            Ok(record) if !numbers.insert(record.heading.visit) => continue,
            Ok(record) => record,
            Err(RecordError::Damaged(path)) => {
                root.warn(format!(
                    "{} was damaged. Its visit's files are kept as they were, and are in an export.",
                    path.display()
                ));
                continue;
            }
            Err(error) => return Err(error),
        };
        let visit = Some((record.heading.visit, record.is_finished()));
        visit_folders.push((record.folder.path().to_owned(), visit));
        // The plain lines begin with one heading, and an encrypted record with two.
        let mut lines = record.lines_for(&record.folder);
        lines.insert(0, lines[0].clone());
        files.push(MigratedFile { visit, name: VisitRecord::FILE.to_owned(), lines });
        for name in record.recorded_rounds().into_iter().map(VisitRecord::round_name) {
            taken.insert(record.folder.file(&name));
            files.push(MigratedFile { visit, lines: chunks(&record.folder.read_stream(&name)?.0), name });
        }
        taken.extend([VisitRecord::FILE].iter().chain(&STORED_REPORTS).map(|name| record.folder.file(name)));
    }
    let walk = walkdir::WalkDir::new(plain).follow_links(true).sort_by_file_name().into_iter();
    for (number, entry) in (1..).zip(walk.filter_entry(|entry| {
        !private::is_leftover(entry.path()) && entry.file_name() != ".lock" && !taken.contains(entry.path())
    })) {
        let entry = entry.map_err(|error| at(plain)(error.into()))?;
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(plain).unwrap_or(entry.path()).to_string_lossy().replace('\\', "/");
            let lines = [vec![Some(path.into_bytes())], chunks(&private::read(entry.path())?)].concat();
            // One that lay with a visit stays with it, so that erasing the visit erases it too.
            let visit =
                visit_folders.iter().find(|(folder, _)| entry.path().starts_with(folder)).and_then(|(_, visit)| *visit);
            files.push(MigratedFile { visit, name: format!("{ATTACHMENT}{number}"), lines });
        }
    }
    Ok((client, files))
}

impl MigratedFile {
    fn folder(&self, client: &RecordFolder, id: &str) -> RecordFolder {
        self.visit
            .map_or_else(|| client.clone(), |(number, _)| client.at(client.path().join(format!("visit-{number}-{id}"))))
    }
}

fn write_encrypted(
    root: &Root,
    keyring: &Keyring,
    id: &str,
    client: &Client,
    files: &[MigratedFile],
) -> Result<(), RecordError> {
    let (draft, target) = (private::draft_folder(&root.clients())?, target(root, id));
    let mut copy = client.clone();
    copy.folder = keyring.create_client_folder(draft.path().join(private::name_of(&target)))?;
    copy.write()?;
    for file in files {
        let folder = file.folder(&copy.folder, id);
        private::create_folders(folder.path())?;
        folder.write_lines(&file.name, &file.lines)?;
        file.visit.map_or(Ok(()), |(_, is_finished)| journal::mark(folder.path(), is_finished))?;
    }
    private::rename(copy.path(), &target)
}

/// Whether the encrypted folder, opened with the key on the disk, gives back all of the client.
fn holds(root: &Root, keyring: &Keyring, id: &str, client: &Client, files: &[MigratedFile]) -> bool {
    let stored = keyring.open_client_folder(root, target(root, id)).and_then(|folder| Client::read(root, folder));
    stored.is_ok_and(|stored| {
        let mut expected = client.clone();
        expected.folder = stored.folder.clone();
        let is_there = |file: &MigratedFile| {
            file.folder(&stored.folder, id).read_lines(&file.name).is_ok_and(|lines| lines == file.lines)
        };
        stored.to_json() == expected.to_json() && files.iter().all(is_there)
    })
}
