use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};

use egui::{Context, Ui};
use mien_editor::ProjectEditor;
use mien_json::diagnostic::capitalised;
use mien_program::files::output::{OutputFault, OutputGuard, OutputKind};
use mien_replay::recording::{EXTENSION, is_recording};
use mien_widgets::controls::{Button, MessageLevel, banner, hint};

use super::{DialogResult, buttons, line};
use crate::window::platform::{FileDialogs, PathKind};
use crate::window::shared::task::BackgroundTask;
use crate::window::shared::ui_helpers::title;

/// A cancel sooner than this means that the desktop has no file dialog, since no user is that fast.
const TOO_FAST: Duration = Duration::from_millis(600);

/// Asks for a path by the system's dialog, and takes a typed one too.
pub struct PathDialog {
    wanted: PathKind,
    /// The file dialog's result, and how long it took. `None` once it has closed.
    dialog: Option<BackgroundTask<(Option<PathBuf>, Duration)>>,
    typed: String,
    is_new: bool,
}

impl PathDialog {
    pub fn new(ctx: &Context, wanted: PathKind, dialogs: Arc<dyn FileDialogs>) -> Self {
        let dialog = BackgroundTask::start(ctx, move |_| {
            let opened = Instant::now();
            Some((dialogs.pick(wanted), opened.elapsed()))
        });
        Self { wanted, dialog: Some(dialog), typed: String::new(), is_new: true }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: Option<&ProjectEditor>) -> Option<DialogResult> {
        if let Some(Poll::Ready(answer)) = self.dialog.as_ref().map(BackgroundTask::poll) {
            match answer {
                Some((Some(picked), _)) => {
                    // The file dialog confirmed overwriting only for the name without the added extension.
                    let path = self.completed(picked.clone());
                    if path == picked || !path.is_file() {
                        return Some(DialogResult::Picked(self.wanted, path));
                    }
                    (self.dialog, self.typed) = (None, path.display().to_string());
                }
                Some((None, took)) if took > TOO_FAST && self.typed.is_empty() => return Some(DialogResult::Dismissed),
                _ => self.dialog = None,
            }
        }
        title(ui, self.wanted.title());
        hint(
            ui,
            if self.dialog.is_some() {
                "Choose it in the file dialog, or type its path."
            } else {
                "No file dialog is open, so type its path."
            },
        );
        let is_entered = line(ui, "Path", &mut self.typed, &mut self.is_new);
        let path = self.completed(typed_path(&self.typed));
        let is_blank = self.typed.trim().is_empty();
        let guard =
            editor.filter(|_| self.wanted == PathKind::NewRecording && !is_blank).map(ProjectEditor::output_guard);
        let breach = guard.as_ref().and_then(|guard| refusal_of(guard, &path, OutputKind::Recording));
        let refusal = breach.as_deref().or(is_blank.then_some("Type a path first."));
        let replaces = guard.is_some() && breach.is_none() && path.is_file();
        if let Some(message) = &breach {
            banner(ui, MessageLevel::Error, message, &[]);
        } else if replaces {
            banner(ui, MessageLevel::Warning, "There is a recording of that name. Replace it, or type another.", &[]);
        }
        let verb = match self.wanted {
            _ if replaces => "Replace",
            PathKind::EmptyFolder => "Create",
            PathKind::NewRecording | PathKind::FolderForFiles | PathKind::FolderForRecords => "Save",
            _ => "Open",
        };
        match buttons(ui, [Button::primary(verb).disabled(refusal), Button::secondary("Cancel")]) {
            Some(1) => Some(DialogResult::Dismissed),
            clicked => (refusal.is_none() && (is_entered && !replaces || clicked.is_some()))
                .then_some(DialogResult::Picked(self.wanted, path)),
        }
    }

    fn completed(&self, path: PathBuf) -> PathBuf {
        let lacks_extension = self.wanted == PathKind::NewRecording && !is_recording(&path);
        if lacks_extension { path.with_added_extension(EXTENSION) } else { path }
    }
}

/// The path field for a file that a dialog writes. The path is typed, or picked in the system's file dialog.
pub struct OutputPathField {
    /// What a relative path starts from.
    folder: PathBuf,
    pub guard: OutputGuard,
    pub typed: String,
    is_new: bool,
    dialogs: Arc<dyn FileDialogs>,
    browsing: Option<BackgroundTask<PathBuf>>,
}

impl OutputPathField {
    pub fn new(editor: &ProjectEditor, file_name: &str, dialogs: Arc<dyn FileDialogs>) -> Self {
        // A recording has no folder of its own.
        let folder = Some(editor.location().root.clone()).filter(|root| root.is_dir());
        let folder = folder.or_else(std::env::home_dir).unwrap_or_default();
        let (typed, guard) = (folder.join(file_name).display().to_string(), editor.output_guard());
        Self { typed, guard, folder, is_new: true, dialogs, browsing: None }
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(typed_path(&self.typed))
    }

    pub fn browse(&mut self, ctx: &Context, wanted: PathKind) {
        let dialogs = self.dialogs.clone();
        self.browsing = Some(BackgroundTask::start(ctx, move |_| dialogs.pick(wanted)));
    }

    /// Returns whether the path was entered or picked. The dialog has asked about replacing a file already.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let mut is_picked = false;
        if let Some(Poll::Ready(picked)) = self.browsing.as_ref().map(BackgroundTask::poll) {
            (self.browsing, is_picked) = (None, picked.is_some());
            picked.into_iter().for_each(|path| self.typed = path.display().to_string());
        }
        line(ui, "Path", &mut self.typed, &mut self.is_new) || is_picked
    }
}

/// Why an output may not go to this path, as shown under the path field.
pub fn refusal_of(guard: &OutputGuard, path: &Path, kind: OutputKind) -> Option<String> {
    let error = guard.check(path, kind).err()?;
    Some(match &error.fault {
        OutputFault::Folder => "Type a file's name.".to_owned(),
        OutputFault::Io(_) => format!("{error} Choose another path."),
        fault => format!("{}. Choose another path.", capitalised(&fault.to_string())),
    })
}

/// Accepts a path as pasted from a shell or a file manager: in quotes, or starting with `~`.
fn typed_path(typed: &str) -> PathBuf {
    let typed = typed.trim().trim_matches(['"', '\'']);
    typed.strip_prefix("~/").zip(std::env::home_dir()).map_or_else(|| typed.into(), |(rest, home)| home.join(rest))
}
