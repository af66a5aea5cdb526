//! Starting Mien's editor.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use godot::prelude::*;
use mien_replay::link::{Listing, games_folder};

use crate::engine::Unbound;

/// What this Godot project's games are called in Mien's editor.
pub fn game_name() -> String {
    let setting = ["application/config/name".to_variant()];
    let name = Unbound::singleton("ProjectSettings").map(|mut settings| settings.call("get_setting", &setting));
    match name.map(|name| name.to_string()).filter(|name| !name.is_empty()) {
        Some(name) => format!("{name} (Godot)"),
        None => "A game in Godot".to_owned(),
    }
}

/// The process of this Godot project's running game. Of several, it is most likely the newest.
pub fn listening_process() -> Option<u32> {
    let name = game_name();
    Listing::all(&games_folder()?).iter().filter(|game| game.name == name).map(|game| game.process).max()
}

pub fn attach(program: &str, process: u32) -> Result<(), String> {
    start(program, &["--attach".as_ref(), process.to_string().as_ref()])
}

pub fn open(program: &str, folder: &Path) -> Result<(), String> {
    start(program, &[folder.as_os_str()])
}

fn start(program: &str, arguments: &[&OsStr]) -> Result<(), String> {
    let mut child = Command::new(program).args(arguments).stdin(Stdio::null()).spawn().map_err(|error| {
        format!("Cannot start Mien's editor, \"{program}\": {error}. Put `mien` on the PATH, or give its whole path")
    })?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
