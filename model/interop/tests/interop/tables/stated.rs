//! What titles, notes and headers say about the scale.

use mien_interop::table::ScaleSource;

use super::{LETTERS, assert_stops, table};

/// On their own these are read as 1-5.
const ROWS: &str = "Ann,4.4,3.1,4.6,3.9,1.8\nBob,2.5,4.4,1.7,3.0,3.6\n";

/// With the note above the table, and with it below.
fn noted(note: &str) -> [String; 2] {
    [format!("{note}\nname,O,C,E,A,N\n{ROWS}"), format!("name,O,C,E,A,N\n{ROWS}{note}\n")]
}

fn headed(suffix: &str) -> String {
    format!("name,{}\n{ROWS}", LETTERS.map(|letter| format!("\"{letter}{suffix}\"")).join(","))
}

#[track_caller]
fn assert_read(text: &str, scale: &str, source: ScaleSource) {
    println!("{text}");
    let table = table(text);
    assert_eq!((table.scale_name().as_str(), table.scale_source, table.people.len()), (scale, source, 2));
}

#[test]
fn a_note_states_the_scale_in_any_usual_wording() {
    for note in [
        "Scale: 1 (strongly disagree) to 7 (strongly agree)",
        "1 strongly disagree to 7 strongly agree",
        "Strongly disagree (1) ... strongly agree (7)",
        "1 = strongly disagree\n4 = neutral\n7 = strongly agree",
        "Gender: 0 = male; 1 = female; traits: 1 = low; 7 = high",
        "1 = do not agree; 7 = agree",
        "Seven-point Likert scale",
        "7pt scale",
        "All scores out of 7",
        "# range: 1..7",
        "Scores lie between 1 and 7",
        "Scores for the Big Five (1-7)",
        "Skala 1 bis 7",
        "Escala de 1 a 7",
        "Scale min 1 max 7",
        "Students rated themselves on a 1-to-7 scale",
        "Scores for participants 1-10 on a scale of 1-7",
        "BFI-2 - 7 point scale",
    ] {
        noted(note).iter().for_each(|text| assert_read(text, "1-7", ScaleSource::Stated));
    }
    for (note, scale) in [
        ("A 7-point scale (0-6)", "0-6"),
        ("Scores out of 100", "0-100"),
        ("Rated on a scale of 1 to 11", "1-11"),
        ("Max possible,7,7,7,7,7", "1-7"),
        ("Min possible,0,0,0,0,0\nMax possible,7,7,7,7,7", "0-7"),
    ] {
        assert_read(&noted(note)[1], scale, ScaleSource::Stated);
    }
}

#[test]
fn a_header_states_the_scale_in_any_usual_wording() {
    for suffix in
        [" (/7)", " (out of 7)", " (max 7)", " (max. 7)", " (7-pt)", " 1to7", " (mean 1-7)", " (week 1-8, scale 1-7)"]
    {
        assert_read(&headed(suffix), "1-7", ScaleSource::Stated);
    }
    assert_read(&headed(" (min 0, max 10)"), "0-10", ScaleSource::Stated);
}

#[test]
fn a_range_that_counts_something_is_no_scale() {
    for note in [
        "Scores for participants 1-10",
        "Table 1-7: scores",
        "Scores from days 1 to 7",
        "Scores of children of 0-10 years",
        "Scores of 1-7 May",
        "Scores exported 2020-1-7",
        "Scores on 1/7/2020",
        "Age range 0-10",
        "Page 1 out of 7",
        "Ten-item scale",
        "Big 5 scale scores",
        "Max,10",
    ] {
        noted(note).iter().for_each(|text| assert_read(text, "1-5", ScaleSource::Values));
    }
    for suffix in [" (week 1-8)", " (items 1-10)", " (Q1-10)", " (sessions 1 to 6)", "_wave_1_7"] {
        assert_read(&headed(suffix), "1-5", ScaleSource::Values);
    }
    let qualtrics = format!("name,O,C,E,A,N,nps\nName,Open,Tidy,Loud,Kind,Tense,On a scale of 0-10\n{ROWS}");
    assert_read(&qualtrics, "1-5", ScaleSource::Values);
}

#[test]
fn what_may_be_a_scale_raises_a_question_unless_the_values_agree() {
    for (note, meant) in [
        ("Mood was rated on a 7-point scale", "1-7"),
        ("All scores out of 10", "1-10 or 0-10"),
        ("Asteikko 1-7", "1-7"),
        ("Likert-7", "1-7 or 0-7"),
        ("Scores on a scale of 1-7\nScores on a scale of 1-5", "1-7"),
    ] {
        let cause = format!("may mean the scale {meant}, but the values suggest 1-5");
        noted(note).iter().for_each(|text| assert_stops(text, &[&cause, "--scale"]));
    }
    assert_stops(headed(" (Woche 1-8)"), &["\"O (Woche 1-8)\" may mean the scale 1-8"]);
    assert_stops(format!("Mood: a 1-10 scale\nname,O,C,E,A,N,mood\n{ROWS}"), &["may mean the scale 1-10"]);
    assert_stops("O (out of 50),C (out of 45),E,A,N\n10,20,30,40,50", &["different scales"]);
    assert_read(&noted("Mood was rated on a 5-point scale")[0], "1-5", ScaleSource::Values);
    assert_eq!(table("Scores out of 10\nO,C,E,A,N\n0,3,5,7,10\n9,8,2,10,1").scale_name(), "0-10");
}

#[test]
fn a_scale_that_runs_backwards_is_refused_in_any_wording() {
    for note in
        ["Scale: 1 (strongly agree) to 5 (strongly disagree)", "Agree (1) - Disagree (5)", "Scale 1-5; 1 = high"]
    {
        noted(note).iter().for_each(|text| assert_stops(text, &["1 is the top"]));
    }
}
