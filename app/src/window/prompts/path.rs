use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use egui::{Context, Ui};
use mien_widgets::controls::{Button, hint};

use super::{Answer, buttons, line, title};
use crate::window::{Dialogs, Wanted};

/// A desktop with no file dialog answers as if the user had cancelled, only faster than anyone could.
const TOO_FAST: Duration = Duration::from_millis(600);

/// Asks for a path by the system's dialog, and takes a typed one too.
pub struct PathPrompt {
    wanted: Wanted,
    /// What the dialog answered, and how long it took. Missing once it has.
    dialog: Option<Receiver<(Option<PathBuf>, Duration)>>,
    typed: String,
    is_new: bool,
}

impl PathPrompt {
    pub fn new(ctx: &Context, wanted: Wanted, dialogs: Arc<dyn Dialogs>) -> Self {
        let ((sender, dialog), ctx) = (mpsc::channel(), ctx.clone());
        std::thread::spawn(move || {
            let opened = Instant::now();
            sender.send((dialogs.pick(wanted), opened.elapsed())).ok();
            ctx.request_repaint();
        });
        Self { wanted, dialog: Some(dialog), typed: String::new(), is_new: true }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        match self.dialog.as_ref().and_then(|dialog| dialog.try_recv().ok()) {
            Some((Some(path), _)) => return Some(Answer::Picked(self.wanted, path)),
            Some((None, took)) if took > TOO_FAST && self.typed.is_empty() => return Some(Answer::Dismissed),
            Some(_) => self.dialog = None,
            None => {}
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
        let refusal = self.typed.trim().is_empty().then_some("Type a path first.");
        let verb = match self.wanted {
            Wanted::EmptyFolder => "Create",
            Wanted::NewRecording | Wanted::FolderForFiles | Wanted::FolderForRecords => "Save",
            _ => "Open",
        };
        match buttons(ui, [Button::primary(verb).disabled(refusal), Button::secondary("Cancel")]) {
            Some(1) => Some(Answer::Dismissed),
            clicked => (refusal.is_none() && (is_entered || clicked.is_some()))
                .then(|| Answer::Picked(self.wanted, typed_path(&self.typed))),
        }
    }
}

/// Takes a path as a shell or a file manager would give it: in quotes, or from `~`.
pub(super) fn typed_path(typed: &str) -> PathBuf {
    let typed = typed.trim().trim_matches(['"', '\'']);
    typed.strip_prefix("~/").zip(std::env::home_dir()).map_or_else(|| typed.into(), |(rest, home)| home.join(rest))
}
