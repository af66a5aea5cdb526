use std::fs;

use egui_kittest::kittest::{NodeT, Queryable};
use jiff::civil::date;
use mien_debug::runner::{Command, Runner};

use super::*;

#[test]
fn a_whole_visit_and_its_repeat_on_another_day() {
    let folder = Folder::empty();
    let mut window = Launch { picks: Some(folder.beside("")), ..welcome(&folder) }.start();
    window.click("Open the Therapy workspace");
    window.unlock();
    assert!(!window.has("File") && window.label("Mien is a tool for a clinician's own judgement").is_some());
    window.fill("Pseudonym", "P-014");
    window.click(SQUARE);
    window.fill("What the client expects", "They will all stare");
    window.fill("Expected distress", "70");
    let few = window.places().len();
    window.pick_level(3);
    assert!(window.places().len() > few, "before the start, people are simply there");

    window.click(START);
    window.wait_seconds(5.0);
    window.fill("Rating", "62,5");
    window.fill("Rating", "120");
    assert!(window.has("A rating is a number from 0 to 100."));
    window.slide("Warmth", 0.0);
    assert_eq!(window.value("warmth"), 0.0);
    window.wait_seconds(5.0);
    window.fill("Rating", "40");
    window.click("Note");
    window.write("<script> and ");
    window.press(Key::Escape);
    let paused_at = window.visit(|visit| visit.view().tick);
    window.wait_seconds(2.0);
    assert_eq!(window.visit(|visit| visit.view().tick), paused_at);
    assert!(window.shows("Paused") && window.has(GO_ON));
    window.enter("=1+1");
    assert!(window.has("expected 70 · peak 62.5 · last 40") && window.has("P-014 · visit 1 · saved"));
    let (settings, last_seen) = (window.visit(|visit| visit.controls().values()), window.places());

    window.click(FINISH);
    window.fill("What was learned", "Few looked");
    window.click("Save the report and data…");
    window.wait_for("The copy is in");
    let [page, table] = ["report.html", "data.csv"]
        .map(|file| fs::read_to_string(folder.beside("mien-P-014-visit-1-2026-03-09").join(file)).unwrap());
    for part in ["They will all stare", "Few looked", "&lt;script&gt; and =1+1", "Warmth: ", "Paused", "<polyline"] {
        assert!(page.contains(part), "no {part} in {page}");
    }
    assert!(table.contains(",5,1,\"Distress\",62.5,100,") && table.contains(",10,1,\"Distress\",40,100,"), "{table}");
    window.click("Open the report");
    window.wait_for("Save as PDF and HTML…");
    window.click("Back");
    window.wait_for("Play the replay");
    window.click("0:05 Distress 62.5");
    assert!(window.label("0:05 of 0:10").is_some());
    window.click("Play the replay");
    window.wait_seconds(2.0);
    assert!(window.label("0:07 of 0:10").is_some());

    let mut replay = Runner::replaying(records(&folder)[0].recording(1).unwrap().into());
    replay.handle(Command::Seek(paused_at));
    let present = replay.view().figures.into_iter().filter(|figure| figure.is_present);
    assert_eq!(present.map(|figure| figure.position_m.to_array()).collect::<Vec<_>>(), last_seen);
    assert_eq!(replay.view().read_only, None);
    drop(window);

    let mut window = Launch { now: || date(2026, 3, 16).at(9, 30, 0, 0), ..welcome(&folder) }.start();
    assert!(!window.has("Show the visit"));
    window.open_therapy();
    assert!(window.label("Crossing the square ·").is_none(), "no records show until a client is picked");
    window.click("P-014");
    window.click("Crossing the square · 9 Mar 2026");
    window.click("Repeat, varied");
    window.wait_for(START);
    assert_eq!(window.visit(|visit| visit.controls().values()), settings);
    assert!(window.has_entry("Round: Varied repeat of visit 1"));
    window.click(START);
    window.wait_seconds(3.0);
    window.fill("Rating", "35");
    window.click(PAUSE);
    window.click(FINISH);
    window.click("All visits");
    assert!(window.has("Crossing the square · 16 Mar 2026"));
    let compared = |window: &Window| window.get_by_label("Distress, compared").accesskit_node().description();
    assert_eq!(compared(&window).unwrap(), "Visit 1: 62.5 at 0:05, Visit 1: 40 at 0:10, Visit 2: 35 at 0:03");
    window.click("Compare visit 1");
    assert_eq!(compared(&window).unwrap(), "35 at 0:03");
}

#[test]
fn an_exact_repeat_is_the_same_and_a_varied_one_is_not() {
    let folder = Folder::empty();
    let mut window = first_visit(welcome(&folder), SQUARE);
    window.pick_level(2);
    let round = |window: &mut Window| {
        window.wait_seconds(1.0);
        window.run_steps(40);
        window.click(START);
        window.wait_seconds(12.0);
        window.places()
    };
    let first = round(&mut window);
    window.click("Repeat exactly");
    assert_eq!(round(&mut window), first);
    window.click("Repeat, varied");
    let varied = round(&mut window);
    assert!(varied != first && varied.len() == first.len());
    window.press(Key::Escape);
    window.click(FINISH);
    assert_eq!(records(&folder)[0].rounds(), [1, 2, 3]);

    window.click("Repeat exactly");
    window.wait_for(START);
    assert_eq!(round(&mut window), varied);
}

#[test]
fn a_double_click_pauses_and_so_does_leaving_the_workspace() {
    let folder = Folder::empty();
    let mut window = first_visit(welcome(&folder), SQUARE);
    window.click(START);
    window.run_steps(60);
    window.double_click_at(window.at(PAUSE));
    window.press(Key::Escape);
    assert!(!window.visit(Visit::is_running));
    window.run_steps(60);
    window.click(GO_ON);
    assert!(window.visit(Visit::is_running));
    window.command(Key::Num1);
    assert!(window.has("City square") && !window.visit(Visit::is_running));
    window.command(Key::Num3);
    assert!(window.has(GO_ON));
}

#[test]
fn asking_for_another_count_moves_the_control_that_is_tied_to_it() {
    let folder = Folder::empty();
    let mut window = first_visit(welcome(&folder), SQUARE);
    window.pick_level(3);
    let count = |window: &Window| (0..=10).find(|count| window.has(&format!("{count} turn away")));
    window.wait_until("a count", |window| count(window).is_some() && !window.has("Cancel"));
    let (before, values) = (count(&window).unwrap(), window.visit(|visit| visit.controls().values()));
    window.click("More turn away");
    window.wait_until("warmth falls", |window| window.value("warmth") < values["warmth"]);
    window.wait_until("the count is met", |window| count(window) == Some(before + 1));
    assert_eq!(window.value("people"), values["people"]);
    assert!(window.has_entry("Change: Warmth: "));
}

#[test]
fn a_count_that_cannot_be_exact_comes_from_trial_runs() {
    let folder = Folder::empty();
    let mut window = first_visit(welcome(&folder), "Begin: Giving a talk");
    let hands = |window: &Window| {
        let more = window.query_by_label("More put a hand up").filter(|more| !more.accesskit_node().is_disabled());
        more.and((0..=10).find(|count| window.has(&format!("{count} put a hand up"))))
    };
    window.wait_until("a count", |window| hands(window).is_some());
    let few = hands(&window);
    assert!(window.query_by_label_contains("trial runs of the scene").is_some());
    window.slide("Questions", 0.7);
    window.wait_until("a higher count", |window| hands(window) > few);
}
