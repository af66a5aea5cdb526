//! A clinician's records as one encrypted file.
//!
//! Its first line is JSON, and holds the clinician's identity file, which their passphrase opens. The rest is an age file
//! for that identity, and holds a zip of their clients' folders as they lie on the disk.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::json;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::client::Client;
use crate::clients::{Clients, has_key};
use crate::error::{RecordError, at, refused};
use crate::storage::{Clinician, FORMAT, FileLock, Keyring, RecordFolder, Root, private, spare, versioned};

pub const BACKUP_EXTENSION: &str = "mienbackup";
/// The zip's entry that holds the clinician's name.
const NAME_ENTRY: &str = "clinician";
const LONGEST_HEADER: u64 = 4096;

/// How many clients a restore added, repaired or completed, and left as they were.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Restored {
    pub added: usize,
    pub repaired: usize,
    pub kept: usize,
}

#[derive(Deserialize)]
struct BackupHeader {
    identity: String,
}

/// Writes a new file in `parent`, and gives its path.
pub fn back_up(clients: &Clients, parent: &Path, today: Date) -> Result<PathBuf, RecordError> {
    let (keyring, _lock) = (clients.keyring()?, clients.root.lock()?);
    let identity_file = private::read(&keyring.identity_file(&clients.root))?;
    private::create_folders(parent)?;
    let names = (1..).map(|count| if count == 1 { format!("{today}") } else { format!("{today}-{count}") });
    let mut paths = names.map(|name| parent.join(format!("mien-backup-{name}.{BACKUP_EXTENSION}")));
    let path = paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
    let header = json!({"mien": "backup", "format": FORMAT, "identity": BASE64_STANDARD.encode(identity_file)});
    private::create(&path, |file| {
        writeln!(file, "{header}")?;
        write_archive(clients, keyring, file)
    })?;
    Ok(path)
}

fn write_archive(clients: &Clients, keyring: &Keyring, file: &File) -> io::Result<()> {
    let recipient = keyring.identity().to_public();
    let encryptor = age::Encryptor::with_recipients([&recipient as &dyn age::Recipient].into_iter());
    let mut encrypted = encryptor.map_err(io::Error::other)?.wrap_output(BufWriter::new(file))?;
    let (mut zip, options) = (ZipWriter::new_stream(&mut encrypted), SimpleFileOptions::default());
    let options = options.compression_method(CompressionMethod::Stored);
    zip.start_file(NAME_ENTRY, options)?;
    zip.write_all(keyring.clinician.name.as_bytes())?;
    for folder in clients.folders() {
        // Locks and drafts are hidden files.
        let walk = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| !private::name_of(entry.path()).starts_with('.')) {
            let entry = entry?;
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(private::parent(&folder)).map_err(io::Error::other)?;
                zip.start_file(name.to_string_lossy().replace('\\', "/"), options)?;
                io::copy(&mut File::open(entry.path())?, &mut zip)?;
            }
        }
    }
    zip.finish()?;
    encrypted.finish()?.flush()
}

/// Nothing that is here and whole is replaced, so an old backup takes nothing away.
pub fn restore(root: &Root, path: &Path, secret: &str) -> Result<(Keyring, Restored), RecordError> {
    let damaged = || {
        RecordError::Refused(format!("{} is not a backup of Mien's, or is damaged. Try another copy.", path.display()))
    };
    let (mut file, mut header) = (BufReader::new(File::open(path).map_err(at(path))?), Vec::new());
    (&mut file).take(LONGEST_HEADER).read_until(b'\n', &mut header).map_err(at(path))?;
    let in_backup = |error| if matches!(error, RecordError::Damaged(_)) { damaged() } else { error };
    let BackupHeader { identity } = versioned(path, &header).map_err(in_backup)?;
    let identity_file = BASE64_STANDARD.decode(identity).map_err(|_| damaged())?;
    let mut keyring = Keyring::open(path, &identity_file, secret).map_err(in_backup)?;
    let decryptor = age::Decryptor::new_buffered(file).map_err(|_| damaged())?;
    let decrypted =
        decryptor.decrypt([keyring.identity() as &dyn age::Identity].into_iter()).map_err(|error| match error {
            age::DecryptError::NoMatchingKeys if Keyring::is_recovery_key(secret) => RecordError::WrongRecoveryKey,
            _ => damaged(),
        })?;
    let mut zip = ZipArchive::new(decrypted).map_err(|_| damaged())?;

    let _lock = root.lock()?;
    let draft = private::draft_folder(&root.clients())?;
    let lost = unpack(&mut zip, draft.path())?;
    if lost > 0 {
        root.warn(format!("{} is damaged: {lost} of its files cannot be read. The rest are restored.", path.display()));
    }
    match Clinician::all(root).into_iter().find(|other| other.is(&keyring.clinician)) {
        Some(known) => {
            (keyring.clinician.name, keyring.clinician.adopts_plain_records) = (known.name, known.adopts_plain_records);
            if !spare::exists(&keyring.identity_file(root)) {
                spare::write(&keyring.identity_file(root), &identity_file)?;
            }
        }
        None => {
            if keyring.clinician.name.is_empty() {
                keyring.clinician.name =
                    std::fs::read_to_string(draft.path().join(NAME_ENTRY)).unwrap_or("Clinician".to_owned());
            }
            if Clinician::all(root).iter().any(|other| other.name == keyring.clinician.name) {
                root.warn(format!(
                    "Two clinicians here are now called “{}”. Each has their own clients.",
                    keyring.clinician.name
                ));
            }
            keyring.install(root, &identity_file)?;
        }
    }
    let (clients, mut restored) = (Clients { root: root.clone(), keyring: Some(keyring.clone()) }, Restored::default());
    for saved in private::entries(draft.path()).into_iter().filter(|path| path.is_dir()) {
        let here = root.clients().join(private::name_of(&saved));
        if !here.exists() {
            private::rename(&saved, &here)?;
            restored.added += 1;
        } else {
            let is_repaired = repair_client(&clients, &keyring, &saved, &here).unwrap_or_else(|error| {
                root.warn(error.to_string());
                false
            });
            *if is_repaired { &mut restored.repaired } else { &mut restored.kept } += 1;
        }
    }
    Ok((keyring, restored))
}

/// Gives how many files could not be read.
fn unpack(zip: &mut ZipArchive<impl Read + Seek>, folder: &Path) -> Result<usize, RecordError> {
    let mut lost = 0;
    for index in 0..zip.len() {
        let mut read = || {
            let (mut entry, mut bytes) = (zip.by_index(index).ok()?, Vec::new());
            entry.read_to_end(&mut bytes).ok()?;
            Some((folder.join(entry.enclosed_name()?), bytes))
        };
        match read() {
            Some((path, bytes)) => {
                private::create_folders(private::parent(&path)).and_then(|()| private::write(&path, &bytes))?
            }
            None => lost += 1,
        }
    }
    Ok(lost)
}

/// Fills in what is damaged or missing from the backup's copy. Says whether anything was.
fn repair_client(clients: &Clients, keyring: &Keyring, saved: &Path, here: &Path) -> Result<bool, RecordError> {
    let key_file = keyring.clinician.key_file(here);
    if has_key(here) && !spare::exists(&key_file) {
        return refused("A client in the backup has since been handed over, and stays with their new clinician.");
    }
    let (saved, mut is_repaired) = (clients.read(saved.to_owned())?, false);
    let client_file = saved.folder.at(here.to_owned()).file(Client::FILE);
    for path in [key_file, client_file] {
        if matches!(clients.read(here.to_owned()), Err(RecordError::Damaged(damaged)) if damaged == path) {
            spare::write(&path, &private::read(&saved.path().join(private::name_of(&path)))?)?;
            is_repaired = true;
        }
    }
    let client = clients.read(here.to_owned())?;
    let is_wanted = |visit: &RecordFolder| client.erased_visits.iter().all(|erased| erased != visit.name());
    for saved_visit in saved.visit_folders().into_iter().filter(is_wanted) {
        let visit = client.folder.at(here.join(saved_visit.name()));
        if visit.path().exists() {
            let _lock = FileLock::of_visit(visit.path())?;
            for name in saved_visit.file_names() {
                is_repaired |= repair_file(&saved_visit, &visit, &name)?;
            }
        } else {
            private::rename(saved_visit.path(), visit.path())?;
            is_repaired = true;
        }
    }
    Ok(is_repaired)
}

/// Line by line, so that what was added or taken back since the backup stays so.
fn repair_file(saved: &RecordFolder, here: &RecordFolder, name: &str) -> Result<bool, RecordError> {
    let before = match here.read_lines(name) {
        Err(RecordError::Damaged(_)) => Vec::new(),
        lines => lines?,
    };
    let (saved, is_all_lost) = (saved.read_lines(name)?, before.iter().all(Option::is_none));
    let mut lines = before.clone();
    lines.iter_mut().zip(&saved).filter(|(line, _)| line.is_none()).for_each(|(line, saved)| line.clone_from(saved));
    if is_all_lost || saved.starts_with(&lines) {
        lines = saved;
    }
    if lines == before { Ok(false) } else { here.write_lines(name, &lines).map(|()| true) }
}
