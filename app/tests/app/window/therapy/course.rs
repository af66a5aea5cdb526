//! One client, from their plan to the report of their course.

use std::fs;

use egui_kittest::kittest::Queryable;

use super::*;

fn report_text(window: &Window) -> String {
    let pages = window.query_all_by_label_contains(" · page ").filter_map(|page| page.value());
    pages.collect::<Vec<_>>().join(" ").replace('\n', " ")
}

fn expose(window: &mut Window, [before, after]: [&str; 2], ratings: [&str; 2]) {
    window.click("Exposure");
    window.fill("Belief before", before);
    window.click(START);
    for rating in ratings {
        window.wait_seconds(9.0);
        window.fill("Rating", rating);
    }
    window.click(PAUSE);
    window.click("No");
    window.fill("Belief after", after);
}

#[test]
fn a_plan_three_visits_and_the_course_report() {
    let folder = Folder::empty();
    let mut window = first_client(Launch { picks: Some(folder.beside("")), ..welcome(&folder) });
    window.click("Plan");
    window.fill("New goal", "Give a toast at the wedding");
    window.fill("New safety behaviour", "Looking at the floor");
    window.enter("Rehearsing");
    assert!(window.has("Remove safety behaviour 2"), "the keyboard stays in the field");
    window.fill("Anchor for 100", "The school play");
    for (place, what, scene, level, expected) in [
        (1, "Cross at noon", "Crossing the square", "Lunch hour", "55"),
        (2, "Speak up", "Giving a talk", "A small seminar", "80"),
    ] {
        window.fill("New step", what);
        window.choose(&format!("Scene of step {place}"), scene);
        window.choose(&format!("Level of step {place}"), level);
        window.fill(&format!("Expected distress of step {place}"), expected);
    }
    window.click("Remove step 2");
    window.click("Undo");
    window.click("Prepare the next visit");
    window.fill("Feared in the next visit", "Everyone stares");
    window.click("Notes for the next visit");
    window.write("Ask about the divorce");
    window.click("Homework and scores");
    window.fill("Questionnaire", "LSAS-SR");
    window.fill("Date of the score", "2/3/2026");
    window.fill("Score", "82");
    assert!(window.label("Write the date as").is_some());
    window.fill("Date of the score", "2 March 2026");
    assert!(window.has("Remove LSAS-SR of 2 Mar 2026") && window.label("Write the date as").is_none());
    assert!(records(&folder).is_empty(), "preparing starts no visit");

    window.click("Visits");
    window.click("Begin the prepared visit");
    assert!(
        window.value("people") == 15.0 && window.has("expected 55") && window.has_entry("Note: Ask about the divorce")
    );
    expose(&mut window, ["90%", "60"], ["70", "50"]);
    window.click("Used: Looking at the floor");
    let counted = window.label("In the scene: ").unwrap();
    assert!(window.has("Expected: Everyone stares") && counted.contains(" of 15 looked"), "{counted}");
    window.click("Plan");
    window.fill("New homework", "Ask a stranger the time");
    window.click(FINISH);
    window.click("Repeat, varied");
    window.wait_for(START);
    window.click("Plan");
    window.fill("Result of homework 1", "Asked three people");
    expose(&mut window, ["65", "35"], ["55", "30"]);
    window.click(FINISH);
    window.click("All visits");
    assert!(!window.has("Begin the prepared visit"));

    window.click("Plan");
    window.click("Done: step 1");
    window.click("Prepare step 2 for the next visit");
    window.click("Visits");
    window.click("Begin the prepared visit");
    expose(&mut window, ["75", "25"], ["65", "20"]);
    window.click(FINISH);
    window.click("All visits");
    window.click("Homework and scores");
    window.fill("Questionnaire", "lsas-sr");
    window.fill("Score", "61");

    window.click("Course report");
    window.wait_for("Save as PDF and HTML…");
    let course = report_text(&window);
    for part in [
        "Visits 3 Exposures 3 Minutes of exposure 0.9 Steps done 1 of 2",
        "Crossing the square: Lunch hour 0.3 55 of 100 70 of 100 50 of 100",
        "A small seminar",
        "Everyone stares 90% to 60% No",
        "75% to 25%",
        "2 March 2026 82 9 March 2026 61",
        "Asked three people",
        "The school play",
    ] {
        assert!(course.contains(part), "no {part} in {course}");
    }
    window.click("Back");
    window.click("Summary for the client");
    window.wait_for("Save as PDF and HTML…");
    let summary = report_text(&window);
    assert!(summary.contains("page 1 of 1") && summary.contains("Give a toast") && !summary.contains("divorce"));
    assert_nowhere_in(&folder.beside(""), &["P-014", "divorce", "wedding", "Everyone stares", "LSAS-SR"]);

    window.click("Save as PDF and HTML…");
    window.wait_for("The copy is in");
    let saved = folder.beside("mien-P-014-summary-2026-03-09");
    assert!(fs::read(saved.join("report.pdf")).unwrap().starts_with(b"%PDF-"));
    assert!(fs::read_to_string(saved.join("report.html")).unwrap().contains("Give a toast"));
}
