//! The real binary in a real X window, driven by `xdotool` and seen through ImageMagick.

mod therapy;

use std::process::{Child, Command, Stdio};

use crate::folder::{Folder, SMALL_TALK, eventually};

struct RealWindow {
    process: Child,
    id: String,
}

fn output(program: &str, arguments: &[&str]) -> Vec<u8> {
    Command::new(program).args(arguments).output().unwrap_or_else(|error| panic!("{program}: {error}")).stdout
}

fn xdotool(arguments: &[&str]) -> String {
    String::from_utf8_lossy(&output("xdotool", arguments)).trim().to_owned()
}

impl RealWindow {
    fn open(folder: &Folder) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mien"));
        command
            .arg(folder.project())
            .env("XDG_CONFIG_HOME", folder.beside("config"))
            .env("XDG_STATE_HOME", folder.beside("state"))
            .env("XDG_DATA_HOME", folder.beside("data"));
        let mut window =
            Self { process: command.stdin(Stdio::null()).spawn().expect("the program starts"), id: String::new() };
        eventually("the window opens", || {
            window.id = xdotool(&[
                "search",
                "--onlyvisible",
                "--all",
                "--pid",
                &window.process.id().to_string(),
                "--name",
                "square",
            ]);
            !window.id.is_empty()
        });
        xdotool(&["windowfocus", "--sync", &window.id]);
        window
    }

    /// Red, green and blue bytes.
    fn pixels(&self) -> Vec<u8> {
        output("import", &["-window", &self.id, "-depth", "8", "rgb:-"])
    }

    /// Waits until the picture holds still, and gives it.
    fn settled(&self) -> Vec<u8> {
        let mut last = Vec::new();
        eventually("the picture holds still", || {
            std::thread::sleep(std::time::Duration::from_millis(500));
            std::mem::replace(&mut last, self.pixels()) == last
        });
        last
    }

    fn title(&self) -> String {
        xdotool(&["getwindowname", &self.id])
    }

    fn run_from_palette(&self, words: &str) {
        for keys in [&["key", "ctrl+k"][..], &["type", words], &["key", "Return"]] {
            xdotool(keys);
            // The caret blinks, so the picture cannot say when the palette is ready.
            std::thread::sleep(std::time::Duration::from_secs(1));
        }
    }
}

impl Drop for RealWindow {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

/// How many pixels have the yellow-green of a high chance.
fn hot(pixels: &[u8]) -> usize {
    pixels.chunks(3).filter(|pixel| pixel[1] > 200 && pixel[2] < 90 && pixel[0] > 120).count()
}

#[test]
#[ignore = "needs an X display, xdotool and ImageMagick"]
fn the_square_moves_glows_reloads_and_saves() {
    let folder = Folder::of("square");
    let mut window = RealWindow::open(&folder);
    eventually("the heat is drawn", || hot(&window.pixels()) > 500);
    let first = window.pixels();
    eventually("the characters move", || window.pixels() != first);

    xdotool(&["key", "F5"]);
    let paused = window.settled();
    folder.replace(SMALL_TALK, r#"{"introversion": 1}"#, r#"{"introversion": 0}"#);
    eventually("the change on disk shows in the paused window", || hot(&window.pixels()) > hot(&paused));

    window.run_from_palette("lose nerve");
    xdotool(&["key", "Delete"]);
    eventually("the title shows unsaved work", || window.title().contains('•'));
    xdotool(&["key", "ctrl+s"]);
    eventually("the file is saved", || !folder.read(SMALL_TALK).contains("lose nerve"));
    xdotool(&["key", "ctrl+q"]);
    eventually("the program ends", || window.process.try_wait().unwrap().is_some());
    assert!(window.process.wait().unwrap().success());
}

#[test]
#[ignore = "needs an X display, xdotool, ImageMagick and a Japanese font"]
fn japanese_names_are_drawn_with_a_system_font() {
    let folder = Folder::of("square");
    folder.replace("mien.json", "City square", "挨拶 square");
    let window = RealWindow::open(&folder);
    xdotool(&["key", "F5"]);
    let title = || output("import", &["-window", &window.id, "-crop", "200x40+0+60", "-depth", "8", "rgb:-"]);
    window.settled();
    // With no font for them, both names would be the same two boxes.
    eventually("two names look different", || {
        let pictures = [("挨拶", "広場"), ("広場", "挨拶")].map(|(old, new)| {
            folder.replace("mien.json", old, new);
            window.settled();
            title()
        });
        pictures[0] != pictures[1]
    });
}

/// How many pixels have a red, green and blue that pass.
fn count(pixels: &[u8], is_it: impl Fn(i32, i32, i32) -> bool) -> usize {
    pixels.chunks(3).filter(|pixel| is_it(pixel[0].into(), pixel[1].into(), pixel[2].into())).count()
}

#[test]
#[ignore = "needs an X display, xdotool and ImageMagick"]
fn the_close_up_draws_ground_and_a_figure_in_its_colour() {
    let folder = Folder::of("square");
    folder.replace("characters/anna.character.json", "#5b9bf0", "#ff00ff");
    let window = RealWindow::open(&folder);
    xdotool(&["key", "F5"]);
    let paving = |pixels: &[u8]| {
        count(pixels, |red, green, blue| red > 170 && (5..20).contains(&(red - green)) && red - blue > 15)
    };
    let top = |pixels: &[u8]| count(pixels, |red, green, blue| red.min(blue) > green + 90);
    let is_close_up = |pixels: &[u8]| paving(pixels) > 10_000 && top(pixels) > 200;
    // The switches of the Stage panel are in a row.
    let switch = |x: &str| xdotool(&["mousemove", "--window", &window.id, x, "85", "sleep", "0.5", "click", "1"]);
    for _ in 0..2 {
        switch("1288");
        eventually("the view from above has no paving", || paving(&window.pixels()) < 1000);
        switch("1415");
        eventually("the close-up is drawn", || is_close_up(&window.pixels()));
    }
}
