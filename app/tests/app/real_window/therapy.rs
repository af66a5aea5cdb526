//! The client's window, and a visit that is killed. The places are those of a window of 1600 by 900.

use mien_therapy::{Clients, Vault, VisitEvent, VisitRecord};

use super::{RealWindow, count, hot, output, xdotool};
use crate::folder::{Folder, eventually};

const PASSPHRASE: &str = "unrelated words";
const PASSPHRASE_FIELD: [u32; 2] = [800, 412];
const PSEUDONYM: [u32; 2] = [110, 109];
const FIRST_SCENE: [u32; 2] = [550, 280];
const THIRD_LEVEL: [u32; 2] = [160, 311];
const SECOND_SCREEN: [u32; 2] = [1130, 78];
const LARGE_BUTTON: [u32; 2] = [1410, 814];
const RATING: [u32; 2] = [380, 861];
const NOTE: [u32; 2] = [780, 861];
const SHOW_THE_VISIT: [u32; 2] = [90, 92];
const GO_ON_WITH_THE_VISIT: [u32; 2] = [440, 183];

impl RealWindow {
    fn click(&self, [x, y]: [u32; 2]) {
        xdotool(&[
            "mousemove",
            "--window",
            &self.id,
            &x.to_string(),
            &y.to_string(),
            "sleep",
            "1",
            "click",
            "1",
            "sleep",
            "1",
        ]);
    }

    fn enter(&self, field: [u32; 2], text: &str) {
        self.click(field);
        xdotool(&["type", text]);
        xdotool(&["key", "Return"]);
    }
}

/// The one clinician's, who is set up where there is none.
fn clients(folder: &Folder) -> Clients {
    let vault = Vault::within(&folder.beside("data/mien")).with_work_factor(2);
    let set_up = || vault.add_clinician(vault.new_clinician("Dr Lee", PASSPHRASE)?);
    vault.clinicians().first().map_or_else(set_up, |clinician| vault.unlock(clinician, PASSPHRASE)).expect("records")
}

fn unlock(window: &RealWindow) {
    window.enter(PASSPHRASE_FIELD, PASSPHRASE);
    std::thread::sleep(std::time::Duration::from_secs(2));
}

fn record(folder: &Folder) -> Option<VisitRecord> {
    clients(folder).all().pop()?.ok()?.visits().pop()?.ok()
}

#[track_caller]
fn wait_for(folder: &Folder, times: usize, event: &VisitEvent) {
    let found = |record: VisitRecord| record.entries.iter().filter(|entry| entry.event == *event).count();
    eventually(&format!("{event:?} is on the disk"), || record(folder).map(found) == Some(times));
}

fn start(folder: &Folder) -> RealWindow {
    let window = RealWindow::open(folder);
    eventually("the project is drawn", || hot(&window.pixels()) > 1000);
    window
}

fn begin_visit(folder: &Folder) -> RealWindow {
    clients(folder);
    let window = start(folder);
    xdotool(&["key", "ctrl+3"]);
    window.settled();
    unlock(&window);
    window.enter(PSEUDONYM, "P-014");
    eventually("the client is on the disk", || !clients(folder).all().is_empty());
    window.settled();
    window.click(FIRST_SCENE);
    eventually("the visit is on the disk", || record(folder).is_some());
    window.settled();
    window
}

fn paving(pixels: &[u8]) -> f64 {
    let paved = count(pixels, |red, green, blue| red > 150 && (5..20).contains(&(red - green)) && red - blue > 15);
    paved as f64 / (pixels.len() / 3) as f64
}

#[test]
#[ignore = "needs an X display, xdotool and ImageMagick"]
fn the_clients_window_shows_the_scene_alone_and_either_window_pauses_it() {
    let folder = Folder::of("square");
    let window = begin_visit(&folder);
    window.click(SECOND_SCREEN);
    let mut second = String::new();
    eventually("the client's window opens", || {
        second = xdotool(&[
            "search",
            "--onlyvisible",
            "--all",
            "--pid",
            &window.process.id().to_string(),
            "--name",
            "The scene",
        ]);
        !second.is_empty()
    });
    xdotool(&["windowsize", &second, "640", "360", "windowmove", &second, "400", "150"]);
    let seen = || output("import", &["-window", &second, "-depth", "8", "rgb:-"]);
    let is_calm = || {
        let pixels = seen();
        pixels.len() == 640 * 360 * 3 && pixels.chunks(3).filter(|pixel| **pixel == pixels[..3]).count() > 640 * 350
    };
    let play = |times| {
        xdotool(&["windowfocus", "--sync", &window.id]);
        window.click(LARGE_BUTTON);
        wait_for(&folder, times, &VisitEvent::Started);
        eventually("the client sees the square", || paving(&seen()) > 0.2);
    };
    eventually("it waits, faded", is_calm);

    play(1);
    // The therapist's panels and buttons have these two colours.
    let furniture = |pixels: &[u8]| {
        count(pixels, |red, green, blue| matches!([red, green, blue], [0x1c, 0x1f, 0x26] | [0x2e, 0x39, 0x50]))
    };
    assert!(furniture(&seen()) < 200 && furniture(&window.pixels()) > 100_000);
    xdotool(&["windowfocus", "--sync", &second, "sleep", "1", "key", "Escape"]);
    wait_for(&folder, 1, &VisitEvent::Paused);
    eventually("the client's key fades it", is_calm);

    play(2);
    window.click(NOTE);
    xdotool(&["type", "half "]);
    xdotool(&["sleep", "1", "key", "Escape"]);
    wait_for(&folder, 2, &VisitEvent::Paused);
    eventually("the therapist's key fades it", is_calm);
    xdotool(&["type", "and half"]);
    xdotool(&["key", "Return"]);
    wait_for(&folder, 1, &VisitEvent::Note { text: "half and half".to_owned() });
}

#[test]
#[ignore = "needs an X display, xdotool and ImageMagick"]
fn a_visit_that_is_killed_is_offered_whole_at_the_next_start() {
    let folder = Folder::of("square");
    let mut window = begin_visit(&folder);
    window.click(THIRD_LEVEL);
    window.click(LARGE_BUTTON);
    window.enter(RATING, "62.5");
    window.enter(NOTE, "=1+1");
    wait_for(&folder, 1, &VisitEvent::Note { text: "=1+1".to_owned() });
    window.process.kill().and_then(|()| window.process.wait()).unwrap();

    let killed = record(&folder).unwrap();
    assert_eq!((killed.summary().as_str(), killed.damaged, killed.is_finished()), ("peak 62.5 · last 62.5", 0, false));
    let rated = killed.entries.iter().find(|entry| matches!(entry.event, VisitEvent::Rating { .. })).unwrap();
    let replay = killed.recording(1).unwrap();
    assert!(replay.warning.is_some() && replay.input_log.end >= rated.tick && rated.tick > 0);

    let window = start(&folder);
    window.click(SHOW_THE_VISIT);
    unlock(&window);
    window.settled();
    window.click(GO_ON_WITH_THE_VISIT);
    wait_for(&folder, 1, &VisitEvent::Round { text: "Taken up again".to_owned() });
    window.settled();
    window.enter(RATING, "40");
    wait_for(&folder, 1, &VisitEvent::Rating { value: 40.0 });
    let resumed = record(&folder).unwrap();
    assert!(resumed.entries.starts_with(&killed.entries) && resumed.controls() == killed.controls());
    assert_eq!(resumed.controls().unwrap().0["people"], 40.0);
}
