//! Opening and saving recordings, and reaching a game, off the window's thread.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::Poll;

use egui::{Context, Frame, Id, Modal};
use mien_model::unstable::ids::Name;
use mien_model::unstable::link::{Connection, Greeting, Listing};
use mien_model::unstable::project::{Project, write_atomically};
use mien_model::unstable::recording::{EXTENSION, Recorder, Recording, is_recording};
use mien_model::unstable::runner::View;
use mien_widgets::theme::space;

use crate::window::task::Task;

/// Work that holds the window's attention until it is done.
pub struct Errand {
    doing: &'static str,
    task: Task<Result<Done, String>>,
}

pub enum Done {
    Opened(PathBuf, Arc<Recording>),
    Saved(PathBuf),
    Attached(Connection, Box<Greeting>),
    Cancelled,
}

impl Errand {
    pub fn open(ctx: &Context, path: PathBuf) -> Self {
        let task = Task::start(ctx, move |report| {
            let opened = Recording::open(&path, report).map_err(|error| format!("{} {error}", path.display()));
            Some(opened.map(|recording| Done::Opened(path.canonicalize().unwrap_or(path), Arc::new(recording))))
        });
        Self { doing: "Reading the recording", task }
    }

    /// Saves the branch that is shown, whole. `character` is whom it opens on.
    pub fn save(ctx: &Context, view: &View, character: Option<Name>, path: PathBuf) -> Self {
        let path = if is_recording(&path) { path } else { path.with_added_extension(EXTENSION) };
        let (script, note) =
            (view.script.clone(), view.hit.as_ref().map(|hit| format!("At tick {}, {}", hit.tick, hit.text)));
        let task = Task::start(ctx, move |report| {
            let recorded = Recorder::of_script(Vec::new(), &script, |tick| report(script.share_before(tick)));
            let written = recorded
                .and_then(|(recorder, last)| recorder.finish(&last, character, note))
                .and_then(|bytes| write_atomically(&path, &bytes));
            Some(
                written
                    .map_err(|error| {
                        format!("Cannot save the recording to {}: {error}. Choose another place.", path.display())
                    })
                    .map(|()| Done::Saved(path)),
            )
        });
        Self { doing: "Saving the recording", task }
    }

    pub fn attach(ctx: &Context, game: Listing) -> Self {
        let task = Task::start(ctx, move |report| {
            let opened =
                Connection::open(&game, || report(0.0)).map_err(|why| format!("Cannot attach to {}. {why}", game.name));
            Some(opened.map(|(connection, greeting)| Done::Attached(connection, Box::new(greeting))))
        });
        Self { doing: "Waiting for the game's next frame", task }
    }

    pub fn show(&self, ctx: &Context) -> Option<Result<Done, String>> {
        if let Poll::Ready(result) = self.task.poll() {
            return Some(result.unwrap_or(Ok(Done::Cancelled)));
        }
        let modal = Modal::new(Id::new("errand")).frame(Frame::popup(&ctx.global_style()).inner_margin(space::L)).show(
            ctx,
            |ui| {
                ui.set_width(420.0);
                self.task.show(ui, self.doing)
            },
        );
        modal.inner.then_some(Ok(Done::Cancelled))
    }
}

/// Writes a recording's files into a folder that is new or empty.
pub fn save_files(project: &Project, folder: &Path) -> Result<(), String> {
    if folder.is_file() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(format!("{} is not empty. Choose a new or an empty folder.", folder.display()));
    }
    let written = project
        .documents()
        .try_for_each(|document| write_atomically(&folder.join(document.path()), &document.to_bytes()));
    written.map_err(|error| format!("Cannot write to {}: {error}. Choose another folder.", folder.display()))
}
