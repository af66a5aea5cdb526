use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Unit;
use jiff::civil::DateTime;
use mien_program::defs::Exposure;
use mien_program::files::project::read_limited;
use serde::{Deserialize, Serialize};

use crate::{FORMAT, Heading, Journal, Record, RecordError, Scale, Values, at, private, purge, versioned};

const FILE: &str = "client.json";
const LONGEST_PSEUDONYM: usize = 60;

/// The folder that holds every client. Their own folders are numbered, so no pseudonym is ever part of a path.
#[derive(Clone, Debug)]
pub struct Clients(PathBuf);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Client {
    format: u64,
    pub pseudonym: String,
    /// For visits from now on. Each record keeps its own.
    #[serde(default)]
    pub scale: Scale,
    /// By scene.
    #[serde(default)]
    pub plans: BTreeMap<String, Plan>,
    #[serde(skip)]
    folder: PathBuf,
}

/// What is a client's own in one scene.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    /// With none, the scene's levels hold.
    pub levels: Option<Vec<Level>>,
    /// A limit that was lifted is kept as the hardest number there is.
    pub ceiling: Values,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub name: String,
    pub about: String,
    pub values: Values,
}

impl Clients {
    pub fn within(data_folder: &Path) -> Self {
        Self(data_folder.join("clients"))
    }

    pub fn all(&self) -> Vec<Result<Client, RecordError>> {
        let folders = private::numbered(&self.0, "client").into_iter().map(|(_, folder)| folder);
        // A crash can leave a folder to which nothing was written.
        let is_used = |folder: &PathBuf| folder.join(FILE).exists() || !private::numbered(folder, "visit").is_empty();
        folders.filter(is_used).map(|folder| Client::read(&folder)).collect()
    }

    pub fn add(&self, pseudonym: &str) -> Result<Client, RecordError> {
        let pseudonym = self.vetted(pseudonym, None)?;
        let (_, folder) = private::next_folder(&self.0, "client")?;
        let client = Client { format: FORMAT, pseudonym, scale: Scale::default(), plans: BTreeMap::new(), folder };
        client.write().map(|()| client)
    }

    pub fn rename(&self, client: &mut Client, pseudonym: &str) -> Result<(), RecordError> {
        let pseudonym = self.vetted(pseudonym, Some(client))?;
        Record::remove_reports(&client.folder)?;
        client.change(|client| client.pseudonym = pseudonym)
    }

    fn vetted(&self, typed: &str, whose: Option<&Client>) -> Result<String, RecordError> {
        let pseudonym = typed.split_whitespace().collect::<Vec<_>>().join(" ");
        let has_it = |other: &Client| {
            other.pseudonym.to_lowercase() == pseudonym.to_lowercase()
                && whose.is_none_or(|client| client.folder != other.folder)
        };
        Err(RecordError::Refused(match pseudonym.chars().count() {
            0 => "Type a pseudonym first, such as P-014.".to_owned(),
            length if length > LONGEST_PSEUDONYM => {
                format!("A pseudonym has at most {LONGEST_PSEUDONYM} letters. Choose a shorter one.")
            }
            _ if self.all().iter().flatten().any(has_it) => {
                format!("There is already a client called “{pseudonym}”. Choose another pseudonym.")
            }
            _ => return Ok(pseudonym),
        }))
    }

    /// Clears the disk of what was taken back but is still there, after a crash or from the first release.
    pub fn purge(&self) -> Result<(), RecordError> {
        private::clean(&self.0, |_| false)?;
        self.all().iter().flatten().try_for_each(|client| purge::client(&client.folder))
    }

    /// Each client's latest visit, where that was never finished and no window has it open.
    pub fn interrupted(&self) -> Vec<(Client, Record)> {
        let latest = |client: Client| {
            let record = Record::read(&private::numbered(&client.folder, "visit").pop()?.1).ok()?;
            (!record.is_finished() && Journal::open(&record.folder).is_ok()).then_some((client, record))
        };
        self.all().into_iter().flatten().filter_map(latest).collect()
    }
}

impl Client {
    fn read(folder: &Path) -> Result<Self, RecordError> {
        let path = folder.join(FILE);
        Ok(Self { folder: folder.to_owned(), ..versioned(&path, &read_limited(&path).map_err(at(&path))?)? })
    }

    fn write(&self) -> Result<(), RecordError> {
        private::write(&self.folder.join(FILE), format!("{:#}\n", serde_json::json!(self)).as_bytes())
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Changes the client as they are on disk, which another window or a newer Mien may have written meanwhile.
    pub fn change(&mut self, change: impl FnOnce(&mut Self)) -> Result<(), RecordError> {
        let mut stored = Self::read(&self.folder)?;
        change(&mut stored);
        stored.write().map(|()| *self = stored)
    }

    /// Their own in this scene, or else the scene's.
    pub fn levels(&self, scene: &str, exposure: &Exposure) -> Vec<Level> {
        self.plans.get(scene).and_then(|plan| plan.levels.clone()).unwrap_or_else(|| {
            let levels = exposure.levels.iter();
            levels
                .map(|level| Level {
                    name: level.name.to_string(),
                    about: level.about.to_string(),
                    values: level.values.clone(),
                })
                .collect()
        })
    }

    /// A control with no limit of its own in this scene takes the strictest that its name has in any other. So a limit
    /// follows the client into a new scene, and raising it in one never raises it in another where it was set.
    pub fn ceiling(&self, scene: &str, exposure: &Exposure) -> Values {
        let limits = exposure.controls.iter().filter_map(|(_, name, control)| {
            let own = self.plans.get(scene).and_then(|plan| plan.ceiling.get(name).copied());
            let others = self.plans.values().filter_map(|plan| plan.ceiling.get(name).copied());
            let limit = own.or(others.reduce(if control.is_harder_high { f64::min } else { f64::max }))?;
            Some((name.clone(), control.within(limit, None))).filter(|(_, limit)| *limit != control.hardest())
        });
        limits.collect()
    }

    /// From the first to the last.
    pub fn visits(&self) -> Vec<Result<Record, RecordError>> {
        let folders = private::numbered(&self.folder, "visit");
        let read = |(_, folder): &(u32, PathBuf)| {
            let mut record = Record::read(folder)?;
            record.forget_visits(|visit| folders.iter().all(|(number, _)| *number != visit));
            Ok(record)
        };
        folders.iter().filter(|(_, folder)| folder.join(Record::FILE).exists()).map(read).collect()
    }

    /// Removes the client with every visit, replay and report.
    pub fn delete(&self) -> Result<(), RecordError> {
        let is_open = |(_, folder): &(u32, PathBuf)| matches!(Journal::open(folder), Err(RecordError::InUse));
        if private::numbered(&self.folder, "visit").iter().any(is_open) {
            return Err(RecordError::InUse);
        }
        private::remove_folder(&self.folder)
    }

    /// Removes a visit with its replays, and every mention of it in the others.
    pub fn delete_visit(&self, journal: &Journal) -> Result<(), RecordError> {
        Record::remove_reports(&self.folder)?;
        private::remove_folder(&journal.record().folder)?;
        purge::client(&self.folder)
    }

    pub fn begin_visit(&self, began: DateTime, scene: &str, title: &str) -> Result<Journal, RecordError> {
        let (visit, folder) = private::next_folder(&self.folder, "visit")?;
        let (began, scene, title) = (began.round(Unit::Second).unwrap_or(began), scene.to_owned(), title.to_owned());
        Journal::create(&folder, &Heading { format: FORMAT, visit, began, scene, title, scale: self.scale })
    }
}
