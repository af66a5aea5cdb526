//! A process that is killed at a random moment loses nothing. Each test starts itself again as that process.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use mien_base::random::Rng;
use mien_therapy::{Act, VisitEvent};

use super::*;

const KILLS: usize = 100;
/// Names the data folder, in the process that is to be killed.
const VARIABLE: &str = "MIEN_TEST_KILLED_IN";
const READY: &str = "ready to be killed";

/// Gives the lines that the process printed once it was ready, and how long it lived from then. With no delay it is spared.
fn run_and_kill(test: &str, folder: &Folder, delay: Option<Duration>) -> (Vec<String>, Duration) {
    let mut command = Command::new(std::env::current_exe().expect("this program"));
    command.args(["--exact", test, "--nocapture"]).env(VARIABLE, folder.beside("data")).stdout(Stdio::piped());
    let mut child = command.spawn().expect("a process");
    let mut lines = BufReader::new(child.stdout.take().expect("its output")).lines().map_while(Result::ok);
    assert!(lines.any(|line| line.ends_with(READY)));
    let start = Instant::now();
    if let Some(delay) = delay {
        std::thread::sleep(delay);
        child.kill().expect("a kill");
    }
    child.wait().expect("its end");
    (lines.collect(), start.elapsed())
}

#[test]
fn a_killed_visit_keeps_every_entry() {
    if let Some(data) = std::env::var_os(VARIABLE) {
        let mut visit = begin(unlocked(&vault_in(Path::new(&data))).all().remove(0).unwrap(), "square");
        visit.act(Act::Play);
        println!("{READY}");
        for step in 0..2000 {
            visit.act(Act::Write(VisitEvent::Note { text: format!("note {step}") }));
            println!("note {step}");
            // Each of these writes the whole file anew.
            visit.act(Act::Write(VisitEvent::Expectation { text: format!("thought {step}") }));
            visit.advance(0.2);
        }
        return;
    }
    let (mut random, mut notes) = (Rng::new(1, &["visits"]), 0);
    for _ in 0..KILLS {
        let folder = Folder::empty();
        clients(&folder).add("A").unwrap();
        let delay = Duration::from_secs_f64(random.between(0.0, 0.04));
        let (mut written, _) = run_and_kill("kills::a_killed_visit_keeps_every_entry", &folder, Some(delay));
        written.retain(|line| line.starts_with("note"));
        assert!(vault(&folder).has_interrupted_visit());
        let record = clients(&folder).all().remove(0).unwrap().visits().remove(0).unwrap();
        let kept: Vec<_> = words(&record).into_iter().filter(|words| words.starts_with("note")).collect();
        assert!(kept.starts_with(&written) && record.recording(1).is_ok(), "{kept:?} lacks some of {written:?}");
        assert_nowhere_in(&folder.beside(""), &["note 0", "thought"]);
        notes += written.len();
    }
    assert!(notes > 0);
}

#[test]
fn a_killed_migration_is_finished_with_every_entry() {
    const NAME: &str = "kills::a_killed_migration_is_finished_with_every_entry";
    if let Some(data) = std::env::var_os(VARIABLE) {
        println!("{READY}");
        unlocked(&vault_in(Path::new(&data)));
        return;
    }
    let folder = Folder::with_frozen_clients(3);
    let expected = vault(&folder).plain_clients().unwrap().all().remove(0).unwrap().visits().remove(0).unwrap().entries;
    let ((_, whole), mut random, mut half_done) = (run_and_kill(NAME, &folder, None), Rng::new(1, &["migrations"]), 0);
    for _ in 0..KILLS / 2 {
        let folder = Folder::with_frozen_clients(3);
        // The second kill falls on the recovery from the first.
        for _ in 0..2 {
            run_and_kill(NAME, &folder, Some(whole.mul_f64(random.between(0.0, 0.8))));
            half_done += usize::from(vault(&folder).has_plain_records() && !vault(&folder).clinicians().is_empty());
        }
        let store = clients(&folder);
        let visits: Vec<_> = store.all().into_iter().flat_map(|client| client.unwrap().visits()).flatten().collect();
        assert!(visits.len() == 3 && visits.iter().all(|record| record.entries == expected));
        assert_eq!((visits[0].recording(1).unwrap().input_log.end, store.take_warnings()), (479, vec![]));
        assert_nowhere_in(&folder.beside(""), &["P-001", "They will stare"]);
    }
    assert!(half_done > 0);
}
