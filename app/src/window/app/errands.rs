//! Opening and saving recordings, and reaching a game, off the window's thread.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Context;
use mien_model::unstable::ids::Name;
use mien_model::unstable::link::{Connection, Greeting, Listing};
use mien_model::unstable::project::{Project, write_atomically};
use mien_model::unstable::recording::{Recorder, Recording};
use mien_model::unstable::runner::View;

use crate::window::task::ModalTask;

pub type Errand = ModalTask<Result<Done, String>>;

pub enum Done {
    Opened(PathBuf, Arc<Recording>),
    Saved(PathBuf),
    Attached(Connection, Box<Greeting>),
}

pub fn open_recording(ctx: &Context, path: PathBuf) -> Errand {
    Errand::start(ctx, "Reading the recording", move |report| {
        let recording = Recording::open(&path, report).map_err(|error| format!("{} {error}", path.display()))?;
        Ok(Done::Opened(path.canonicalize().unwrap_or(path), Arc::new(recording)))
    })
}

/// Saves the branch that is shown, whole. `character` is whom it opens on.
pub fn save_recording(ctx: &Context, view: &View, character: Option<Name>, path: PathBuf) -> Errand {
    let (script, note) =
        (view.script.clone(), view.hit.as_ref().map(|hit| format!("At tick {}, {}", hit.tick, hit.text)));
    Errand::start(ctx, "Saving the recording", move |report| {
        Recorder::of_script(Vec::new(), &script, |tick| report(script.share_before(tick)))
            .and_then(|(recorder, last)| recorder.finish(&last, character, note))
            .and_then(|bytes| write_atomically(&path, &bytes))
            .map_err(|error| {
                format!("Cannot save the recording to {}: {error}. Choose another place.", path.display())
            })?;
        Ok(Done::Saved(path))
    })
}

pub fn attach(ctx: &Context, game: Listing) -> Errand {
    Errand::start(ctx, "Waiting for the game's next frame", move |report| {
        let (connection, greeting) =
            Connection::open(&game, || report(0.0)).map_err(|why| format!("Cannot attach to {}. {why}", game.name))?;
        Ok(Done::Attached(connection, Box::new(greeting)))
    })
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
