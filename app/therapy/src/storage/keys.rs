//! Clinicians and their keys, in the age format.
//!
//! A passphrase opens a clinician's ML-KEM768-X25519 identity, which is also their recovery key. The identity opens the key of each
//! of their clients. So a client can be handed to a clinician who is not there.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use age::secrecy::zeroize::Zeroizing;
use age::secrecy::{ExposeSecret, SecretString};
use age::{pq, scrypt};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::cipher::{ClientKey, random_bytes};
use super::folder::RecordFolder;
use super::root::Root;
use super::version::{FORMAT, versioned};
use super::{private, spare};
use crate::error::{RecordError, refused};

const PROFILE: &str = "clinician.json";
const IDENTITY: &str = "identity.age";
const ID_BYTES: usize = 16;
const RECOVERY_PREFIX: &str = "AGE-SECRET-KEY-";
/// A damaged file must not ask for more than 1 GB of memory.
const MAX_WORK_FACTOR: u8 = 20;

/// What is known of a clinician while their records are locked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clinician {
    format: u64,
    pub name: String,
    /// Whether format 1's clients become theirs. That is so for a computer's first clinician.
    pub(crate) adopts_plain_records: bool,
    /// Their public key.
    recipient: String,
    /// It names their folder, and is the start of their public key's hash.
    #[serde(skip)]
    id: String,
}

/// An unlocked clinician.
#[derive(Clone)]
pub struct Keyring {
    pub clinician: Clinician,
    identity: Arc<pq::Identity>,
}

#[derive(Deserialize)]
struct StoredIdentity {
    name: String,
    identity: String,
}

#[derive(Deserialize)]
struct StoredKey {
    client: String,
    key: String,
}

impl Clinician {
    pub(crate) fn all(root: &Root) -> Vec<Self> {
        let read = |folder: PathBuf| {
            let (path, id) = (folder.join(PROFILE), private::name_of(&folder).to_owned());
            (id.len() == 2 * ID_BYTES && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(())?;
            let open = |bytes: &[u8]| {
                let stored: Self = versioned(&path, bytes)?;
                if id_of(&stored.recipient) == id { Ok(stored) } else { Err(RecordError::Damaged(path.clone())) }
            };
            let stored = spare::read(root, &path, open).unwrap_or_else(|error| {
                // They can still unlock, which brings the name back, unless the format is newer.
                let format = if let RecordError::Newer(_, format) = error { format } else { FORMAT };
                let name = format!("Unknown {}", &id[id.len() - 4..]);
                Self { format, name, adopts_plain_records: false, recipient: String::new(), id: String::new() }
            });
            Some(Self { id, ..stored })
        };
        let mut all: Vec<_> = private::entries(&root.clinicians()).into_iter().filter_map(read).collect();
        all.sort_by_key(|clinician| clinician.name.to_lowercase());
        all
    }

    pub fn is(&self, other: &Self) -> bool {
        self.id == other.id
    }

    fn folder(&self, root: &Root) -> PathBuf {
        root.clinicians().join(&self.id)
    }

    pub(crate) fn key_file(&self, client_folder: &Path) -> PathBuf {
        client_folder.join(format!("key-{}.age", self.id))
    }

    fn write_profile(&self, folder: &Path) -> Result<(), RecordError> {
        spare::write(&folder.join(PROFILE), format!("{:#}\n", json!(self)).as_bytes())
    }

    fn write_key(&self, client_folder: &Path, stored_key: &[u8]) -> Result<(), RecordError> {
        let recipient: pq::Recipient = self.recipient.parse().or_else(|_| {
            refused(format!(
                "The files of {} are damaged. They are repaired when that clinician next unlocks.",
                self.name
            ))
        })?;
        spare::write(&self.key_file(client_folder), &encrypt(&recipient, stored_key)?)
    }
}

impl Keyring {
    pub fn generate(name: &str) -> Self {
        Self::new(name, pq::Identity::generate())
    }

    fn new(name: &str, identity: pq::Identity) -> Self {
        let recipient = identity.to_public().to_string();
        let clinician = Clinician {
            format: FORMAT,
            name: name.to_owned(),
            adopts_plain_records: false,
            id: id_of(&recipient),
            recipient,
        };
        Self { clinician, identity: Arc::new(identity) }
    }

    pub fn is_recovery_key(secret: &str) -> bool {
        without_spaces(secret).starts_with(RECOVERY_PREFIX)
    }

    /// `secret` is the passphrase of the identity file that `path` holds as `bytes`, or a recovery key, which has no name.
    pub fn open(path: &Path, bytes: &[u8], secret: &str) -> Result<Self, RecordError> {
        if Self::is_recovery_key(secret) {
            return Ok(Self::new("", without_spaces(secret).parse().map_err(|_| RecordError::WrongRecoveryKey)?));
        }
        let mut passphrase = scrypt::Identity::new(SecretString::from(secret));
        passphrase.set_max_work_factor(MAX_WORK_FACTOR);
        let plain = Zeroizing::new(age::decrypt(&passphrase, bytes).map_err(|error| match error {
            age::DecryptError::DecryptionFailed => RecordError::WrongPassphrase,
            _ => RecordError::Damaged(path.to_owned()),
        })?);
        let StoredIdentity { name, identity } = versioned(path, &plain)?;
        Ok(Self::new(&name, Zeroizing::new(identity).parse().map_err(|_| RecordError::Damaged(path.to_owned()))?))
    }

    pub fn unlock(root: &Root, clinician: &Clinician, secret: &str) -> Result<Self, RecordError> {
        let folder = clinician.folder(root);
        let path = folder.join(IDENTITY);
        if clinician.format > FORMAT {
            return Err(RecordError::Newer(folder, clinician.format));
        }
        let open = |bytes: &[u8]| match Self::open(&path, bytes, secret)? {
            keyring if keyring.clinician.is(clinician) => Ok(keyring),
            _ if Self::is_recovery_key(secret) => Err(RecordError::WrongRecoveryKey),
            _ => Err(RecordError::WrongPassphrase),
        };
        let opened = if Self::is_recovery_key(secret) { open(&[]) } else { spare::read(root, &path, open) }?;
        let mut clinician = clinician.clone();
        if !opened.clinician.name.is_empty() && opened.clinician.name != clinician.name {
            root.warn(format!("{} was damaged or changed. It is repaired.", folder.join(PROFILE).display()));
            clinician = Clinician { adopts_plain_records: clinician.adopts_plain_records, ..opened.clinician.clone() };
            clinician.write_profile(&folder)?;
        }
        Ok(Self { clinician: Clinician { recipient: opened.clinician.recipient.clone(), ..clinician }, ..opened })
    }

    pub fn identity(&self) -> &pq::Identity {
        &self.identity
    }

    pub fn recovery_key(&self) -> String {
        self.identity().to_string().expose_secret().to_owned()
    }

    pub fn identity_file(&self, root: &Root) -> PathBuf {
        self.clinician.folder(root).join(IDENTITY)
    }

    /// The content of the identity file. It takes 2^`work_factor` rounds of scrypt.
    pub fn protect(&self, passphrase: &str, work_factor: u8) -> Result<Vec<u8>, RecordError> {
        let mut recipient = scrypt::Recipient::new(SecretString::from(passphrase));
        recipient.set_work_factor(work_factor);
        let stored = json!({"format": FORMAT, "name": self.clinician.name, "identity": self.recovery_key()});
        encrypt(&recipient, Zeroizing::new(stored.to_string()).as_bytes())
    }

    /// Makes the clinician's folder, in one step. Hold the root's lock.
    pub fn install(&mut self, root: &Root, identity_file: &[u8]) -> Result<(), RecordError> {
        self.clinician.adopts_plain_records = Clinician::all(root).is_empty();
        let draft = private::draft_folder(&root.clinicians())?;
        let folder = draft.path().join("clinician");
        private::create_folder(&folder)?;
        self.clinician.write_profile(&folder)?;
        spare::write(&folder.join(IDENTITY), identity_file)?;
        private::rename(&folder, &self.clinician.folder(root))
    }

    /// Makes a client's folder, with a new key.
    pub fn create_client_folder(&self, path: PathBuf) -> Result<RecordFolder, RecordError> {
        let key = Zeroizing::new(random_bytes::<32>());
        let stored =
            json!({"format": FORMAT, "client": private::name_of(&path), "key": BASE64_STANDARD.encode(&key[..])});
        private::create_folder(&path)?;
        self.clinician.write_key(&path, Zeroizing::new(stored.to_string()).as_bytes())?;
        Ok(RecordFolder::new(path, ClientKey::new(&key[..])))
    }

    pub fn open_client_folder(&self, root: &Root, path: PathBuf) -> Result<RecordFolder, RecordError> {
        let (key, _) = self.read_key(root, &path)?;
        Ok(RecordFolder::new(path, Some(key)))
    }

    /// The other clinician gets the key before this one loses it, so a crash leaves the client with both.
    pub fn hand_over(&self, root: &Root, client_folder: &Path, to: &Clinician) -> Result<(), RecordError> {
        to.write_key(client_folder, &self.read_key(root, client_folder)?.1)?;
        spare::both(&self.clinician.key_file(client_folder))
            .iter()
            .rev()
            .try_for_each(|path| private::remove_file(path))
    }

    /// Also gives the key file's decrypted content.
    fn read_key(&self, root: &Root, client_folder: &Path) -> Result<(ClientKey, Zeroizing<Vec<u8>>), RecordError> {
        let path = self.clinician.key_file(client_folder);
        let damaged = || RecordError::Damaged(path.clone());
        spare::read(root, &path, |bytes| {
            let plain = Zeroizing::new(age::decrypt(self.identity(), bytes).map_err(|_| damaged())?);
            let StoredKey { client, key } = versioned(&path, &plain)?;
            let key = Zeroizing::new(BASE64_STANDARD.decode(Zeroizing::new(key).as_bytes()).map_err(|_| damaged())?);
            let key = ClientKey::new(&key).filter(|_| client == private::name_of(client_folder));
            Ok((key.ok_or_else(damaged)?, plain))
        })
    }
}

impl fmt::Debug for Keyring {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Keyring of {}", self.clinician.name)
    }
}

fn id_of(recipient: &str) -> String {
    Sha256::digest(recipient)[..ID_BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn encrypt(recipient: &impl age::Recipient, plain: &[u8]) -> Result<Vec<u8>, RecordError> {
    age::encrypt(recipient, plain).or_else(|error| refused(format!("A key cannot be encrypted: {error}")))
}

/// A recovery key is typed from paper, in any case and any grouping.
fn without_spaces(secret: &str) -> String {
    secret.split_whitespace().collect::<String>().to_uppercase()
}
