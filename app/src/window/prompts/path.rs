use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};

use egui::{Context, Ui};
use mien_model::unstable::diagnostic::capitalised;
use mien_model::unstable::output::{OutputFault, OutputGuard, OutputKind};
use mien_model::unstable::recording::{EXTENSION, is_recording};
use mien_widgets::controls::{Button, Severity, banner, hint};

use super::{Answer, buttons, line};
use crate::editor::Editor;
use crate::window::pieces::title;
use crate::window::task::Task;
use crate::window::{Dialogs, Wanted};

/// A desktop with no file dialog answers as if the user had cancelled, only faster than anyone could.
const TOO_FAST: Duration = Duration::from_millis(600);

/// Asks for a path by the system's dialog, and takes a typed one too.
pub struct PathPrompt {
    wanted: Wanted,
    /// What the dialog answered, and how long it took. Missing once it has.
    dialog: Option<Task<(Option<PathBuf>, Duration)>>,
    typed: String,
    is_new: bool,
}

impl PathPrompt {
    pub fn new(ctx: &Context, wanted: Wanted, dialogs: Arc<dyn Dialogs>) -> Self {
        let dialog = Task::start(ctx, move |_| {
            let opened = Instant::now();
            Some((dialogs.pick(wanted), opened.elapsed()))
        });
        Self { wanted, dialog: Some(dialog), typed: String::new(), is_new: true }
    }

    pub fn show(&mut self, ui: &mut Ui, editor: Option<&Editor>) -> Option<Answer> {
        if let Some(Poll::Ready(answer)) = self.dialog.as_ref().map(Task::poll) {
            match answer {
                Some((Some(picked), _)) => {
                    // The dialog has asked only about the name as it was given.
                    let path = self.completed(picked.clone());
                    if path == picked || !path.is_file() {
                        return Some(Answer::Picked(self.wanted, path));
                    }
                    (self.dialog, self.typed) = (None, path.display().to_string());
                }
                Some((None, took)) if took > TOO_FAST && self.typed.is_empty() => return Some(Answer::Dismissed),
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
        let guard = editor.filter(|_| self.wanted == Wanted::NewRecording && !is_blank).map(Editor::output_guard);
        let breach = guard.as_ref().and_then(|guard| refusal_of(guard, &path, OutputKind::Recording));
        let refusal = breach.as_deref().or(is_blank.then_some("Type a path first."));
        let replaces = guard.is_some() && breach.is_none() && path.is_file();
        if let Some(message) = &breach {
            banner(ui, Severity::Error, message, &[]);
        } else if replaces {
            banner(ui, Severity::Warning, "There is a recording of that name. Replace it, or type another.", &[]);
        }
        let verb = match self.wanted {
            _ if replaces => "Replace",
            Wanted::EmptyFolder => "Create",
            Wanted::NewRecording | Wanted::FolderForFiles | Wanted::FolderForRecords => "Save",
            _ => "Open",
        };
        match buttons(ui, [Button::primary(verb).disabled(refusal), Button::secondary("Cancel")]) {
            Some(1) => Some(Answer::Dismissed),
            clicked => (refusal.is_none() && (is_entered && !replaces || clicked.is_some()))
                .then_some(Answer::Picked(self.wanted, path)),
        }
    }

    fn completed(&self, path: PathBuf) -> PathBuf {
        let lacks_extension = self.wanted == Wanted::NewRecording && !is_recording(&path);
        if lacks_extension { path.with_added_extension(EXTENSION) } else { path }
    }
}

/// The file that a prompt is to write. Its path is typed, or picked in the system's dialog.
pub struct Destination {
    /// What a relative path starts from.
    folder: PathBuf,
    pub guard: OutputGuard,
    pub typed: String,
    is_new: bool,
    dialogs: Arc<dyn Dialogs>,
    browsing: Option<Task<PathBuf>>,
}

impl Destination {
    pub fn new(editor: &Editor, file_name: &str, dialogs: Arc<dyn Dialogs>) -> Self {
        // A recording has no folder of its own.
        let folder = Some(editor.location().root.clone()).filter(|root| root.is_dir());
        let folder = folder.or_else(std::env::home_dir).unwrap_or_default();
        let (typed, guard) = (folder.join(file_name).display().to_string(), editor.output_guard());
        Self { typed, guard, folder, is_new: true, dialogs, browsing: None }
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(typed_path(&self.typed))
    }

    pub fn browse(&mut self, ctx: &Context, wanted: Wanted) {
        let dialogs = self.dialogs.clone();
        self.browsing = Some(Task::start(ctx, move |_| dialogs.pick(wanted)));
    }

    /// Says whether the path was entered or picked. The dialog has asked about replacing a file already.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let mut is_picked = false;
        if let Some(Poll::Ready(picked)) = self.browsing.as_ref().map(Task::poll) {
            (self.browsing, is_picked) = (None, picked.is_some());
            picked.into_iter().for_each(|path| self.typed = path.display().to_string());
        }
        line(ui, "Path", &mut self.typed, &mut self.is_new) || is_picked
    }
}

/// Why an output may not go to this path, as a prompt says it beneath the path.
pub fn refusal_of(guard: &OutputGuard, path: &Path, kind: OutputKind) -> Option<String> {
    let error = guard.check(path, kind).err()?;
    Some(match &error.fault {
        OutputFault::Folder => "Type a file's name.".to_owned(),
        OutputFault::Io(_) => format!("{error} Choose another path."),
        fault => format!("{}. Choose another path.", capitalised(&fault.to_string())),
    })
}

/// Takes a path as a shell or a file manager would give it: in quotes, or from `~`.
fn typed_path(typed: &str) -> PathBuf {
    let typed = typed.trim().trim_matches(['"', '\'']);
    typed.strip_prefix("~/").zip(std::env::home_dir()).map_or_else(|| typed.into(), |(rest, home)| home.join(rest))
}
