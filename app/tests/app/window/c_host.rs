//! The window, attached to the example host in C, which is a process of its own.

#[path = "../../../../model/c/tests/c/building.rs"]
mod building;

use std::fs::{self, File};
use std::process::{Child, Command};

use egui::{Event, Key};
use serde_json::Value;

use super::driver::Driver;
use super::{User, Window, open};
use crate::folder::{Folder, SMALL_TALK, eventually};

struct Host<'a> {
    process: Child,
    folder: &'a Folder,
}

impl<'a> Host<'a> {
    fn start(folder: &'a Folder) -> Self {
        let mut command = Command::new(building::c_host(&folder.beside(""), "libmien.so"));
        command.arg(folder.project()).args(["--seconds", "600", "--listen", "--trace"]);
        command.env("MIEN_GAMES", folder.beside("data/games"));
        let process = command.stdout(File::create(folder.beside("printed")).expect("a file")).spawn();
        Self { process: process.expect("the host starts"), folder }
    }

    fn printed(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.beside("printed")).expect("a file")).into_owned()
    }

    /// Of each draw in which someone might have avoided a stranger, the chance that they would.
    fn chances_to_avoid(&self) -> Vec<f64> {
        let printed = self.printed();
        let lines = printed.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let options = lines.filter_map(|line| line["options"].as_array().cloned()).flatten();
        options.filter(|option| option["name"] == "avoid").filter_map(|option| option["chance"].as_f64()).collect()
    }

    fn pauses(&self) -> usize {
        self.printed().lines().filter(|line| line.starts_with("At a breakpoint: ")).count()
    }
}

impl Drop for Host<'_> {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[track_caller]
fn follow_until(window: &mut Window, what: &str, holds: impl Fn(&Window) -> bool) {
    eventually(what, || {
        window.state_mut().iter_mut().for_each(|app| app.advance(0.02));
        window.step();
        holds(window)
    });
}

#[test]
fn the_c_host_stops_at_a_breakpoint_uses_an_edited_weight_and_outlives_the_window() {
    let folder = Folder::of("square");
    // So that nobody waits long for a stranger, whenever the window gets there.
    folder.replace("rules/manners.rules.json", "> 42 - extraversion / 4", "> 1");
    folder.replace("goals/meet.goal.json", r#""repeat": 90"#, r#""repeat": 1"#);
    let mut window = open(&folder);
    for transition in ["Transition approach", "Transition avoid"] {
        window.click(&window.label(transition).unwrap());
        window.press(Key::F9);
    }

    let host = Host::start(&folder);
    window.command(Key::K);
    window.send([Event::Text("Attach to a game".into())]);
    window.key_press(Key::Enter);
    follow_until(&mut window, "the host to be listed", |window| window.label("The yard, in C").is_some());
    window.run_steps(5);
    window.start_with_a_click(&window.label("The yard, in C").unwrap());
    follow_until(&mut window, "a breakpoint", |window| window.view().hit.is_some() && host.pauses() == 1);
    let (hit, before) = (window.view().hit.clone().unwrap(), host.chances_to_avoid());
    assert!(host.printed().contains(&format!("At a breakpoint: {}", hit.text)) && window.has("Lane Rosa"));
    assert!(!before.is_empty() && before.iter().all(|&chance| chance > 0.0), "{before:?}");

    window.click(&window.label("Transition avoid").unwrap());
    window.click("Inspector");
    window.fill("Introversion value", "0");
    assert!(window.editor().is_unsaved(SMALL_TALK.as_ref()) && host.chances_to_avoid() == before);
    window.start_with_a_click("Play");
    follow_until(&mut window, "the next breakpoint", |_| host.pauses() == 2);
    let after = host.chances_to_avoid().split_off(before.len());
    assert!(!after.is_empty() && after.iter().all(|&chance| chance == 0.0), "{after:?}");

    drop(window);
    eventually("the host to go on", || host.printed().matches("The game goes on.").count() == 2);
}
