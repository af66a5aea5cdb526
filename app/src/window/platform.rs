use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use directories::ProjectDirs;
use jiff::civil::DateTime;
use mien_model::unstable::foreign::{ExportFormat, IMPORT_EXTENSIONS};
use mien_model::unstable::recording::EXTENSION;
use mien_therapy::SceneHost;

use super::gamepad::{self, Gamepad};

/// All that the window needs of the machine that it runs on. Tests give it another.
#[derive(Clone)]
pub struct Platform {
    pub dialogs: Arc<dyn Dialogs>,
    /// Holds the preferences.
    pub config_folder: PathBuf,
    /// Holds the user's copies of the examples, and a therapist's records.
    pub data_folder: PathBuf,
    /// Where games that are listening say so.
    pub games_folder: PathBuf,
    /// Whether the simulation runs by the clock. If not, it runs by [`App::advance`](super::App::advance).
    pub has_clock: bool,
    /// The date and time in the room.
    pub now: fn() -> DateTime,
    pub gamepad: Arc<dyn Gamepad>,
}

/// What a file dialog asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Project,
    Asset,
    EmptyFolder,
    Table,
    Recording,
    NewRecording,
    /// For the files of a recording.
    FolderForFiles,
    /// For a copy of a report, or of a client's records.
    FolderForRecords,
    /// A diagram, a matrix or a chain to import.
    Diagram,
    /// Where to save an export.
    Export(ExportFormat),
    /// Where to save a character's motion.
    Motion,
}

pub trait Dialogs: Send + Sync {
    /// Waits for the user, so it is never called on the window's thread.
    fn pick(&self, wanted: Wanted) -> Option<PathBuf>;

    /// Hands a file to the program that the user has for its kind. It may wait too.
    fn open(&self, file: &Path) -> io::Result<()>;
}

struct NativeDialogs;

impl Platform {
    pub fn native() -> Self {
        let folders = ProjectDirs::from("", "", "Mien");
        let or_temporary =
            |folder: Option<&Path>| folder.map_or_else(|| std::env::temp_dir().join("mien"), PathBuf::from);
        Self {
            dialogs: Arc::new(NativeDialogs),
            config_folder: or_temporary(folders.as_ref().map(ProjectDirs::config_dir)),
            data_folder: or_temporary(folders.as_ref().map(ProjectDirs::data_dir)),
            games_folder: mien_model::unstable::link::games_folder().unwrap_or_default(),
            has_clock: true,
            now: || jiff::ZonedDateTime::now().datetime(),
            gamepad: gamepad::native(),
        }
    }

    /// What runs a simulation here. `wake` is called when there is a new view.
    pub(super) fn host(&self, wake: impl Fn() + Send + Sync + 'static) -> SceneHost {
        SceneHost { has_clock: self.has_clock, wake: Arc::new(wake) }
    }
}

impl Wanted {
    pub fn title(self) -> &'static str {
        match self {
            Self::Project => "Open a project",
            Self::Asset => "Open a file",
            Self::EmptyFolder => "Choose a folder for the new project",
            Self::Table => "Import a personality table",
            Self::Recording => "Open a recording",
            Self::NewRecording => "Save this run as a recording",
            Self::FolderForFiles => "Choose a folder for the recording's files",
            Self::FolderForRecords => "Choose a folder for the copy",
            Self::Diagram => "Import a Mermaid, PlantUML, DOT, SCXML, CSV or .tra file",
            Self::Motion => "Export motion as BVH",
            Self::Export(_) => "Export the machine",
        }
    }
}

impl Dialogs for NativeDialogs {
    fn open(&self, file: &Path) -> io::Result<()> {
        open::that(file)
    }

    fn pick(&self, wanted: Wanted) -> Option<PathBuf> {
        let dialog = rfd::FileDialog::new().set_title(wanted.title());
        match wanted {
            Wanted::Recording => dialog.add_filter("Mien recordings", &[EXTENSION]).pick_file(),
            Wanted::NewRecording => dialog.set_file_name(format!("run.{EXTENSION}")).save_file(),
            Wanted::Project | Wanted::EmptyFolder | Wanted::FolderForFiles | Wanted::FolderForRecords => {
                dialog.set_can_create_directories(true).pick_folder()
            }
            Wanted::Asset => dialog.add_filter("Mien files", &["json"]).pick_file(),
            Wanted::Diagram => dialog
                .add_filter("Diagrams, matrices and chains", &IMPORT_EXTENSIONS)
                .add_filter("All files", &["*"])
                .pick_file(),
            Wanted::Export(format) => {
                let name = format!("machine.{}", format.extension());
                dialog.add_filter(format.title(), &[format.extension()]).set_file_name(name).save_file()
            }
            Wanted::Motion => dialog.add_filter("BVH", &["bvh"]).set_file_name("motion.bvh").save_file(),
            Wanted::Table => {
                dialog.add_filter("Tables", &["csv", "tsv", "txt", "xlsx"]).add_filter("All files", &["*"]).pick_file()
            }
        }
    }
}
