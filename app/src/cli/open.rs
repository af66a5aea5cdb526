//! `mien [PATH]`, `mien --attach PROCESS_ID` and `mien therapy [PROJECT]`.

use std::env;
use std::path::{Path, PathBuf};

use mien_json::diagnostic::nearest;
use mien_program::files::project::Location;
use mien_replay::link::{Listing, games_folder};
use mien_replay::recording::is_recording;

use super::failure::Failure;
use crate::window::Opening;

const DISPLAY_VARIABLES: [&str; 3] = ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"];

pub fn execute(path: Option<PathBuf>, opening: Opening, commands: &clap::Command) -> Result<(), Failure> {
    if let Some(path) = path.as_ref().filter(|path| !(is_recording(path) && path.is_file())) {
        Location::of(path)
            .map_err(|error| Failure::Input(format!("{error}{}", command_hint(path, commands).unwrap_or_default())))?;
    }
    open_window(path, opening)
}

pub fn attach(process: u32) -> Result<(), Failure> {
    let listed = games_folder().map(|folder| Listing::all(&folder)).unwrap_or_default();
    let (games, others): (Vec<_>, Vec<_>) = listed.into_iter().partition(|game| game.process == process);
    if games.is_empty() {
        let others: Vec<_> = others.iter().map(|game| format!("{} (process {})", game.name, game.process)).collect();
        let remedy = match others.is_empty() {
            true => "Start the game, and have it call Game::listen in Rust or mien_game_listen in C.".to_owned(),
            false => format!("These are: {}.", others.join(", ")),
        };
        return Err(Failure::Input(format!("No game is listening in process {process}. {remedy}")));
    }
    open_window(None, Opening::Attached(games))
}

fn open_window(path: Option<PathBuf>, opening: Opening) -> Result<(), Failure> {
    if !has_display() {
        return Err(Failure::input(
            "There is no display to open a window on: DISPLAY and WAYLAND_DISPLAY are not set. Start Mien on a \
             desktop, or simulate in the terminal with `mien run PROJECT`. `mien --help` lists the other commands.",
        ));
    }
    crate::window::run(path, opening).map_err(Failure::Input)
}

/// A mistyped command arrives here as a path.
fn command_hint(path: &Path, commands: &clap::Command) -> Option<String> {
    let (command, likeness) = nearest(path.to_str()?, commands.get_subcommands().map(clap::Command::get_name))?;
    (likeness >= 0.6).then(|| format!(" Or did you mean `mien {command}`?"))
}

fn has_display() -> bool {
    let is_set = |name: &&str| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || DISPLAY_VARIABLES.iter().any(is_set)
}
